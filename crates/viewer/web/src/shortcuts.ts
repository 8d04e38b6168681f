export interface Shortcut {
  /** As the help shows them, such as `F`, `Space`, `Esc`, `←`, `Delete` or `Ctrl+Shift+Z`. */
  keys: string[];
  /** The help's heading for it. */
  group: string;
  does: string;
  /** Gets the key that was pressed. Returning false leaves it to an earlier shortcut. */
  run(key: string): unknown;
}

type Press = Pick<KeyboardEvent, "key" | "ctrlKey" | "metaKey" | "shiftKey" | "altKey">;

const KEY_NAMES = new Map([
  [" ", "Space"],
  ["Escape", "Esc"],
  ["ArrowLeft", "←"],
  ["ArrowRight", "→"],
  ["ArrowUp", "↑"],
  ["ArrowDown", "↓"],
  ["=", "+"],
]);

/** All keyboard shortcuts. The latest to be added is asked first. */
export class Shortcuts {
  /** Whether a key, named as the help shows it, does nothing for now. */
  isOff: (key: string) => boolean = () => false;
  private readonly added = new Set<Shortcut>();

  get all(): Shortcut[] {
    return [...this.added];
  }

  /** Returns a function that removes it. */
  add(shortcut: Shortcut): () => void {
    this.added.add(shortcut);
    return () => this.added.delete(shortcut);
  }

  /** Says whether a shortcut took the key. */
  press(press: Press): boolean {
    return this.run(keyName(press));
  }

  run(name: string): boolean {
    if (this.isOff(name)) return false;
    return this.all.reverse().some(({ keys, run }) => keys.includes(name) && run(name) !== false);
  }
}

function keyName({ key, ctrlKey, metaKey, shiftKey, altKey }: Press): string {
  // Which signs need Shift depends on the keyboard.
  const isSign = key.length === 1 && key.toLowerCase() === key.toUpperCase();
  const name = KEY_NAMES.get(key) ?? (key.length === 1 ? key.toUpperCase() : key);
  const held = [(ctrlKey || metaKey) && "Ctrl", altKey && "Alt", shiftKey && !isSign && "Shift"];
  return [...held.filter(Boolean), name].join("+");
}
