import type { Progress } from "./api";
import { Logo } from "./logo";
import type { Shell } from "./shell";

/** The viewer's own stage, which follows the server's. */
const PICTURE = "first picture";

/** What is shown while something loads, and once the program has ended. */
export function LogoScreen({ shell }: { shell: Shell }) {
  const { state } = shell;
  const isLoading = state?.screen === "loading";
  return (
    <section class="logo-screen" aria-label={shell.isClosed ? "Closed" : "Loading"}>
      <Logo />
      {shell.isClosed ? (
        <footer>
          <h2>Theatrum has ended</h2>
          {state?.notes.map((note) => (
            <p key={note}>{note}</p>
          ))}
          <p>You can close this tab.</p>
        </footer>
      ) : (
        <footer>
          <header>
            <h2>{state?.title}</h2>
            {isLoading && (
              <button
                type="button"
                class="push"
                disabled={state.is_cancelled}
                onClick={() => shell.back()}
              >
                {state.is_cancelled ? "Cancelling…" : "Cancel"}
              </button>
            )}
          </header>
          {shell.isLost ? (
            <p>Theatrum cannot be reached. Reconnecting…</p>
          ) : (
            (isLoading || state?.screen === "simulation") && (
              <Stages progress={state.progress} isLoaded={!isLoading} />
            )
          )}
        </footer>
      )}
    </section>
  );
}

/** The last that were heard of, which stay on show while the first picture is drawn. */
let loaded: string[] = [];

function Stages({ progress, isLoaded }: { progress: Progress | null; isLoaded: boolean }) {
  loaded = progress?.stages ?? loaded;
  const stages = [...loaded, PICTURE];
  const stage = isLoaded ? PICTURE : progress?.stage;
  const at = stages.indexOf(stage ?? "");
  const { done = 0, total = 0 } = progress ?? {};
  const share = total > 0 ? done / total : 0;
  const text = `${isLoaded ? "Drawing the" : "Loading"} ${stage ?? ""}`.trim();
  const counted = total > 0 ? `${text}: ${done} of ${total}` : `${text}…`;
  return (
    <>
      <div
        class="stages"
        role="progressbar"
        aria-label="Loading"
        aria-valuemax={stages.length}
        aria-valuenow={Math.max(at, 0) + share}
        aria-valuetext={counted}
      >
        {stages.map((name, index) => (
          <div key={name} data-state={index < at ? "done" : index === at ? "now" : "later"}>
            <i style={{ "--share": index < at ? 1 : index === at ? share : 0 }} />
            <span>{name}</span>
          </div>
        ))}
      </div>
      <p>{counted}</p>
    </>
  );
}
