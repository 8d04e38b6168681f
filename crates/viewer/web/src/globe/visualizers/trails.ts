import type { VisualizerContext } from "../../elements/factory";
import { type Body, reportedPlace } from "../body";
import type { Picture } from "../picture";
import { along, distance, geocentric, type Place, subtract, unit } from "../space";
import { inkOf, numberOr, type Prop } from "./prop";

const TRACK_POINTS = 60;

/** Where it has been, sampled `every` so many simulated seconds, newest last. */
function history({ mirror, object, definition }: VisualizerContext) {
  const places: Place[] = [];
  const every = numberOr(definition.every, 5);
  // The body is still gliding to the newest place, so the one before it is what gets recorded.
  let last = reportedPlace(mirror, object.slot);
  let sampledAt = -Infinity;
  const advance = (time: number) => {
    if (time - sampledAt >= every) {
      if (places.push(last) > TRACK_POINTS) places.shift();
      sampledAt = time;
    }
    last = reportedPlace(mirror, object.slot);
  };
  return { places, advance };
}

export function track(context: VisualizerContext): Prop {
  const { places, advance } = history(context);
  const draw = (picture: Picture, body: Body) => {
    const colour = inkOf(context);
    places.forEach((from, index) => {
      const to = places[index + 1] ?? body.place;
      const stroke = {
        colour,
        opacity: 0.85 * (1 - (places.length - index - 1) / TRACK_POINTS),
        width: 2,
      };
      if (context.object.clamped) picture.drape([from, to], stroke);
      else picture.line(geocentric(from), geocentric(to), stroke);
    });
  };
  return { advance, draw, dispose() {} };
}

/** A missile's flame, and the smoke that it leaves. */
export function exhaust(context: VisualizerContext): Prop {
  const { places, advance } = history(context);
  const draw = (picture: Picture, body: Body) => {
    const nozzle = along(body.pose.origin, body.pose.x, -body.radius * 1.2);
    const pixel = 1 / picture.view.pixelsPerMetre(nozzle);
    picture.puff(nozzle, Math.max(0.5, 3.5 * pixel), 0xffb45a, 1, 1, 0);
    let to = nozzle;
    for (const [age, place] of places.toReversed().entries()) {
      const from = geocentric(place);
      const [back, length] = [unit(subtract(from, to)), distance(from, to)];
      const [radius, opacity] = [0.5 + age * 0.09, 0.6 * (1 - age / TRACK_POINTS)];
      picture.line(from, to, { colour: 0xdedede, opacity: opacity * 0.8, width: 1.8 });
      const count = radius > pixel ? Math.min(Math.ceil(length / radius), 24) : 0;
      for (let at = 0; at < count; at++)
        picture.puff(
          along(to, back, (length * at) / count),
          radius * 1.5,
          0xe8e8e8,
          opacity * 0.6,
          0,
          at,
        );
      to = from;
    }
  };
  return { advance, draw, dispose() {} };
}
