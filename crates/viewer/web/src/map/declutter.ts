import type { Point } from "./mercator";

const CELL_PIXELS = 4;

export interface Size {
  width: number;
  height: number;
}

/** Remembers which parts of the screen are taken, and finds free places for labels. */
export class Declutter {
  private readonly columns: number;
  private readonly taken: Uint8Array;

  constructor(private readonly screen: Size) {
    this.columns = Math.floor(screen.width / CELL_PIXELS) + 1;
    this.taken = new Uint8Array(this.columns * (Math.floor(screen.height / CELL_PIXELS) + 1));
  }

  /** Keeps labels out of a square, such as a symbol's. */
  block({ x, y }: Point, radius: number): void {
    const side = 2 * radius;
    this.take({ x: x - radius, y: y - radius }, { width: side, height: side });
  }

  /**
   * Takes the first free side of `anchor`, `gap` pixels away: right, left, below or above. Gives the
   * offset of the label's top left corner, or nothing if no side is free.
   */
  place(anchor: Point, size: Size, gap: number): Point | undefined {
    const { width, height } = size;
    const offsets = [
      { x: gap, y: -height / 2 },
      { x: -gap - width, y: -height / 2 },
      { x: -width / 2, y: gap },
      { x: -width / 2, y: -gap - height },
    ];
    for (const offset of offsets) {
      const corner = { x: anchor.x + offset.x, y: anchor.y + offset.y };
      if (this.claim(corner, size)) return offset;
    }
    return undefined;
  }

  /** Takes a rectangle if it is free, and says whether it was. */
  claim(corner: Point, size: Size): boolean {
    const isFree = this.isFree(corner, size);
    if (isFree) this.take(corner, size);
    return isFree;
  }

  isFree(corner: Point, size: Size): boolean {
    const { width, height } = this.screen;
    const { x, y } = corner;
    if (x < 0 || y < 0 || x + size.width > width || y + size.height > height) return false;
    return !this.rows(corner, size).some((row) => row.includes(1));
  }

  private take(corner: Point, size: Size): void {
    for (const row of this.rows(corner, size)) row.fill(1);
  }

  private rows({ x, y }: Point, { width, height }: Size): Uint8Array[] {
    const cell = (pixels: number, most: number) =>
      Math.floor(Math.min(Math.max(pixels, 0), most) / CELL_PIXELS);
    const [first, last] = [cell(x, this.screen.width), cell(x + width, this.screen.width)];
    const lastRow = cell(y + height, this.screen.height);
    const rows = [];
    for (let row = cell(y, this.screen.height); row <= lastRow; row++) {
      rows.push(this.taken.subarray(row * this.columns + first, row * this.columns + last + 1));
    }
    return rows;
  }
}
