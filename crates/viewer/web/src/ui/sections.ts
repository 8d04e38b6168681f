import type { Component } from "../stream/api";
import { words } from "./format";

/** The activity's sentence is already at the top, and the others are seldom wanted. */
const COLLAPSED = [
  "activity",
  "articulated-part",
  "body",
  "contacts",
  "joints",
  "kinematics",
  "network",
  "picture",
  "rays",
  "shape",
  "spin",
  "stations",
];

export interface Section {
  key: string;
  title: string;
  open: boolean;
  value: unknown;
}

/** The inspector's sections, in order, for an object whose state is shown in `rows`. */
export function sectionsOf(
  components: readonly Component[],
  rows: object,
  identity: object,
): Section[] {
  const sections = components
    .filter(({ name }) => !(name === "damage" && "damage" in rows) && name !== "readings")
    .map(({ name, instance, value }) => {
      const several = components.some((other) => other.name === name && other.instance > 0);
      // The joints as they are now have a section of their own.
      const plain = name === "joints" ? "joint settings" : words(name);
      const title = several ? `${plain} #${instance}` : plain;
      return { name, key: `${name} ${instance}`, title, open: !COLLAPSED.includes(name), value };
    });
  return [
    ...sections.filter(({ name }) => name !== "kinematics"),
    { key: "identity", title: "Identity", open: false, value: identity },
    // It repeats the rows, in geocentric coordinates.
    ...sections.filter(({ name }) => name === "kinematics"),
  ];
}
