interface Props {
  label: string;
  value: string;
  /** Values, alone or with their titles. */
  options: Iterable<string | readonly [value: string, title: string]>;
  onChange(value: string): void;
}

/** A drop-down list. A value that is not among the options is shown all the same. */
export function Choice({ label, value, options, onChange }: Props) {
  const titles = new Map(
    Array.from(options, (option) => (typeof option === "string" ? [option, option] : option)),
  );
  if (!titles.has(value)) titles.set(value, `${value}?`);
  return (
    <select
      class="field"
      aria-label={label}
      title={label}
      value={value}
      onChange={({ currentTarget }) => onChange(currentTarget.value)}
    >
      {[...titles].map(([option, title]) => (
        <option key={option} value={option}>
          {title}
        </option>
      ))}
    </select>
  );
}
