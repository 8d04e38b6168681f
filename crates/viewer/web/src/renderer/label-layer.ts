import { cssColour } from "../elements/forces";
import { printable } from "../elements/names";
import type { Drawable, Label } from "../elements/scene";
import type { Ghosts } from "../history/ghosts";
import { Declutter } from "../map/declutter";
import type { MapModel } from "../map/map-model";
import { type Point, project } from "../map/mercator";
import { Surroundings } from "../map/tracing";
import { drawBodies } from "./body-pen";
import type { Caption } from "./figure-layer";
import { GhostPen } from "./ghost-pen";

const MOST_LABELS = 150;
/** With more symbols in view than this, only places and the selected object are named. */
const CROWD = 600;
const LONGEST_TEXT = 32;
const LINE_PIXELS = 12;
const SYMBOL_RADIUS = 14;
const PIN_RADIUS = 5;
const SELECTION_RADIUS = 19;
/** A label and a selection mark keep clear of a body, up to this radius. */
const LARGEST_MARK = 200;
/** More than one cell of the declutter grid, or a label would collide with its own symbol. */
const GAP_PIXELS = 5;
const HALO = "rgb(13 19 26 / 85%)";
const FACE = 'system-ui, "Segoe UI", sans-serif';
const LABEL = { font: `600 11.5px ${FACE}`, colour: "#f4f7fa" };
const CAPTION = { font: `italic 11px ${FACE}`, colour: "#efe6c8" };

interface PlacedLabel {
  label: Label;
  text: string;
  style: typeof LABEL;
  offset: Point;
}

/** Text, ghosts and the selection mark, on a 2D canvas over the map. */
export class LabelLayer {
  readonly canvas = document.createElement("canvas");
  private readonly context: CanvasRenderingContext2D;
  /** What symbols and labels took at the last survey. */
  private taken: Declutter | undefined;
  private placed: PlacedLabel[] = [];

  private readonly ghostPen: GhostPen;
  private symbolScale = 1;

  constructor(
    private readonly map: MapModel,
    private readonly ghosts: Ghosts,
  ) {
    const context = this.canvas.getContext("2d");
    if (!context) throw new Error("the browser gave no 2D canvas");
    this.context = context;
    this.ghostPen = new GhostPen(context);
    this.canvas.className = "labels";
  }

  resize(pixelRatio: number): void {
    this.canvas.width = Math.round(this.map.view.width * pixelRatio);
    this.canvas.height = Math.round(this.map.view.height * pixelRatio);
    this.context.scale(pixelRatio, pixelRatio);
  }

  /** Chooses labels and their sides, given the symbols that are in view. */
  survey(selectedSlot: number | undefined, symbols: Drawable[], symbolScale: number): void {
    const { view, scene, mode, motion } = this.map;
    const now = motion.now();
    const at = { x: 0, y: 0 };
    const space = new Declutter(view);
    const symbolRadius = SYMBOL_RADIUS * symbolScale;
    const crowded = symbols.length > CROWD;
    for (const { slot } of crowded ? [] : symbols) {
      space.block(motion.locateOnScreen(slot, now, view, at), symbolRadius);
    }

    this.taken = space;
    this.symbolScale = symbolScale;
    this.placed = [];
    const place = (label: Label, style: typeof LABEL, radius: number) => {
      if (this.placed.length === MOST_LABELS || !mode.shows(label.visualType)) return;
      if (!view.contains(this.locate(label, now, at), 0)) return;
      const text = printable(label.text, LONGEST_TEXT);
      this.context.font = style.font;
      const size = { width: this.context.measureText(text).width, height: LINE_PIXELS };
      const gap =
        Math.max(radius, Math.min(this.map.reachOf(label.slot), LARGEST_MARK)) + GAP_PIXELS;
      const regardless = label.slot === selectedSlot ? { x: gap, y: -LINE_PIXELS / 2 } : undefined;
      const offset = space.place(at, size, gap) ?? regardless;
      if (offset) this.placed.push({ label, text, style, offset });
    };

    const selected = scene.labels.of(selectedSlot);
    if (selected) place(selected, LABEL, SELECTION_RADIUS);
    for (const label of crowded ? [] : this.map.inView(scene.labels, 0, CROWD)) {
      if (label !== selected) place(label, LABEL, symbolRadius);
    }
    for (const caption of scene.captions.items) {
      place(caption, CAPTION, caption.slot === selectedSlot ? SELECTION_RADIUS : PIN_RADIUS);
    }
  }

