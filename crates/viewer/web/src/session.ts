import { bodyVisuals, registerBodyVisualizers, WORKING_TYPES } from "./bodies";
import { Cockpit } from "./cockpit/cockpit";
import { type ModeDefinition, mergeVisuals } from "./elements/definitions";
import { type Element, Elements } from "./elements/elements";
import { printable } from "./elements/names";
import { Observers } from "./elements/observers";
import { builtInVisualizers } from "./elements/visualizers";
import mapVisuals from "./elements/visuals.json";
import { globeVisuals, registerGlobeVisualizers } from "./globe";
import { historyApi } from "./history/api";
import { Debrief } from "./history/debrief";
import { Ghosts } from "./history/ghosts";
import { Traveller } from "./history/traveller";
import type { MapModel } from "./map/map-model";
import { Motion } from "./map/motion";
import { Layout } from "./panes/layout";
import { Pane } from "./panes/pane";
import { Shortcuts } from "./shortcuts";
import { Signal } from "./signal";
import { Journal } from "./state/journal";
import { Knowledge } from "./state/knowledge";
import { Mirror, type MirroredObject } from "./state/mirror";
import { NetworkMonitor } from "./state/network-monitor";
import { type Command, fetchNetwork, openStream, sendCommand } from "./stream/api";
import { Connection } from "./stream/connection";
import type { SimEvent } from "./stream/protocol";
import { WORKINGS } from "./stream/traits";
import { fetchKnowledge } from "./stream/views";
import { VisualLibrary } from "./visuals/library";
import { Warnings } from "./warnings";

/** Below this, updates for everything cost little, and nothing arrives late at the map's edge. */
const OBJECTS_WORTH_LIMITING = 2000;
const VIEW_REPORT_MS = 250;
const NOTICE_MS = 6000;

/** Joins the stream, the mirror, the elements and the map, and holds what the user has chosen. */
export class Session {
  readonly mirror = new Mirror();
  readonly warnings = new Warnings();
  readonly shortcuts = new Shortcuts();
  readonly factory = builtInVisualizers();
  private readonly builtIn = mergeVisuals(mapVisuals, globeVisuals, bodyVisuals);
  readonly observers = new Observers(this.builtIn.visualTypes);
  readonly elements = new Elements(this.mirror, this.builtIn, this.factory, this.observers);
  readonly library = new VisualLibrary(this.builtIn, this.elements, this.factory, this.warnings);
  readonly knowledge = new Knowledge(this.mirror, this.elements, fetchKnowledge);
  readonly journal = new Journal(this.mirror, this.elements);
  readonly motion = new Motion(this.mirror);
  readonly layout = new Layout(
    this.observers,
    (name) => new Pane(this.mirror, this.elements, this.motion, name, this.modeNamed(name)),
  );
  readonly connection = new Connection(openStream, (message) => this.mirror.apply(message));
  readonly network = new NetworkMonitor(fetchNetwork, () => this.elements.count === 0);
  readonly traveller: Traveller = new Traveller(this, historyApi);
  readonly debrief = new Debrief(this.mirror, historyApi, () => this.traveller.isReplay);
  readonly ghosts = new Ghosts(
    this.mirror,
    historyApi.ghosts,
    (notice) => this.live && this.notify(notice),
    () => this.knowledge.force,
  );
  readonly cockpit: Cockpit = new Cockpit(this);

  readonly selectionChanged = new Signal();
  readonly noticeChanged = new Signal();
  /** Why the last command failed, for a few seconds. */
  notice: string | undefined;
  private noticeTimer: ReturnType<typeof setTimeout> | undefined;
  // By id, so that the selection outlives a reconnection.
  selectedId: string | undefined;

  readonly sideTabChanged = new Signal();
  private openTab = "Objects";

