// What `GET /network` says of each open connection. Rates are PDUs a second, and silences seconds.

export interface NetworkReport {
  protocol: string;
  listen: string | null;
  send: string[];
  /** The file that is being replayed. */
  capture: string | null;
  exercise: number;
  version: number;
  application: string;
  heights: string;
  datagrams: { received: number; sent: number };
  objects: { remote: number; published: number };
  senders: Sender[];
  types: PduType[];
  other_exercises: OtherExercise[];
  rejections: Rejection[];
  sharing: Sharing | null;
  hints: string[];
}

export interface Sender {
  application: string;
  address: string | null;
  version: number;
  pdus: number;
  rate: number;
  objects: number;
  silent_for: number;
  is_theatrum: boolean;
}

export interface PduType {
  type: number;
  name: string;
  received: number;
  rate: number;
  sent: number;
  sent_rate: number;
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
