import { DoubleSide, Mesh, Scene, ShaderMaterial, Vector3 } from "three";
import type { Line } from "../../globe/picture";
import type { View } from "../../globe/view";
import { Instances, writeColour } from "./instances";

const CORNERS = Float32Array.of(0, -1, 0, 1, -1, 0, 1, 1, 0, 0, -1, 0, 1, 1, 0, 0, 1, 0);

const VERTEX = /* glsl */ `
uniform vec3 screen;
uniform float pull;
attribute vec4 start, end, colour;
varying vec4 vColour;
varying vec3 vEdge;
void main() {
  vec3 a = (viewMatrix * vec4(start.xyz, 1.0)).xyz * pull, b = (viewMatrix * vec4(end.xyz, 1.0)).xyz * pull;
  // An end behind the eye is brought forward, or its direction on the screen would be nonsense.
  float near = -screen.z * 1.01;
  bool isBehind = a.z > near && b.z > near;
  if (a.z > near) a = mix(a, b, (near - a.z) / (b.z - a.z));
  else if (b.z > near) b = mix(b, a, (near - b.z) / (a.z - b.z));
  vec4 from = projectionMatrix * vec4(a, 1.0), to = projectionMatrix * vec4(b, 1.0);
  vec2 along = normalize((to.xy / to.w - from.xy / from.w) * screen.xy + 1e-9);
  float reach = start.w / 2.0 + 0.5;
  vec4 at = position.x > 0.5 ? to : from;
  at.xy += vec2(-along.y, along.x) * position.y * reach * 2.0 / screen.xy * at.w;
  vColour = colour;
  // Times w, to undo the perspective in its interpolation.
  vEdge = vec3(position.y * reach, reach, 1.0) * at.w;
  gl_Position = isBehind ? vec4(2.0, 2.0, 2.0, 1.0) : at;
}`;

const FRAGMENT = /* glsl */ `
varying vec4 vColour;
varying vec3 vEdge;
void main() {
  gl_FragColor = vec4(vColour.rgb, vColour.a * clamp((vEdge.y - abs(vEdge.x)) / vEdge.z, 0.0, 1.0));
}`;

/** Lines of a fixed width on the screen. */
export class LineLayer {
  readonly scene = new Scene();
  private readonly instances = new Instances({ position: [CORNERS, 3] }, [
    "start",
    "end",
    "colour",
  ]);
  private readonly screen = new Vector3();

  /** A `pull` under 1 draws them nearer than they are, so that the ground does not cut them. */
  constructor(pull: number, depthTest = true) {
    const material = new ShaderMaterial({
      uniforms: { screen: { value: this.screen }, pull: { value: pull } },
      vertexShader: VERTEX,
      fragmentShader: FRAGMENT,
      side: DoubleSide,
      forceSinglePass: true,
      transparent: true,
      depthTest,
      depthWrite: false,
    });
    this.scene.add(
      Object.assign(new Mesh(this.instances.geometry, material), { frustumCulled: false }),
    );
  }

  update(lines: readonly Line[], view: View, near: number): void {
    this.screen.set(view.width, view.height, near);
    this.instances.fill(lines, ({ from, to, stroke }, rows, at) => {
      view.writeRelative(from, rows, at);
      rows[at + 3] = stroke.width;
      view.writeRelative(to, rows, at + 4);
      writeColour(rows, at + 8, stroke.colour, stroke.opacity);
    });
  }
}
