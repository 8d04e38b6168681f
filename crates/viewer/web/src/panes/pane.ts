import type { ModeDefinition } from "../elements/definitions";
import type { Elements } from "../elements/elements";
import { Mode, Observer } from "../elements/observers";
import type { Scene } from "../elements/scene";
import { MAP_MODEL_SET, MapModel } from "../map/map-model";
import type { Point } from "../map/mercator";
import type { Motion } from "../map/motion";
import { MapTools } from "../map/tools";
import { Signal } from "../signal";
import type { Mirror, MirroredObject } from "../state/mirror";
import type { Place } from "../stream/protocol";
import { fetchSight } from "../stream/views";
import type { Focus, View } from "./view";

/** One observer's part of the page. It has its own copy of each mode. */
export class Pane extends Observer {
  readonly map: MapModel;
  /** Whichever view it shows has moved, or has been replaced. */
  readonly viewChanged = new Signal();
  view: View;
  readonly tools = new MapTools(fetchSight);
  private readonly modes = new Map<string, { mode: Mode; source: string }>();

  constructor(
    mirror: Mirror,
    private readonly elements: Elements,
    motion: Motion,
    public modeName: string,
    definition: ModeDefinition,
  ) {
    super(new Mode(definition));
    this.modes.set(modeName, { mode: this.mode, source: JSON.stringify(definition) });
    this.map = new MapModel(mirror, elements, this, motion);
    this.view = this.map;
    this.map.changed.listen(() => this.viewChanged.emit());
  }

  get showsMap(): boolean {
    return this.mode.modelSet === MAP_MODEL_SET;
  }

  /** That of its model set. */
  get scene(): Scene {
    return this.elements.scene(this.mode.modelSet);
  }

  /** A mode that it has used before comes back with the options that it had, unless it is redefined. */
  useMode(name: string, definition: ModeDefinition): void {
    const source = JSON.stringify(definition);
    const used = this.modes.get(name);
    const mode = used?.source === source ? used.mode : new Mode(definition);
    this.modes.set(name, { mode, source });
    this.modeName = name;
    if (mode !== this.mode) this.setMode(mode);
  }

  /**
   * Puts a view in the map's place; it should start from `focus()`, asked before this call. Returns
   * a function that brings the map back, looking at the same ground.
   */
  attach(view: View): () => void {
    const stopListening = view.changed.listen(() => this.viewChanged.emit());
    this.view = view;
    this.viewChanged.emit();
    return () => {
      stopListening();
      if (this.view !== view) return;
      this.view = this.map;
      this.map.lookAt(view.focus());
    };
  }

  focus(): Focus {
    return this.view.focus();
  }

  placeAt(pixel: Point): Place | undefined {
    return this.view.placeAt(pixel);
  }

  pixelOf(place: Place): Point | undefined {
    return this.view.pixelOf(place);
  }

  objectsAt(pixel: Point): MirroredObject[] {
    return [...new Set(this.view.objectsAt(pixel).map((object) => this.elements.wholeOf(object)))];
  }

  centreOn(target: Place | MirroredObject): void {
    this.view.centreOn(target);
  }
}
