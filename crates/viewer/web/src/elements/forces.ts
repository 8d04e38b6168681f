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
