import { printable } from "../elements/names";
import type { Session } from "../session";

const LONGEST_LINK = 40;

export function ObjectLink({ session, name }: { session: Session; name: string | undefined }) {
  if (!name) return null;
  return (
    <button type="button" class="link" onClick={() => session.revealByName(name)}>
      {printable(name, LONGEST_LINK)}
    </button>
  );
}
