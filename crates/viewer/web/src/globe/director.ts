import { floorOf } from "../bodies/measures";
import type { Elements } from "../elements/elements";
import type { Observer } from "../elements/observers";
import type { Ghosts } from "../history/ghosts";
import { Signal } from "../signal";
import type { Mirror } from "../state/mirror";
import { type Body, reportedPlace } from "./body";
import { Camera, type CameraMode, type Subject } from "./camera";
import { Effects } from "./effects";
import { drawGhosts } from "./ghosts";
import type { Files } from "./models/library";
import { Library } from "./models/library";
import { LAYERS, type Layer, Picture } from "./picture";
import type { Tower } from "./seat-cameras";
import { along, distance, geocentric, geodetic, levelPose } from "./space";
import { Stage } from "./stage";
import { standInFor } from "./stand-in";
import { sunDirection } from "./sun";
import { type FetchHeights, Terrain } from "./terrain/terrain";
import { View } from "./view";
import { isProp } from "./visualizers/prop";

const TOWER = "sim:statics.tower";
/** The terrain is fetched for where a ridden vehicle will be in this long. */
const LOOK_AHEAD_SECONDS = 3;

export interface Sources {
  mirror: Mirror;
  elements: Elements;
  observer: Observer;
  ghosts?: Ghosts;
  fetchHeights: FetchHeights;
  files: Files;
  warn(text: string): void;
  now(): number;
}

/** Turns the camera, the terrain and the elements into one picture a frame. It needs no browser. */
export class Director {
  readonly camera = new Camera(() => this.sources.mirror.solids.count > 0);
  readonly layers = new Set<Layer>(LAYERS);
  readonly stage: Stage;
  readonly library: Library;
  /** The camera's mode or the layers have changed. */
  readonly settingsChanged = new Signal();
  /** The camera has moved. */
  readonly moved = new Signal();
  terrain: Terrain;
  view = new View(levelPose([0, 0, 2e7]), 1, 1);
  picture: Picture | undefined;
  selectedId: string | undefined;
  /** What the camera is on, unless it orbits or is free. */
  subjectId: string | undefined;
  private readonly effects = new Effects();
  private readonly subscriptions: (() => void)[];
  private isStale = true;
  private isDisposed = false;
  private composedAt = 0;

  constructor(readonly sources: Sources) {
    const { mirror, elements, observer, ghosts, files, warn, now } = sources;
    this.terrain = this.newTerrain();
    this.stage = new Stage(mirror, elements, () => this.terrain);
    this.library = new Library(files, warn);
    this.fetchModels();
    this.subscriptions = [
      elements.rebuilt.listen(() => this.fetchModels()),
      mirror.started.listen(() => {
        this.terrain = this.newTerrain();
        this.effects.clear();
        this.picture = undefined;
      }),
      mirror.moved.listen(() => this.effects.clear()),
      mirror.advanced.listen((slots) => this.stage.advance(slots, now())),
      elements.removed.listen((element) => this.stage.drop(element)),
      elements.effects.listen((effect) => this.effects.add(effect)),
      ...[
        mirror.started,
        mirror.traitsChanged,
        elements.created,
        elements.removed,
        elements.rebuilt,
        observer.changed,
        this.library.changed,
        ...(ghosts ? [ghosts.changed] : []),
      ].map((signal) => signal.listen(() => this.invalidate())),
    ];
  }

  /** Ahead of their first use, or a store would be gone before its model had come. */
  private fetchModels(): void {
    for (const file of this.sources.elements.catalogue.modelFiles) this.library.modelIn(file);
  }

  /** Whether all that the view deserves has arrived, and has been drawn. */
  get isSettled(): boolean {
    return this.terrain.isSettled && this.stage.isSettled && this.library.loading === 0;
  }

  get needsFrame(): boolean {
    const restsAt = Math.max(this.stage.restsAt, this.sources.ghosts?.restsAt ?? 0);
    return this.isStale || !this.isSettled || this.composedAt <= restsAt;
  }

  /** The body whose instruments are shown, if any. */
  get cockpit(): Body | undefined {
    const isShown = this.isFromSeat && this.layers.has("cockpit");
    return isShown ? this.stage.bodyOf(this.subjectId, this.composedAt) : undefined;
  }

  /** Whether the camera is one that a person can drive by. */
  get isFromSeat(): boolean {
    return ["first-person", "chase", "tower"].includes(this.camera.mode);
  }

  invalidate(): void {
    this.isStale = true;
    this.stage.disturb();
  }

  toggleLayer(layer: Layer): void {
    if (!this.layers.delete(layer)) this.layers.add(layer);
    this.invalidate();
    this.settingsChanged.emit();
  }

  /** All but orbit and free need an object, and without one this says no. */
  setCamera(mode: CameraMode, subjectId = this.selectedId ?? this.subjectId): boolean {
    const needsSubject = mode !== "orbit" && mode !== "free";
    const element = needsSubject ? this.sources.elements.get(subjectId ?? "") : undefined;
    if (needsSubject && !element) return false;
    this.subjectId = element?.id;
    if (element && !this.stage.admit(element).model)
      this.compose(this.view.width, this.view.height);
    const towers = mode === "tower" ? this.towers() : [];
    this.camera.setMode(mode, this.subject(this.sources.now()), this.terrain.heightAt, towers);
    this.invalidate();
    this.settingsChanged.emit();
    return true;
  }

