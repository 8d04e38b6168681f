import { render } from "preact";
import { MapRenderer } from "./renderer/map-renderer";
import { Session } from "./session";
import { App } from "./ui/app";
import { attachKeys } from "./ui/keys";
import "./ui/style.css";
import "./ui/bars.css";
import "./ui/map.css";
import "./ui/network.css";
import "./ui/value.css";

const session = new Session();

function startDrawing(host: HTMLElement): boolean {
  const renderer = MapRenderer.create(host, session.map);
  session.selectionChanged.listen(() => renderer?.highlight(session.selected));
  return renderer !== undefined;
}

session.mirror.started.listen(({ scenario }) => {
  document.title = `${scenario} · Theatrum`;
});
render(<App session={session} startDrawing={startDrawing} />, document.body);
attachKeys(session);
session.start();
