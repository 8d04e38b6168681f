import type { Binding } from "./maps";

type Shape = Omit<Binding, "input">;

const bend = (travel: number, curve: number) => (1 - curve) * travel + curve * travel ** 3;
const share = (value: number) => Math.min(Math.max(value, 0), 1);

/** An axis that centres, from -1 to 1. It leaves the dead zone with no jump, and reaches the stop. */
export function shapeAxis(raw: number, { dead_zone, curve, invert }: Shape): number {
  const travel = bend(share((Math.abs(raw) - dead_zone) / (1 - dead_zone)), curve);
  return travel === 0 || raw < 0 === invert ? travel : -travel;
}

/** An axis from -1 to 1 as a lever from 0 to 1, whose dead zone is shared between its two ends. */
export function shapeLever(raw: number, { dead_zone, curve, invert }: Shape): number {
  return bend(share((((invert ? -raw : raw) + 1) / 2 - dead_zone / 2) / (1 - dead_zone)), curve);
}

/** Where keys have moved a stick after some seconds. It returns to the centre at its own rate. */
export function ease(
  from: number,
  to: number,
  seconds: number,
  ramps: { stick: number; centre: number },
): number {
  const nearest = from * to > 0 ? Math.sign(from) * Math.min(Math.abs(from), Math.abs(to)) : 0;
  const inward = Math.abs(from - nearest) * ramps.centre;
  if (seconds < inward) return from + ((nearest - from) * seconds) / inward;
  const outward = Math.abs(to - nearest) * ramps.stick;
  const left = seconds - inward;
  return left < outward ? nearest + ((to - nearest) * left) / outward : to;
}
