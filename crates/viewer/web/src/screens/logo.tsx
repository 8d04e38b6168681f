/** The mark, an arrow over the tiers of a theatre, and the name. Both are drawn, so need no font. */
export function Logo() {
  return (
    <svg class="logo" viewBox="0 0 300 64" role="img" aria-label="Theatrum">
      <g fill="none" stroke="var(--accent)" stroke-linecap="round">
        <circle cx="32" cy="32" r="30" stroke-width="2.4" />
        <path d="M9.5 36a23 23 0 0 0 45 0" stroke-width="1.8" opacity="0.75" />
        <path d="M16.5 37a16.4 16.4 0 0 0 31 0" stroke-width="1.4" opacity="0.45" />
      </g>
      <path d="M32 10l11 30-11-6.5z" fill="#a9bfd2" />
      <path d="M32 10L21 40l11-6.5z" fill="#fff" />
      <path
        transform="translate(84 21) scale(1.05)"
        d="M0 0h17M8.5 0v21M27 0v21M42 0v21M27 10.5h15M68 0H55v21h13M55 10.5h11M77 21l9.5-21L96 21M100 0h17M108.5 0v21M128 21V0h8a6 6 0 0 1 0 12h-8M135 12l8 9M154 0v13a8 8 0 0 0 16 0V0M183 21V0l10 16 10-16v21"
        fill="none"
        stroke="#fff"
        stroke-width="2.4"
        stroke-linecap="round"
        stroke-linejoin="round"
      />
    </svg>
  );
}
