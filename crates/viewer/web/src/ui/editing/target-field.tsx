import { useEffect, useId, useState } from "preact/hooks";
import type { Editor } from "../../editing/editor";
import { type Field, shown, typed } from "../../editing/steps";
import { GlyphButton, TextField } from "./controls";

const MOST_SUGGESTIONS = 200;

export interface FieldProps {
  editor: Editor;
  field: Field;
  value: unknown;
  /** Nothing removes the key. */
  onChange(value: unknown): unknown;
}

/** An object or a place, which is typed, chosen from a list, or picked on the map. */
export function Target({ editor, field, value, onChange }: FieldProps) {
  const list = useId();
  const [suggestions, setSuggestions] = useState<string[]>([]);
  const suggest = () => {
    const names = new Set<string>();
    for (const { object } of editor.session.elements.all()) {
      if (field.names?.length ? field.names.includes(object.kind) : object.kind !== "static")
        names.add(object.name);
      if (names.size === MOST_SUGGESTIONS) break;
    }
    setSuggestions([...names]);
  };
  // The plan may change between the press of this button and the click on the map.
  const [picker] = useState(() => ({
    onChange,
    done: (picked: unknown) => picker.onChange(picked),
  }));
  picker.onChange = onChange;
  const isPicking = () => editor.tool?.kind === "pick" && editor.tool.done === picker.done;
  const start = () => editor.update({ tool: { kind: "pick", field, done: picker.done } });
  const stop = () => {
    if (isPicking()) editor.update({ tool: undefined });
  };
  // Otherwise the next click on the map would select, and so drop the unfinished step.
  const isAwaited = field.isRequired && value === undefined;
  useEffect(() => {
    if (isAwaited) start();
    return stop;
  }, [isAwaited]);
  return (
    <div class="target" onFocusIn={suggest}>
      <TextField
        label={field.key}
        list={list}
        value={shown(value)}
        example={field.example}
        onCommit={(text) => onChange(typed(text, field))}
      />
      <datalist id={list}>
        {suggestions.map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
      <GlyphButton
        name="pick"
        label={`Pick “${field.key}” on the map`}
        pressed={isPicking()}
        onClick={isPicking() ? stop : start}
      />
    </div>
  );
}
