import { printable } from "../elements/names";
import type { SimEvent } from "../stream/protocol";
import { words } from "./format";

const TASK_PREFIX = "task-";
const LONGEST_REASON = 300;
/** What stands for an object that the network did not name. */
const UNKNOWN_OBJECTS = new Map([
  ["fired", "An unknown shooter"],
  ["collided", "An unknown object"],
]);
const WITH_GROUND = new Map([
  ["touched", "the ground"],
  ["separated", "from the ground"],
]);
const PREPOSITIONS = new Map([
  ["embarked", "on"],
  ["disembarked", "from"],
  ["collided", "with"],
  ["separated", "from"],
  ["fired", "at"],
  ["damaged", "by"],
  ["destroyed", "by"],
  ["resupplied", "by"],
  ["lead-passed", "to"],
]);

/** The words of an event that go before and after the other object's name. */
export function eventText({ event, object, other, task, reason }: SimEvent) {
  // The task's name says that it is a task.
  const verb = task && event.startsWith(TASK_PREFIX) ? event.slice(TASK_PREFIX.length) : event;
  const subject = !object && UNKNOWN_OBJECTS.get(event);
  const action = event === "comment" && object ? "commented" : words(verb);
  const ground = !other && WITH_GROUND.get(event);
  const text = [subject, action, task, other && PREPOSITIONS.get(event), ground]
    .filter(Boolean)
    .join(" ");
  return {
    before: object ? ` ${text}` : text.charAt(0).toUpperCase() + text.slice(1),
    after: reason ? `: ${printable(reason, LONGEST_REASON)}` : "",
  };
}
