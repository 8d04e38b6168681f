// An object's history in words.

import type { ObjectHistory, Party } from "../../history/api";
import { shortTime } from "../../history/scale";
import { asEvent } from "../../history/traveller";
import { eventText } from "../event-text";
import { capitalized } from "../format";

/** An event's words from the side of its other object. */
const FROM_THE_OTHER_SIDE = new Map([
  ["detected", "Detected by"],
  ["fired", "Fired on by"],
  ["detonated", "Hit by"],
  ["damaged", "Damaged"],
  ["destroyed", "Destroyed"],
  ["embarked", "Took aboard"],
  ["disembarked", "Set down"],
  ["resupplied", "Resupplied"],
  ["collided", "Run into by"],
  ["lead-passed", "Took the lead of"],
]);

export interface Line {
  time: number;
  words: string;
  parties: Party[];
  after: string;
  repeats?: string;
  /** `damaged` or `destroyed`, if that befell the object itself. */
  harm?: string;
}

/** Detections would bury the rest, so those between two other events share a line for each way. */
export function storyOf({ object, events }: ObjectHistory, withOwn: boolean): Line[] {
  const lines: Line[] = [];
  const folds = new Map<string, Line>();
  for (const event of events) {
    const line = lineOf(event, object);
    if (event.event !== "detected") {
      lines.push(line);
      folds.clear();
    } else if (withOwn || event.object?.force !== event.other?.force) {
      const fold = folds.get(line.words);
      if (fold) {
        fold.parties.push(...line.parties);
        fold.repeats = undefined;
      } else {
        folds.set(line.words, line);
        lines.push(line);
      }
    }
  }
  return lines;
}

function lineOf(line: ObjectHistory["events"][number], subject: Party): Line {
  const { time, event, object, other, count, until } = line;
  const { before, after } = eventText({ ...asEvent(line), object: "it" });
  const [isOwn, isHit] = [object?.id === subject.id, event === "detonated"];
  const own = isHit ? "Hit" : capitalized(before.trim());
  const theirs = FROM_THE_OTHER_SIDE.get(event) ?? `Named in “${before.trim()}” of`;
  const party = isOwn ? other : object;
  return {
    time,
    words: isOwn ? own : `${theirs}${object ? "" : " an unknown object"}`,
    parties: party ? [party] : [],
    after: isHit ? "" : after,
    repeats: count > 1 ? `${count} times, to ${shortTime(until)}` : undefined,
    harm: isOwn && (event === "damaged" || event === "destroyed") ? event : undefined,
  };
}
