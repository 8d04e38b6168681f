import assert from "node:assert/strict";
import { type TestContext, test } from "node:test";
import { NetworkMonitor } from "../../src/state/network-monitor";
import type { DisReport, HlaReport, NetworkReport } from "../../src/stream/network";
import {
  formatRate,
  formatSilence,
  holdText,
  summarize,
  waitingText,
} from "../../src/ui/network-text";

const QUIET: DisReport = {
  protocol: "DIS",
  listen: "0.0.0.0:3000",
  send: [],
  capture: null,
  exercise: 1,
  version: 7,
  application: "1:4711",
  heights: "ellipsoid",
  datagrams: { received: 0, sent: 0 },
  objects: { remote: 0, published: 0 },
  is_gateway: false,
  senders: [],
  types: [],
  other_exercises: [],
  rejections: [],
  sharing: null,
  hints: [],
};

function held(waiting_for: number, is_held = true): NetworkReport {
  return { ...QUIET, sharing: { owns: [], leads: true, is_held, waiting_for, peers: [] } };
}

function monitored({ mock }: TestContext, reports: NetworkReport[]) {
  mock.timers.enable({ apis: ["setTimeout"] });
  const server = { reports, asked: 0, isUp: true, isEmpty: false };
  const ask = async () => {
    server.asked++;
    if (!server.isUp) throw new Error("no answer");
    return server.reports;
  };
  const monitor = new NetworkMonitor(ask, () => server.isEmpty);
  const settle = () => new Promise(setImmediate);
  /** Gives the number of requests in that time. */
  const wait = async (seconds: number) => {
    await settle();
    const before = server.asked;
    for (let second = 0; second < seconds; second++) {
      mock.timers.tick(1000);
      await settle();
    }
    return server.asked - before;
  };
  monitor.setActive(true);
  return { server, monitor, wait };
}

test("the network is polled each second only while a report is being watched", async (context) => {
  const { server, monitor, wait } = monitored(context, [QUIET]);
  assert.equal(await wait(8), 2);
  monitor.showPanel(true);
  monitor.showPanel(true);
  assert.equal(await wait(8), 8);
  monitor.showPanel(false);
  server.reports = [held(1)];
  assert.equal(await wait(8), 8);
  Object.assign(server, { reports: [QUIET], isEmpty: true });
  assert.equal(await wait(8), 8);
  monitor.setActive(false);
  assert.equal(await wait(8), 0);
});

test("a failure keeps the last reports as stale, until the server answers again", async (context) => {
  const { server, monitor, wait } = monitored(context, [QUIET]);
  server.isUp = false;
  await wait(4);
  assert.deepEqual([monitor.reports, monitor.isStale], [[QUIET], true]);
  server.isUp = true;
  await wait(4);
  assert.equal(monitor.isStale, false);
});

test("without a connection there is no panel", async (context) => {
  const { monitor, wait } = monitored(context, []);
  await wait(1);
  monitor.showPanel(true);
  assert.equal(monitor.isPanelOpen, false);
});

test("the chip counts the senders still heard, and warns of hints", () => {
  const sender = {
    application: "1:1",
    address: null,
    version: 7,
    pdus: 9,
    rate: 0,
    objects: 1,
    is_theatrum: false,
  };
  const type = {
    type: 1,
    name: "",
    received: 9,
    rate: 12.4,
    sent: 1,
    sent_rate: 2,
    skipped: false,
  };
  const senders = [0.2, 60].map((silent_for) => ({ ...sender, silent_for }));
  const busy = { ...QUIET, senders, types: [type, type] };
  assert.deepEqual(summarize([busy, QUIET], false), {
    protocol: "DIS",
    text: "1 sender · 25 PDU/s",
    state: "active",
  });
  assert.equal(summarize([{ ...busy, listen: null }], false).text, "sending · 4.0 PDU/s");
  assert.equal(summarize([QUIET], false).state, "quiet");
  assert.equal(summarize([{ ...QUIET, hints: ["Why."] }], false).state, "warning");
  assert.equal(summarize([busy], true).text, "offline");
});

test("an HLA federate counts as a sender for as long as it has objects", () => {
  const sender = { application: "1:2", updates: 9, rate: 0, silent_for: 60, is_theatrum: false };
  const traffic = { received: 9, rate: 3, sent: 0, sent_rate: 0 };
  const federation: HlaReport = {
    ...QUIET,
    protocol: "HLA",
    api: "HLA 1.3",
    rti: null,
    federation: "Drill",
    federate: "Us",
    is_joined: true,
    senders: [4, 0].map((objects) => ({ ...sender, objects })),
    classes: [{ name: "Aircraft", remote: 4, published: 0, ...traffic }],
  };
  assert.deepEqual(summarize([QUIET, federation], false), {
    protocol: "DIS, HLA",
    text: "1 sender · 3.0 updates/s",
    state: "active",
  });
  assert.equal(waitingText(federation), "Joined to the federation Drill.");
  assert.equal(
    waitingText({ ...federation, is_joined: false }),
    "No longer in the federation Drill.",
  );
});

test("a held clock says what it waits for", () => {
  assert.deepEqual(
    [held(1), held(2), held(0), held(1, false)].map((report) => holdText([QUIET, report])),
    ["Waiting for 1 more engine…", "Waiting for 2 more engines…", "Joining…", undefined],
  );
});

test("an empty map tells silence from traffic without objects", () => {
  assert.equal(waitingText(QUIET), "Listening on 0.0.0.0:3000; nothing heard yet.");
  assert.equal(
    waitingText({ ...QUIET, capture: "a.pcap", datagrams: { received: 1200, sent: 0 } }),
    "Replaying a.pcap; 1,200 datagrams heard, but no objects to show.",
  );
});

test("rates and silences are short", () => {
  assert.deepEqual([0, 0.01, 0.2, 9.99, 12345.6].map(formatRate), [
    "0",
    "<0.1",
    "0.2",
    "10",
    "12,346",
  ]);
  assert.deepEqual([0.2, 61, 600, 9000].map(formatSilence), [
    "now",
    "61 s ago",
    "10 min ago",
    "2 h ago",
  ]);
});
