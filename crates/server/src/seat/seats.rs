//! Who holds which vehicle, and the commands that follow from that.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use theatrum_core::value::json;
use theatrum_core::{Command, Fault, Object, Player, Uuid, WorldView};
use theatrum_models::{Controls, dashboard, prompt};

use super::FORMAT;
use super::moves::Moves;
use super::occupant::{Occupant, Sort};
use crate::{Host, Renewal};

/// A run at full speed makes more frames than any screen shows.
const LEAST_GAP: Duration = Duration::from_millis(4);

#[derive(Default)]
pub(crate) struct Seats {
    /// Simulated seconds per real second, lately.
    pub achieved_speed: f64,
    pub(super) occupants: BTreeMap<u64, Occupant>,
    pub(super) joined: u64,
    pub(super) is_closed: bool,
    /// Whether there is more to report than a new frame.
    pub(super) has_news: bool,
    /// Those that are to be handed back once nobody holds them.
    driven: BTreeSet<Uuid>,
    /// From this time, whatever is controlled by nobody present is handed back.
    sweep_at: Option<f64>,
    /// Those that requests have controlled since the world was last replaced.
    scripted: BTreeSet<Uuid>,
    prompt: Option<String>,
    /// The frame and the speed that were last reported, and when.
    reported: Option<((u64, f64), Instant)>,
}

impl Seats {
    /// Is to be called just before each frame.
    pub fn steer(&mut self, host: &mut dyn Host) {
        if self.sweep_at.take_if(|time| host.world().time() >= *time - 1e-6).is_some() {
            let controlled = host.world().having::<Controls>().map(|(object, _)| id_of(object));
            self.driven.extend(controlled.filter(|id| !self.scripted.contains(id)));
        }
        for occupant in self.occupants.values_mut() {
            occupant.unheard += host.world().dt();
            if occupant.is_missed() {
                occupant.let_go(Some("silent"));
            }
            let (Some(id), Some(moves)) = (occupant.vehicle, &mut occupant.moves) else { continue };
            let world = host.world();
            let Some(vehicle) = world.by_uuid(id).filter(|it| can_be_controlled(*it, world)) else {
                // The seat outlasts its vehicle, which a rewind or a restart may bring back.
                *moves = Moves::new();
                continue;
            };
            let Some(changes) = moves.take() else { continue };
            let command = Command::control(vehicle.handle(), changes.into());
            match host.command(command) {
                Ok(_) => drop(self.driven.insert(id)),
                Err(fault) => {
                    occupant.let_go(Some("refused"));
                    occupant.refuse(&fault);
                }
            }
        }
        let is_left = |id: &Uuid| !self.occupants.values().any(|occupant| occupant.holds(*id));
        for id in self.driven.extract_if(.., is_left) {
            if let Some(vehicle) = host.world().by_uuid(id).map(Object::handle) {
                // A replay refuses, and so may a wreck. Neither has anything to go back to.
                drop(host.command(Command::hand_back(vehicle)));
            }
        }
    }

    /// Greets newcomers, gives out seats, and tells each viewer how its vehicle stands.
    pub fn attend(&mut self, host: &mut dyn Host) {
        if self.occupants.is_empty() {
            return;
        }
        let world = host.world();
        let is_still = world.run_control().is_paused() || world.is_held();
        let achieved = self.achieved_speed;
        let is_met = |asked: &f64| achieved == 0.0 || achieved > 0.9 * asked;
        let speed = world.run_control().pace().factor().filter(is_met).unwrap_or(achieved);
        let clock = (world.frame(), if is_still { 0.0 } else { speed });
        let is_due = |(last, at): (_, Instant)| last != clock && at.elapsed() >= LEAST_GAP;
        if !std::mem::take(&mut self.has_news) && !self.reported.is_none_or(is_due) {
            return;
        }
        self.reported = Some((clock, Instant::now()));
        let wishes =
            self.occupants.iter_mut().filter_map(|(key, it)| Some((*key, it.wish.take()?)));
        for (key, wish) in wishes.collect::<Vec<_>>() {
            let granted = self.grant(key, &wish, host);
            let occupant = self.occupants.get_mut(&key).expect("it made the wish");
            match granted {
                Ok(vehicle) => occupant.sit(vehicle),
                Err(fault) => occupant.refuse(&fault),
            }
        }
        let is_prompt_new = self.prompt.as_deref() != prompt(host.world());
        if is_prompt_new {
            self.prompt = prompt(host.world()).map(str::to_owned);
        }
        for occupant in self.occupants.values_mut() {
            let is_new = !std::mem::replace(&mut occupant.is_greeted, true);
            if is_new {
                let hello = json!({ "type": "hello", "format": FORMAT, "player": player(host) });
                occupant.tell(Sort::Hello, hello);
            }
            if is_new || is_prompt_new {
                occupant.tell(Sort::Prompt, json!({ "type": "prompt", "text": self.prompt }));
            }
            occupant.report(host.world(), clock.1);
        }
    }