  /** `marked` holds the slots of the objects to put a selection mark round. */
  draw(now: number, marked: readonly number[], captions: readonly Caption[]): void {
    const { context } = this;
    const { view, motion, scene } = this.map;
    const at = { x: 0, y: 0 };
    context.clearRect(0, 0, view.width, view.height);
    drawBodies(context, this.map, now);
    this.drawGhosts(now);
    context.lineJoin = "round";
    context.textBaseline = "middle";
    context.strokeStyle = HALO;
    context.lineWidth = 3;
    for (const { label, text, style, offset } of this.placed) {
      if (!scene.labels.has(label) && !scene.captions.has(label)) continue;
      this.locate(label, now, at);
      const x = at.x + offset.x;
      const y = at.y + offset.y + LINE_PIXELS / 2;
      context.font = style.font;
      context.fillStyle = style.colour;
      context.strokeText(text, x, y);
      context.fillText(text, x, y);
    }
    this.drawCaptions(captions);
    for (const slot of marked)
      this.drawSelectionMark(motion.locateOnScreen(slot, now, view, at), this.map.reachOf(slot));
  }

  private drawGhosts(now: number): void {
    const { view, motion, mirror, elements } = this.map;
    const seen = this.ghosts.all.flatMap((ghost) => {
      const at = this.map.pixelOf(ghost.stanceAt(now).place);
      const slot = elements.get(ghost.state.id)?.object.slot;
      const twin =
        slot === undefined
          ? undefined
          : {
              at: motion.locateOnScreen(slot, now, view, { x: 0, y: 0 }),
              damage: mirror.damage(slot),
            };
      const isInView = [at, twin?.at].some((end) => end && view.contains(end, SYMBOL_RADIUS));
      return isInView ? { state: ghost.state, at, twin } : [];
    });
    if (seen.length > 0)
      this.ghostPen.draw(seen, this.symbolScale, new Declutter(view), this.taken);
  }

  /** Those of a group of like vehicles would lie on each other, so only the first is written. */
  private drawCaptions(captions: readonly Caption[]): void {
    if (captions.length === 0) return;
    const { context } = this;
    const space = new Declutter(this.map.view);
    context.font = CAPTION.font;
    for (const { text, colour, at } of captions.slice(0, MOST_LABELS)) {
      const size = { width: context.measureText(text).width, height: LINE_PIXELS };
      const corner = { x: at.x - size.width / 2, y: at.y - LINE_PIXELS - 2 };
      if (this.taken?.isFree(corner, size) === false || !space.claim(corner, size)) continue;
      context.fillStyle = cssColour(colour);
      context.strokeText(text, corner.x, corner.y + LINE_PIXELS / 2);
      context.fillText(text, corner.x, corner.y + LINE_PIXELS / 2);
    }
  }

  private drawSelectionMark({ x, y }: Point, reach: number): void {
    const { context } = this;
    const outer = Math.max(SELECTION_RADIUS, Math.min(reach + 2, LARGEST_MARK));
    const inner = outer - 8;
    context.beginPath();
    for (const right of [-1, 1]) {
      for (const down of [-1, 1]) {
        context.moveTo(x + right * inner, y + down * outer);
        context.lineTo(x + right * outer, y + down * outer);
        context.lineTo(x + right * outer, y + down * inner);
      }
    }
    context.strokeStyle = HALO;
    context.lineWidth = 4;
    context.stroke();
    context.strokeStyle = "#fff";
    context.lineWidth = 2;
    context.stroke();
  }

  private locate(label: Label, now: number, out: Point): Point {
    const { view, motion } = this.map;
    if (label.offset && !label.at) {
      return Object.assign(
        out,
        new Surroundings(this.map, label.slot, now).offset(...label.offset),
      );
    }
    if (!label.at) return motion.locateOnScreen(label.slot, now, view, out);
    const { x, y } = project(label.at);
    out.x = view.screenX(x);
    out.y = view.screenY(y);
    return out;
  }
}
