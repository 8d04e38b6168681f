import { useState } from "preact/hooks";
import { printable } from "../../elements/names";
import type { Mark, Timeline } from "../../history/api";
import { branchTitle, clusters, shareOf, shortTime, spanOf, ticksOf } from "../../history/scale";
import { marksKnownTo } from "../../history/traveller";
import type { Session } from "../../session";
import { forceStyle, markText } from "./parties";
import { RewindOffer } from "./rewind-offer";
import { useScrubbing } from "./scrubbing";

const MARK_PIXELS = 11;
const TICK_PIXELS = 80;
const MOST_TOLD = 6;
const ARROW_SECONDS = new Map([
  ["ArrowLeft", -1],
  ["ArrowRight", 1],
]);

interface Tip {
  time: number;
  lines: string[];
}

/** The time axis, with its marks, its bookmarks and the branch that is compared with it. */
export function Track({ session, timeline }: { session: Session; timeline: Timeline }) {
  const { traveller, ghosts, knowledge } = session;
  const { time, offer } = traveller;
  const span = spanOf(timeline, time);
  const { branches, bookmarks } = timeline;
  const kept =
    branches.find(({ number }) => number === (offer?.branch ?? ghosts.branch)) ?? branches.at(-1);
  const rail = useScrubbing(span, (to) => traveller.goTo(to));
  const lane = useScrubbing(span, (to) => traveller.goTo(to, kept?.number));
  const [told, setTold] = useState<Tip>();
  const tip = rail.hover === undefined ? told : { time: rail.hover, lines: [] };

  const left = (at: number) => `${100 * shareOf(span, at)}%`;
  const stretch = (from: number, to: number) => ({
    left: left(from),
    right: `${100 * (1 - shareOf(span, to))}%`,
  });
  const telling = (shown: Tip) => ({
    "aria-label": shown.lines.join("; "),
    onPointerEnter: () => setTold(shown),
    onPointerLeave: () => setTold(undefined),
    onFocus: () => setTold(shown),
    onBlur: () => setTold(undefined),
  });
  const { start, end } = traveller.reach();
  const marks = marksKnownTo(knowledge.force, timeline.marks);
  return (
    // A mark that goes from under the pointer gets no event of its own.
    <div class="track" onPointerLeave={() => setTold(undefined)}>
      {clusters(marks, span, rail.width / MARK_PIXELS).map(({ chief, marks }) => (
        <button
          key={`${chief.time} ${chief.event}`}
          type="button"
          class="mark"
          data-event={chief.event}
          style={{ left: left(chief.time), ...forceStyle(chief.object?.force) }}
          {...telling({ time: chief.time, lines: linesOf(chief, marks) })}
          onClick={() => {
            traveller.goToEvent(chief.time);
            const object = session.elements.get(chief.object?.id ?? "")?.object;
            if (object) session.select(object);
          }}
        />
      ))}
      <div
        class="rail"
        role="slider"
        tabIndex={0}
        aria-label="Time"
        aria-valuemin={start}
        aria-valuemax={end}
        aria-valuenow={offer?.time ?? time}
        aria-valuetext={shortTime(offer?.time ?? time)}
        {...rail.handlers}
        onKeyDown={(event) => {
          const seconds = ARROW_SECONDS.get(event.key);
          if (!seconds) return;
          event.preventDefault();
          traveller.skip(seconds);
        }}
      >
        <i class="whole" />
        <i class="reachable" style={stretch(start, end)} />
        <i class="played" style={stretch(timeline.refusal ? time : start, time)} />
        {offer && offer.branch === undefined && (
          <i class="undone" style={stretch(offer.time, time)} />
        )}
        {ticksOf(span, rail.width / TICK_PIXELS).map((tick) => (
          <small key={tick} style={{ left: left(tick) }}>
            {shortTime(tick)}
          </small>
        ))}
        <i class="thumb" style={{ left: left(time) }} />
      </div>
      {kept && (
        <div
          class="lane"
          data-shown={kept.number === ghosts.branch}
          title={`${branchTitle(kept.number)}, kept up to ${shortTime(kept.end)}. Click to go there.`}
          {...lane.handlers}
        >
          <i style={stretch(kept.start, kept.end)} />
        </div>
      )}
      {bookmarks.map(({ name, time }) => (
        <button
          key={name}
          type="button"
          class="flag"
          style={{ left: left(time) }}
          {...telling({ time, lines: [`${shortTime(time)} ${printable(name, 100)}`] })}
          onClick={() => traveller.goTo(time)}
        />
      ))}
      {offer && <i class="aim" style={{ left: left(offer.time) }} />}
      {offer && (
        <RewindOffer
          traveller={traveller}
          timeline={timeline}
          offer={offer}
          at={left(offer.time)}
        />
      )}
      {tip && !offer && (
        <div class="card tip" role="tooltip" style={{ "--at": left(tip.time) }}>
          {tip.lines.length === 0 && shortTime(tip.time)}
          {tip.lines.map((line, index) => (
            <p key={index}>{line}</p>
          ))}
        </div>
      )}
    </div>
  );
}

function linesOf(chief: Mark, marks: Mark[]): string[] {
  const others = marks.filter((mark) => mark !== chief).slice(0, MOST_TOLD - 1);
  const lines = marks
    .filter((mark) => mark === chief || others.includes(mark))
    .map((mark) => `${shortTime(mark.time)} ${markText(mark)}`);
  return marks.length > MOST_TOLD ? [...lines, `and ${marks.length - MOST_TOLD} more`] : lines;
}
