import { useLayoutEffect, useRef } from "preact/hooks";
import { giveOrder, restart } from "../../editing/actions";
import type { Editor, Menu, Tool } from "../../editing/editor";
import { bearing, shifted } from "../../editing/geometry";
import { handlesOf, isLine, placeOf, placeOfVertex, RADII } from "../../editing/handles";
import { titleOf } from "../../editing/palette";
import type { Drag, Pointer } from "../../editing/pointer";
import { displayName } from "../../elements/names";
import type { Pane } from "../../panes/pane";
import type { Place } from "../../stream/protocol";
import { useSignals } from "../hooks";

/** It ends at once, and so takes the place of the last order. */
const CARRY_ON = { title: "Go on with its plan", step: { do: "wait", for: 0 } };

/** Handles, what is being drawn or dragged, the menu of orders, and hints. */
export function EditOverlay({
  editor,
  pointer,
  pane,
}: {
  editor: Editor;
  pointer: Pointer;
  pane: Pane;
}) {
  const { session, tool, menu, notes, status } = editor;
  useSignals([editor.changed, pointer.moved, session.selectionChanged]);
  const { drag, hover } = pointer;
  const cursor = hover?.pane === pane ? pane.placeAt(hover.pixel) : undefined;
  return (
    <div class="edit-overlay" data-tool={tool?.kind}>
      <svg aria-hidden="true">
        {editor.isOn && !drag?.to && <Handles editor={editor} pane={pane} />}
        {tool && "points" in tool && (
          <Sketch
            pane={pane}
            places={[...tool.points, ...(cursor ? [cursor] : [])]}
            isClosed={tool.kind === "area"}
            hasDots
          />
        )}
        {drag?.to && <Dragged editor={editor} pane={pane} drag={drag} to={drag.to} />}
      </svg>
      {pane === session.activePane && (
        <div class="edit-notes" aria-live="polite">
          {tool && <p class="prompt">{prompt(tool)}</p>}
          {[...new Set(notes)].map((note) => (
            <p key={note}>{note}</p>
          ))}
          {status?.has_ended && <Ending editor={editor} />}
        </div>
      )}
      {menu?.pane === pane && <OrderMenu editor={editor} menu={menu} />}
    </div>
  );
}

function Ending({ editor }: { editor: Editor }) {
  const { traveller, debrief } = editor.session;
  useSignals([debrief.changed, traveller.changed]);
  const { isReplay } = traveller;
  return (
    <p class="ending">
      <span>The {isReplay ? "recording" : "run"} has reached its end.</span>
      {!debrief.isOpen && (
        <button type="button" class="push primary" onClick={() => debrief.show(true)}>
          Open the debrief
        </button>
      )}
      {(isReplay || editor.isEditable) && (
        <button
          type="button"
          class="link"
          onClick={() => (isReplay ? traveller.goTo(0) : restart(editor))}
        >
          Start again
        </button>
      )}
    </p>
  );
}

function prompt(tool: Tool): string {
  if (tool.kind === "pick") {
    const { names = [], takesPosition } = tool.field;
    return `Click ${takesPosition ? "a place or an object" : `the ${names.join(" or ") || "object"}`}. Esc cancels.`;
  }
  if ("points" in tool)
    return `Click each point of the ${tool.kind}. Double-click or Enter finishes, and Esc cancels.`;
  const what = tool.kind === "place" ? titleOf(tool.definition).toLowerCase() : "waypoint";
  return `Click to place the ${what}. Hold Shift to place several.`;
}

function Handles({ editor, pane }: { editor: Editor; pane: Pane }) {
  useSignals([pane.viewChanged, editor.session.mirror.advanced]);
  const handles = handlesOf(editor, pane);
  const [body, tip] = handles;
  return (
    <g>
      {body && tip?.kind === "turn" && (
        <line x1={body.pixel.x} y1={body.pixel.y} x2={tip.pixel.x} y2={tip.pixel.y} />
      )}
      {handles.map(({ kind, index, pixel }) => (
        <circle key={`${kind} ${index}`} class={kind} cx={pixel.x} cy={pixel.y} r={RADII[kind]} />
      ))}
    </g>
  );
}

