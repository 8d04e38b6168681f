//! Going round one page's objects, on any thread, to tell of those that are new, due or astray.

use theatrum_core::{Object, PAGE_ROWS, Rows};
use theatrum_geo::batch::{BATCH, Batch};
use theatrum_geo::prefetch;

use super::ledger::Leaf;
use super::turn::{Cause, Turn};
use super::{Occasion, Outbox, Sent, Watch};
use crate::thresholds::{Gauge, Glance, Screening};

pub(super) struct Round<'a> {
    occasion: &'a Occasion<'a>,
    gauge: Gauge,
    pub outbox: Outbox,
    /// The objects that have been sent for the first time.
    pub newcomers: Vec<Object<'a>>,
    /// Those whose gear has news. It is left to one thread, since its events are numbered in one series.
    pub geared: Vec<Object<'a>>,
}

impl<'a> Round<'a> {
    pub fn new(occasion: &'a Occasion<'a>, gauge: Gauge, outbox: Outbox) -> Self {
        Self { occasion, gauge, outbox, newcomers: Vec::new(), geared: Vec::new() }
    }

    /// It sends at most `allowance` heartbeats, and takes those off.
    pub fn go(&mut self, leaf: &mut Leaf, rows: Rows<'a>, allowance: &mut usize) {
        let (mut near, frame) = ([(0, false); PAGE_ROWS], self.occasion.world.frame());
        let near = self.screen(leaf, rows, &mut near);
        let picked =
            || near.iter().filter(|(_, is_picked)| *is_picked).map(|(row, _)| usize::from(*row));
        near.iter().for_each(|(row, _)| prefetch(&leaf.sent[usize::from(*row)]));
        picked().for_each(|row| rows.object(row).expect_whole());
        picked().for_each(|row| prefetch(rows.object(row).name()));
        let poses = rows.kinematics();
        for &(row, is_picked) in near {
            let row = usize::from(row);
            let (watch, sent) = (&mut leaf.watches[row], &mut leaf.sent[row]);
            if is_picked {
                let may_beat = *allowance > 0 && watch.due <= self.occasion.now;
                *allowance -= usize::from(may_beat);
                self.consider(
                    rows.object(row),
                    (watch, sent),
                    Cause { may_beat, has_changed: false },
                );
            } else if !sent.glance.is_of(frame) {
                sent.glance = Glance::new(frame, poses[row]);
            }
        }
    }

    /// The rows that are due, astray or nearly astray, with false for the last, which need only a glance.
    fn screen<'b>(
        &self,
        leaf: &Leaf,
        rows: Rows<'_>,
        near: &'b mut [(u8, bool); PAGE_ROWS],
    ) -> &'b [(u8, bool)] {
        let (&Occasion { now, frame_time, .. }, gauge) = (self.occasion, self.gauge);
        let (mut screenings, mut strains) =
            (Batch::<Screening, 21>::default(), Batch::<f64, 1>::default());
        let (poses, mut count) = (rows.kinematics(), 0);
        for (first, watches) in (0..).step_by(BATCH).zip(leaf.watches.chunks(BATCH)) {
            for (index, watch) in watches.iter().enumerate() {
                let later = first + index + BATCH;
                poses.get(later).into_iter().for_each(prefetch);
                leaf.watches.get(later).into_iter().for_each(prefetch);
                screenings.set(index, watch.screening(&poses[first + index], frame_time));
            }
            strains.fill(
                watches.len(),
                #[inline(always)]
                |index| screenings.get(index).strain(&gauge),
            );
            for (index, watch) in watches.iter().enumerate() {
                let strain = watch.screened(strains.get(index));
                let is_picked = (watch.due <= now) | (strain > 1.0);
                near[count] = ((first + index) as u8, is_picked);
                count += usize::from(is_picked | (strain > Gauge::NEAR));
            }
        }
        &near[..count]
    }

    pub fn consider(
        &mut self,
        object: Object<'a>,
        (watch, sent): (&mut Watch, &mut Sent),
        cause: Cause,
    ) {
        if !watch.has_been_sent {
            if !cause.may_beat {
                return;
            }
            self.newcomers.push(object);
        }
        let (occasion, outbox) = (self.occasion, &mut self.outbox);
        if (Turn { object, watch, sent, cause, occasion, outbox }).take(&self.gauge) {
            self.geared.push(object);
        }
    }
}
