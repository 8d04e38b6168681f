import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Timeline } from "../../history/api";
import { branchName, shortTime } from "../../history/scale";
import type { Offer, Traveller } from "../../history/traveller";
import { capitalized } from "../format";

interface Props {
  traveller: Traveller;
  timeline: Timeline;
  offer: Offer;
  /** How far along the track, as a CSS percentage. */
  at: string;
}

/** Asks before a live run is rewound, or says why it cannot be. */
export function RewindOffer({ traveller, timeline, offer, at }: Props) {
  const [repeats, setRepeats] = useState(false);
  const answer = useRef<HTMLButtonElement>(null);
  useLayoutEffect(() => {
    // The slider keeps the focus while its arrow keys are in use.
    if (document.activeElement?.role !== "slider") answer.current?.focus();
  }, []);
  const { refusal } = timeline;
  const { time, branch } = offer;
  const close = () => traveller.show({});
  if (refusal) {
    return (
      <section class="card offer" role="alert" style={{ "--at": at }}>
        <h2>This run cannot be rewound</h2>
        <p>{sentence(refusal.error)}</p>
        <p class="aside">
          {sentence(refusal.remedy)
            .split("`")
            .map((part, index) => (index % 2 ? <code key={part}>{part}</code> : part))}
        </p>
        <footer>
          <button ref={answer} type="button" class="push" onClick={close}>
            Close
          </button>
        </footer>
      </section>
    );
  }
  const { start, end } = traveller.reach(branch);
  return (
    <section class="card offer" aria-label="Rewind" style={{ "--at": at }}>
      <h2>
        {branch === undefined ? "Rewind to" : `Go to ${branchName(branch)} at`} {shortTime(time)}
      </h2>
      <p class="aside">
        The run pauses there for new orders. What it leaves behind is kept, and is drawn as ghosts
        where things turn out differently.
        {time === start && start > 0 && " Earlier times are no longer held."}
      </p>
      {time < end && (
        <label>
          <input type="checkbox" checked={repeats} onChange={() => setRepeats(!repeats)} />
          Repeat the orders that were given later
        </label>
      )}
      <footer>
        <button type="button" class="push" onClick={close}>
          Cancel
        </button>
        <button
          ref={answer}
          type="button"
          class="push primary"
          disabled={traveller.isRewinding}
          onClick={() => traveller.rewind(repeats)}
        >
          {traveller.isRewinding ? "Simulating…" : branch === undefined ? "Rewind" : "Go there"}
        </button>
      </footer>
    </section>
  );
}

function sentence(text: string): string {
  return `${capitalized(text)}${/[.?]$/.test(text) ? "" : "."}`;
}
