//! A counting-sort grid over the posts, and scans of it.

use glam::{DVec2, Vec2};

use super::ground::{Ground, Ray};
use crate::field::RANGE;

/// Posts along a cell's side, which is about the range.
const CELL: f32 = 32.0;
const EYE: f32 = 3.0;
const TARGET: f32 = 2.0;

/// What sensors need of an entity.
#[derive(Clone, Copy, Default)]
pub struct Mark {
    pub id: u32,
    /// In posts.
    at: Vec2,
    height: f32,
}

impl Mark {
    #[inline(always)]
    pub fn new(id: u32, at: DVec2, height: f64) -> Self {
        Self { id, at: at.as_vec2(), height: height as f32 }
    }
}

pub struct Grid {
    columns: usize,
    starts: Vec<u32>,
    marks: Vec<Mark>,
}

impl Grid {
    pub fn new(ground: &Ground) -> Self {
        let [columns, rows] = ground.size.map(|posts| posts / CELL as usize + 3);
        Self { columns, starts: vec![0; columns * rows + 1], marks: Vec::new() }
    }

    #[inline(always)]
    fn cell(at: Vec2) -> (usize, usize) {
        ((at.x / CELL) as u32 as usize, (at.y / CELL) as u32 as usize)
    }

    pub fn sort(&mut self, marks: &[Mark]) {
        let index = |mark: &Mark| Self::cell(mark.at).1 * self.columns + Self::cell(mark.at).0;
        self.starts.fill(0);
        marks.iter().for_each(|mark| self.starts[index(mark)] += 1);
        let mut total = 0;
        for end in &mut self.starts {
            total += *end;
            *end = total;
        }
        self.marks.resize(marks.len(), Mark::default());
        for mark in marks {
            let start = &mut self.starts[index(mark)];
            *start -= 1;
            self.marks[*start as usize] = *mark;
        }
    }
}

#[derive(Default)]
pub struct Scanner {
    near: Vec<(Mark, f32)>,
    rays: Vec<Ray>,
}

impl Scanner {
    pub fn scan(&mut self, me: Mark, (grid, ground): (&Grid, &Ground), contacts: &mut Vec<u32>) {
        theatrum_geo::prefetch(&contacts[..]);
        let spacing = ground.spacing(me.at.y as usize);
        let reach = RANGE as f32 / spacing;
        let ((left, top), (right, bottom)) = (Grid::cell(me.at - reach), Grid::cell(me.at + reach));
        let mut count = 0;
        for row in (top..=bottom).map(|row| row * grid.columns) {
            let run = &grid.marks
                [grid.starts[row + left] as usize..grid.starts[row + right + 1] as usize];
            self.near.resize(self.near.len().max(count + run.len()), Default::default());
            for other in run {
                let squared = ((other.at - me.at) * spacing).length_squared();
                self.near[count] = (*other, squared);
                count += usize::from((squared <= (RANGE * RANGE) as f32) & (other.id != me.id));
            }
        }
        let near = &self.near[..count];
        let aim = |&(other, squared): &(Mark, f32)| {
            ground.aim((me.at, me.height + EYE), (other.at, other.height + TARGET), squared)
        };
        self.rays.clear();
        self.rays.extend(near.iter().map(aim));
        contacts.clear();
        let seen = near.iter().zip(&self.rays).filter(|(_, ray)| ground.is_clear(ray));
        contacts.extend(seen.map(|((other, _), _)| other.id));
        contacts.sort_unstable();
    }
}
