import type { MapView } from "../map/map-view";
import type { Point } from "../map/mercator";
import { forEachLeg } from "../map/outline";
import { Instances, type Uniforms } from "./gpu";

const DASH_PIXELS = 7;
const DASH_PERIOD = 12;

/** For vertex shaders: lays the square along a line, with a dark casing that shows on any ground. */
export const STROKE_GLSL = `
in vec2 corner;
out float across;
flat out float halfWidth;
flat out vec4 paint;
// Pixels along a dashed line; zero for a solid one.
out float run;

void stroke(vec2 from, vec2 to, float width, vec4 rgba) {
  vec2 along = normalize(to - from);
  halfWidth = width / 2.0;
  paint = rgba;
  run = 0.0;
  across = (corner.y * 2.0 - 1.0) * (halfWidth + 1.5);
  gl_Position = fromPixels(mix(from, to, corner.x) + vec2(-along.y, along.x) * across);
}
`;

export const STROKE_FRAGMENT = `
in float across;
flat in float halfWidth;
flat in vec4 paint;
in float run;

void main() {
  if (mod(run, ${DASH_PERIOD}.0) > ${DASH_PIXELS}.0) discard;
  float inside = halfWidth - abs(across);
  float core = clamp(inside + 0.5, 0.0, 1.0);
  float casing = clamp(inside + 1.5, 0.0, 1.0) * 0.4;
  colour = vec4(paint.rgb * core, max(core, casing)) * paint.a;
}
`;

const VERTEX = `${STROKE_GLSL}
in vec4 ends;
in vec4 pen;

void main() {
  stroke(ends.xy, ends.zw, pen.x, vec4(unpackColour(pen.y), pen.z));
  if (pen.w >= 0.0) run = pen.w + corner.x * distance(ends.xy, ends.zw);
}
`;

const CLIP_MARGIN_PIXELS = 8;

export interface Pen {
  width: number;
  colour: number;
  opacity: number;
  dashed?: boolean;
}

/** A batch of straight lines, given in screen pixels. */
export class Strokes {
  private readonly instances: Instances;
  private count = 0;

  constructor(
    private readonly view: MapView,
    uniforms: Uniforms,
  ) {
    const shaders = { vertex: VERTEX, fragment: STROKE_FRAGMENT };
    this.instances = new Instances({ ends: 4, pen: 4 }, shaders, uniforms);
  }

  get mesh() {
    return this.instances.mesh;
  }

  /** Clips here, in double precision: zoomed in, an end can be millions of pixels away. */
  add(from: Point, to: Point, pen: Pen, pixelsBefore = 0): void {
    const { width, height } = this.view;
    const right = to.x - from.x;
    const down = to.y - from.y;
    const enter = Math.max(0, entry(from.x, right, width), entry(from.y, down, height));
    const leave = 1 - Math.max(0, entry(to.x, -right, width), entry(to.y, -down, height));
    if (enter >= leave || Math.abs(right) + Math.abs(down) < 0.01) return;

    const row = this.instances.row(this.count++);
    const { data } = this.instances;
    data[row] = from.x + right * enter;
    data[row + 1] = from.y + down * enter;
    data[row + 2] = from.x + right * leave;
    data[row + 3] = from.y + down * leave;
    data[row + 4] = pen.width;
    data[row + 5] = pen.colour;
    data[row + 6] = pen.opacity;
    data[row + 7] = pen.dashed
      ? (pixelsBefore + Math.hypot(right, down) * enter) % DASH_PERIOD
      : -1;
  }

  /** A line through the points, whose dashes run on round its corners. */
  addLine(points: readonly Point[], pen: Pen): void {
    let pixels = 0;
    forEachLeg(points, (from, to) => {
      this.add(from, to, pen, pixels);
      pixels += Math.hypot(to.x - from.x, to.y - from.y);
    });
  }

  /** Replaces what is drawn with the lines added since the last call. */
  commit(): void {
    this.instances.commit(this.count);
    this.count = 0;
  }
}

/** The fraction of `travel` after which `start` is on a screen of this size; infinite if never. */
function entry(start: number, travel: number, size: number): number {
  const nearest = Math.min(Math.max(start, -CLIP_MARGIN_PIXELS), size + CLIP_MARGIN_PIXELS);
  if (nearest === start) return 0;
  const fraction = (nearest - start) / travel;
  return fraction > 0 ? fraction : Number.POSITIVE_INFINITY;
}
