import { Matrix4, PerspectiveCamera, Vector3, WebGLRenderer } from "three";
import { FLOOR_RADIUS } from "../../bodies/measures";
import type { SeatPicture } from "../../cockpit/readings";
import type { Director } from "../../globe/director";
import type { Spot } from "../../globe/picking";
import type { Picture } from "../../globe/picture";
import { clamp, levelPose, scale, subtract } from "../../globe/space";
import type { Imagery } from "../../globe/terrain/imagery";
import { FIELD_OF_VIEW } from "../../globe/view";
import { airUniforms } from "./air";
import { drawCockpit } from "./cockpit-layer";
import { LineLayer } from "./line-layer";
import { Overlay } from "./overlay";
import { PaintLayer } from "./paint-layer";
import { Pen } from "./pen";
import { PuffLayer } from "./puff-layer";
import { SkyLayer } from "./sky-layer";
import { SolidLayer } from "./solid-layer";
import { TerrainLayer } from "./terrain-layer";

const FARTHEST = 1e8;
const DENSEST_PIXELS = 2;
/** Waves and clouds start again after this long, before floats grow coarse. */
const ANIMATION_SECONDS = 5000;

/** Without a GPU, smooth edges and sharp textures cost seconds a frame. */
function drawsInSoftware(): boolean {
  const gl = document.createElement("canvas").getContext("webgl2");
  const info = gl?.getExtension("WEBGL_debug_renderer_info");
  const name = info ? String(gl?.getParameter(info.UNMASKED_RENDERER_WEBGL)) : "";
  gl?.getExtension("WEBGL_lose_context")?.loseContext();
  return /swiftshader|llvmpipe|software|basic render/i.test(name);
}

/** Draws pictures. The camera stays at the origin, and everything else is placed from the eye. */
export class GlobeRenderer {
  private readonly air = airUniforms();
  private readonly camera = new PerspectiveCamera(FIELD_OF_VIEW);
  private readonly sky = new SkyLayer(this.air);
  private readonly terrain = new TerrainLayer(this.air);
  private readonly statics = new SolidLayer(this.air);
  private readonly moving = new SolidLayer(this.air);
  private readonly groundLines = new LineLayer(0.96);
  private readonly lines = new LineLayer(0.999);
  private readonly signs = new LineLayer(1, false);
  private readonly paints = new PaintLayer(this.air);
  private readonly puffs = new PuffLayer(this.air);
  private readonly pen: Pen;
  private size = "";
  private lastFrame: WebGLSync | null = null;

  /** Nothing if the browser has no WebGL 2. */
  static create(host: HTMLElement): GlobeRenderer | undefined {
    const canvas = document.createElement("canvas");
    const isSoftware = drawsInSoftware();
    const gl = canvas.getContext("webgl2", { antialias: !isSoftware, stencil: true, alpha: false });
    const flat = document.createElement("canvas").getContext("2d");
    if (!gl || !flat) return undefined;
    host.append(canvas, flat.canvas);
    return new GlobeRenderer(
      new WebGLRenderer({ canvas, context: gl, stencil: true }),
      gl,
      flat,
      isSoftware,
    );
  }

  private constructor(
    private readonly gpu: WebGLRenderer,
    private readonly gl: WebGL2RenderingContext,
    private readonly flat: CanvasRenderingContext2D,
    private readonly isSoftware: boolean,
  ) {
    if (isSoftware) this.air.noise.value.anisotropy = 1;
    gpu.autoClear = false;
    gpu.sortObjects = false;
    gpu.setClearColor(0x0b1016);
    this.pen = new Pen(flat);
  }

  get isBehind(): boolean {
    return this.terrain.isBehind;
  }

  /** The GPU has yet to finish the last frame. Queueing another would only make the page lag. */
  get isBusy(): boolean {
    const { gl, lastFrame } = this;
    return lastFrame !== null && gl.getSyncParameter(lastFrame, gl.SYNC_STATUS) === gl.UNSIGNALED;
  }

  /** Geometries, textures and programs on the GPU. */
  get resources(): number {
    const { memory, programs } = this.gpu.info;
    return memory.geometries + memory.textures + (programs?.length ?? 0);
  }

