//! Turning what has been heard into news for the world.

use theatrum_core::value::{Value, json};
use theatrum_core::{
    News, ObjectKind, Reckoning, RemoteState, Shape, Shared, Uuid, Vertex, WorldView,
};
use theatrum_geo::{DVec3, Geodetic};

use super::record::{Body, CONDITION, GEAR, LEAVES, MOTION, NOTE, OTHER, PARTS, Record};
use super::{Roll, gear};
use crate::dis::meaning::condition::{self, FROZEN};
use crate::dis::meaning::{force_of, parts};
use crate::dis::sharing::Sharing;
use crate::dis::{Application, Settings};
use crate::interface::slew;
use crate::thresholds::hastened;
use crate::timeline::Timeline;

/// Creating more objects in one frame would hold it up, so the rest wait. Long lists count for more.
const MOST_DISCOVERIES: usize = 2000;
/// A point of a route that is more metres than this above our ground is meant for aircraft.
const ALOFT: f64 = 150.0;
/// A peer whose clock is more real seconds than this from ours is reckoned by the wall clock.
const MOST_SKEW: f64 = 1.0;
const MOST_NOTED_COMPONENTS: usize = 64;

/// The world, and what is needed to put news in its terms.
pub(in crate::dis) struct Audience<'a> {
    pub world: &'a WorldView,
    pub timeline: &'a Timeline,
    pub now: f64,
    pub sharing: Option<&'a Sharing>,
}

impl Roll {
    /// Adds the news of objects that are there, and returns those that have gone.
    pub fn tell(&mut self, audience: &Audience<'_>, news: &mut Vec<News>) -> Vec<News> {
        let (mut discoveries, mut gone, mut twins) = (0, Vec::new(), Vec::new());
        let mut fresh = std::mem::take(&mut self.untold).into_iter();
        while let Some(id) =
            fresh.next().or_else(|| self.queued.pop_front_if(|_| discoveries < MOST_DISCOVERIES))
        {
            let Some(record) = self.records.get_mut(&id) else { continue };
            let untold = std::mem::take(&mut record.untold);
            record.anchors = audience.timeline.anchors;
            if untold & LEAVES != 0 && std::mem::take(&mut record.is_shown) {
                if record.is_gone { &mut gone } else { &mut *news }.push(News::Gone(id));
            }
            let Some(body) = record.body.as_ref().filter(|_| !record.is_gone) else { continue };
            let teller = Teller { body, record, settings: &self.settings, audience };
            if record.is_shown {
                news.push(if untold == MOTION {
                    News::Moved(id, teller.reckoning().into())
                } else {
                    teller.state(untold)
                });
                continue;
            }
            // Its identity is fixed once it is shown, so its note is worth a wait.
            let patience = self.settings.timeout * self.settings.heartbeats.entity.0;
            let since = record.waiting_since.unwrap_or(audience.now);
            let waits = body.has_mark() && record.note.is_none() && audience.now - since < patience;
            if let Some((uuid, name)) = teller.twin() {
                twins.extend(
                    audience
                        .sharing
                        .filter(|sharing| !sharing.portion.common.contains(&uuid))
                        .map(|_| (id, name)),
                );
            } else if discoveries >= MOST_DISCOVERIES {
                record.untold = OTHER;
                self.queued.push_back(id);
            } else if !waits && teller.has_enough_points() {
                news.push(teller.state(u8::MAX));
                (record.is_shown, discoveries) =
                    (true, discoveries + 1 + body.parameters().len() / 4 + record.weight() / 256);
            }
            record.waiting_since = waits.then_some(since);
        }
        if let Some((id, name)) = twins.first() {
            let other = Application::of(*id);
            self.warn(format!("both this engine and {other} simulate {name:?}, whose copy is ignored; give each force or unit to one --own"));
        }
        gone
    }
}

struct Teller<'a> {
    body: &'a Body,
    record: &'a Record,
    settings: &'a Settings,
    audience: &'a Audience<'a>,
}

