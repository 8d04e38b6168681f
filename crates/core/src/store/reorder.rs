//! Keeping a table's rows in spatial order, so that neighbours share cache lines.
//!
//! No result depends on the order of rows.

use theatrum_geo::DVec3;

use super::page::columns;
use super::{Column, PAGE_ROWS, Place, TableMut, WorkPage};
use crate::Workers;

/// How often, in frames, a table is sorted if many rows have come and gone.
const DISORDER_PERIOD: u64 = 32;
/// How often it is sorted because its objects have moved.
const DRIFT_PERIOD: u64 = 1024;

impl TableMut<'_> {
    /// Sorts the rows if this is a frame for it, and tells whether it did.
    pub fn sort_if_due(&mut self, frame: u64, workers: &Workers) -> bool {
        let table = &*self.current;
        let due = (frame.is_multiple_of(DISORDER_PERIOD) && table.disorder * 8 > table.len())
            || (frame.is_multiple_of(DRIFT_PERIOD) && table.drifted);
        if due && table.pages.len() > 1 {
            self.sort(workers);
            return true;
        }
        false
    }

    fn sort(&mut self, workers: &Workers) {
        let positions = self.current.pages.iter().flat_map(|page| page.kinematics());
        let mut order: Vec<(u64, u32)> =
            positions.zip(0..).map(|(at, row)| (morton_key(at.position), row)).collect();
        order.sort_unstable();
        let pairs = exchanges(self.number, order.into_iter().map(|(_, row)| row).collect());

        let mut by_column: Vec<Vec<&mut dyn Column>> = Vec::new();
        for (current, work) in self.current.pages.iter_mut().zip(self.work.iter_mut()) {
            for (index, column) in columns(current, work).enumerate() {
                if index == by_column.len() {
                    by_column.push(Vec::new());
                }
                by_column[index].push(column);
            }
        }
        workers.for_each(by_column.iter_mut(), |pages| {
            if let Some((first, rest)) = pages.split_first_mut() {
                first.exchange(rest, &pairs);
            }
        });

        for (number, page) in self.current.pages.iter().enumerate() {
            for (row, handle) in page.handles.iter().enumerate() {
                self.slots.set_place(*handle, Place::new(self.number, number * PAGE_ROWS + row));
            }
        }
        self.work.iter_mut().for_each(WorkPage::rows_changed);
        (self.current.disorder, self.current.drifted) = (0, false);
    }
}

/// The exchanges that bring row `source[i]` to place `i`, found by walking each cycle once.
fn exchanges(table: usize, mut source: Vec<u32>) -> Vec<(Place, Place)> {
    let mut pairs = Vec::new();
    for start in 0..source.len() {
        let mut here = start;
        loop {
            let from = std::mem::replace(&mut source[here], here as u32) as usize;
            if from == start {
                break;
            }
            pairs.push((Place::new(table, here), Place::new(table, from)));
            here = from;
        }
    }
    pairs
}

/// The place on a Z-order curve through 32 m cubes, which reaches well beyond low orbit.
fn morton_key(position: DVec3) -> u64 {
    let spread = |coordinate: f64| {
        let mut bits = ((coordinate / 32.0 + f64::from(1 << 20)) as u64).min((1 << 21) - 1);
        bits = (bits | bits << 32) & 0x001f_0000_0000_ffff;
        bits = (bits | bits << 16) & 0x001f_0000_ff00_00ff;
        bits = (bits | bits << 8) & 0x100f_00f0_0f00_f00f;
        bits = (bits | bits << 4) & 0x10c3_0c30_c30c_30c3;
        (bits | bits << 2) & 0x1249_2492_4924_9249
    };
    spread(position.x) | spread(position.y) << 1 | spread(position.z) << 2
}
