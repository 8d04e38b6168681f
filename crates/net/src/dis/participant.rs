//! A world's part in an exercise, whatever carries the traffic. The RPR FOM is DIS's own model, so
//! HLA goes through this too.

use std::collections::{BTreeMap, BTreeSet};

use theatrum_core::{NetworkId, News, Occurrence, Outcome, Outgoing, World};

use super::extras::Message;
use super::incoming::occurrences::occurrence_of;
use super::incoming::{Audience, Intake, Other};
use super::management::Management;
use super::outgoing::{FOLLOWED, Occasion, Outbox, Publisher, Shots};
use super::pdu::Timestamp;
use super::rejection::Rejection;
use super::sharing::{Portion, Sharing};
use super::tally::Tally;
use super::{Application, Gate, Report, Settings, Timing};
use crate::timeline::Timeline;

/// Objects that one message asks for, and that one frame does.
const MOST_IN_ONE_ASK: usize = 60;
const MOST_ASKED: usize = 1200;
/// More warnings than this are left to the status.
const MOST_WARNINGS: usize = 50;

pub(crate) struct Participant {
    pub settings: Settings,
    pub application: Application,
    pub(super) intake: Intake,
    pub tally: Tally,
    pub(super) publisher: Publisher,
    pub(super) sharing: Option<Sharing>,
    pub(super) gate: Option<Gate>,
    shots: Shots,
    management: Management,
    pub(super) outbox: Outbox,
    timeline: Timeline,
    /// The timeline's count when it was last acted on.
    paces: u64,
    /// The wall clock at the first call, and at the latest.
    opened: Option<f64>,
    pub(super) now: f64,
    missed: Vec<NetworkId>,
    was_leading: bool,
    pub(super) has_own_objects: bool,
    warned_of: BTreeSet<Rejection>,
    warnings: BTreeSet<String>,
}

impl Participant {
    pub const FOLLOWED: &[&str] = &FOLLOWED;

