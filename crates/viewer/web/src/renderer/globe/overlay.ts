import { type Body, reportedPlace } from "../../globe/body";
import type { Director } from "../../globe/director";
import type { Spot } from "../../globe/picking";
import type { Badge, Caption, Picture } from "../../globe/picture";
import { along, distance, geocentric, geodetic, type Vec } from "../../globe/space";
import { Declutter } from "../../map/declutter";
import type { Point } from "../../map/mercator";
import type { MirroredObject } from "../../state/mirror";
import { MOST_SYMBOLS, type Pen, SYMBOL_SIZE } from "./pen";

const MOST_LABELS = 36;
const MOST_LABELS_TRIED = 200;
/** A model that looks larger than this needs no brackets to be found. */
const LARGEST_BRACKETS = 90;
/** A ghost whose model is fewer pixels long has a symbol too. */
const SMALLEST_GHOST_MODEL = 26;
const GHOST_SYMBOL_SCALE = 0.8;

interface Sighted<T> {
  item: T;
  pixel: Point;
  order: number;
}

/** Lays out one frame's symbols, labels and selection, which keep their size on the screen. */
export class Overlay {
  private readonly declutter: Declutter;
  /** Where each object's symbol went. */
  private readonly raised = new Map<MirroredObject, Spot>();
  /** Those that got only a small mark, and so get no label. */
  private readonly crowded = new Set<MirroredObject>();

  constructor(
    private readonly pen: Pen,
    private readonly picture: Picture,
    private readonly director: Director,
  ) {
    this.declutter = new Declutter(picture.view);
  }

  /** Gives what a click can hit. */
  draw(): Spot[] {
    this.pen.spots = [];
    if (this.director.layers.has("moving")) this.markDistant();
    this.drawBadges();
    this.drawCaptions();
    this.drawGhosts();
    this.markSelection();
    return this.pen.spots;
  }

  private markDistant(): void {
    const { stage, sources } = this.director;
    for (const object of stage.distant) {
      if (sources.elements.get(object.id)?.object !== object) continue;
      const at = geocentric(reportedPlace(sources.mirror, object.slot));
      const pixel = this.pixelOf(at);
      if (!pixel) continue;
      this.pen.setFaint(this.isHidden(at));
      this.pen.blip(object, pixel);
      this.declutter.block(pixel, 3);
    }
  }

  /** In a crowd the nearest get symbols, and the rest small marks. */
  private drawBadges(): void {
    const shown: { badge: Badge; pixel: Point; isFaint: boolean }[] = [];
    const rank = ({ body }: Badge) =>
      body.object.kind !== "entity" ? 0.01 : body.damage === "destroyed" ? 5 : 1;
    for (const { item: badge, pixel } of this.nearestFirst(this.picture.badges, rank)) {
      const { object } = badge.body;
      const isBesideModel = badge.size < 1;
      const gap = SYMBOL_SIZE * badge.size * (isBesideModel ? 1.7 : 0.8);
      const isClearOf = ({ x, y }: Point) =>
        Math.abs(x - pixel.x) > gap || Math.abs(y - pixel.y) > gap;
      const isHidden = this.isHidden(badge.at) && object.id !== this.director.selectedId;
      // Among models, a symbol behind a hill would only crowd the skyline.
      const isWanted = !(isHidden && isBesideModel) && shown.length < MOST_SYMBOLS;
      if (isWanted && shown.every((other) => isClearOf(other.pixel))) {
        shown.push({ badge, pixel, isFaint: isHidden || object.is_last_seen === true });
      } else {
        this.crowded.add(object);
        this.pen.setFaint(isHidden);
        this.pen.blip(object, pixel);
      }
    }
    for (const { badge, pixel, isFaint } of shown.reverse()) {
      this.pen.setFaint(isFaint);
      const spot = this.pen.badge(badge, pixel);
      this.raised.set(badge.body.object, spot);
      this.declutter.block(spot, spot.radius * 0.8);
    }
    this.pen.setFaint(false);
  }

  private drawCaptions(): void {
    const { picture, pen, director } = this;
    const rank = ({ body, colour }: Caption) =>
      colour !== undefined ? 3 : body.object.kind === "entity" ? 1 : 0.2;
    /** Range rings repeat their names, and once is enough. */
    const notes = new Set<string>();
    let [labels, tried] = [0, 0];
    for (const { item, pixel } of this.nearestFirst(picture.captions, rank)) {
      const { object } = item.body;
      if (item.height !== undefined) {
        pen.lettering(item, pixel, item.height * picture.view.pixelsPerMetre(item.at));
        continue;
      }
      const isName = item.colour === undefined;
      if (isName ? this.crowded.has(object) : notes.has(item.text)) continue;
      if (labels >= MOST_LABELS || tried++ >= MOST_LABELS_TRIED) continue;
      if (object.id !== director.selectedId && this.isHidden(item.at)) continue;
      const symbol = isName && !item.isOffset ? this.raised.get(object) : undefined;
      const anchor = symbol ?? { x: pixel.x, y: pixel.y - 10 };
      if (!pen.label(item, anchor, symbol ? symbol.radius + 5 : 8, this.declutter)) continue;
      labels++;
      if (!isName) notes.add(item.text);
    }
  }

  private drawGhosts(): void {
    const { picture } = this;
    const middle = ({ pose, top }: Body) => along(pose.origin, pose.z, top * 0.4);
    const seen = picture.ghosts.flatMap(({ state, body }) => {
      const at = this.pixelOf(middle(body));
      const real = picture.bodyOf(state.id);
      const twin = real && { at: picture.view.pixelOf(middle(real)), damage: real.damage };
      const pixels = picture.view.pixelsPerMetre(body.pose.origin) * body.radius * 2;
      return at ? { state, at, twin, isEmbodied: pixels > SMALLEST_GHOST_MODEL } : [];
    });
    this.pen.ghosts.draw(seen, GHOST_SYMBOL_SCALE, this.declutter);
  }

  private markSelection(): void {
    const body = this.picture.bodyOf(this.director.selectedId);
    if (!body || body.isSubject) return;
    const symbol = this.raised.get(body.object);
    const centre = this.pixelOf(along(body.pose.origin, body.pose.z, body.top * 0.4));
    const size = body.radius * 0.8 * this.picture.view.pixelsPerMetre(body.pose.origin);
    if (symbol) this.pen.brackets(symbol, symbol.radius + 6);
    else if (centre && size < LARGEST_BRACKETS) this.pen.brackets(centre, Math.max(size, 9));
  }

  /** The selection comes first. `rank` weighs the distance of the others. */
  private nearestFirst<T extends Badge | Caption>(
    items: T[],
    rank: (item: T) => number,
  ): Sighted<T>[] {
    const sighted: Sighted<T>[] = [];
    for (const item of items) {
      const pixel = this.pixelOf(item.at);
      const isSelected = item.body.object.id === this.director.selectedId;
      const order = isSelected ? 0 : distance(item.at, this.picture.view.eye) * rank(item);
      if (pixel) sighted.push({ item, pixel, order });
    }
    return sighted.sort((a, b) => a.order - b.order);
  }

  private pixelOf(at: Vec): Point | undefined {
    const { view } = this.picture;
    return view.sees(at, 0) ? view.pixelOf(at) : undefined;
  }

  private isHidden(at: Vec): boolean {
    const { view, terrain } = this.picture;
    const [latitude, longitude, altitude] = geodetic(at);
    const raised = Math.max(altitude, terrain.heightAt(latitude, longitude)) + 2;
    return terrain.hides(view.place, [latitude, longitude, raised], distance(at, view.eye));
  }
}
