import { type Command, fetchStatus, type Status, send } from "../editing/api";
import { input, type Screen } from "../input";
import type { Session } from "../session";
import { Signal } from "../signal";
import {
  type Entry,
  fetchMenus,
  followScreen,
  type Menu,
  type Menus,
  type PageName,
  type ScreenState,
} from "./api";
import { firstPicture } from "./first-picture";
import { holdClock, releaseClock } from "./held-clock";

/** One step on the way from the main menu or the pause menu. */
export type Place = (
  | { menu: string }
  | { page: PageName }
  | { unsaved: Status; commands: Command[] }
) & {
  /** The label of the entry that was chosen there, to have the focus again. */
  chosen?: string;
};

const LEAVES = ["load", "leave", "quit"];
const SETS_THE_CLOCK = ["pause", "resume", "step", "rewind"];

/**
 * Follows the server's active screen, and keeps the user's way through the menus.
 *
 * A page holds one session at most, and is loaded afresh when that is left. So nothing of one run
 * outlives it, not even a scenario's own scripts, which could not be unloaded.
 */
export class Shell {
  readonly changed = new Signal();
  state: ScreenState | undefined;
  isLost = false;
  session: Session | undefined;
  menus: Menus | undefined;
  /** The open scenario's, as it was when the pause menu opened. */
  status: Status | undefined;
  /** Empty while the simulation is active. */
  way: Place[] = [{ menu: "main" }];
  /** Why the last choice came to nothing. */
  failure: string | undefined;
  /** Whether the faults of the last run are still to be read. */
  showsFaults = false;
  private hasPicture = false;
  private hasPaused = false;
  private isBusy = false;
  private isReloading = false;

  constructor(private readonly openSession: () => Session) {}

  start(): void {
    followScreen((state) => this.follow(state));
    input.onAction((action) => action === "menu" && this.pause());
    // The file may have been edited meanwhile.
    addEventListener("focus", () => this.screen === "menu" && this.readMenus());
    this.update();
  }

  get isClosed(): boolean {
    const { state } = this;
    return state?.screen === "closed" || (state?.is_last === true && state.screen !== "simulation");
  }

  get screen(): Screen {
    const { state, session } = this;
    if (!state || state.screen === "loading" || this.isClosed || this.isReloading) return "logo";
    if (session && !this.hasPicture) return "logo";
    return this.way.length > 0 ? "menu" : "simulation";
  }

  /** Others go on whatever this simulator does. */
  get isShared(): boolean {
    return (this.session?.network.reports.length ?? 0) > 0;
  }

  /** Opens the pause menu. */
  pause(): boolean {
    const { session } = this;
    if (!session?.live || this.screen !== "simulation") return false;
    this.hasPaused = session.mirror.clock?.state === "running" && !this.isShared;
    if (this.hasPaused) session.command({ command: "pause" });
    [this.menus, this.failure] = [undefined, undefined];
    this.go({ menu: "pause" });
    void this.readMenus();
    return true;
  }

  go(place: Place): void {
    this.way = [...this.way, place];
    this.failure = undefined;
    this.update();
  }

  back(): void {
    this.failure = undefined;
    if (this.state?.screen === "loading") void this.cancel();
    else if (this.screen !== "menu") return;
    else if (this.showsFaults) this.showsFaults = false;
    else if (this.way.length > 1) this.way = this.way.slice(0, -1);
    else if (this.session) this.resume();
    this.update();
  }

  /** Whether an entry has any use now. */
  offers({ when, action }: Entry): boolean {
    const { session, status } = this;
    if (action && action !== "back" && !this.actions()[action]) return false;
    if (when === "scenario") return status?.read_only === null;
    return !when || session?.traveller.isReplay === (when === "replay");
  }

  choose({ label, run, menu, page, action }: Entry): void {
    Object.assign(this.way.at(-1) ?? {}, { chosen: label });
    if (run) void this.run(run);
    else if (menu) this.go({ menu });
    else if (page) this.go({ page });
    else if (action === "back") this.back();
    else if (action) {
      this.actions()[action]?.();
      this.resume();
      this.update();
    }
  }

