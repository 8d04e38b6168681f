import { input } from "./index";
import type { Action, Binding, Context, Device } from "./maps";
import { labelOfInput } from "./names";
import { shapeAxis, shapeLever } from "./shaping";

interface Props {
  context: Context;
  device: Device;
  action: Action;
  isLocked: boolean;
  /** Whether it waits for a press. */
  isListening: boolean;
  onListen(): void;
  onChange(bindings: Binding[]): void;
}

/** One action's bindings on one device. */
export function BindingRow(props: Props) {
  const { context, device, action, isLocked, isListening, onListen, onChange } = props;
  const bindings = input.maps.bindings(context, device, action.name);
  const replace = (old: Binding, ...by: Binding[]) =>
    onChange(bindings.flatMap((each) => (each === old ? by : [each])));
  const asked =
    device === "keyboard" ? "Press a key" : action.is_axis ? "Move an axis" : "Press a button";
  return (
    <fieldset class="binding-row" aria-label={action.title} disabled={isLocked}>
      <span>{action.title}</span>
      <div>
        {bindings.map((binding, index) => {
          const label = labelOfInput(device, binding.input);
          const conflicts = input.maps.conflicts(context, device, action.name, binding);
          return (
            <div key={index} class="binding">
              <button
                type="button"
                class="bound"
                aria-label={`Remove ${label}`}
                title={binding.only ? `Remove it. It is on ${binding.only}` : "Remove it"}
                onClick={() => replace(binding)}
              >
                {label}
              </button>
              {action.is_axis && (
                <Shape
                  device={device}
                  binding={binding}
                  isLever={action.name === "throttle"}
                  onChange={(changed) => replace(binding, changed)}
                />
              )}
              {conflicts.length > 0 && <small class="warning">Also: {conflicts.join(", ")}</small>}
            </div>
          );
        })}
      </div>
      <button type="button" class="push" aria-pressed={isListening} onClick={onListen}>
        {isListening ? `${asked}…` : action.is_axis && bindings.length > 0 ? "Change" : "Add"}
      </button>
    </fieldset>
  );
}

interface ShapeProps {
  device: Device;
  binding: Binding;
  isLever: boolean;
  onChange(binding: Binding): void;
}

function Shape({ device, binding, isLever, onChange }: ShapeProps) {
  const position = input.devices.position(device, binding);
  const value = position === undefined ? 0 : (isLever ? shapeLever : shapeAxis)(position, binding);
  const [from, to] = isLever ? [0, value] : [0.5, 0.5 + value / 2];
  const slider = (title: string, key: "dead_zone" | "curve", most: number) => (
    <label>
      {title}
      <input
        type="range"
        max={most}
        step={0.01}
        // The page is drawn again and again, which must not drag the thumb back.
        key={binding[key]}
        defaultValue={`${binding[key]}`}
        onChange={({ currentTarget }) =>
          onChange({ ...binding, [key]: currentTarget.valueAsNumber })
        }
      />
      <output>{Math.round(binding[key] * 100)}%</output>
    </label>
  );
  return (
    <>
      {device !== "mouse" && (
        <span class="axis-bar" data-value={value.toFixed(2)}>
          <i
            style={{ left: `${Math.min(from, to) * 100}%`, width: `${Math.abs(to - from) * 100}%` }}
          />
        </span>
      )}
      {slider("Dead zone", "dead_zone", Math.max(0.5, binding.dead_zone))}
      {slider("Curve", "curve", 1)}
      <label>
        <input
          type="checkbox"
          checked={binding.invert}
          onChange={() => onChange({ ...binding, invert: !binding.invert })}
        />
        Invert
      </label>
    </>
  );
}
