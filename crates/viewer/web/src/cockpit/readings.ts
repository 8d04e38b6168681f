// What the instruments say, as text and numbers.

import type { Body } from "../globe/body";
import type { Vec } from "../globe/space";
import { type Dashboard, flies, type Vehicle } from "./protocol";

/** What a ride adds to a picture of its vehicle. */
export interface SeatPicture {
  id: string;
  dashboard: Dashboard;
  /** Geocentric. */
  velocity: Vec;
  isHeld: boolean;
  isMouseStick: boolean;
}

/** A bar if it has a share. */
export interface Gauge {
  title: string;
  text: string;
  share?: number;
  tone?: "off" | "caution";
}

export interface Readings {
  vehicle: Vehicle;
  speed: number;
  speedUnit: string;
  /** Feet. */
  altitude: number;
  underSpeed: string[];
  underAltitude: string[];
  gauges: Gauge[];
  warnings: string[];
}

const KNOTS = 3600 / 1852;
const FEET = 1 / 0.3048;
/** As a radio altimeter, it reads only so high. */
const HIGHEST_HEIGHT_FEET = 5000;
const MOST_ROUNDS = 3;
const LONGEST_TITLE = 11;

const percent = (share: number) => `${Math.round(share * 100)}%`;
const fixed = (value: number, decimals: number) =>
  (Number(value.toFixed(decimals)) || 0).toFixed(decimals);

function vehicleOf({ object, isAfloat }: Body): Vehicle {
  if (/^1:2:\d+:2[0-5]:/.test(object.type)) return "helicopter";
  if (object.type.startsWith("1:2:")) return "aeroplane";
  if (object.type.startsWith("3:")) return "person";
  return isAfloat ? "boat" : "ground";
}

/** Without a dashboard, there is only what the stream tells of any object. */
export function readingsOf(body: Body, dashboard: Dashboard | undefined): Readings {
  const vehicle = dashboard?.vehicle ?? vehicleOf(body);
  const usesKnots = flies(vehicle) || vehicle === "boat";
  const { flight, climb } = dashboard ?? {};
  const height = (dashboard?.height ?? body.height) * FEET;
  const rate = Math.round(((climb ?? 0) * FEET * 60) / 50) * 50;
  return {
    vehicle,
    speed: (dashboard?.speed ?? body.speed) * (usesKnots ? KNOTS : 3.6),
    speedUnit: usesKnots ? "kt" : "km/h",
    altitude: (dashboard?.altitude ?? body.place[2]) * FEET,
    underSpeed: flight
      ? [
          `G ${fixed(flight.load, 1)}`,
          ...(flight.on_ground ? [] : [`α ${fixed(flight.angle_of_attack, 1)}`]),
          ...(flight.is_jet && !flight.on_ground ? [`M ${fixed(flight.mach, 2)}`] : []),
        ]
      : [],
    underAltitude: [
      ...(height < HIGHEST_HEIGHT_FEET ? [`${fixed(height, 0)} AGL`] : []),
      ...(dashboard ? [`${rate > 0 ? "+" : ""}${fixed(rate, 0)} /min`] : []),
    ],
    gauges: dashboard ? gaugesOf(dashboard) : [],
    warnings: dashboard?.warnings.map((name) => name.replace("-", " ").toUpperCase()) ?? [],
  };
}

function gaugesOf({
  controls,
  flight,
  fuel,
  stores,
  rounds,
  is_controlled,
  warnings,
}: Dashboard): Gauge[] {
  const bar = (title: string, share: number): Gauge => ({ title, text: percent(share), share });
  const gauges: Gauge[] = [];
  // Only the flight model tells what an autopilot does with the controls.
  if (flight || is_controlled) gauges.push(bar("THROTTLE", controls.throttle));
  if (flight) {
    const { gear, flaps } = flight;
    const trim = Math.round(controls.trim * 100) || 0;
    gauges.push(
      gear > 0 && gear < 1
        ? { title: "GEAR", text: "MOVING", tone: "caution" }
        : { title: "GEAR", text: gear ? "DOWN" : "UP", tone: gear ? undefined : "off" },
      { ...bar("FLAPS", flaps), ...(flaps === 0 && { text: "UP", tone: "off" }) },
      { title: "TRIM", text: `${trim > 0 ? "+" : ""}${trim}` },
    );
  }
  if (flight || is_controlled) {
    const isOn = controls.brake > 0;
    gauges.push({ title: "BRAKE", text: isOn ? "ON" : "OFF", tone: isOn ? "caution" : "off" });
  }
  if (fuel !== null)
    gauges.push({
      ...bar("FUEL", fuel),
      tone: warnings.includes("low-fuel") ? "caution" : undefined,
    });
  for (const [name, count] of [
    ...rounds.slice(0, MOST_ROUNDS),
    ...(stores ? [["stores", stores] as const] : []),
  ]) {
    const short = name.length > LONGEST_TITLE ? (name.split("-").at(-1) ?? name) : name;
    const title = short.slice(0, LONGEST_TITLE).toUpperCase();
    gauges.push({ title, text: fixed(count, 0), tone: count ? undefined : "off" });
  }
  return gauges;
}