  /** Brings `view` up to date with the camera. */
  look(
    width = this.view.width,
    height = this.view.height,
    seconds = 0,
    now = this.sources.now(),
  ): View {
    const { camera, terrain } = this;
    const subject = this.subject(now);
    // The drawn ground must be cleared, and the finest keeps the focus still as tiles change.
    const pose = camera.pose(subject, subject ? terrain.heightAt : terrain.bestHeightAt, seconds);
    const before = this.view;
    this.view = new View(pose, width, height, camera.fieldOfView);
    const hasTurned =
      distance(before.pose.x, pose.x) > 1e-9 || before.width !== width || before.height !== height;
    if (hasTurned || distance(before.eye, pose.origin) > 1e-4) {
      this.invalidate();
      this.moved.emit();
    }
    return this.view;
  }

  compose(width: number, height: number): Picture {
    const { stage, layers, library, terrain } = this;
    const now = this.sources.now();
    // A follow camera waits where its subject vanished, but there is no seeing out of nothing.
    if (this.isFromSeat && !this.subject(now)) this.setCamera("orbit");
    const seconds = (now - this.composedAt) / 1000;
    const tiles = terrain.choose(this.look(width, height, seconds, now));
    const rider = this.isFromSeat ? this.subject(now) : undefined;
    if (rider) {
      const { origin, x } = rider.pose;
      terrain.prepare(geodetic(along(origin, x, rider.speed * LOOK_AHEAD_SECONDS)));
    }
    // The choice may have moved the ground under the subject. The moment is that of the bodies,
    // or one that is followed from close by would shake.
    const view = this.look(width, height, 0, now);
    this.composedAt = now;
    this.isStale = false;
    stage.review(view.eye, [this.subjectId]);
    for (const body of stage.bodies.values()) stage.settle(body, now);

    const time = stage.timeAt(now);
    const start = Date.parse(this.sources.mirror.run?.start ?? "") || 0;
    let members: Map<string | undefined, Body[]> | undefined;
    const picture = new Picture(
      view,
      terrain,
      library,
      time,
      sunDirection(start + time * 1000),
      (id) => stage.bodyOf(id, now),
      (unit) => {
        members ??= byUnit(stage.bodies.values());
        return members.get(unit) ?? [];
      },
      (object) => stage.poses.at(object, now),
    );
    picture.isFromSeat = this.isFromSeat;
    const floor = floorOf(this.sources.mirror);
    picture.floor = floor && geocentric(terrain.onGround(floor));
    if (layers.has("terrain")) picture.tiles = tiles;
    const bounds = this.sources.mirror.run?.bounds ?? null;
    picture.standIn = standInFor(stage.bodies.values(), bounds, this.picture?.standIn);
    this.drawElements(picture);
    if (layers.has("moving")) {
      const { ghosts, elements, observer } = this.sources;
      this.effects.draw(picture, stage.radius);
      drawGhosts(picture, ghosts?.all ?? [], elements, observer.mode.modelSet, now);
    }
    library.trim(picture.usedModels);
    this.picture = picture;
    return picture;
  }

  dispose(): void {
    this.isDisposed = true;
    for (const end of this.subscriptions) end();
  }

  private drawElements(picture: Picture): void {
    const { mode } = this.sources.observer;
    const { camera } = this;
    for (const [element, body] of this.stage.bodies) {
      if (!this.layers.has(element.object.kind === "static" ? "statics" : "moving")) continue;
      if (element.id === camera.towerId) continue;
      body.isSubject = this.isFromSeat && element.id === this.subjectId;
      body.isViewpoint = body.isSubject && camera.mode === "first-person";
      body.model = undefined;
      element.parts.forEach(({ modelSet, definition }, index) => {
        const visualizer = element.visualizers[index];
        if (modelSet !== mode.modelSet || !isProp(visualizer) || !mode.shows(definition.visualType))
          return;
        try {
          visualizer.draw(picture, body);
        } catch (error) {
          // It may be a user's, and one fault should not blank the view.
          this.sources.warn(
            `The visualizer "${definition.kind}" failed to draw: ${error}. Check its definition and its script.`,
          );
        }
      });
    }
  }

  private subject(now: number): Subject | undefined {
    const body = this.stage.bodyOf(this.subjectId, now);
    if (!body) return undefined;
    const { place, pose, heading, speed, model } = body;
    return {
      place,
      pose,
      heading,
      speed,
      eye: model?.eye ?? [0, 0, 2],
      radius: model?.radius ?? 20 * this.camera.scale,
    };
  }

  private towers(): Tower[] {
    const { elements, mirror } = this.sources;
    return [...elements.all()].flatMap(({ object }) => {
      if (object.definition !== TOWER) return [];
      const [latitude, longitude, altitude] = reportedPlace(mirror, object.slot);
      const top = altitude + (object.traits.structure?.height ?? 0);
      return { id: object.id, place: [latitude, longitude, top] as const };
    });
  }

  private newTerrain(): Terrain {
    const { mirror, fetchHeights, warn, now } = this.sources;
    const { bounds = null, post_spacing = null } = mirror.run ?? {};
    const terrain = new Terrain({ fetch: fetchHeights, bounds, postSpacing: post_spacing }, now);
    terrain.failed.listen((cause) =>
      warn(`Terrain could not be fetched, so it is coarse: ${cause}. It will be asked for again.`),
    );
    terrain.changed.listen(() => {
      this.isStale = true;
      // Asking for the next level need not wait for a frame to be drawn.
      if (terrain === this.terrain && terrain.isIdle && !this.isDisposed)
        terrain.choose(this.look());
    });
    return terrain;
  }
}

function byUnit(bodies: Iterable<Body>): Map<string | undefined, Body[]> {
  const members = new Map<string | undefined, Body[]>();
  for (const body of bodies) {
    const { unit } = body.object.traits;
    const list = members.get(unit) ?? [];
    list.push(body);
    members.set(unit, list);
  }
  return members;
}
