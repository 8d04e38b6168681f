import { UNIT_PARTS } from "../../elements/definitions";
import type { Session } from "../../session";
import { setVisualType, toggleUnitPart } from "../../visuals/edits";
import type { VisualLibrary } from "../../visuals/library";
import { saveLibrary } from "../../visuals/loader";
import { Choice } from "../choice";
import { capitalized, words } from "../format";
import { useSignals } from "../hooks";
import { DefinitionEditor } from "./definition-editor";
import { TextField } from "./text-field";

const UNIT_STATES = ["collapsed", "expanded"] as const;
const STRATEGY_TITLES = [
  ["create-as-needed", "as needed"],
  ["create-always", "always"],
] as const;

/** Changes how things are drawn, shows the result at once, and saves it beside the scenario. */
export function VisualsEditor({ session }: { session: Session }) {
  const { library } = session;
  useSignals([library.changed]);
  const isEdited = library.text !== library.savedText;
  return (
    <section class="visuals" aria-label="Visuals">
      <div class="scroll">
        <fieldset disabled={!library.isReadable}>
          <details open>
            <summary>Element definitions</summary>
            <DefinitionEditor session={session} />
          </details>
          <details>
            <summary>Units</summary>
            <UnitSettings library={library} />
          </details>
          <details>
            <summary>Visual types</summary>
            <VisualTypes library={library} />
          </details>
        </fieldset>
        <details open={!library.isReadable || undefined}>
          <summary>As text</summary>
          <TextField
            label={library.file}
            rows={14}
            value={library.text}
            placeholder="{}"
            commit={(text) => library.setText(text)}
          />
        </details>
      </div>
      <footer>
        <small>
          {library.faults.length > 0 ? (
            <span class="warning" title={library.faults.join("\n")}>
              It has faults
            </span>
          ) : (
            library.file
          )}
        </small>
        <button
          type="button"
          class="push"
          disabled={!isEdited}
          onClick={() => library.setText(library.savedText)}
        >
          Revert
        </button>
        <button
          type="button"
          class="push primary"
          disabled={!isEdited || !library.isReadable}
          onClick={() => saveLibrary(session)}
        >
          Save visuals
        </button>
      </footer>
    </section>
  );
}

function UnitSettings({ library }: { library: VisualLibrary }) {
  return (
    <table>
      <thead>
        <tr>
          <td />
          {UNIT_STATES.map((state) => (
            <th key={state} scope="col">
              {capitalized(state)}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {UNIT_PARTS.map((part) => (
          <tr key={part}>
            <th scope="row">{capitalized(words(part))}</th>
            {UNIT_STATES.map((state) => (
              <td key={state}>
                <input
                  type="checkbox"
                  aria-label={`${words(part)} when ${state}`}
                  checked={library.visuals.units[state].includes(part)}
                  onChange={() => toggleUnitPart(library, state, part)}
                />
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function VisualTypes({ library }: { library: VisualLibrary }) {
  const add = (title: string) => {
    const name = title
      .trim()
      .toLowerCase()
      .replaceAll(/[\s_]+/g, "-");
    if (name) setVisualType(library, name, { title: title.trim() });
  };
  const types = Object.entries(library.visuals.visualTypes);
  return (
    <>
      {types.map(([name, { title = name, strategy = "create-as-needed" }]) => (
        <div key={name} class="line">
          <span>{title}</span>
          <Choice
            label={`When to build ${title}`}
            value={strategy}
            options={STRATEGY_TITLES}
            onChange={(strategy) => setVisualType(library, name, { strategy })}
          />
        </div>
      ))}
      <TextField
        key={types.length}
        label="New visual type"
        placeholder="Name a new visual type"
        value=""
        commit={add}
      />
    </>
  );
}
