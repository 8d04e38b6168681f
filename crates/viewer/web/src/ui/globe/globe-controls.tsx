import { useState } from "preact/hooks";
import { attitudeOf, CAMERA_MODES } from "../../globe/camera";
import type { Director } from "../../globe/director";
import { LAYERS, type Layer } from "../../globe/picture";
import { faultInTemplate } from "../../globe/terrain/imagery";
import { imageryChoice } from "../../globe/terrain/imagery-choice";
import type { Session } from "../../session";
import { useSignals } from "../hooks";
import { chooseCamera } from "./camera-keys";
import type { GlobeHost } from "./globe-host";

const CAMERAS: Record<(typeof CAMERA_MODES)[number], [title: string, hint: string]> = {
  orbit: ["Orbit", "Drag to move, Shift-drag to turn, and use the wheel to zoom"],
  follow: ["Follow", "Stay behind the selected object"],
  "first-person": ["First person", "Look out of the selected object"],
  free: ["Free", "Fly with W, A, S, D, Q and E, and drag to look"],
};

const LAYER_TITLES: Record<Layer, string> = {
  sky: "Sky",
  terrain: "Terrain",
  statics: "Statics",
  moving: "Moving objects",
  cockpit: "Cockpit",
};

export function GlobeControls({ session, host }: { session: Session; host: GlobeHost }) {
  const { director, view } = host;
  useSignals([director.settingsChanged]);
  const [isOpen, setOpen] = useState(false);
  return (
    <div class="globe-controls">
      {isOpen && <Layers host={host} />}
      <fieldset class="button-group" aria-label="Camera">
        {CAMERA_MODES.map((mode) => (
          <button
            key={mode}
            type="button"
            title={`${CAMERAS[mode][1]} (G)`}
            aria-pressed={director.camera.mode === mode}
            onClick={() => chooseCamera(session, view, mode)}
          >
            {CAMERAS[mode][0]}
          </button>
        ))}
      </fieldset>
      <div class="button-group">
        <button type="button" aria-pressed={isOpen} onClick={() => setOpen(!isOpen)}>
          Layers
        </button>
        <Compass director={director} />
      </div>
    </div>
  );
}

function Compass({ director }: { director: Director }) {
  useSignals([director.moved], 60);
  const { heading } = attitudeOf(director.view.pose);
  const faceNorth = () => {
    director.camera.turn(-heading, 0);
    director.look();
  };
  return (
    <button
      type="button"
      class="icon-button compass"
      aria-label="Face north"
      title="Face north"
      onClick={faceNorth}
    >
      <svg viewBox="0 0 16 16" aria-hidden="true" style={{ rotate: `${-heading}deg` }}>
        <path d="M8 0l3.5 8h-7z" fill="#ff6b5e" />
        <path d="M8 16l3.5-8h-7z" fill="currentColor" />
      </svg>
    </button>
  );
}

function Layers({ host }: { host: GlobeHost }) {
  const { director } = host;
  const [fault, setFault] = useState<string>();
  const setImagery = (template: string) => {
    const found = template ? faultInTemplate(template) : undefined;
    setFault(found);
    if (!found) imageryChoice.choose(template);
  };
  return (
    <fieldset class="globe-layers" aria-label="Layers">
      {LAYERS.map((layer) => (
        <label key={layer}>
          <input
            type="checkbox"
            checked={director.layers.has(layer)}
            onChange={() => director.toggleLayer(layer)}
          />
          {LAYER_TITLES[layer]}
        </label>
      ))}
      <label class="imagery">
        Imagery (XYZ address)
        <input
          type="text"
          spellcheck={false}
          placeholder="https://…/{z}/{x}/{y}.png"
          defaultValue={host.imagery?.template ?? ""}
          onChange={({ currentTarget }) => setImagery(currentTarget.value.trim())}
        />
        <small class={fault && "warning"} role={fault ? "alert" : undefined}>
          {fault ?? "Empty for none. This browser fetches the tiles, on their owner's terms."}
        </small>
      </label>
    </fieldset>
  );
}
