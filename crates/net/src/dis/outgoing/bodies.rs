//! The PDUs that make our objects, and the notes that go with them.

use theatrum_core::{
    Appearance, Force, Handle, Object, ObjectKind, Reckoning, Relation, RemoteState, Shape,
    WorldView,
};
use theatrum_geo::DVec3;
use theatrum_models::{Formation, FormationShape, Strength};

use crate::dis::Settings;
use crate::dis::extras::{self, Note};
use crate::dis::meaning::condition::{APPEARANCE_DATUM, DEACTIVATED};
use crate::dis::meaning::force_number;
use crate::dis::meaning::pose::report_of;
use crate::dis::pdu::{
    Aggregate, AggregateHead, Datum, EntityState, Marking, Parameter, Pdu, Process, ProcessHead,
};

/// As many as fit in one datagram.
const MOST_MEMBERS: usize = 200;
const MOST_POINTS: usize = 42;
/// The components that DIS has fields for. `emitter` also goes in notes, for its names and ranges.
const NATIVE: [&str; 8] =
    ["shape", "damage", "kills", "posture", "articulated-part", "stores", "radio", "iff"];

/// What is to be said of an object. The reckoning goes by the wall clock.
pub(super) struct Report<'a> {
    pub object: Object<'a>,
    pub reckoning: &'a Reckoning,
    pub appearance: u32,
    pub parameters: &'a [Parameter],
}

impl Report<'_> {
    pub fn to_pdu(&self, settings: &Settings, world: &WorldView) -> Pdu {
        match self.object.kind() {
            ObjectKind::Unit => Pdu::Aggregate(self.aggregate(settings, world)),
            kind if kind.is_graphic() => Pdu::Process(self.process(settings)),
            _ => Pdu::EntityState(self.entity(settings)),
        }
    }

    fn entity(&self, settings: &Settings) -> EntityState {
        let identity = self.object.identity();
        let (mut motion, mut dead_reckoning) = report_of(self.reckoning, settings.heights);
        motion.appearance = self.appearance;
        if settings.extras {
            dead_reckoning.mark();
        }
        EntityState {
            id: identity.network_id(),
            force: force_number(identity.force()),
            entity_type: identity.object_type().into(),
            guise: identity.object_type().into(),
            motion,
            dead_reckoning,
            marking: Marking::new(identity.name()),
            capabilities: 0,
            parameters: self.parameters.to_vec(),
        }
    }

    fn aggregate(&self, settings: &Settings, world: &WorldView) -> Aggregate {
        const AGGREGATED: u8 = 1;
        const DISAGGREGATED: u8 = 2;
        let (unit, identity, (motion, dead_reckoning)) =
            (self.object, self.object.identity(), report_of(self.reckoning, settings.heights));
        let members = world
            .children(unit.handle(), Relation::Echelon)
            .filter(|member| member.identity().is_published() || member.identity().is_remote());
        let (units, entities): (Vec<_>, Vec<_>) =
            members.take(MOST_MEMBERS).partition(|member| member.kind() == ObjectKind::Unit);
        let [aggregates, entities]: [Vec<_>; 2] = [units, entities]
            .map(|list| list.iter().map(|member| member.identity().network_id()).collect());
        let width = unit.get::<Strength>().map_or(0.0, |strength| 2.0 * strength.extent as f32);
        let head = AggregateHead {
            id: identity.network_id(),
            force: force_number(identity.force()),
            state: if aggregates.is_empty() && entities.is_empty() {
                AGGREGATED
            } else {
                DISAGGREGATED
            },
            aggregate_type: identity.object_type().into(),
            formation: match unit.get::<Formation>().map(|formation| formation.shape) {
                Some(FormationShape::Wedge) => 3,
                Some(FormationShape::Line) => 4,
                Some(FormationShape::Column) => 5,
                _ => 0,
            },
            marking: Marking::new(identity.name()),
            dimensions: [width, width, 0.0],
            orientation: motion.orientation,
            centre: motion.location,
            velocity: motion.velocity,
        };
        let appearance =
            Datum { id: APPEARANCE_DATUM, value: self.appearance.to_be_bytes().into() };
        let datums = [appearance].into_iter().chain(settings.extras.then(extras::mark)).collect();
        Aggregate { head, aggregates, entities, datums, dead_reckoning, ..Aggregate::default() }
    }

    fn process(&self, settings: &Settings) -> Process {
        const LAST: u8 = 1;
        const ACTIVE: u8 = 2;
        const UNSEQUENCED: u16 = u16::MAX;
        let identity = self.object.identity();
        let vertices = self.object.get::<Shape>().into_iter().flat_map(|shape| &shape.points);
        let points: Vec<DVec3> = vertices.map(|vertex| vertex.place.to_geocentric()).collect();
        let status = ACTIVE | if self.appearance & DEACTIVATED == 0 { 0 } else { LAST };
        Process {
            head: ProcessHead {
                id: identity.network_id(),
                process_type: identity.object_type().into(),
                model: 0,
                status,
            },
            sequence: UNSEQUENCED,
            points: thinned(&points)
                .into_iter()
                .map(|point| settings.heights.write(point))
                .collect(),
            records: settings.extras.then(extras::mark).into_iter().collect(),
        }
    }
}

