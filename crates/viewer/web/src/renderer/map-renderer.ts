import { Camera, Scene, Vector2, WebGLRenderer } from "three";
import type { MapModel } from "../map/map-model";
import { clamp } from "../map/mercator";
import type { MirroredObject } from "../state/mirror";
import { LabelLayer } from "./label-layer";
import { MotionTexture } from "./motion-texture";
import { iconLayer, leaderLayer } from "./moving-layers";
import { ReliefLayer } from "./relief-layer";
import { ShapeLayer } from "./shape-layer";
import { SymbolAtlas } from "./symbol-atlas";
import { TrailLayer } from "./trail-layer";

/** The colour of the server's tiles outside the terrain, so that the edge does not show. */
const DEEP_SEA = 0x27455f;
const SURVEY_MS = 300;
/** Symbols shrink when each has less of the screen than this many square pixels. */
const ROOM_PER_SYMBOL = 3000;
const SMALLEST_SYMBOL_SCALE = 0.2;

/** Draws a map into an element, and only while something on it changes. */
export class MapRenderer {
  private readonly gl: WebGLRenderer;
  private readonly stage = new Scene();
  // The shaders work in pixels, but three.js wants a camera all the same.
  private readonly camera = new Camera();
  private readonly viewport = { value: new Vector2() };
  private readonly symbolScale = { value: 1 };
  private readonly motion: MotionTexture;
  private readonly relief: ReliefLayer;
  private readonly shapes: ShapeLayer;
  private readonly trails: TrailLayer;
  private readonly moving;
  private readonly labels: LabelLayer;
  private selected: MirroredObject | undefined;
  private drawRequested = false;
  private surveyedAt = Number.NEGATIVE_INFINITY;
  private changedSinceSurvey = true;

  /** Gives nothing if the browser has no WebGL 2. */
  static create(host: HTMLElement, map: MapModel): MapRenderer | undefined {
    const canvas = document.createElement("canvas");
    const context = canvas.getContext("webgl2", { antialias: false, depth: false, alpha: false });
    return context ? new MapRenderer(host, map, canvas, context) : undefined;
  }

  private constructor(
    private readonly host: HTMLElement,
    private readonly map: MapModel,
    canvas: HTMLCanvasElement,
    context: WebGL2RenderingContext,
  ) {
    this.gl = new WebGLRenderer({ canvas, context });
    this.gl.setClearColor(DEEP_SEA);
    this.gl.sortObjects = false;

    const { scene, mode, view, mirror } = map;
    const redraw = () => this.invalidate();
    const atlas = new SymbolAtlas();
    const flat = { viewport: this.viewport };
    this.motion = new MotionTexture(map.motion);
    const moving = { ...flat, ...this.motion.uniforms, symbolScale: this.symbolScale };
    this.relief = new ReliefLayer(map, flat, redraw);
    this.shapes = new ShapeLayer(map, flat);
    this.trails = new TrailLayer(map, flat);
    this.moving = [
      iconLayer(scene.pins, mode, atlas, { ...moving, symbolScale: { value: 1 } }),
      leaderLayer(scene.leaders, mode, moving),
      iconLayer(scene.symbols, mode, atlas, moving),
      iconLayer(scene.dots, mode, atlas, moving),
    ];
    this.labels = new LabelLayer(map);
    this.stage.add(this.relief.group, this.shapes.group, this.trails.mesh);
    this.stage.add(...this.moving.map(({ mesh }) => mesh));
    host.append(canvas, this.labels.canvas);

    for (const signal of [view.changed, mirror.started, mirror.advanced, mirror.removed]) {
      signal.listen(redraw);
    }
    map.observer.changed.listen(() => this.surveySoon());
    canvas.addEventListener("webglcontextrestored", redraw);
    this.invalidate();
  }

  highlight(object: MirroredObject | undefined): void {
    this.selected = object;
    this.surveySoon();
  }

  private surveySoon(): void {
    this.surveyedAt = Number.NEGATIVE_INFINITY;
    this.invalidate();
  }

  private invalidate(): void {
    this.changedSinceSurvey = true;
    this.requestDraw();
  }

  private requestDraw(): void {
    if (this.drawRequested) return;
    this.drawRequested = true;
    this.host.ariaBusy = "true";
    requestAnimationFrame(() => this.draw());
  }

  private draw(): void {
    const { view, motion, mirror } = this.map;
    const now = motion.now();
    const gliding = now < motion.restsAt;
    this.drawRequested = false;
    if (this.map.mode.modelSet !== "symbols-2d") return;
    this.matchSize();
    if (this.changedSinceSurvey && now - this.surveyedAt >= SURVEY_MS) {
      this.survey();
      this.surveyedAt = now;
      this.changedSinceSurvey = gliding;
    }

    this.motion.update(view, now);
    this.relief.update();
    this.shapes.update(this.selected?.slot);
    this.trails.update(now);
    for (const layer of this.moving) layer.update();
    this.gl.render(this.stage, this.camera);
    // A route or area shows that it is selected by its line.
    const isShape = (this.selected?.points?.length ?? 0) > 1;
    this.labels.draw(now, isShape ? undefined : this.selected?.slot);

    if (gliding || this.changedSinceSurvey) this.requestDraw();
    else if (mirror.clock && !this.relief.loading) this.host.ariaBusy = "false";
  }

  /** The work that looks at every object, which is too much to do for every picture. */
  private survey(): void {
    const { view, scene } = this.map;
    const comfortable = (view.width * view.height) / ROOM_PER_SYMBOL;
    const symbols = this.map.inView(scene.symbols, 0, comfortable / SMALLEST_SYMBOL_SCALE ** 2);
    // In steps, so that symbols do not tremble as their number changes.
    const scale = Math.round(10 * Math.sqrt(comfortable / symbols.length)) / 10;
    this.symbolScale.value = clamp(scale, SMALLEST_SYMBOL_SCALE, 1);
    this.trails.survey(this.selected?.slot);
    this.labels.survey(this.selected?.slot, symbols, this.symbolScale.value);
  }

  private matchSize(): void {
    const { width, height } = this.map.view;
    const ratio = Math.min(devicePixelRatio, 2);
    const size = this.viewport.value;
    if (size.x === width && size.y === height && this.gl.getPixelRatio() === ratio) return;
    size.set(width, height);
    this.gl.setDrawingBufferSize(width, height, ratio);
    this.labels.resize(ratio);
  }
}
