import type { Point } from "../map/mercator";
import type { Pane } from "../panes/pane";
import { Signal } from "../signal";
import type { MirroredObject } from "../state/mirror";
import type { Place } from "../stream/protocol";
import type { PaneEvent } from "../ui/extension";
import { CLICK_SLOP_PIXELS } from "../ui/pane-events";
import { finishDrawing, importFiles } from "./actions";
import type { Command } from "./api";
import type { Editor, Tool } from "./editor";
import { bearing, pixelsBetween, shifted, written } from "./geometry";
import { canBeMoved, type Handle, handlesOf, isLine, placeOf, RADII } from "./handles";
import { ordersFor, takesOrders } from "./orders";
import { placement } from "./palette";

const HANDLE_REACH_PIXELS = 10;

export interface Drag {
  object: MirroredObject;
  handle: Pick<Handle, "kind" | "index">;
  from: Place;
  /** Set once the pointer has left where it was pressed. */
  to?: Place;
  /** It stays in the picture until the server has answered. */
  isDropped?: boolean;
}

/** Turns the pointer into edits. A press that it does not take still pans the view. */
export class Pointer {
  readonly moved = new Signal();
  drag: Drag | undefined;
  hover: { pane: Pane; pixel: Point } | undefined;
  private pressedAt: Point | undefined;

  constructor(private readonly editor: Editor) {}

  handle(event: PaneEvent): boolean {
    switch (event.type) {
      case "down":
        return this.press(event);
      case "move":
        return this.move(event);
      case "up":
        return this.release(event);
      case "double-click":
        return (
          finishDrawing(this.editor) || this.removePoint(event) || this.editor.tool !== undefined
        );
      case "context-menu":
        return this.endTool() || this.removePoint(event) || this.offerOrders(event);
      case "drop":
        void importFiles(this.editor, [...((event.source as DragEvent).dataTransfer?.files ?? [])]);
        return true;
    }
  }

  /** Says whether there was a drag. */
  cancel(): boolean {
    const wasDragging = this.drag !== undefined;
    this.drag = undefined;
    this.moved.emit();
    return wasDragging;
  }

  private handleAt({ pane, pixel }: PaneEvent): Handle | undefined {
    const away = (handle: Handle) => pixelsBetween(handle.pixel, pixel);
    const near = handlesOf(this.editor, pane).filter(
      (one) => away(one) <= Math.max(HANDLE_REACH_PIXELS, RADII[one.kind]),
    );
    return near.sort((a, b) => away(a) - away(b))[0];
  }

  private press(event: PaneEvent): boolean {
    const { editor } = this;
    const { pane, pixel, source } = event;
    this.pressedAt = source.button === 0 && !editor.menu ? pixel : undefined;
    if (editor.menu) editor.update({ menu: undefined });
    const from = this.pressedAt && editor.isOn && !editor.tool ? pane.placeAt(pixel) : undefined;
    if (!from) return false;
    const { selected } = editor.session;
    const handle = this.handleAt(event);
    const pile = pane.objectsAt(pixel);
    const object =
      handle || (selected && pile.includes(selected) && !isLine(selected)) ? selected : pile[0];
    if (!object || !canBeMoved(editor, object)) return false;
    this.drag = { object, from, handle: handle ?? { kind: "move", index: 0 } };
    return true;
  }

  private move({ pane, pixel, source }: PaneEvent): boolean {
    this.hover = { pane, pixel };
    if (this.pressedAt && pixelsBetween(this.pressedAt, pixel) > CLICK_SLOP_PIXELS)
      this.pressedAt = undefined;
    // The browser may have cancelled the press, and then no release comes.
    if (this.drag && !this.drag.isDropped && source.buttons === 0) this.drag = undefined;
    const drag = this.drag?.isDropped ? undefined : this.drag;
    if (drag && !this.pressedAt) drag.to = pane.placeAt(pixel) ?? drag.to;
    if (drag || this.editor.tool) this.moved.emit();
    return drag !== undefined;
  }

