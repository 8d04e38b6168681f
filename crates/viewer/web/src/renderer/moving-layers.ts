// Layers with one instance for each object. The GPU moves them, so a frame costs nothing here.

import type { Mesh } from "three";
import type { Observer } from "../elements/observers";
import { type Drawable, type Drawables, type Icon, LEGIBLE_PIXELS } from "../elements/scene";
import { Instances, type Shaders, type Uniforms } from "./gpu";
import { MOTION_GLSL } from "./motion-texture";
import { STROKE_FRAGMENT, STROKE_GLSL } from "./strokes";
import { ATLAS_COLUMNS, CELL_FRACTION, CELL_PIXELS, type SymbolAtlas } from "./symbol-atlas";

const HIDDEN = -1;

// A negative variant hides the instance, by putting it outside the clip volume.
const INSTANCE_GLSL = `${MOTION_GLSL}
uniform float symbolScale;
in float slot;
in float variant;
in float span;
#define SKIP_IF_HIDDEN if (variant < 0.0 || span >= ${LEGIBLE_PIXELS}.0 * metresPerPixel) { gl_Position = vec4(2.0, 2.0, 2.0, 1.0); return; }
`;

const ICON_SHADERS: Shaders = {
  vertex: `${INSTANCE_GLSL}
in vec2 corner;
out vec2 uv;

void main() {
  SKIP_IF_HIDDEN
  vec2 cell = vec2(int(variant) % ${ATLAS_COLUMNS}, int(variant) / ${ATLAS_COLUMNS});
  uv = (cell + corner) * ${CELL_FRACTION};
  gl_Position = fromPixels(poseOf(slot).pixels + (corner - 0.5) * ${CELL_PIXELS}.0 * symbolScale);
}`,
  fragment: `
uniform sampler2D atlas;
in vec2 uv;

void main() {
  // The bias leans to the larger mipmap, which keeps thin lines crisp.
  colour = texture(atlas, uv, -0.6);
}`,
};

const LEADER_SHADERS: Shaders = {
  vertex: `${INSTANCE_GLSL}${STROKE_GLSL}
void main() {
  SKIP_IF_HIDDEN
  Pose pose = poseOf(slot);
  // Logarithmic, so that a walker and a fighter can share a map.
  float reach = (18.0 + 5.0 * log2(1.0 + abs(pose.speed) / 2.0)) * symbolScale;
  vec4 rgba = vec4(0.95, 0.97, 1.0, symbolScale);
  stroke(pose.pixels + pose.forward * 8.0 * symbolScale, pose.pixels + pose.forward * reach, 1.4, rgba);
}`,
  fragment: STROKE_FRAGMENT,
};

/** Keeps GPU instances in step with a list of drawables, rewriting only those that change. */
export class MovingLayer<T extends Drawable> {
  readonly mesh: Mesh;
  private readonly instances: Instances;
  private stale = false;

  constructor(
    private readonly list: Drawables<T>,
    private readonly observer: Observer,
    shaders: Shaders,
    uniforms: Uniforms,
    private readonly variantOf: (item: T) => number,
  ) {
    this.instances = new Instances({ slot: 1, variant: 1, span: 1 }, shaders, uniforms);
    this.mesh = this.instances.mesh;
    const writeAll = () => {
      for (const index of list.items.keys()) this.write(index);
    };
    list.changed.listen((index) => this.write(index));
    observer.changed.listen(writeAll);
    writeAll();
  }

  update(): void {
    if (this.stale) this.instances.commit(this.list.items.length);
    this.stale = false;
  }

  private write(index: number): void {
    this.stale = true;
    const item = this.list.items[index];
    if (!item) return;
    const row = this.instances.row(index);
    this.instances.data[row] = item.slot;
    this.instances.data[row + 2] = item.span ?? 0;
    this.instances.data[row + 1] = this.observer.mode.shows(item.visualType)
      ? this.variantOf(item)
      : HIDDEN;
  }
}

export function iconLayer(
  icons: Drawables<Icon>,
  observer: Observer,
  atlas: SymbolAtlas,
  uniforms: Uniforms,
): MovingLayer<Icon> {
  const withAtlas = { ...uniforms, atlas: { value: atlas.texture } };
  return new MovingLayer(icons, observer, ICON_SHADERS, withAtlas, ({ glyph }) =>
    atlas.cellOf(glyph),
  );
}

export function leaderLayer(
  leaders: Drawables<Drawable>,
  observer: Observer,
  uniforms: Uniforms,
): MovingLayer<Drawable> {
  return new MovingLayer(leaders, observer, LEADER_SHADERS, uniforms, () => 0);
}
