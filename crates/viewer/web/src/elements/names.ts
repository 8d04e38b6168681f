import type { Description } from "../stream/protocol";

const LONGEST_NAME = 80;
/** Control characters, and those that reverse the text after them. */
const UNPRINTABLE = /[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

/** Text from the network, which may be anything, as one line of at most `longest` characters. */
export function printable(text: string, longest = LONGEST_NAME): string {
  // A character takes at most two code units.
  const characters = [...text.slice(0, 2 * longest + 1)];
  const cut = characters.length > longest ? `${characters.slice(0, longest - 1).join("")}…` : text;
  return cut.replaceAll(/[\t\n\r]+/g, " ").replaceAll(UNPRINTABLE, "\ufffd");
}

/** What to call an object. It is never blank. */
export function displayName({ name, network_id }: Description): string {
  return printable(name).trim() || network_id || "Unnamed";
}
