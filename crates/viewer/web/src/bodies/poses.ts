import { reportedPlace } from "../globe/body";
import { clamp, distance, levelPose, type Pose, turned } from "../globe/space";
import type { Mirror, MirroredObject } from "../state/mirror";
import { blended, composed, seenFrom } from "./turns";

/** A jump is a teleport if it is longer than this plus two seconds' travel. */
const TELEPORT_METRES = 50;
const DEEPEST_OWNERSHIP = 16;

/** A part's poses are in its owner's axes, so that it cannot come off between two frames. */
interface Glide {
  owner: MirroredObject | undefined;
  from: Pose;
  to: Pose;
  start: number;
  duration: number;
  last?: { now: number; pose: Pose };
}

/** Where bodies are between the stream's frames, in doubles and with their whole attitude. */
export class Poses {
  private readonly glides = new Map<MirroredObject, Glide>();

  constructor(private readonly mirror: Mirror) {}

  /** Geocentric. */
  at(object: MirroredObject, now: number, depth = 0): Pose {
    const glide = this.glides.get(object) ?? this.begin(object);
    if (glide.last?.now === now) return glide.last.pose;
    if (depth > DEEPEST_OWNERSHIP) return this.reported(object);
    const own = ownPose(glide, now);
    const pose = glide.owner ? composed(this.at(glide.owner, now, depth + 1), own) : own;
    glide.last = { now, pose };
    return pose;
  }

  /** Takes in one of the stream's frames. */
  advance(slots: Uint32Array, now: number, duration: number): void {
    const { mirror, glides } = this;
    if (glides.size === 0) return;
    const changed = new Set(slots);
    for (const [object, glide] of glides) {
      const { owner } = glide;
      if (mirror.objectAt(object.slot) !== object || owner !== mirror.solids.ownerOf(object)) {
        glides.delete(object);
      } else if (changed.has(object.slot) || (owner && changed.has(owner.slot))) {
        const to = this.reported(object, owner);
        const jump = distance(to.origin, glide.to.origin);
        const from =
          jump > TELEPORT_METRES + 2 * mirror.speed(object.slot) ? to : ownPose(glide, now);
        glides.set(object, { owner, from, to, start: now, duration });
      }
    }
  }

  private begin(object: MirroredObject): Glide {
    const owner = this.mirror.solids.ownerOf(object);
    const to = this.reported(object, owner);
    const glide = { owner, from: to, to, start: 0, duration: 0 };
    this.glides.set(object, glide);
    return glide;
  }

  private reported({ slot }: MirroredObject, owner?: MirroredObject): Pose {
    const { mirror } = this;
    const level = levelPose(reportedPlace(mirror, slot));
    const pose = turned(level, mirror.heading(slot), mirror.pitch(slot), mirror.roll(slot));
    return owner ? seenFrom(this.reported(owner), pose) : pose;
  }
}

function ownPose({ from, to, start, duration }: Glide, now: number): Pose {
  if (from === to || now >= start + duration) return to;
  return blended(from, to, clamp((now - start) / duration, 0, 1));
}
