//! A world's connection to one DIS exercise.

use std::collections::{BTreeMap, BTreeSet};

use theatrum_core::{
    Connection, Fault, NetworkId, News, Occurrence, Outcome, Outgoing, Value, World,
};

use super::extras::Message;
use super::incoming::occurrences::occurrence_of;
use super::incoming::{Audience, Intake, Other};
use super::management::Management;
use super::outgoing::{FOLLOWED, Occasion, Outbox, Publisher, Shots};
use super::pdu::split;
use super::rejection::Rejection;
use super::sharing::{Portion, Sharing};
use super::tally::Tally;
use super::wire::Wire;
use super::{Application, Settings};
use crate::timeline::Timeline;

/// Objects that one message asks for, and that one frame does.
const MOST_IN_ONE_ASK: usize = 60;
const MOST_ASKED: usize = 1200;
/// More warnings than this are left to the status.
const MOST_WARNINGS: usize = 50;

/// Publishes a world's objects on a wire, and brings in those of the exercise there.
pub struct DisConnection {
    pub(super) settings: Settings,
    pub(super) application: Application,
    pub(super) wire: Box<dyn Wire>,
    pub(super) intake: Intake,
    pub(super) tally: Tally,
    pub(super) publisher: Publisher,
    pub(super) sharing: Option<Sharing>,
    shots: Shots,
    management: Management,
    outbox: Outbox,
    timeline: Timeline,
    /// The timeline's count when it was last acted on.
    paces: u64,
    /// The wall clock at the first call, and at the latest.
    pub(super) opened: Option<f64>,
    pub(super) now: f64,
    missed: Vec<NetworkId>,
    was_leading: bool,
    pub(super) has_own_objects: bool,
    warned_of: BTreeSet<Option<Rejection>>,
    warnings: BTreeSet<String>,
}

impl DisConnection {
    /// With a `portion`, the world is one part of a scenario that other engines have loaded too.
    pub fn new(
        mut settings: Settings,
        wire: impl Wire,
        world: &World,
        portion: Option<Portion>,
    ) -> Self {
        // Without UUIDs an engine could not tell its own scenery from the lead's.
        settings.extras |= portion.is_some();
        let (site, application) = world.application();
        let (application, mut intake) =
            (Application(site, application), Intake::new(settings.clone()));
        let has_own_objects = world.published().next().is_some();
        intake.ours.extend((wire.can_send() || has_own_objects).then_some(application));
        Self {
            outbox: Outbox::new(&settings),
            sharing: portion.map(|portion| Sharing::new(portion, application)),
            settings,
            application,
            wire: Box::new(wire),
            intake,
            tally: Tally::default(),
            publisher: Publisher::default(),
            shots: Shots::default(),
            management: Management::default(),
            timeline: Timeline::default(),
            paces: 0,
            opened: None,
            now: 0.0,
            missed: Vec::new(),
            was_leading: false,
            has_own_objects,
            warned_of: BTreeSet::new(),
            warnings: BTreeSet::new(),
        }
    }

    fn read_clock(&mut self, world: &World) {
        self.now = self.wire.now().unwrap_or(world.time());
        self.opened.get_or_insert(self.now);
    }

    /// Puts what has arrived into the roll, and returns the rest.
    fn drain_wire(&mut self) -> Vec<Other> {
        let Self { wire, intake, tally, settings, .. } = self;
        let mut others = Vec::new();
        let overflow = wire.receive(self.now, &mut |datagram| {
            tally.datagrams[0] += 1;
            for framed in split(datagram.bytes) {
                match framed {
                    Ok(framed) if framed.header.exercise == settings.exercise => {
                        others.extend(intake.take(&framed, &datagram, tally))
                    }
                    Ok(framed) => tally.count_other_exercise(
                        framed.header.exercise,
                        datagram.from,
                        datagram.time,
                    ),
                    Err(flaw) => tally.reject(flaw.into(), datagram.from),
                }
            }
        });
        tally.reject_many(Rejection::Flood, None, overflow);
        others
    }

