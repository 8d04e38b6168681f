import { ScenarioPrompt, SeatOverlay } from "../cockpit/seat-overlay";
import type { Session } from "../session";
import type { Link } from "../stream/connection";
import type { Warnings } from "../warnings";
import { EmptyWorld } from "./empty-world";
import type { Extension } from "./extension";
import { DebriefPanel } from "./history/debrief-panel";
import { TimelineBar } from "./history/timeline-bar";
import { useSignals } from "./hooks";
import { IconButton } from "./icon-button";
import { Inspector } from "./inspector";
import { NetworkPanel } from "./network-panel";
import { holdText } from "./network-text";
import { PanePanel } from "./pane-panel";
import { SideBar } from "./side-bar";
import { TopBar } from "./top-bar";

interface Props {
  session: Session;
  extension: Extension;
  onMenu(): void;
}

export function App({ session, extension, onMenu }: Props) {
  const { layout, debrief } = session;
  useSignals([layout.changed, debrief.changed]);
  const isSplit = layout.open.length > 1;
  return (
    <>
      <TopBar session={session} extension={extension} onMenu={onMenu} />
      {debrief.isOpen ? (
        <DebriefPanel session={session} />
      ) : (
        <SideBar session={session} extension={extension} />
      )}
      <main data-split={isSplit}>
        {layout.all.map((pane, index) => (
          <PanePanel key={index} session={session} pane={pane} extension={extension} />
        ))}
        <EmptyWorld session={session} />
        {!isSplit && !debrief.isOpen && <Inspector session={session} extension={extension} />}
        <NetworkPanel network={session.network} />
        <SeatOverlay session={session} onMenu={onMenu} />
        <div class="messages">
          <WarningList warnings={session.warnings} />
          <Banner session={session} />
        </div>
      </main>
      <ScenarioPrompt session={session} />
      <TimelineBar session={session} />
    </>
  );
}

function WarningList({ warnings }: { warnings: Warnings }) {
  useSignals([warnings.changed]);
  const { all } = warnings;
  if (all.length === 0) return null;
  return (
    <section class="banner warning warnings" aria-label="Warnings" aria-live="polite">
      <ul>
        {all.map((text) => (
          <li key={text}>{text}</li>
        ))}
      </ul>
      <IconButton icon="close" label="Dismiss the warnings" onClick={() => warnings.dismiss()} />
    </section>
  );
}

function Banner({ session }: { session: Session }) {
  const { network, knowledge } = session;
  useSignals([
    session.connection.changed,
    session.noticeChanged,
    network.changed,
    knowledge.changed,
  ]);
  const { link } = session.connection;
  const text =
    session.notice ??
    describe(link) ??
    (knowledge.fault && `What the force knows is not to be had: ${knowledge.fault}`) ??
    (network.isStale ? undefined : holdText(network.reports));
  const calm = !session.notice && (link.state === "ended" || link.state === "connecting");
  return (
    <div class={calm ? "banner" : "banner warning"} role="status">
      {text}
    </div>
  );
}

function describe(link: Link): string | undefined {
  switch (link.state) {
    case "live":
      return undefined;
    case "connecting":
      return "Connecting…";
    case "lost":
      return "The connection is lost. Reconnecting…";
    case "ended":
      return "The run has ended. This is its last picture.";
    case "unreadable":
      return `The stream cannot be read: ${link.cause}. Reload the page.`;
  }
}
