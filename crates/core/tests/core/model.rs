//! Random creations, removals, changes, links, lists and queries, against a reference that keeps
//! everything in plain maps and works every answer out afresh.

use std::collections::{BTreeMap, BTreeSet};

use theatrum_core::value::json;
use theatrum_core::*;
use theatrum_geo::{DVec3, Position};

use crate::behaviour;
use crate::support::*;

const FORCES: [Force; 3] = [Force::Friendly, Force::Opposing, Force::Neutral];
const ORIGIN: DVec3 = DVec3::new(4.6e6, 0.6e6, 4.4e6);

/// What an actor does in a frame follows from its name alone, so that the reference can know it.
fn whim(name: &str, frame: u64) -> u64 {
    Random::new(0, Uuid::nil(), frame, name).below(40)
}

behaviour!(Whimsical, |object| {
    let (me, frame) = (object.me(), object.world().frame());
    match whim(me.name(), frame) {
        0 => {
            _ = object.create(
                new("plain", &format!("{}+{frame}", me.name())).at(Position::geocentric(ORIGIN)),
            )
        }
        1 => object.remove(me.handle()).unwrap(),
        2 => object.add_component(Count(frame as i64)).unwrap(),
        3 => object.remove_component::<Count>(1).unwrap(),
        4..12 => object.write_kinematics().position.x += 25.0,
        12..20 => object.write::<Count>().unwrap().0 += 1,
        _ => {}
    }
});

#[derive(Clone, Debug, PartialEq)]
struct Thing {
    force: Force,
    acts: bool,
    position: DVec3,
    counts: BTreeMap<u16, i64>,
    owner: Option<String>,
}

impl Thing {
    fn add(&mut self, count: i64) {
        self.counts
            .insert((0..).find(|instance| !self.counts.contains_key(instance)).unwrap(), count);
    }

    fn passes(&self, question: usize) -> bool {
        let is_odd = self.counts[&0] % 2 != 0;
        [
            self.force == FORCES[0],
            self.force != FORCES[1],
            is_odd,
            is_odd && self.force != FORCES[2],
        ][question]
    }
}

fn predicate(question: usize) -> Predicate {
    let (force, odd) = (|index: usize| Predicate::force([FORCES[index]]), Predicate::named("odd"));
    [force(0), !force(1), odd.clone(), Predicate::all([odd, !force(2)])][question].clone()
}

#[derive(Default)]
struct Reference {
    frame: u64,
    things: BTreeMap<String, Thing>,
    doomed: BTreeSet<String>,
    new_counts: Vec<(String, i64)>,
    added_counts: Vec<(String, i64)>,
    /// By question and period.
    lists: BTreeMap<(usize, u64), BTreeSet<String>>,
}

impl Reference {
    fn create(&mut self, name: String, force: Force, acts: bool, position: DVec3) {
        let thing = Thing { force, acts, position, counts: [(0, 0)].into(), owner: None };
        for ((question, _), members) in &mut self.lists {
            members.extend(thing.passes(*question).then(|| name.clone()));
        }
        self.things.insert(name, thing);
    }

    fn passing(&self, question: usize) -> BTreeSet<String> {
        self.things
            .iter()
            .filter(|(_, thing)| thing.passes(question))
            .map(|(name, _)| name.clone())
            .collect()
    }

    fn owners<'a>(&'a self, name: &'a String) -> impl Iterator<Item = &'a String> {
        std::iter::successors(Some(name), |name| self.things[*name].owner.as_ref())
    }

    fn step(&mut self) {
        self.new_counts.drain(..).for_each(|(name, count)| {
            _ = self.things.get_mut(&name).unwrap().counts.insert(0, count)
        });
        self.added_counts
            .drain(..)
            .for_each(|(name, count)| self.things.get_mut(&name).unwrap().add(count));
        let mut born = Vec::new();
        for (name, thing) in self.things.iter_mut().filter(|(_, thing)| thing.acts) {
            match whim(name, self.frame) {
                0 => born.push(format!("{name}+{}", self.frame)),
                1 => _ = self.doomed.insert(name.clone()),
                2 => thing.add(self.frame as i64),
                3 => _ = thing.counts.remove(&1),
                4..12 => thing.position.x += 25.0,
                12..20 => *thing.counts.get_mut(&0).unwrap() += 1,
                _ => {}
            }
        }
        born.into_iter().for_each(|name| self.create(name, Force::Other, false, ORIGIN));
        let is_gone = |name: &&String| self.owners(name).any(|owner| self.doomed.contains(owner));
        let gone: BTreeSet<String> = self.things.keys().filter(is_gone).cloned().collect();
        self.things.retain(|name, _| !gone.contains(name));
        self.doomed.clear();
        self.frame += 1;
        let lists =
            std::mem::take(&mut self.lists).into_iter().map(|((question, period), members)| {
                let is_due = period > 0 && self.frame.is_multiple_of(period);
                ((question, period), if is_due { self.passing(question) } else { &members - &gone })
            });
        self.lists = lists.collect();
    }
}

