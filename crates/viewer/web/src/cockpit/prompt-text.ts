export type Piece = { text: string } | { key: string };

/** Cuts a prompt at each `{action}`. Braces round anything else stay as they are written. */
export function piecesOf(prompt: string, labelOf: (action: string) => string | undefined): Piece[] {
  return prompt.split(/(\{[\w-]+\})/).flatMap((text, index): Piece[] => {
    const action = text.slice(1, -1).toLowerCase().replaceAll("_", "-");
    const key = index % 2 ? labelOf(action) : undefined;
    return key ? [{ key }] : text ? [{ text }] : [];
  });
}
