import ms from "milsymbol";
import { cssColour, forceColour } from "../../elements/forces";
import type { Spot } from "../../globe/picking";
import type { Badge, Caption } from "../../globe/picture";
import type { Declutter } from "../../map/declutter";
import type { Point } from "../../map/mercator";
import type { MirroredObject } from "../../state/mirror";
import { GhostPen } from "../ghost-pen";

export const SYMBOL_SIZE = 21;
export const MOST_SYMBOLS = 500;
const OVERSAMPLING = 2;
const STEM_PIXELS = 9;
const INK = "#10161d";
const FONT = 'system-ui, "Segoe UI", sans-serif';

/** Draws the overlay's symbols and text, and notes what a click can hit. */
export class Pen {
  spots: Spot[] = [];
  private readonly pictures = new Map<string, { canvas: HTMLCanvasElement; anchor: Point }>();

  readonly ghosts: GhostPen;

  constructor(private readonly context: CanvasRenderingContext2D) {
    this.ghosts = new GhostPen(context);
  }

  /** For what is behind a hill, or only remembered. */
  setFaint(isFaint: boolean): void {
    this.context.globalAlpha = isFaint ? 0.4 : 1;
  }

  /** The force is told by shape: a circle is friendly, a diamond opposing and a square the rest. */
  blip(object: MirroredObject, { x, y }: Point): void {
    const { context } = this;
    context.beginPath();
    if (object.force === "friendly") context.arc(x, y, 2.8, 0, 2 * Math.PI);
    else if (object.force !== "opposing") context.rect(x - 2.4, y - 2.4, 4.8, 4.8);
    else
      for (const [right, down] of [
        [3.6, 0],
        [0, 3.6],
        [-3.6, 0],
        [0, -3.6],
      ] as const)
        context.lineTo(x + right, y + down);
    context.closePath();
    context.fillStyle = cssColour(forceColour(object.force));
    context.fill();
    this.stroke(INK, 0.8);
    this.spots.push({ object, x, y, radius: 6 });
  }

  badge({ body, symbol, size }: Badge, foot: Point): Spot {
    const { context } = this;
    const radius = symbol ? SYMBOL_SIZE * size * 0.68 : 6;
    const spot = { object: body.object, x: foot.x, y: foot.y - radius - STEM_PIXELS, radius };
    context.beginPath();
    context.moveTo(foot.x, foot.y - 1);
    context.lineTo(spot.x, spot.y);
    this.stroke("#ffffffb0", 1);
    if (symbol) {
      const { canvas, anchor } = this.pictureOf(symbol);
      const scale = size / OVERSAMPLING;
      if (canvas.width > 0 && canvas.height > 0) {
        context.drawImage(
          canvas,
          spot.x - anchor.x * size,
          spot.y - anchor.y * size,
          canvas.width * scale,
          canvas.height * scale,
        );
      }
    } else {
      context.beginPath();
      context.arc(spot.x, spot.y, radius - 1.5, 0, 2 * Math.PI);
      context.fillStyle = INK;
      context.fill();
      this.stroke(cssColour(forceColour(body.object.force)), 2.5);
    }
    this.spots.push(spot);
    return spot;
  }

  private pictureOf(code: string) {
    let known = this.pictures.get(code);
    if (!known) {
      if (this.pictures.size >= 2 * MOST_SYMBOLS) this.pictures.clear();
      const symbol = new ms.Symbol(code, { size: SYMBOL_SIZE, strokeWidth: 5, infoFields: false });
      known = { canvas: symbol.asCanvas(OVERSAMPLING), anchor: symbol.getOctagonAnchor() };
      this.pictures.set(code, known);
    }
    return known;
  }

  label(
    { text, body, colour }: Caption,
    anchor: Point,
    gap: number,
    declutter: Declutter,
  ): boolean {
    const isPlace = body.object.kind !== "entity" && body.object.kind !== "unit";
    this.context.font = `${isPlace ? "italic 600 12px" : "500 11px"} ${FONT}`;
    const size = { width: this.context.measureText(text).width + 6, height: 15 };
    const offset = declutter.place(anchor, size, gap);
    const ink = colour === undefined ? (isPlace ? "#f6ecc8" : "#ffffff") : cssColour(colour);
    if (offset)
      this.write(
        text,
        anchor.x + offset.x + size.width / 2,
        anchor.y + offset.y + size.height / 2,
        ink,
      );
    return offset !== undefined;
  }

  lettering({ text, colour = 0xffffff, body }: Caption, { x, y }: Point, pixels: number): void {
    if (pixels < 3) return;
    this.context.font = `600 ${Math.min(pixels * 1.4, 300)}px ${FONT}`;
    this.write(text, x, y, cssColour(colour));
    this.spots.push({ object: body.object, x, y, radius: Math.max(pixels, 6) });
  }

  private write(text: string, x: number, y: number, colour: string): void {
    const { context } = this;
    Object.assign(context, {
      textAlign: "center",
      textBaseline: "middle",
      lineJoin: "round",
      lineWidth: 3,
    });
    context.strokeStyle = "#10161db8";
    context.strokeText(text, x, y);
    context.fillStyle = colour;
    context.fillText(text, x, y);
  }

  brackets({ x, y }: Point, half: number): void {
    const arm = Math.min(half / 2, 10);
    this.context.beginPath();
    for (const [right, down] of [
      [1, 1],
      [1, -1],
      [-1, 1],
      [-1, -1],
    ] as const) {
      this.context.moveTo(x + right * (half - arm), y + down * half);
      this.context.lineTo(x + right * half, y + down * half);
      this.context.lineTo(x + right * half, y + down * (half - arm));
    }
    this.stroke("#10161d90", 4);
    this.stroke("#ffffff", 1.8);
  }

  private stroke(colour: string, width: number): void {
    this.context.strokeStyle = colour;
    this.context.lineWidth = width;
    this.context.stroke();
  }
}
