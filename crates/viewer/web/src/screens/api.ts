// The routes of screens and menus, as docs/http.md describes them.

import type { Command } from "../editing/api";
import { request } from "../stream/api";

export interface FileFault {
  file: string;
  line: number | null;
  error: string;
  remedy: string;
  report: string;
}

export interface Progress {
  stages: string[];
  stage: string;
  done: number;
  total: number;
}

export interface ScreenState {
  screen: "menu" | "loading" | "simulation" | "closed";
  session: number;
  title: string | null;
  progress: Progress | null;
  is_cancelled: boolean;
  faults: FileFault[];
  notes: string[];
  is_last: boolean;
}

export type PageName = "scenarios" | "recordings" | "join" | "settings";

export interface Entry {
  label: string;
  description?: string | null;
  when?: "scenario" | "live" | "replay" | null;
  run?: Command[] | null;
  menu?: string | null;
  page?: PageName | null;
  action?: "back" | "take-over" | "hand-back" | "debrief" | null;
}

export interface Menu {
  title: string | null;
  entries: Entry[];
}

export interface Menus {
  menus: Record<string, Menu>;
  file: string | null;
  faults: FileFault[];
}

export interface Listed {
  file: string;
  name: string;
  description: string;
  is_in_archive: boolean;
}

export interface Recorded {
  file: string;
  kind: "recording" | "checkpoint" | "capture" | "tacview";
  bytes: number;
  modified: number;
}

export interface Library {
  folder: string;
  scenarios: Listed[];
  recordings: Recorded[];
  is_partial: boolean;
}

export interface Pictures {
  count: number;
  folder: string | null;
}

export const fetchMenus = async (): Promise<Menus> => (await request("menus")).json();
export const fetchLibrary = async (): Promise<Library> => (await request("library")).json();
export const fetchPictures = async (): Promise<Pictures> => (await request("pictures")).json();

const RETRY_MS = 1000;

/** Tells of the active screen until the program ends, and gives nothing while it cannot be reached. */
export function followScreen(tell: (state: ScreenState | undefined) => void): void {
  const address = new URL("api/v1/screen/stream", location.href);
  address.protocol = address.protocol === "https:" ? "wss:" : "ws:";
  const socket = new WebSocket(address);
  let isOver = false;
  socket.onmessage = ({ data }) => {
    const state: ScreenState = JSON.parse(data);
    isOver = state.is_last;
    tell(state);
  };
  socket.onclose = () => {
    if (isOver) return;
    tell(undefined);
    setTimeout(() => followScreen(tell), RETRY_MS);
  };
}
