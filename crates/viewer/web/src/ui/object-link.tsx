import type { Session } from "../session";

export function ObjectLink({ session, name }: { session: Session; name: string | undefined }) {
  if (!name) return null;
  return (
    <button type="button" class="link" onClick={() => session.revealByName(name)}>
      {name}
    </button>
  );
}
