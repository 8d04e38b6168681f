// The light and the air, which every shader of the globe shares. Positions are from the eye.

import {
  DataTexture,
  LinearFilter,
  LinearMipmapLinearFilter,
  RepeatWrapping,
  Vector3,
  Vector4,
} from "three";
import { clamp, mix, scatter } from "../../globe/space";

const NOISE_TEXELS = 256;

/** Four unrelated patterns of cloud-like noise, which repeat without a seam. */
function noiseTexture(): DataTexture {
  const sums = new Float32Array(4 * NOISE_TEXELS ** 2);
  for (let cells = 4, weight = 0.62; cells <= 128; cells *= 2, weight *= 0.6) {
    const at = (x: number, y: number, channel: number) =>
      scatter((x % cells) + (y % cells) * 131 + cells * 20011 + channel * 7000003) - 0.5;
    for (let index = 0; index < sums.length; index++) {
      const channel = index % 4;
      const u = (((index >> 2) % NOISE_TEXELS) * cells) / NOISE_TEXELS;
      const v = (Math.floor((index >> 2) / NOISE_TEXELS) * cells) / NOISE_TEXELS;
      const x = Math.floor(u);
      const y = Math.floor(v);
      const upper = mix(at(x, y, channel), at(x + 1, y, channel), ease(u - x));
      const lower = mix(at(x, y + 1, channel), at(x + 1, y + 1, channel), ease(u - x));
      sums[index] = (sums[index] ?? 0) + weight * mix(upper, lower, ease(v - y));
    }
  }
  const texels = new Uint8Array(sums.map((sum) => clamp(128 + sum * 230, 0, 255)));
  const texture = new DataTexture(texels, NOISE_TEXELS, NOISE_TEXELS);
  texture.wrapS = texture.wrapT = RepeatWrapping;
  texture.magFilter = LinearFilter;
  texture.minFilter = LinearMipmapLinearFilter;
  texture.generateMipmaps = true;
  texture.anisotropy = 8;
  texture.needsUpdate = true;
  return texture;
}

const ease = (share: number) => share * share * (3 - 2 * share);

export function airUniforms() {
  return {
    sun: { value: new Vector3() },
    /** The eye, from the Earth's centre. Too coarse for places, but good for directions. */
    eye: { value: new Vector3() },
    zenith: { value: new Vector3() },
    altitude: { value: 0 },
    seconds: { value: 0 },
    /** The centre and the radius of the land that stands in for missing terrain. */
    standIn: { value: new Vector4() },
    /** Likewise of the floor under small bodies. */
    gridded: { value: new Vector4() },
    noise: { value: noiseTexture() },
  };
}

export type Air = ReturnType<typeof airUniforms>;

/** `rise` is the sine of the sun's elevation. Colours are linear until `shown`. */
export const AIR = /* glsl */ `
uniform vec3 sun, eye, zenith;
uniform float altitude, seconds;
uniform sampler2D noise;

vec3 linear(vec3 colour) { return pow(colour, vec3(2.2)); }
vec3 shown(vec3 light) { return pow(1.0 - exp(-1.45 * light * (1.0 + 0.35 * light)), vec3(1.0 / 2.2)); }
vec3 upAt(vec3 position) { return normalize(eye + position); }
float night(float rise) { return smoothstep(0.0, -0.2, rise); }

vec3 byHour(float rise, vec3 dark, vec3 dusk, vec3 day) {
  return mix(mix(dusk, dark, night(rise)), day, smoothstep(0.0, 0.32, rise));
}
vec3 sunlight(float rise) {
  vec3 colour = mix(vec3(1.9, 0.72, 0.26), vec3(1.2, 1.12, 0.96), smoothstep(0.0, 0.4, rise));
  return colour * smoothstep(-0.04, 0.05, rise);
}
vec3 skylight(float rise) {
  return byHour(rise, vec3(0.05, 0.07, 0.14), vec3(0.27, 0.26, 0.38), vec3(0.25, 0.31, 0.42));
}
vec3 overhead(float rise) {
  return byHour(rise, vec3(0.002, 0.004, 0.014), vec3(0.018, 0.055, 0.17), vec3(0.045, 0.17, 0.56));
}
vec3 horizon(vec3 ray, float rise) {
  float sunward = dot(ray, sun) * 0.5 + 0.5;
  vec3 dusk = mix(vec3(0.22, 0.2, 0.3), vec3(1.2, 0.46, 0.1), pow(sunward, 6.0));
  return byHour(rise, vec3(0.012, 0.02, 0.045), dusk, vec3(0.46, 0.61, 0.82) + 0.2 * pow(sunward, 12.0));
}

/** At night a steady light from one side stands in for the moon, so that relief can be read. */
vec3 lightOn(vec3 normal, vec3 up) {
  float rise = dot(up, sun);
  vec3 moon = normalize(up * 0.6 - (sun - up * rise) + vec3(0.01));
  return sunlight(rise) * max(dot(normal, sun), 0.0)
    + skylight(rise) * (0.68 + 0.32 * dot(normal, up))
    + skylight(rise) * smoothstep(0.1, -0.03, rise) * 0.55 * max(dot(normal, normalize(up * 0.4 + sun * (1.0 - night(rise)) + moon * night(rise))), 0.0)
    + vec3(0.03, 0.04, 0.07) * night(rise) * max(dot(normal, moon), 0.0);
}

/** The colour of the air between the eye and a point, and how much of the point it hides. */
vec4 haze(vec3 position, float height) {
  const float THINNING = 3500.0;
  float low = max(min(height, altitude), 0.0) / THINNING;
  float span = max(abs(height - altitude) / THINNING, 0.01);
  float depth = length(position) * exp(-low) * (1.0 - exp(-span)) / span / 70000.0;
  float hidden = 1.0 - exp(-depth);
  float rise = dot(upAt(position), sun);
  vec3 far = horizon(normalize(position), rise);
  return vec4(mix(mix(far, overhead(rise), 0.55), far, smoothstep(0.0, 0.8, hidden)), hidden);
}
`;
