import {
  CustomBlending,
  DoubleSide,
  Mesh,
  OneFactor,
  OneMinusSrcAlphaFactor,
  Scene,
  ShaderMaterial,
} from "three";
import type { Puff } from "../../globe/picture";
import { distance, scatter } from "../../globe/space";
import type { View } from "../../globe/view";
import { AIR, type Air } from "./air";
import { Instances, writeColour } from "./instances";

const CORNERS = Float32Array.of(-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, -1, 0, 1, 1, 0, -1, 1, 0);

const VARYINGS = /* glsl */ `
varying vec4 vColour;
varying vec3 vManner;
varying vec2 vCorner;`;

const VERTEX = /* glsl */ `${AIR}${VARYINGS}
attribute vec4 ball, colour, manner;
void main() {
  vec3 up = upAt(ball.xyz);
  vec4 air = haze(ball.xyz, length(eye + ball.xyz) - length(eye) + altitude);
  vec3 lit = linear(colour.rgb) * lightOn(normalize(up + sun * 0.9), up) * (0.85 + 0.3 * position.y);
  vColour = vec4(manner.x > 0.5 ? colour.rgb : shown(mix(lit, air.rgb, air.a)), colour.a);
  vManner = manner.xyz;
  vCorner = position.xy;
  vec3 at = (viewMatrix * vec4(ball.xyz, 1.0)).xyz;
  float range = length(at);
  vColour.a *= smoothstep(0.6, 2.0, range / ball.w);
  // At the near side of its ball, so that the ground does not slice it.
  at = (at + vec3(position.xy * ball.w, 0.0)) * max(1.0 - ball.w / range, 0.5);
  if (manner.w > 0.5) {
    vec3 east = normalize(cross(vec3(0.0, 0.0, 1.0), up));
    at = (viewMatrix * vec4(ball.xyz + (east * position.x + cross(up, east) * position.y) * ball.w, 1.0)).xyz * 0.998;
  }
  gl_Position = projectionMatrix * vec4(at, 1.0);
}`;

const FRAGMENT = /* glsl */ `${VARYINGS}
uniform sampler2D noise;
void main() {
  vec4 billow = texture2D(noise, vCorner * 0.22 + vManner.yz);
  float out_ = length(vCorner);
  float body = smoothstep(0.95, 0.15, out_ + (billow.r - 0.5) * 0.9) * smoothstep(1.0, 0.8, out_);
  float alpha = body * min(vColour.a, 1.0);
  vec3 smoke = vColour.rgb * (0.8 + 0.4 * billow.g);
  vec3 fire = vColour.rgb + vec3(0.0, 0.3, 0.22) * body * body * billow.g * 1.6;
  gl_FragColor = vec4(mix(smoke, fire, vManner.x) * alpha, alpha * (1.0 - 0.55 * vManner.x));
}`;

/** Smoke, dust and fire. */
export class PuffLayer {
  readonly scene = new Scene();
  private readonly instances = new Instances({ position: [CORNERS, 3] }, [
    "ball",
    "colour",
    "manner",
  ]);

  constructor(air: Air) {
    const material = new ShaderMaterial({
      uniforms: air,
      vertexShader: VERTEX,
      fragmentShader: FRAGMENT,
      side: DoubleSide,
      forceSinglePass: true,
      transparent: true,
      depthWrite: false,
      blending: CustomBlending,
      blendSrc: OneFactor,
      blendDst: OneMinusSrcAlphaFactor,
    });
    this.scene.add(
      Object.assign(new Mesh(this.instances.geometry, material), { frustumCulled: false }),
    );
  }

  update(puffs: readonly Puff[], view: View): void {
    // Fire counts as a little nearer, so that it shows through its own smoke.
    const farthestFirst = puffs
      .map((puff) => ({ puff, away: distance(puff.at, view.eye) - puff.glow * puff.radius * 3 }))
      .sort((a, b) => b.away - a.away);
    this.instances.fill(farthestFirst, ({ puff }, rows, at) => {
      view.writeRelative(puff.at, rows, at);
      rows[at + 3] = puff.radius;
      writeColour(rows, at + 4, puff.colour, puff.opacity);
      rows.set(
        [puff.glow, scatter(puff.seed), scatter(puff.seed + 1), Number(puff.isFlat === true)],
        at + 8,
      );
    });
  }
}
