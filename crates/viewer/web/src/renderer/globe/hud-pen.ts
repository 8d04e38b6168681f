import type { Point } from "../../map/mercator";

export const [GREEN, AMBER, RED, DIM] = ["#9dffb0", "#ffc95c", "#ff6b5e", "#6f8a7a"];
const HALO = "rgb(0 22 8 / 50%)";

type Corner = readonly [x: number, y: number];

/** Thin bright strokes with a dark edge, which can be read on sky and ground. A blur would be slow. */
export class HudPen {
  colour = GREEN;

  /** `size` is the pixels in one of its units. */
  constructor(
    readonly context: CanvasRenderingContext2D,
    readonly size: number,
  ) {
    Object.assign(context, { textBaseline: "middle", lineJoin: "round", lineCap: "butt" });
  }

  /** Draws in its own units, from a pixel. */
  at({ x, y }: Point, draw: () => void, tilt = 0): void {
    const { context, colour } = this;
    context.save();
    context.translate(x, y);
    context.rotate(tilt);
    context.scale(this.size, this.size);
    draw();
    context.restore();
    this.colour = colour;
  }

  lines(...lines: (readonly Corner[])[]): void {
    const { context } = this;
    context.beginPath();
    for (const line of lines)
      line.forEach(([x, y], at) => void context[at ? "lineTo" : "moveTo"](x, y));
    this.stroke();
  }

  circle(radius: number, x = 0, y = 0): void {
    this.context.beginPath();
    this.context.arc(x, y, radius, 0, 2 * Math.PI);
    this.stroke();
  }

  box(x: number, y: number, width: number, height: number, fill?: string): void {
    const { context } = this;
    context.beginPath();
    context.rect(x - width / 2, y - height / 2, width, height);
    context.fillStyle = fill ?? "transparent";
    context.fill();
    this.stroke();
  }

  text(
    text: string,
    x: number,
    y: number,
    height = 13,
    textAlign: CanvasTextAlign = "center",
  ): void {
    const { context } = this;
    const font = `600 ${height}px ui-monospace, "Cascadia Mono", Menlo, Consolas, monospace`;
    Object.assign(context, {
      font,
      textAlign,
      lineWidth: 3,
      strokeStyle: HALO,
      fillStyle: this.colour,
    });
    context.strokeText(text, x, y);
    context.fillText(text, x, y);
  }

  private stroke(): void {
    for (const [strokeStyle, lineWidth] of [
      [HALO, 3.4],
      [this.colour, 1.5],
    ]) {
      Object.assign(this.context, { strokeStyle, lineWidth });
      this.context.stroke();
    }
  }
}