/// The points that fit: the ends, and then each time the one that is farthest from the line so far.
fn thinned(points: &[DVec3]) -> Vec<DVec3> {
    if points.len() <= MOST_POINTS {
        return points.to_vec();
    }
    let farthest = |first: usize, last: usize| {
        let (from, along) = (points[first], points[last] - points[first]);
        let gap = |at: usize| {
            let share =
                ((points[at] - from).dot(along) / along.length_squared().max(1e-9)).clamp(0.0, 1.0);
            (points[at].distance_squared(from + along * share).to_bits(), at, first, last)
        };
        (first + 1..last).map(gap).max()
    };
    let mut kept = vec![0, points.len() - 1];
    let mut stretches: std::collections::BinaryHeap<_> =
        farthest(0, points.len() - 1).into_iter().collect();
    while let Some((_, at, first, last)) = stretches.pop().filter(|_| kept.len() < MOST_POINTS) {
        kept.push(at);
        stretches.extend(farthest(first, at).into_iter().chain(farthest(at, last)));
    }
    kept.sort_unstable();
    kept.into_iter().map(|at| points[at]).collect()
}

pub(super) fn note_of(object: Object<'_>, heartbeat: f64, world: &WorldView) -> Note {
    let is_graphic = object.kind().is_graphic();
    let state = RemoteState::without(&NATIVE[usize::from(is_graphic)..], object, world);
    Note {
        uuid: object.identity().uuid(),
        name: state.name,
        heartbeat: heartbeat as f32,
        force: Some(state.force).filter(|force| is_graphic && *force != Force::Other),
        symbol: state.symbol,
        unit: state.unit,
        carrier: state.carrier,
        components: state.components,
    }
}

/// What a note must tell at once. The rest, such as fuel, changes all the time and waits for a heartbeat.
#[derive(Default, PartialEq)]
pub(super) struct Pressing {
    parents: [Option<Handle>; 2],
    strength: Option<(u32, u32)>,
    formation: Option<Formation>,
    appearance: Option<Appearance>,
}

impl Pressing {
    pub fn of(object: Object<'_>) -> Option<Box<Self>> {
        let pressing = Self {
            parents: [Relation::Echelon, Relation::Embarkation]
                .map(|relation| object.parent(relation)),
            strength: object
                .get::<Strength>()
                .map(|strength| (strength.members, strength.surviving)),
            formation: object.get().copied(),
            appearance: object.get().cloned(),
        };
        (pressing != Self::default()).then(|| pressing.into())
    }
}
