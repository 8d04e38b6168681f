import {
  DataTexture,
  DoubleSide,
  Mesh,
  NotEqualStencilFunc,
  RepeatWrapping,
  ReplaceStencilOp,
  Scene,
  ShaderMaterial,
  Texture,
} from "three";
import type { Mesh as Triangles } from "../../globe/models/shape";
import type { Solid } from "../../globe/picture";
import { dot, subtract } from "../../globe/space";
import type { View } from "../../globe/view";
import { AIR, type Air } from "./air";
import { Instances, writeColour } from "./instances";

const FIELDS = ["origin", "axisX", "axisY", "axisZ", "livery", "marking", "tint", "floorPlane"];
/** A batch that has gone unused for this many frames is freed. */
const IDLE_FRAMES = 30;

const PLACING = /* glsl */ `${AIR}
attribute vec4 origin, axisX, axisY, axisZ, livery, marking, tint, floorPlane, paint;
vec3 placed() { return origin.xyz + mat3(axisX.xyz, axisY.xyz, axisZ.xyz) * position; }`;

const VERTEX = /* glsl */ `${PLACING}
varying vec3 vAlbedo, vLight;
varying vec4 vHaze;
varying vec2 vUv;
varying float vOpacity;
void main() {
  vec3 at = placed();
  vec3 x = axisX.xyz, y = axisY.xyz, z = axisZ.xyz;
  vec3 facing = normalize(mat3(x / dot(x, x), y / dot(y, y), z / dot(z, z)) * normal * length(x));
  // A curved face knows its outside, and turning it would break the shading at its rim.
  if (paint.a >= 0.0) facing = faceforward(facing, at, facing);
  vec3 up = upAt(at);
  float finish = paint.a, soot = livery.a, unlit = marking.a;
  vec3 colour = linear(paint.rgb * (finish == 1.0 ? livery.rgb : finish == 2.0 ? marking.rgb : vec3(1.0)));
  // A little light from the eye keeps the shaded side of a model readable.
  vLight = lightOn(facing, up) * 0.85 + skylight(dot(up, sun)) * 0.55 * abs(dot(facing, normalize(at)));
  float glow = soot > 0.9 ? 0.0 : smoothstep(0.08, -0.03, dot(up, sun));
  if (finish == 3.0) colour = mix(colour, vec3(1.0, 0.62, 0.22), glow);
  if (finish >= 3.0) vLight = mix(vLight, vec3(1.3), glow);
  if (finish == 2.0) vLight = max(vLight, vec3(0.45 * (1.0 - soot)));
  vAlbedo = mix(colour, vec3(0.018, 0.016, 0.015) + colour * 0.03, soot) * linear(tint.rgb);
  vHaze = unlit > 0.0 ? vec4(0.0, 0.0, 0.0, -1.0) : haze(at, length(eye + at) - length(eye) + altitude);
  vOpacity = tint.a;
  vUv = uv;
  gl_Position = projectionMatrix * viewMatrix * vec4(at, 1.0);
}`;

const FRAGMENT = /* glsl */ `${AIR}
uniform sampler2D picture;
varying vec3 vAlbedo, vLight;
varying vec4 vHaze;
varying vec2 vUv;
varying float vOpacity;
void main() {
  vec4 texel = texture2D(picture, vUv);
  if (texel.a < 0.3) discard;
  vec3 albedo = vAlbedo * linear(texel.rgb);
  vec3 colour = vHaze.a < -0.5 ? pow(albedo, vec3(1.0 / 2.2)) : shown(mix(albedo * vLight, vHaze.rgb, vHaze.a));
  gl_FragColor = vec4(colour, vOpacity);
}`;

/** The model, flattened along the sunlight on to the plane of the ground under it. */
const SHADOW_VERTEX = /* glsl */ `${PLACING}
varying float vDarkness;
void main() {
  vec3 at = placed();
  vec3 floorUp = floorPlane.xyz;
  float rise = dot(upAt(at), sun);
  vec3 towards = normalize(sun + floorUp * max(0.22 - dot(sun, floorUp), 0.0));
  float above = max(dot(at, floorUp) - floorPlane.w, 0.0);
  at -= floorUp * min(dot(at, floorUp) - floorPlane.w, 0.0) + towards * above / dot(towards, floorUp);
  vDarkness = 0.46 * smoothstep(-0.03, 0.15, rise) * smoothstep(150.0, 40.0, above) * (1.0 - haze(at, altitude).a);
  // Drawn nearer than it is, since the ground is not quite a plane.
  float range = length(at);
  at *= 1.0 - min(0.012 + (0.5 + above) / range, 0.3);
  gl_Position = origin.w > 0.0 ? projectionMatrix * viewMatrix * vec4(at, 1.0) : vec4(2.0, 2.0, 2.0, 1.0);
}`;

