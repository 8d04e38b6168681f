import { render, type VNode } from "preact";
import "./ui/style.css";
import "./ui/bars.css";
import "./ui/map.css";
import "./ui/network.css";
import "./ui/value.css";
import "./ui/tree.css";
import "./ui/tools.css";
import "./ui/visuals/visuals.css";
import { createEditing } from "./editing";
import { addHistoryKeys } from "./history/keys";
import { startInput } from "./input";
import { Front } from "./screens/front";
import { Shell } from "./screens/shell";
import { Session } from "./session";
import { App } from "./ui/app";
import { attachKeys } from "./ui/keys";
import { loadVisualsOnStart } from "./visuals/loader";

function openSession(): Session {
  const session = new Session();
  session.mirror.started.listen(({ scenario }) => {
    document.title = `${scenario} · Theatrum`;
  });
  attachKeys(session);
  addHistoryKeys(session);
  loadVisualsOnStart(session);
  simulation = (
    <App session={session} extension={createEditing(session)} onMenu={() => shell.pause()} />
  );
  session.start();
  return session;
}

/** Made once, so that a change of screen does not render it again. */
let simulation: VNode | undefined;
const shell = new Shell(openSession);
shell.changed.listen(() =>
  render(
    <>
      {simulation}
      {shell.screen !== "simulation" && <Front shell={shell} />}
    </>,
    document.body,
  ),
);
startInput();
shell.start();
