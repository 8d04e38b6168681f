import { Camera, Scene, Vector2, WebGLRenderer } from "three";
import type { Drawable } from "../elements/scene";
import type { Ghosts } from "../history/ghosts";
import type { MapModel } from "../map/map-model";
import { clamp } from "../map/mercator";
import type { MirroredObject } from "../state/mirror";
import { fetchRelief } from "../stream/api";
import { FigureLayer } from "./figure-layer";
import { FloorLayer } from "./floor-layer";
import { LabelLayer } from "./label-layer";
import { DEEP_SEA, DEEPEST_LAND_LEVEL, paintLand } from "./land-tiles";
import { MotionTexture } from "./motion-texture";
import { iconLayer, leaderLayer } from "./moving-layers";
import { ShapeLayer } from "./shape-layer";
import { SymbolAtlas } from "./symbol-atlas";
import { TileLayer, type TileSet } from "./tile-layer";
import { TrailLayer } from "./trail-layer";

const WORLD = { left: 0, top: 0, right: 1, bottom: 1 };
const RELIEF: TileSet = { load: ({ z, x, y }) => fetchRelief(z, x, y), kept: 384 };
const LAND: TileSet = {
  load: async (tile) => paintLand(tile),
  kept: 128,
  deepest: DEEPEST_LAND_LEVEL,
};
const MOST_MARKS = 200;
const SURVEY_MS = 300;
/** Symbols shrink when each has less of the screen than this many square pixels. */
const ROOM_PER_SYMBOL = 3000;
const PILED_SYMBOL_SCALE = 0.7;
const PILE_PIXELS = 24;
const FEW_SYMBOLS = 20;
const MOST_PILING_SAMPLES = 1000;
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
  private readonly land: TileLayer;
  private readonly relief: TileLayer;
  private readonly floor: FloorLayer;
  private readonly figures: FigureLayer;
  private readonly shapes: ShapeLayer;
  private readonly trails: TrailLayer;
  private readonly moving;
  private readonly labels: LabelLayer;
  private selected: MirroredObject | undefined;
  private isPiled = false;
  private drawRequested = false;
  private surveyedAt = Number.NEGATIVE_INFINITY;
  private changedSinceSurvey = true;

  /** Gives nothing if the browser has no WebGL 2. */
  static create(host: HTMLElement, map: MapModel, ghosts: Ghosts): MapRenderer | undefined {
    const canvas = document.createElement("canvas");
    const context = canvas.getContext("webgl2", { antialias: false, depth: false, alpha: false });
    return context ? new MapRenderer(host, map, ghosts, canvas, context) : undefined;
  }

  private constructor(
    private readonly host: HTMLElement,
    private readonly map: MapModel,
    private readonly ghosts: Ghosts,
    canvas: HTMLCanvasElement,
    context: WebGL2RenderingContext,
  ) {
    this.gl = new WebGLRenderer({ canvas, context });
    this.gl.setClearColor(DEEP_SEA);
    this.gl.sortObjects = false;

    const { scene, observer, view, mirror, elements } = map;
    const redraw = () => this.invalidate();
    const atlas = new SymbolAtlas();
    const flat = { viewport: this.viewport };
    this.motion = new MotionTexture(map.motion);
    const moving = { ...flat, ...this.motion.uniforms, symbolScale: this.symbolScale };
    this.land = new TileLayer(map, flat, LAND, redraw);
    this.relief = new TileLayer(map, flat, RELIEF, redraw);
    // The next run at this address may have other terrain.
    mirror.started.listen(() => this.relief.clear());
    this.floor = new FloorLayer(map, flat);
    this.figures = new FigureLayer(map, flat);
    this.shapes = new ShapeLayer(map, flat);
    this.trails = new TrailLayer(map, flat);
    this.moving = [
      iconLayer(scene.pins, observer, atlas, { ...moving, symbolScale: { value: 1 } }),
      leaderLayer(scene.leaders, observer, moving),
      iconLayer(scene.symbols, observer, atlas, moving),
      iconLayer(scene.dots, observer, atlas, moving),
    ];
    this.labels = new LabelLayer(map, ghosts);
    this.stage.add(
      this.land.group,
      this.relief.group,
      this.floor.mesh,
      this.shapes.group,
      this.figures.group,
      this.trails.mesh,
    );
    this.stage.add(...this.moving.map(({ mesh }) => mesh));
    host.append(canvas, this.labels.canvas);

    for (const signal of [
      view.changed,
      mirror.started,
      mirror.advanced,
      mirror.traitsChanged,
      elements.removed,
      elements.effects,
      ghosts.changed,
    ]) {
      signal.listen(redraw);
    }
    for (const signal of [observer.changed, elements.rebuilt])
      signal.listen(() => this.surveySoon());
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
    const gliding = now < Math.max(motion.restsAt, this.ghosts.restsAt);
    this.drawRequested = false;
    if (!this.map.isShown) return;
    this.matchSize();
    if (this.changedSinceSurvey && now - this.surveyedAt >= SURVEY_MS) {
      this.survey(now);
      this.surveyedAt = now;
      this.changedSinceSurvey = gliding;
    }

    this.motion.update(view, now);
    // Until the first frame, the view has not found its place.
    const { terrain } = this.map;
    this.land.update(mirror.clock && !(terrain && view.isWithin(terrain)) ? WORLD : undefined);
    this.relief.update(mirror.clock && terrain);
    this.floor.update(this.gl.getPixelRatio());
    this.figures.update(now);
    this.shapes.update(this.selected?.slot);
    this.trails.update(now);
    for (const layer of this.moving) layer.update();
    this.gl.render(this.stage, this.camera);
    this.labels.draw(now, this.marked(), this.figures.captions);

    const isWhole = mirror.clock && !this.relief.loading && !this.land.loading;
    // The logo screen waits for this.
    if (isWhole) this.host.dataset.drawn ??= "true";
    if (gliding || this.changedSinceSurvey || this.figures.isAnimating) this.requestDraw();
    else if (isWhole) this.host.ariaBusy = "false";
  }

  /** A route or area shows that it is selected by its line, and an expanded unit by its members. */
  private marked(): number[] {
    const { elements } = this.map;
    const element = elements.get(this.selected?.id ?? "");
    if (!element || (element.object.points?.length ?? 0) > 1) return [];
    const { echelons } = elements;
    const marked = echelons.isExpanded(element) ? [...echelons.membersOf(element)] : [element];
    return marked.slice(0, MOST_MARKS).map(({ object }) => object.slot);
  }

  /** The work that looks at every object, which is too much to do for every picture. */
  private survey(now: number): void {
    const { view, scene } = this.map;
    const comfortable = (view.width * view.height) / ROOM_PER_SYMBOL;
    const symbols = this.map.inView(scene.symbols, 0, comfortable / SMALLEST_SYMBOL_SCALE ** 2);
    // Two thresholds, so that the size does not flicker at one.
    this.isPiled =
      symbols.length > FEW_SYMBOLS && this.piling(symbols, now) > (this.isPiled ? 1.7 : 2.2);
    // In steps, so that symbols do not tremble as their number changes.
    const scale = Math.round(10 * Math.sqrt(comfortable / symbols.length)) / 10;
    this.symbolScale.value = clamp(
      scale,
      SMALLEST_SYMBOL_SCALE,
      this.isPiled ? PILED_SYMBOL_SCALE : 1,
    );
    this.figures.survey(this.selected?.slot, now);
    this.trails.survey(this.selected?.slot);
    this.labels.survey(this.selected?.slot, symbols, this.symbolScale.value);
  }

  /** How many symbols lie on one spot, on average. */
  private piling(symbols: Drawable[], now: number): number {
    const { view, motion } = this.map;
    const at = { x: 0, y: 0 };
    const spots = symbols.slice(0, MOST_PILING_SAMPLES).map(({ slot }) => {
      const { x, y } = motion.locateOnScreen(slot, now, view, at);
      return Math.floor(x / PILE_PIXELS) + view.width * Math.floor(y / PILE_PIXELS);
    });
    return spots.length / new Set(spots).size;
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
