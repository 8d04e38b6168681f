import { BufferAttribute, BufferGeometry, Mesh, Scene, ShaderMaterial, Vector3 } from "three";
import { length, scale } from "../../globe/space";
import type { View } from "../../globe/view";
import { AIR, type Air } from "./air";

const VERTEX = /* glsl */ `
uniform vec3 ahead, rightward, upward;
varying vec3 ray;
void main() {
  ray = ahead + rightward * position.x + upward * position.y;
  gl_Position = vec4(position.xy, 1.0, 1.0);
}`;

const FRAGMENT = /* glsl */ `${AIR}
uniform float groundRadius;
varying vec3 ray;

float stars(vec3 towards) {
  vec3 cell = floor(towards * 260.0);
  float chance = fract(sin(dot(cell, vec3(12.9898, 78.233, 37.719))) * 43758.5453);
  return smoothstep(0.42, 0.05, length(fract(towards * 260.0) - 0.5)) * pow(max(chance - 0.985, 0.0) / 0.015, 3.0);
}

void main() {
  vec3 towards = normalize(ray);
  float climb = dot(towards, zenith);
  // A ray that points down is thickest where it passes nearest the ground.
  float radius = groundRadius + altitude;
  float sink = min(climb, 0.0);
  float lowest = max(altitude - radius * sink * sink / (1.0 + sqrt(1.0 - sink * sink)), 0.0);
  float rise = dot(normalize(zenith - towards * sink), sun);
  float thinning = mix(8500.0, 26000.0, smoothstep(3.0e4, 1.0e6, altitude));
  float air = exp(-lowest / thinning) / (max(climb, 0.0) + 0.035);

  float pale = 1.0 - exp(-air * air * 0.004 - air * 0.055);
  // Red gathers nearest the horizon, so a sunset passes through gold and not through purple.
  vec3 paleness = pow(vec3(pale), mix(vec3(1.75, 1.3, 1.0), vec3(1.0), smoothstep(0.1, 0.35, rise)));
  vec3 colour = mix(overhead(rise), horizon(towards, rise), paleness) * (1.0 - exp(-air * 2.2));
  float sunward = max(dot(towards, sun), 0.0);
  float inAir = min(air, 1.0);
  vec3 glare = mix(vec3(1.0), sunlight(rise + 0.03), inAir);
  colour += glare * (0.25 * pow(sunward, 60.0) * inAir + 0.8 * pow(sunward, 1500.0) + 12.0 * smoothstep(0.99993, 0.99996, sunward));
  colour += stars(towards) * 0.6 * smoothstep(0.05, 0.01, colour.b) * (1.0 - pale);

  vec3 east = normalize(cross(vec3(0.0, 0.0, 1.0), zenith) + vec3(1e-6));
  vec2 veil = vec2(dot(towards, east), dot(towards, cross(zenith, east))) / (max(climb, 0.0) + 0.09);
  float cloud = texture2D(noise, veil * vec2(0.05, 0.11) + seconds * 0.0002).r * 0.7 + texture2D(noise, veil * 0.3).g * 0.3;
  cloud = smoothstep(0.52, 0.78, cloud) * smoothstep(0.0, 0.14, climb) * smoothstep(9000.0, 5000.0, altitude);
  colour = mix(colour, sunlight(rise + 0.06) * (0.4 + 0.4 * sunward) + skylight(rise) * (0.9 - 0.65 * night(rise)), cloud * 0.65);

  float dither = fract(sin(dot(gl_FragCoord.xy, vec2(12.9898, 78.233))) * 43758.5453) / 255.0;
  gl_FragColor = vec4(shown(colour) + dither, 1.0);
}`;

/** The sky, the sun and the stars, behind everything else. */
export class SkyLayer {
  readonly scene = new Scene();
  private readonly uniforms = {
    ahead: { value: new Vector3() },
    rightward: { value: new Vector3() },
    upward: { value: new Vector3() },
    groundRadius: { value: 0 },
  };

  constructor(air: Air) {
    const corners = new BufferAttribute(Float32Array.of(-1, -1, 0, 3, -1, 0, -1, 3, 0), 3);
    const material = new ShaderMaterial({
      uniforms: { ...air, ...this.uniforms },
      vertexShader: VERTEX,
      fragmentShader: FRAGMENT,
      depthWrite: false,
    });
    const mesh = new Mesh(new BufferGeometry().setAttribute("position", corners), material);
    mesh.frustumCulled = false;
    this.scene.add(mesh);
  }

  update({ pose, width, height, focalLength, eye, place }: View): void {
    const { ahead, rightward, upward, groundRadius } = this.uniforms;
    ahead.value.set(...pose.x);
    rightward.value.set(...scale(pose.y, -width / 2 / focalLength));
    upward.value.set(...scale(pose.z, height / 2 / focalLength));
    groundRadius.value = length(eye) - place[2];
  }
}