    fn grant(&mut self, key: u64, wish: &str, host: &mut dyn Host) -> Result<Uuid, Fault> {
        if host.timeline().is_replay {
            let remedy = "go on from the recording with `theatrum run FILE --at TIME`";
            return Err(Fault::new("nothing in a replay can be controlled", remedy));
        }
        let world = host.world();
        let vehicle = world.find(wish)?;
        if !can_be_controlled(vehicle, world) {
            let remedy =
                "choose a vehicle or a person of this run's own that is not destroyed or carried";
            return Err(Fault::new(format!("{:?} cannot be controlled", vehicle.name()), remedy));
        }
        let id = id_of(vehicle);
        match self.occupants.iter_mut().find(|(other, it)| **other != key && it.holds(id)) {
            Some((_, holder)) if holder.is_silent() => holder.let_go(Some("replaced")),
            Some(_) => return Err(taken(vehicle, "another viewer")),
            None => {}
        }
        Ok(id)
    }

    /// Refuses a request's command for a vehicle that a viewer holds.
    pub fn admit(&mut self, command: &Command, world: &WorldView) -> Result<(), Fault> {
        let (Command::Control { object, .. } | Command::HandBack { object, .. }) = command else {
            return Ok(());
        };
        let Ok(vehicle) = world.referred_to(object) else { return Ok(()) };
        let id = id_of(vehicle);
        if self.occupants.values().any(|occupant| occupant.holds(id)) {
            return Err(taken(vehicle, "a viewer"));
        }
        if matches!(command, Command::Control { .. }) {
            self.driven.remove(&id);
            self.scripted.insert(id);
        }
        Ok(())
    }

    /// The world is another. Viewers keep their seats, and nobody else's control carries over.
    pub fn renew(&mut self, renewal: Renewal) {
        (self.sweep_at, self.has_news) = (Some(0.0), true);
        self.driven.clear();
        self.scripted.clear();
        for occupant in self.occupants.values_mut() {
            occupant.is_greeted &= renewal != Renewal::Restarted;
            if let Some(vehicle) = occupant.vehicle.filter(|_| occupant.moves.is_some()) {
                occupant.sit(vehicle);
            }
        }
    }

    /// Until this time a branch's commands are given again, and they have the controls.
    pub fn repeat_until(&mut self, time: f64) {
        self.sweep_at = Some(time);
        self.occupants.values_mut().for_each(|occupant| occupant.let_go(Some("repeated")));
    }

    /// A request may have changed the world between frames.
    pub fn note_change(&mut self) {
        self.has_news = true;
    }

    pub(super) fn close(&mut self) {
        self.is_closed = true;
        self.occupants.values().for_each(|occupant| occupant.wake.notify_one());
    }
}

fn id_of(object: Object<'_>) -> Uuid {
    object.identity().uuid()
}

fn can_be_controlled(object: Object<'_>, world: &WorldView) -> bool {
    dashboard(object, world).is_some_and(|readings| readings.can_be_controlled())
}

fn taken(vehicle: Object<'_>, by: &str) -> Fault {
    let cause = format!("{by} has the controls of {:?}", vehicle.name());
    Fault::new(cause, "hand them back there first, or choose another vehicle")
}

/// The vehicle that a viewer is to take by itself.
fn player(host: &mut dyn Host) -> Option<Uuid> {
    let world: &WorldView = host.world();
    let all = world.having::<Player>().map(|(object, _)| object);
    let first = all.filter(|object| can_be_controlled(*object, world)).min_by_key(|it| it.handle());
    first.map(id_of).filter(|_| !host.timeline().is_replay && !host.status().is_for_editing)
}
