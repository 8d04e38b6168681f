/** Asking takes at most one part in this many of the time, unless there is to be no wait at all. */
const SHARE = 4;

/** Asks again and again, but only once the last answer is in. */
export class Poller {
  private timer: ReturnType<typeof setTimeout> | undefined;
  private isAsking = false;
  private isWantedAgain = false;

  /** `ask` gives the milliseconds to wait before the next time, or nothing to stop. */
  constructor(private readonly ask: () => Promise<number | undefined>) {}

  /** At once, or as soon as the answer that is on its way has come. */
  async now(): Promise<void> {
    this.isWantedAgain = this.isAsking;
    if (this.isAsking) return;
    clearTimeout(this.timer);
    this.isAsking = true;
    const began = performance.now();
    const wait = await this.ask().finally(() => {
      this.isAsking = false;
    });
    if (this.isWantedAgain || wait === 0) return void this.now();
    if (wait === undefined) return;
    const rest = (SHARE - 1) * (performance.now() - began);
    this.timer = setTimeout(() => this.now(), Math.max(wait, rest));
  }
}
