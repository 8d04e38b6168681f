import type { Report, StrengthPoint } from "../../history/api";
import { shareOf, shortTime, strengthAt, ticksOf } from "../../history/scale";
import type { Session } from "../../session";
import { capitalized } from "../format";
import { useSignals } from "../hooks";
import { ObjectMark } from "../object-mark";
import { forceStyle } from "./parties";
import { useScrubbing } from "./scrubbing";

const HEIGHT = 120;
const TICK_PIXELS = 80;
const MOST_LEVELS = 6;
const HEADROOM = 1.04;

/** Each force's survivors over time, and its counts at the pointer or else at the present. */
export function StrengthChart({ session, report }: { session: Session; report: Report }) {
  const { traveller } = session;
  useSignals([traveller.changed]);
  useSignals([session.mirror.advanced], 100);
  const { strength } = report;
  const { start, end } = traveller.reach();
  const from = traveller.isReplay ? start : (strength[0]?.points[0]?.[0] ?? 0);
  const span = { from, to: Math.max(traveller.isReplay ? end : report.time, from + 1) };
  const { hover, width, handlers } = useScrubbing(span, (time) => traveller.goTo(time));
  const cursor = traveller.offer?.time ?? traveller.time;
  const time = hover ?? cursor;
  if (strength.length === 0) return <p class="hint">No entity has taken part yet.</p>;

  const alive = ([, intact, damaged]: StrengthPoint) => intact + damaged;
  const most = Math.max(1, ...strength.flatMap(({ points }) => points.map(alive)));
  const x = (at: number) => Math.round(shareOf(span, at) * width * 10) / 10;
  const y = (count: number) => HEIGHT * (1 - count / (most * HEADROOM));
  const steps = (points: StrengthPoint[], count: (point: StrengthPoint) => number) =>
    points.flatMap((point, at) =>
      [point[0], points[at + 1]?.[0] ?? report.time].map((t) => `${x(t)},${y(count(point))}`),
    );
  return (
    <div class="strength">
      <ul class="forces" aria-label="Strength">
        {strength.map(({ force, points }) => {
          const [, intact, damaged, destroyed] = strengthAt(points, time);
          return (
            <li key={force} style={forceStyle(force)}>
              <h3>
                <ObjectMark object={{ kind: "entity", force }} />
                {capitalized(force)}
              </h3>
              <p>
                <strong>{intact + damaged}</strong> of {intact + damaged + destroyed}
              </p>
              <small>
                {damaged} damaged · {destroyed} destroyed
              </small>
            </li>
          );
        })}
      </ul>
      <div class="chart" {...handlers}>
        <svg width={width} height={HEIGHT} role="img" aria-label="Survivors by force over time">
          {levelsUpTo(most).map((level) => (
            <g key={level}>
              <line class="level" x2={width} y1={y(level)} y2={y(level)} />
              <text x={-6} y={y(level) + 4} text-anchor="end">
                {level >= 10_000 ? `${level / 1000}k` : level}
              </text>
            </g>
          ))}
          {ticksOf(span, width / TICK_PIXELS).map((tick) => (
            <text key={tick} x={x(tick)} y={HEIGHT + 14} text-anchor="middle">
              {shortTime(tick)}
            </text>
          ))}
          {strength.map(({ force, points }) => {
            const [top, whole] = [steps(points, alive), steps(points, ([, intact]) => intact)];
            return (
              <g key={force} style={forceStyle(force)}>
                <polygon points={[...top, ...whole.reverse()].join(" ")} />
                <polyline points={top.join(" ")} />
                <circle cx={x(time)} cy={y(alive(strengthAt(points, time)))} r={3.5} />
              </g>
            );
          })}
          <line class="cursor" x1={x(cursor)} x2={x(cursor)} y2={HEIGHT} />
          {hover !== undefined && <line class="hover" x1={x(hover)} x2={x(hover)} y2={HEIGHT} />}
          <text y={-9}>Surviving entities, with a band for the damaged</text>
          <text class="now" x={width} y={-9} text-anchor="end">
            at {shortTime(time)}
          </text>
        </svg>
      </div>
    </div>
  );
}

/** Round whole numbers from 0 to at most `most`. */
function levelsUpTo(most: number): number[] {
  const least = Math.max(most / MOST_LEVELS, 1);
  const power = 10 ** Math.floor(Math.log10(least));
  const step = power * ([1, 2, 5].find((digit) => digit * power >= least) ?? 10);
  return Array.from({ length: Math.floor(most / step) + 1 }, (_, at) => at * step);
}
