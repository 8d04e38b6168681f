//! Testing sight lines against a mosaic.

use glam::DVec2;

use super::block::{CELLS, Form, SHIFT, within};
use super::rect::Post;
use super::{Cursor, View, locality};
use crate::Stretch;
use crate::terrain::walk::{Samples, Walk, Walker};
use crate::wide::{Eight, Registers};

pub(in crate::terrain) struct Sighting<'a> {
    pub cursor: &'a mut Cursor,
    pub view: &'a View<'a>,
}

/// A walk on the finest layer that its stretch comes near.
#[derive(Clone, Copy)]
pub(in crate::terrain) struct Plan {
    layer: u32,
    form: Form,
    walk: Walk,
    is_in_one_block: bool,
}

impl Sighting<'_> {
    /// For samples that are counted from the walk's corner, and may lie in several blocks. There
    /// are none if all lie in one that is lower than `floor`.
    #[inline(always)]
    fn corners(&mut self, plan: &Plan, samples: &Samples, floor: f64) -> Option<[Eight<f32>; 4]> {
        let ([columns, rows], blocks) = (samples.cells, &mut self.cursor.blocks);
        let post = |lane: usize| {
            plan.walk.corner + Post::new(columns.lanes[lane].into(), rows.lanes[lane].into())
        };
        if post(0) >> SHIFT == post(7) >> SHIFT {
            let block = blocks.find(self.view.mosaic, plan.layer, plan.form, post(0));
            if f64::from(block.highest) < floor {
                return None;
            }
            let ([column, row], last) = (within(plan.walk.corner), CELLS as i32 - 1);
            let cells = [(columns + column as i32) & last, (rows + row as i32) & last];
            return Some(block.heights.corners_of(block.heights.indices(cells)));
        }
        let mut corners = [[0.0; 4]; 8];
        for (lane, corners) in corners.iter_mut().enumerate() {
            *corners = blocks
                .find(self.view.mosaic, plan.layer, plan.form, post(lane))
                .corners(post(lane));
        }
        Some(columns.registers.columns(corners))
    }
}

impl Walker for Sighting<'_> {
    type Plan = Plan;

    #[inline(always)]
    fn plan(&mut self, stretch: &Stretch, registers: Registers) -> Option<Plan> {
        let span = DVec2::new(stretch.span.lon, stretch.span.lat);
        if !span.abs().cmple(DVec2::splat(2.0 * locality::WIDTH)).all() {
            return None;
        }
        let (locality, middle) = self.cursor.localities.find(self.view.mosaic, stretch.place(0.5));
        for chart in &locality.charts {
            let (start, end) =
                (chart.locate(middle - span * 0.5).0, chart.locate(middle + span * 0.5).0);
            if !chart.meets(start.min(end), start.max(end)) {
                continue;
            }
            let (layer, (form, scale)) = (chart.layer, self.view.form(chart.layer, chart.spacing));
            let walk = Walk::new::<f32>(stretch, start * scale, (end - start) * scale);
            let (first, last) = (walk.corner, walk.corner + walk.reach.as_i64vec2());
            let (blocks, is_in_one_block) = (&self.cursor.blocks, first >> SHIFT == last >> SHIFT);
            // Places beyond the block only ask for the wrong memory.
            if let Some(block) = blocks.at_hand(layer, first) {
                walk.expect(&block.heights, within(first), registers);
            }
            return Some(Plan { layer, form, walk, is_in_one_block });
        }
        None
    }

    /// It answers if the layer has ground under all of the stretch, up to whatever blocks it.
    #[inline(always)]
    fn walk(
        &mut self,
        plan: &Plan,
        stretch: &Stretch,
        water_level: f64,
        registers: Registers,
    ) -> Option<bool> {
        let (Plan { layer, form, walk, .. }, floor) = (plan, stretch.floor());
        if plan.is_in_one_block {
            let block = self.cursor.blocks.find(self.view.mosaic, *layer, *form, walk.corner);
            if block.is_whole() {
                let is_clear = f64::from(block.highest) < floor
                    || walk.clears_all(&block.heights, within(walk.corner), registers);
                return Some(!is_clear || stretch.dips_below(water_level, walk.steps));
            }
        }
        for first in walk.eights() {
            let samples = walk.samples(first, [0, 0], registers);
            if let Some(corners) = self.corners(plan, &samples, floor)
                && !walk.clears(&samples, corners)
            {
                return corners
                    .iter()
                    .flat_map(|corner| corner.lanes)
                    .all(|height| !height.is_nan())
                    .then_some(true);
            }
        }
        Some(stretch.dips_below(water_level, walk.steps))
    }

    /// Samples a stretch place by place, at the spacing of the finest layer along it.
    #[inline(never)]
    fn probe(&mut self, stretch: &Stretch, water_level: f64) -> bool {
        let Self { cursor, view } = self;
        let span = DVec2::new(stretch.span.lon, stretch.span.lat);
        let legs = (span.abs().max_element() / locality::WIDTH) as u32 + 1;
        let mut spacing = f64::INFINITY;
        for leg in 0..legs {
            let at = stretch.place((f64::from(leg) + 0.5) / f64::from(legs));
            let (locality, middle) = cursor.localities.find(view.mosaic, at);
            for chart in &locality.charts {
                let [start, end] =
                    [-0.5, 0.5].map(|half| chart.locate(middle + span * half / f64::from(legs)).0);
                if chart.meets(start.min(end), start.max(end)) {
                    spacing = spacing.min(chart.spacing);
                }
            }
        }
        stretch.meets(spacing, |at| {
            cursor.height(view, at).map_or(0.0, |ground| ground.max(water_level))
        })
    }
}
