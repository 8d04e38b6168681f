// The routes and commands of a run's past, as docs/http.md describes them.

import { request } from "../stream/api";
import type { Damage } from "../stream/protocol";

export interface Party {
  id: string;
  name: string;
  force: string;
}

export interface Mark {
  time: number;
  event: string;
  object?: Party;
  other?: Party;
  task?: string;
  reason?: string;
}

export interface Bookmark {
  name: string;
  time: number;
}

export interface Branch {
  number: number;
  from: number;
  start: number;
  end: number;
}

export interface Timeline {
  is_replay: boolean;
  start: number;
  end: number;
  time: number;
  refusal: { error: string; remedy: string } | null;
  note: string | null;
  bookmarks: Bookmark[];
  branch: number;
  branches: Branch[];
  memory: [used: number, budget: number];
  marks: Mark[];
}

export type StrengthPoint = [time: number, intact: number, damaged: number, destroyed: number];

export interface Strength {
  force: string;
  points: StrengthPoint[];
}

export interface Detection {
  by: Party;
  of: Party;
  first: number;
  count: number;
}

export interface Engagement {
  by: Party | null;
  at: Party | null;
  first: number;
  shots: number;
  hits: number;
  damaged: number;
  destroyed: number | null;
}

export interface Report {
  is_complete: boolean;
  time: number;
  notes: string[];
  strength: Strength[];
  detections: Detection[];
  engagements: Engagement[];
}

export interface ObjectHistory {
  object: Party;
  events: (Mark & { count: number; until: number })[];
  notes: string[];
}

export interface GhostState extends Party {
  type: string;
  definition: string;
  symbol: string;
  clamped: boolean;
  lat: number;
  lon: number;
  alt: number;
  heading: number;
  pitch: number;
  roll: number;
  speed: number;
  damage: Damage;
}

export interface GhostFrame {
  time: number;
  /** Seconds. */
  behind: number;
  objects: GhostState[];
  omitted: number;
}

export type TravelCommand =
  | { command: "seek"; time: number }
  | { command: "rewind"; time: number; branch?: number; repeat_orders: boolean }
  | { command: "bookmark"; name: string; time: number }
  | { command: "remove-bookmark"; name: string };

const get = async <T>(route: string): Promise<T> => (await request(route)).json();

export const historyApi = {
  timeline: () => get<Timeline>("timeline"),
  ghosts: (branch: number) => get<GhostFrame>(`ghosts/${branch}`),
  report: () => get<Report>("debrief"),
  history: (id: string) => get<ObjectHistory>(`debrief/objects/${encodeURIComponent(id)}`),
  async send(command: TravelCommand): Promise<void> {
    await request("commands", { method: "POST", body: JSON.stringify(command) });
  },
};

export type HistoryApi = typeof historyApi;
