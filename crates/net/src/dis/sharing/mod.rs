//! One scenario on several engines: who is there, who leads, and when all start.

mod announcement;
mod common;
mod peer;

use std::collections::{BTreeMap, BTreeSet};

pub(super) use announcement::Announcement;
use announcement::Stage;
use common::Common;
use peer::Peer;
use theatrum_core::value::{Value, json};
use theatrum_core::{Command, Force, News, Outgoing, Share, Uuid, World};

use super::Application;
use super::incoming::Heard;
use super::incoming::order::Order;
use crate::timeline::Timeline;

/// Seconds between announcements: as a rule, and while there is something to settle.
const PERIOD: f64 = 1.0;
const HURRIED_PERIOD: f64 = 0.1;
/// Seconds for which an engine that waits for nobody listens for an exercise that is running.
const LISTENING: f64 = 1.0;
/// Clocks that are fewer simulated seconds apart than this are taken to be the same.
const TOGETHER: f64 = 1.0;
const MOST_PEERS: usize = 256;

/// An engine's part in a scenario that several have loaded.
#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct Portion {
    /// The forces and units that it simulates.
    pub owns: Vec<String>,
    /// How many other engines the start waits for.
    pub peers: usize,
    /// A digest of the whole scenario.
    pub scenario: u64,
    /// The routes, areas and statics that every engine has, and only the lead publishes.
    pub common: BTreeSet<Uuid>,
}

pub(super) struct Sharing {
    pub portion: Portion,
    us: Application,
    /// When it began, which also tells it from an earlier engine with its numbers.
    born: Option<f64>,
    stage: Stage,
    pub leads: bool,
    peers: BTreeMap<Application, Peer>,
    common: Common,
    /// The simulated time here, and the length of a frame.
    time: (f64, f64),
    /// How many have been given.
    errands: u64,
    anchors: u64,
    announced: f64,
    hurry_until: f64,
    must_announce: bool,
}

impl Sharing {
    pub fn new(portion: Portion, us: Application) -> Self {
        let (born, leads, peers, common, time, errands, anchors, announced, hurry_until) =
            Default::default();
        Self {
            portion,
            us,
            born,
            stage: Stage::Joining,
            leads,
            peers,
            common,
            time,
            errands,
            anchors,
            announced,
            hurry_until,
            must_announce: true,
        }
    }

    pub fn is_held(&self) -> bool {
        self.stage < Stage::Running
    }

    /// What a peer's simulated clock read at a time on our wall clock.
    pub fn clock_of(&self, peer: Application, wall: f64, speed: f64) -> Option<f64> {
        let peer = self.peers.get(&peer).filter(|peer| peer.said.stage == Stage::Running)?;
        Some(peer.said.frame as f64 * self.time.1 + (wall - peer.dated) * speed)
    }

    fn life(&self) -> u64 {
        self.born.unwrap_or_default().to_bits()
    }

    fn hurry(&mut self, now: f64) {
        (self.must_announce, self.hurry_until) = (true, now + PERIOD);
    }

    /// Takes in an announcement, and tells whether it is from an engine that has just come.
    pub fn hear(
        &mut self,
        from: Application,
        said: Announcement,
        Heard { arrival, dated, .. }: Heard,
        world: &World,
        news: &mut Vec<News>,
    ) -> bool {
        if said.scenario != self.portion.scenario {
            let warning = format!(
                "the engine {from} has loaded another scenario, so it is not counted as a peer; give all engines the same file"
            );
            news.push(News::Warning(warning));
            return false;
        }
        let known = self.peers.get(&from).filter(|peer| peer.said.life == said.life);
        let (is_new, mut order) =
            (known.is_none(), known.map_or_else(Order::default, |peer| peer.order));
        if order.admit(arrival, || false).is_err() || (is_new && self.peers.len() >= MOST_PEERS) {
            return false;
        }
        self.common.adopt(&said, news);
        let (ours, is_leaving) = ((self.us, self.life()), said.stage == Stage::Leaving);
        let mut peer = match self.peers.remove(&from).filter(|_| !is_new) {
            Some(peer) => peer.update(said, order),
            None => Peer::new(said, order, self.errands),
        };
        peer.dated = dated;
        self.must_announce |= peer.settle(ours, world, news);
        self.peers.insert(from, peer);
        if is_new && !is_leaving {
            self.hurry(arrival.time);
        }
        is_new && !is_leaving
    }

    /// Before a frame: starts if all is ready, and settles who leads. Returns the engines that have gone.
    pub fn review(
        &mut self,
        (now, patience): (f64, f64),
        world: &World,
        news: &mut Vec<News>,
    ) -> Vec<Application> {
        let born = *self.born.get_or_insert(now);
        let has_gone = |_: &Application, peer: &mut Peer| {
            peer.said.stage == Stage::Leaving || now - peer.order.heard() > patience
        };
        let gone: Vec<_> =
            self.peers.extract_if(.., has_gone).map(|(application, _)| application).collect();
        // Or the others would wait for ever for an engine that paused them and died.
        if self.common.clock.is_some_and(|clock| clock.value.0 && gone.contains(&clock.by)) {
            news.push(Command::Resume.into());
        }
        let before = (self.stage, self.leads);
        if self.is_held() {
            self.try_to_start(now - born, now, world, news);
        }
        if !self.is_held() {
            let rank = (&self.portion.owns, &self.us);
            let ahead = || {
                self.peers
                    .iter()
                    .filter(|(application, peer)| (&peer.said.owns, *application) < rank)
                    .map(|(_, peer)| &peer.said)
            };
            self.leads = match self.leads {
                true => !ahead().any(|other| other.leads),
                false => {
                    self.peers.values().all(|peer| !peer.said.leads)
                        && ahead().all(|other| other.stage == Stage::Joining)
                }
            };
        }
        if before != (self.stage, self.leads) {
            self.hurry(now);
        }
        let is_elsewhere = |force: &Force| {
            self.peers.values().any(|peer| peer.owns(*force))
                && !self.portion.owns.iter().any(|owned| owned == force.name())
        };
        let forces = [Force::Friendly, Force::Opposing, Force::Neutral, Force::Other];
        let share = Share {
            leads: self.leads,
            elsewhere: forces.into_iter().filter(is_elsewhere).collect(),
        };
        news.extend((world.share() != Some(&share)).then(|| Command::Share(share).into()));
        gone
    }

