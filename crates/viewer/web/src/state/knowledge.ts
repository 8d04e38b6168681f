import type { Disclosure, Elements } from "../elements/elements";
import { causeOf } from "../elements/visualizer-host";
import { withStatus } from "../elements/visualizers";
import { Signal } from "../signal";
import type { KnownTrack } from "../stream/views";
import { isPlacedByHand, type Mirror, type MirroredObject } from "./mirror";

export const FORCES = ["friendly", "opposing", "neutral"];
const POLL_MS = 700;
const DEEPEST_ATTACHMENT = 16;
const UNIDENTIFIED = {
  name: "Unidentified",
  force: "other",
  type: "0:0:0:0:0:0:0",
  symbol: "SUGP-----------",
};

/**
 * Limits the elements to what one force knows. What it has lost sight of is replaced by a stand-in
 * where it was last seen.
 */
export class Knowledge {
  /** Nothing for ground truth. */
  force: string | undefined;
  /** Why the last answer is missing. */
  fault: string | undefined;
  readonly changed = new Signal();
  private inSight = new Set<string>();
  /** By the id of the object that each stands for. */
  private readonly standIns = new Map<string, { object: MirroredObject; track: KnownTrack }>();
  private timer: ReturnType<typeof setTimeout> | undefined;
  /** Rises to disown an answer that is on its way. */
  private round = 0;

  constructor(
    private readonly mirror: Mirror,
    private readonly elements: Elements,
    private readonly fetchTracks: (force: string) => Promise<KnownTrack[]>,
  ) {
    for (const signal of [mirror.started, mirror.moved])
      signal.listen(() => this.force && this.choose(this.force));
  }

  choose(force: string | undefined): void {
    this.force = force;
    this.fault = undefined;
    this.round++;
    clearTimeout(this.timer);
    this.inSight.clear();
    this.placeStandIns([]);
    this.judge();
    this.changed.emit();
    if (force) void this.poll(force, this.round);
  }

  /** Seconds since the object that this stands in for was seen. */
  ageOf(standIn: MirroredObject): number | undefined {
    for (const { object, track } of this.standIns.values())
      if (object === standIn) return track.age;
    return undefined;
  }

  disclosureOf(object: MirroredObject, depth = 0): Disclosure {
    if (!this.force || isPlacedByHand(object)) return "all";
    const { kind, force, id, traits } = object;
    if (kind === "marker" && traits.attached_to && depth < DEEPEST_ATTACHMENT) {
      const parent = this.elements.truth(traits.attached_to);
      return parent && this.disclosureOf(parent, depth + 1) === "all" ? "all" : "none";
    }
    const owner = traits.owner && depth < DEEPEST_ATTACHMENT && this.elements.truth(traits.owner);
    if (owner) return this.disclosureOf(owner, depth + 1);
    if (force === this.force || kind === "static" || (kind === "body" && !traits.owner))
      return "all";
    if (kind === "entity" || kind === "unit") return this.inSight.has(id) ? "outside" : "none";
    // Another force's routes and areas are its own secret.
    return FORCES.includes(force) ? "none" : "all";
  }

  private async poll(force: string, round: number): Promise<void> {
    const answer = await this.fetchTracks(force).catch(causeOf);
    if (round !== this.round) return;
    const tracks = typeof answer === "string" ? [] : answer;
    this.fault = typeof answer === "string" ? answer : undefined;
    const seen = new Set(tracks.filter((track) => track.is_in_sight).map(({ id }) => id));
    const isSame = seen.size === this.inSight.size && [...seen].every((id) => this.inSight.has(id));
    this.inSight = seen;
    if (!isSame) this.judge();
    this.placeStandIns(tracks.filter((track) => !track.is_in_sight));
    this.timer = setTimeout(() => this.poll(force, round), POLL_MS);
    this.changed.emit();
  }

  private judge(): void {
    this.elements.setDisclosure((object) => this.disclosureOf(object));
  }

  private placeStandIns(tracks: KnownTrack[]): void {
    const old = new Map(this.standIns);
    this.standIns.clear();
    for (const track of tracks) {
      const last = old.get(track.id);
      const isStill =
        last?.track.lat === track.lat &&
        last.track.lon === track.lon &&
        last.track.is_destroyed === track.is_destroyed;
      if (isStill) old.delete(track.id);
      this.standIns.set(track.id, {
        object: isStill ? last.object : this.standIn(track, last?.object),
        track,
      });
    }
    for (const { object } of old.values()) this.mirror.removeByHand(object);
  }

  private standIn(
    { id, lat, lon, alt, is_destroyed }: KnownTrack,
    last?: MirroredObject,
  ): MirroredObject {
    const known = this.elements.truth(id) ?? last;
    const { name, force, type, symbol } = known ?? UNIDENTIFIED;
    const { definition, type_name, clamped } = known ?? {};
    const description = {
      id: `last-seen-${id}`,
      kind: "entity",
      name,
      force,
      type,
      definition,
      type_name,
      clamped,
      symbol: withStatus(symbol, is_destroyed ? "destroyed" : "suspected"),
      is_last_seen: true,
    };
    return this.mirror.placeByHand(description, [lat, lon, alt]);
  }
}
