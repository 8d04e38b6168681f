// What can be taken hold of on the selected object.

import type { Point } from "../map/mercator";
import type { Pane } from "../panes/pane";
import type { Mirror, MirroredObject } from "../state/mirror";
import type { Place, Vertex } from "../stream/protocol";
import type { Editor } from "./editor";
import { ahead, halfway, pixelsBetween } from "./geometry";

/** Pixels. */
export const RADII = { move: 19, turn: 5.5, point: 5, "new-point": 3.5 };
const TURN_PIXELS = 48;
/** Points of a long line that are closer than this share a handle until the view is closer. */
const HANDLE_GAP_PIXELS = 9;
const SHORTEST_SPLIT_PIXELS = 40;
const MOST_HANDLES = 400;
const VIEW_REACH_PIXELS = 4000;

export interface Handle {
  kind: "move" | "turn" | "point" | "new-point";
  pixel: Point;
  /** The number that the point has, or would have. */
  index: number;
}

export function isLine({ kind }: MirroredObject): boolean {
  return kind === "route" || kind === "area";
}

export function placeOf(mirror: Mirror, { slot, clamped }: MirroredObject): Place {
  return [
    mirror.latitude(slot),
    mirror.longitude(slot),
    clamped ? undefined : mirror.altitude(slot),
  ];
}

export function placeOfVertex([latitude, longitude, altitude, hasAltitude]: Vertex): Place {
  return [latitude, longitude, hasAltitude ? altitude : undefined];
}

export function canBeMoved(editor: Editor, object: MirroredObject): boolean {
  if (!editor.isOn || object.remote || object.key < 0) return false;
  if (object.traits.carrier || object.traits.attached_to || object.traits.owner) return false;
  if (object.kind !== "static" && !isLine(object)) return true;
  // A drag that starts on a building or a long line is more often meant to pan.
  return (
    object.id === editor.entry?.id && object === editor.session.selected && editor.canChangeSelected
  );
}

export function handlesOf(editor: Editor, pane: Pane): Handle[] {
  const { selected, mirror } = editor.session;
  if (!selected || editor.tool || !canBeMoved(editor, selected)) return [];
  if (isLine(selected)) return lineHandles(selected, pane);
  const place = placeOf(mirror, selected);
  const pixel = pane.pixelOf(place);
  if (!pixel) return [];
  const move: Handle = { kind: "move", pixel, index: 0 };
  const nose = pane.pixelOf(
    ahead(place, mirror.heading(selected.slot), pane.focus().metresAcross / 100),
  );
  if (!nose || selected.kind === "waypoint") return [move];
  const scale = TURN_PIXELS / (pixelsBetween(nose, pixel) || 1);
  const tip = { x: pixel.x + (nose.x - pixel.x) * scale, y: pixel.y + (nose.y - pixel.y) * scale };
  return [move, { kind: "turn", pixel: tip, index: 0 }];
}

function lineHandles({ points = [], kind }: MirroredObject, pane: Pane): Handle[] {
  const handles: Handle[] = [];
  const pixels = points.map((point) => pane.pixelOf(placeOfVertex(point)));
  let last: Point | undefined;
  for (const [index, point] of points.entries()) {
    const pixel = pixels[index];
    if (!pixel || Math.min(pixel.x, pixel.y) < 0 || Math.max(pixel.x, pixel.y) > VIEW_REACH_PIXELS)
      continue;
    if (!last || pixelsBetween(last, pixel) >= HANDLE_GAP_PIXELS) {
      handles.push({ kind: "point", pixel, index });
      last = pixel;
    }
    const following = kind === "area" ? (index + 1) % points.length : index + 1;
    const [next, nextPixel] = [points[following], pixels[following]];
    if (!next || !nextPixel || pixelsBetween(pixel, nextPixel) < SHORTEST_SPLIT_PIXELS) continue;
    const middle = pane.pixelOf(halfway(point, next));
    if (middle) handles.push({ kind: "new-point", pixel: middle, index: index + 1 });
  }
  return handles.slice(0, MOST_HANDLES);
}
