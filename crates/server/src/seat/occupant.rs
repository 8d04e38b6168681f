//! One viewer: the vehicle that it rides in, and what it has yet to be told.

use std::sync::Arc;
use std::time::{Duration, Instant};

use theatrum_core::value::{Value, json};
use theatrum_core::{Fault, Kinematics, Uuid, World};
use theatrum_models::dashboard;
use theatrum_record::Pose;
use tokio::sync::Notify;

use super::moves::Moves;

/// A viewer that says nothing for this long has frozen, or is hidden.
const LONGEST_SILENCE: Duration = Duration::from_secs(3);
/// The run must also have gone on for so many seconds, so a pause never costs the seat.
const LONGEST_UNHEARD_RUN: f64 = 1.0;

/// Only the newest message of each sort is kept, so a slow viewer holds up nothing.
#[derive(Clone, Copy)]
pub(super) enum Sort {
    Hello,
    Refused,
    Prompt,
    State,
}

pub(super) struct Occupant {
    pub wake: Arc<Notify>,
    pub letters: [Option<Value>; 4],
    pub is_greeted: bool,
    /// The name or UUID of what it has asked to take.
    pub wish: Option<String>,
    pub vehicle: Option<Uuid>,
    /// While it holds the controls.
    pub moves: Option<Moves>,
    /// Rises each time that the controls are set afresh.
    turn: u64,
    /// Why they were taken from it.
    lost: Option<&'static str>,
    heard: Instant,
    /// Simulated seconds since then.
    pub unheard: f64,
}

impl Occupant {
    pub fn new(wake: Arc<Notify>) -> Self {
        Self {
            wake,
            letters: Default::default(),
            is_greeted: false,
            wish: None,
            vehicle: None,
            moves: None,
            turn: 0,
            lost: None,
            heard: Instant::now(),
            unheard: 0.0,
        }
    }

    pub fn holds(&self, vehicle: Uuid) -> bool {
        self.moves.is_some() && self.vehicle == Some(vehicle)
    }

    pub fn hear(&mut self) {
        (self.heard, self.unheard) = (Instant::now(), 0.0);
    }

    pub fn is_silent(&self) -> bool {
        self.heard.elapsed() > LONGEST_SILENCE
    }

    pub fn is_missed(&self) -> bool {
        self.unheard > LONGEST_UNHEARD_RUN && self.is_silent()
    }

    pub fn sit(&mut self, vehicle: Uuid) {
        (self.vehicle, self.moves, self.lost) = (Some(vehicle), Some(Moves::new()), None);
        self.turn += 1;
    }

    /// It stays aboard.
    pub fn let_go(&mut self, why: Option<&'static str>) {
        if self.moves.take().is_some() {
            self.lost = why;
        }
    }

    pub fn tell(&mut self, sort: Sort, letter: Value) {
        self.letters[sort as usize] = Some(letter);
        self.wake.notify_one();
    }

    pub fn refuse(&mut self, fault: &Fault) {
        let letter = json!({ "type": "refused", "error": fault.cause(), "remedy": fault.remedy() });
        self.tell(Sort::Refused, letter);
    }

    pub fn report(&mut self, world: &World, speed: f64) {
        let Some(id) = self.vehicle else { return };
        let mut state = json!({
            "type": "state",
            "object": id,
            "is_held": self.moves.is_some(),
            "turn": self.turn,
            "lost": self.lost,
            "time": world.time(),
            "frame": world.frame(),
            "speed": speed,
            "pose": null,
            "dashboard": null,
        });
        if let Some(object) = world.by_uuid(id)
            && let Some(readings) = dashboard(object, world)
        {
            let now = Kinematics { position: world.footing(object), ..*object.kinematics() };
            let Pose { lat, lon, alt, heading, pitch, roll, .. } = Pose::from(&now);
            state["pose"] = json!({
                "lat": lat, "lon": lon, "alt": alt, "heading": heading, "pitch": pitch, "roll": roll,
                "velocity": now.velocity,
            });
            let target = readings.target().and_then(|target| world.get(target));
            state["dashboard"] = json!(readings);
            state["dashboard"]["target"] = json!(target.map(|target| target.identity().uuid()));
        }
        self.tell(Sort::State, state);
    }
}
