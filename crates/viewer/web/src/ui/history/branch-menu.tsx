import type { Timeline } from "../../history/api";
import type { Ghosts } from "../../history/ghosts";
import { branchName, branchTitle, shortTime } from "../../history/scale";
import type { Session } from "../../session";
import { IconButton } from "../icon-button";

/** The branches that rewinding has left behind. */
export function BranchMenu({ session, timeline }: { session: Session; timeline: Timeline }) {
  const { traveller, ghosts } = session;
  const { branches, refusal, memory } = timeline;
  const [used, budget] = memory.map((bytes) => Math.ceil(bytes / 2 ** 20));
  return (
    <section class="card timeline-menu" aria-label="Branches">
      <h2>Branches</h2>
      <ul>
        <li>
          <div>
            {branchTitle(timeline.branch)}
            <small>Running, at {shortTime(traveller.time)}</small>
          </div>
        </li>
        {[...branches].reverse().map(({ number, from, end }) => (
          <li key={number}>
            <div>
              {branchTitle(number)}
              <small>
                {shortTime(from)} to {shortTime(end)}
              </small>
            </div>
            <button
              type="button"
              class="push"
              aria-label={`Ghosts of ${branchName(number)}`}
              aria-pressed={ghosts.branch === number}
              onClick={() => ghosts.show(ghosts.branch === number ? undefined : number)}
            >
              Ghosts
            </button>
            <button
              type="button"
              class="push"
              aria-label={`Go back to ${branchName(number)}`}
              onClick={() => traveller.goTo(end, number)}
            >
              Go back
            </button>
          </li>
        ))}
      </ul>
      <p class="aside">
        {refusal
          ? `This run cannot be rewound: ${refusal.error}.`
          : `Click the timeline to rewind and branch. The past takes ${used} of ${budget} MiB.`}
      </p>
    </section>
  );
}

/** Says whose ghosts are on the map, and why there may be none. */
export function GhostKey({ ghosts }: { ghosts: Ghosts }) {
  const { branch, frame, isBehind } = ghosts;
  if (branch === undefined) return null;
  const count = ghosts.all.length + (frame?.omitted ?? 0);
  const state = isBehind
    ? `simulated up to ${shortTime(frame?.time ?? 0)}`
    : count === 0
      ? "no difference yet"
      : `${count} ${count === 1 ? "differs" : "differ"}`;
  return (
    <p class="ghost-key" data-testid="ghost-key">
      <span>
        Ghosts of {branchName(branch)}
        <small>{state}</small>
      </span>
      <IconButton
        icon="close"
        label="Hide the ghosts"
        shortcut="Shift+G"
        onClick={() => ghosts.show(undefined)}
      />
    </p>
  );
}
