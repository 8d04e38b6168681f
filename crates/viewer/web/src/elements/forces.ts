import type { Traits } from "../stream/traits";

const FORCE_COLOURS = new Map([
  ["friendly", 0x5cb8ff],
  ["opposing", 0xff6b5e],
  ["neutral", 0x86dd8b],
]);

const NO_FORCE_COLOUR = 0xf3dc8a;
/** For what is only decoration, and so shows no force. */
export const DOT_COLOUR = 0xd5dbe1;

/** As 0xRRGGBB, in the hue that MIL-STD-2525 gives the force. */
export function forceColour(force: string): number {
  return FORCE_COLOURS.get(force) ?? NO_FORCE_COLOUR;
}

export function cssColour(colour: number): string {
  return `#${colour.toString(16).padStart(6, "0")}`;
}

/** Reads `#rrggbb` or `#rrggbbaa`, without the opacity. */
export function parseColour(text: unknown): number | undefined {
  const digits = typeof text === "string" && /^#([\da-f]{6})([\da-f]{2})?$/i.exec(text)?.[1];
  return digits ? Number.parseInt(digits, 16) : undefined;
}

/** The colour that an object has been given. White is the default, and so stands for none. */
export function ownColour({ appearance }: Traits): number | undefined {
  const colour = parseColour(appearance?.colour);
  return colour === 0xffffff ? undefined : colour;
}
