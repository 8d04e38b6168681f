import { useLayoutEffect } from "preact/hooks";
import { displayName } from "../elements/names";
import { input } from "../input";
import type { Session } from "../session";
import type { MirroredObject } from "../state/mirror";
import { useSignals } from "../ui/hooks";
import { type SeatView, VIEWS } from "./cockpit";
import { loudness } from "./loudness";
import { piecesOf } from "./prompt-text";
import "./cockpit.css";

const hinted = (title: string, action: string) => `${title} (${input.labelOf(action)})`;

interface Props {
  session: Session;
  onMenu(): void;
}

/** The seat's buttons, over all views. */
export function SeatOverlay({ session, onMenu }: Props) {
  const { isFilling, pane, changed } = session.cockpit;
  useSignals([changed]);
  useLayoutEffect(() => {
    document.body.toggleAttribute("data-filled", isFilling);
  }, [isFilling]);
  return pane ? <SeatBar session={session} onMenu={onMenu} /> : null;
}

/** Among the panels it has a row of its own, so that it hides nothing that it speaks of. */
export function ScenarioPrompt({ session }: { session: Session }) {
  const { seat } = session.cockpit;
  useSignals([seat.promptChanged, input.changed]);
  if (!seat.prompt) return null;
  return (
    <p class="scenario-prompt" role="note" aria-label="Prompt" aria-live="polite">
      {piecesOf(seat.prompt, (action) => input.labelOf(action)).map((piece, index) =>
        "key" in piece ? <kbd key={index}>{piece.key}</kbd> : piece.text,
      )}
    </p>
  );
}

function SeatBar({ session, onMenu }: Props) {
  const { cockpit, elements } = session;
  const { seat, isFilling } = cockpit;
  useSignals([cockpit.changed, input.changed, loudness.changed]);
  useSignals([seat.advanced, elements.created], 250);
  const { state } = seat;
  const object = elements.get(state?.object ?? "")?.object;
  const canDrive = state?.dashboard?.can_be_controlled === true;
  const standing = seat.isHeld ? "You have the controls" : "Autopilot";
  const lost = state?.dashboard?.warnings.includes("destroyed") ? "Destroyed" : "Being carried";
  return (
    <section class="seat-bar" aria-label="Seat">
      <div class="button-group">
        <span data-testid="seat-state" data-held={seat.isHeld && canDrive}>
          <b>{object && displayName(object)}</b> {canDrive ? standing : lost}
        </span>
        {state?.speed === 0 && isFilling && (
          <button type="button" class="warning" onClick={() => session.togglePause()}>
            Paused <kbd>{input.labelOf("pause")}</kbd>
          </button>
        )}
        {canDrive && (
          <button type="button" onClick={() => cockpit.toggle(state?.object)}>
            {seat.isHeld ? "Hand back" : "Take over"} <kbd>{input.labelOf("take-over")}</kbd>
          </button>
        )}
      </div>
      <fieldset class="button-group" aria-label="View">
        {Object.entries(VIEWS).map(([view, title]) => (
          <button
            key={view}
            type="button"
            title={hinted(`${title} view`, "next-view")}
            aria-pressed={cockpit.view === view}
            onClick={() => cockpit.setView(view as SeatView)}
          >
            {title}
          </button>
        ))}
      </fieldset>
      <div class="button-group">
        <button
          type="button"
          title={hinted("Sound on or off", "mute")}
          aria-pressed={loudness.isOn}
          onClick={() => loudness.set(!loudness.isOn)}
        >
          Sound
        </button>
        <button type="button" onClick={() => cockpit.fill(!isFilling)}>
          {isFilling ? "Map" : "Full view"} <kbd>{input.labelOf("panels")}</kbd>
        </button>
        {isFilling && (
          <>
            <button type="button" onClick={() => session.shortcuts.run("?")}>
              Keys <kbd>?</kbd>
            </button>
            <button type="button" onClick={onMenu}>
              Menu <kbd>{input.labelOf("menu")}</kbd>
            </button>
          </>
        )}
      </div>
    </section>
  );
}

/** For the inspector. */
export function TakeOverButton({ session, object }: { session: Session; object: MirroredObject }) {
  const { cockpit } = session;
  useSignals([cockpit.changed, input.changed]);
  if (!cockpit.mayTake(object)) return null;
  const isHeld = cockpit.seat.isHeld && cockpit.seat.state?.object === object.id;
  return (
    <button type="button" class="push take-over" onClick={() => cockpit.toggle(object.id)}>
      {isHeld ? "Hand back the controls" : "Take the controls"}
      {cockpit.candidate === object.id && <kbd>{input.labelOf("take-over")}</kbd>}
    </button>
  );
}