    fn act_on(&mut self, other: Other, world: &World, news: &mut Vec<News>) {
        match other {
            Other::Pdu(pdu) => match occurrence_of(&pdu, &self.settings, world) {
                Some(mut occurrence) => {
                    // What is frozen takes no harm, and nothing piles up for its next frame.
                    if let Occurrence::Shot(shot) = &mut occurrence
                        && self.timeline.is_paused
                    {
                        shot.target = None;
                        shot.outcome = if shot.outcome == Outcome::Fired {
                            Outcome::Fired
                        } else {
                            Outcome::Dud
                        };
                    }
                    news.push(News::Occurred(occurrence))
                }
                None => {
                    let is_ours = |application| self.intake.ours.contains(&application);
                    self.management.hear(
                        &pdu,
                        (self.application, &is_ours),
                        &self.settings,
                        world,
                        news,
                    )
                }
            },
            Other::Message(_, Message::Ask(ids), _) => ids
                .into_iter()
                .filter_map(|id| world.by_network_id(id))
                .for_each(|object| self.publisher.repeat(object)),
            Other::Message(from, Message::Announce(said), heard) => {
                if self
                    .sharing
                    .as_mut()
                    .is_some_and(|sharing| sharing.hear(from, *said, heard, world, news))
                {
                    self.publisher.repeat_all(true);
                }
            }
            Other::Message(_, Message::Note(_), _) => {}
        }
    }

    /// Each cause is warned of once, so that a flood gives a few lines.
    fn warn(&mut self, news: &mut Vec<News>) {
        let mut warnings = std::mem::take(&mut self.intake.roll.warnings);
        for (rejection, (_, address)) in &self.tally.rejections {
            let is_told_otherwise =
                rejection.is_ordinary() || *rejection == Rejection::IdentityInUse;
            if !is_told_otherwise && self.warned_of.insert(Some(*rejection)) {
                let ((cause, explanation), from) =
                    (rejection.words(), address.map(|address| format!(" from {address}")));
                let whose = if *rejection == Rejection::OurIdentity {
                    format!(" {}", self.application)
                } else {
                    String::new()
                };
                warnings.push(format!(
                    "DIS traffic{} is dropped ({cause}{whose}). {explanation}",
                    from.unwrap_or_default()
                ));
            }
        }
        let has_waited = self.opened.is_some_and(|opened| self.now - opened > 2.0);
        warnings
            .extend(self.wrong_exercise().filter(|_| has_waited && self.warned_of.insert(None)));
        for warning in warnings {
            if self.warnings.len() < MOST_WARNINGS && self.warnings.insert(warning.clone()) {
                news.push(News::Warning(warning));
            }
        }
    }

    fn ask_for_missed(&mut self) {
        let mut by_sender: BTreeMap<Application, Vec<NetworkId>> = BTreeMap::new();
        self.missed
            .drain(..)
            .take(MOST_ASKED)
            .for_each(|id| by_sender.entry(Application::of(id)).or_default().push(id));
        for ids in by_sender
            .values()
            .flat_map(|ids| ids.chunks(MOST_IN_ONE_ASK))
            .filter(|_| self.settings.extras)
        {
            self.outbox.put_message(self.application.numbering(0), &Message::Ask(ids.to_vec()));
        }
    }
}

