//! The frame's side of recording. It only copies, and another thread encodes and writes.

use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{self, SyncSender};
use std::thread::JoinHandle;

use theatrum_core::{Event, Fault, ObjectKind, World, WorldView};

use super::messages::Datagram;
use super::writer::{self, Job};
use super::{GIVEN_ONCE, LEFT_OUT};
use crate::tracks::next_sample;
use crate::{Bookmark, Setup, unwritable};

/// A run with more objects than this is sampled less often.
const MANY: usize = 10_000;
/// Checks look at about this many entities for each frame.
const CHECKED_A_FRAME: usize = 32;
/// Frames that may wait for the disk before the run does.
const MOST_WAITING: usize = 256;

/// What a recording starts with.
pub struct Prologue {
    /// The run's.
    pub setup: Setup,
    /// Files to attach, each with its name: the scenario and the configuration.
    pub texts: Vec<(String, Arc<str>)>,
    /// Keys and values for people to read, such as what flags changed.
    pub notes: Vec<(String, String)>,
}

/// Simulated seconds between what is recorded now and then. By default they suit the run's size.
#[derive(Clone, Copy, Default)]
pub struct Sampling {
    /// Between samples of poses and components.
    pub samples: Option<f64>,
    /// Between checks of the state.
    pub checks: Option<f64>,
}

/// Records one run. If it is dropped, the file is closed properly at the last sample.
pub struct Recorder {
    jobs: Option<SyncSender<Vec<(u64, Job)>>>,
    writer: Option<JoinHandle<io::Result<()>>>,
    batch: Vec<(u64, Job)>,
    sample_period: f64,
    check_period: Option<f64>,
    keyframe_period: f64,
    /// The frames at which each is next due.
    next_sample: u64,
    next_check: u64,
    next_keyframe: u64,
    last_sample: u64,
}

impl Recorder {
    /// Starts with the world as it is. `path` is where the `file` is, which is emptied.
    pub fn start(
        (file, path): (File, &Path),
        world: &mut World,
        mut prologue: Prologue,
        sampling: Sampling,
    ) -> Result<Self, Fault> {
        let start = Job::Start(world.image()?, world.all_kinematics(), world.digest());
        // A pipe or a device has nothing to cut off.
        if file.metadata().is_ok_and(|about| about.is_file()) {
            file.set_len(0).map_err(|error| unwritable(&error))?;
        }
        let (samples, keyframe_period) =
            if world.len() > MANY { (1.0, 300.0) } else { (0.2, 60.0) };
        let sample_period = sampling.samples.unwrap_or(samples);
        prologue.setup = prologue.setup.kept_at(path);
        prologue.notes.push(("sample_period".into(), sample_period.to_string()));
        let (jobs, waiting) = mpsc::sync_channel(MOST_WAITING);
        let writer = std::thread::Builder::new().name("recorder".into());
        let writer = writer.spawn(move || writer::write(file, prologue, &waiting));
        let mut recorder = Self {
            jobs: Some(jobs),
            writer: Some(writer.map_err(|error| unwritable(&error))?),
            batch: vec![(world.frame(), start)],
            sample_period,
            check_period: sampling.checks,
            keyframe_period,
            next_sample: next_sample(world, sample_period),
            next_check: 0,
            next_keyframe: next_sample(world, keyframe_period),
            last_sample: world.frame(),
        };
        recorder.next_check = recorder.check_after(world);
        world.open_journal(LEFT_OUT, GIVEN_ONCE);
        recorder.flush().map(|()| recorder)
    }

    /// Simulated seconds between samples.
    pub fn sample_period(&self) -> f64 {
        self.sample_period
    }

    /// Notes the events of the frame that began after so many.
    pub fn log(&mut self, events: &[Event], frame: u64) {
        self.batch.extend((!events.is_empty()).then(|| (frame, Job::Events(events.to_vec()))));
    }

    /// Notes all the bookmarks that there now are.
    pub fn bookmark(&mut self, bookmarks: &[Bookmark], frame: u64) {
        self.batch.push((frame, Job::Bookmarks(bookmarks.to_vec())));
    }

