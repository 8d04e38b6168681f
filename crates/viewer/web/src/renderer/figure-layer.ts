import { Group, ShapeUtils, Vector2 } from "three";
import type { Figure } from "../elements/figures";
import type { MapModel } from "../map/map-model";
import type { Point } from "../map/mercator";
import { isInView, trace } from "../map/tracing";
import type { Detonation } from "../stream/traits";
import { Fills } from "./fills";
import type { Uniforms } from "./gpu";
import { Strokes } from "./strokes";

const MOST_FIGURES = 500;
const MOST_BURSTS = 100;
const BURST_MS = 700;
const BURST_COLOUR = 0xffb347;
const LEAST_BURST_PIXELS = 16;
const BURST_CHORDS = 24;

export interface Caption {
  text: string;
  colour: number;
  at: Point;
}

/** Sectors, rings, links and markers, which follow their objects; and the flash of detonations. */
export class FigureLayer {
  readonly group = new Group();
  /** The texts of the figures that were last drawn. */
  captions: Caption[] = [];
  private readonly fills: Fills;
  private readonly strokes: Strokes;
  private chosen: Figure[] = [];
  private bursts: { detonation: Detonation; start: number }[] = [];

  constructor(
    private readonly map: MapModel,
    uniforms: Uniforms,
  ) {
    this.fills = new Fills(uniforms);
    this.strokes = new Strokes(map.view, uniforms);
    this.group.add(this.fills.mesh, this.strokes.mesh);
    map.elements.effects.listen((detonation) => {
      if (detonation.kind !== "detonation" || !map.isShown || !map.mode.shows("fire-line")) return;
      this.bursts = [
        ...this.bursts.slice(1 - MOST_BURSTS),
        { detonation, start: map.motion.now() },
      ];
    });
  }

  get isAnimating(): boolean {
    return this.bursts.length > 0;
  }

  /** Chooses which to draw, if there are too many to look at for every picture. */
  survey(selectedSlot: number | undefined, now: number): void {
    const { items } = this.map.scene.figures;
    this.chosen = [];
    if (items.length <= MOST_FIGURES) return;
    for (const figure of items) {
      const hasRoom = this.chosen.length < MOST_FIGURES || figure.slot === selectedSlot;
      if (hasRoom && isInView(this.map, figure, now)) this.chosen.push(figure);
    }
  }

  update(now: number): void {
    const { figures } = this.map.scene;
    this.captions = [];
    for (const figure of figures.items.length <= MOST_FIGURES ? figures.items : this.chosen) {
      if (figures.has(figure) && isInView(this.map, figure, now)) this.draw(figure, now);
    }
    this.bursts = this.bursts.filter(({ start }) => now - start < BURST_MS);
    for (const { detonation, start } of this.bursts)
      this.drawBurst(detonation, (now - start) / BURST_MS);
    this.fills.commit();
    this.strokes.commit();
  }

  private draw(figure: Figure, now: number): void {
    const { colour, width = 1.3, opacity = 0.9, dashed, fill, text, form } = figure;
    for (const line of trace(this.map, figure, now)) {
      this.strokes.addLine(line, { colour, width, opacity, dashed });
      if (text && line[0]) this.captions.push({ text, colour, at: line[0] });
      if (!fill) continue;
      if (form === "circle" || form === "sector") this.fillFan(line, colour, fill);
      else if (form === "polygon") this.fillPolygon(line, colour, fill);
    }
  }

  /** For an outline of which its first point sees the whole. */
  private fillFan(line: Point[], colour: number, opacity: number): void {
    for (let index = 2; index < line.length - 1; index++) {
      this.fills.add(line[0], line[index - 1], line[index], colour, opacity);
    }
  }

  private fillPolygon(line: Point[], colour: number, opacity: number): void {
    const triangles = ShapeUtils.triangulateShape(
      line.map(({ x, y }) => new Vector2(x, y)),
      [],
    );
    for (const [a = 0, b = 0, c = 0] of triangles)
      this.fills.add(line[a], line[b], line[c], colour, opacity);
  }

  private drawBurst({ at, blast }: Detonation, progress: number): void {
    const { x, y } = this.map.pixelOf(at);
    const radius =
      Math.max(blast / this.map.view.metresPerPixel, LEAST_BURST_PIXELS) * Math.sqrt(progress);
    const ring = Array.from({ length: BURST_CHORDS + 1 }, (_, index) => {
      const angle = (2 * Math.PI * index) / BURST_CHORDS;
      return { x: x + radius * Math.sin(angle), y: y + radius * Math.cos(angle) };
    });
    this.strokes.addLine(ring, { colour: BURST_COLOUR, width: 2, opacity: 1 - progress });
    this.fillFan(ring, BURST_COLOUR, 0.5 * (1 - progress));
  }
}
