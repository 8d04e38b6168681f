import { Director } from "../../globe/director";
import { GlobeView } from "../../globe/globe-view";
import { Imagery } from "../../globe/terrain/imagery";
import { imageryChoice } from "../../globe/terrain/imagery-choice";
import type { Pane } from "../../panes/pane";
import { fetchImagery, visualFiles } from "../../renderer/globe/files";
import type { GlobeRenderer } from "../../renderer/globe/globe-renderer";
import type { Session } from "../../session";
import { request } from "../../stream/api";
import { attachCameraGestures } from "./camera-gestures";
import { addCameraKeys, Flight } from "./camera-keys";
import { RideCamera } from "./ride-camera";

const SLOW_FRAME_MS = 250;
const HEIGHTS_PATIENCE_MS = 30_000;
/** The map's first view is often wider than the visual radius, and would open on bare ground. */
const OPENING_SHARE_OF_RADIUS = 0.55;
const LARGEST_ARENA_RANGE = 200;
/** Seen aslant, an arena takes less of the picture than it does of the map. */
const ARENA_ZOOM = 1.15;

async function fetchHeights(level: number, x: number, y: number): Promise<ArrayBuffer> {
  const signal = AbortSignal.timeout(HEIGHTS_PATIENCE_MS);
  return (await request(`heights/${level}/${x}/${y}`, { signal })).arrayBuffer();
}

/** Runs one pane's globe: joins the director to the renderer, the pane and the user's input. */
export class GlobeHost {
  readonly director: Director;
  readonly view: GlobeView;
  imagery: Imagery<ImageBitmap> | undefined;
  private readonly flight: Flight;
  private readonly rideCamera: RideCamera;
  private readonly endings: (() => void)[];
  private frameRequest = 0;
  /** The last frame. It has no end until the GPU has finished it. */
  private drawn: { start: number; end: number | undefined; isWhole: boolean } = {
    start: 0,
    end: 0,
    isWhole: false,
  };
  private needsFraming = false;

  constructor(
    private readonly session: Session,
    pane: Pane,
    private readonly element: HTMLElement,
    private readonly renderer: GlobeRenderer,
  ) {
    const { mirror, elements } = session;
    const director = new Director({
      mirror,
      elements,
      observer: pane,
      ghosts: session.ghosts,
      fetchHeights,
      files: visualFiles,
      warn: (text) => session.live && session.warnings.add(text),
      now: () => performance.now(),
    });
    this.director = director;
    this.view = new GlobeView(director);
    this.flight = new Flight(this.view);
    this.rideCamera = new RideCamera(session.cockpit, pane, director, element);
    this.open(pane);
    this.useImagery();
    const follow = () => {
      director.selectedId = session.selected?.id;
      director.invalidate();
    };
    follow();
    const resizing = new ResizeObserver(() => director.invalidate());
    resizing.observe(element);
    element.addEventListener("webglcontextrestored", () => director.invalidate(), {
      capture: true,
    });
    attachCameraGestures(element, this.view);
    let terrainOf = JSON.stringify([mirror.run?.centre, mirror.run?.bounds]);
    this.endings = [
      ...this.rideCamera.endings,
      pane.attach(this.view),
      imageryChoice.changed.listen(() => this.useImagery()),
      session.selectionChanged.listen(follow),
      session.observers.changed.listen(() => director.invalidate()),
      mirror.started.listen(({ centre, bounds }) => {
        const before = terrainOf;
        terrainOf = JSON.stringify([centre, bounds]);
        if (terrainOf !== before) this.view.isFraming = true;
      }),
      elements.created.listen(() => {
        this.needsFraming = true;
      }),
      addCameraKeys(session, pane, this.view, this.flight),
      () => resizing.disconnect(),
    ];
    this.frame();
  }

  private useImagery(): void {
    const { template } = imageryChoice;
    this.imagery = template ? new Imagery(template, fetchImagery) : undefined;
    this.imagery?.changed.listen(() => this.director.invalidate());
    this.imagery?.failed.listen(() =>
      this.session.warnings.add(
        "The imagery source gave no pictures. Check its address, and that it allows requests from other origins (CORS).",
      ),
    );
    this.director.invalidate();
  }

  dispose(): void {
    cancelAnimationFrame(this.frameRequest);
    for (const end of this.endings) end();
    this.director.dispose();
    this.renderer.dispose();
  }

  private open(pane: Pane): void {
    const { director, view, element, session } = this;
    const focus = pane.focus();
    view.lookAt(focus);
    const { camera, stage } = director;
    if (camera.range < stage.radius * 6)
      camera.range = Math.min(camera.range, stage.radius * OPENING_SHARE_OF_RADIUS);
    const isArena = session.mirror.solids.count > 0 && camera.range < LARGEST_ARENA_RANGE;
    // Walls would hide an arena from a low camera.
    camera.pitch = isArena ? -38 : -20;
    if (isArena) camera.zoom(ARENA_ZOOM);
    view.isFraming = session.elements.count === 0;
    director.look(Math.max(element.clientWidth, 1), Math.max(element.clientHeight, 1));
  }

  private readonly frame = (): void => {
    const { director, renderer, view, element } = this;
    this.frameRequest = requestAnimationFrame(this.frame);
    this.flight.advance(performance.now());
    if (this.rideCamera.advance(performance.now())) view.isFraming = false;
    if (view.isFraming && this.needsFraming) view.fitAll();
    this.needsFraming = false;
    if (renderer.isBusy || element.clientWidth === 0 || element.clientHeight === 0) return;
    const now = performance.now();
    if (this.drawn.end === undefined) this.finishFrame(now);
    const isRiding = Boolean(this.session.cockpit.seat.state?.speed);
    if (!director.needsFrame && !renderer.isBehind && !isRiding) return;
    // Somebody who steers by the picture cannot wait for a better one.
    if (!isRiding && this.shouldWaitForTerrain(now)) {
      director.terrain.choose(director.look());
      director.invalidate();
      return;
    }
    const picture = director.compose(element.clientWidth, element.clientHeight);
    view.spots = renderer.draw(picture, director, this.imagery, this.session.cockpit.picture);
    const isWhole = director.isSettled && !renderer.isBehind && !this.imagery?.loading;
    this.drawn = { start: now, end: undefined, isWhole };
  };

  /** Where frames are slow, drawing each coarse stage would hold up the terrain that follows it. */
  private shouldWaitForTerrain(now: number): boolean {
    const { start, end = now } = this.drawn;
    const isSlow = end - start > SLOW_FRAME_MS;
    return isSlow && !this.director.terrain.isSettled && now - end < 2 * (end - start);
  }

  /** The attributes are for tests, and for scripts that take pictures. */
  private finishFrame(now: number): void {
    this.drawn.end = now;
    this.element.dataset.ready = `${this.drawn.isWhole}`;
    this.element.dataset.resources = `${this.renderer.resources}`;
  }
}
