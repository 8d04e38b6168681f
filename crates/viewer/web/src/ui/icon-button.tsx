/** Outlines on a 16 by 16 grid. */
const ICONS = {
  menu: "M2.5 4h11M2.5 8h11M2.5 12h11",
  pause: "M5.5 3v10M10.5 3v10",
  play: "M4.5 3v10l8.5-5z",
  step: "M3.5 3.5v9L10 8zM12.5 3v10",
  back: "M7.5 4L3.5 8l4 4M12.5 4l-4 4 4 4",
  forward: "M8.5 4l4 4-4 4M3.5 4l4 4-4 4",
  bookmark: "M4.5 2.5h7v11L8 10.7l-3.5 2.8z",
  branch: "M2 11.5h12M4 11.5c4 0 3-7 7-7h3M12 2.5l2 2-2 2",
  plus: "M8 3v10M3 8h10",
  minus: "M3 8h10",
  fit: "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10",
  ruler: "M1.5 11L11 1.5 14.5 5 5 14.5zM4.5 8l1.5 1.5M7.7 4.8l1.5 1.5",
  sight:
    "M1.5 8C3 5 5.3 3.7 8 3.7S13 5 14.5 8C13 11 10.7 12.3 8 12.3S3 11 1.5 8zM8 6.3a1.7 1.7 0 1 0 0 3.4 1.7 1.7 0 0 0 0-3.4",
  split: "M2 3h12v10H2zM8 3v10",
  collapse: "M4.5 2.5L8 6l3.5-3.5M4.5 13.5L8 10l3.5 3.5",
  expand: "M4.5 6L8 2.5 11.5 6M4.5 10L8 13.5l3.5-3.5",
  help: "M5.5 5.5a2.5 2.5 0 1 1 3.7 2.2C8.4 8.2 8 8.7 8 9.8M8 12.7v.1",
  close: "M4 4l8 8M12 4l-8 8",
  centre: "M8 1.5v3M8 11.5v3M1.5 8h3M11.5 8h3M8 4.5a3.5 3.5 0 1 0 0 7 3.5 3.5 0 0 0 0-7",
};

interface Props {
  icon: keyof typeof ICONS;
  label: string;
  shortcut?: string;
  pressed?: boolean;
  disabled?: boolean;
  onClick: () => void;
}

export function IconButton({ icon, label, shortcut, pressed, disabled, onClick }: Props) {
  return (
    <button
      type="button"
      class="icon-button"
      aria-label={label}
      title={shortcut ? `${label} (${shortcut})` : label}
      aria-pressed={pressed}
      disabled={disabled}
      onClick={onClick}
    >
      <svg viewBox="0 0 16 16" aria-hidden="true">
        <path d={ICONS[icon]} />
      </svg>
    </button>
  );
}
