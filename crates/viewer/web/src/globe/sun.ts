import { RADIANS, type Vec } from "./space";

const J2000_MS = Date.UTC(2000, 0, 1, 12);
const DAY_MS = 86_400_000;

/** The geocentric direction of the sun at a Unix time, good to about a hundredth of a degree. */
export function sunDirection(unixMs: number): Vec {
  const days = (unixMs - J2000_MS) / DAY_MS;
  const anomaly = (357.528 + 0.9856003 * days) * RADIANS;
  const centre = 1.915 * Math.sin(anomaly) + 0.02 * Math.sin(2 * anomaly);
  const longitude = (280.46 + 0.9856474 * days + centre) * RADIANS;
  const tilt = (23.439 - 4e-7 * days) * RADIANS;
  const sidereal = (280.46061837 + 360.98564736629 * days) * RADIANS;
  const [x, y] = [Math.cos(longitude), Math.cos(tilt) * Math.sin(longitude)];
  return [
    x * Math.cos(sidereal) + y * Math.sin(sidereal),
    y * Math.cos(sidereal) - x * Math.sin(sidereal),
    Math.sin(tilt) * Math.sin(longitude),
  ];
}
