import type { Element } from "../elements/elements";
import { displayName } from "../elements/names";
import type { Session } from "../session";
import type { MirroredObject } from "../state/mirror";
import { words } from "./format";
import { ObjectMark, RemoteMark } from "./object-mark";
import type { Group } from "./order-of-battle";

const INDENT_PIXELS = 12;

export function GroupRow({
  group,
  isOpen,
  toggle,
}: {
  group: Group;
  isOpen: boolean;
  toggle(): void;
}) {
  return (
    <li class="group">
      <button type="button" class="row" aria-expanded={isOpen} onClick={toggle}>
        <Chevron />
        <span>{group.title}</span>
        {group.count > 0 && <small>{group.count.toLocaleString("en")}</small>}
      </button>
    </li>
  );
}

interface Props {
  session: Session;
  element: Element;
  isInTree: boolean;
}

export function ElementRow({ session, element, isInTree }: Props) {
  const { elements, mirror } = session;
  const { echelons } = elements;
  const { object } = element;
  const name = displayName(object);
  const depth = isInTree ? echelons.superiorsOf(element).length : 0;
  const isExpanded = echelons.isExpanded(element);
  return (
    <li
      aria-current={object === session.selected}
      data-damage={mirror.damage(object.slot)}
      style={{ paddingLeft: `${depth * INDENT_PIXELS}px` }}
    >
      {echelons.membersOf(element).size > 0 ? (
        <button
          type="button"
          class="twisty"
          aria-label={`${isExpanded ? "Collapse" : "Expand"} ${name}`}
          aria-expanded={isExpanded}
          onClick={() => elements.setCollapsed([element], isExpanded)}
        >
          <Chevron />
        </button>
      ) : (
        <span class="twisty" />
      )}
      <button type="button" class="row" onClick={() => session.reveal(object)}>
        <ObjectMark object={object} />
        <span class="name">{name}</span>
        <small>
          {(elements.isNameShared(object.name) && object.network_id) || shortType(object)}
        </small>
        {object.remote && <RemoteMark />}
      </button>
    </li>
  );
}

function Chevron() {
  return (
    <svg class="chevron" viewBox="0 0 10 10" aria-hidden="true">
      <path d="M3.5 2l3 3-3 3" />
    </svg>
  );
}

function shortType(object: MirroredObject): string {
  const { kind, definition, type_name, remote, traits } = object;
  if (object.is_last_seen) return "last seen";
  // A unit counts its members only once it has run.
  if (traits.strength?.members) return `${traits.strength.surviving}/${traits.strength.members}`;
  // A local object's definition says more than its type does.
  if (type_name && (remote || !definition)) return type_name;
  return kind === "entity" || kind === "static" || kind === "body"
    ? words(definition?.split(/[.:]/).at(-1) ?? "")
    : kind;
}
