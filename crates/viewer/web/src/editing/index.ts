import type { Session } from "../session";
import type { Extension } from "../ui/extension";

export function createEditing(_session: Session): Extension {
  return {};
}