impl Teller<'_> {
    /// Our own copy of this object of a shared scenario, if we have one.
    fn twin(&self) -> Option<(Uuid, String)> {
        let (uuid, world) =
            (self.audience.sharing.and(self.record.note.as_ref())?.note.uuid, self.audience.world);
        let ours = world.by_uuid(uuid).filter(|object| !object.identity().is_remote())?;
        Some((uuid, ours.name().to_owned()))
    }

    fn has_enough_points(&self) -> bool {
        !matches!(self.body, Body::Process(process) if process.points.len() < self.body.object_type().kind().fewest_points())
    }

    /// The simulated time at which it was true. Engines that share a scenario start a little apart,
    /// and by its own engine's clock each has the other's objects where they are at that time.
    fn time(&self) -> f64 {
        let (Audience { timeline, sharing, .. }, dated) = (self.audience, self.record.dated);
        let (ours, sender) = (timeline.simulated_at(dated), Application::of(self.body.id()));
        let theirs = sharing.and_then(|sharing| sharing.clock_of(sender, dated, timeline.speed));
        theirs.filter(|theirs| (theirs - ours).abs() < MOST_SKEW * timeline.speed).unwrap_or(ours)
    }

    fn reckoning(&self) -> Reckoning {
        const LAND: u16 = 1;
        const SEA: u16 = 3;
        let (timeline, object_type) = (self.audience.timeline, self.body.object_type());
        let mut reckoning =
            hastened(self.body.reckoning(self.settings.heights), timeline.speed.recip());
        // An object at rest then has the same state whenever it is heard.
        if !reckoning.is_at_rest() {
            reckoning.time = self.time();
        }
        let [kind, domain, ..] = object_type.fields();
        let is_on_the_surface = matches!(kind, 1 | 3 | 5) || object_type.kind() == ObjectKind::Unit;
        reckoning.is_clamped =
            self.settings.clamp && is_on_the_surface && matches!(domain, LAND | SEA);
        reckoning
    }

    fn state(&self, wanted: u8) -> News {
        let (body, note) = (self.body, self.record.note.as_ref().map(|noted| &noted.note));
        let reckoning = self.reckoning();
        let mut state = RemoteState::new(body.id(), body.object_type(), reckoning.start);
        state.reckoning = Some(reckoning).filter(|_| !matches!(body, Body::Process(_)));
        (state.force, state.unit) = (force_of(body.force()), self.record.unit);
        state.name = note.map_or_else(|| body.marking(), |note| note.name.clone());
        if state.name.trim().is_empty() {
            state.name.clear();
        }
        if let Some(note) = note {
            (state.uuid, state.symbol) = (Some(note.uuid), note.symbol.clone());
            (state.unit, state.carrier, state.force) =
                (note.unit, note.carrier, note.force.unwrap_or(state.force));
        }
        let mut told = Told::default();
        self.add_native(wanted, &mut told);
        if wanted & NOTE != 0 {
            self.add_noted(&mut told);
        }
        (state.components, state.shared) = (told.components, Shared(told.kinds.into()));
        News::State(state.into())
    }

    fn add_native(&self, wanted: u8, told: &mut Told) {
        let (Audience { world, timeline, .. }, appearance) =
            (self.audience, self.body.appearance());
        let noted = self.record.note.as_ref().map_or(&[][..], |noted| &noted.note.components);
        match self.body {
            Body::Entity(entity) => {
                if wanted & CONDITION != 0 {
                    let condition =
                        condition::components_of(entity.motion.appearance, entity.entity_type.kind);
                    told.add(
                        &condition::COMPONENTS,
                        condition.map(|(name, value)| (name, 0, value)),
                    );
                }
                if wanted & PARTS != 0 {
                    let is_frozen = entity.motion.appearance & FROZEN != 0;
                    let mut parts = parts::parts_of(
                        &entity.parameters,
                        if is_frozen { 0.0 } else { timeline.speed.recip() },
                    );
                    let age = world.time() - self.time() - self.record.parts_lag * timeline.speed;
                    parts.iter_mut().for_each(|part| slew(part, age));
                    let parts = (0..)
                        .zip(parts)
                        .map(|(instance, part)| ("articulated-part", instance, json!(part)));
                    let stores = parts::stores_of(&entity.parameters, world)
                        .map(|stores| ("stores", 0, stores));
                    told.add(&["articulated-part", "stores"], parts.chain(stores));
                }
                if wanted & GEAR != 0 {
                    told.add(
                        &gear::COMPONENTS,
                        self.record.gear.iter().flat_map(|gear| gear.components(noted)),
                    );
                }
            }
            Body::Aggregate(_) => {
                let damage =
                    appearance.filter(|_| wanted & CONDITION != 0).map(condition::damage_of);
                told.add(&[], damage.map(|damage| ("damage", 0, damage.name().into())));
            }
            Body::Process(_) if noted.iter().any(|(name, ..)| name == "shape") => {}
            Body::Process(process) => {
                let points = process.points.iter().map(|point| self.vertex(*point)).collect();
                told.add(&[], [("shape", 0, json!(Shape { points, holes: Vec::new() }))]);
            }
        }
    }

    fn add_noted(&self, told: &mut Told) {
        let Some(noted) = &self.record.note else { return };
        let others = noted.note.components.iter().filter(|(name, ..)| name != "emitter");
        for (name, instance, value) in others.take(MOST_NOTED_COMPONENTS) {
            told.add(&[name], [(&**name, *instance, value.clone())]);
        }
        told.kinds.extend(noted.dropped.iter().filter(|name| *name != "emitter").cloned());
    }

    fn vertex(&self, on_the_wire: DVec3) -> Vertex {
        let mut place = Geodetic::from_geocentric(self.settings.heights.read(on_the_wire));
        let ground = self.audience.world.surface().spot(place.at).height;
        let has_altitude = place.alt > ground + ALOFT;
        if self.settings.clamp && !has_altitude {
            place.alt = ground;
        }
        Vertex { place, has_altitude }
    }
}

/// Components, and the kinds of which there are no others.
#[derive(Default)]
struct Told {
    components: Vec<(String, u16, Value)>,
    kinds: Vec<String>,
}

impl Told {
    fn add<'a>(
        &mut self,
        kinds: &[&str],
        components: impl IntoIterator<Item = (&'a str, u16, Value)>,
    ) {
        self.kinds.extend(kinds.iter().map(|kind| (*kind).to_owned()));
        self.components.extend(
            components
                .into_iter()
                .map(|(name, instance, value)| (name.to_owned(), instance, value)),
        );
    }
}
