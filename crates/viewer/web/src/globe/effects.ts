// Shots, explosions and smoke. Each is a function of simulated time, so a pause freezes it.

import type { Place as Reported } from "../stream/protocol";
import type { Detonation, Effect, Fire } from "../stream/traits";
import type { Body } from "./body";
import type { Picture } from "./picture";
import {
  along,
  clamp,
  distance,
  geocentric,
  levelPose,
  type Place,
  scatter,
  subtract,
  unit,
  type Vec,
  within,
} from "./space";

const MOST_EFFECTS = 400;
const BLAST_SECONDS = 9;
const GRAVITY = 9.81;
const [FLAME, FLASH, SOOT, DUST] = [0xff7a1e, 0xffe6a8, 0x2c2a29, 0xa2937a];
/** Metres a second to the north and to the west. It only makes smoke lean. */
const BREEZE = [0.9, -1.5] as const;

/** The shots and detonations that can still be seen. */
export class Effects {
  private recent: Effect[] = [];

  add(effect: Effect): void {
    if (this.recent.push(effect) > MOST_EFFECTS) this.recent.shift();
  }

  clear(): void {
    this.recent = [];
  }

  draw(picture: Picture, radius: number): void {
    this.recent = this.recent.filter((effect) => picture.time - effect.time < lifetime(effect));
    for (const effect of this.recent) {
      const start = surfaced(picture, effect.kind === "fire" ? effect.from : effect.at);
      if (picture.time < effect.time || distance(geocentric(start), picture.view.eye) > radius)
        continue;
      if (effect.kind === "fire") drawShot(picture, effect, start);
      else drawBlast(picture, effect, start);
    }
  }
}

function flightTime({ from, to, speed, is_guided }: Fire): number {
  const range = distance(
    geocentric([from[0], from[1], from[2] ?? 0]),
    geocentric([to[0], to[1], to[2] ?? 0]),
  );
  return is_guided ? 0 : Math.min(range / (speed > 0 ? speed : 900), 120);
}

function lifetime(effect: Effect): number {
  return effect.kind === "fire" ? Math.max(flightTime(effect), 2.5) : BLAST_SECONDS;
}

function surfaced({ terrain }: Picture, [latitude, longitude, altitude = 0]: Reported): Place {
  return [latitude, longitude, Math.max(altitude, terrain.heightAt(latitude, longitude) + 0.8)];
}

/** Fire is made large enough to be seen from afar. */
function atLeast(picture: Picture, at: Vec, radius: number, pixels: number): number {
  return Math.max(radius, pixels / picture.view.pixelsPerMetre(at));
}

function drawShot(picture: Picture, fire: Fire, start: Place): void {
  const age = picture.time - fire.time;
  const shooter = picture.bodyOf(fire.shooter);
  const to = geocentric(surfaced(picture, fire.to));
  const { origin, z: up } = levelPose(start);
  const aim = unit(subtract(to, origin));
  const size = clamp((shooter?.radius ?? 3) * 0.35, 0.15, 2.5);
  const centre = shooter?.object.clamped
    ? along(shooter.pose.origin, up, Math.min(shooter.top * 0.6, 5))
    : origin;
  const from = along(centre, aim, size * 3.2);
  const seed = Math.round(fire.time * 97 + start[0] * 1e5);
  if (age < 0.25)
    picture.puff(from, atLeast(picture, from, size, 3.5), FLASH, 1 - age * 3, 1, seed);
  picture.puff(
    along(from, aim, age * size),
    size * (0.7 + age),
    0xc9c4ba,
    0.5 - age * 0.2,
    0,
    seed,
  );

  const flight = flightTime(fire);
  if (age >= flight) return;
  const at = (seconds: number) => {
    const arc = (GRAVITY * seconds * (flight - seconds)) / 2;
    return along(along(from, subtract(to, from), seconds / flight), up, arc);
  };
  const [tail, head] = [at(Math.max(age - 0.14, 0)), at(age)];
  picture.line(tail, head, { colour: FLAME, opacity: 0.45, width: 4.5 });
  picture.line(tail, head, { colour: FLASH, opacity: 1, width: 1.6 });
  picture.puff(head, atLeast(picture, head, 0.3, 3), FLAME, 1, 1, seed);
}

