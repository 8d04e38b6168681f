import { useState } from "preact/hooks";
import { deleteSelected } from "../../editing/actions";
import type { Keys } from "../../editing/api";
import type { Editor } from "../../editing/editor";
import { NAME_FIELD_ID } from "../../editing/keys";
import { flies } from "../../editing/palette";
import { field, isComplete, typed } from "../../editing/steps";
import type { MirroredObject } from "../../state/mirror";
import { useSignals } from "../hooks";
import { Row, TextField } from "./controls";
import { FieldRow, Steps } from "./plan-editor";

const ORIGINS = {
  member: "Its unit's template makes it. Changing it writes the members into the scenario.",
  ground: "It is part of an objective, which is laid out as a whole in its theater's file.",
  run: "It was made during the run. Moving or deleting it changes only this run.",
  remote: "Another simulator owns it.",
};

interface Props {
  editor: Editor;
  object: MirroredObject;
}

/** The inspector's part: the object as the scenario has it. */
export function ObjectSection({ editor, object }: Props) {
  useSignals([editor.changed]);
  const { entry, isOn, plan, draft, canChangeSelected } = editor;
  if (entry?.id !== object.id) return null;
  const isActor = object.kind === "entity" || object.kind === "unit";
  const showsPlan = isActor && plan && (plan.length > 0 || canChangeSelected);
  if (!isOn && !showsPlan) return null;
  return (
    <section class="object-editor" aria-label="In the scenario">
      {isOn && entry.origin !== "listed" && <small>{ORIGINS[entry.origin]}</small>}
      {canChangeSelected && <Properties editor={editor} object={object} />}
      {showsPlan && (
        <>
          <h3>Plan</h3>
          <Steps
            editor={editor}
            steps={plan}
            onChange={canChangeSelected ? (steps) => editor.changePlan(steps) : undefined}
          />
        </>
      )}
      {draft && (draft.fault || !isComplete(draft.steps)) && (
        <p class="edit-fault" role="status">
          {draft.fault ?? "This plan takes effect once its steps are filled in."}{" "}
          <button type="button" class="link" onClick={() => editor.update({ draft: undefined })}>
            Discard
          </button>
        </p>
      )}
      {isOn && entry.text && (
        <OwnText key={entry.text} editor={editor} id={object.id} text={entry.text} />
      )}
      {(canChangeSelected || (isOn && entry.origin === "run")) && (
        <button
          type="button"
          class="push"
          title="Delete (Delete)"
          onClick={() => deleteSelected(editor)}
        >
          Delete
        </button>
      )}
    </section>
  );
}

function Properties({ editor, object }: Props) {
  const { mirror } = editor.session;
  const { id, kind, slot } = object;
  const keys: Keys = { force: object.force, ...editor.entry?.keys };
  const rows: Record<string, ReturnType<typeof field>[]> = {
    entity: [
      field("force", "", true),
      field("speed"),
      field("rules"),
      { ...field("unit"), key: "parent" },
    ],
    unit: [
      field("force", "", true),
      field("formation"),
      field("spacing"),
      field("rules"),
      { ...field("unit"), key: "parent" },
    ],
    route: [{ ...field("road"), choices: [true] }],
    area: [
      { ...field("no_go"), choices: [true] },
      { ...field("surface"), choices: ["land", "water"] },
    ],
  };
  const move = (key: string, value: string) => (
    <Row title={key}>
      <TextField
        label={key}
        value={value}
        onCommit={(text) =>
          editor.apply({ command: "move", object: id, [key]: typed(text, field(key)) })
        }
      />
    </Row>
  );
  const isActor = kind === "entity" || kind === "unit";
  return (
    <>
      <Row title="name">
        <TextField
          id={NAME_FIELD_ID}
          label="Name"
          value={object.name}
          onCommit={(name) => editor.apply({ command: "rename", object: id, name })}
        />
      </Row>
      {(isActor || kind === "static" || kind === "body") &&
        move("heading", `${Math.round(mirror.heading(slot)) % 360}`)}
      {isActor && flies(object.type) && move("altitude", `${Math.round(mirror.altitude(slot))} m`)}
      {(editor.entry?.origin === "member" ? rows[kind]?.slice(0, -1) : rows[kind])?.map((one) => (
        <FieldRow
          key={one.key}
          editor={editor}
          field={one}
          value={keys[one.key]}
          onChange={(value) =>
            editor.apply({ command: "change", object: id, keys: { [one.key]: value ?? null } })
          }
        />
      ))}
    </>
  );
}

function OwnText({ editor, id, text }: { editor: Editor; id: string; text: string }) {
  const [edited, setEdited] = useState(text);
  const [fault, setFault] = useState<string>();
  const apply = () =>
    editor
      .attempt({ command: "rewrite", object: id, text: edited })
      .catch((error: Error) => setFault(error.message));
  return (
    <details>
      <summary>As text</summary>
      <textarea
        class="field toml"
        aria-label="Its text"
        spellcheck={false}
        rows={Math.min(14, edited.split("\n").length + 1)}
        value={edited}
        onInput={(event) => setEdited(event.currentTarget.value)}
      />
      {fault && (
        <p class="edit-fault" role="alert">
          {fault}
        </p>
      )}
      <button type="button" class="push primary" disabled={edited === text} onClick={apply}>
        Apply
      </button>
    </details>
  );
}
