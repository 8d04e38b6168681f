import ms from "milsymbol";
import { cssColour, forceColour } from "../../elements/forces";
import { reportedPlace } from "../../globe/body";
import type { Director } from "../../globe/director";
import type { Spot } from "../../globe/globe-view";
import type { Badge, Caption, Picture } from "../../globe/picture";
import { along, distance, geocentric, type Vec } from "../../globe/space";
import { Declutter } from "../../map/declutter";
import type { Point } from "../../map/mercator";
import type { MirroredObject } from "../../state/mirror";

const SYMBOL_SIZE = 21;
const OVERSAMPLING = 2;
const MOST_SYMBOLS = 500;
const MOST_LABELS = 36;
const STEM_PIXELS = 9;
const INK = "#10161d";
const FONT = 'system-ui, "Segoe UI", sans-serif';

/** Symbols, labels and the selection, which keep their size on the screen. */
export class Overlay {
  private readonly pictures = new Map<string, { canvas: HTMLCanvasElement; anchor: Point }>();
  private spots: Spot[] = [];

  constructor(private readonly context: CanvasRenderingContext2D) {}

  /** Gives what a click can hit. */
  draw(picture: Picture, director: Director): Spot[] {
    const { view } = picture;
    const { stage, sources, selectedId } = director;
    const declutter = new Declutter(view);
    const onScreen = (at: Vec) => (view.sees(at, 0) ? view.pixelOf(at) : undefined);
    const nearestFirst = <T extends Badge | Caption>(items: T[], rank: (item: T) => number) =>
      items
        .flatMap((item) => {
          const pixel = onScreen(item.at);
          const away = distance(item.at, view.eye);
          return pixel
            ? [
                {
                  item,
                  pixel,
                  away,
                  order: item.body.object.id === selectedId ? 0 : away * rank(item),
                },
              ]
            : [];
        })
        .sort((a, b) => a.order - b.order);
    this.spots = [];

    for (const object of director.layers.has("moving") ? stage.distant : []) {
      if (sources.elements.get(object.id)?.object !== object) continue;
      const pixel = onScreen(geocentric(reportedPlace(sources.mirror, object.slot)));
      if (!pixel) continue;
      this.blip(object, pixel);
      declutter.block(pixel, 3);
    }

    // In a crowd the nearest get symbols, and the rest small marks.
    const shown: { badge: Badge; pixel: Point; isHidden: boolean }[] = [];
    const crowded = new Set<MirroredObject>();
    const rank = ({ body }: Badge) =>
      body.object.kind !== "entity" ? 0.01 : body.damage === "destroyed" ? 5 : 1;
    for (const { item: badge, pixel, away } of nearestFirst(picture.badges, rank)) {
      const gap = SYMBOL_SIZE * badge.size * (badge.size < 1 ? 1.5 : 0.8);
      const isFree =
        shown.length < MOST_SYMBOLS &&
        shown.every(
          (other) =>
            Math.abs(other.pixel.x - pixel.x) > gap || Math.abs(other.pixel.y - pixel.y) > gap,
        );
      const { body } = badge;
      const isHidden = picture.terrain.hides(
        view.place,
        [body.place[0], body.place[1], body.place[2] + body.top + 2],
        away,
      );
      this.context.globalAlpha = isHidden ? 0.45 : 1;
      // Among models, a symbol behind a hill would only crowd the skyline.
      const isWanted = !isHidden || badge.size >= 1 || body.object.id === selectedId;
      if (isFree && isWanted) shown.push({ badge, pixel, isHidden });
      else {
        crowded.add(body.object);
        this.blip(body.object, pixel);
      }
    }
    const raised = new Map<MirroredObject, Spot>();
    for (const { badge, pixel, isHidden } of shown.reverse()) {
      const { object } = badge.body;
      this.context.globalAlpha =
        isHidden || ("is_last_seen" in object && object.is_last_seen) ? 0.45 : 1;
      const spot = this.badge(badge, pixel);
      if (isHidden && object.kind === "entity" && object.id !== selectedId) crowded.add(object);
      raised.set(object, spot);
      declutter.block(spot, spot.radius * 0.8);
    }
    this.context.globalAlpha = 1;

    let labels = 0;
    const captionRank = ({ body, colour }: Caption) =>
      colour !== undefined ? 3 : body.object.kind === "entity" ? 1 : 0.2;
    for (const { item, pixel } of nearestFirst(picture.captions, captionRank)) {
      const { object } = item.body;
      const isOwn = item.colour === undefined;
      if (item.height !== undefined)
        this.lettering(item, pixel, item.height * view.pixelsPerMetre(item.at));
      else if (labels < MOST_LABELS && !(isOwn && crowded.has(object))) {
        const beside = isOwn && !object.traits.appearance?.label ? raised.get(object) : undefined;
        if (
          this.label(
            item,
            beside ?? { x: pixel.x, y: pixel.y - 10 },
            beside ? beside.radius + 5 : 8,
            declutter,
          )
        )
          labels++;
      }
    }

    const selected = picture.bodyOf(selectedId);
    const centre =
      selected &&
      !selected.isViewpoint &&
      onScreen(along(selected.pose.origin, selected.pose.z, selected.top * 0.4));
    if (selected && centre) {
      const spot = raised.get(selected.object);
      const size = selected.radius * 0.8 * view.pixelsPerMetre(selected.pose.origin);
      if (spot || size < 90)
        this.brackets(spot ?? centre, spot ? spot.radius + 6 : Math.max(size, 9));
    }
    return this.spots;
  }

