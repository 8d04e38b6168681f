//! Going round one page's objects, on any thread, to tell of those that are new, due or astray.

use theatrum_core::{Object, PAGE_ROWS, Rows};
use theatrum_geo::wide::widely;
use theatrum_geo::{look_ahead, prefetch};

use super::ledger::Leaf;
use super::turn::{Cause, Turn};
use super::{Occasion, Outbox, Sent, Watch};
use crate::thresholds::{Gauge, Glance};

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
        let (poses, mut count) = (rows.kinematics(), 0);
        let mut strained = [[0; 2]; PAGE_ROWS / 8];
        let ((watches, last_watches), (eights, last_poses)) =
            (leaf.watches.as_chunks(), poses.as_chunks());
        let last =
            (!last_poses.is_empty()).then(|| (filled_up(last_watches), filled_up(last_poses)));
        let eights =
            watches.iter().zip(eights).chain(last.iter().map(|(watches, poses)| (watches, poses)));
        widely(
            #[inline(always)]
            |registers| {
                for (index, ((watches, eight), strained)) in eights.zip(&mut strained).enumerate() {
                    for row in 8 * index..8 * index + 8 {
                        look_ahead(poses, row);
                        look_ahead(&leaf.watches, row);
                    }
                    // The second limit leaves room for rounding, since a turn tests it exactly.
                    *strained = Watch::screening(watches, eight, frame_time, registers)
                        .strained(&gauge, [Gauge::NEAR, 0.999]);
                }
            },
        );
        for (row, watch) in leaf.watches.iter().enumerate() {
            let [is_near, is_astray] = strained[row / 8].map(|bits| bits >> (row % 8) & 1 == 1);
            let is_picked = (watch.due <= now) | watch.screened(is_astray);
            near[count] = (row as u8, is_picked);
            count += usize::from(is_picked | watch.screened(is_near));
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

fn filled_up<T: Copy + Default>(few: &[T]) -> [T; 8] {
    std::array::from_fn(|lane| few.get(lane).copied().unwrap_or_default())
}
