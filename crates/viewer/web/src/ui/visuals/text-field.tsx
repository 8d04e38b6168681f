import { useEffect, useState } from "preact/hooks";

interface Props {
  label: string;
  value: string;
  placeholder: string;
  /** With more than one, it takes several lines. */
  rows?: number;
  /** Called on Enter or on leaving the field. What it throws is shown as the fault. */
  commit(text: string): void;
}

export function TextField({ label, value, placeholder, rows, commit }: Props) {
  const [draft, setDraft] = useState(value);
  const [fault, setFault] = useState<string>();
  useEffect(() => {
    setDraft(value);
    setFault(undefined);
  }, [value]);
  type FieldEvent = { currentTarget: { value: string } };
  const shared = {
    class: "field code",
    "aria-label": label,
    placeholder,
    spellcheck: false,
    value: draft,
    onInput: ({ currentTarget }: FieldEvent) => setDraft(currentTarget.value),
    onChange({ currentTarget }: FieldEvent) {
      try {
        commit(currentTarget.value);
        setFault(undefined);
      } catch (error) {
        setFault((error as Error).message);
      }
    },
  };
  return (
    <>
      {rows ? <textarea rows={rows} {...shared} /> : <input type="text" {...shared} />}
      {fault && <small class="warning">{fault}</small>}
    </>
  );
}
