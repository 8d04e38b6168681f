// What `GET /network` says of each open connection. Rates are a second, and silences seconds.

export type NetworkReport = DisReport | HlaReport;

interface Report {
  application: string;
  heights: string;
  objects: { remote: number; published: number };
  /** Whether what the other connections hear is passed on to this one. */
  is_gateway: boolean;
  rejections: Rejection[];
  sharing: Sharing | null;
  hints: string[];
}

export interface DisReport extends Report {
  protocol: "DIS";
  listen: string | null;
  send: string[];
  /** The file that is being replayed. */
  capture: string | null;
  exercise: number;
  version: number;
  datagrams: { received: number; sent: number };
  senders: DisSender[];
  types: PduType[];
  other_exercises: OtherExercise[];
}

export interface HlaReport extends Report {
  protocol: "HLA";
  api: string;
  rti: string | null;
  federation: string;
  federate: string;
  /** False once the RTI has gone. */
  is_joined: boolean;
  senders: HlaSender[];
  classes: HlaClass[];
}

export interface Sender {
  application: string;
  rate: number;
  objects: number;
  silent_for: number;
  is_theatrum: boolean;
}

export interface DisSender extends Sender {
  address: string | null;
  version: number;
  pdus: number;
}

export interface HlaSender extends Sender {
  updates: number;
}

export interface Traffic {
  name: string;
  received: number;
  rate: number;
  sent: number;
  sent_rate: number;
}

/** An interaction class has no objects to count. */
export interface HlaClass extends Traffic {
  remote: number | null;
  published: number | null;
}

export interface PduType extends Traffic {
  type: number;
  skipped: boolean;
}

export interface OtherExercise {
  exercise: number;
  pdus: number;
  address: string | null;
  silent_for: number;
}

export interface Rejection {
  cause: string;
  count: number;
  explanation: string;
  address: string | null;
}

/** One scenario run by several engines, each of which owns some forces. */
export interface Sharing {
  owns: string[];
  leads: boolean;
  /** The clock does not run while this is so. */
  is_held: boolean;
  waiting_for: number;
  peers: { application: string; owns: string[]; leads: boolean; time: number }[];
}