    /// Notes what a connection has received.
    pub fn overhear(&mut self, datagrams: Vec<Datagram>, frame: u64) {
        self.batch.extend((!datagrams.is_empty()).then_some((frame, Job::Traffic(datagrams))));
    }

    /// To be called after each frame, and now and then while no frames run.
    pub fn capture(&mut self, world: &mut World) -> Result<(), Fault> {
        let frame = world.frame();
        self.note_inputs_and_turnover(world)?;
        let is_keyframe = frame >= self.next_keyframe;
        // A paused run may be left at any time.
        if frame >= self.next_sample || is_keyframe || world.run_control().is_paused() {
            self.sample(world)?;
        }
        if frame >= self.next_check || is_keyframe {
            self.batch.push((frame, Job::Check(world.digest())));
            self.next_check = self.check_after(world);
        }
        if is_keyframe {
            self.batch.push((frame, Job::Keyframe(world.image()?)));
            self.next_keyframe = next_sample(world, self.keyframe_period);
        }
        self.hand_over()
    }

    /// Waits until all that has been captured is in the file.
    pub fn flush(&mut self) -> Result<(), Fault> {
        let (done, answer) = mpsc::sync_channel(1);
        self.batch.push((0, Job::Flush(done)));
        self.hand_over()?;
        answer.recv().or_else(|_| self.close())
    }

    /// Ends with the world as it is.
    pub fn finish(mut self, world: &mut World) -> Result<(), Fault> {
        self.note_inputs_and_turnover(world)?;
        self.sample(world)?;
        self.batch.push((world.frame(), Job::Check(world.digest())));
        world.close_journal();
        self.hand_over()?;
        self.close()
    }

    /// Ends at the last sample, when the world is no longer there.
    pub fn abandon(mut self) -> Result<(), Fault> {
        self.hand_over()?;
        self.close()
    }

    fn note_inputs_and_turnover(&mut self, world: &mut World) -> Result<(), Fault> {
        for input in world.journal_inputs() {
            match self.batch.last_mut() {
                Some((frame, Job::Inputs(commands))) if *frame == input.frame => {
                    commands.push(input.command)
                }
                _ => self.batch.push((input.frame, Job::Inputs(vec![input.command]))),
            }
        }
        let turnover = world.journal_turnover()?;
        if !turnover.arrivals.is_empty() || !turnover.departures.is_empty() {
            self.batch.push((world.frame(), Job::Turnover(turnover)));
        }
        Ok(())
    }

    fn sample(&mut self, world: &mut World) -> Result<(), Fault> {
        if std::mem::replace(&mut self.last_sample, world.frame()) < world.frame() {
            let job = Job::Sample(world.all_kinematics(), world.journal_changes()?);
            self.batch.push((world.frame(), job));
            self.next_sample = next_sample(world, self.sample_period);
        }
        Ok(())
    }

    /// The smaller the run, the more often it is checked, so that checks cost any run the same.
    fn check_after(&self, world: &WorldView) -> u64 {
        let by_size = || {
            let acts =
                |kind| matches!(kind, ObjectKind::Entity | ObjectKind::Unit | ObjectKind::Body);
            let counted = world.objects().map(|object| if acts(object.kind()) { 32 } else { 1 });
            (counted.sum::<usize>() / (32 * CHECKED_A_FRAME)) as u64
        };
        world.frame()
            + self.check_period.map_or_else(by_size, |seconds| world.frames_in(seconds)).max(1)
    }

    fn hand_over(&mut self) -> Result<(), Fault> {
        let has_stopped = self.writer.as_ref().is_none_or(JoinHandle::is_finished);
        let batch = std::mem::take(&mut self.batch);
        let is_taken =
            batch.is_empty() || self.jobs.as_ref().is_some_and(|jobs| jobs.send(batch).is_ok());
        if is_taken && !has_stopped { Ok(()) } else { self.close() }
    }

    fn close(&mut self) -> Result<(), Fault> {
        self.jobs = None;
        let stopped = || Fault::new("the recording has stopped", "start another");
        let outcome = self.writer.take().ok_or_else(stopped)?.join();
        outcome
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            .map_err(|error| unwritable(&error))
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        drop(self.hand_over().and_then(|()| self.close()));
    }
}
