import { BufferGeometry, CanvasTexture, LinearFilter } from "three";
import { shownWith } from "../bodies/map";
import { FLOOR_RADIUS, floorOf } from "../bodies/measures";
import { type Paint, paintOf, undermostFirst } from "../bodies/paint";
import { cssColour } from "../elements/forces";
import type { MapModel } from "../map/map-model";
import { clamp } from "../map/mercator";
import { flatMesh, type Shaders, type Uniforms, withSquare } from "./gpu";

const FLOOR_COLOUR = "#59606a";
const LEAST_GRID_PIXELS = 12;

const SHADERS: Shaders = {
  vertex: `
in vec2 corner;
out vec2 uv;

void main() {
  uv = corner;
  gl_Position = fromPixels(corner * viewport);
}`,
  fragment: `
uniform sampler2D image;
in vec2 uv;

void main() {
  colour = texture(image, uv);
}`,
};

/** The floor fades in as the view closes on it. */
export function floorOpacity(map: MapModel): number {
  const floor = floorOf(map.mirror);
  if (!floor) return 0;
  const { width, height, metresPerPixel } = map.view;
  const { x, y } = map.pixelOf([floor[0], floor[1]]);
  const furthest = (Math.hypot(x - width / 2, y - height / 2) + width / 2) * metresPerPixel;
  return clamp(2 - furthest / (FLOOR_RADIUS / 2), 0, 1);
}

/** The gridded floor and the paint on the ground. They seldom move, so they are kept as one picture. */
export class FloorLayer {
  readonly mesh;
  private readonly canvas = document.createElement("canvas");
  private readonly image: { value: CanvasTexture | null } = { value: null };
  private drawn: unknown[] = [];

  constructor(
    private readonly map: MapModel,
    uniforms: Uniforms,
  ) {
    this.mesh = flatMesh(withSquare(new BufferGeometry()), SHADERS, {
      ...uniforms,
      image: this.image,
    });
  }

  update(ratio: number): void {
    const { map, canvas, image } = this;
    const { view, mirror } = map;
    const opacity = floorOpacity(map);
    const paints = shownWith(map, "patch")
      .flatMap(
        (object) =>
          paintOf(object, [mirror.latitude(object.slot), mirror.longitude(object.slot)]) ?? [],
      )
      .sort(undermostFirst);
    this.mesh.visible = opacity > 0 || paints.length > 0;
    const [width, height] = [Math.round(view.width * ratio), Math.round(view.height * ratio)];
    const wanted = [view.x, view.y, view.scale, width, height, opacity, ...paints];
    const isSame =
      wanted.length === this.drawn.length && wanted.every((it, at) => it === this.drawn[at]);
    const pen = this.mesh.visible && !isSame && canvas.getContext("2d");
    if (!pen) return;
    this.drawn = wanted;
    if (!image.value || canvas.width !== width || canvas.height !== height) {
      Object.assign(canvas, { width, height });
      image.value?.dispose();
      const settings = {
        flipY: false,
        premultiplyAlpha: true,
        generateMipmaps: false,
        minFilter: LinearFilter,
      };
      image.value = Object.assign(new CanvasTexture(canvas), settings);
    }
    pen.setTransform(ratio, 0, 0, ratio, 0, 0);
    pen.clearRect(0, 0, view.width, view.height);
    if (opacity > 0) this.drawFloor(pen, opacity);
    for (const paint of paints) this.drawPaint(pen, paint);
    image.value.needsUpdate = true;
  }

  private drawFloor(pen: CanvasRenderingContext2D, opacity: number): void {
    const { width, height, metresPerPixel } = this.map.view;
    const [latitude = 0, longitude = 0] = floorOf(this.map.mirror) ?? [];
    const origin = this.map.pixelOf([latitude, longitude]);
    pen.globalAlpha = opacity;
    pen.fillStyle = FLOOR_COLOUR;
    pen.fillRect(0, 0, width, height);
    pen.fillStyle = "rgb(255 255 255 / 8%)";
    const finest = 10 ** Math.ceil(Math.log10(LEAST_GRID_PIXELS * metresPerPixel)) / metresPerPixel;
    for (const step of [finest, finest * 10]) {
      for (let x = origin.x % step; x < width; x += step) pen.fillRect(Math.floor(x), 0, 1, height);
      for (let y = origin.y % step; y < height; y += step) pen.fillRect(0, Math.floor(y), width, 1);
    }
    pen.globalAlpha = 1;
  }

  private drawPaint(pen: CanvasRenderingContext2D, { colour, polygons }: Paint): void {
    pen.fillStyle = cssColour(colour);
    pen.beginPath();
    for (const ring of polygons.flat()) {
      for (const [index, [latitude, longitude]] of ring.entries()) {
        const { x, y } = this.map.pixelOf([latitude, longitude]);
        if (index === 0) pen.moveTo(x, y);
        else pen.lineTo(x, y);
      }
      pen.closePath();
    }
    // The pieces of a line all go clockwise, so they merge without seams. An area may have holes.
    pen.fill(polygons.length > 1 ? "nonzero" : "evenodd");
  }
}
