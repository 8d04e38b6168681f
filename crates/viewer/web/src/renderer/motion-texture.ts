import { DataTexture, RGBAIntegerFormat, UnsignedIntType, Vector2 } from "three";
import type { MapView } from "../map/map-view";
import { FIXED_ONE, MOTION_ROW_BYTES, type Motion } from "../map/motion";

const TEXELS_ACROSS = 2048;
const TEXEL_BYTES = 16;

/** For vertex shaders: where an object is now. It mirrors `Motion.locate`. */
export const MOTION_GLSL = `
uniform highp usampler2D motion;
uniform uint now;
uniform uvec2 centre;
uniform vec2 centreOnScreen;
uniform float pixelsPerStep;
uniform float metresPerPixel;

struct Pose {
  vec2 pixels;
  vec2 forward;
  float speed;
};

// Subtracts before converting, as a float cannot hold a position. x wraps round the world.
vec2 stepsBetween(uvec2 from, uvec2 to) {
  float south = to.y >= from.y ? float(to.y - from.y) : -float(from.y - to.y);
  return vec2(float(int(to.x - from.x)), south);
}

Pose poseOf(float slot) {
  int first = int(slot) * ${MOTION_ROW_BYTES / TEXEL_BYTES};
  ivec2 texel = ivec2(first % ${TEXELS_ACROSS}, first / ${TEXELS_ACROSS});
  uvec4 path = texelFetch(motion, texel, 0);
  uvec4 glide = texelFetch(motion, texel + ivec2(1, 0), 0);
  float remaining = 1.0 - min(float(now - glide.x) / float(glide.y), 1.0);
  vec2 steps = stepsBetween(centre, path.zw) - stepsBetween(path.xy, path.zw) * remaining;
  steps += vec2(uvec2(glide.w, glide.w >> 8) & 255u) / 256.0;

  uint headingTo = glide.z & 0xffff0000u;
  float turn = float(int(headingTo - (glide.z << 16)));
  float heading = (float(headingTo) - turn * remaining) * ${(2 * Math.PI) / FIXED_ONE};
  vec2 forward = vec2(sin(heading), -cos(heading));
  return Pose(centreOnScreen + steps * pixelsPerStep, forward, uintBitsToFloat(glide.w));
}
`;

/** Keeps the motion table on the GPU, with the uniforms that `MOTION_GLSL` reads. */
export class MotionTexture {
  readonly uniforms = {
    motion: { value: new DataTexture() },
    now: { value: 0 },
    centre: { value: new Uint32Array(2) },
    centreOnScreen: { value: new Vector2() },
    pixelsPerStep: { value: 1 },
    metresPerPixel: { value: 1 },
  };
  private uploadedVersion = -1;
  private uploadedTable: DataView | undefined;

  constructor(private readonly motion: Motion) {}

  update(view: MapView, now: number): void {
    const { uniforms } = this;
    const x = Math.floor(view.x * FIXED_ONE);
    const y = Math.floor(view.y * FIXED_ONE);
    uniforms.now.value = now >>> 0;
    uniforms.centre.value.set([x, y]);
    uniforms.centreOnScreen.value.set(view.screenX(x / FIXED_ONE), view.screenY(y / FIXED_ONE));
    uniforms.pixelsPerStep.value = view.scale / FIXED_ONE;
    uniforms.metresPerPixel.value = view.metresPerPixel;

    const { table, version } = this.motion;
    if (table.data !== this.uploadedTable) {
      const rows = table.data.byteLength / TEXEL_BYTES / TEXELS_ACROSS;
      const words = new Uint32Array(table.data.buffer);
      uniforms.motion.value.dispose();
      uniforms.motion.value = new DataTexture(
        words,
        TEXELS_ACROSS,
        rows,
        RGBAIntegerFormat,
        UnsignedIntType,
      );
    } else if (version === this.uploadedVersion) {
      return;
    }
    uniforms.motion.value.needsUpdate = true;
    this.uploadedTable = table.data;
    this.uploadedVersion = version;
  }
}
