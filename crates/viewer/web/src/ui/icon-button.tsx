/** Outlines on a 16 by 16 grid. */
const ICONS = {
  pause: "M5.5 3v10M10.5 3v10",
  play: "M4.5 3v10l8.5-5z",
  step: "M3.5 3.5v9L10 8zM12.5 3v10",
  plus: "M8 3v10M3 8h10",
  minus: "M3 8h10",
  fit: "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10",
  close: "M4 4l8 8M12 4l-8 8",
  centre: "M8 1.5v3M8 11.5v3M1.5 8h3M11.5 8h3M8 4.5a3.5 3.5 0 1 0 0 7 3.5 3.5 0 0 0 0-7",
};

interface Props {
  icon: keyof typeof ICONS;
  label: string;
  shortcut: string;
  disabled?: boolean;
  onClick: () => void;
}

export function IconButton({ icon, label, shortcut, disabled, onClick }: Props) {
  return (
    <button
      type="button"
      class="icon-button"
      aria-label={label}
      title={`${label} (${shortcut})`}
      disabled={disabled}
      onClick={onClick}
    >
      <svg viewBox="0 0 16 16" aria-hidden="true">
        <path d={ICONS[icon]} />
      </svg>
    </button>
  );
}
