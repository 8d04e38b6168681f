//! All that has been heard of one exercise's objects, kept in order.

use std::collections::{BTreeMap, VecDeque};

use theatrum_core::NetworkId;

use super::gear::Gear;
use super::order::Arrival;
use super::record::{Body, GEAR, LEAVES, NOTE, OTHER, Record};
use super::sweep::Sweep;
use crate::dis::extras::{self, Note};
use crate::dis::meaning::condition::{APPEARANCE_DATUM, DEACTIVATED};
use crate::dis::meaning::equipment::is_transponder;
use crate::dis::meaning::{force_of, parts};
use crate::dis::pdu::{EntityUpdate, Pdu};
use crate::dis::rejection::Rejection;
use crate::dis::{Application, Fittings, Settings};

/// Bytes that long lists may take in all.
const MOST_WEIGHT: usize = 256 << 20;
/// Past that weight, only PDUs of up to this many bytes are taken.
const LIGHT: usize = 400;
/// After this many heartbeats of silence another object may take over an identity.
pub(super) const LAPSE: f64 = 1.2;

/// How one PDU came.
#[derive(Clone, Copy)]
pub(in crate::dis) struct Heard {
    pub version: u8,
    pub arrival: Arrival,
    /// When it was true, by our clock.
    pub dated: f64,
    /// How many seconds later its articulated parts were true.
    pub parts_lag: f64,
    pub bytes: usize,
}

pub(in crate::dis) struct Roll {
    pub(super) settings: Settings,
    pub records: BTreeMap<NetworkId, Box<Record>>,
    /// The records of which the world has yet to be told something.
    pub(super) untold: Vec<NetworkId>,
    /// Those of them that wait for a frame with room for their discovery.
    pub(super) queued: VecDeque<NetworkId>,
    pub(super) weight: usize,
    pub(super) sweep: Sweep,
    pub warnings: Vec<String>,
}

/// Notes what the world is to be told, and lists the record if it is not listed yet.
pub(super) fn mark(changes: u8, id: NetworkId, record: &mut Record, untold: &mut Vec<NetworkId>) {
    untold.extend((record.untold == 0 && changes != 0).then_some(id));
    record.untold |= changes;
}

impl Roll {
    pub fn new(settings: Settings) -> Self {
        Self {
            settings,
            records: BTreeMap::new(),
            untold: Vec::new(),
            queued: VecDeque::new(),
            weight: 0,
            sweep: Sweep::default(),
            warnings: Vec::new(),
        }
    }

    /// Takes a PDU about an object's state, and gives back any other.
    pub fn hear(&mut self, pdu: Pdu, heard: Heard) -> Result<Option<Pdu>, Rejection> {
        let Heard { version, arrival, .. } = heard;
        match pdu {
            Pdu::EntityState(entity) => self.hear_body(Body::Entity(entity), heard),
            Pdu::EntityUpdate(update) => self.hear_update(update, heard),
            Pdu::Aggregate(mut unit) => {
                (unit.silent_aggregates, unit.silent_entities) = Default::default();
                keep_only(&mut unit.datums, &[APPEARANCE_DATUM, extras::mark().id]);
                self.hear_body(Body::Aggregate(unit.into()), heard)
            }
            Pdu::Process(mut process) if (16..=18).contains(&process.head.process_type.kind) => {
                keep_only(&mut process.records, &[extras::mark().id]);
                self.hear_body(Body::Process(process.into()), heard)
            }
            Pdu::Emission(new) => {
                self.hear_gear(new.entity, heard, |gear| gear.hear_emission(&new, version, arrival))
            }
            Pdu::Transmitter(new) => {
                self.hear_gear(new.radio.entity, heard, |gear| gear.hear_transmitter(new, arrival))
            }
            Pdu::Iff(new) if is_transponder(&new) => {
                self.hear_gear(new.entity, heard, |gear| gear.hear_iff(new, arrival))
            }
            other => return Ok(Some(other)),
        }
        .map(|()| None)
    }

    /// The record, which is made if there is room, and the list of those with news.
    fn open(
        &mut self,
        id: NetworkId,
        heard: Heard,
    ) -> Result<(&mut Record, &mut Vec<NetworkId>), Rejection> {
        let is_full = self.records.len() >= self.settings.max_objects;
        // The next sweep puts the true weight in place of this guess.
        self.weight += 4 * heard.bytes.saturating_sub(LIGHT);
        let is_too_heavy = heard.bytes > LIGHT && self.weight > MOST_WEIGHT;
        if is_too_heavy || (is_full && !self.records.contains_key(&id)) {
            return Err(Rejection::TooManyObjects);
        }
        let record = self.records.entry(id).or_default();
        record.touched = heard.arrival.time;
        Ok((record, &mut self.untold))
    }

