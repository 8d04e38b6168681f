import { DoubleSide, Mesh, Scene, ShaderMaterial, ShapeUtils, Vector2 } from "three";
import { type Paint, type Polygon, undermostFirst } from "../../bodies/paint";
import type { Picture } from "../../globe/picture";
import { geocentric, wrap } from "../../globe/space";
import type { LatLon } from "../../stream/protocol";
import { AIR, type Air } from "./air";
import { Instances, writeColour } from "./instances";

const CORNERS = Float32Array.of(1, 0, 0, 0, 1, 0, 0, 0, 1);
const MOST_TRIANGLES = 20_000;

const VERTEX = /* glsl */ `${AIR}
attribute vec4 first, second, third, colour;
varying vec3 vColour;
void main() {
  vec3 at = mat3(first.xyz, second.xyz, third.xyz) * position;
  vec3 up = upAt(at);
  vColour = shown(linear(colour.rgb) * lightOn(up, up) * 0.8);
  // Drawn nearer than it is, so that the ground cannot cut it. Bodies are drawn after it.
  gl_Position = projectionMatrix * viewMatrix * vec4(at * 0.96, 1.0);
}`;

const FRAGMENT = /* glsl */ `
varying vec3 vColour;
void main() { gl_FragColor = vec4(vColour, 1.0); }`;

/** Small patches of paint. They write no depth, so each simply lies on those before it. */
export class PaintLayer {
  readonly scene = new Scene();
  private readonly instances = new Instances({ position: [CORNERS, 3] }, [
    "first",
    "second",
    "third",
    "colour",
  ]);
  private readonly triangles = new WeakMap<Paint, LatLon[][]>();

  constructor(air: Air) {
    const material = new ShaderMaterial({
      uniforms: air,
      vertexShader: VERTEX,
      fragmentShader: FRAGMENT,
      side: DoubleSide,
      depthWrite: false,
    });
    this.scene.add(
      Object.assign(new Mesh(this.instances.geometry, material), { frustumCulled: false }),
    );
  }

  update({ paints, view, terrain }: Picture): void {
    const all = paints.sort(undermostFirst).flatMap((paint) => {
      const triangles = this.triangles.get(paint) ?? paint.polygons.flatMap(triangulate);
      this.triangles.set(paint, triangles);
      return triangles.map((corners) => ({ corners, colour: paint.colour }));
    });
    this.instances.fill(all.slice(0, MOST_TRIANGLES), ({ corners, colour }, rows, at) => {
      for (const [index, corner] of corners.entries())
        view.writeRelative(geocentric(terrain.onGround(corner)), rows, at + 4 * index);
      writeColour(rows, at + 12, colour, 1);
    });
  }
}

function triangulate(rings: Polygon): LatLon[][] {
  const corners = rings.flat();
  const [north = 0, east = 0] = corners[0] ?? [];
  // three.js drops one closing vertex from each ring. Giving it a spare keeps the indices true.
  const [outer = [], ...holes] = rings.map((ring) =>
    [...ring, ...ring.slice(0, 1)].map(([y, x]) => new Vector2(wrap(x - east), y - north)),
  );
  const filled = holes.filter((hole) => hole.length > 0);
  return ShapeUtils.triangulateShape(outer, filled).map((indices) =>
    indices.map((at) => corners[at] as LatLon),
  );
}
