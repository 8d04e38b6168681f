//! Tying simulated time to the wall clock, by which peers reckon.

use theatrum_core::{Pace, World};

/// Seconds by which frames may be early or late before the two clocks are tied afresh.
const SLACK: f64 = 0.25;
/// Slipping twice within this many seconds shows that the speed is not the one that was asked for.
const RELAPSE: f64 = 10.0;
/// While paused, remote objects are brought up to date after this many seconds.
const PAUSED_PERIOD: f64 = 0.1;

/// Frames are taken to run exactly on time, so that jitter is not mistaken for motion.
pub(crate) struct Timeline {
    /// A wall time and a simulated time that belong together.
    anchor: (f64, f64),
    /// Simulated seconds for each of the wall clock.
    pub speed: f64,
    pub is_paused: bool,
    pace: Option<Pace>,
    has_slipped: bool,
    /// Counts the changes of the anchor, and those of the speed or the pause.
    pub anchors: u64,
    pub paces: u64,
}

impl Default for Timeline {
    /// The two clocks are the same.
    fn default() -> Self {
        let (is_paused, has_slipped, anchors, paces) = Default::default();
        Self { anchor: (0.0, 0.0), speed: 1.0, is_paused, pace: None, has_slipped, anchors, paces }
    }
}

impl Timeline {
    pub fn wall_at(&self, simulated: f64) -> f64 {
        self.anchor.0 + (simulated - self.anchor.1) / self.speed
    }

    pub fn simulated_at(&self, wall: f64) -> f64 {
        self.anchor.1 + (wall - self.anchor.0) * self.speed
    }

    /// Ties the clocks for the time being, if no frame has yet.
    pub fn start(&mut self, wall: f64, world: &World, is_held: bool) {
        if self.pace.is_none() {
            self.follow(wall, world, is_held);
            self.pace = None;
        }
    }

    /// To be called after each frame, and each exchange.
    pub fn follow(&mut self, wall: f64, world: &World, is_held: bool) {
        let (is_paused, pace) =
            (world.run_control().is_paused() || is_held, world.run_control().pace());
        let (elapsed, lateness) = (wall - self.anchor.0, wall - self.wall_at(world.time()));
        if (is_paused, Some(pace)) != (self.is_paused, self.pace) {
            (self.is_paused, self.pace, self.has_slipped) = (is_paused, Some(pace), false);
            self.speed = pace.factor().unwrap_or(self.speed);
            self.paces += 1;
        } else if is_paused {
            if elapsed < PAUSED_PERIOD && world.time() == self.anchor.1 {
                return;
            }
        } else if (-SLACK..SLACK + world.dt() / self.speed).contains(&lateness) {
            return;
        } else {
            if self.has_slipped
                && elapsed > 0.0
                && (elapsed < RELAPSE || pace.factor() != Some(self.speed))
            {
                self.adopt((world.time() - self.anchor.1) / elapsed, pace);
            }
            self.has_slipped = true;
        }
        self.anchor = (wall, world.time());
        self.anchors += 1;
    }

    fn adopt(&mut self, measured: f64, pace: Pace) {
        let asked = pace.factor().filter(|asked| (measured / asked - 1.0).abs() < 0.05);
        // No frame at all is a stall, and not a speed.
        if measured > 0.0 {
            self.speed = asked.unwrap_or(measured).clamp(1e-3, 1e6);
            self.paces += 1;
        }
    }
}
