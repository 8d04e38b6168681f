// What several menus and pages are made of.

import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Entry, FileFault } from "./api";
import type { Shell } from "./shell";

/** Gives nothing until the answer has come. */
export function useAnswer<T>(ask: () => Promise<T>): T | Error | undefined {
  const [answer, setAnswer] = useState<T | Error>();
  useEffect(() => void ask().then(setAnswer, setAnswer), []);
  return answer;
}

interface PageProps {
  shell: Shell;
  title: string;
  /** Beside the title. */
  tabs?: ComponentChildren;
  children: ComponentChildren;
}

export function Page({ shell, title, tabs, children }: PageProps) {
  return (
    <section class="page" aria-label={title}>
      <header>
        <h2>{title}</h2>
        {tabs}
        <button type="button" class="push" onClick={() => shell.back()}>
          Back
        </button>
      </header>
      <Failure shell={shell} />
      <div class="page-body">{children}</div>
    </section>
  );
}

export function Failure({ shell }: { shell: Shell }) {
  const text = shell.isLost ? "Theatrum cannot be reached. Reconnecting…" : shell.failure;
  return text ? (
    <p class="notice warning" role="alert">
      {text}
    </p>
  ) : null;
}

export function Entries({ shell, entries }: { shell: Shell; entries: Entry[] }) {
  return (
    <div class="entries">
      {entries.map((entry, index) => (
        <button
          key={index}
          type="button"
          class="entry"
          aria-label={entry.label}
          aria-description={entry.description ?? undefined}
          data-first={entry.label === shell.way.at(-1)?.chosen}
          onClick={() => shell.choose(entry)}
        >
          <strong>{entry.label}</strong>
          {entry.description && <span>{entry.description}</span>}
        </button>
      ))}
    </div>
  );
}

export function Faults({ faults }: { faults: FileFault[] }) {
  const quoteOf = ({ report }: FileFault) =>
    report.split("\n").flatMap((row) => (/^ {2}[\d ]+ \| /.test(row) ? [row.slice(2)] : []));
  return (
    <ul class="faults-list">
      {faults.map((fault, index) => (
        <li key={index}>
          <strong>{fault.error}</strong>
          {fault.file && (
            <small>
              {fault.file}
              {fault.line !== null && `, line ${fault.line}`}
            </small>
          )}
          {fault.line !== null && <pre>{quoteOf(fault).join("\n")}</pre>}
          <p>{fault.remedy}</p>
        </li>
      ))}
    </ul>
  );
}
