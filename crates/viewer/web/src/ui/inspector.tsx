import { useEffect, useState } from "preact/hooks";
import { TakeOverButton } from "../cockpit/seat-overlay";
import { displayName } from "../elements/names";
import type { Session } from "../session";
import { isPlacedByHand, type Mirror, type MirroredObject } from "../state/mirror";
import { type Details, fetchDetails } from "../stream/api";
import type { Extension } from "./extension";
import { formatElapsed, formatFixed, formatPosition } from "./format";
import { useSignals } from "./hooks";
import { IconButton } from "./icon-button";
import { ObjectMark } from "./object-mark";
import { RobotSections } from "./robot-sections";
import { sectionsOf } from "./sections";
import { Value } from "./value";

const POLL_MS = 500;
const LONGEST_GAP_MS = 400;

export function Inspector({ session, extension }: { session: Session; extension: Extension }) {
  useSignals([session.selectionChanged]);
  const selected = useThroughGaps(session);
  return selected ? (
    <Panel key={selected.id} session={session} object={selected} extension={extension} />
  ) : null;
}

/** An edit or a restart removes an object and adds it again, which should not close its panel. */
function useThroughGaps({ selected, selectedId }: Session): MirroredObject | undefined {
  const [last, setLast] = useState(selected);
  useEffect(() => {
    if (selected) return setLast(selected);
    const timer = setTimeout(() => setLast(undefined), LONGEST_GAP_MS);
    return () => clearTimeout(timer);
  }, [selected]);
  return selected ?? (last?.id === selectedId ? last : undefined);
}

function Panel({
  session,
  object,
  extension,
}: {
  session: Session;
  object: MirroredObject;
  extension: Extension;
}) {
  useSignals([session.mirror.advanced, session.knowledge.changed], 200);
  const isOpen = session.knowledge.disclosureOf(object) === "all" && !isPlacedByHand(object);
  const fetched = useDetails(session, isOpen ? object.id : undefined);
  const details = isOpen ? fetched : undefined;
  const sentence = isOpen ? details?.activity : provenance(session, object);
  const components = details?.components ?? [];
  const rows = { ...networkRows(object), ...stateRows(session.mirror, object, details) };
  const element = session.elements.get(object.id);
  const unit = isOpen && element ? session.elements.echelons.unitOf(element)?.object : undefined;
  const identity = {
    name: object.name,
    definition: object.definition,
    type: object.type,
    id: object.id,
  };
  return (
    <aside class="panel inspector" aria-label="Inspector">
      <header>
        <ObjectMark object={object} />
        <div>
          <h2>{displayName(object)}</h2>
          <small>
            {object.force === "other" && object.kind !== "entity" ? "" : object.force} {object.kind}
            {unit && (
              <>
                {" in "}
                <button type="button" class="link" onClick={() => session.reveal(unit)}>
                  {displayName(unit)}
                </button>
              </>
            )}
            {object.remote && " · remote"}
          </small>
        </div>
        <IconButton
          icon="centre"
          label="Centre the view here"
          shortcut="C"
          onClick={() => session.activePane.centreOn(object)}
        />
        <IconButton
          icon="close"
          label="Close"
          shortcut="Esc"
          onClick={() => session.select(undefined)}
        />
      </header>
      {sentence && <p class="sentence">{sentence}</p>}
      <TakeOverButton session={session} object={object} />
      <div class="scroll">
        {isOpen && extension.InspectorSection && <extension.InspectorSection object={object} />}
        <section>
          <Value value={rows} />
        </section>
        {details && <RobotSections details={details} />}
        {sectionsOf(components, rows, identity).map(({ key, title, open, value }) => (
          <details key={key} open={open}>
            <summary>{title}</summary>
            <Value value={value} session={session} />
          </details>
        ))}
      </div>
    </aside>
  );
}

/** Why there is no more to tell of an object. */
function provenance({ knowledge }: Session, object: MirroredObject): string {
  const age = knowledge.ageOf(object);
  if (age !== undefined) return `Last seen here, ${formatElapsed(age)} ago`;
  return isPlacedByHand(object)
    ? "Placed in this viewer only"
    : `In sight of the ${knowledge.force} force`;
}

function networkRows({ type_name, network_id }: MirroredObject) {
  return { ...(type_name && { type: type_name }), ...(network_id && { "network id": network_id }) };
}

function stateRows(mirror: Mirror, object: MirroredObject, details: Details | undefined) {
  const { slot, kind, points = [] } = object;
  if (points.length > 1 && kind !== "static") {
    return { start: points[0] && formatPosition(points[0]), points: points.length };
  }
  const isSolid = object.traits.body !== undefined;
  const place = {
    position: formatPosition([mirror.latitude(slot), mirror.longitude(slot)], isSolid ? 8 : 5),
    altitude: `${formatFixed(mirror.altitude(slot), isSolid ? 3 : 0)} m`,
  };
  const speed = mirror.speed(slot);
  const motion = {
    speed: `${formatFixed(speed, isSolid ? 2 : 1)} m/s · ${formatFixed(speed * 3.6, isSolid ? 1 : 0)} km/h`,
    heading: `${Math.round(mirror.heading(slot)) % 360}°`,
  };
  const { strength } = object.traits;
  if (kind === "unit")
    return {
      ...place,
      ...motion,
      ...(strength &&
        strength.members > 0 && { strength: `${strength.surviving} of ${strength.members}` }),
    };
  if ((kind !== "entity" && !isSolid) || isPlacedByHand(object)) return place;
  return {
    ...place,
    ...(typeof details?.agl === "number" && {
      "above ground": `${formatFixed(details.agl, isSolid ? 2 : 0)} m`,
    }),
    ...motion,
    "pitch, roll": `${formatFixed(mirror.pitch(slot), 1)}°, ${formatFixed(mirror.roll(slot), 1)}°`,
    damage: mirror.damage(slot),
  };
}

/** Asks again only once the last answer is in, so requests never pile up on a busy server. */
function useDetails(session: Session, id: string | undefined): Details | undefined {
  const [details, setDetails] = useState<Details>();
  useEffect(() => {
    if (id === undefined) return;
    const closed = new AbortController();
    let timer: ReturnType<typeof setTimeout> | undefined;
    const poll = async () => {
      // A failure keeps the last answer: the stream reports a lost server or a removed object.
      if (session.live) await fetchDetails(id, closed.signal).then(setDetails, () => {});
      if (!closed.signal.aborted) timer = setTimeout(poll, POLL_MS);
    };
    void poll();
    return () => {
      closed.abort();
      clearTimeout(timer);
    };
  }, [session, id]);
  return details;
}
