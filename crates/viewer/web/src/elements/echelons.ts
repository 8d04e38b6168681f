import { Signal } from "../signal";
import type { Element } from "./elements";

/** The server refuses cycles, but one can show for a moment while links are being changed. */
const DEEPEST = 64;
const NO_MEMBERS: ReadonlySet<Element> = new Set();

/** The tree of units and their members, and which units are collapsed. */
export class Echelons {
  /** The tree has another shape, or a unit has been collapsed or expanded. */
  readonly changed = new Signal();
  // By id, because a member can arrive before its unit.
  private readonly membersByUnit = new Map<string, Set<Element>>();
  private readonly unitIds = new Map<Element, string>();
  /** Ids, so that the choice outlives a reconnection. */
  private readonly collapsed = new Set<string>();

  constructor(
    private readonly find: (id: string) => Element | undefined,
    /** Called for each element that may have to be drawn differently. */
    private readonly refresh: (element: Element) => void,
  ) {}

  unitOf(element: Element): Element | undefined {
    const id = this.unitIds.get(element);
    return id === undefined ? undefined : this.find(id);
  }

  membersOf({ id }: Element): ReadonlySet<Element> {
    return this.membersByUnit.get(id) ?? NO_MEMBERS;
  }

  /** From its own unit upwards. */
  superiorsOf(element: Element): Element[] {
    const units: Element[] = [];
    for (
      let unit = this.unitOf(element);
      unit && units.length < DEEPEST;
      unit = this.unitOf(unit)
    ) {
      units.push(unit);
    }
    return units;
  }

  /** Its members, and theirs. */
  allUnder(unit: Element): Set<Element> {
    const found = new Set(this.membersOf(unit));
    for (const member of found) for (const next of this.membersOf(member)) found.add(next);
    return found;
  }

  /** A unit with no members here has nothing else to show, and so counts as collapsed. */
  isExpanded(unit: Element): boolean {
    return this.membersByUnit.has(unit.id) && !this.collapsed.has(unit.id);
  }

  isInCollapsedUnit(element: Element): boolean {
    return (
      this.collapsed.size > 0 && this.superiorsOf(element).some(({ id }) => this.collapsed.has(id))
    );
  }

  setCollapsed(unit: Element, isCollapsed: boolean): void {
    if (this.collapsed.has(unit.id) === isCollapsed) return;
    if (isCollapsed) this.collapsed.add(unit.id);
    else this.collapsed.delete(unit.id);
    this.refresh(unit);
    this.refreshUnder(unit);
  }

  /** Puts a new element in the tree, or moves one whose unit has changed. */
  enter(element: Element): void {
    const { unit } = element.object.traits;
    if (unit === this.unitIds.get(element)) return;
    this.leave(element);
    if (unit !== undefined) {
      const members = this.membersByUnit.get(unit) ?? new Set();
      this.membersByUnit.set(unit, members.add(element));
      this.unitIds.set(element, unit);
      if (members.size === 1) this.refreshUnit(unit);
    }
    this.refreshUnder(element);
  }

  leave(element: Element): void {
    const unit = this.unitIds.get(element);
    if (unit === undefined) return;
    this.unitIds.delete(element);
    const members = this.membersByUnit.get(unit);
    members?.delete(element);
    if (members?.size) return;
    this.membersByUnit.delete(unit);
    this.refreshUnit(unit);
  }

  /** For when a unit has come or gone. */
  refreshUnder(unit: Element): void {
    if (this.membersByUnit.has(unit.id))
      for (const member of this.allUnder(unit)) this.refresh(member);
    this.changed.emit();
  }

  private refreshUnit(id: string): void {
    const unit = this.find(id);
    if (unit) this.refresh(unit);
  }
}
