import ms from "milsymbol";
import { printable } from "../elements/names";
import { symbolCode } from "../elements/visualizers";
import type { GhostState } from "../history/api";
import type { Declutter } from "../map/declutter";
import type { Point } from "../map/mercator";
import type { Damage } from "../stream/protocol";

const SYMBOL_SIZE = 19;
const RADIUS = 13;
const OVERSAMPLING = 2;
const MOST_PICTURES = 500;
const MOST_NAMES = 24;
const LONGEST_NAME = 32;
const OPACITY = 0.55;
const INK = "#ddd0ff";
const HALO = "rgb(24 18 44 / 60%)";

/** A ghost as one view sees it. */
export interface Apparition {
  state: GhostState;
  at: Point;
  /** Its model shows it well enough. */
  isEmbodied?: boolean;
  twin?: { at: Point | undefined; damage: Damage };
}

/** Draws ghosts on a 2D canvas: faint symbols in one colour, each tied to its twin. */
export class GhostPen {
  private readonly pictures = new Map<string, { canvas: HTMLCanvasElement; anchor: Point }>();

  constructor(private readonly context: CanvasRenderingContext2D) {}

  /** Names take their room from `names`, and keep clear of what is `taken`. */
  draw(all: Apparition[], scale: number, names: Declutter, taken?: Declutter): void {
    if (all.length === 0) return;
    const { context } = this;
    const radius = RADIUS * scale;
    const gapOf = ({ at, twin }: Apparition) =>
      twin?.at ? Math.hypot(twin.at.x - at.x, twin.at.y - at.y) : Infinity;
    // Under its twin it would only blur that, unless it has another fate to show.
    const seen = all.flatMap((ghost) => {
      if (ghost.isEmbodied || gapOf(ghost) > radius / 2) return ghost;
      const at = { x: ghost.at.x + radius, y: ghost.at.y - radius };
      return ghost.twin?.damage === ghost.state.damage ? [] : { ...ghost, at };
    });
    context.save();
    this.tie(
      seen.filter((ghost) => gapOf(ghost) > 2 * radius),
      radius,
    );
    context.globalAlpha = OPACITY;
    for (const { state, at, isEmbodied } of seen) {
      const { canvas, anchor } = this.pictureOf(symbolCode(state.symbol, state.damage));
      if (isEmbodied || canvas.width === 0 || canvas.height === 0) continue;
      const size = [canvas.width, canvas.height].map((side) => (side * scale) / OVERSAMPLING);
      const [width = 0, height = 0] = size;
      context.drawImage(canvas, at.x - anchor.x * scale, at.y - anchor.y * scale, width, height);
      names.block(at, radius);
    }
    context.globalAlpha = 1;
    if (seen.length <= MOST_NAMES) for (const ghost of seen) this.name(ghost, radius, names, taken);
    context.restore();
  }

  private tie(ghosts: Apparition[], radius: number): void {
    const { context } = this;
    const longest = 2 * (context.canvas.width + context.canvas.height);
    context.beginPath();
    for (const { at, twin } of ghosts) {
      if (!twin?.at) continue;
      const [x, y] = [twin.at.x - at.x, twin.at.y - at.y];
      const length = Math.hypot(x, y);
      // Dots all the way to a twin that is far out of view would take seconds to draw.
      const [from, to] = [radius / length, Math.min(length - radius, longest) / length];
      context.moveTo(at.x + x * from, at.y + y * from);
      context.lineTo(at.x + x * to, at.y + y * to);
    }
    context.lineCap = "round";
    context.setLineDash([0.1, 6]);
    for (const [strokeStyle, lineWidth] of [
      [HALO, 4.5],
      [INK, 2.5],
    ] as const) {
      Object.assign(context, { strokeStyle, lineWidth }).stroke();
    }
    context.setLineDash([]);
  }

  private name(ghost: Apparition, radius: number, names: Declutter, taken?: Declutter): void {
    const { context } = this;
    const { state, at, twin } = ghost;
    const fate = { none: "intact", slight: "damaged", moderate: "damaged", destroyed: "destroyed" };
    const isOtherFate = twin && fate[twin.damage] !== fate[state.damage];
    const text = `${printable(state.name, LONGEST_NAME)}${isOtherFate ? `, ${fate[state.damage]}` : ""}`;
    context.font = 'italic 11px system-ui, "Segoe UI", sans-serif';
    const size = { width: context.measureText(text).width, height: 12 };
    const offset = names.place(at, size, (ghost.isEmbodied ? 3 * radius : radius) + 5);
    const corner = offset && { x: at.x + offset.x, y: at.y + offset.y };
    if (!corner || taken?.isFree(corner, size) === false) return;
    Object.assign(context, { textAlign: "left", textBaseline: "top", lineJoin: "round" });
    Object.assign(context, { strokeStyle: HALO, lineWidth: 3, fillStyle: INK });
    context.strokeText(text, corner.x, corner.y);
    context.fillText(text, corner.x, corner.y);
  }

  private pictureOf(code: string) {
    let known = this.pictures.get(code);
    if (!known) {
      if (this.pictures.size >= MOST_PICTURES) this.pictures.clear();
      const symbol = new ms.Symbol(code, {
        size: SYMBOL_SIZE,
        strokeWidth: 5,
        infoFields: false,
        fillColor: INK,
      });
      known = { canvas: symbol.asCanvas(OVERSAMPLING), anchor: symbol.getOctagonAnchor() };
      this.pictures.set(code, known);
    }
    return known;
  }
}
