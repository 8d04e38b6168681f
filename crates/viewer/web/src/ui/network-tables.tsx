// The network panel's tables.

import type {
  DisSender,
  HlaClass,
  HlaSender,
  OtherExercise,
  PduType,
  Rejection,
  Sender,
  Sharing,
  Traffic,
} from "../stream/network";
import { type Column, Figures } from "./figures";
import { formatElapsed, words } from "./format";
import { formatCount, formatRate, formatSilence, isSilent } from "./network-text";

const NONE = "–";

const APPLICATION: Column<Sender> = {
  title: "Application",
  cell: (row) => <Tagged text={row.application} tag={row.is_theatrum && "Theatrum"} />,
};
const OBJECTS: Column<Sender> = {
  title: "Objects",
  isNumber: true,
  cell: (row) => formatCount(row.objects),
};
const HEARD: Column<Sender> = {
  title: "Heard",
  isNumber: true,
  cell: (row) => formatSilence(row.silent_for),
};
const TRAFFIC: Column<Traffic>[] = [
  { title: "In", isNumber: true, cell: (row) => formatCount(row.received) },
  { title: "In/s", isNumber: true, cell: (row) => formatRate(row.rate) },
  { title: "Out", isNumber: true, cell: (row) => formatCount(row.sent) },
  { title: "Out/s", isNumber: true, cell: (row) => formatRate(row.sent_rate) },
];

export function Senders({ rows }: { rows: DisSender[] }) {
  return (
    <Figures
      title="Senders"
      rows={rows}
      isMuted={isSilent}
      columns={[
        APPLICATION,
        { title: "Address", cell: (row) => row.address ?? NONE },
        { title: "Version", isNumber: true, cell: (row) => row.version },
        OBJECTS,
        { title: "PDUs", isNumber: true, cell: (row) => formatCount(row.pdus) },
        { title: "PDU/s", isNumber: true, cell: (row) => formatRate(row.rate) },
        HEARD,
      ]}
    />
  );
}

/** Silence is no fault here, since HLA has no heartbeats. */
export function Federates({ rows }: { rows: HlaSender[] }) {
  return (
    <Figures
      title="Senders"
      rows={rows}
      isMuted={(row) => row.objects === 0 && isSilent(row)}
      columns={[
        APPLICATION,
        OBJECTS,
        { title: "Updates", isNumber: true, cell: (row) => formatCount(row.updates) },
        { title: "Updates/s", isNumber: true, cell: (row) => formatRate(row.rate) },
        HEARD,
      ]}
    />
  );
}

export function Classes({ rows }: { rows: HlaClass[] }) {
  const count = (objects: number | null) => (objects === null ? NONE : formatCount(objects));
  return (
    <Figures
      title="Classes"
      rows={rows}
      columns={[
        { title: "Class", cell: (row) => row.name },
        { title: "Remote", isNumber: true, cell: (row) => count(row.remote) },
        { title: "Ours", isNumber: true, cell: (row) => count(row.published) },
        ...TRAFFIC,
      ]}
    />
  );
}

export function OtherExercises({ rows }: { rows: OtherExercise[] }) {
  return (
    <Figures
      title="Other exercises, ignored"
      rows={rows}
      isMuted={isSilent}
      columns={[
        { title: "Exercise", cell: (row) => row.exercise },
        { title: "Address", cell: (row) => row.address ?? NONE },
        { title: "PDUs", isNumber: true, cell: (row) => formatCount(row.pdus) },
        { title: "Heard", isNumber: true, cell: (row) => formatSilence(row.silent_for) },
      ]}
    />
  );
}

export function Rejections({ rows }: { rows: Rejection[] }) {
  const cause = (row: Rejection) => (
    <div class="cause">
      {words(row.cause)}
      <small>{row.explanation}</small>
    </div>
  );
  return (
    <Figures
      title="Rejected"
      rows={rows}
      columns={[
        { title: "Cause", cell: cause },
        { title: "Address", cell: (row) => row.address ?? NONE },
        { title: "Count", isNumber: true, cell: (row) => formatCount(row.count) },
      ]}
    />
  );
}

export function PduTypes({ rows }: { rows: PduType[] }) {
  return (
    <Figures
      title="PDU types"
      rows={rows}
      isMuted={(row) => row.skipped}
      columns={[
        { title: "Type", cell: (row) => row.type },
        { title: "Name", cell: (row) => <Tagged text={row.name} tag={row.skipped && "skipped"} /> },
        ...TRAFFIC,
      ]}
    />
  );
}

export function Engines({ application, sharing }: { application: string; sharing: Sharing }) {
  const self = { application, owns: sharing.owns, leads: sharing.leads, time: undefined };
  return (
    <Figures
      title="Engines sharing the scenario"
      rows={[self, ...sharing.peers]}
      columns={[
        {
          title: "Application",
          cell: (row) => <Tagged text={row.application} tag={row === self && "this one"} />,
        },
        { title: "Owns", cell: (row) => row.owns.join(", ") || NONE },
        { title: "Clock", cell: (row) => (row.leads ? "leads" : "follows") },
        {
          title: "Elapsed",
          isNumber: true,
          cell: ({ time }) => (time === undefined ? NONE : formatElapsed(time)),
        },
      ]}
    />
  );
}

function Tagged({ text, tag }: { text: string; tag: string | false }) {
  return (
    <>
      {text} {tag && <small class="tag">{tag}</small>}
    </>
  );
}