fn names<'a>(objects: impl IntoIterator<Item = Object<'a>>) -> BTreeSet<String> {
    objects.into_iter().map(|object| object.name().to_owned()).collect()
}

fn run(seed: u64, threads: usize) -> u64 {
    let odd = |object: Object<'_>, _: &WorldView| object.get::<Count>().unwrap().0 % 2 != 0;
    let definitions = json!({ "actor": { "controllers": { "a": "act" } } });
    let mut world = world_with(
        threads,
        |registry| registry.behaviour::<Whimsical>("act")?.closure("odd", odd),
        definitions,
    );
    let (mut reference, mut lists) = (Reference::default(), BTreeMap::new());
    let mut random = Random::new(seed, Uuid::nil(), 0, "operations");
    let mut draw = |count: usize| random.below(count as u64) as usize;
    for frame in 0..135 {
        for operation in 0..if frame == 0 { 700 } else { 45 } {
            let place = ORIGIN + DVec3::from_array([(); 3].map(|()| draw(1000) as f64));
            let [one, other] = [(); 2].map(|()| {
                reference
                    .things
                    .keys()
                    .nth(draw(reference.things.len().max(1)))
                    .cloned()
                    .unwrap_or_default()
            });
            match if frame == 0 { 0 } else { draw(20) } {
                0..9 => {
                    let (name, force, acts) =
                        (format!("{frame}.{operation}"), FORCES[draw(3)], draw(4) > 0);
                    let request = new(if acts { "actor" } else { "plain" }, &name).force(force);
                    let handle = world.create(request.at(Position::geocentric(place))).unwrap();
                    reference.create(name, force, acts, world.get(handle).unwrap().position());
                }
                9 => {
                    world.remove(&*one).unwrap();
                    reference.doomed.insert(one);
                }
                10..12 => {
                    world.set(&*one, Count(operation)).unwrap();
                    reference.new_counts.push((one, operation));
                }
                12 => {
                    world.add_component_named(&*one, "count", json!(operation)).unwrap();
                    reference.added_counts.push((one, operation));
                }
                13..15 => {
                    let is_cycle = reference.owners(&other).any(|owner| *owner == one);
                    assert_eq!(world.link(&*one, Link::owned_by(&*other)).is_err(), is_cycle);
                    if !is_cycle {
                        reference.things.get_mut(&one).unwrap().owner = Some(other);
                    }
                }
                15 => {
                    let (question, period) = (draw(4), [0, 1, 3][draw(3)]);
                    let refresh = if period == 0 {
                        Refresh::OnArrival
                    } else {
                        Refresh::Every(period as f64 / 30.0)
                    };
                    lists.insert(
                        (question, period),
                        world.list_with(predicate(question), refresh).unwrap(),
                    );
                    let passing = reference.passing(question);
                    reference.lists.entry((question, period)).or_insert(passing);
                }
                _ => {
                    let radius = draw(300) as f64;
                    let near = reference
                        .things
                        .iter()
                        .filter(|(_, thing)| thing.position.distance(place) <= radius);
                    assert_eq!(
                        names(world.within(&Region::sphere(place, radius))),
                        near.map(|(name, _)| name.clone()).collect()
                    );
                }
            }
        }
        if let Some(key) = lists.keys().nth(draw(30)).copied() {
            lists.remove(&key);
            reference.lists.remove(&key);
        }
        step(&mut world, 1);
        reference.step();

        assert_eq!(
            (world.len(), world.list_count()),
            (reference.things.len(), reference.lists.len())
        );
        for (name, expected) in &reference.things {
            let object = world.by_name(name).unwrap();
            let counts =
                object.instances::<Count>().map(|(instance, count)| (instance, count.0)).collect();
            let owner = object
                .parent(Relation::Ownership)
                .map(|owner| world.get(owner).unwrap().name().to_owned());
            let found = Thing {
                force: object.force(),
                acts: expected.acts,
                position: object.position(),
                counts,
                owner,
            };
            assert!(
                found.position.distance(expected.position) < 1e-4
                    && Thing { position: expected.position, ..found.clone() } == *expected,
                "{name}: {found:?}"
            );
        }
        for (key, list) in &lists {
            assert_eq!(
                names(list.objects(&world)),
                reference.lists[key],
                "list {key:?} in frame {frame}"
            );
        }
    }
    assert!(world.len() > 2 * PAGE_ROWS);
    world.state_hash()
}

#[test]
fn the_world_agrees_with_a_naive_reference_at_one_and_seven_threads() {
    for seed in 1..=3 {
        assert_eq!(run(seed, 1), run(seed, 7));
    }
}
