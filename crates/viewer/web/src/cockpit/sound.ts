// Engine and wind, made of noise and two oscillators.

import { clamp } from "../globe/space";
import type { Dashboard } from "./protocol";

/** Hertz, and loudness from 0 to 1. */
type Voice = [pitch: number, level: number];

export interface Mix {
  /** Noise below this pitch. */
  roar: Voice;
  /** Noise round this pitch. */
  wind: Voice;
  /** Pistons, or a propeller. */
  drone: Voice;
  /** A turbine. */
  whine: Voice;
  /** How often and how deeply blades chop the roar and the drone. */
  beat: Voice;
  horn: Voice;
}

const QUIET: Voice = [100, 0];
const GLIDE_SECONDS = 0.08;
const NOISE_SECONDS = 2;
const HEADROOM = 0.5;

export function mixOf({
  vehicle,
  flight,
  controls,
  speed,
  warnings,
  is_controlled,
  height,
}: Dashboard): Mix {
  const mix: Mix = {
    roar: QUIET,
    wind: QUIET,
    drone: QUIET,
    whine: QUIET,
    beat: [10, 0],
    horn: QUIET,
  };
  if (warnings.includes("destroyed") || vehicle === "person") return mix;
  const rush = clamp(speed / 250, 0, 1);
  mix.wind = [350 + 1400 * rush, 0.5 * rush];
  if (warnings.includes("stall")) mix.horn = [800, 0.12];
  if (warnings.includes("engine-out")) return mix;
  // Only the flight model tells what an autopilot does with the throttle.
  const cruise = { aeroplane: 150, helicopter: 60, ground: 20, boat: 15 }[vehicle];
  const power = flight?.power ?? (is_controlled ? controls.throttle : clamp(speed / cruise, 0, 1));
  if (vehicle === "helicopter") {
    const effort = height > 0.5 ? 0.8 + 0.2 * power : 0.5;
    return {
      ...mix,
      roar: [420, 0.8 * effort],
      drone: [44, 0.2],
      whine: [3400 * effort, 0.012],
      beat: [19 * effort, 0.85],
    };
  }
  if (flight?.is_jet ?? (vehicle === "aeroplane" && speed > 110)) {
    return {
      ...mix,
      roar: [180 + 620 * power, 0.3 + 0.7 * power],
      whine: [1500 + 2600 * power, 0.018],
    };
  }
  const [idle, full] = vehicle === "aeroplane" ? [32, 90] : [28, 75];
  const pitch = idle + (full - idle) * power;
  return {
    ...mix,
    roar: [160 + 240 * power, 0.25 + 0.25 * power],
    drone: [pitch, 0.16 + 0.2 * power],
    beat: [pitch / 4, 0.25],
  };
}

class Synthesiser {
  readonly context = new AudioContext();
  readonly master = new GainNode(this.context, { gain: 0 });
  readonly voices: Record<keyof Mix, [pitch: AudioParam, level: AudioParam]>;

  constructor() {
    const { context, master } = this;
    master.connect(context.destination);
    const chopped = new GainNode(context);
    chopped.connect(master);
    const buffer = context.createBuffer(1, context.sampleRate * NOISE_SECONDS, context.sampleRate);
    buffer.copyToChannel(
      Float32Array.from({ length: buffer.length }, () => Math.random() * 2 - 1),
      0,
    );
    const noise = new AudioBufferSourceNode(context, { buffer, loop: true });
    noise.start();
    const voice = (
      source: AudioNode,
      pitch: AudioParam,
      to: AudioNode | AudioParam,
    ): [AudioParam, AudioParam] => {
      const level = new GainNode(context, { gain: 0 });
      source.connect(level);
      if (to instanceof AudioParam) level.connect(to);
      else level.connect(to);
      return [pitch, level.gain];
    };
    const hiss = (type: BiquadFilterType, to: AudioNode) => {
      const filter = new BiquadFilterNode(context, { type, Q: 0.6 });
      noise.connect(filter);
      return voice(filter, filter.frequency, to);
    };
    const tone = (type: OscillatorType, to: AudioNode | AudioParam, cutOff = 6000) => {
      const oscillator = new OscillatorNode(context, { type, frequency: QUIET[0] });
      oscillator.start();
      const softened = oscillator.connect(new BiquadFilterNode(context, { frequency: cutOff }));
      return voice(softened, oscillator.frequency, to);
    };
    this.voices = {
      roar: hiss("lowpass", chopped),
      wind: hiss("bandpass", master),
      drone: tone("sawtooth", chopped, 500),
      whine: tone("sine", master),
      beat: tone("sawtooth", chopped.gain, 120),
      horn: tone("square", master, 2000),
    };
  }
}

/** It makes no audio context until there is something to hear. */
export class Sound {
  private synthesiser: Synthesiser | undefined;
  private isPlaying = false;

  /** Nothing is silence. */
  play(dashboard: Dashboard | undefined, view: string, volume: number): void {
    if (!dashboard && !this.isPlaying) return;
    // A browser allows sound only once its page has been touched.
    if (typeof AudioContext === "undefined" || navigator.userActivation?.hasBeenActive === false)
      return;
    this.isPlaying = dashboard !== undefined;
    this.synthesiser ??= new Synthesiser();
    const { context, master, voices } = this.synthesiser;
    const glide = (parameter: AudioParam, to: number) => {
      parameter.cancelScheduledValues(context.currentTime);
      parameter.setTargetAtTime(to, context.currentTime, GLIDE_SECONDS);
    };
    glide(master.gain, dashboard ? volume * HEADROOM * (view === "tower" ? 0.35 : 1) : 0);
    if (!dashboard) return;
    if (context.state === "suspended") context.resume().catch(() => {});
    for (const [name, [pitch, level]] of Object.entries(mixOf(dashboard))) {
      const parameters = voices[name as keyof Mix];
      glide(parameters[0], pitch);
      glide(parameters[1], level);
    }
  }
}
