import type { ModeDefinition } from "../elements/definitions";
import type { Elements } from "../elements/elements";
import { Mode, Observer } from "../elements/observers";
import type { Scene } from "../elements/scene";
import { MapModel } from "../map/map-model";
import type { Point } from "../map/mercator";
import type { Motion } from "../map/motion";
import { Signal } from "../signal";
import type { Mirror, MirroredObject } from "../state/mirror";
import type { Place } from "../stream/protocol";
import type { Focus, View } from "./view";

export const MAP_MODEL_SET = "symbols-2d";

/** One observer's part of the page. It has its own copy of each mode. */
export class Pane extends Observer {
  readonly map: MapModel;
  /** Whichever view it shows has moved, or has been replaced. */
  readonly viewChanged = new Signal();
  view: View;
  private readonly modes = new Map<string, Mode>();

  constructor(
    mirror: Mirror,
    private readonly elements: Elements,
    motion: Motion,
    public modeName: string,
    definition: ModeDefinition,
  ) {
    super(new Mode(definition));
    this.modes.set(modeName, this.mode);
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

  /** A mode that it has used before comes back with the options that it had. */
  useMode(name: string, definition: ModeDefinition): void {
    const mode = this.modes.get(name) ?? new Mode(definition);
    this.modes.set(name, mode);
    this.modeName = name;
    this.setMode(mode);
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
    return this.view.objectsAt(pixel);
  }

  centreOn(target: Place | MirroredObject): void {
    this.view.centreOn(target);
  }
}
