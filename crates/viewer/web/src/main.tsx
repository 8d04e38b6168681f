import { render } from "preact";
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
import { Session } from "./session";
import { App } from "./ui/app";
import { attachKeys } from "./ui/keys";
import { loadVisualsOnStart } from "./visuals/loader";

startInput();
const session = new Session();
session.mirror.started.listen(({ scenario }) => {
  document.title = `${scenario} · Theatrum`;
});
attachKeys(session);
addHistoryKeys(session);
loadVisualsOnStart(session);
render(<App session={session} extension={createEditing(session)} />, document.body);
session.start();
