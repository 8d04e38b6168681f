import type { Session } from "../session";
import { EventLog } from "./event-log";
import type { Extension } from "./extension";
import { useSignals } from "./hooks";
import { ObjectList } from "./object-list";

export function SideBar({
  session,
  extension: { tab },
}: {
  session: Session;
  extension: Extension;
}) {
  useSignals([session.sideTabChanged]);
  const open = session.sideTab;
  return (
    <div class="side-bar">
      <div class="tabs" role="tablist">
        {["Objects", ...(tab ? [tab.title] : [])].map((title) => (
          <button
            key={title}
            type="button"
            role="tab"
            aria-selected={title === open}
            onClick={() => {
              session.sideTab = title;
            }}
          >
            {title}
          </button>
        ))}
      </div>
      <div class="tab-panel" role="tabpanel">
        {open === tab?.title ? <tab.Panel /> : <ObjectList session={session} />}
      </div>
      <EventLog session={session} />
    </div>
  );
}
