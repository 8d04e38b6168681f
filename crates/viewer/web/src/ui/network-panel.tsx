import { Fragment } from "preact";
import type { NetworkMonitor } from "../state/network-monitor";
import type { DisReport, HlaReport, NetworkReport } from "../stream/network";
import { words } from "./format";
import { useSignals } from "./hooks";
import { IconButton } from "./icon-button";
import {
  Classes,
  Engines,
  Federates,
  OtherExercises,
  PduTypes,
  Rejections,
  Senders,
} from "./network-tables";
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
            {report.protocol === "HLA" ? (
              <>
                <Federates rows={report.senders} />
                <Rejections rows={report.rejections} />
                <Classes rows={report.classes} />
              </>
            ) : (
              <>
                <Senders rows={report.senders} />
                <OtherExercises rows={report.other_exercises} />
                <Rejections rows={report.rejections} />
                <PduTypes rows={report.types} />
              </>
            )}
          </Fragment>
        ))}
      </div>
    </aside>
  );
}

function disSettings({ version, exercise, listen, capture, send, datagrams }: DisReport) {
  const rows = {
    ...(capture ? { Replaying: capture } : { "Listening on": listen ?? "nothing" }),
    "Sending to": send.join(", ") || "nobody",
    Datagrams: `${formatCount(datagrams.received)} in, ${formatCount(datagrams.sent)} out`,
  };
  return { heading: `DIS ${version} · exercise ${exercise}`, rows };
}

function hlaSettings({ api, rti, federation, federate, is_joined }: HlaReport) {
  const rows = {
    RTI: `${rti ?? "at its usual address"}${is_joined ? "" : ", gone"}`,
    API: api,
    Federate: federate,
  };
  return { heading: `HLA · federation ${federation}`, rows };
}

function Settings({ report }: { report: NetworkReport }) {
  const own = report.protocol === "HLA" ? hlaSettings(report) : disSettings(report);
  const { objects } = report;
  const published = report.is_gateway ? "published or passed on" : "published";
  const rows = {
    ...own.rows,
    Application: report.application,
    Heights: `above ${report.heights === "ellipsoid" ? "the ellipsoid" : words(report.heights)}`,
    Objects: `${formatCount(objects.remote)} remote, ${formatCount(objects.published)} ${published}`,
  };
  return (
    <section>
      <h3>{own.heading}</h3>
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
