// The server's routes. Addresses are relative, so the viewer also works under a proxy's prefix.

import type { NetworkReport } from "./network";

const NETWORK_PATIENCE_MS = 10_000;
const API = "api/v1";

export type Command =
  { command: "pause" | "resume" | "step" } | { command: "speed"; factor: number | "max" };

export interface Component {
  name: string;
  instance: number;
  value: unknown;
}

/** What the server knows of an object beyond what it streams. */
export interface Details {
  agl?: number;
  activity?: string;
  components: Component[];
  joints?: Joint[];
}

/** Degrees, or a slider's metres, for each free axis. */
export interface Joint {
  name: string;
  kind: string;
  position: number[];
  speed: number[];
}

export function openStream(): WebSocket {
  return openSocket("stream");
}

export function openSocket(route: string): WebSocket {
  const address = new URL(`${API}/${route}`, location.href);
  address.protocol = address.protocol === "https:" ? "wss:" : "ws:";
  return new WebSocket(address);
}

export async function sendCommand(command: Command): Promise<void> {
  await request("commands", {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(command),
  });
}

export async function fetchDetails(id: string, signal: AbortSignal): Promise<Details> {
  return (await request(`objects/${encodeURIComponent(id)}`, { signal })).json();
}

export async function fetchNetwork(): Promise<NetworkReport[]> {
  return (await request("network", { signal: AbortSignal.timeout(NETWORK_PATIENCE_MS) })).json();
}

export async function fetchRelief(z: number, x: number, y: number): Promise<ImageBitmap> {
  const response = await request(`relief/${z}/${x}/${y}`, { priority: "low" });
  return createImageBitmap(await response.blob());
}

/** Asks a route under the API's prefix. A refusal throws, with the server's cause and remedy. */
export async function request(route: string, options: RequestInit = {}): Promise<Response> {
  const response = await fetch(`${API}/${route}`, options);
  if (response.ok) return response;
  const { error, remedy } = await response.json().catch(() => ({}));
  const cause = error ?? `the server answered ${response.status}`;
  throw new Error(remedy ? `${cause} (${remedy})` : cause);
}
