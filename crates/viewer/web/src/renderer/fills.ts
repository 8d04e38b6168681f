import type { Point } from "../map/mercator";
import { Instances, type Shaders, type Uniforms } from "./gpu";

// Each instance is one triangle: the square's fourth corner folds onto its third.
const FILL_SHADERS: Shaders = {
  vertex: `
in vec2 corner;
in vec2 first;
in vec2 second;
in vec2 third;
in float rgb;
in float opacity;
flat out vec4 tint;

void main() {
  tint = vec4(unpackColour(rgb), 1.0) * opacity;
  gl_Position = fromPixels(corner.y > 0.5 ? third : corner.x > 0.5 ? second : first);
}`,
  fragment: `
flat in vec4 tint;

void main() {
  colour = tint;
}`,
};

/** A batch of flat triangles, given in screen pixels. */
export class Fills {
  private readonly instances: Instances;
  private count = 0;

  constructor(uniforms: Uniforms) {
    const attributes = { first: 2, second: 2, third: 2, rgb: 1, opacity: 1 };
    this.instances = new Instances(attributes, FILL_SHADERS, uniforms);
  }

  get mesh() {
    return this.instances.mesh;
  }

  add(
    a: Point | undefined,
    b: Point | undefined,
    c: Point | undefined,
    colour: number,
    opacity: number,
  ): void {
    if (!a || !b || !c) return;
    const row = this.instances.row(this.count++);
    this.instances.data.set([a.x, a.y, b.x, b.y, c.x, c.y, colour, opacity], row);
  }

  /** Replaces what is drawn with the triangles added since the last call. */
  commit(): void {
    this.instances.commit(this.count);
    this.count = 0;
  }
}
