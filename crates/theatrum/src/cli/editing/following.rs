//! Bringing a run that is under way into line with an edit. It is all done by the world's own
//! commands, so a record of the run's inputs has the edit too.

use std::collections::{BTreeMap, BTreeSet};

use theatrum_core::{
    Command, Error, Fault, Link, NewObject, Object, ObjectKind, Relation, Shape, World, WorldView,
};
use theatrum_data::script::Listing;
use theatrum_data::{Report, Scenario};

use super::history::Effects;
use super::members::with_made;
use super::poses::{Pose, carrier};
use super::{named, script};
use crate::loading::Loader;
use crate::{Simulation, SimulationBuilder};

pub(super) const MOST_NOTES: usize = 5;

/// The objects that a text gives, by name, each with its listing unless a template made it.
type Cast<'a> = BTreeMap<&'a str, (Object<'a>, Option<Listing>)>;

struct Follower<'a> {
    live: &'a mut World,
    after: &'a Simulation,
    builder: &'a SimulationBuilder,
    faults: Vec<String>,
}

/// Gives notes on what the run could not follow, and where the objects were that it moved or removed.
pub(super) fn follow(
    live: &mut World,
    (before, after): (&Simulation, &Simulation),
    effects: &Effects,
    builder: &SimulationBuilder,
) -> (Vec<String>, Vec<(String, Option<Pose>)>) {
    let renames: BTreeMap<&str, &str> =
        effects.renames.iter().map(|(old, new)| (&**old, &**new)).collect();
    let now = |name| renames.get(name).copied().unwrap_or(name);
    let old: Cast<'_> = cast(before).into_iter().map(|(name, part)| (now(name), part)).collect();
    let new = cast(after);
    let mut run = Follower { live, after, builder, faults: Vec::new() };
    for (old, new) in &renames {
        run.command(old, |object| Command::rename(object, *new));
    }

    let deleted = old.keys().copied().filter(|name| !new.contains_key(name));
    let leaving: BTreeSet<&str> =
        deleted.chain(effects.remade.iter().map(|name| &**name)).collect();
    let pose_of = |name: &str| {
        let object = named(run.live, name).filter(|object| is_free_to_move(*object, run.live))?;
        Some((name.to_owned(), Some(Pose::of(object, run.live))))
    };
    let moved = effects.poses.iter().map(|(name, _)| &**name);
    let former_poses: Vec<_> = leaving.iter().copied().chain(moved).filter_map(pose_of).collect();
    // What the run itself has removed stays away.
    let is_due = |name: &&str| !old.contains_key(name) || named(run.live, name).is_some();
    let mut due: BTreeSet<&str> = new.keys().copied().filter(is_due).collect();
    leaving.iter().for_each(|name| run.command(name, |object| Command::remove(object)));
    run.settle();

    due.retain(|name| named(run.live, name).is_none());
    let mut replanned: Vec<&str> = effects.replanned.iter().map(|name| &**name).collect();
    replanned.extend(run.create(due.iter().map(|name| new[name]).collect()));
    for (name, (object, _)) in &new {
        let Some((former, _)) = old.get(name) else { continue };
        for relation in Relation::ALL {
            let parent = object.parent(relation).and_then(|parent| after.name_of(parent));
            let former = former.parent(relation).and_then(|parent| before.name_of(parent));
            if parent != former.map(now) || parent.is_some_and(|parent| due.contains(parent)) {
                run.link(name, relation, parent);
            }
        }
        let shape = object.get::<Shape>().filter(|_| object.kind() != ObjectKind::Static);
        if let Some((shape, live)) =
            shape.filter(|shape| former.get() != Some(*shape)).zip(named(run.live, name))
        {
            let outcome = run.live.set(live.handle(), shape.clone());
            run.note(outcome);
        }
    }
    run.plan(replanned.into_iter().filter_map(|name| Some((name, new.get(name)?.1?))).collect());

    // An object that is made anew stays where it had got to, unless the edit moves it.
    for (name, pose) in
        former_poses.iter().filter(|(name, _)| due.contains(&**name)).chain(&effects.poses)
    {
        let pose = pose.or_else(|| Some(Pose::of(new.get(&**name)?.0, after)));
        if let Some(pose) =
            pose.filter(|_| named(run.live, name).is_some_and(|one| is_free_to_move(one, run.live)))
        {
            run.command(name, |object| Command::place_facing(object, pose.at, pose.heading));
        }
    }
    run.settle();
    let note = |cause| format!("The scenario has changed, but this waits for Restart: {cause}.");
    (run.faults.iter().take(MOST_NOTES).map(note).collect(), former_poses)
}