function Sketch({
  pane,
  places,
  isClosed,
  hasDots,
}: {
  pane: Pane;
  places: Place[];
  isClosed?: boolean;
  hasDots?: boolean;
}) {
  useSignals([pane.viewChanged]);
  const pixels = places.flatMap((place) => pane.pixelOf(place) ?? []);
  const Line = isClosed ? "polygon" : "polyline";
  return (
    <g>
      <Line points={pixels.map(({ x, y }) => `${x},${y}`).join(" ")} />
      {hasDots &&
        pixels.map(({ x, y }) => <circle key={`${x} ${y}`} class="point" cx={x} cy={y} r={4} />)}
    </g>
  );
}

function Dragged({
  editor,
  pane,
  drag: { object, handle, from },
  to,
}: {
  editor: Editor;
  pane: Pane;
  drag: Drag;
  to: Place;
}) {
  if (isLine(object)) {
    let places = (object.points ?? []).map(placeOfVertex);
    if (handle.kind === "move") places = places.map((place) => shifted(place, from, to));
    else places.splice(handle.index, handle.kind === "point" ? 1 : 0, to);
    return <Sketch pane={pane} places={places} isClosed={object.kind === "area"} />;
  }
  const place = placeOf(editor.session.mirror, object);
  const end = pane.pixelOf(to);
  const isTurn = handle.kind === "turn";
  return (
    <g>
      <Sketch pane={pane} places={[place, to]} />
      {end && (
        <circle
          class={isTurn ? "turn" : "ghost"}
          cx={end.x}
          cy={end.y}
          r={isTurn ? RADII.turn : 11}
        />
      )}
      {end && (
        <text x={end.x + 16} y={end.y + 4}>
          {isTurn ? `${bearing(place, to)}°` : displayName(object)}
        </text>
      )}
    </g>
  );
}

function OrderMenu({ editor, menu }: { editor: Editor; menu: Menu }) {
  const { doer, orders, pixel } = menu;
  const box = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const [own, pane] = [box.current, box.current?.parentElement];
    if (!own || !pane) return;
    // The inspector is open on the right, so the menu keeps to the left of the pointer there.
    const left =
      pixel.x > pane.clientWidth / 2 - own.offsetWidth / 2 ? pixel.x - own.offsetWidth : pixel.x;
    own.style.left = `${Math.max(0, left)}px`;
    own.style.top = `${Math.max(0, Math.min(pixel.y, pane.clientHeight - own.offsetHeight))}px`;
  });
  const plan = editor.canChangeSelected ? editor.plan : undefined;
  const { cockpit, elements } = editor.session;
  const object = elements.get(doer.id)?.object;
  const isHeld = cockpit.seat.isHeld && cockpit.seat.state?.object === doer.id;
  return (
    <div ref={box} class="card order-menu" role="menu" aria-label="Orders">
      <small>Order {displayName(doer)} to</small>
      {[...orders, CARRY_ON].map((order) => (
        <div key={order.title}>
          <button type="button" role="menuitem" onClick={() => giveOrder(editor, doer.id, order)}>
            {order.title}
          </button>
          {plan && order !== CARRY_ON && (
            <button
              type="button"
              class="link"
              aria-label={`Add to the plan: ${order.title}`}
              title="Add this step to its plan, which is saved"
              onClick={() => {
                editor.update({ menu: undefined });
                void editor.changePlan([...plan, order.step]);
              }}
            >
              + plan
            </button>
          )}
        </div>
      ))}
      {object && cockpit.mayTake(object) && !isHeld && (
        <div>
          <button
            type="button"
            role="menuitem"
            onClick={() => {
              editor.update({ menu: undefined });
              cockpit.toggle(object.id);
            }}
          >
            Give me the controls
          </button>
        </div>
      )}
    </div>
  );
}