impl Connection for DisConnection {
    fn receive(&mut self, world: &World, news: &mut Vec<News>) -> Result<(), Fault> {
        self.read_clock(world);
        if self.wire.now().is_some() {
            self.timeline.start(self.now, world, self.holds_start());
        }
        // These come after the objects that they name, and before those go.
        let mut later = Vec::new();
        self.drain_wire().into_iter().for_each(|other| self.act_on(other, world, &mut later));
        let (now, roll) = (self.now, &mut self.intake.roll);
        if let Some(sharing) = &mut self.sharing {
            let patience = self.settings.timeout * self.settings.heartbeats.entity.0.max(1.0);
            sharing
                .review((now, patience), world, &mut later)
                .into_iter()
                .for_each(|gone| roll.remove_all_of(gone, now));
        }
        self.missed = roll.sweep(now, self.timeline.anchors);
        self.tally.measure(now);
        let sharing = self.sharing.as_ref();
        let gone = roll.tell(&Audience { world, timeline: &self.timeline, now, sharing }, news);
        news.extend(later.into_iter().chain(gone));
        self.warn(news);
        Ok(())
    }

    fn send(&mut self, frame: &Outgoing<'_>) -> Result<(), Fault> {
        self.read_clock(frame);
        if self.wire.now().is_some() {
            self.timeline.follow(self.now, frame, self.holds_start());
        }
        if !self.wire.can_send() {
            self.management = Management::default();
            return Ok(());
        }
        let (us, now, timeline) = (self.application, self.now, &self.timeline);
        let frame_time = if timeline.is_paused { now } else { timeline.wall_at(frame.time()) };
        self.outbox.date(frame_time);
        if std::mem::replace(&mut self.paces, timeline.paces) != timeline.paces {
            self.publisher.repeat_all(false);
        }
        if let Some(said) =
            self.sharing.as_mut().and_then(|sharing| sharing.announce(frame, now, timeline))
        {
            self.outbox.put_message(us.numbering(0), &Message::Announce(said.into()));
        }
        let withheld = self
            .sharing
            .as_ref()
            .filter(|sharing| !sharing.leads)
            .map(|sharing| &sharing.portion.common);
        let occasion = Occasion {
            world: frame,
            settings: &self.settings,
            timeline,
            now,
            frame_time,
            withheld,
        };
        if let Some(sharing) =
            self.sharing.as_ref().filter(|sharing| sharing.leads != self.was_leading)
        {
            self.publisher.reconsider(&sharing.portion.common, &occasion, &mut self.outbox);
            self.was_leading = sharing.leads;
        }
        // A detonation comes before its munition's final state.
        self.shots.tell(frame, (us, timeline.speed), &self.settings, &mut self.outbox);
        self.publisher.tell(frame, &occasion, &mut self.outbox);
        self.intake.ours.append(&mut self.publisher.applications);
        self.management.tell((us, now), &self.settings, frame, &mut self.outbox);
        self.ask_for_missed();
        self.outbox.flush(&mut *self.wire, &mut self.tally, false);
        Ok(())
    }

    fn close(&mut self, world: &World) {
        if !self.wire.can_send() {
            return;
        }
        self.read_clock(world);
        self.outbox.date(self.now);
        let (now, settings, timeline) = (self.now, &self.settings, &self.timeline);
        let occasion = Occasion { world, settings, timeline, now, frame_time: now, withheld: None };
        // The ending goes first, so that no peer's trigger takes the leaving for losses. Nothing repeats it later.
        if let Some(sharing) = &mut self.sharing {
            let farewell = Message::Announce(sharing.farewell(world).into());
            (0..5).for_each(|_| {
                _ = self.outbox.put_message(self.application.numbering(0), &farewell)
            });
            self.outbox.flush(&mut *self.wire, &mut self.tally, true);
        }
        world
            .published()
            .for_each(|object| self.publisher.withdraw(object, &occasion, &mut self.outbox));
        self.outbox.flush(&mut *self.wire, &mut self.tally, true);
    }

    fn followed_components(&self) -> &[&str] {
        if self.wire.can_send() { &FOLLOWED } else { &[] }
    }

    fn holds_start(&self) -> bool {
        self.sharing.as_ref().is_some_and(Sharing::is_held)
    }

    fn status(&self) -> Option<Value> {
        Some(self.describe())
    }
}