fn cast(start: &Simulation) -> Cast<'_> {
    let mut cast = Cast::new();
    for listing in script(start).listings.iter().filter(|one| one.is_named || one.list != "trigger")
    {
        let Some(object) = start.get(listing.handle) else { continue };
        cast.insert(object.name(), (object, Some(*listing)));
        if object.kind() == ObjectKind::Unit {
            cast.extend(
                with_made(object, start)[1..].iter().map(|made| (made.name(), (*made, None))),
            );
        }
    }
    cast
}

fn is_free_to_move(object: Object<'_>, world: &WorldView) -> bool {
    let is_shape =
        matches!(object.kind(), ObjectKind::Waypoint | ObjectKind::Route | ObjectKind::Area);
    !is_shape && carrier(object, world).is_none()
}

impl<'a> Follower<'a> {
    fn note<T>(&mut self, outcome: Result<T, impl Into<Fault>>) {
        self.faults.extend(outcome.err().map(|error| error.into().cause().to_owned()));
    }

    /// Does nothing if the run no longer has the object.
    fn command(&mut self, name: &str, command: impl FnOnce(Object<'_>) -> Command) {
        if let Some(command) = named(self.live, name).map(command) {
            let outcome = self.live.apply(command);
            self.note(outcome);
        }
    }

    fn settle(&mut self) {
        self.live.apply(Command::Settle).expect("changes were checked as they were made");
    }

    fn link(&mut self, name: &str, relation: Relation, parent: Option<&str>) {
        self.command(name, |object| match parent {
            Some(parent) => Command::link(object, Link::new(relation, parent)),
            None => Command::unlink(object, relation),
        });
    }

    fn scenario(&self) -> Option<Scenario> {
        Loader::new(self.builder, &mut Report::default()).reopen(script(self.after))
    }

    /// Gives the units whose plans had to wait for members that are in the run already.
    fn create(&mut self, objects: Vec<(Object<'a>, Option<Listing>)>) -> Vec<&'a str> {
        let listings: Vec<_> = objects.iter().filter_map(|(_, listing)| *listing).collect();
        let mut waiting = Vec::new();
        if let Some(mut scenario) = (!listings.is_empty()).then(|| self.scenario()).flatten() {
            let mut report = Report::default();
            scenario.create_again(&listings, self.live, &mut report);
            scenario.finish(&mut report);
            for fault in report.faults().faults() {
                if fault.cause().ends_with("it has no members") {
                    let units =
                        objects.iter().filter(|(object, _)| object.kind() == ObjectKind::Unit);
                    waiting = units.map(|(unit, _)| unit.name()).collect();
                } else {
                    self.faults.push(fault.cause().to_owned());
                }
            }
        }
        // A template's member that comes back alone.
        for (made, _) in objects.into_iter().filter(|(_, listing)| listing.is_none()) {
            let unit = made.parent(Relation::Echelon).and_then(|unit| self.after.name_of(unit));
            if let Some(unit) = unit.filter(|_| named(self.live, made.name()).is_none()) {
                let Pose { at, heading } = Pose::of(made, self.after);
                let request = NewObject::new(made.identity().definition().path()).name(made.name());
                let request = request.force(made.force()).at(at).heading(heading);
                let outcome: Result<_, Error> =
                    self.live.create(request.link(Link::member_of(unit)));
                self.note(outcome);
            }
        }
        waiting
    }

    fn plan(&mut self, objects: Vec<(&str, Listing)>) {
        let Some(scenario) = (!objects.is_empty()).then(|| self.scenario()).flatten() else {
            return;
        };
        for (name, listing) in objects {
            if let Some(object) = named(self.live, name).map(Object::handle) {
                let outcome = scenario.plan_again(listing, object, self.live);
                self.note(outcome);
            }
        }
    }
}