    fn try_to_start(&mut self, waited: f64, now: f64, world: &World, news: &mut Vec<News>) {
        let running = self.peers.values().filter(|peer| peer.said.stage == Stage::Running);
        let pacer = running.max_by_key(|peer| peer.said.leads);
        let has_listened = self.portion.peers > 0 || pacer.is_some() || waited >= LISTENING;
        self.stage = if has_listened && self.peers.len() >= self.portion.peers {
            Stage::Ready
        } else {
            Stage::Joining
        };
        if self.stage == Stage::Ready
            && (pacer.is_some() || self.peers.values().all(|peer| peer.said.stage == Stage::Ready))
        {
            self.stage = Stage::Running;
            let speed = self
                .common
                .clock
                .filter(|clock| !clock.value.0)
                .and_then(|clock| clock.value.1.factor())
                .unwrap_or(0.0);
            let frame = pacer.map_or(0, |peer| {
                peer.said.frame.saturating_add(world.frames_in((now - peer.order.heard()) * speed))
            });
            news.extend(
                (frame > world.frame() + world.frames_in(TOGETHER * speed.max(1.0)))
                    .then(|| Command::SkipTo { frame }.into()),
            );
        }
    }

    /// After a frame: notes what has changed here, and gives an announcement if one is due.
    pub fn announce(
        &mut self,
        frame: &Outgoing<'_>,
        now: f64,
        timeline: &Timeline,
    ) -> Option<Announcement> {
        // Others date our objects by the last announcement.
        self.must_announce |=
            std::mem::replace(&mut self.anchors, timeline.anchors) != timeline.anchors;
        self.time = (frame.time(), frame.dt());
        if self.common.note_changes(frame, self.us, self.leads) | self.pass_on(frame.referred()) {
            self.hurry(now);
        }
        let is_hurried =
            self.is_held() || now < self.hurry_until || self.peers.values().any(Peer::has_errands);
        let is_due = now - self.announced >= if is_hurried { HURRIED_PERIOD } else { PERIOD };
        (std::mem::take(&mut self.must_announce) || is_due).then(|| {
            self.announced = now;
            self.announcement(frame)
        })
    }

    /// A creation goes to the engine that has its force. A plan goes to all, and the owner takes it.
    fn pass_on(&mut self, commands: &[Command]) -> bool {
        for command in commands {
            let mut peers = self.peers.values_mut();
            match command {
                Command::Create(request) => peers
                    .find(|peer| peer.owns(request.requested_force()))
                    .into_iter()
                    .for_each(|peer| peer.ask(command)),
                _ => peers.for_each(|peer| peer.ask(command)),
            }
        }
        self.errands += commands.len() as u64;
        !commands.is_empty()
    }

    pub fn farewell(&mut self, world: &World) -> Announcement {
        self.common.note_changes(world, self.us, self.leads);
        Announcement { stage: Stage::Leaving, ..self.announcement(world) }
    }

    fn announcement(&self, world: &World) -> Announcement {
        let errands = self
            .peers
            .iter()
            .flat_map(|(to, peer)| peer.errands().map(|(number, command)| (*to, number, command)));
        let done = self
            .peers
            .iter()
            .filter(|(_, peer)| peer.done > 0)
            .map(|(whose, peer)| (*whose, peer.said.life, peer.done));
        Announcement {
            scenario: self.portion.scenario,
            life: self.life(),
            owns: self.portion.owns.clone(),
            stage: self.stage,
            frame: world.frame(),
            leads: self.leads,
            signals: self.common.signals.clone(),
            clock: self.common.clock,
            ending: world.ending().map(str::to_owned),
            errands: errands.collect(),
            done: done.collect(),
        }
    }

    pub fn describe(&self) -> Value {
        let peers = self.peers.iter().map(|(application, Peer { said, .. })| {
            let time = (said.frame as f64 * self.time.1 * 10.0).round() / 10.0;
            json!({ "application": application, "owns": said.owns, "leads": said.leads, "time": time })
        });
        let missing =
            if self.is_held() { self.portion.peers.saturating_sub(self.peers.len()) } else { 0 };
        json!({
            "owns": self.portion.owns, "leads": self.leads, "is_held": self.is_held(),
            "waiting_for": missing, "peers": peers.collect::<Value>(),
        })
    }

    pub fn hint(&self) -> Option<String> {
        let speed =
            self.common.clock.and_then(|clock| clock.value.1.factor()).unwrap_or(1.0).max(1.0);
        let lead = |peer: &Peer| peer.said.frame as f64 * self.time.1 - self.time.0;
        let (application, peer) =
            self.peers.iter().find(|(_, peer)| !self.is_held() && lead(peer) > 3.0 * speed)?;
        Some(format!(
            "This engine's clock is {:.0} s behind that of {application}. Lower the speed, or give it less to simulate.",
            lead(peer)
        ))
    }
}
