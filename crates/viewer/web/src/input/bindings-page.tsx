import { useEffect, useState } from "preact/hooks";
import { useSignals } from "../ui/hooks";
import { BindingRow } from "./binding-row";
import { catchInput } from "./catching";
import { input } from "./index";
import { type Action, type Binding, type Context, DEVICES, type Device, plain } from "./maps";
import "./bindings.css";

const CONTEXTS: Record<Context, string> = {
  aircraft: "Aircraft",
  vehicle: "Vehicles and boats",
  screen: "Menus and general",
};
const DEVICE_TITLES: Record<Device, string> = {
  keyboard: "Keyboard",
  mouse: "Mouse",
  gamepad: "Gamepad",
  joystick: "Joystick",
};
const BARS_MS = 50;
const NEW_AXIS = { dead_zone: 0.05, curve: 0.3 };

/** Shows the input maps, and saves each change at once. It fills its parent's width. */
export function BindingsPage() {
  const { maps, devices } = input;
  const [context, setContext] = useState<Context>(input.seat ?? "aircraft");
  const [chosen, setDevice] = useState<Device>(devices.pads[0]?.device ?? "keyboard");
  const [awaited, setAwaited] = useState<Action>();
  const [failure, setFailure] = useState<string>();
  // The mouse works a menu as it works any page.
  const offered = DEVICES.filter((each) => each !== "mouse" || context !== "screen");
  const device = offered.includes(chosen) ? chosen : "keyboard";
  const pads = devices.pads.filter((pad) => pad.device === device);
  useSignals([input.changed]);
  useSignals(
    [{ listen: (heard) => input.ticked.listen(() => devices.pads[0] && heard(0)) }],
    BARS_MS,
  );

  const attempt = (work: Promise<void>) =>
    work.then(
      () => setFailure(undefined),
      (error: Error) => setFailure(error.message),
    );
  const save = (action: Action, bindings: Binding[]) =>
    attempt(maps.bind(context, device, action.name, bindings));
  useEffect(() => void attempt(maps.load()), []);
  useEffect(() => {
    if (!awaited) return;
    return catchInput(input, device, awaited.is_axis, (name, pad) => {
      setAwaited(undefined);
      if (!name) return;
      const old = maps.bindings(context, device, awaited.name);
      const isOneOfSeveral = devices.pads.filter((each) => each.device === device).length > 1;
      const only = isOneOfSeveral ? pad?.name : undefined;
      const others = old.filter((each) => each.input !== name || each.only !== only);
      if (awaited.is_axis)
        save(awaited, [{ ...plain(name), ...NEW_AXIS, ...old[0], input: name, only }]);
      else save(awaited, [...others, { ...plain(name), only }]);
    });
  }, [awaited]);

  const tabs = <T extends string>(
    label: string,
    all: T[],
    titles: Record<T, string>,
    now: T,
    set: (to: T) => void,
  ) => (
    <fieldset class="button-group" aria-label={label}>
      {all.map((each) => (
        <button
          key={each}
          type="button"
          aria-pressed={each === now}
          onClick={() => {
            setAwaited(undefined);
            set(each);
          }}
        >
          {titles[each]}
        </button>
      ))}
    </fieldset>
  );
  const map = maps.of(context);
  const faults = map?.faults ?? [];
  const actions = map?.actions.filter(({ is_axis }) => !is_axis || device !== "keyboard") ?? [];
  return (
    <section class="bindings" aria-label="Controls" data-device={device}>
      <header>
        {tabs("Context", Object.keys(CONTEXTS) as Context[], CONTEXTS, context, setContext)}
        {tabs("Device", offered, DEVICE_TITLES, device, setDevice)}
      </header>
      {device === "mouse" && (
        <p>These work once {input.labelOf("mouse-stick")} has made the mouse a stick.</p>
      )}
      {(device === "gamepad" || device === "joystick") && (
        <p>
          {pads.length > 0
            ? `Connected: ${pads.map(({ name }) => name).join("; ")}`
            : `No ${device} is connected. A browser shows one once a button on it is pressed.`}
        </p>
      )}
      {faults.length > 0 && (
        <div class="faults" role="alert">
          <p>Your file has a fault, so the shipped map is in use. Mend the file, or reset it.</p>
          <pre>{faults.map(({ report }) => report).join("\n\n")}</pre>
        </div>
      )}
      {failure && (
        <p class="faults" role="alert">
          {failure}
        </p>
      )}
      <div class="rows">
        {actions.map((action) => (
          <BindingRow
            key={action.name}
            context={context}
            device={device}
            action={action}
            isLocked={faults.length > 0}
            isListening={awaited?.name === action.name}
            onListen={() => setAwaited(awaited?.name === action.name ? undefined : action)}
            onChange={(bindings) => save(action, bindings)}
          />
        ))}
      </div>
      <footer>
        <small role="status">
          {map?.backup
            ? `Your old file is kept as ${map.backup}`
            : map?.file && `Saved in ${map.file}`}
        </small>
        <button type="button" class="push" onClick={() => attempt(maps.reset(context))}>
          Reset to shipped
        </button>
      </footer>
    </section>
  );
}
