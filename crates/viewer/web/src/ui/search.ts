import type { Element } from "../elements/elements";
import type { MirroredObject } from "../state/mirror";

const KINDS = ["unit", "entity", "waypoint", "route", "area", "body", "marker", "static"];
const names = new Intl.Collator("en", { numeric: true });

/**
 * The objects whose name, force, kind, definition, type name or network id holds every word of the
 * query. Only the first `limit` to have arrived are sorted and given, which keeps a search of a huge
 * run quick.
 */
export function search(elements: Iterable<Element>, query: string, limit: number) {
  const patterns = query
    .split(/\s+/)
    .filter(Boolean)
    .map((word) => new RegExp(word.replaceAll(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "i"));
  const found: MirroredObject[] = [];
  let more = false;
  for (const { object } of elements) {
    const { name, force, kind, definition, type_name, network_id } = object;
    const has = (word: RegExp) =>
      word.test(name) ||
      word.test(force) ||
      word.test(kind) ||
      word.test(definition ?? "") ||
      word.test(type_name ?? "") ||
      word.test(network_id ?? "");
    if (!patterns.every(has)) continue;
    more = found.length === limit;
    if (more) break;
    found.push(object);
  }
  const isExact = ({ name }: MirroredObject) =>
    Number(name.toLowerCase() === query.trim().toLowerCase());
  return { found: found.sort((a, b) => isExact(b) - isExact(a) || compareObjects(a, b)), more };
}

export function compareObjects(a: MirroredObject, b: MirroredObject): number {
  return (
    rank(a) - rank(b) ||
    names.compare(a.name, b.name) ||
    names.compare(a.network_id ?? "", b.network_id ?? "")
  );
}

/** Unknown kinds come last. */
function rank({ kind }: MirroredObject): number {
  return KINDS.includes(kind) ? KINDS.indexOf(kind) : KINDS.length;
}
