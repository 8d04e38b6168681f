//! The last that has been heard under one identity.

use theatrum_core::{Category, NetworkId, ObjectType, Reckoning};

use super::gear::Gear;
use super::order::Order;
use crate::dis::extras::{self, Note};
use crate::dis::meaning::condition::{APPEARANCE_DATUM, DEACTIVATED};
use crate::dis::meaning::pose::{self, widen};
use crate::dis::pdu::{Aggregate, EntityState, Parameter, Process};
use crate::dis::rejection::Rejection;
use crate::dis::{Heights, Settings};

/// The PDU that makes an object.
#[derive(Clone, PartialEq)]
pub(in crate::dis) enum Body {
    Entity(EntityState),
    Aggregate(Box<Aggregate>),
    Process(Box<Process>),
}

// What the world has yet to be told of a record.
pub(super) const MOTION: u8 = 1;
pub(super) const CONDITION: u8 = 1 << 1;
pub(super) const PARTS: u8 = 1 << 2;
pub(super) const GEAR: u8 = 1 << 3;
pub(super) const NOTE: u8 = 1 << 4;
/// Its unit, or its shape.
pub(super) const OTHER: u8 = 1 << 5;
/// The copy that the world has must go, since what never changes about an object has changed.
pub(super) const LEAVES: u8 = 1 << 6;

#[derive(Default)]
pub(in crate::dis) struct Record {
    /// Other PDUs about an object may come before this.
    pub body: Option<Body>,
    pub version: u8,
    pub(super) order: Order,
    /// When the body was true.
    pub(super) dated: f64,
    /// How many seconds later its parts were.
    pub(super) parts_lag: f64,
    /// When anything about it last came.
    pub(super) touched: f64,
    pub gear: Option<Box<Gear>>,
    pub note: Option<Box<Noted>>,
    /// The aggregate that lists it.
    pub(super) unit: Option<NetworkId>,
    pub is_gone: bool,
    pub(super) is_shown: bool,
    pub(super) has_had_rival: bool,
    /// Since when it has waited for its note, and when it was last asked for.
    pub(super) waiting_since: Option<f64>,
    pub(super) asked: f64,
    pub(super) untold: u8,
    /// The timeline's count of anchors when the world was last told how it moves.
    pub(super) anchors: u64,
}

#[derive(Default)]
pub(in crate::dis) struct Noted {
    pub note: Note,
    pub(super) order: Order,
    pub(super) bytes: usize,
    /// The kinds of component that earlier notes had, and this has not.
    pub(super) dropped: Vec<String>,
}

impl Body {
    pub fn id(&self) -> NetworkId {
        match self {
            Self::Entity(entity) => entity.id,
            Self::Aggregate(aggregate) => aggregate.head.id,
            Self::Process(process) => process.head.id,
        }
    }

    pub fn object_type(&self) -> ObjectType {
        match self {
            Self::Entity(entity) => entity.entity_type.to_object_type(Category::Individual),
            Self::Aggregate(unit) => unit.head.aggregate_type.to_object_type(Category::Unit),
            Self::Process(process) => {
                process.head.process_type.to_object_type(Category::Individual)
            }
        }
    }

    pub fn marking(&self) -> String {
        match self {
            Self::Entity(entity) => entity.marking.text(),
            Self::Aggregate(aggregate) => aggregate.head.marking.text(),
            Self::Process(_) => String::new(),
        }
    }

    /// Up to its first zero, since some senders leave rubbish after that.
    pub(super) fn marking_bytes(&self) -> &[u8] {
        let bytes: &[u8] = match self {
            Self::Entity(entity) => &entity.marking.1,
            Self::Aggregate(aggregate) => &aggregate.head.marking.1,
            Self::Process(_) => &[],
        };
        bytes.split(|byte| *byte == 0).next().unwrap_or_default()
    }

    pub fn force(&self) -> u8 {
        match self {
            Self::Entity(entity) => entity.force,
            Self::Aggregate(aggregate) => aggregate.head.force,
            Self::Process(_) => 0,
        }
    }

    pub fn appearance(&self) -> Option<u32> {
        match self {
            Self::Entity(entity) => Some(entity.motion.appearance),
            Self::Aggregate(aggregate) => {
                let datum = aggregate.datums.iter().find(|datum| datum.id == APPEARANCE_DATUM)?;
                Some(u32::from_be_bytes(*datum.value.first_chunk()?))
            }
            Self::Process(_) => None,
        }
    }

    pub fn parameters(&self) -> &[Parameter] {
        if let Self::Entity(entity) = self { &entity.parameters } else { &[] }
    }

    pub fn members(&self) -> impl Iterator<Item = NetworkId> {
        let aggregate = if let Self::Aggregate(aggregate) = self { Some(aggregate) } else { None };
        aggregate.into_iter().flat_map(|unit| unit.aggregates.iter().chain(&unit.entities)).copied()
    }

