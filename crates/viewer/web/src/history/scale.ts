// The arithmetic of a time axis.

import type { Mark, StrengthPoint, Timeline } from "./api";

export interface Span {
  from: number;
  to: number;
}

/** An event is gone to this many seconds early, so that it can be seen to happen. */
export const LEAD_IN = 2;
const ROUND_SECONDS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21_600];
const DAY = 86_400;
const SHORTEST_LIVE_SPAN = 60;
/** A second press goes on to the stop before, although the clock has run a little. */
const NEAR_SECONDS = 0.75;
/** The later outranks the earlier. */
const WEIGHTY_EVENTS = ["damaged", "signal", "ended", "fired", "detected", "destroyed"];

function roundStep(least: number): number {
  return (
    ROUND_SECONDS.find((step) => step >= least) ?? DAY * 2 ** Math.ceil(Math.log2(least / DAY))
  );
}

/** A live run's grows in round steps, so that marks stay still under the pointer. */
export function spanOf({ is_replay, start, end, branches }: Timeline, now: number): Span {
  if (is_replay) return { from: start, to: Math.max(end, start + 1e-3) };
  const latest = Math.max(now * 1.02, SHORTEST_LIVE_SPAN, ...branches.map((branch) => branch.end));
  const step = roundStep(latest / 4);
  return { from: 0, to: Math.ceil(latest / step) * step };
}

/** From 0 to 1. */
export function shareOf({ from, to }: Span, time: number): number {
  return Math.min(Math.max((time - from) / (to - from), 0), 1);
}

export function timeAt({ from, to }: Span, share: number): number {
  return from + (to - from) * Math.min(Math.max(share, 0), 1);
}

/** About `most` round times at most. */
export function ticksOf({ from, to }: Span, most: number): number[] {
  const step = roundStep((to - from) / Math.max(most, 1));
  const first = Math.ceil(from / step);
  return Array.from({ length: Math.floor(to / step) - first + 1 }, (_, at) => (first + at) * step);
}

/** Marks that are under one `count`th of the span from a weightier one are gathered under it. */
export function clusters(marks: Mark[], span: Span, count: number) {
  const weight = ({ event }: Mark) => WEIGHTY_EVENTS.indexOf(event);
  const gap = (span.to - span.from) / count;
  const found: { chief: Mark; marks: Mark[] }[] = [];
  for (const mark of [...marks].sort((a, b) => weight(b) - weight(a))) {
    const near = found.find(({ chief }) => Math.abs(chief.time - mark.time) < gap);
    if (near) near.marks.push(mark);
    else found.push({ chief: mark, marks: [mark] });
  }
  for (const cluster of found) cluster.marks.sort((a, b) => a.time - b.time);
  return found.sort((a, b) => a.chief.time - b.chief.time);
}

/** The nearest of the times that lies that way. */
export function nextStop(times: number[], now: number, way: -1 | 1): number | undefined {
  const ahead = times.filter((time) => (time - now) * way > NEAR_SECONDS);
  return ahead.sort((a, b) => (a - b) * way)[0];
}

export function strengthAt(points: StrengthPoint[], time: number): StrengthPoint {
  return points.filter(([from]) => from <= time).at(-1) ?? points[0] ?? [time, 0, 0, 0];
}

/** As `2:03`, or `1:02:03` from an hour on. */
export function shortTime(seconds: number): string {
  const whole = Math.max(Math.floor(seconds + 1e-6), 0);
  const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
  const two = (part: number) => `${part}`.padStart(2, "0");
  return `${hours > 0 ? `${hours}:${two(minutes)}` : minutes}:${two(whole % 60)}`;
}

/** As it is written within a sentence. */
export function branchName(number: number): string {
  return number === 1 ? "the original" : `branch ${number}`;
}

export function branchTitle(number: number): string {
  return number === 1 ? "Original" : `Branch ${number}`;
}
