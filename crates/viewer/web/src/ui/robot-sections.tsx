import { Fragment } from "preact";
import type { Details, Joint } from "../stream/api";
import { formatFixed, words } from "./format";

/** A sensor with more values than this gets a chart and their range, and no list. */
const MOST_LISTED = 16;
const MOST_BARS = 400;

/** A robot's sensors and joints, as they are now. */
export function RobotSections({ details: { components, joints = [] } }: { details: Details }) {
  const readings = components.find(({ name }) => name === "readings")?.value ?? {};
  const sensors = Object.entries(readings as Record<string, (number | null)[]>);
  return (
    <>
      {sensors.length > 0 && (
        <details open>
          <summary>Readings</summary>
          <dl class="table figures-table">
            {sensors.map(([name, values]) => (
              <Fragment key={name}>
                <dt>{words(name)}</dt>
                <dd>
                  <Reading values={values.map((value) => value ?? 0)} />
                </dd>
              </Fragment>
            ))}
          </dl>
        </details>
      )}
      {joints.length > 0 && (
        <details open>
          <summary>Joints</summary>
          <dl class="table figures-table">
            {joints.map((joint) => (
              <Fragment key={joint.name}>
                <dt title={joint.kind}>{words(joint.name)}</dt>
                <dd>{jointText(joint)}</dd>
              </Fragment>
            ))}
          </dl>
        </details>
      )}
    </>
  );
}

function Reading({ values }: { values: number[] }) {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const top = Math.max(most, -least);
  const text = (value: number) => formatFixed(value, top < 10 ? 3 : top < 1000 ? 1 : 0);
  const bars = values.filter((_, index) => index % Math.ceil(values.length / MOST_BARS) === 0);
  const width = bars.length > MOST_LISTED ? 1 : 0.8;
  const path = bars.map((value, index) => `M${index} 1v${-value / (top || 1)}h${width}V1z`);
  return (
    <>
      {values.length > 1 && least >= 0 && (
        <svg
          class="reading-bars"
          viewBox={`0 0 ${bars.length} 1`}
          preserveAspectRatio="none"
          aria-hidden="true"
        >
          <path d={path.join("")} />
        </svg>
      )}
      {values.length > MOST_LISTED
        ? `${values.length} values, ${text(least)} to ${text(most)}`
        : values.map(text).join("\u2002")}
    </>
  );
}

export function jointText({ kind, position, speed }: Joint): string {
  if (position.length === 0) return kind;
  const [times, unit] = kind === "slider" ? [1000, " mm"] : [1, "°"];
  const list = (values: number[], decimals: number) =>
    values.map((value) => formatFixed(value * times, decimals)).join(", ");
  return `${list(position, 1)}${unit} · ${list(speed, 0)}${unit}/s`;
}
