import { useState } from "preact/hooks";
import { TABS } from "../../history/debrief";
import { shortTime } from "../../history/scale";
import type { Session } from "../../session";
import { useSignals } from "../hooks";
import { IconButton } from "../icon-button";
import { Detections, Engagements } from "./debrief-tables";
import { HistoryFinder, HistoryList } from "./object-history";
import { StrengthChart } from "./strength-chart";
import "./debrief.css";

/** What happened and to whom. It takes the side bar's place. */
export function DebriefPanel({ session }: { session: Session }) {
  const { debrief, traveller } = session;
  useSignals([debrief.changed]);
  useSignals([session.mirror.advanced], 500);
  const [query, setQuery] = useState("");
  const [withOwn, setWithOwn] = useState(false);
  const [hitsOnly, setHitsOnly] = useState(false);
  const { report, fault, tab, history } = debrief;
  const notes = tab === "History" && typeof history === "object" ? history.notes : report?.notes;
  const scope = !report?.is_complete
    ? `reading the recording, at ${shortTime(report?.time ?? 0)}`
    : traveller.isReplay
      ? "the whole recording"
      : `the first ${shortTime(report.time)}`;
  const shown = { session, query };
  return (
    <section class="debrief" aria-label="Debrief">
      <header>
        <h2>Debrief</h2>
        <small>{report && `Ground truth · ${scope}`}</small>
        <IconButton
          icon="close"
          label="Close the debrief"
          shortcut="D"
          onClick={() => debrief.show(false)}
        />
      </header>
      {!report && <p class="hint">{fault ? `There is no debrief: ${fault}` : "Reading…"}</p>}
      {report && (
        <>
          <StrengthChart session={session} report={report} />
          <div class="tabs">
            <div role="tablist">
              {TABS.map((title) => (
                <button
                  key={title}
                  type="button"
                  role="tab"
                  aria-selected={title === tab}
                  onClick={() => debrief.show(true, title)}
                >
                  {title}
                </button>
              ))}
            </div>
            {tab === "Fire" && (
              <label title="Leave out fire that neither hit nor did harm">
                <input type="checkbox" checked={hitsOnly} onChange={() => setHitsOnly(!hitsOnly)} />
                Hits only
              </label>
            )}
            {tab === "History" && (
              <label title="List detections within a force too">
                <input type="checkbox" checked={withOwn} onChange={() => setWithOwn(!withOwn)} />
                Own force
              </label>
            )}
            {tab === "History" ? (
              <HistoryFinder session={session} />
            ) : (
              <input
                class="field"
                type="search"
                aria-label="Filter the table"
                placeholder="Name or force"
                value={query}
                onInput={({ currentTarget }) => setQuery(currentTarget.value)}
              />
            )}
          </div>
          <div key={tab} class="debrief-rows" role="tabpanel">
            {tab === "Fire" && (
              <Engagements {...shown} rows={report.engagements} hitsOnly={hitsOnly} />
            )}
            {tab === "Detections" && <Detections {...shown} rows={report.detections} />}
            {tab === "History" && <HistoryList session={session} withOwn={withOwn} />}
          </div>
          {notes?.map((note) => (
            <p key={note} class="hint warning">
              {note}
            </p>
          ))}
        </>
      )}
    </section>
  );
}
