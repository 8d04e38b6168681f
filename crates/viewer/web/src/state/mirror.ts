import { Signal } from "../signal";
import {
  type Clock,
  DAMAGE,
  type Damage,
  type Description,
  type Frame,
  type Hello,
  type Message,
  type Place,
  RECORD,
  RECORD_BYTES,
  type SimEvent,
} from "../stream/protocol";
import { type Effect, type Traits, WORKINGS } from "../stream/traits";
import { Table } from "../table";
import { Solids } from "./solids";

export interface MirroredObject extends Description {
  /** A small number that indexes per-object tables. It is used again after removal. */
  slot: number;
  /** Replaced whole when any of them changes. */
  traits: Traits;
}

const NO_TRAITS: Traits = Object.freeze({});
/** The key of every object that was placed by hand. */
const NO_KEY = -1;
const DEGREES_PER_STEP = 1e-7;
const FINE_STEPS_PER_STEP = 250;
const FINE_STEPS_PER_METRE = 1e5;
const DEGREES_PER_ANGLE_STEP = 360 / 65536;

/** The server's state as last heard. It knows nothing of how anything is shown. */
export class Mirror {
  run: Hello | undefined;
  clock: Clock | undefined;
  readonly solids = new Solids();

  /** A run begins, or begins again after a lost connection. All its objects have been removed. */
  readonly started = new Signal<Hello>();
  /** The same run is at another time, which is given. Its objects have gone, and are about to be placed again. */
  readonly moved = new Signal<number>();
  /** An object has its description and its first state. */
  readonly placed = new Signal<MirroredObject>();
  /** A placed object has gone. Its last state can still be read. */
  readonly removed = new Signal<MirroredObject>();
  /** Its damage has changed, or it has embarked or disembarked. */
  readonly altered = new Signal<MirroredObject>();
  /** A placed object has new traits. */
  readonly traitsChanged = new Signal<MirroredObject>();
  readonly effects = new Signal<Effect>();
  /** A frame has been applied to these slots. The array is valid only during the call. */
  readonly advanced = new Signal<Uint32Array>();
  readonly logged = new Signal<SimEvent[]>();

  // An array, not a map: every record is looked up in it, and engines cope with sparse keys.
  private slotByKey: (number | undefined)[] = [];
  private readonly bySlot: (MirroredObject | undefined)[] = [];
  /** By slot: whether a frame has given the object a position yet. */
  private readonly isPlaced: boolean[] = [];
  private readonly freeSlots: number[] = [];
  private readonly states = new Table(RECORD_BYTES);
  private changedSlots = new Uint32Array(0);
  /** After a move, the old objects stay until the next frame, so that views are never blank. */
  private move: { time: number; leaving: MirroredObject[] } | undefined;

  apply(message: Message): void {
    switch (message.type) {
      case "hello":
        for (const working of WORKINGS) this.solids.setRows(working, []);
        if (message.is_move) this.beginMove(message.time ?? 0);
        else this.start(message);
        break;
      case "added":
        for (const description of message.objects) this.add(description);
        break;
      case "removed":
        for (const key of message.keys) this.remove(key);
        break;
      case "events":
        this.logged.emit(message.events);
        break;
      case "traits":
        for (const { key, ...traits } of message.objects) this.setTraits(key, traits);
        break;
      case "effects":
        for (const effect of message.effects) this.effects.emit(effect);
        break;
      case "workings":
        for (const working of WORKINGS) this.solids.setRows(working, message[working]);
        break;
      case "frame":
        this.advance(message);
        break;
    }
  }

  /** Adds an object that only this viewer has. It needs no connection, and outlasts any. */
  placeByHand(description: Omit<Description, "key">, place: Place, heading = 0): MirroredObject {
    const object = this.allocate({ clamped: place[2] === undefined, ...description, key: NO_KEY });
    const { data } = this.states;
    const at = (field: number) => offset(object.slot, field);
    new Uint8Array(data.buffer, at(0), RECORD_BYTES).fill(0);
    data.setInt32(at(RECORD.latitude), Math.round(place[0] / DEGREES_PER_STEP), true);
    data.setInt32(at(RECORD.longitude), Math.round(place[1] / DEGREES_PER_STEP), true);
    data.setFloat32(at(RECORD.altitude), place[2] ?? 0, true);
    data.setUint16(at(RECORD.heading), Math.round(heading / DEGREES_PER_ANGLE_STEP), true);
    this.announce(object.slot);
    // No frame is on its way to set the views drawing.
    if (this.clock?.state !== "running") this.advanced.emit(new Uint32Array(0));
    return object;
  }

  removeByHand(object: MirroredObject): void {
    if (isPlacedByHand(object) && this.bySlot[object.slot] === object) this.release(object);
  }

  objectAt(slot: number): MirroredObject | undefined {
    return this.bySlot[slot];
  }

  latitude(slot: number): number {
    return this.degrees(slot, RECORD.latitude, RECORD.fineLatitude);
  }

  longitude(slot: number): number {
    return this.degrees(slot, RECORD.longitude, RECORD.fineLongitude);
  }

