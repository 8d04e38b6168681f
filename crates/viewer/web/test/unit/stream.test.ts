import assert from "node:assert/strict";
import { test } from "node:test";
import { Connection, type Socket } from "../../src/stream/connection";
import { decode, type Message } from "../../src/stream/protocol";
import { frame, HELLO } from "./fixtures";

class FakeSocket implements Socket {
  binaryType: BinaryType = "blob";
  onmessage: ((event: MessageEvent) => void) | null = null;
  onclose: ((event: CloseEvent) => void) | null = null;
  readonly sent: unknown[] = [];

  send(text: unknown): void {
    this.sent.push(JSON.parse(`${text}`));
  }

  close(): void {
    this.onclose?.({} as CloseEvent);
  }

  receive(data: object): void {
    this.onmessage?.({
      data: data instanceof ArrayBuffer ? data : JSON.stringify(data),
    } as MessageEvent);
  }
}

function connect() {
  const sockets: FakeSocket[] = [];
  const delivered: Message[] = [];
  const socket = () => sockets.at(-1) as FakeSocket;
  const open = () => {
    sockets.push(new FakeSocket());
    return socket();
  };
  const connection = new Connection(open, (message) => delivered.push(message));
  connection.open();
  socket().receive(HELLO);
  return { connection, sockets, socket, delivered };
}

test("a frame's header gives the clock, where a speed of zero means max", () => {
  const message = decode(frame([{ key: 1 }, { key: 2 }], { state: 1, time: 12.5, asked: 0 }));
  assert.equal(message?.type, "frame");
  assert.deepEqual(message.clock, {
    state: "paused",
    time: 12.5,
    frame: 375,
    speedAsked: "max",
    speedAchieved: 0.75,
  });
  assert.equal(message.records.byteLength, 64);
});

test("a message of an unknown type is ignored", () => {
  assert.equal(decode('{"type": "weather"}'), undefined);
});

test("a frame that is cut short is refused", () => {
  assert.throws(() => decode(frame([]).slice(0, 31)), /shorter than its header/);
  assert.throws(() => decode(frame([{ key: 1 }]).slice(0, 63)), /shorter than its records/);
});

test("each frame, and nothing else, is acknowledged", () => {
  const { socket, delivered } = connect();
  socket().receive({ type: "removed", keys: [] });
  socket().receive(frame([]));
  assert.deepEqual(socket().sent, [{ type: "ack" }]);
  assert.deepEqual(
    delivered.map(({ type }) => type),
    ["hello", "removed", "frame"],
  );
});

test("a lost connection is opened again, and told the view afresh", ({ mock }) => {
  mock.timers.enable({ apis: ["setTimeout"] });
  const { connection, sockets, socket } = connect();
  connection.watch(HELLO.bounds);
  connection.watch(HELLO.bounds);
  socket().close();
  assert.equal(connection.link.state, "lost");
  mock.timers.runAll();
  socket().receive(HELLO);
  connection.watch(HELLO.bounds);
  assert.equal(connection.link.state, "live");
  const view = { type: "view", bounds: HELLO.bounds };
  assert.deepEqual(
    sockets.map(({ sent }) => sent),
    [[view], [view]],
  );
});

test("the end of the run is not a lost connection", ({ mock }) => {
  mock.timers.enable({ apis: ["setTimeout"] });
  const { connection, sockets, socket } = connect();
  socket().receive(frame([], { state: 2 }));
  socket().close();
  mock.timers.runAll();
  assert.equal(connection.link.state, "ended");
  assert.equal(sockets.length, 1);
});

test("a stream in another format is given up, with the reason", ({ mock }) => {
  mock.timers.enable({ apis: ["setTimeout"] });
  const { connection, sockets, socket } = connect();
  socket().receive({ ...HELLO, format: 2 });
  mock.timers.runAll();
  assert.equal(connection.link.state, "unreadable");
  assert.match(connection.link.cause, /format 2/);
  assert.equal(sockets.length, 1);
});
