import type { Session } from "../session";
import type { Link } from "../stream/connection";
import { EmptyWorld } from "./empty-world";
import type { Extension } from "./extension";
import { useSignals } from "./hooks";
import { Inspector } from "./inspector";
import { NetworkPanel } from "./network-panel";
import { holdText } from "./network-text";
import { PanePanel } from "./pane-panel";
import { SideBar } from "./side-bar";
import { TopBar } from "./top-bar";

export function App({ session, extension }: { session: Session; extension: Extension }) {
  return (
    <>
      <TopBar session={session} extension={extension} />
      <SideBar session={session} extension={extension} />
      <main>
        <PanePanel session={session} pane={session.activePane} extension={extension} />
        <EmptyWorld session={session} />
        <Inspector session={session} extension={extension} />
        <NetworkPanel network={session.network} />
        <Banner session={session} />
      </main>
    </>
  );
}

function Banner({ session }: { session: Session }) {
  const { network } = session;
  useSignals([session.connection.changed, session.noticeChanged, network.changed]);
  const { link } = session.connection;
  const text =
    session.notice ?? describe(link) ?? (network.isStale ? undefined : holdText(network.reports));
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