const SHADOW_FRAGMENT = /* glsl */ `
varying float vDarkness;
void main() { gl_FragColor = vec4(0.01, 0.02, 0.05, vDarkness); }`;

interface Batch {
  picture: ImageBitmap | undefined;
  isClear: boolean;
  instances: Instances;
  body: Mesh<Instances["geometry"], ShaderMaterial>;
  shadow: Mesh;
  texture: Texture | undefined;
  solids: Solid[];
  idle: number;
}

/** Models, drawn with one call for all that share a mesh and a texture. */
export class SolidLayer {
  readonly shadows = new Scene();
  readonly opaque = new Scene();
  readonly clear = new Scene();
  private readonly batches = new Map<Triangles, Batch[]>();
  private readonly white = new DataTexture(Uint8Array.of(255, 255, 255, 255), 1, 1);
  private readonly shadowMaterial: ShaderMaterial;

  constructor(private readonly air: Air) {
    this.white.needsUpdate = true;
    this.shadowMaterial = new ShaderMaterial({
      uniforms: air,
      vertexShader: SHADOW_VERTEX,
      fragmentShader: SHADOW_FRAGMENT,
      side: DoubleSide,
      forceSinglePass: true,
      transparent: true,
      depthWrite: false,
      // Each pixel is darkened once, however many triangles fall on it.
      stencilWrite: true,
      stencilRef: 1,
      stencilFunc: NotEqualStencilFunc,
      stencilZPass: ReplaceStencilOp,
    });
  }

  update(solids: readonly Solid[], view: View): void {
    for (const solid of solids) this.batchFor(solid).solids.push(solid);
    for (const [mesh, batches] of this.batches) {
      const kept = batches.filter((batch) => this.refresh(batch, view));
      if (kept.length > 0) this.batches.set(mesh, kept);
      else this.batches.delete(mesh);
    }
  }

  /** Says whether the batch lives on. */
  private refresh(batch: Batch, view: View): boolean {
    const { body, shadow, solids, instances } = batch;
    body.visible = solids.length > 0;
    shadow.visible = !batch.isClear && solids.some(({ look }) => look.floor);
    batch.idle = body.visible ? 0 : batch.idle + 1;
    if (body.visible) instances.fill(solids, (solid, rows, at) => write(solid, view, rows, at));
    batch.solids = [];
    if (batch.idle < IDLE_FRAMES) return true;
    for (const mesh of [body, shadow]) mesh.removeFromParent();
    for (const held of [instances.geometry, body.material, batch.texture]) held?.dispose();
    return false;
  }

  private batchFor({ mesh, look }: Solid): Batch {
    const [picture, isClear] = [look.picture ?? mesh.picture, look.opacity < 1];
    const batches = this.batches.get(mesh) ?? [];
    const known = batches.find((batch) => batch.picture === picture && batch.isClear === isClear);
    if (known) return known;
    const instances = new Instances(
      {
        position: [mesh.positions, 3],
        normal: [mesh.normals, 3],
        paint: [mesh.paints, 4],
        uv: [mesh.uvs, 2],
      },
      FIELDS,
    );
    const texture =
      picture &&
      Object.assign(new Texture(picture), {
        flipY: false,
        needsUpdate: true,
        wrapS: RepeatWrapping,
        wrapT: RepeatWrapping,
      });
    const material = new ShaderMaterial({
      uniforms: { ...this.air, picture: { value: texture ?? this.white } },
      vertexShader: VERTEX,
      fragmentShader: FRAGMENT,
      side: DoubleSide,
      forceSinglePass: true,
      transparent: isClear,
      depthWrite: !isClear,
    });
    const [body, shadow] = [
      new Mesh(instances.geometry, material),
      new Mesh(instances.geometry, this.shadowMaterial),
    ];
    body.frustumCulled = shadow.frustumCulled = false;
    (isClear ? this.clear : this.opaque).add(body);
    this.shadows.add(shadow);
    const batch = { picture, isClear, instances, body, shadow, texture, solids: [], idle: 0 };
    this.batches.set(mesh, [...batches, batch]);
    return batch;
  }
}

function write({ pose, look }: Solid, view: View, rows: Float32Array, at: number): void {
  view.writeRelative(pose.origin, rows, at);
  rows[at + 3] = Number(look.floor !== undefined);
  rows.set(pose.x, at + 4);
  rows.set(pose.y, at + 8);
  rows.set(pose.z, at + 12);
  writeColour(rows, at + 16, look.livery, look.soot);
  writeColour(rows, at + 20, look.marking, Number(look.isUnlit));
  writeColour(rows, at + 24, look.tint, look.opacity);
  const floor = look.floor ?? pose;
  rows.set(floor.z, at + 28);
  rows[at + 31] = dot(subtract(floor.origin, view.eye), floor.z);
}