function drawBlast(picture: Picture, { time, blast, hit }: Detonation, place: Place): void {
  const age = picture.time - time;
  const level = levelPose(place);
  const size = clamp(blast / 5, hit ? 3.5 : 1.5, 30);
  const seed = Math.round(time * 131 + place[1] * 1e5);
  const grown = 1 - Math.exp(-age * 4);
  const fade = 1 - age / BLAST_SECONDS;
  if (age < 0.3)
    picture.puff(
      level.origin,
      atLeast(picture, level.origin, size * 2.2, 9),
      FLASH,
      1 - age * 3,
      1,
      seed,
    );
  for (let index = 0; index < 10; index++) {
    const pick = (salt: number) => scatter(seed + index * 7 + salt);
    const [north, west, up] = [
      (pick(0) - 0.5) * 1.8 * size,
      (pick(1) - 0.5) * 1.8 * size,
      (0.3 + pick(2) * 1.3) * size,
    ];
    const drifted: Vec = [
      north * grown + BREEZE[0] * age,
      west * grown + BREEZE[1] * age,
      up * (grown + age * 0.2),
    ];
    const colour = hit || index % 3 === 0 ? SOOT : DUST;
    picture.puff(
      within(level, drifted),
      size * (0.7 * grown + age * 0.12),
      colour,
      0.75 * fade * fade,
      0,
      seed + index,
    );
    const ball = within(level, [north * grown * 0.7, west * grown * 0.7, up * grown * 0.7]);
    picture.puff(
      ball,
      atLeast(picture, ball, size * 0.8 * grown, 3),
      FLAME,
      1 - age / (0.6 + pick(3)),
      1,
      seed + index,
    );
  }
}

/** A column of smoke, with flames at its foot if the body is destroyed. */
export function drawBurning(picture: Picture, body: Body, isDestroyed: boolean): void {
  const size = clamp(body.radius * 0.3, 1, 7) * (isDestroyed ? 1 : 0.55);
  const level = levelPose(body.place);
  const foot = Math.min(body.top * 0.5, 8);
  const pixels = picture.view.pixelsPerMetre(level.origin) * size;
  const [count, seconds] = [pixels > 1.5 ? 30 : 12, isDestroyed ? 26 : 10];
  const seed = body.object.slot * 101;
  // Smoke is left behind by whatever still moves.
  const wake = Math.min(body.speed, 30);
  for (let index = 0; index < count; index++) {
    const phase = ((picture.time / seconds + index / count + scatter(seed)) % 1) ** 1.5;
    const age = phase * seconds;
    const wander = (salt: number) =>
      (scatter(seed + index * 3 + salt) - 0.5) * size * (0.6 + phase * 7);
    const drift = phase * age * 1.6;
    const at = within(level, [
      BREEZE[0] * drift + wander(1),
      BREEZE[1] * drift + wander(2),
      foot + age * (1.6 + size),
    ]);
    const opacity = Math.min(phase * 60, 1) * (1 - phase) ** 1.2 * (isDestroyed ? 0.8 : 0.45);
    const colour = isDestroyed && phase < 0.45 ? SOOT : 0x55524f;
    picture.puff(
      along(at, body.pose.x, -wake * age),
      size * (1.1 + phase * 9),
      colour,
      opacity,
      0,
      seed + index,
    );
  }
  for (let index = 0; isDestroyed && index < 6; index++) {
    const phase = (picture.time * 1.3 + index / 6 + scatter(seed)) % 1;
    const wander = (salt: number) =>
      (scatter(seed + index * 5 + salt) - 0.5) * size * 1.2 * (1 - phase);
    const at = within(level, [wander(1), wander(2), foot + phase * size * 1.9]);
    picture.puff(
      at,
      atLeast(picture, at, size * (0.95 - phase * 0.55), 1.6),
      FLAME,
      Math.sin(phase * Math.PI),
      1,
      seed + index,
    );
  }
}

/** Foam behind a ship, or dust behind a vehicle. */
export function drawWake(picture: Picture, { floor, radius, speed, isAfloat }: Body): void {
  const count = isAfloat ? 75 : 8;
  for (let index = 0; index < count; index++) {
    const phase = (picture.time / (isAfloat ? 14 : 2.5) + index / count) % 1;
    const fade = Math.min(phase * 25, 1) * (1 - phase) * clamp(speed / 9, 0, 1);
    const side = (index % 3) - 1;
    if (isAfloat) {
      // Two arms spread from the bow, and the screws churn a third from the stern.
      const ahead = side ? 0.9 - phase * 4 : -0.85 - phase * 5;
      const at = within(floor, [radius * ahead, side * radius * (0.07 + phase * 0.8), 0.1]);
      picture.foam(
        at,
        radius * (side ? 0.13 + phase * 0.14 : 0.22 + phase * 0.2),
        fade * (side ? 0.6 : 0.85),
        index,
      );
    } else {
      const at = within(floor, [-3.5 - phase * speed * 2, side * 1.2, 0.7 + phase * 2]);
      picture.puff(at, 0.9 + phase * 2.6, DUST, fade * 0.35, 0, index);
    }
  }
}