  /** The menu to show under this name. */
  menuNamed(name: string): Menu | undefined {
    const all = this.menus?.menus;
    const isOver = name === "pause" && this.status?.has_ended && !this.session?.traveller.isReplay;
    return (isOver ? all?.ended : undefined) ?? all?.[name];
  }

  /** Sends commands in turn. It asks first if they would leave unsaved edits behind. */
  async run(commands: Command[], isSure = false): Promise<void> {
    if (this.isBusy) return;
    const { state } = this;
    const has = (names: string[]) => commands.some(({ command }) => names.includes(command));
    [this.isBusy, this.failure] = [true, undefined];
    try {
      const status = this.session && !isSure && has(LEAVES) ? await fetchStatus() : undefined;
      if (status?.is_unsaved) return this.go({ unsaved: status, commands });
      // Later commands are for the run as it starts, and may set the clock themselves.
      for (const command of commands)
        await send(has(SETS_THE_CLOCK) ? command : holdClock(command));
      if (has(SETS_THE_CLOCK) || commands.some((command) => "paused" in command))
        this.hasPaused = false;
      if (this.session && this.state === state && !has(LEAVES)) this.resume();
    } catch (error) {
      releaseClock();
      // Once loading has begun, the server tells every tab how it went.
      if (this.state === state) this.failure = (error as Error).message;
    } finally {
      this.isBusy = false;
      this.update();
    }
  }

  /** Those that can be done now. */
  private actions(): Partial<Record<NonNullable<Entry["action"]>, () => void>> {
    if (!this.session) return {};
    const { cockpit, debrief } = this.session;
    const toggle = cockpit.canToggle ? () => cockpit.toggle() : undefined;
    return {
      [cockpit.seat.isHeld ? "hand-back" : "take-over"]: toggle,
      debrief: () => {
        cockpit.seat.leave();
        debrief.show(true);
      },
    };
  }

  /** A view that fills the window hides all else that tells of a run's end. */
  private watchForEnd({ cockpit }: Session): void {
    let wasStill = true;
    cockpit.seat.advanced.listen(async () => {
      const isStill = cockpit.seat.state?.speed === 0;
      const hasStopped = isStill && !wasStill;
      wasStill = isStill;
      if (!hasStopped || !cockpit.isFilling) return;
      if ((await fetchStatus().catch(() => undefined))?.has_ended) this.pause();
    });
  }

  private async cancel(): Promise<void> {
    await send({ command: "leave" }).catch(() => {});
  }

  private resume(): void {
    if (this.hasPaused && !this.status?.has_ended) this.session?.command({ command: "resume" });
    [this.way, this.hasPaused] = [[], false];
  }

  private follow(state: ScreenState | undefined): void {
    const before = this.state;
    this.isLost = !state;
    if (state && !this.isReloading) {
      [this.state, this.failure, this.showsFaults] = [state, undefined, state.faults.length > 0];
      const isOpen = state.screen === "simulation";
      if (this.session) {
        this.isReloading = !this.isClosed && !(isOpen && state.session === before?.session);
        if (this.isReloading) location.reload();
      } else if (isOpen) void this.enter();
      else if (state.screen === "menu" && !state.is_last) void this.readMenus();
    }
    this.update();
  }

  private async enter(): Promise<void> {
    const session = this.openSession();
    [this.session, this.way] = [session, []];
    this.watchForEnd(session);
    await firstPicture(session);
    this.hasPicture = true;
    this.update();
    if (releaseClock() && session.mirror.clock?.state === "paused")
      session.command({ command: "resume" });
  }

  private async readMenus(): Promise<void> {
    try {
      [this.menus, this.status] = await Promise.all([fetchMenus(), this.session && fetchStatus()]);
    } catch (error) {
      this.failure = `The menus cannot be read: ${(error as Error).message}`;
    }
    this.update();
  }

  private update(): void {
    input.setScreen(this.screen);
    this.changed.emit();
  }
}
