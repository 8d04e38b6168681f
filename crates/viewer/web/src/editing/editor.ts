import type { Point } from "../map/mercator";
import type { Pane } from "../panes/pane";
import type { Session } from "../session";
import { Signal } from "../signal";
import type { MirroredObject } from "../state/mirror";
import type { Place } from "../stream/protocol";
import {
  type Applied,
  type Command,
  type Definition,
  type Entry,
  fetchEntry,
  fetchStatus,
  type Keys,
  type Status,
  send,
} from "./api";
import type { Order } from "./orders";
import { type Field, isComplete, isSteps } from "./steps";

export const TAB = "Edit";
const POLL_MS = 1000;
const NOTES_MS = 7000;

/** What a click on the map does, in place of selecting. */
export type Tool =
  | { kind: "place"; definition: Definition }
  | { kind: "waypoint" }
  | { kind: "route" | "area"; points: Place[] }
  | { kind: "pick"; field: Field; done(value: unknown): void };

export type Dialog =
  { kind: "save" | "text" } | { kind: "confirm"; question: string; answer: string; go(): void };

export interface Menu {
  pane: Pane;
  pixel: Point;
  doer: MirroredObject;
  orders: Order[];
}

/** What is being edited and how, and the one way by which edits reach the server. */
export class Editor {
  readonly changed = new Signal();
  status: Status | undefined;
  /** Whether objects can be dragged and changed. Orders need no leave. */
  isOn = false;
  force = "friendly";
  tool: Tool | undefined;
  dialog: Dialog | undefined;
  menu: Menu | undefined;
  notes: string[] = [];
  /** What the text says of the selected object. */
  entry: (Entry & { id: string }) | undefined;
  /** Its plan, while that is unfinished or refused. */
  draft: { steps: Keys[]; fault?: string } | undefined;

  private queue: Promise<unknown> = Promise.resolve();
  private notesTimer: ReturnType<typeof setTimeout> | undefined;
  /** The object to select once the stream has told of it, unless the user has chosen another by then. */
  private awaited: { id: string; inPlaceOf: string | undefined; reveals: boolean } | undefined;

  constructor(readonly session: Session) {
    session.selectionChanged.listen(() => {
      const id = session.selected?.id;
      if (id === undefined || id === this.entry?.id) return;
      this.update({
        entry: undefined,
        draft: undefined,
        ...(this.tool?.kind === "pick" && { tool: undefined }),
      });
      void this.readEntry();
    });
    session.mirror.advanced.listen(() => this.selectAwaited());
    for (const signal of [session.connection.changed, session.mirror.moved])
      signal.listen(() => void this.refresh());
    session.sideTabChanged.listen(() => {
      if (session.sideTab === TAB && this.isEditable) this.update({ isOn: true });
    });
    const poll = () => void this.refresh().then(() => setTimeout(poll, POLL_MS));
    poll();
  }

  get isEditable(): boolean {
    return this.status?.read_only === null;
  }

  /** Whether the selected object's keys can be changed. */
  get canChangeSelected(): boolean {
    return this.isOn && (this.entry?.origin === "listed" || this.entry?.origin === "member");
  }

  get plan(): Keys[] | undefined {
    const plan = this.draft?.steps ?? this.entry?.keys.plan ?? [];
    return isSteps(plan) ? plan : undefined;
  }

  update(
    changes: Partial<
      Pick<
        Editor,
        "status" | "isOn" | "force" | "tool" | "dialog" | "menu" | "notes" | "entry" | "draft"
      >
    >,
  ): void {
    Object.assign(this, changes);
    this.changed.emit();
  }

  turn(isOn: boolean): void {
    if (!this.isEditable) return;
    this.update({ isOn, tool: undefined, draft: undefined });
    if (isOn) this.session.debrief.show(false);
    if (isOn || this.session.sideTab === TAB) this.session.sideTab = isOn ? TAB : "Objects";
  }

  tell(notes: string[]): void {
    clearTimeout(this.notesTimer);
    this.notesTimer = setTimeout(() => this.update({ notes: [] }), NOTES_MS);
    this.update({ notes });
  }

  /** Sends a command after those before it. A refusal throws. */
  attempt(command: Command): Promise<Applied> {
    // The map of an empty world would leap to frame each new object.
    for (const pane of this.session.panes) pane.map.view.steered.emit();
    const { selectedId } = this.session;
    const outcome = this.queue.then(async () => {
      const applied = await send(command);
      this.session.notify(undefined);
      this.tell(applied.notes ?? []);
      const reveals = command.command === "import";
      if (applied.id) this.awaited = { id: applied.id, inPlaceOf: selectedId, reveals };
      this.selectAwaited();
      await this.refresh();
      return applied;
    });
    this.queue = outcome.catch(() => {});
    return outcome;
  }

  /** The same, but a refusal is shown. */
  apply(command: Command): Promise<Applied | undefined> {
    return this.attempt(command).catch((error: Error) => {
      this.session.notify(error.message);
      return undefined;
    });
  }

  /** A plan is sent as soon as it has all that it needs. */
  async changePlan(steps: Keys[]): Promise<void> {
    const object = this.entry?.id;
    const draft = { steps };
    this.update({ draft });
    if (!object || !isComplete(steps)) return;
    const keys = { plan: steps.length > 0 ? steps : null };
    const left = await this.attempt({ command: "change", object, keys }).then(
      () => undefined,
      (error: Error) => ({ steps, fault: error.message }),
    );
    if (this.draft === draft) this.update({ draft: left });
  }

  /** Asks first if something is about to end the run. */
  ifRunMayEnd(question: string, answer: string, go: () => void): void {
    if (this.session.mirror.clock?.frame === 0 || this.status?.has_ended) go();
    else this.update({ dialog: { kind: "confirm", question, answer, go } });
  }

  /** Other viewers and scripts edit too. */
  private async refresh(): Promise<void> {
    const status = this.session.live ? await fetchStatus().catch(() => undefined) : undefined;
    const before = this.status;
    if (!status || JSON.stringify(status) === JSON.stringify(before)) return;
    this.update({ status, isOn: this.isOn && status.read_only === null });
    if (!before && status.is_for_editing) this.turn(true);
    if (status.revision !== before?.revision) await this.readEntry();
  }

  private async readEntry(): Promise<void> {
    const id = this.session.selected?.id ?? this.entry?.id;
    const entry = id && (await fetchEntry(id).catch(() => undefined));
    if (id && entry && id === (this.session.selected?.id ?? id))
      this.update({ entry: { ...entry, id } });
  }

  private selectAwaited(): void {
    if (this.awaited?.inPlaceOf !== this.session.selectedId) this.awaited = undefined;
    const object = this.awaited && this.session.elements.get(this.awaited.id)?.object;
    if (!object) return;
    if (this.awaited?.reveals) this.session.reveal(object);
    else if (object !== this.session.selected) this.session.select(object);
    this.awaited = undefined;
  }
}
