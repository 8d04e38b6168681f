// How the timeline and the debrief name objects and times.

import { cssColour, forceColour } from "../../elements/forces";
import { printable } from "../../elements/names";
import type { Mark, Party } from "../../history/api";
import { shortTime } from "../../history/scale";
import { asEvent } from "../../history/traveller";
import type { Session } from "../../session";
import { eventText } from "../event-text";
import { ObjectMark } from "../object-mark";

const LONGEST_NAME = 40;

export function forceStyle(force: string | undefined) {
  return force ? { "--force": cssColour(forceColour(force)) } : {};
}

export function nameOf({ name }: Party): string {
  return printable(name, LONGEST_NAME).trim() || "Unnamed";
}

export function markText(mark: Mark): string {
  const { before, after } = eventText(asEvent(mark));
  const { object, other } = mark;
  return `${object ? nameOf(object) : ""}${before}${other ? ` ${nameOf(other)}` : ""}${after}`;
}

/** Opens the object's history, and selects it if it is in the run now. */
export function PartyLink({ session, party }: { session: Session; party: Party }) {
  const { debrief, elements } = session;
  const choose = () => {
    const object = elements.get(party.id)?.object;
    if (object) session.reveal(object);
    else session.select(undefined);
    debrief.study(party.id);
    debrief.show(true, "History");
  };
  return (
    <button type="button" class="party" onClick={choose}>
      <ObjectMark object={{ kind: "entity", force: party.force }} />
      <span>{nameOf(party)}</span>
    </button>
  );
}

export function TimeLink({ session, time }: { session: Session; time: number }) {
  const { traveller } = session;
  return (
    <button
      type="button"
      class="moment"
      title={traveller.isReplay ? "Go to just before this" : "Rewind to just before this"}
      onClick={() => traveller.goToEvent(time)}
    >
      {shortTime(time)}
    </button>
  );
}
