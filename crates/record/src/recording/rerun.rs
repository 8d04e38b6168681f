//! Simulating a recording again from its inputs: to verify it, or to go on from any moment of it.

use std::collections::BTreeSet;

use theatrum_core::{Fault, World};

use super::chunk::{Cursor, Message};
use super::messages::{Channel, Check, Inputs};
use super::{Divergence, Recording, Verdict};
use crate::Basis;

/// A world that is given a recording's inputs.
struct Rerun {
    world: World,
    cursor: Cursor,
    /// The next input or check.
    next: Option<Message>,
    inputs: u64,
    altered: BTreeSet<String>,
}

impl Rerun {
    fn from_keyframe(recording: &Recording, basis: &Basis, frame: u64) -> Result<Self, Fault> {
        let (image, mut cursor) = recording.keyframe_for(frame)?;
        cursor.narrow(&[Channel::Inputs, Channel::Checks]);
        let ((world, altered), next) = (basis.restore(&image)?, cursor.next()?);
        Ok(Self { world, cursor, next, inputs: 0, altered })
    }

    /// Runs to the next message and acts on it. A check is left to the caller.
    fn take_message(&mut self, progress: &mut dyn FnMut(&World)) -> Result<Option<Check>, Fault> {
        let Some(message) = self.next.take() else { return Ok(None) };
        while self.world.frame() < message.frame {
            self.world.step()?;
            progress(&self.world);
        }
        self.next = self.cursor.next()?;
        if message.channel == Channel::Checks {
            return message.read().map(Some);
        }
        for command in message.read::<Inputs>()?.commands {
            // One that is refused was refused the first time, or else the next check tells.
            drop(self.world.apply(command));
            self.inputs += 1;
        }
        Ok(None)
    }

    /// Stops before the commands that were given at that frame.
    fn run_to(&mut self, frame: u64, progress: &mut dyn FnMut(&World)) -> Result<(), Fault> {
        while self.next.as_ref().is_some_and(|next| next.frame < frame) {
            self.take_message(progress)?;
        }
        while self.world.frame() < frame {
            self.world.step()?;
            progress(&self.world);
        }
        Ok(())
    }
}

impl Recording {
    /// The simulated world at a frame, or else as the recording ends. Also names the kinds whose
    /// values did not come back the same.
    pub fn resume(
        &self,
        basis: &Basis,
        frame: Option<u64>,
        progress: &mut dyn FnMut(&World),
    ) -> Result<(World, BTreeSet<String>), Fault> {
        let mut rerun = Rerun::from_keyframe(self, basis, frame.unwrap_or(u64::MAX))?;
        rerun.run_to(frame.unwrap_or(self.last_frame()), progress)?;
        while frame.is_none() && rerun.next.is_some() {
            rerun.take_message(progress)?;
        }
        Ok((rerun.world, rerun.altered))
    }

    /// Simulates all of it again, and compares the state at each of its checks.
    pub fn verify(
        &self,
        basis: &Basis,
        progress: &mut dyn FnMut(&World),
    ) -> Result<Verdict, Fault> {
        let mut rerun = Rerun::from_keyframe(self, basis, 0)?;
        let (mut agreed, mut agreed_until) = (rerun.world.digest(), rerun.world.frame());
        let mut divergence = None;
        while divergence.is_none() && rerun.next.is_some() {
            let Some(check) = rerun.take_message(progress)? else { continue };
            let (digest, world) = (rerun.world.digest(), &rerun.world);
            if digest.hash() == check.hash {
                (agreed, agreed_until) = (digest, world.frame());
            } else {
                divergence =
                    Some(Divergence::between(&digest.since(&agreed), &check.changes, world));
            }
        }
        let mut verdict =
            Verdict { agreed_until, state_hash: agreed.hash(), inputs: rerun.inputs, divergence };
        drop(rerun);
        self.narrow_down(&mut verdict, basis).map(|()| verdict)
    }

    /// Checks may be many frames apart. A behaviour that is not deterministic also makes two new
    /// runs differ, and those can be compared in every frame.
    fn narrow_down(&self, verdict: &mut Verdict, basis: &Basis) -> Result<(), Fault> {
        let Some(found) = &mut verdict.divergence else { return Ok(()) };
        let start = || Rerun::from_keyframe(self, basis, verdict.agreed_until);
        let (mut runs, mut same) = ([start()?, start()?], None);
        for frame in verdict.agreed_until..=found.frame {
            runs.iter_mut().try_for_each(|run| run.run_to(frame, &mut |_| {}))?;
            let [ours, theirs] = runs.each_ref().map(|run| run.world.digest());
            if ours.hash() != theirs.hash() {
                if let Some(same) = &same {
                    *found =
                        Divergence::between(&ours.since(same), &theirs.since(same), &runs[0].world);
                    verdict.agreed_until = frame - 1;
                }
                found.is_erratic = true;
                break;
            }
            same = Some(ours);
        }
        Ok(())
    }
}