  private release(event: PaneEvent): boolean {
    const { drag, editor, pressedAt } = this;
    this.pressedAt = undefined;
    if (editor.tool && pressedAt) {
      this.click(editor.tool, event);
      return true;
    }
    if (!drag || drag.isDropped) return false;
    if (drag.to) {
      drag.isDropped = true;
      void editor
        .apply(this.commandFor(drag, drag.to))
        .then(() => this.drag === drag && this.cancel());
      return true;
    }
    this.drag = undefined;
    // The press was taken from the pane, so its click is too.
    const { selected } = editor.session;
    const pile = event.pane.objectsAt(event.pixel);
    const next = pile[((selected ? pile.indexOf(selected) : -1) + 1) % pile.length];
    if (drag.handle.kind === "move" && next) editor.session.select(next);
    return true;
  }

  private commandFor({ object, handle, from }: Drag, to: Place): Command {
    const place = placeOf(this.editor.session.mirror, object);
    if (handle.kind === "turn")
      return { command: "move", object: object.id, heading: bearing(place, to) };
    if (handle.kind === "move")
      return { command: "move", object: object.id, to: written(this.landing(object, from, to)) };
    const insert = handle.kind === "new-point";
    return { command: "reshape", object: object.id, point: handle.index, to: written(to), insert };
  }

  /** A line keeps its hold; anything else, which may be moving, goes to the pointer. */
  private landing(object: MirroredObject, from: Place, to: Place): Place {
    return isLine(object) && object.points?.[0] ? shifted(object.points[0], from, to) : to;
  }

  private click(tool: Tool, { pane, pixel, source }: PaneEvent): void {
    const { editor } = this;
    const place = pane.placeAt(pixel);
    if (tool.kind === "pick") {
      const { names = [], takesPosition } = tool.field;
      const fits = ({ kind, id }: MirroredObject) =>
        id !== editor.entry?.id && (names.length === 0 || names.includes(kind));
      // A click on a line or a building more likely means that spot than its start or its middle.
      const isPlace = (object: MirroredObject) =>
        !takesPosition || !(isLine(object) || object.kind === "static");
      const object = pane.objectsAt(pixel).filter(fits).find(isPlace);
      const value = object?.name ?? (takesPosition && place ? written(place) : undefined);
      if (value === undefined) {
        editor.tell([`That is no ${names.join(" or ") || "object"}.`]);
        return;
      }
      editor.update({ tool: undefined, notes: [] });
      tool.done(value);
    } else if (place && "points" in tool) {
      const isAt = (point: Place | undefined) => {
        const there = point && pane.pixelOf(point);
        return there !== undefined && pixelsBetween(there, pixel) <= CLICK_SLOP_PIXELS;
      };
      if (tool.kind === "area" && tool.points.length > 2 && isAt(tool.points[0]))
        finishDrawing(editor);
      else if (!isAt(tool.points.at(-1)))
        editor.update({ tool: { ...tool, points: [...tool.points, place] } });
    } else if (place) {
      if (!source.shiftKey) editor.update({ tool: undefined });
      const waypoint = { command: "add", list: "waypoint", keys: { at: written(place) } };
      void editor.apply(
        tool.kind === "place" ? placement(tool.definition, editor.force, place) : waypoint,
      );
    }
  }

  private endTool(): boolean {
    if (!this.editor.tool) return false;
    finishDrawing(this.editor);
    this.editor.update({ tool: undefined });
    return true;
  }

  private removePoint(event: PaneEvent): boolean {
    const handle = this.handleAt(event);
    if (handle?.kind !== "point") return false;
    void this.editor.apply({
      command: "reshape",
      object: this.editor.session.selected?.id,
      point: handle.index,
    });
    return true;
  }

  private offerOrders({ pane, pixel }: PaneEvent): boolean {
    const { session } = this.editor;
    const pile = pane.objectsAt(pixel).filter(({ kind }) => kind !== "static" && kind !== "marker");
    const doer = [session.selected, ...pile].find((object) => object && takesOrders(object));
    const place = pane.placeAt(pixel);
    if (!doer || !place || !session.live) return false;
    session.select(doer);
    const here = pile[0] && isLine(pile[0]) ? ordersFor(doer, place).slice(0, 1) : [];
    this.editor.update({
      menu: { pane, pixel, doer, orders: [...here, ...ordersFor(doer, place, pile[0])] },
    });
    return true;
  }
}
