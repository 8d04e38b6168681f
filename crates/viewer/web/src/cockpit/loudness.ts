import { Signal } from "../signal";

const KEY = "theatrum.sound";

/** How loud the seat's sound is. It is remembered in this browser. */
class Loudness {
  readonly changed = new Signal();
  isOn = true;
  /** From 0 to 1. */
  volume = 0.5;

  constructor() {
    try {
      const { isOn, volume } = JSON.parse(localStorage.getItem(KEY) ?? "{}");
      this.isOn = isOn !== false;
      if (volume >= 0 && volume <= 1) this.volume = Number(volume);
    } catch {
      // Where storage is refused, a choice lasts as long as the page.
    }
  }

  set(isOn: boolean, volume = this.volume): void {
    this.isOn = isOn;
    this.volume = volume;
    this.changed.emit();
    try {
      localStorage.setItem(KEY, JSON.stringify({ isOn, volume }));
    } catch {
      // Likewise.
    }
  }
}

export const loudness = new Loudness();
