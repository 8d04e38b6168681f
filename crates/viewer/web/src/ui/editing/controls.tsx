import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

/** Outlines on a 16 by 16 grid. */
const GLYPHS = {
  edit: "M3 13l.7-3L11 2.7 13.3 5 6 12.3zM9.5 4.2l2.3 2.3",
  undo: "M6 3.5L3 6.5l3 3M3 6.5h6.5a3.2 3.2 0 0 1 0 6.4H7",
  redo: "M10 3.5l3 3-3 3M13 6.5H6.5a3.2 3.2 0 0 0 0 6.4H9",
  restart: "M3.5 3.5v9M12.5 3.5v9L6 8z",
  pick: "M8 1.5v3M8 11.5v3M1.5 8h3M11.5 8h3M8 4.5a3.5 3.5 0 1 0 0 7 3.5 3.5 0 0 0 0-7",
  up: "M4 10l4-4 4 4",
  down: "M4 6l4 4 4-4",
  remove: "M4.5 4.5l7 7M11.5 4.5l-7 7",
  waypoint: "M8 3.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9M8 7.8v.4",
  route: "M2 12.5l4.5-8 3.5 6L14 3.5",
  area: "M2.5 6l7-3.5L14 7l-2.5 6.5-8-1z",
};

export function Glyph({ name }: { name: keyof typeof GLYPHS }) {
  return (
    <svg class="glyph" viewBox="0 0 16 16" aria-hidden="true">
      <path d={GLYPHS[name]} />
    </svg>
  );
}

interface GlyphButtonProps {
  name: keyof typeof GLYPHS;
  label: string;
  title?: string;
  disabled?: boolean;
  pressed?: boolean;
  onClick(): void;
}

export function GlyphButton({
  name,
  label,
  title = label,
  disabled,
  pressed,
  onClick,
}: GlyphButtonProps) {
  return (
    <button
      type="button"
      class="icon-button"
      aria-label={label}
      aria-pressed={pressed}
      title={title}
      disabled={disabled}
      onClick={onClick}
    >
      <Glyph name={name} />
    </button>
  );
}

interface TextFieldProps {
  label: string;
  value: string;
  id?: string;
  example?: string;
  list?: string;
  onCommit(text: string): unknown;
}

/** What is being typed is left alone while the value changes under it. Enter commits, and Esc gives up. */
export function TextField({ label, value, id, example, list, onCommit }: TextFieldProps) {
  const input = useRef<HTMLInputElement>(null);
  const latest = useRef(value);
  latest.current = value;
  const show = () => {
    if (input.current && document.activeElement !== input.current)
      input.current.value = latest.current;
  };
  useLayoutEffect(show, [value]);
  return (
    <input
      ref={input}
      id={id}
      class="field"
      aria-label={label}
      placeholder={example}
      list={list}
      autocomplete="off"
      spellcheck={false}
      onChange={async ({ currentTarget }) => {
        if (currentTarget.value === value) return;
        // Nothing comes of a refusal, so the old value is put back.
        const outcome = onCommit(currentTarget.value);
        if (outcome instanceof Promise && !(await outcome)) show();
      }}
      onKeyDown={({ key, currentTarget }) => {
        if (key === "Escape") currentTarget.value = value;
        if (key === "Escape" || key === "Enter") currentTarget.blur();
      }}
    />
  );
}

export function Row({ title, children }: { title: string; children: ComponentChildren }) {
  return (
    <div class="edit-row">
      <span>{title}</span>
      {children}
    </div>
  );
}
