import { Signal } from "../signal";
import { type Bounds, decode, type Message } from "./protocol";
import type { Working } from "./traits";

export type Link =
  { state: "connecting" | "live" | "lost" | "ended" } | { state: "unreadable"; cause: string };

export type Socket = Pick<WebSocket, "binaryType" | "onmessage" | "onclose" | "send" | "close">;

const NO_WANTS = JSON.stringify({ type: "want" });
const FIRST_RETRY_MS = 500;
const LONGEST_RETRY_MS = 4000;

/** Keeps the state stream open until the run ends, and hands on its messages. */
export class Connection {
  link: Link = { state: "connecting" };
  readonly changed = new Signal();
  private socket: Socket | undefined;
  private retryMs = FIRST_RETRY_MS;
  private sentView = "null";
  private wants = NO_WANTS;
  /** The run that this socket last told of. */
  private run: number | undefined;

  constructor(
    private readonly openSocket: () => Socket,
    private readonly deliver: (message: Message) => void,
  ) {}

  open(): void {
    const socket = this.openSocket();
    socket.binaryType = "arraybuffer";
    socket.onmessage = (event) => this.receive(event.data);
    socket.onclose = () => this.retry();
    this.socket = socket;
    this.sentView = "null";
    this.run = undefined;
  }

  /** Says where frequent updates are wanted; `null` is everywhere. Repeats are not sent. */
  watch(bounds: Bounds | null): void {
    const view = JSON.stringify(bounds);
    if (this.link.state !== "live" || view === this.sentView) return;
    this.sentView = view;
    this.socket?.send(JSON.stringify({ type: "view", bounds }));
  }

  /** These change often, so the server sends them only on request. */
  want(wanted: readonly ("contacts" | Working)[]): void {
    const flags = Object.fromEntries(wanted.map((name) => [name, true]));
    const wants = JSON.stringify({ type: "want", ...flags });
    if (wants === this.wants) return;
    this.wants = wants;
    if (this.link.state === "live") this.socket?.send(wants);
  }

  private receive(data: string | ArrayBuffer): void {
    let message: Message | undefined;
    try {
      message = decode(data);
    } catch (error) {
      this.become({ state: "unreadable", cause: (error as Error).message });
      this.socket?.close();
      return;
    }
    if (!message) return;
    if (message.type === "hello") {
      if (this.run !== undefined && message.run === this.run) message.is_move = true;
      this.run = message.run;
    }
    this.deliver(message);
    if (message.type === "hello" && !message.is_move) {
      this.retryMs = FIRST_RETRY_MS;
      if (this.wants !== NO_WANTS) this.socket?.send(this.wants);
      this.become({ state: "live" });
    } else if (message.type === "frame") {
      if (message.clock.state === "ended") this.become({ state: "ended" });
      else this.socket?.send('{"type":"ack"}');
    }
  }

  private retry(): void {
    if (this.link.state === "ended" || this.link.state === "unreadable") return;
    this.become({ state: "lost" });
    setTimeout(() => this.open(), this.retryMs);
    this.retryMs = Math.min(2 * this.retryMs, LONGEST_RETRY_MS);
  }

  private become(link: Link): void {
    this.link = link;
    this.changed.emit();
  }
}
