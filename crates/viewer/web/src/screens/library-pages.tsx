import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { fetchLibrary, type Library, type Listed, type Recorded } from "./api";
import { focusFirst } from "./focus";
import { Page, useAnswer } from "./parts";
import type { Shell } from "./shell";

const KINDS: Record<Recorded["kind"], string> = {
  recording: "Recording",
  checkpoint: "Checkpoint",
  capture: "DIS capture",
  tacview: "Tacview file",
};

export function ScenariosPage({ shell }: { shell: Shell }) {
  const rows = (all: Listed[], isInArchive: boolean) =>
    all
      .filter(({ is_in_archive }) => is_in_archive === isInArchive)
      .map(({ file, name, description }) => (
        <Row
          key={file}
          shell={shell}
          file={file}
          name={name}
          text={description}
          aside={name === file ? "" : file}
          mode="run"
          other={["Edit", "edit"]}
        />
      ));
  return (
    <LibraryPage shell={shell} title="Scenarios">
      {({ scenarios, folder }) => (
        <>
          <Heading title="Yours" folder={folder} />
          {rows(scenarios, false)}
          {scenarios.every(({ is_in_archive }) => is_in_archive) && (
            <p class="hint">There are none here yet. New scenario, in the main menu, makes one.</p>
          )}
          <Heading title="Bundled and mounted" />
          {rows(scenarios, true)}
        </>
      )}
    </LibraryPage>
  );
}

export function RecordingsPage({ shell }: { shell: Shell }) {
  return (
    <LibraryPage shell={shell} title="Recordings">
      {({ recordings, folder }) => (
        <>
          <Heading title="Newest first" folder={folder} />
          {recordings.map(({ file, kind, bytes, modified }) => (
            <Row
              key={file}
              shell={shell}
              file={file}
              name={file}
              text={`${KINDS[kind]}, ${sizeOf(bytes)}`}
              aside={new Date(modified * 1000).toLocaleString(undefined, {
                dateStyle: "medium",
                timeStyle: "short",
              })}
              mode={kind === "checkpoint" ? "run" : "replay"}
              other={kind === "recording" ? ["Go on", "run"] : undefined}
            />
          ))}
          {recordings.length === 0 && (
            <p class="hint">
              There are none here yet. Start with <code>theatrum --record flight.mcap</code>, and
              every run is recorded.
            </p>
          )}
        </>
      )}
    </LibraryPage>
  );
}

function sizeOf(bytes: number): string {
  return bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

interface LibraryProps {
  shell: Shell;
  title: string;
  children(library: Library): ComponentChildren;
}

function LibraryPage({ shell, title, children }: LibraryProps) {
  const library = useAnswer(fetchLibrary);
  const list = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => void (list.current && focusFirst(list.current)), [library]);
  return (
    <Page shell={shell} title={title}>
      {!library && <p class="hint">Looking…</p>}
      {library instanceof Error && <p class="notice warning">{library.message}</p>}
      {library && !(library instanceof Error) && (
        <div ref={list}>
          {children(library)}
          {library.is_partial && (
            <p class="hint">The folder is large, so only its nearest files were looked at.</p>
          )}
        </div>
      )}
    </Page>
  );
}

function Heading({ title, folder }: { title: string; folder?: string }) {
  return (
    <h3>
      {title} {folder && <small>{folder}</small>}
    </h3>
  );
}

interface RowProps {
  shell: Shell;
  file: string;
  name: string;
  text: string;
  aside: string;
  mode: string;
  /** A second way to open it. */
  other?: [label: string, mode: string];
}

function Row({ shell, file, name, text, aside, mode, other }: RowProps) {
  const load = (how: string) => () =>
    shell.choose({ label: file, run: [{ command: "load", file, mode: how }] });
  return (
    <div class="row">
      <button
        type="button"
        class="row-button"
        aria-label={name}
        aria-description={text}
        data-first={file === shell.way.at(-1)?.chosen}
        onClick={load(mode)}
      >
        <strong>{name}</strong>
        <small>{aside}</small>
        <span>{text}</span>
      </button>
      {other && (
        <button
          type="button"
          class="push"
          aria-label={`${other[0]}: ${name}`}
          onClick={load(other[1])}
        >
          {other[0]}
        </button>
      )}
    </div>
  );
}
