import ms from "milsymbol";
import { CanvasTexture } from "three";
import { cssColour, DOT_COLOUR } from "../elements/forces";
import type { Glyph } from "../elements/scene";

export const ATLAS_COLUMNS = 21;
/** A cell's side on the screen, in CSS pixels. The object's position is at its centre. */
export const CELL_PIXELS = 48;
/** Cells hold twice the pixels, for dense displays. */
const OVERSAMPLING = 2;
const ATLAS_TEXELS = 2048;
export const CELL_FRACTION = (CELL_PIXELS * OVERSAMPLING) / ATLAS_TEXELS;

const SYMBOL_SIZE = 21;
const PIN_RADII = [6.5, 5.25, 3.5, 1.5];
/** Each force's frame, for a radius of 1, so that colour is never the only sign. */
const PIN_CORNERS = new Map<string, number[][]>([
  [
    "friendly",
    [
      [1.15, 0.85],
      [-1.15, 0.85],
      [-1.15, -0.85],
      [1.15, -0.85],
    ],
  ],
  [
    "opposing",
    [
      [1.3, 0],
      [0, 1.3],
      [-1.3, 0],
      [0, -1.3],
    ],
  ],
  [
    "neutral",
    [
      [0.9, 0.9],
      [-0.9, 0.9],
      [-0.9, -0.9],
      [0.9, -0.9],
    ],
  ],
]);
const DOT_RADII = [3.25, 2.25];
const INK = "#10161d";
/** Plain frames for each force, drawn first, to stand in once the atlas is full. */
const AFFILIATIONS = ["U", "F", "H", "N"];

/** One texture that holds a picture of every glyph seen so far. */
export class SymbolAtlas {
  readonly texture: CanvasTexture;
  private readonly context: CanvasRenderingContext2D;
  private readonly cells = new Map<string, number>();

  constructor() {
    const canvas = document.createElement("canvas");
    canvas.width = canvas.height = ATLAS_TEXELS;
    const context = canvas.getContext("2d");
    if (!context) throw new Error("the browser gave no 2D canvas");
    this.context = context;
    this.texture = new CanvasTexture(canvas);
    this.texture.flipY = false;
    this.texture.premultiplyAlpha = true;
    for (const affiliation of AFFILIATIONS) this.cellOf({ symbol: `S${affiliation}GP-----------` });
    this.cellOf("dot");
  }

  cellOf(glyph: Glyph): number {
    const key =
      glyph === "dot" ? glyph : "symbol" in glyph ? glyph.symbol : `${glyph.pin} ${glyph.force}`;
    const known = this.cells.get(key);
    if (known !== undefined) return known;
    const cell = this.cells.size;
    if (cell === ATLAS_COLUMNS ** 2) return Math.max(AFFILIATIONS.indexOf(key.charAt(1)), 0);

    const side = CELL_PIXELS * OVERSAMPLING;
    const [column, row] = [cell % ATLAS_COLUMNS, Math.floor(cell / ATLAS_COLUMNS)];
    this.context.setTransform(
      OVERSAMPLING,
      0,
      0,
      OVERSAMPLING,
      (column + 0.5) * side,
      (row + 0.5) * side,
    );
    if (glyph === "dot") this.drawDiscs(DOT_RADII, DOT_COLOUR);
    else if ("symbol" in glyph) this.drawSymbol(glyph.symbol);
    else this.drawDiscs(PIN_RADII, glyph.pin, PIN_CORNERS.get(glyph.force));
    this.cells.set(key, cell);
    this.texture.needsUpdate = true;
    return cell;
  }

  private drawSymbol(code: string): void {
    const symbol = new ms.Symbol(code, { size: SYMBOL_SIZE, strokeWidth: 5, infoFields: false });
    const { width, height } = symbol.getSize();
    const { x, y } = symbol.getOctagonAnchor();
    // Echelon marks and status bars can reach past the cell, and then the whole symbol shrinks.
    const fit = Math.min((CELL_PIXELS / 2 - 1) / Math.max(x, y, width - x, height - y), 1);
    const picture = symbol.asCanvas(OVERSAMPLING * fit);
    if (picture.width === 0 || picture.height === 0) return;
    const size = [picture.width / OVERSAMPLING, picture.height / OVERSAMPLING] as const;
    this.context.drawImage(picture, -x * fit, -y * fit, ...size);
  }

  /** One disc on another, in ink and in the colour by turns. With corners, they are polygons. */
  private drawDiscs(radii: number[], colour: number, corners?: number[][]): void {
    for (const [index, radius] of radii.entries()) {
      this.context.beginPath();
      for (const [x = 0, y = 0] of corners ?? []) this.context.lineTo(x * radius, y * radius);
      if (!corners) this.context.arc(0, 0, radius, 0, 2 * Math.PI);
      this.context.fillStyle = index % 2 === 0 ? INK : cssColour(colour);
      this.context.fill();
    }
  }
}
