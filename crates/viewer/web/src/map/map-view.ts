import { Signal } from "../signal";
import type { Bounds } from "../stream/protocol";
import { type Box, clamp, metresPerUnit, type Point, shortWay, unproject } from "./mercator";

export const TILE_PIXELS = 256;
/** About 2 cm a pixel. */
const LARGEST_SCALE = TILE_PIXELS * 2 ** 23;
/** In a run with bodies: about 0.15 mm a pixel, and 1 mm for a fit. */
const LARGEST_TABLE_TOP_SCALE = TILE_PIXELS * 2 ** 30;
const FITTED_TABLE_TOP_SCALE = TILE_PIXELS * 2 ** 27;
/** A lone object is shown with some kilometres around it. */
const LONE_FITTED_SCALE = TILE_PIXELS * 2 ** 15;
/** About 30 cm a pixel, which parts vehicles that stand side by side. */
const LARGEST_FITTED_SCALE = TILE_PIXELS * 2 ** 19;
/** A view that shows a box at less than this share of the size it could is too wide for it. */
const LOOSEST_FRAMING = 1 / 4;
const FRAMED_MARGIN_PIXELS = 16;
const FIT_MARGIN_PIXELS = 56;
/** A strip narrower than this cannot show a selected symbol, so it is not worth aiming for. */
const LEAST_CLEAR_PIXELS = 48;

/** How many pixels of the map's edges lie under something else. */
export interface Covered {
  top: number;
  right: number;
}

/** The part of the world that a map shows. Screen positions are CSS pixels from its top left. */
export class MapView {
  /** The centre, on the unit square. */
  x = 0.5;
  y = 0.5;
  /** Pixels across the whole world. */
  scale = TILE_PIXELS;
  width = 1;
  height = 1;
  readonly changed = new Signal();
  /** It has been panned, zoomed or centred on something, as opposed to fitted or resized. */
  readonly steered = new Signal();
  /** Asked at each use, because panels come and go. */
  covered: () => Covered = () => ({ top: 0, right: 0 });
  /** Whether the run has bodies, which are worth a closer look. */
  hasBodies: () => boolean = () => false;

  get metresPerPixel(): number {
    return metresPerUnit(this.y) / this.scale;
  }

  /** Where the copy of `x` that is nearest to the centre appears. */
  screenX(x: number): number {
    return shortWay(x - this.x) * this.scale + this.width / 2;
  }

  screenY(y: number): number {
    return (y - this.y) * this.scale + this.height / 2;
  }

  toWorld(screen: Point): Point {
    return {
      x: this.x + (screen.x - this.width / 2) / this.scale,
      y: this.y + (screen.y - this.height / 2) / this.scale,
    };
  }

  contains(screen: Point, margin: number): boolean {
    const { x, y } = screen;
    return x >= -margin && x <= this.width + margin && y >= -margin && y <= this.height + margin;
  }

  /** What is in view. Near the date line its sides lie outside 0 to 1. */
  box(margin = 0): Box {
    const first = this.toWorld({ x: -margin, y: -margin });
    const last = this.toWorld({ x: this.width + margin, y: this.height + margin });
    return { left: first.x, top: first.y, right: last.x, bottom: last.y };
  }

  /** As `box`, in degrees; `null` if it goes all the way round. */
  bounds(margin: number): Bounds | null {
    const { left, top, right, bottom } = this.box(margin);
    if (right - left >= 1) return null;
    const [north, west] = unproject({ x: left, y: top });
    const [south, east] = unproject({ x: right, y: bottom });
    // Objects nearer the poles are drawn on the map's edge.
    return { south: bottom >= 1 ? -90 : south, west, north: top <= 0 ? 90 : north, east };
  }

  resize(width: number, height: number): void {
    this.width = Math.max(width, 1);
    this.height = Math.max(height, 1);
    this.moveTo(this);
  }

  /** Drags the map by this many pixels. */
  pan(right: number, down: number): void {
    this.moveTo({ x: this.x - right / this.scale, y: this.y - down / this.scale });
    this.steered.emit();
  }

