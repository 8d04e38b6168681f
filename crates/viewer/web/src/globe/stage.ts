import { Poses } from "../bodies/poses";
import type { Element, Elements } from "../elements/elements";
import type { Mirror, MirroredObject } from "../state/mirror";
import { Body, reportedPlace } from "./body";
import { Course, type Ride } from "./ride";
import { clamp, distance, geocentric, mix, type Vec } from "./space";
import type { Terrain } from "./terrain/terrain";

export const USUAL_VISUAL_RADIUS = 40_000;
export const MOST_CHANGES_A_FRAME = 200;
const MOST_CHECKS_A_FRAME = 4000;
const MOST_BODIES = 2500;
const MOST_DISTANT = 2000;
/** An object leaves a little further out than it enters, so that none flickers at the edge. */
const LEAVING_MARGIN = 1.05;
const GLIDE_MS = [50, 1000] as const;
const GLIDE_PER_INTERVAL = 1.3;
/** Long enough to hide the jump that an update causes in a dead-reckoned object. */
const REMOTE_GLIDE_MS = 300;
const DEEPEST_ATTACHMENT = 16;

/** The objects within the visual radius. They enter and leave a few in each frame. */
export class Stage {
  readonly bodies = new Map<Element, Body>();
  /** Entities outside, or a sample of them. */
  distant: MirroredObject[] = [];
  /** When the last glide ends. */
  restsAt = 0;
  readonly poses: Poses;
  private ride: Ride | undefined;
  /** Of those that have moved during it. */
  private readonly courses = new Map<Body, Course>();
  private sweep: Iterator<Element> | undefined;
  private tally = { inside: 0, outside: 0, distant: [] as MirroredObject[] };
  /** Sweeps ended since anything moved. */
  private wholeSweeps = 0;
  /** Of the visual radius. It shrinks while there are too many objects inside. */
  private share = 1;
  private readonly bySlot = new Map<number, Body>();
  private intervalMs: number = GLIDE_MS[0];
  private clock = { from: 0, to: 0, start: 0, duration: 1, wasRunning: false };

  constructor(
    private readonly mirror: Mirror,
    private readonly elements: Elements,
    private readonly terrain: () => Terrain,
  ) {
    this.poses = new Poses(mirror);
    this.clock.from = this.clock.to = mirror.clock?.time ?? 0;
  }

  get isSettled(): boolean {
    return this.wholeSweeps >= (this.elements.count < MOST_CHECKS_A_FRAME ? 1 : 2);
  }

  get radius(): number {
    return this.mirror.run?.visual_radius ?? USUAL_VISUAL_RADIUS;
  }

  /** During a ride, all are drawn at its time. */
  setRide(ride: Ride | undefined): void {
    if (ride !== this.ride) this.courses.clear();
    this.ride = ride;
  }

  /** The camera or the objects have moved. */
  disturb(): void {
    this.wholeSweeps = 0;
  }

  /** Lets objects in and out. Those in `kept` stay wherever they are. */
  review(eye: Vec, kept: readonly (string | undefined)[]): void {
    const reach = this.radius * this.share;
    const stride = Math.ceil(this.elements.count / MOST_DISTANT);
    this.sweep ??= this.elements.all()[Symbol.iterator]();
    let changes = 0;
    for (let checks = 0; checks < MOST_CHECKS_A_FRAME && changes < MOST_CHANGES_A_FRAME; checks++) {
      const { value: element, done } = this.sweep.next();
      if (done) {
        this.finishSweep();
        return;
      }
      const { object } = element;
      const wasIn = this.bodies.has(element);
      // A route or an area may reach the camera from anywhere.
      const isKept = object.kind === "route" || object.kind === "area" || kept.includes(object.id);
      const away = distance(geocentric(reportedPlace(this.mirror, object.slot)), eye);
      const isNear = away <= reach * (wasIn ? LEAVING_MARGIN : 1);
      const isIn = isKept || (isNear && (wasIn || this.bodies.size < MOST_BODIES));
      if (isNear) this.tally.inside++;
      if (!isIn && object.kind === "entity" && this.tally.outside++ % stride === 0) {
        if (element.visualizers.some(Boolean)) this.tally.distant.push(object);
      }
      if (isIn === wasIn) continue;
      changes++;
      if (isIn) this.admit(element);
      else this.drop(element);
    }
  }

