import { input } from "../input";
import type { Session } from "../session";
import type { Clock } from "../stream/protocol";
import type { Extension } from "./extension";
import { formatElapsed, scenarioTime } from "./format";
import { Help } from "./help";
import { useSignals } from "./hooks";
import { IconButton } from "./icon-button";
import { NetworkChip } from "./network-chip";
import { holdText } from "./network-text";

const SPEEDS = [1, 2, 5, 10, 100, "max"] as const;
/** The share of the speed asked for, under which the run counts as falling short. */
const KEEPING_UP = 0.9;

interface Props {
  session: Session;
  extension: Extension;
  onMenu(): void;
}

/** The scenario's name, its clock, and the controls for that clock. */
export function TopBar({ session, extension, onMenu }: Props) {
  const { mirror, connection, network } = session;
  useSignals([mirror.started, mirror.advanced, connection.changed, network.changed], 100);
  const { run, clock } = mirror;
  return (
    <header class="top-bar">
      <IconButton
        icon="menu"
        label="Menu"
        shortcut={input.labelOf("menu")}
        disabled={!session.live}
        onClick={onMenu}
      />
      <img src="icon.svg" alt="" width="24" height="24" />
      <h1>
        <span class="product">Theatrum</span>
        {run?.scenario}
      </h1>
      {extension.TopBar && <extension.TopBar />}
      <NetworkChip network={network} />
      {run && clock && (
        <>
          <Times start={run.start} clock={clock} />
          <Controls session={session} clock={clock} />
        </>
      )}
      <Help shortcuts={session.shortcuts} />
    </header>
  );
}

function Times({ start, clock }: { start: string; clock: Clock }) {
  const { date, time } = scenarioTime(start, clock.time);
  return (
    <div class="times" role="timer">
      <div>
        <small>{date} UTC</small>
        <strong>{time}</strong>
      </div>
      <div class="elapsed" title="Since the start">
        <small>
          Frame <span data-testid="frame">{clock.frame}</span>
        </small>
        <span>+{formatElapsed(clock.time)}</span>
      </div>
    </div>
  );
}

function Controls({ session, clock }: { session: Session; clock: Clock }) {
  const disabled = !session.live;
  const running = clock.state === "running";
  const liveState = holdText(session.network.reports) ? "waiting" : clock.state;
  const lastState = clock.state === "ended" ? "ended" : "offline";
  const state = disabled ? lastState : liveState;
  const asked = roundSpeed(clock.speedAsked);
  // The command line and the API can ask for speeds that have no button.
  const speeds = SPEEDS.some((speed) => speed === asked) ? SPEEDS : [asked, ...SPEEDS];
  return (
    <div class="controls">
      <div class="run-state" data-state={state}>
        <span data-testid="run-state">{state}</span>
        {state === "running" && <AchievedSpeed clock={clock} />}
      </div>
      <div class="button-group">
        <IconButton
          icon={running ? "pause" : "play"}
          label={running ? "Pause" : "Resume"}
          shortcut="Space"
          disabled={disabled}
          onClick={() => session.togglePause()}
        />
        <IconButton
          icon="step"
          label="Step one frame"
          shortcut="."
          disabled={disabled}
          onClick={() => session.command({ command: "step" })}
        />
      </div>
      <fieldset class="button-group" aria-label="Speed" disabled={disabled}>
        {speeds.map((factor) => (
          <button
            key={factor}
            type="button"
            aria-pressed={factor === asked}
            onClick={() => session.command({ command: "speed", factor })}
          >
            {factor === "max" ? "Max" : `${factor}×`}
          </button>
        ))}
      </fieldset>
    </div>
  );
}

function AchievedSpeed({ clock: { speedAsked, speedAchieved } }: { clock: Clock }) {
  const short = speedAsked !== "max" && speedAchieved < KEEPING_UP * speedAsked;
  if (speedAchieved <= 0 || !(short || speedAsked === "max")) return null;
  return (
    <small class={short ? "warning" : undefined}>
      {speedAchieved.toFixed(speedAchieved < 10 ? 1 : 0)}× achieved
    </small>
  );
}

/** The stream's 32-bit float turns 0.1 into 0.10000000149. */
function roundSpeed(speed: number | "max"): number | "max" {
  return speed === "max" ? speed : Number(speed.toPrecision(6));
}