    /// With a `portion`, the world is one part of a scenario that other engines have loaded too.
    /// With a `gate`, what other connections hear is passed on.
    pub fn new(
        mut settings: Settings,
        world: &World,
        can_send: bool,
        (portion, gate): (Option<Portion>, Option<Gate>),
    ) -> Self {
        // Without UUIDs an engine could not tell its own scenery from the lead's.
        settings.extras |= portion.is_some();
        let (site, application) = world.dis_app();
        let (application, mut intake) =
            (Application(site, application), Intake::new(settings.clone()));
        let has_own_objects = world.published().next().is_some();
        intake.ours.extend((can_send || has_own_objects).then_some(application));
        gate.iter().for_each(|gate| gate.set_open(true));
        Self {
            outbox: Outbox::new(&settings),
            sharing: portion.map(|portion| Sharing::new(portion, application)),
            settings,
            application,
            intake,
            gate,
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

    /// Without a wall clock it goes by simulated time.
    pub fn set_clock(&mut self, wall: Option<f64>, world: &World) {
        self.now = wall.unwrap_or(world.time());
        self.opened.get_or_insert(self.now);
    }

    pub fn has_been_open_for(&self, seconds: f64) -> bool {
        self.opened.is_some_and(|opened| self.now - opened > seconds)
    }

    pub fn has_remote_objects(&self) -> bool {
        self.intake.roll.records.values().any(|record| record.body.is_some() && !record.is_gone)
    }

    pub fn holds_start(&self) -> bool {
        self.sharing.as_ref().is_some_and(Sharing::is_held)
    }

    pub fn before_frame(&mut self, wall: Option<f64>, world: &World) {
        self.set_clock(wall, world);
        if wall.is_some() {
            self.timeline.start(self.now, world, self.holds_start());
        }
    }

    pub fn after_frame(&mut self, wall: Option<f64>, world: &World) {
        self.set_clock(wall, world);
        if wall.is_some() {
            self.timeline.follow(self.now, world, self.holds_start());
        }
    }

    /// Takes in reports, and gives the world its news.
    pub fn hear(&mut self, reports: Vec<(Report, Timing)>, world: &World, news: &mut Vec<News>) {
        let take = |(report, timing)| self.intake.take_report(report, timing, &mut self.tally);
        let others = reports.into_iter().filter_map(take).collect();
        self.digest(others, world, news);
    }

    /// Gives the world the news of the roll, and of what else has been taken in.
    pub(super) fn digest(&mut self, others: Vec<Other>, world: &World, news: &mut Vec<News>) {
        // These come after the objects that they name, and before those go.
        let mut later = Vec::new();
        others.into_iter().for_each(|other| self.act_on(other, world, &mut later));
        let (now, roll) = (self.now, &mut self.intake.roll);
        if let Some(sharing) = &mut self.sharing {
            let patience = self.settings.timeout * self.settings.heartbeats.entity.0.max(1.0);
            let gone = sharing.review((now, patience), world, &mut later).into_iter();
            gone.filter(|_| !self.settings.is_hla).for_each(|gone| roll.remove_all_of(gone, now));
        }
        self.missed = roll.sweep(now, self.timeline.anchors);
        self.tally.measure(now);
        let sharing = self.sharing.as_ref();
        let gone = roll.tell(&Audience { world, timeline: &self.timeline, now, sharing }, news);
        news.extend(later.into_iter().chain(gone));
        self.warn_of_traffic(news);
    }

    fn act_on(&mut self, other: Other, world: &World, news: &mut Vec<News>) {
        if let Some((gate, Other::Pdu(pdu))) = self.gate.as_ref().zip(Some(&other)) {
            gate.pass(pdu, self.settings.heights);
        }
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
    fn warn_of_traffic(&mut self, news: &mut Vec<News>) {
        let mut warnings = std::mem::take(&mut self.intake.roll.warnings);
        let protocol = if self.settings.is_hla { "HLA" } else { "DIS" };
        for (rejection, (_, address)) in &self.tally.rejections {
            if !rejection.is_warned_of_otherwise() && self.warned_of.insert(*rejection) {
                let (cause, explanation) = rejection.words_for(&self.settings);
                let from = address.map(|address| format!(" from {address}")).unwrap_or_default();
                let whose = if *rejection == Rejection::OurIdentity {
                    format!(" {}", self.application)
                } else {
                    String::new()
                };
                warnings.push(format!(
                    "{protocol} traffic{from} is dropped ({cause}{whose}). {explanation}"
                ));
            }
        }
        warnings.into_iter().for_each(|warning| self.warn(warning, news));
    }

    pub fn warn(&mut self, warning: String, news: &mut Vec<News>) {
        if self.warnings.len() < MOST_WARNINGS && self.warnings.insert(warning.clone()) {
            news.push(News::Warning(warning));
        }
    }

    /// Has all about one of our objects told again soon.
    pub fn repeat(&mut self, id: NetworkId, world: &World) {
        world.by_network_id(id).into_iter().for_each(|object| self.publisher.repeat(object));
    }

    /// In place of [`tell`](Self::tell), where nothing can be sent.
    pub fn keep_silent(&mut self) {
        self.management = Management::default();
    }

    /// For when the network has gone: its objects go, and no engine is waited for.
    pub fn go_on_alone(&mut self) {
        self.intake.roll.remove_all(self.now);
        self.sharing.iter_mut().for_each(|sharing| sharing.portion.peers = 0);
        self.publisher = Publisher::default();
    }

    /// Puts into the outbox what peers must be told of a frame.
    pub fn tell(&mut self, frame: &Outgoing<'_>) {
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
            relays_onto: self.gate.as_ref().map(|_| &self.intake.roll),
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
        for pdu in self.gate.iter().flat_map(|gate| gate.collect(self.settings.heights)) {
            self.intake.echoes.expect_of(&pdu, now);
            self.outbox.put(&pdu);
        }
        self.intake.echoes.follow(self.publisher.relayed.drain(..), now);
        self.management.tell((us, now), &self.settings, frame, &mut self.outbox);
        self.ask_for_missed();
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

    /// Tells the engines that share the scenario that this one leaves. It goes before its objects
    /// do, so that no peer's trigger takes the leaving for losses. Nothing repeats it later.
    pub fn bid_farewell(&mut self, world: &World) {
        self.outbox.date(self.now);
        if let Some(sharing) = &mut self.sharing {
            let farewell = Message::Announce(sharing.farewell(world).into());
            (0..5).for_each(|_| {
                _ = self.outbox.put_message(self.application.numbering(0), &farewell)
            });
        }
    }

    pub(super) fn withdraw_all(&mut self, world: &World) {
        let (now, settings, timeline) = (self.now, &self.settings, &self.timeline);
        let (frame_time, withheld, relays_onto) = (now, None, None);
        let occasion =
            Occasion { world, settings, timeline, now, frame_time, withheld, relays_onto };
        world
            .objects()
            .for_each(|object| self.publisher.withdraw(object, &occasion, &mut self.outbox));
    }

    /// Empties the outbox, and gives the time at which its reports are true.
    pub fn take_reports(&mut self) -> (Timestamp, Vec<Report>) {
        self.outbox.take_reports()
    }
}

impl Drop for Participant {
    fn drop(&mut self) {
        self.gate.iter().for_each(|gate| gate.set_open(false));
    }
}
