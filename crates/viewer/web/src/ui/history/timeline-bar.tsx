import { printable } from "../../elements/names";
import { SKIP_SECONDS } from "../../history/keys";
import { branchTitle, shortTime } from "../../history/scale";
import type { Session } from "../../session";
import { useSignals } from "../hooks";
import { IconButton } from "../icon-button";
import { BookmarkMenu } from "./bookmark-menu";
import { BranchMenu, GhostKey } from "./branch-menu";
import { Track } from "./track";
import "./timeline.css";
import "./menus.css";

const LONGEST_NOTE = 400;

/** The bar along the bottom: the run's past, and the ways into it. */
export function TimelineBar({ session }: { session: Session }) {
  const { traveller, debrief, ghosts, connection } = session;
  useSignals([traveller.changed, debrief.changed, connection.changed]);
  useSignals([session.mirror.advanced, ghosts.changed, session.knowledge.changed], 100);
  const { timeline, menu, isReplay, time } = traveller;
  if (!timeline) return <footer class="timeline" />;
  const toggle = (name: typeof menu) => traveller.show({ menu: menu === name ? undefined : name });
  return (
    <footer class="timeline">
      <fieldset class="timeline-row" aria-label="Timeline" disabled={!session.live}>
        <div class="timeline-place">
          <small>{isReplay ? "Replay" : `Live · ${branchTitle(timeline.branch)}`}</small>
          <span>
            <strong data-testid="timeline-time">{shortTime(time)}</strong>
            {isReplay && ` / ${shortTime(timeline.end)}`}
          </span>
        </div>
        <div class="button-group">
          <IconButton
            icon="back"
            label={`Back ${SKIP_SECONDS} s`}
            shortcut="["
            onClick={() => traveller.skip(-SKIP_SECONDS)}
          />
          {isReplay && (
            <IconButton
              icon="forward"
              label={`On ${SKIP_SECONDS} s`}
              shortcut="]"
              onClick={() => traveller.skip(SKIP_SECONDS)}
            />
          )}
        </div>
        <Track session={session} timeline={timeline} />
        <GhostKey ghosts={ghosts} />
        <div class="button-group">
          <IconButton
            icon="bookmark"
            label="Bookmarks"
            pressed={menu === "bookmarks"}
            onClick={() => toggle("bookmarks")}
          />
          {!isReplay && (
            <IconButton
              icon="branch"
              label="Branches"
              pressed={menu === "branches"}
              onClick={() => toggle("branches")}
            />
          )}
          <button
            type="button"
            title="Debrief (D)"
            aria-pressed={debrief.isOpen}
            onClick={() => debrief.show(!debrief.isOpen)}
          >
            Debrief
          </button>
        </div>
        {menu === "bookmarks" && <BookmarkMenu traveller={traveller} timeline={timeline} />}
        {menu === "branches" && <BranchMenu session={session} timeline={timeline} />}
      </fieldset>
      {timeline.note && <p class="timeline-note">{printable(timeline.note, LONGEST_NOTE)}</p>}
    </footer>
  );
}
