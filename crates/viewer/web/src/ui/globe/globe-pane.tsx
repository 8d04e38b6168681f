import type { Pane } from "../../panes/pane";
import type { Session } from "../../session";

/** Fills the pane, and gives it a view with `pane.attach`. */
export function GlobePane(_props: { session: Session; pane: Pane }) {
  return null;
}