  /** Gives what a click can hit. */
  draw(
    picture: Picture,
    director: Director,
    imagery: Imagery<ImageBitmap> | undefined,
    seat?: SeatPicture,
  ): Spot[] {
    const { gpu, gl, flat, statics, moving } = this;
    const { view } = picture;
    this.fit(view.width, view.height);
    const near = this.aim(picture);
    this.sky.update(view);
    this.terrain.update(picture, imagery);
    statics.update(picture.statics.solids, view);
    moving.update(picture.moving.solids, view);
    this.groundLines.update(picture.groundLines, view, near);
    this.lines.update(picture.lines, view, near);
    this.signs.update(picture.signs, view, near);
    this.paints.update(picture);
    this.puffs.update(picture.puffs, view);

    gpu.clear();
    const scenes = [
      this.terrain.scene,
      // After the terrain, so that it is worked out only where it is seen.
      ...(director.layers.has("sky") ? [this.sky.scene] : []),
      this.paints.scene,
      ...(director.layers.has("terrain") ? [statics.shadows, moving.shadows] : []),
      this.groundLines.scene,
      statics.opaque,
      moving.opaque,
      statics.clear,
      moving.clear,
      this.lines.scene,
      this.puffs.scene,
      this.signs.scene,
    ];
    for (const scene of scenes) gpu.render(scene, this.camera);
    gl.deleteSync(this.lastFrame);
    this.lastFrame = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
    gl.flush();

    flat.clearRect(0, 0, view.width, view.height);
    const spots = new Overlay(this.pen, picture, director).draw();
    const crewed = director.cockpit;
    if (crewed)
      drawCockpit(flat, picture, crewed, seat?.id === crewed.object.id ? seat : undefined);
    return spots;
  }

  /** Losing the context frees all that is on it. */
  dispose(): void {
    this.gpu.dispose();
    this.gpu.forceContextLoss();
    this.gpu.domElement.remove();
    this.flat.canvas.remove();
  }

  private fit(width: number, height: number): void {
    const density = Math.min(devicePixelRatio, this.isSoftware ? 1 : DENSEST_PIXELS);
    const size = [width, height, density].join();
    if (size === this.size) return;
    this.size = size;
    this.gpu.setDrawingBufferSize(width, height, density);
    Object.assign(this.flat.canvas, { width: width * density, height: height * density });
    this.flat.scale(density, density);
  }

  /** Gives the near plane, which is as far out as it can be: that is what keeps depth exact. */
  private aim({ view, terrain, nearest, sun, time, standIn, floor }: Picture): number {
    const { air, camera } = this;
    const [latitude, longitude, altitude] = view.place;
    const clearance = altitude - terrain.heightAt(latitude, longitude);
    const least = clamp(clearance * 0.05, 0.003, 0.15);
    // A narrow view sees no ground that is near.
    const zoom = Math.max(FIELD_OF_VIEW / view.fieldOfView, 1);
    camera.near = clamp(Math.min(clearance * 0.15 * zoom, nearest * 0.5), least, 1e6);
    camera.fov = view.fieldOfView;
    camera.far = FARTHEST;
    camera.aspect = view.width / view.height;
    camera.updateProjectionMatrix();
    const { x, y, z } = view.pose;
    const axes = [scale(y, -1), z, scale(x, -1)].map((axis) => new Vector3(...axis));
    camera.quaternion.setFromRotationMatrix(
      new Matrix4().makeBasis(...(axes as [Vector3, Vector3, Vector3])),
    );
    air.sun.value.set(...sun);
    air.eye.value.set(...view.eye);
    air.zenith.value.set(...levelPose(view.place).z);
    air.standIn.value.set(...subtract(standIn?.centre ?? view.eye, view.eye), standIn?.radius ?? 0);
    air.gridded.value.set(...subtract(floor ?? view.eye, view.eye), floor ? FLOOR_RADIUS : 0);
    air.altitude.value = altitude;
    air.seconds.value = time % ANIMATION_SECONDS;
    return camera.near;
  }
}
