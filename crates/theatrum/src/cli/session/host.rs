//! What the server asks of a session.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use theatrum_core::{Command, Fault, Handle, World, WorldView};
use theatrum_geo::Seconds;
use theatrum_record::{Bookmark, Debrief, Stretch, rounded};
use theatrum_server::{
    Branch, Edit, Entry, Host, Outcome, Refusal, Renewal, Status, Timeline, Travel,
};

use super::{Course, Departure, Session, lock, replay};

/// The longest that ghosts may hold up a frame.
const GHOST_TIME: Duration = Duration::from_millis(50);

impl Host for Session {
    fn world(&mut self) -> &mut World {
        &mut self.editor.simulation
    }

    fn visual_radius(&self) -> f64 {
        self.editor.simulation.visual_radius()
    }

    fn command(&mut self, command: Command) -> Result<Option<Handle>, Fault> {
        let is_past_end =
            self.editor.has_ended && matches!(command, Command::Resume | Command::Step { .. });
        match &mut self.course {
            Course::Live(_) if is_past_end => {
                return Err(Fault::new("the run has reached its end", "rewind it, or restart it"));
            }
            Course::Replay(_) if is_past_end => {
                return Err(Fault::new("the replay has reached its end", "seek an earlier time"));
            }
            _ if command.is_for_the_clock() => {}
            Course::Live(past) => past.begin(&mut self.editor.simulation),
            Course::Replay(_) => return Err(replay::unchangeable()),
        }
        self.editor.command(command)
    }

    fn edit(&mut self, edit: Edit) -> Result<Outcome, Refusal> {
        let outcome = self.editor.edit(edit)?;
        if let (Some(renewal), Course::Live(past)) = (outcome.renewal, &self.course) {
            self.serve(past.memory().1);
            if renewal == Renewal::Restarted {
                self.bookmarks = Default::default();
            }
        }
        Ok(outcome)
    }

    fn status(&self) -> Status {
        self.editor.status()
    }

    fn text(&self) -> Result<String, Fault> {
        self.editor.text()
    }

    fn entry(&self, object: &str) -> Result<Entry, Fault> {
        self.editor.entry(object)
    }

    fn travel(&mut self, travel: Travel) -> Result<Option<Renewal>, Fault> {
        match travel {
            Travel::Seek { time } => self.seek(time)?,
            Travel::Rewind { time, branch, repeat_orders } => {
                self.rewind(time, branch, repeat_orders)?
            }
            Travel::Bookmark { name, time } => {
                let now = self.editor.simulation.frame();
                let time = self.seconds(time.map_or(Ok(now), |time| self.frame_at(time))?);
                return self
                    .bookmarks
                    .set(Bookmark { name: name.trim().into(), time })
                    .map(|()| None);
            }
            Travel::RemoveBookmark { name } => {
                return self.bookmarks.remove(name.trim()).map(|()| None);
            }
        }
        Ok(Some(Renewal::Moved))
    }

    fn timeline(&self) -> Timeline {
        let time = self.seconds(self.editor.simulation.frame());
        let now =
            Timeline { time, bookmarks: self.bookmarks.all().to_vec(), ..Timeline::default() };
        match &self.course {
            Course::Replay(playback) => {
                let [start, end] = [playback.first_frame(), playback.last_frame()]
                    .map(|frame| self.seconds(frame));
                Timeline { is_replay: true, start, end, note: playback.note(), branch: 1, ..now }
            }
            Course::Live(past) => {
                let mut branches = past.branches().map(|Stretch { number, from, start, end }| {
                    let [from, start, end] = [from, start, end].map(|frame| self.seconds(frame));
                    Branch { number, from, start, end }
                });
                let (running, (used, budget)) =
                    (branches.next().expect("one is running"), past.memory());
                Timeline {
                    start: if past.refusal().is_some() { time } else { running.start },
                    end: time,
                    refusal: past.refusal().cloned(),
                    branch: running.number,
                    branches: branches.collect(),
                    memory: (used as u64, budget as u64),
                    ..now
                }
            }
        }
    }

    fn ghosts(&mut self, branch: u32) -> Result<&WorldView, Fault> {
        match &mut self.course {
            Course::Live(past) => past.ghosts(branch, &self.editor.simulation, GHOST_TIME),
            Course::Replay(_) => Err(replay::unchangeable()),
        }
    }

    fn debrief(&self) -> Arc<Mutex<Debrief>> {
        self.debrief.clone().unwrap_or_default()
    }
}

impl Session {
    fn seconds(&self, frame: u64) -> f64 {
        rounded(frame as f64 / self.editor.simulation.rate(), 6)
    }

    /// The nearest.
    fn frame_at(&self, Seconds(time): Seconds) -> Result<u64, Fault> {
        if !(0.0..=1e9).contains(&time) {
            let remedy = "give the seconds since the start, from 0 to a billion";
            return Err(Fault::new(format!("{time} s is no time in a run"), remedy).under("time"));
        }
        Ok((time * self.editor.simulation.rate()).round() as u64)
    }

    fn seek(&mut self, time: Seconds) -> Result<(), Fault> {
        let (frame, simulation) = (self.frame_at(time)?, &self.editor.simulation);
        let Course::Replay(playback) = &mut self.course else {
            return Err(Fault::new("this run is live, so it cannot seek", "use `rewind`"));
        };
        let (was_sent, is_paused) =
            (simulation.is_connected(), simulation.run_control().is_paused());
        let world;
        (**playback, world) = playback.seek(frame)?;
        // The old world tells its peers that its objects are gone.
        drop(self.editor.move_to(world, is_paused));
        if let Some(Err(error)) = was_sent.then(|| self.editor.simulation.connect_as_asked()) {
            crate::cli::console::warn_once_each(&[format!(
                "the replay goes on without its network: {error}"
            )]);
        }
        self.departure = Some(Departure::Sought);
        Ok(())
    }

    fn rewind(
        &mut self,
        time: Seconds,
        branch: Option<u32>,
        repeats_orders: bool,
    ) -> Result<(), Fault> {
        let (frame, debrief) = (self.frame_at(time)?, Host::debrief(self));
        let Course::Live(past) = &mut self.course else {
            return Err(replay::unchangeable());
        };
        let present = (&mut self.editor.simulation.world, &mut *lock(&debrief));
        let world = past.rewind(present, (branch, frame), repeats_orders)?;
        self.departure = Some(Departure::Rewound(Box::new(self.editor.move_to(world, true))));
        Ok(())
    }
}
