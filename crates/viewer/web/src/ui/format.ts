import type { LatLon } from "../stream/protocol";

/** Hours, minutes and seconds, as `01:02:03`. Hours go past 24. */
export function formatElapsed(seconds: number): string {
  // A sum of fixed steps can fall just short of a whole second.
  const whole = Math.floor(seconds + 1e-6);
  const parts = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60, whole % 60];
  return parts.map((part) => `${part}`.padStart(2, "0")).join(":");
}

/** The scenario's date and time in UTC, `seconds` after its start. */
export function scenarioTime(start: string, seconds: number): { date: string; time: string } {
  const moment = new Date(Date.parse(start) + Math.round(seconds * 1000));
  if (Number.isNaN(moment.getTime())) return { date: "", time: "--:--:--" };
  const [date = "", time = ""] = moment.toISOString().split("T");
  return { date, time: time.slice(0, 8) };
}

export function formatPosition([latitude, longitude]: LatLon, decimals = 5): string {
  const part = (degrees: number, sides: string) =>
    `${Math.abs(degrees).toFixed(decimals)}°${sides.charAt(degrees < 0 ? 1 : 0)}`;
  return `${part(latitude, "NS")} ${part(longitude, "EW")}`;
}

/** With a fixed number of decimals, and never `-0`. */
export function formatFixed(value: number, decimals: number): string {
  return (Number(value.toFixed(decimals)) + 0).toFixed(decimals);
}

/** A JSON value that is neither an array nor a table. */
export function formatScalar(value: unknown): string {
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value !== "number") return value === "" ? '""' : `${value ?? "none"}`;
  const size = Math.abs(value);
  if (size > Number.MAX_SAFE_INTEGER) return Number(value.toPrecision(7)).toExponential();
  if (size < 1e6) return `${Number(value.toPrecision(size < 1 ? 4 : 7))}`;
  // Grouped by narrow spaces, because commas part the items of a list.
  return Math.round(value).toLocaleString("en").replaceAll(",", "\u202f");
}

/** The longest round distance that fits in `mostPixels`. */
export function scaleBar(metresPerPixel: number, mostPixels: number) {
  const most = metresPerPixel * mostPixels;
  const power = 10 ** Math.floor(Math.log10(most));
  const metres = power * ([5, 2].find((digit) => digit * power <= most) ?? 1);
  const [size, unit] =
    metres >= 1000
      ? [1000, "km"]
      : metres >= 1
        ? [1, "m"]
        : metres >= 0.01
          ? [0.01, "cm"]
          : [0.001, "mm"];
  const text = `${Number((metres / size).toPrecision(1))} ${unit}`;
  return { text, pixels: metres / metresPerPixel };
}

/** Turns a key such as `max_speed` or `task-started` into words. */
export function words(key: string): string {
  return key.replaceAll(/[-_]/g, " ");
}

export function formatDistance(metres: number): string {
  if (metres > 0 && metres < 0.9995) return `${(metres * 100).toFixed(1)} cm`;
  if (metres < 999.5) return `${metres.toFixed(metres < 10 ? 1 : 0)} m`;
  return `${(metres / 1000).toFixed(metres < 10_000 ? 2 : metres < 1e6 ? 1 : 0)} km`;
}

/** Parts a reference such as `32TLP5487637205` into zone, square, easting and northing. */
export function formatMgrs(reference: string): string {
  const [, zone, square, digits = ""] = /^(\d*[A-Z])([A-Z]{2})(\d*)$/.exec(reference) ?? [];
  if (!zone) return reference;
  return [zone, square, digits.slice(0, digits.length / 2), digits.slice(digits.length / 2)].join(
    " ",
  );
}

export function capitalized(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
