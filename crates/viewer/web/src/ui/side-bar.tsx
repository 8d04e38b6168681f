import type { Session } from "../session";
import { FORCES } from "../state/knowledge";
import { Choice } from "./choice";
import { EventLog } from "./event-log";
import type { Extension } from "./extension";
import { useSignals } from "./hooks";
import { Inspector } from "./inspector";
import { ObjectList } from "./object-list";
import { VisualsEditor } from "./visuals/visuals-editor";

const PICTURES = [
  ["", "Ground truth"] as const,
  ...FORCES.map((force) => [force, `What the ${force} force knows`] as const),
];

export function SideBar({ session, extension }: { session: Session; extension: Extension }) {
  const { knowledge } = session;
  useSignals([
    session.sideTabChanged,
    knowledge.changed,
    session.traveller.changed,
    session.layout.changed,
    session.selectionChanged,
  ]);
  const tab = session.traveller.isReplay ? undefined : extension.tab;
  const open = session.sideTab;
  // Over half a pane, it would hide most of it.
  const holdsInspector = session.panes.length > 1 && session.selected !== undefined;
  return (
    <div
      class="side-bar"
      data-lower={holdsInspector ? "inspector" : open === "Visuals" ? "none" : "events"}
    >
      <div class="picture" data-force={knowledge.force}>
        <Choice
          label="Picture"
          value={knowledge.force ?? ""}
          options={PICTURES}
          onChange={(force) => knowledge.choose(force || undefined)}
        />
      </div>
      <div class="tabs" role="tablist">
        {["Objects", ...(tab ? [tab.title] : []), "Visuals"].map((title) => (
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
        {open === "Objects" && <ObjectList session={session} />}
        {open === tab?.title && <tab.Panel />}
        {open === "Visuals" && <VisualsEditor session={session} />}
      </div>
      {holdsInspector && <Inspector session={session} extension={extension} />}
      {!holdsInspector && open !== "Visuals" && <EventLog session={session} />}
    </div>
  );
}
