// The editing commands and routes, as docs/editing.md describes them.

import { request } from "../stream/api";

export type Keys = Record<string, unknown>;
export type Command = { command: string } & Keys;

export interface Status {
  read_only: string | null;
  file: string | null;
  folder: string;
  is_unsaved: boolean;
  is_for_editing: boolean;
  has_ended: boolean;
  undo: string | null;
  redo: string | null;
  revision: number;
  duration: number | null;
}

export interface Entry {
  origin: "listed" | "member" | "ground" | "run" | "remote";
  list: string | null;
  keys: Keys;
  text: string | null;
}

export interface Applied {
  frame: number;
  id?: string;
  notes?: string[];
}

export interface Definition {
  path: string;
  description: string | null;
  kind: string;
  type: string;
  symbol: string;
}

export const MOST_UPLOAD_BYTES = 2 ** 30;

export class Refusal extends Error {
  constructor(
    cause: string,
    remedy: string,
    /** It would have overwritten a file. */
    readonly isConflict: boolean,
  ) {
    const sentence = (text: string) =>
      `${text.charAt(0).toUpperCase()}${text.slice(1)}${/[.?]$/.test(text) ? "" : "."}`;
    super([cause, remedy].filter(Boolean).map(sentence).join(" "));
  }
}

async function post<T>(route: string, body: BodyInit): Promise<T> {
  const response = await fetch(`api/v1/${route}`, { method: "POST", body });
  const answer = await response.json().catch(() => ({}));
  if (response.ok) return answer;
  const cause = answer.error ?? `the server answered ${response.status}`;
  throw new Refusal(cause, answer.remedy ?? "", response.status === 409);
}

export function send(command: Command): Promise<Applied> {
  return post("commands", JSON.stringify(command));
}

export function upload(file: File): Promise<{ file: string; is_terrain: boolean }> {
  return post(`uploads/${encodeURIComponent(file.name)}`, file);
}

export async function fetchStatus(): Promise<Status> {
  return (await request("scenario")).json();
}

export async function fetchText(): Promise<string> {
  return (await request("scenario/text")).text();
}

/** A file may spell its keys in any letter case. */
export async function fetchEntry(id: string): Promise<Entry> {
  const entry: Entry = await (await request(`scenario/objects/${encodeURIComponent(id)}`)).json();
  const keys = Object.entries(entry.keys).map(([key, value]) => [key.toLowerCase(), value]);
  return { ...entry, keys: Object.fromEntries(keys) };
}

export async function fetchDefinitions(): Promise<Definition[]> {
  return (await request("definitions")).json();
}
