//! A program that does `patrol` and nothing else, to show how fast that can be done.
//!
//! It gives what the engine gives: a geocentric pose and velocity on WGS 84 in each frame, contact
//! lists, and Entity States when thresholds or heartbeats call for them. All of that is fused in one
//! parallel pass over bare columns in spatial order, with wide registers and early reads of memory.

mod ground;
mod moving;
mod sensing;
mod telling;

use std::time::Instant;

use rayon::ThreadPoolBuilder;
use rayon::prelude::*;
use theatrum_geo::batch::BATCH;

use crate::field::{Hills, patrollers};
use ground::Ground;
use moving::{Squad, Workbench};
use sensing::{Grid, Mark, Scanner};

const RATE: u32 = 30;
const DT: f64 = 1.0 / RATE as f64;
const WARMING_UP: u32 = 2 * RATE;
/// The squads that a thread takes at a time.
const SQUADS: usize = 16;

pub struct Figures {
    pub mean_ms: f64,
    pub contacts_per_entity: f64,
    pub updates_per_second: f64,
}

pub struct Limit {
    ground: Ground,
    squads: Vec<Squad>,
    /// One for each entity.
    marks: Vec<Mark>,
    contacts: Vec<Vec<u32>>,
    grid: Grid,
    frame: u32,
}

impl Limit {
    pub fn new(entities: usize) -> Self {
        let (ground, mut all) = (Ground::new(&Hills::under(entities)), patrollers(entities));
        all.sort_by_cached_key(|one| ground.z_order(one.start));
        let squads = all.chunks(BATCH).zip((0..).step_by(BATCH)).map(Squad::new).collect();
        let marks = all
            .iter()
            .zip(0..)
            .map(|(one, id)| Mark::new(id, ground.locate(one.start), 0.0))
            .collect();
        let (contacts, grid) = (vec![Vec::new(); entities], Grid::new(&ground));
        let mut limit = Self { ground, squads, marks, contacts, grid, frame: 0 };
        (0..WARMING_UP).for_each(|_| _ = limit.step());
        limit
    }

    pub fn run(&mut self, threads: usize, seconds: u32) -> Figures {
        let pool = ThreadPoolBuilder::new().num_threads(threads).build().expect("threads start");
        let (began, frames) = (Instant::now(), seconds * RATE);
        let updates: usize = pool.install(|| (0..frames).map(|_| self.step()).sum());
        let mean_ms = began.elapsed().as_secs_f64() * 1e3 / f64::from(frames);
        let contacts: usize = self.contacts.iter().map(Vec::len).sum();
        Figures {
            mean_ms,
            contacts_per_entity: contacts as f64 / self.contacts.len() as f64,
            updates_per_second: updates as f64 / f64::from(seconds),
        }
    }

    /// Returns the number of updates that it encoded.
    fn step(&mut self) -> usize {
        self.grid.sort(&self.marks);
        self.frame += 1;
        let (ground, grid, frame, rows) = (&self.ground, &self.grid, self.frame, SQUADS * BATCH);
        let shares = (self.squads.par_chunks_mut(SQUADS))
            .zip(self.marks.par_chunks_mut(rows))
            .zip(self.contacts.par_chunks_mut(rows));
        let tools = || (Workbench::default(), Scanner::default());
        let work = shares.map_init(tools, |(bench, scanner), ((squads, marks), contacts)| {
            let first = ((frame + marks[0].id) % RATE) as usize;
            for row in (first..marks.len()).step_by(RATE as usize) {
                scanner.scan(marks[row], (grid, ground), &mut contacts[row]);
            }
            let squads = squads.iter_mut().zip(marks.chunks_mut(BATCH));
            squads.map(|(squad, marks)| squad.step(frame, ground, marks, bench)).sum::<usize>()
        });
        work.sum()
    }
}