  admit(element: Element): Body {
    const body = this.bodies.get(element) ?? new Body(element.object, this.mirror);
    this.bodies.set(element, body);
    this.bySlot.set(element.object.slot, body);
    return body;
  }

  drop(element: Element): void {
    const body = this.bodies.get(element);
    if (body) this.courses.delete(body);
    if (this.bodies.delete(element)) this.bySlot.delete(element.object.slot);
  }

  /** As it is drawn, or would be if it were near enough. */
  bodyOf(id: string | null | undefined, now: number): Body | undefined {
    const element = id ? this.elements.get(id) : undefined;
    if (!element) return undefined;
    const body = this.bodies.get(element) ?? new Body(element.object, this.mirror);
    this.settle(body, now);
    return body;
  }

  settle(body: Body, now: number, depth = 0): void {
    const parentId = depth < DEEPEST_ATTACHMENT ? body.object.traits.attached_to : undefined;
    const element = parentId ? this.elements.get(parentId) : undefined;
    const parent = element && this.bodies.get(element);
    if (parent) this.settle(parent, now, depth + 1);
    const exact = body.object.traits.body && this.poses.at(body.object, now);
    const course = body.object.id === this.ride?.id ? this.ride.course : this.courses.get(body);
    body.reckoned = course?.at(this.timeAt(now));
    body.settle(now, this.terrain(), parent?.lift, exact);
  }

  /** Takes in one of the stream's frames. */
  advance(slots: Uint32Array, now: number): void {
    const { time = 0, state } = this.mirror.clock ?? {};
    const last = this.clock;
    if (last.wasRunning)
      this.intervalMs += (clamp(now - last.start, ...GLIDE_MS) - this.intervalMs) / 4;
    const duration = this.intervalMs * GLIDE_PER_INTERVAL;
    const from = time < last.to ? time : Math.min(this.timeAt(now), time);
    this.clock = { from, to: time, start: now, duration, wasRunning: state === "running" };
    this.poses.advance(slots, now, duration);
    for (const slot of slots) {
      const body = this.bySlot.get(slot);
      const glide =
        body && this.isRemote(body.object) ? Math.max(duration, REMOTE_GLIDE_MS) : duration;
      if (body && this.ride && !this.courses.has(body)) {
        const settling = this.isRemote(body.object) ? REMOTE_GLIDE_MS / 1000 : undefined;
        this.courses.set(body, new Course(last.to, body.to, settling));
      }
      body?.aim(now, glide, Math.max(time - last.to, 0));
    }
    // One that the frame leaves out has stopped.
    for (const [body, course] of this.courses)
      course.add(time, body.to, body.speed, this.timeAt(now));
    this.restsAt = now + Math.max(duration, REMOTE_GLIDE_MS);
    this.disturb();
  }

  /** Simulated seconds, gliding as the bodies do. */
  timeAt(now: number): number {
    if (this.ride) return this.ride.playhead.timeAt(now);
    const { from, to, start, duration } = this.clock;
    return mix(from, to, clamp((now - start) / duration, 0, 1));
  }

  /** What is attached must glide as its parent does, or it would lag. */
  private isRemote(object: MirroredObject, depth = 0): boolean {
    const { attached_to } = object.traits;
    const parent = attached_to && depth < DEEPEST_ATTACHMENT && this.elements.get(attached_to);
    return parent ? this.isRemote(parent.object, depth + 1) : object.remote === true;
  }

  private finishSweep(): void {
    const { inside, distant } = this.tally;
    if (inside > MOST_BODIES) this.share *= 0.85;
    else if (inside < MOST_BODIES / 2) this.share = Math.min(this.share * 1.1, 1);
    this.wholeSweeps++;
    this.distant = distant;
    this.tally = { inside: 0, outside: 0, distant: [] };
    this.sweep = undefined;
  }
}
