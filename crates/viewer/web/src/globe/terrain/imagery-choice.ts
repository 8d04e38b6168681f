import { Signal } from "../../signal";

const KEY = "theatrum.imagery";

/** The XYZ address that the user has chosen, or nothing. It is remembered in this browser. */
class ImageryChoice {
  readonly changed = new Signal();
  template = "";

  constructor() {
    try {
      this.template = localStorage.getItem(KEY) ?? "";
    } catch {
      // Where storage is refused, the choice lasts as long as the page.
    }
  }

  choose(template: string): void {
    this.template = template;
    this.changed.emit();
    try {
      localStorage.setItem(KEY, template);
    } catch {
      // Likewise.
    }
  }
}

export const imageryChoice = new ImageryChoice();
