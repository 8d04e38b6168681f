//! Playing a recording in a world that simulates nothing.

use std::collections::{BTreeMap, VecDeque};

use theatrum_core::saved::{Changes, SavedEvents, Turnover};
use theatrum_core::{Casting, Fault, Handle, Kinematics, World};

use super::chunk::Cursor;
use super::messages::{Channel, Sample};
use super::motion::Leg;
use super::poses::{Decoder, kinematics_of};
use super::{LEFT_OUT, Recording};
use crate::Basis;

/// Moves a world on as its recording says. Objects come and go, and events happen, in their own
/// frames. Poses are interpolated, and other components change at the samples.
pub struct Playback {
    recording: Recording,
    basis: Basis,
    cursor: Cursor,
    decoder: Decoder,
    // All that is read ahead, up to the next sample, with its frames.
    turnover: VecDeque<(u64, Turnover)>,
    events: VecDeque<(u64, SavedEvents)>,
    sample: Option<(u64, Changes)>,
    legs: Vec<Leg>,
    /// Where those are going that have yet to arrive.
    awaited: BTreeMap<Handle, (u64, Kinematics)>,
}

impl Playback {
    /// A world at a frame, or at the nearest that the recording has, and what plays on from there.
    pub fn at(recording: &Recording, basis: &Basis, frame: u64) -> Result<(Self, World), Fault> {
        let frame = frame.clamp(recording.first_frame(), recording.last_frame());
        let (image, mut cursor) = recording.keyframe_for(frame)?;
        cursor.narrow(&[Channel::Events, Channel::Turnover, Channel::Samples]);
        let casting = Casting { left_out: LEFT_OUT, ..basis.casting };
        let mut world =
            World::stage(&image, basis.catalog.clone(), basis.settings.clone(), casting)?;
        let (decoder, turnover, events, sample, legs, awaited) = Default::default();
        let recording = recording.clone();
        let basis = Basis { casting, ..basis.clone() };
        let mut playback =
            Self { recording, basis, cursor, decoder, turnover, events, sample, legs, awaited };
        playback.read_ahead(world.frame(), &world)?;
        while let Some(&(next, _)) = playback.sample.as_ref().filter(|_| world.frame() < frame) {
            playback.events.retain(|(when, _)| *when >= frame);
            playback.show(next.min(frame), &mut world)?;
            world.set_frame(next.min(frame));
        }
        playback.events.retain(|(when, _)| *when >= frame);
        playback.relate(&mut world);
        Ok((playback, world))
    }

    /// Another world and its playback, at a frame of the same recording.
    pub fn seek(&self, frame: u64) -> Result<(Self, World), Fault> {
        Self::at(&self.recording, &self.basis, frame)
    }

    /// What its worlds are made from.
    pub fn basis(&self) -> &Basis {
        &self.basis
    }

    /// What it plays.
    pub fn recording(&self) -> &Recording {
        &self.recording
    }

    /// How many frames had run when the recording began.
    pub fn first_frame(&self) -> u64 {
        self.recording.first_frame()
    }

    /// The last that can be played.
    pub fn last_frame(&self) -> u64 {
        self.recording.last_frame()
    }

    /// Simulated seconds between samples.
    pub fn sample_period(&self) -> f64 {
        self.recording.sample_period()
    }

    /// What the user should know, if the recording is cut off.
    pub fn note(&self) -> Option<String> {
        self.recording.note()
    }

    /// Plays one frame. Those events that no frame followed are left pending after the last.
    pub fn step(&mut self, world: &mut World) -> Result<(), Fault> {
        self.show(world.frame() + 1, world)?;
        world.step()?;
        self.relate(world);
        Ok(())
    }

    /// Like [`step`](Self::step), but first leaves out the frames in which nothing happens but motion.
    pub fn skim(&mut self, world: &mut World) -> Result<(), Fault> {
        if world.pending_events().is_empty() {
            let changes = self
                .turnover
                .front()
                .map(|one| one.0)
                .into_iter()
                .chain(self.sample.as_ref().map(|one| one.0));
            let next = changes
                .map(|frame| frame.saturating_sub(1))
                .chain(self.events.front().map(|one| one.0))
                .min();
            world.set_frame(next.unwrap_or(0).max(world.frame()));
            self.relate(world);
        }
        self.step(world)
    }

    fn relate(&mut self, world: &mut World) {
        while let Some((_, events)) = self.events.pop_front_if(|(when, _)| *when <= world.frame()) {
            world.relate(events.into_events());
        }
    }

    /// Makes the objects as they are in a frame that is not past the next sample.
    fn show(&mut self, frame: u64, world: &mut World) -> Result<(), Fault> {
        while let Some((when, turnover)) = self.turnover.pop_front_if(|(when, _)| *when <= frame) {
            for arrival in turnover.arrivals {
                let object = arrival.object();
                world.enter(arrival, self.basis.casting)?;
                let to = self.awaited.remove(&object);
                self.legs.extend(to.and_then(|to| leg(object, when, to, world)));
            }
            for (object, last_pose) in turnover.departures {
                world.pose(object, last_pose);
                world.exit(object);
            }
        }
        let dt = world.dt();
        self.legs.iter().for_each(|leg| world.pose(leg.object, leg.at(frame, dt)));
        if let Some((when, changes)) = self.sample.take_if(|(when, _)| *when <= frame) {
            world.enact(changes)?;
            self.read_ahead(when, world)?;
        }
        Ok(())
    }

    fn read_ahead(&mut self, now: u64, world: &World) -> Result<(), Fault> {
        let mut goals = Vec::new();
        while self.sample.is_none()
            && let Some(message) = self.cursor.next()?
        {
            match message.channel {
                Channel::Events => self.events.push_back((message.frame, message.read()?)),
                Channel::Turnover => {
                    let turnover: Turnover = message.read()?;
                    goals.extend(
                        turnover
                            .departures
                            .iter()
                            .map(|&(object, pose)| (object, (message.frame, pose))),
                    );
                    self.turnover.push_back((message.frame, turnover));
                }
                _ => {
                    let Sample { poses, changes } = message.read()?;
                    let poses = self.decoder.decode(&poses)?.into_iter();
                    goals.extend(poses.map(|(object, numbers)| {
                        (object, (message.frame, kinematics_of(&numbers)))
                    }));
                    self.sample = Some((message.frame.max(now), changes));
                }
            }
        }
        self.legs.clear();
        self.awaited.clear();
        for (object, to) in goals {
            match leg(object, now, to, world) {
                Some(leg) => self.legs.push(leg),
                None => _ = self.awaited.insert(object, to),
            }
        }
        Ok(())
    }
}

fn leg(object: Handle, now: u64, to: (u64, Kinematics), world: &World) -> Option<Leg> {
    let object = world.get(object)?;
    Some(Leg { object: object.handle(), from: (now, *object.kinematics()), to })
}