    fn hear_body(&mut self, body: Body, heard: Heard) -> Result<(), Rejection> {
        let (id, is_last, lapse) =
            (body.id(), body.is_last(), LAPSE * self.settings.heartbeats.entity.0);
        if let Err(rejection) = body.check() {
            // It need not say where it was in order to leave.
            let known = self.records.get_mut(&id).filter(|record| is_last && record.body.is_some());
            let record = known.ok_or(rejection)?;
            record.order.admit(heard.arrival, || false)?;
            self.remove(id, heard.arrival.time);
            return Ok(());
        }
        // In HLA an object's instance tells it from its rivals.
        let may_have_rivals = !self.settings.is_hla;
        let (record, untold) = self.open(id, heard)?;
        let earlier = record.body.as_ref().filter(|_| !record.is_gone);
        let mut changes = earlier.map_or(LEAVES, |earlier| body.changes_since(earlier));
        if let Some(earlier) = earlier {
            let is_renamed = body.marking_bytes() != earlier.marking_bytes();
            let is_another = body.object_type() != earlier.object_type()
                || (is_renamed
                    && !earlier.marking_bytes().is_empty()
                    && !record.is_noted_as(&body));
            if is_another && may_have_rivals && heard.arrival.time - record.order.heard() < lapse {
                let words = |body: &Body| format!("{:?} ({})", body.marking(), body.object_type());
                let warning = rivalry(id, [earlier, &body].map(words));
                return Err(self.refuse_rival(id, warning));
            } else if is_another
                || is_renamed
                || force_of(body.force()) != force_of(earlier.force())
            {
                changes = LEAVES;
            }
        }
        record.order.admit(heard.arrival, || record.body.as_ref() == Some(&body))?;
        if changes == LEAVES && record.body.is_some() && !is_last {
            // What came earlier was about the identity's last holder.
            record.note.take_if(|noted| {
                !body.has_mark() || noted.order.heard() < heard.arrival.time - lapse
            });
            record.waiting_since = None;
        }
        let members: Vec<NetworkId> = body.members().collect();
        let former: Vec<NetworkId> = record.body.iter().flat_map(Body::members).collect();
        (record.body, record.version, record.dated, record.is_gone) =
            (Some(body), heard.version, heard.dated, is_last);
        record.parts_lag = heard.parts_lag;
        mark(if is_last { LEAVES } else { changes }, id, record, untold);
        self.regroup(id, &former, &members, heard);
        Ok(())
    }

    fn hear_update(&mut self, update: EntityUpdate, heard: Heard) -> Result<(), Rejection> {
        let known = self
            .records
            .get(&update.id)
            .filter(|record| !record.is_gone || update.motion.appearance & DEACTIVATED != 0);
        let Some(Body::Entity(known)) = known.and_then(|record| record.body.as_ref()) else {
            return Err(Rejection::UnknownEntity);
        };
        let mut entity = known.clone();
        entity.motion = update.motion;
        parts::merge(&mut entity.parameters, update.parameters);
        self.hear_body(Body::Entity(entity), heard)
    }

    fn regroup(
        &mut self,
        unit: NetworkId,
        former: &[NetworkId],
        members: &[NetworkId],
        heard: Heard,
    ) {
        for id in former.iter().filter(|_| former != members) {
            if let Some(record) =
                self.records.get_mut(id).filter(|record| record.unit == Some(unit))
            {
                record.unit = None;
                mark(OTHER, *id, record, &mut self.untold);
            }
        }
        for id in members.iter().filter(|id| **id != unit) {
            if let Ok((record, untold)) = self.open(*id, Heard { bytes: 0, ..heard })
                && record.unit.replace(unit) != Some(unit)
            {
                mark(OTHER, *id, record, untold);
            }
        }
    }

    fn hear_gear(
        &mut self,
        id: NetworkId,
        heard: Heard,
        hear: impl FnOnce(&mut Gear) -> Result<bool, Rejection>,
    ) -> Result<(), Rejection> {
        // Small PDUs add up to much gear.
        let (record, untold) = self.open(id, Heard { bytes: heard.bytes + LIGHT, ..heard })?;
        let outcome = hear(record.gear.get_or_insert_default());
        // One that is refused halfway may have changed something too.
        mark(if outcome == Ok(false) { 0 } else { GEAR }, id, record, untold);
        outcome.map(drop)
    }