  altitude(slot: number): number {
    const { data } = this.states;
    const rest = data.getInt16(offset(slot, RECORD.fineAltitude), true) / FINE_STEPS_PER_METRE;
    return data.getFloat32(offset(slot, RECORD.altitude), true) + rest;
  }

  heading(slot: number): number {
    return this.states.data.getUint16(offset(slot, RECORD.heading), true) * DEGREES_PER_ANGLE_STEP;
  }

  pitch(slot: number): number {
    return this.states.data.getInt16(offset(slot, RECORD.pitch), true) * DEGREES_PER_ANGLE_STEP;
  }

  roll(slot: number): number {
    return this.states.data.getInt16(offset(slot, RECORD.roll), true) * DEGREES_PER_ANGLE_STEP;
  }

  speed(slot: number): number {
    return this.states.data.getFloat32(offset(slot, RECORD.speed), true);
  }

  damage(slot: number): Damage {
    return DAMAGE[this.states.data.getUint8(offset(slot, RECORD.damage))] ?? "none";
  }

  isAboard(slot: number): boolean {
    return this.states.data.getUint8(offset(slot, RECORD.aboard)) !== 0;
  }

  private degrees(slot: number, coarse: number, fine: number): number {
    const { data } = this.states;
    const rest = data.getInt8(offset(slot, fine)) / FINE_STEPS_PER_STEP;
    return (data.getInt32(offset(slot, coarse), true) + rest) * DEGREES_PER_STEP;
  }

  private start(hello: Hello): void {
    for (const object of this.streamed()) this.release(object);
    [this.slotByKey, this.move] = [[], undefined];
    this.freeSlots.sort((a, b) => b - a);
    this.clock = undefined;
    this.run = hello;
    this.started.emit(hello);
  }

  private streamed(): MirroredObject[] {
    return this.bySlot.flatMap((object) => (object && !isPlacedByHand(object) ? object : []));
  }

  private beginMove(time: number): void {
    this.move = { time, leaving: this.streamed() };
    this.slotByKey = [];
  }

  private finishMove(): void {
    const { move } = this;
    if (!move) return;
    this.move = undefined;
    for (const object of move.leaving) this.release(object);
    this.moved.emit(move.time);
  }

  private add(description: Description): void {
    this.remove(description.key);
    this.slotByKey[description.key] = this.allocate(description).slot;
  }

  private allocate(description: Description): MirroredObject {
    const slot = this.freeSlots.pop() ?? this.bySlot.length;
    const object = Object.assign(description, { slot, traits: NO_TRAITS });
    this.states.reserve(slot + 1);
    this.bySlot[slot] = object;
    this.isPlaced[slot] = false;
    return object;
  }

  private setTraits(key: number, traits: Traits): void {
    const object = this.bySlot[this.slotByKey[key] ?? -1];
    if (!object) return;
    this.solids.leave(object);
    object.traits = traits;
    if (!this.isPlaced[object.slot]) return;
    this.solids.enter(object);
    this.traitsChanged.emit(object);
  }

  private remove(key: number): void {
    const object = this.bySlot[this.slotByKey[key] ?? -1];
    if (!object) return;
    this.slotByKey[key] = undefined;
    this.release(object);
  }

  private release(object: MirroredObject): void {
    this.bySlot[object.slot] = undefined;
    this.solids.leave(object);
    if (this.isPlaced[object.slot]) this.removed.emit(object);
    this.freeSlots.push(object.slot);
  }

  private advance({ clock, records }: Frame): void {
    this.clock = clock;
    this.finishMove();
    const count = records.byteLength / RECORD_BYTES;
    if (this.changedSlots.length < count) this.changedSlots = new Uint32Array(2 * count);
    const states = this.states.data;
    let changed = 0;
    for (let from = 0; from < count * RECORD_BYTES; from += RECORD_BYTES) {
      const slot = this.slotByKey[records.getUint32(from + RECORD.key, true)];
      if (slot === undefined) continue;
      const to = slot * RECORD_BYTES;
      // The two bytes are `damage` and `aboard`.
      const altered =
        states.getUint16(to + RECORD.damage) !== records.getUint16(from + RECORD.damage);
      for (let word = 0; word < RECORD_BYTES; word += 4) {
        states.setInt32(to + word, records.getInt32(from + word, true), true);
      }
      this.changedSlots[changed++] = slot;
      if (altered || !this.isPlaced[slot]) this.announce(slot);
    }
    this.advanced.emit(this.changedSlots.subarray(0, changed));
  }

  private announce(slot: number): void {
    const object = this.bySlot[slot];
    const signal = this.isPlaced[slot] ? this.altered : this.placed;
    this.isPlaced[slot] = true;
    if (!object) return;
    this.solids.enter(object);
    signal.emit(object);
  }
}

export function isPlacedByHand({ key }: Description): boolean {
  return key === NO_KEY;
}

export function isMunition({ kind, type }: Description): boolean {
  return kind === "entity" && type.startsWith("2:");
}

function offset(slot: number, field: number): number {
  return slot * RECORD_BYTES + field;
}
