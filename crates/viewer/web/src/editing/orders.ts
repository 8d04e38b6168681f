import type { Description, Place } from "../stream/protocol";
import type { Keys } from "./api";
import { written } from "./geometry";
import { flies } from "./palette";

export interface Order {
  title: string;
  step: Keys;
}

export function takesOrders({ kind, remote, key }: Description): boolean {
  return (kind === "entity" || kind === "unit") && !remote && key >= 0;
}

/** What one object might be told about another, or about a place. */
export function ordersFor(doer: Description, place: Place, other?: Description): Order[] {
  const hold = { title: "Hold", step: { do: "hold" } };
  if (other?.id === doer.id) {
    const own = flies(doer.type) ? [{ title: "Take off", step: { do: "take-off" } }] : [];
    return [hold, ...own, { title: "Disembark", step: { do: "disembark" } }];
  }
  const name = other?.name;
  const target = name ?? written(place);
  const order = (verb: string, here: string, step: Keys) => ({
    title: name ? `${verb} ${name}` : here,
    step,
  });
  const about = (verb: string, step: Keys) => order(verb, verb, step);
  const move = order("Move to", "Move here", { do: "move-to", to: target });
  const orbit = order("Orbit", "Orbit here", { do: "orbit", around: target });
  const fire = order("Fire at", "Fire here", { do: "fire-at", target });
  const patrol = about("Patrol", { do: "patrol", route: name });
  switch (other?.kind) {
    case "route":
      return [about("Follow", { do: "follow-route", route: name }), patrol, hold];
    case "area":
      return [move, about("Search", { do: "search", area: name }), patrol, hold];
    case "entity":
    case "unit": {
      const follow = about("Follow", { do: "follow", target });
      if (other.force !== doer.force) return [fire, follow, move, hold];
      const services = [
        about("Embark on", { do: "embark", on: name }),
        about("Resupply with", { do: "resupply", with: name }),
      ];
      return [follow, move, ...(other.kind === "entity" ? services : []), hold];
    }
    default: {
      const land = order("Land at", "Land here", { do: "land", at: target });
      return [move, orbit, ...(flies(doer.type) ? [land] : []), fire, hold];
    }
  }
}