  constructor() {
    registerGlobeVisualizers(this.factory);
    registerBodyVisualizers(this.factory);
    this.observers.changed.listen(() => {
      const shown = WORKINGS.filter((working) => this.observers.show(WORKING_TYPES[working]));
      this.connection.want(this.observers.show("sensor-contact") ? ["contacts", ...shown] : shown);
    });
    this.library.changed.listen(() => {
      for (const pane of this.layout.all) this.useMode(pane, pane.modeName);
    });
    const { traveller, ghosts } = this;
    traveller.rewound.listen(() => ghosts.show(traveller.timeline?.branches.at(-1)?.number));
  }

  get activePane(): Pane {
    return this.layout.active;
  }

  /** Those that are open. */
  get panes(): Pane[] {
    return this.layout.open;
  }

  /** A mode that is not defined gives the map. */
  useMode(pane: Pane, name: string): void {
    pane.useMode(name in this.library.visuals.modes ? name : "map", this.modeNamed(name));
  }

  /** The active pane's. */
  get map(): MapModel {
    return this.activePane.map;
  }

  /** The title of the side bar's open tab. */
  get sideTab(): string {
    return this.openTab;
  }

  set sideTab(title: string) {
    this.openTab = title;
    this.sideTabChanged.emit();
  }

  start(): void {
    const announceIfSelected = ({ id }: Element) => {
      if (id === this.selectedId) this.selectionChanged.emit();
    };
    this.elements.created.listen(announceIfSelected);
    this.elements.removed.listen(announceIfSelected);
    this.connection.changed.listen(() => this.network.setActive(this.live));
    this.cockpit.start();
    this.connection.open();
    setInterval(() => {
      for (const pane of this.panes) if (pane.showsMap) pane.map.keepFramed();
      const crowded = this.elements.count > OBJECTS_WORTH_LIMITING;
      this.connection.watch(crowded ? this.layout.bounds() : null);
    }, VIEW_REPORT_MS);
  }

  get live(): boolean {
    return this.connection.link.state === "live";
  }

  get selected(): MirroredObject | undefined {
    return this.selectedId === undefined ? undefined : this.elements.get(this.selectedId)?.object;
  }

  select(object: MirroredObject | undefined): void {
    this.selectedId = object?.id;
    if (object) this.debrief.study(object.id);
    // It would cover the inspector.
    if (object) this.network.showPanel(false);
    this.selectionChanged.emit();
  }

  /** Selects an object, expands the units that hide it, and brings the active pane to it. */
  reveal(object: MirroredObject): void {
    const element = this.elements.get(object.id);
    if (element) this.elements.setCollapsed(this.elements.echelons.superiorsOf(element), false);
    this.select(object);
    this.activePane.centreOn(object);
  }

  revealByName(name: string): void {
    const found = this.elements.named(name);
    if (found) this.reveal(found.object);
    else this.notify(`${printable(name)} is not in the run now.`);
  }

  /** Brings the active pane to where an event happened, and selects its object if that is still there. */
  revealEvent({ id, place }: SimEvent): void {
    const object = this.elements.get(id ?? "")?.object;
    if (object) this.reveal(object);
    if (place) this.activePane.centreOn(place);
  }

  togglePause(): void {
    this.command({ command: this.mirror.clock?.state === "paused" ? "resume" : "pause" });
  }

  command(command: Command): void {
    if (!this.live) return;
    sendCommand(command).catch((error: Error) => {
      this.notify(`The ${command.command} command failed: ${error.message}`);
    });
  }

  private modeNamed(name: string): ModeDefinition {
    const { modes } = this.library.visuals;
    return modes[name] ?? modes.map ?? mapVisuals.modes.map;
  }

  /** Shows a banner for a few seconds. */
  notify(notice: string | undefined): void {
    this.notice = notice;
    clearTimeout(this.noticeTimer);
    if (notice) this.noticeTimer = setTimeout(() => this.notify(undefined), NOTICE_MS);
    this.noticeChanged.emit();
  }
}
