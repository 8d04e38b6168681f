import type { Command, Status } from "../editing/api";
import { input } from "../input";
import { useSignals } from "../ui/hooks";
import type { PageName } from "./api";
import { JoinPage } from "./join-page";
import { RecordingsPage, ScenariosPage } from "./library-pages";
import { Logo } from "./logo";
import { Entries, Failure, Faults, Page } from "./parts";
import { SettingsPage } from "./settings-page";
import type { Shell } from "./shell";

const PAGES: Record<PageName, typeof JoinPage> = {
  scenarios: ScenariosPage,
  recordings: RecordingsPage,
  join: JoinPage,
  settings: SettingsPage,
};

/** Wherever the user's way has led, from the main menu or the pause menu. */
export function MenuScreen({ shell }: { shell: Shell }) {
  const place = shell.way.at(-1);
  if (!place) return null;
  const Shown = "page" in place && PAGES[place.page];
  return (
    <div class="menu-screen" data-is-page={Boolean(Shown) || shell.showsFaults}>
      <Logo />
      {shell.showsFaults ? (
        <Page shell={shell} title="That did not work">
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: keys and pads must be able to scroll it */}
          <div class="report" role="alert" tabIndex={0}>
            <Faults faults={shell.state?.faults ?? []} />
            <Notes shell={shell} />
          </div>
        </Page>
      ) : (
        <>
          {"menu" in place && <Menu shell={shell} name={place.menu} />}
          {"unsaved" in place && <Unsaved shell={shell} {...place} />}
          {Shown && <Shown shell={shell} />}
        </>
      )}
      <Hints canGoBack={shell.way.length > 1 || shell.session !== undefined || shell.showsFaults} />
    </div>
  );
}

function Menu({ shell, name }: { shell: Shell; name: string }) {
  const { menus, session } = shell;
  const menu = shell.menuNamed(name);
  const isPause = name === "pause" && session !== undefined;
  const title = (isPause && shell.isShared ? "The exercise goes on" : menu?.title) ?? "";
  return (
    <>
      <nav class="menu" aria-label={menu?.title ?? name}>
        <h2>
          {title} {isPause && <small>{session.mirror.run?.scenario}</small>}
        </h2>
        <Entries shell={shell} entries={menu?.entries.filter((each) => shell.offers(each)) ?? []} />
      </nav>
      <aside>
        <Failure shell={shell} />
        <Notes shell={shell} />
        {menus && menus.faults.length > 0 && (
          <div class="notice" role="alert">
            <p class="warning">Your menus have a fault, so the shipped ones are shown.</p>
            <Faults faults={menus.faults} />
          </div>
        )}
      </aside>
    </>
  );
}

function Notes({ shell }: { shell: Shell }) {
  return shell.state?.notes.map((note) => (
    <p key={note} class="notice">
      {note}
    </p>
  ));
}

interface UnsavedProps {
  shell: Shell;
  unsaved: Status;
  commands: Command[];
}

function Unsaved({ shell, unsaved: { file, folder }, commands }: UnsavedProps) {
  const answers: [label: string, description: string, choose: () => unknown][] = [
    ["Stay", file ? "" : "Ctrl+S, in the editor, gives it a name", () => shell.back()],
    [
      "Keep a copy and go",
      `A new file ending in .unsaved.toml, in ${folder}`,
      () => shell.run(commands, true),
    ],
  ];
  const save = () => shell.run([{ command: "save" }, ...commands], true);
  if (file) answers.splice(1, 0, ["Save and go", `Replaces ${file}`, save]);
  return (
    <>
      <nav class="menu" aria-label="Unsaved changes">
        <h2>There are unsaved changes</h2>
        <div class="entries">
          {answers.map(([label, description, choose]) => (
            <button key={label} type="button" class="entry" aria-label={label} onClick={choose}>
              <strong>{label}</strong>
              {description && <span>{description}</span>}
            </button>
          ))}
        </div>
      </nav>
      <aside>
        <Failure shell={shell} />
      </aside>
    </>
  );
}

/** What to press, on the device in use. */
function Hints({ canGoBack }: { canGoBack: boolean }) {
  useSignals([input.changed]);
  const hints = { Move: ["up", "down"], Choose: ["choose"], ...(canGoBack && { Back: ["back"] }) };
  return (
    <footer class="hints">
      {input.maps.all.length > 0 &&
        Object.entries(hints).map(([does, actions]) => (
          <span key={does}>
            {actions.map((action) => (
              <kbd key={action}>{input.labelOf(action)}</kbd>
            ))}
            {does}
          </span>
        ))}
    </footer>
  );
}