  /** Zooms, keeping what is at the screen position `about` where it is. */
  zoom(factor: number, about: Point = this.clear().middle): void {
    const fixed = this.toWorld(about);
    const scale = this.allowedScale(this.scale * factor);
    const shrink = this.scale / scale;
    const x = fixed.x + (this.x - fixed.x) * shrink;
    const y = fixed.y + (this.y - fixed.y) * shrink;
    this.moveTo({ x, y }, scale);
    this.steered.emit();
  }

  /** Shows a box as large as the uncovered part of the map allows. */
  fit(box: Box): void {
    this.centre(box, this.fittedScale(box));
  }

  /** Whether all of a box is in the uncovered part of the map. */
  shows({ left, top, right, bottom }: Box): boolean {
    const { width, height } = this.clear();
    const x = this.screenX((left + right) / 2);
    const reach = ((right - left) / 2) * this.scale + FRAMED_MARGIN_PIXELS;
    return (
      x - reach >= 0 &&
      x + reach <= width &&
      this.screenY(top) - FRAMED_MARGIN_PIXELS >= this.height - height &&
      this.screenY(bottom) + FRAMED_MARGIN_PIXELS <= this.height
    );
  }

  /** Whether the box holds all that is in view. */
  isWithin({ left, top, right, bottom }: Box): boolean {
    const own = this.box();
    const turn = Math.floor(own.left - left);
    return own.right - turn <= right && own.top >= top && own.bottom <= bottom;
  }

  /** Whether fitting a box would zoom in a long way. */
  dwarfs(box: Box): boolean {
    return this.scale < LOOSEST_FRAMING * this.fittedScale(box);
  }

  /** Brings a box to the middle of the uncovered part, zooming out only if it would not fit. */
  reveal(box: Box): void {
    this.centre(box, Math.min(this.scaleToFit(box), this.scale));
    this.steered.emit();
  }

  moveTo(centre: Point, scale = this.scale): void {
    this.scale = this.allowedScale(scale);
    const halfHeight = Math.min(this.height / 2 / this.scale, 0.5);
    this.x = centre.x - Math.floor(centre.x);
    this.y = clamp(centre.y, halfHeight, 1 - halfHeight);
    this.changed.emit();
  }

  private clear(): { width: number; height: number; middle: Point } {
    const { top, right } = this.covered();
    const rest = (whole: number, covered: number) =>
      whole - covered < LEAST_CLEAR_PIXELS ? whole : whole - covered;
    const [width, height] = [rest(this.width, right), rest(this.height, top)];
    return { width, height, middle: { x: width / 2, y: this.height - height / 2 } };
  }

  private fittedScale(box: Box): number {
    const size = Math.max(box.right - box.left, box.bottom - box.top);
    if (size > 0 && this.hasBodies()) return Math.min(this.scaleToFit(box), FITTED_TABLE_TOP_SCALE);
    // No zoom would part objects that are this close.
    const isOneSpot = size * LARGEST_FITTED_SCALE < 1;
    return Math.min(this.scaleToFit(box), isOneSpot ? LONE_FITTED_SCALE : LARGEST_FITTED_SCALE);
  }

  private scaleToFit({ left, top, right, bottom }: Box): number {
    const { width, height } = this.clear();
    const room = (pixels: number) => Math.max(pixels - 2 * FIT_MARGIN_PIXELS, pixels / 2);
    return Math.min(room(width) / Math.abs(right - left), room(height) / Math.abs(bottom - top));
  }

  private centre({ left, top, right, bottom }: Box, wantedScale: number): void {
    const scale = this.allowedScale(wantedScale);
    const { middle } = this.clear();
    const x = (left + right) / 2 + (this.width / 2 - middle.x) / scale;
    const y = (top + bottom) / 2 + (this.height / 2 - middle.y) / scale;
    this.moveTo({ x, y }, scale);
  }

  /** The world is never narrower than the view, so no object needs drawing twice. */
  private allowedScale(scale: number): number {
    // Objects come and go in a seek or an edit, which must not throw the view out.
    const largest = this.hasBodies()
      ? LARGEST_TABLE_TOP_SCALE
      : Math.max(LARGEST_SCALE, this.scale);
    return clamp(scale, this.width, largest);
  }
}
