import { Fragment } from "preact";
import type { NetworkMonitor } from "../state/network-monitor";
import type { NetworkReport } from "../stream/network";
import { words } from "./format";
import { useSignals } from "./hooks";
import { IconButton } from "./icon-button";
import { Engines, OtherExercises, PduTypes, Rejections, Senders } from "./network-tables";
import { formatCount } from "./network-text";

/** Answers "why can't I see it?": the server's diagnosis first, and then the evidence. */
export function NetworkPanel({ network }: { network: NetworkMonitor }) {
  useSignals([network.changed]);
  if (!network.isPanelOpen) return null;
  const { reports, isStale } = network;
  return (
    <aside class="panel network" aria-label="Network">
      <header>
        <div>
          <h2>Network</h2>
          {isStale && (
            <small class="warning">The server is not answering. These are its last figures.</small>
          )}
        </div>
        <IconButton
          icon="close"
          label="Close"
          shortcut="N"
          onClick={() => network.showPanel(false)}
        />
      </header>
      <div class="scroll">
        {reports
          .flatMap(({ hints }) => hints)
          .map((hint, index) => (
            <p key={index} class="sentence diagnosis">
              {hint}
            </p>
          ))}
        {reports.map((report, index) => (
          <Fragment key={index}>
            <Settings report={report} />
            {report.sharing && (
              <Engines application={report.application} sharing={report.sharing} />
            )}
            <Senders rows={report.senders} />
            <OtherExercises rows={report.other_exercises} />
            <Rejections rows={report.rejections} />
            <PduTypes rows={report.types} />
          </Fragment>
        ))}
      </div>
    </aside>
  );
}

function Settings({ report }: { report: NetworkReport }) {
  const { protocol, version, exercise, listen, capture, send, datagrams, objects } = report;
  const rows = {
    ...(capture ? { Replaying: capture } : { "Listening on": listen ?? "nothing" }),
    "Sending to": send.join(", ") || "nobody",
    Application: report.application,
    Heights: `above ${report.heights === "ellipsoid" ? "the ellipsoid" : words(report.heights)}`,
    Datagrams: `${formatCount(datagrams.received)} in, ${formatCount(datagrams.sent)} out`,
    Objects: `${formatCount(objects.remote)} remote, ${formatCount(objects.published)} published`,
  };
  return (
    <section>
      <h3>
        {protocol} {version} · exercise {exercise}
      </h3>
      <dl class="settings">
        {Object.entries(rows).map(([title, text]) => (
          <Fragment key={title}>
            <dt>{title}</dt>
            <dd>{text}</dd>
          </Fragment>
        ))}
      </dl>
    </section>
  );
}
