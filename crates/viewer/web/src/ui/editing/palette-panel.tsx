import ms from "milsymbol";
import { useEffect, useMemo, useState } from "preact/hooks";
import { importFiles, shownBy } from "../../editing/actions";
import { type Definition, fetchDefinitions } from "../../editing/api";
import type { Editor, Tool } from "../../editing/editor";
import { grouped, titleOf } from "../../editing/palette";
import { field, typed } from "../../editing/steps";
import type { Description } from "../../stream/protocol";
import { useSignals } from "../hooks";
import { ObjectMark } from "../object-mark";
import { Glyph, Row, TextField } from "./controls";

/** Each with its standard identity in a symbol of letters, and in one of digits. */
const FORCES = { friendly: "F3", opposing: "H6", neutral: "N4", other: "U1" };
const SHAPES: Extract<Tool, { kind: "waypoint" | "route" | "area" }>[] = [
  { kind: "waypoint" },
  { kind: "route", points: [] },
  { kind: "area", points: [] },
];

export function PalettePanel({ editor }: { editor: Editor }) {
  const { session, tool, status } = editor;
  useSignals([editor.changed]);
  const runs = useSignals([session.mirror.started]);
  const [definitions, setDefinitions] = useState<Definition[]>([]);
  const [search, setSearch] = useState("");
  useEffect(() => void fetchDefinitions().then(setDefinitions, shownBy(editor)), [runs]);
  if (!status || !editor.isEditable) {
    return (
      <p class="hint">
        {status ? `Nothing can be edited here: ${status.read_only}.` : "Connecting…"}
      </p>
    );
  }
  const take = (chosen: Tool, isHeld: boolean) =>
    editor.update({ tool: isHeld ? undefined : chosen, isOn: true });
  const groups = grouped(definitions, search);
  return (
    <section class="palette" aria-label="Palette">
      <fieldset class="button-group" aria-label="Draw">
        {SHAPES.map((shape) => (
          <button
            key={shape.kind}
            type="button"
            aria-pressed={tool?.kind === shape.kind}
            onClick={() => take(shape, tool?.kind === shape.kind)}
          >
            <Glyph name={shape.kind} /> {shape.kind}
          </button>
        ))}
      </fieldset>
      <div class="palette-filter">
        <input
          class="field"
          aria-label="Find in the palette"
          placeholder="Find…"
          onInput={(event) => setSearch(event.currentTarget.value)}
        />
        <fieldset class="button-group" aria-label="Force">
          {Object.keys(FORCES).map((force) => (
            <button
              key={force}
              type="button"
              aria-label={force}
              title={`Place as ${force}`}
              aria-pressed={editor.force === force}
              onClick={() => editor.update({ force })}
            >
              <ObjectMark object={{ kind: "entity", force } as Description} />
            </button>
          ))}
        </fieldset>
      </div>
      <div class="palette-list">
        {groups.map(([title, members]) => (
          <div key={title}>
            <h3>{title}</h3>
            <div class="palette-grid">
              {members.map((definition) => {
                const isHeld = tool?.kind === "place" && tool.definition.path === definition.path;
                return (
                  <button
                    key={definition.path}
                    type="button"
                    title={definition.description ?? definition.path}
                    aria-pressed={isHeld}
                    onClick={() => take({ kind: "place", definition }, isHeld)}
                  >
                    <Picture definition={definition} force={editor.force} />
                    {titleOf(definition)}
                  </button>
                );
              })}
            </div>
          </div>
        ))}
        {groups.length === 0 && search && <p class="hint">Nothing matches.</p>}
      </div>
      <Settings editor={editor} />
    </section>
  );
}

function Picture({
  definition: { symbol, kind },
  force,
}: {
  definition: Definition;
  force: string;
}) {
  const source = useMemo(() => {
    if (kind !== "entity" && kind !== "unit") return undefined;
    const [letter, digit] = FORCES[force as keyof typeof FORCES];
    const code =
      symbol.length > 15
        ? `${symbol.slice(0, 3)}${digit}${symbol.slice(4)}`
        : `${symbol[0]}${letter}${symbol.slice(2)}`;
    return new ms.Symbol(code, { size: 24 }).toDataURL();
  }, [symbol, kind, force]);
  return source ? (
    <img src={source} alt="" />
  ) : (
    <ObjectMark object={{ kind, force: "other" } as Description} />
  );
}

function Settings({ editor }: { editor: Editor }) {
  const { run } = editor.session.mirror;
  const duration = editor.status?.duration;
  const change = (key: string) => (text: string) => {
    const keys = { [key]: typed(text, field(key)) ?? null };
    editor.ifRunMayEnd(
      "This starts the run again from its beginning.",
      "Restart",
      () => void editor.apply({ command: "change", keys }),
    );
  };
  return (
    <details class="palette-settings">
      <summary>Scenario and files</summary>
      <Row title="name">
        <TextField label="Scenario name" value={run?.scenario ?? ""} onCommit={change("name")} />
      </Row>
      <Row title="start">
        <TextField label="Start" value={run?.start ?? ""} onCommit={change("start")} />
      </Row>
      <Row title="duration">
        <TextField
          label="Duration"
          example="no end"
          value={typeof duration === "number" ? `${duration} s` : ""}
          onCommit={change("duration")}
        />
      </Row>
      <div class="edit-buttons">
        <label
          class="push"
          title="GeoJSON, KML, KMZ, GPX or elevations. You can also drop a file on the map."
        >
          Import…
          <input
            type="file"
            multiple
            onChange={({ currentTarget }) => {
              void importFiles(editor, [...(currentTarget.files ?? [])]);
              currentTarget.value = "";
            }}
          />
        </label>
        <button
          type="button"
          class="push"
          onClick={() => editor.update({ dialog: { kind: "save" } })}
        >
          Save as…
        </button>
        <button
          type="button"
          class="push"
          onClick={() => editor.update({ dialog: { kind: "text" } })}
        >
          Text…
        </button>
      </div>
    </details>
  );
}