    /// Whether it says that its object has been removed.
    pub(super) fn is_last(&self) -> bool {
        match self {
            Self::Process(process) => process.head.status & 1 == 1,
            _ => self.appearance().is_some_and(|appearance| appearance & DEACTIVATED != 0),
        }
    }

    /// Whether a note goes with it.
    pub(super) fn has_mark(&self) -> bool {
        match self {
            Self::Entity(entity) => entity.dead_reckoning.has_mark(),
            Self::Aggregate(aggregate) => extras::has_mark(&aggregate.datums),
            Self::Process(process) => extras::has_mark(&process.records),
        }
    }

    pub(super) fn check(&self) -> Result<(), Rejection> {
        let is_possible = match self {
            Self::Entity(_) if self.object_type().kind().is_graphic() => {
                return Err(Rejection::NotAnEntity);
            }
            Self::Entity(entity) => pose::is_possible(&entity.motion, &entity.dead_reckoning),
            Self::Aggregate(unit) => pose::is_possible(&unit.head.motion(), &unit.dead_reckoning),
            Self::Process(process) => {
                !process.points.is_empty()
                    && process.points.iter().all(|point| pose::is_a_place(*point))
            }
        };
        is_possible.then_some(()).ok_or(Rejection::Impossible)
    }

    /// From time 0 by the wall clock. Only HLA reckons an aggregate.
    pub fn reckoning(&self, heights: Heights) -> Reckoning {
        match self {
            Self::Entity(entity) => {
                pose::reckoning_of(&entity.motion, &entity.dead_reckoning, heights)
            }
            Self::Aggregate(unit) => {
                pose::reckoning_of(&unit.head.motion(), &unit.dead_reckoning, heights)
            }
            Self::Process(process) => {
                let mut reckoning = Reckoning::default();
                reckoning.start.position =
                    heights.read(process.points.first().copied().unwrap_or_default());
                reckoning
            }
        }
    }

    /// What the world must be told when this replaces an earlier body of the same object.
    pub(super) fn changes_since(&self, earlier: &Self) -> u8 {
        let changed = |bit: u8, has_changed: bool| if has_changed { bit } else { 0 };
        if let (Self::Process(new), Self::Process(old)) = (self, earlier) {
            return changed(OTHER, new.points != old.points);
        }
        // Rates are scaled, and parts stand still while frozen, so a new appearance concerns them too.
        let has_parts = !self.parameters().is_empty();
        MOTION
            | changed(
                CONDITION | changed(PARTS, has_parts),
                self.appearance() != earlier.appearance(),
            )
            | changed(
                PARTS,
                self.parameters() != earlier.parameters()
                    || self.parameters().iter().any(crate::dis::meaning::parts::has_rate),
            )
    }
}

impl Record {
    /// Whether its note gives the name that this body's marking is cut from, as after a renaming.
    pub(super) fn is_noted_as(&self, body: &Body) -> bool {
        self.note
            .as_ref()
            .is_some_and(|noted| noted.note.name.as_bytes().starts_with(body.marking_bytes()))
    }

    /// The seconds that may pass between its PDUs.
    pub(super) fn heartbeat(&self, settings: &Settings) -> f64 {
        let beats = &settings.heartbeats;
        match (&self.body, &self.note) {
            (None, _) => beats.aggregate.0,
            (_, Some(noted)) => f64::from(noted.note.heartbeat).clamp(0.05, 3600.0),
            (Some(Body::Entity(entity)), _) => {
                let rates = &entity.dead_reckoning;
                let is_stationary = widen(entity.motion.velocity).length_squared() < 1e-6
                    && widen(rates.angular_velocity).length_squared() < 1e-6;
                if self.version >= 7 && is_stationary {
                    beats.stationary.0.max(beats.entity.0)
                } else {
                    beats.entity.0
                }
            }
            (Some(Body::Aggregate(_)), _) => beats.aggregate.0,
            (Some(Body::Process(_)), _) => beats.environmental.0,
        }
    }

    /// Roughly the bytes that it takes beyond those of a plain entity.
    pub(super) fn weight(&self) -> usize {
        let lists = match &self.body {
            Some(Body::Entity(entity)) => 64 * entity.parameters.len().saturating_sub(16),
            Some(Body::Aggregate(unit)) => 6 * (unit.aggregates.len() + unit.entities.len()),
            Some(Body::Process(process)) => 128 * process.points.len(),
            None => 0,
        };
        let gear = self.gear.as_ref().map_or(0, |gear| 256 * gear.items().saturating_sub(4));
        lists + gear + self.note.as_ref().map_or(0, |noted| 16 * noted.bytes.saturating_sub(1024))
    }
}