  /** The force is told by shape: a circle is friendly, a diamond opposing and a square the rest. */
  private blip(object: MirroredObject, { x, y }: Point): void {
    const { context } = this;
    context.beginPath();
    if (object.force === "friendly") context.arc(x, y, 2.8, 0, 2 * Math.PI);
    else if (object.force !== "opposing") context.rect(x - 2.4, y - 2.4, 4.8, 4.8);
    else
      for (const [right, down] of [
        [3.6, 0],
        [0, 3.6],
        [-3.6, 0],
        [0, -3.6],
      ] as const)
        context.lineTo(x + right, y + down);
    context.closePath();
    context.fillStyle = cssColour(forceColour(object.force));
    context.fill();
    this.stroke(INK, 0.8);
    this.spots.push({ object, x, y, radius: 6 });
  }

  private badge({ body, symbol, size }: Badge, foot: Point): Spot {
    const { context } = this;
    const radius = symbol ? SYMBOL_SIZE * size * 0.68 : 6;
    const spot = { object: body.object, x: foot.x, y: foot.y - radius - STEM_PIXELS, radius };
    context.beginPath();
    context.moveTo(foot.x, foot.y - 1);
    context.lineTo(spot.x, spot.y);
    this.stroke("#ffffffb0", 1);
    if (symbol) {
      const { canvas, anchor } = this.pictureOf(symbol);
      const scale = size / OVERSAMPLING;
      if (canvas.width > 0 && canvas.height > 0) {
        context.drawImage(
          canvas,
          spot.x - anchor.x * size,
          spot.y - anchor.y * size,
          canvas.width * scale,
          canvas.height * scale,
        );
      }
    } else {
      context.beginPath();
      context.arc(spot.x, spot.y, radius - 1.5, 0, 2 * Math.PI);
      context.fillStyle = INK;
      context.fill();
      this.stroke(cssColour(forceColour(body.object.force)), 2.5);
    }
    this.spots.push(spot);
    return spot;
  }

  private pictureOf(code: string) {
    let known = this.pictures.get(code);
    if (!known) {
      if (this.pictures.size >= 2 * MOST_SYMBOLS) this.pictures.clear();
      const symbol = new ms.Symbol(code, { size: SYMBOL_SIZE, strokeWidth: 5, infoFields: false });
      known = { canvas: symbol.asCanvas(OVERSAMPLING), anchor: symbol.getOctagonAnchor() };
      this.pictures.set(code, known);
    }
    return known;
  }

  private label(
    { text, body, colour }: Caption,
    anchor: Point,
    gap: number,
    declutter: Declutter,
  ): boolean {
    const isPlace = body.object.kind !== "entity" && body.object.kind !== "unit";
    this.context.font = `${isPlace ? "italic 600 12px" : "500 11px"} ${FONT}`;
    const size = { width: this.context.measureText(text).width + 6, height: 15 };
    const offset = declutter.place(anchor, size, gap);
    const ink = colour === undefined ? (isPlace ? "#f6ecc8" : "#ffffff") : cssColour(colour);
    if (offset)
      this.write(
        text,
        anchor.x + offset.x + size.width / 2,
        anchor.y + offset.y + size.height / 2,
        ink,
      );
    return offset !== undefined;
  }

  private lettering(
    { text, colour = 0xffffff, body }: Caption,
    { x, y }: Point,
    pixels: number,
  ): void {
    if (pixels < 3) return;
    this.context.font = `600 ${Math.min(pixels * 1.4, 300)}px ${FONT}`;
    this.write(text, x, y, cssColour(colour));
    this.spots.push({ object: body.object, x, y, radius: Math.max(pixels, 6) });
  }

  private write(text: string, x: number, y: number, colour: string): void {
    const { context } = this;
    Object.assign(context, {
      textAlign: "center",
      textBaseline: "middle",
      lineJoin: "round",
      lineWidth: 3,
    });
    context.strokeStyle = "#10161db8";
    context.strokeText(text, x, y);
    context.fillStyle = colour;
    context.fillText(text, x, y);
  }

  private brackets({ x, y }: Point, half: number): void {
    const arm = Math.min(half / 2, 10);
    this.context.beginPath();
    for (const [right, down] of [
      [1, 1],
      [1, -1],
      [-1, 1],
      [-1, -1],
    ] as const) {
      this.context.moveTo(x + right * (half - arm), y + down * half);
      this.context.lineTo(x + right * half, y + down * half);
      this.context.lineTo(x + right * half, y + down * (half - arm));
    }
    this.stroke("#10161d90", 4);
    this.stroke("#ffffff", 1.8);
  }

  private stroke(colour: string, width: number): void {
    this.context.strokeStyle = colour;
    this.context.lineWidth = width;
    this.context.stroke();
  }
}