    pub fn refit(
        &mut self,
        id: NetworkId,
        fittings: &Fittings,
        heard: Heard,
    ) -> Result<(), Rejection> {
        let whole = Gear::of(fittings, heard.arrival)?;
        self.hear_gear(id, heard, |gear| {
            *gear = whole;
            Ok(true)
        })
    }

    pub fn hear_note(&mut self, id: NetworkId, note: Note, heard: Heard) -> Result<(), Rejection> {
        let lapse = LAPSE * self.settings.heartbeats.entity.0;
        let (record, untold) = self.open(id, heard)?;
        let holder = record
            .note
            .as_ref()
            .filter(|noted| !record.is_gone && heard.arrival.time - noted.order.heard() < lapse);
        if let Some(holder) = holder.filter(|holder| holder.note.uuid != note.uuid) {
            let warning =
                rivalry(id, [&holder.note.name, &note.name].map(|name| format!("{name:?}")));
            return Err(self.refuse_rival(id, warning));
        }
        let is_first = record.note.is_none();
        let noted = record.note.get_or_insert_default();
        noted.order.admit(heard.arrival, || false)?;
        let is_another = is_first || (noted.note.uuid, &noted.note.name) != (note.uuid, &note.name);
        let changes = if is_another {
            LEAVES
        } else if noted.note == note {
            0
        } else {
            NOTE | GEAR
        };
        for (kind, ..) in &noted.note.components {
            let is_dropped = note.components.iter().all(|(name, ..)| name != kind);
            if is_dropped && noted.dropped.len() < 64 && !noted.dropped.contains(kind) {
                noted.dropped.push(kind.clone());
            }
        }
        (noted.note, noted.bytes) = (note, heard.bytes);
        mark(changes, id, record, untold);
        Ok(())
    }

    pub fn remove(&mut self, id: NetworkId, now: f64) {
        if let Some(record) = self.records.get_mut(&id) {
            (record.is_gone, record.touched, record.gear) = (true, now, None);
            mark(LEAVES, id, record, &mut self.untold);
        }
    }

    /// Removes all the objects of a simulator that is known to have stopped.
    pub fn remove_all_of(&mut self, application: Application, now: f64) {
        let theirs = self.records.range(application.numbering(0)..=application.numbering(u16::MAX));
        theirs
            .map(|(id, _)| *id)
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|id| self.remove(id, now));
    }

    pub fn remove_all(&mut self, now: f64) {
        Vec::from_iter(self.records.keys().copied())
            .into_iter()
            .for_each(|id| self.remove(id, now));
    }

    /// Whether this exercise itself has an object of this identity.
    pub fn has(&self, id: NetworkId) -> bool {
        self.records.get(&id).is_some_and(|record| record.body.is_some() && !record.is_gone)
    }

    /// How many objects the world has been told of, from one simulator or from all.
    pub fn shown(&self, of: Option<Application>) -> usize {
        let [first, last] =
            of.map_or([Application(0, 0), Application(u16::MAX, u16::MAX)], |one| [one; 2]);
        let records = self.records.range(first.numbering(0)..=last.numbering(u16::MAX));
        records.filter(|(_, record)| record.is_shown).count()
    }

    /// For a roll that no world listens to.
    pub fn forget_untold(&mut self) {
        for id in self.untold.drain(..) {
            self.records.entry(id).and_modify(|record| record.untold = 0);
        }
        self.weight = 0;
    }

    /// Its note and its own PDU are one rival, and get one warning.
    fn refuse_rival(&mut self, id: NetworkId, warning: String) -> Rejection {
        if self
            .records
            .get_mut(&id)
            .is_some_and(|record| !std::mem::replace(&mut record.has_had_rival, true))
        {
            self.warn(warning);
        }
        Rejection::IdentityInUse
    }

    pub(super) fn warn(&mut self, warning: String) {
        if self.warnings.len() < 10 && !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }
}

fn keep_only(datums: &mut Vec<crate::dis::pdu::Datum>, wanted: &[u32]) {
    let first =
        |id: &u32| datums.iter().find(|datum| datum.id == *id && datum.value.len() <= 8).cloned();
    *datums = wanted.iter().filter_map(first).collect();
}

pub(crate) fn rivalry(id: NetworkId, [holder, rival]: [String; 2]) -> String {
    let remedy = "give each simulator its own site and application numbers";
    format!("{holder} has the network identity {id}, so {rival} is ignored; {remedy}")
}
