import type { Working, WorkingRow } from "../stream/traits";
import type { MirroredObject } from "./mirror";

const NO_PARTS: ReadonlySet<MirroredObject> = new Set();

/** The mirror's objects that have bodies, and what has been heard of their workings. */
export class Solids {
  private readonly byId = new Map<string, MirroredObject>();
  private readonly byOwner = new Map<string, Set<MirroredObject>>();
  private readonly workings = new Map<Working, Map<number, WorkingRow[]>>();

  get count(): number {
    return this.byId.size;
  }

  all(): Iterable<MirroredObject> {
    return this.byId.values();
  }

  ownerOf({ traits }: MirroredObject): MirroredObject | undefined {
    return traits.owner === undefined ? undefined : this.byId.get(traits.owner);
  }

  partsOf({ id }: MirroredObject): ReadonlySet<MirroredObject> {
    return this.byOwner.get(id) ?? NO_PARTS;
  }

  rowsOf({ key }: MirroredObject, working: Working): readonly WorkingRow[] {
    return this.workings.get(working)?.get(key) ?? [];
  }

  enter(object: MirroredObject): void {
    const { body, owner } = object.traits;
    if (!body) return;
    this.byId.set(object.id, object);
    if (owner) this.byOwner.set(owner, (this.byOwner.get(owner) ?? new Set()).add(object));
  }

  leave(object: MirroredObject): void {
    const { body, owner = "" } = object.traits;
    if (!body) return;
    if (this.byId.get(object.id) === object) this.byId.delete(object.id);
    const parts = this.byOwner.get(owner);
    if (parts?.delete(object) && parts.size === 0) this.byOwner.delete(owner);
  }

  setRows(working: Working, rows: readonly WorkingRow[]): void {
    const byKey = new Map<number, WorkingRow[]>();
    for (const row of rows) {
      const known = byKey.get(row[0]);
      if (known) known.push(row);
      else byKey.set(row[0], [row]);
    }
    this.workings.set(working, byKey);
  }
}
