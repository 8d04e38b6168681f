import { useSignals } from "../ui/hooks";
import { loudness } from "./loudness";
import "./sound-setting.css";

export function SoundSetting() {
  useSignals([loudness.changed]);
  const { isOn, volume } = loudness;
  return (
    <fieldset class="sound-setting" aria-label="Sound">
      <label>
        <input type="checkbox" checked={isOn} onChange={() => loudness.set(!isOn)} />
        Engine and wind sound
      </label>
      <input
        type="range"
        aria-label="Volume"
        max={1}
        step={0.05}
        value={volume}
        disabled={!isOn}
        onInput={({ currentTarget }) => loudness.set(true, currentTarget.valueAsNumber)}
      />
    </fieldset>
  );
}
