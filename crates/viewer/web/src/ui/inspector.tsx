import { useEffect, useState } from "preact/hooks";
import { displayName } from "../elements/names";
import type { Session } from "../session";
import type { Mirror, MirroredObject } from "../state/mirror";
import { type Details, fetchDetails } from "../stream/api";
import type { Extension } from "./extension";
import { formatFixed, formatPosition } from "./format";
import { useSignals } from "./hooks";
import { IconButton } from "./icon-button";
import { ObjectMark } from "./object-mark";
import { sectionsOf } from "./sections";
import { Value } from "./value";

const POLL_MS = 500;

export function Inspector({ session, extension }: { session: Session; extension: Extension }) {
  useSignals([session.selectionChanged]);
  const { selected } = session;
  return selected ? (
    <Panel key={selected.id} session={session} object={selected} extension={extension} />
  ) : null;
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
  useSignals([session.mirror.advanced], 200);
  const details = useDetails(session, object.id);
  const components = details?.components ?? [];
  const rows = { ...networkRows(object), ...stateRows(session.mirror, object, details) };
  const identity = {
    name: object.name,
    definition: object.definition,
    type: object.entity_type,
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
            {object.remote && " · remote"}
          </small>
        </div>
        <IconButton
          icon="centre"
          label="Centre the map here"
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
      {details?.activity && <p class="sentence">{details.activity}</p>}
      <div class="scroll">
        {extension.InspectorSection && <extension.InspectorSection object={object} />}
        <section>
          <Value value={rows} />
        </section>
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

function networkRows({ type_name, network_id }: MirroredObject) {
  return { ...(type_name && { type: type_name }), ...(network_id && { "network id": network_id }) };
}

function stateRows(mirror: Mirror, object: MirroredObject, details: Details | undefined) {
  const { slot, kind, points = [] } = object;
  if (points.length > 1 && kind !== "static") {
    return { start: points[0] && formatPosition(points[0]), points: points.length };
  }
  const place = {
    position: formatPosition([mirror.latitude(slot), mirror.longitude(slot)]),
    altitude: `${formatFixed(mirror.altitude(slot), 0)} m`,
  };
  const speed = mirror.speed(slot);
  const motion = {
    speed: `${formatFixed(speed, 1)} m/s · ${formatFixed(speed * 3.6, 0)} km/h`,
    heading: `${Math.round(mirror.heading(slot)) % 360}°`,
  };
  if (kind === "unit") return { ...place, ...motion };
  if (kind !== "entity") return place;
  return {
    ...place,
    "above ground": typeof details?.agl === "number" ? `${formatFixed(details.agl, 0)} m` : "…",
    ...motion,
    "pitch, roll": `${formatFixed(mirror.pitch(slot), 1)}°, ${formatFixed(mirror.roll(slot), 1)}°`,
    damage: mirror.damage(slot),
  };
}

/** Asks again only once the last answer is in, so requests never pile up on a busy server. */
function useDetails(session: Session, id: string): Details | undefined {
  const [details, setDetails] = useState<Details>();
  useEffect(() => {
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
