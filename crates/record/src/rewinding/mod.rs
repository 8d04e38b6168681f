//! A live run's past, in bounded memory. Any frame is reached by simulating on from an image.

// The wall clock only decides how many images are kept.
#![allow(clippy::disallowed_methods)]

mod line;

use std::sync::Arc;
use std::time::{Duration, Instant};

use theatrum_core::{Error, Fault, World, WorldView};

use crate::{Basis, Debrief};
use line::{Line, Order};

/// An image is taken after frames have worked this long, which is then what a rewind takes.
const LEAST_WORK: Duration = Duration::from_millis(250);
/// Frames also work this many times as long as an image takes.
const WORK_AN_IMAGE: u32 = 50;
const MOST_BRANCHES: usize = 16;

/// A branch's number, and its frames.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stretch {
    /// From 1, the original.
    pub number: u32,
    /// Where it forked.
    pub from: u64,
    /// The earliest that can be reached.
    pub start: u64,
    /// The latest.
    pub end: u64,
}

/// Lets a run go back, and keeps what it leaves behind as branches.
pub struct Past {
    running: Line,
    /// The latest is last.
    kept: Vec<(Line, Debrief)>,
    branches: u32,
    /// A kept branch's number, and its world.
    ghosts: Option<(u32, World)>,
    budget: usize,
    bytes: usize,
    /// How long frames may yet work before the next image.
    work_left: Duration,
    /// Why nothing is kept.
    refusal: Option<Fault>,
}

impl Past {
    /// For a run that starts with this world, in so many bytes.
    pub fn new(world: &World, budget: usize) -> Self {
        let (from, end) = (world.frame(), world.frame());
        Self {
            running: Line { number: 1, from, end, ..Line::default() },
            kept: Vec::new(),
            branches: 1,
            ghosts: None,
            budget,
            bytes: 0,
            work_left: Duration::ZERO,
            refusal: None,
        }
    }

    /// Keeps nothing from now on, and gives this reason to anyone who would rewind.
    pub fn refuse(&mut self, reason: Fault) {
        (self.running.images, self.running.orders, self.kept, self.ghosts, self.bytes) =
            Default::default();
        self.refusal = Some(reason);
    }

    /// Why it cannot be rewound.
    pub fn refusal(&self) -> Option<&Fault> {
        self.refusal.as_ref()
    }

    /// The bytes in use, and the budget.
    pub fn memory(&self) -> (usize, usize) {
        (self.bytes, self.budget)
    }

    /// The branch that is running, and then the kept ones.
    pub fn branches(&self) -> impl Iterator<Item = Stretch> {
        let stretch = |line: &Line| Stretch {
            number: line.number,
            from: line.from,
            start: line.start(),
            end: line.end,
        };
        self.lines().map(stretch)
    }

    /// Is to be called before the world is given a command, and does nothing after the first time.
    pub fn begin(&mut self, world: &mut World) {
        if self.refusal.is_none() && self.running.images.is_empty() {
            self.take_image(world);
            self.refusal.is_none().then(|| world.keep_inputs());
        }
    }

    /// Runs a frame. Gives the reasons for which any orders that were to be repeated were refused.
    pub fn step(&mut self, world: &mut World) -> Result<Vec<Fault>, Error> {
        self.begin(world);
        let mut refusals = Vec::new();
        while let Some(input) = self.running.awaited.pop_front_if(|due| due.frame <= world.frame())
        {
            refusals.extend(world.apply(input.command).err().map(Fault::from));
        }
        let began = Instant::now();
        world.step()?;
        self.running.end = world.frame();
        self.note_orders(world);
        self.work_left = self.work_left.saturating_sub(began.elapsed());
        if self.refusal.is_none() && (self.work_left.is_zero() || self.bytes > self.budget) {
            self.take_image(world);
        }
        Ok(refusals)
    }

    /// The world at a frame of a branch, or of the running one, which is kept if it has anything
    /// of its own. The `debrief` goes back too. A kept branch goes on itself from its own end.
    pub fn rewind(
        &mut self,
        (world, debrief): (&mut World, &mut Debrief),
        (branch, frame): (Option<u32>, u64),
        repeats_orders: bool,
    ) -> Result<World, Fault> {
        self.begin(world);
        self.refusal.clone().map_or(Ok(()), Err)?;
        self.note_orders(world);
        let kept = branch.filter(|number| *number != self.running.number);
        let kept = kept.map(|number| self.index_of(number)).transpose()?;
        let source = kept.map_or(&self.running, |index| &self.kept[index].0);
        if !(source.start()..=source.end).contains(&frame) {
            let [time, start, end] = [frame, source.start(), source.end]
                .map(|frame| crate::rounded(frame as f64 / world.rate(), 3));
            let cause = format!("{time} s cannot be reached on branch {}", source.number);
            let remedy = format!("give a time from {start} to {end} s");
            return Err(Fault::new(cause, remedy).under("time"));
        }

        let mut new = source.world_at(frame, &Basis::of(world))?;
        let is_left_behind = self.running.has_gone_its_own_way();
        let (line, mut story) = match kept {
            Some(index) if frame == source.end => {
                source.give_orders(&mut new);
                self.kept.remove(index)
            }
            _ => {
                let number = if is_left_behind { self.branches + 1 } else { self.running.number };
                let story = kept.map_or(&*debrief, |index| &self.kept[index].1);
                (source.fork(number, frame, repeats_orders), story.clone())
            }
        };
        story.truncate(new.time(), &new);
        new.keep_inputs();
        self.branches = self.branches.max(line.number);
        let left = (std::mem::replace(&mut self.running, line), std::mem::replace(debrief, story));
        self.kept.extend(is_left_behind.then_some(left));
        self.ghosts = None;
        // An image may be far behind, and the next rewind is likely to be near this one.
        self.work_left = Duration::ZERO;
        self.keep_to_budget();
        Ok(new)
    }

    /// A kept branch's world, brought as near the `present` one's time as so much work allows.
    /// Past the branch's end it goes on with no more orders.
    pub fn ghosts(
        &mut self,
        branch: u32,
        present: &World,
        patience: Duration,
    ) -> Result<&WorldView, Fault> {
        let (line, goal, began) =
            (&self.kept[self.index_of(branch)?].0, present.frame(), Instant::now());
        let image = line.image_for(goal);
        let is_on_the_way = |(number, world): &(u32, World)| {
            *number == branch && (image.frame()..=goal.max(image.frame())).contains(&world.frame())
        };
        let (_, world) = match self.ghosts.take().filter(is_on_the_way) {
            Some(ghosts) => self.ghosts.insert(ghosts),
            None => self.ghosts.insert((branch, Basis::of(present).restore(image)?.0)),
        };
        while world.frame() < goal && world.ending().is_none() {
            line.give_orders(world);
            world.step()?;
            if began.elapsed() > patience {
                break;
            }
        }
        Ok(world)
    }

    fn lines(&self) -> impl Iterator<Item = &Line> {
        std::iter::once(&self.running).chain(self.kept.iter().map(|(line, _)| line))
    }

    fn index_of(&self, branch: u32) -> Result<usize, Fault> {
        self.kept.iter().position(|(line, _)| line.number == branch).ok_or_else(|| {
            let numbers: Vec<_> = self.kept.iter().map(|kept| kept.0.number.to_string()).collect();
            let remedy = match numbers.join(", ") {
                none if none.is_empty() => "rewind first, which keeps what it leaves".to_owned(),
                numbers => format!("choose among {numbers}"),
            };
            Fault::new(format!("branch {branch} is not kept"), remedy).under("branch")
        })
    }

    fn note_orders(&mut self, world: &mut World) {
        for order in world.take_inputs().into_iter().map(Order::new) {
            if self.refusal.is_none() {
                self.bytes += order.bytes();
                self.running.orders.push(order);
            }
        }
    }

    fn take_image(&mut self, world: &World) {
        let began = Instant::now();
        match world.image() {
            Ok(image) if image.bytes() > self.budget => {
                let megabytes = image.bytes().div_ceil(1 << 20);
                self.refuse(Fault::new(
                    format!(
                        "one moment of this run takes {megabytes} MB, which is too much to keep"
                    ),
                    "run it with a larger --rewind-memory",
                ))
            }
            Ok(image) => self.running.images.push(Arc::new(image)),
            Err(error) => self.refuse(error.into()),
        }
        self.work_left = LEAST_WORK.max(began.elapsed() * WORK_AN_IMAGE);
        self.keep_to_budget();
    }

    /// Losing an image only slows a rewind, so those go first, then branches, and then the start.
    fn keep_to_budget(&mut self) {
        loop {
            self.bytes = self.lines().map(Line::bytes).sum();
            let is_crowded = self.kept.len() > MOST_BRANCHES;
            if self.bytes <= self.budget && !is_crowded {
                return;
            } else if is_crowded || !self.thin() {
                // The original goes last.
                match self.kept.iter().position(|(line, _)| line.number != 1) {
                    Some(oldest) => drop(self.kept.remove(oldest)),
                    None if !self.kept.is_empty() => self.kept.clear(),
                    None if self.running.images.len() > 1 => self.running.forget_start(),
                    None => return,
                }
            }
        }
    }

    /// Drops the image whose neighbours are nearest each other, and tells whether there was one.
    fn thin(&mut self) -> bool {
        let mut gaps = Vec::new();
        for line in self.lines() {
            // The running line's latest is where its start can move to.
            let end = (line.number != self.running.number).then_some(line.end);
            let frames: Vec<_> = line.images.iter().map(|image| image.frame()).chain(end).collect();
            let spans = frames.windows(3).map(|three| three[2] - three[0]);
            gaps.extend(spans.zip(line.images.iter().skip(1)));
        }
        let Some((_, spare)) = gaps.into_iter().min_by_key(|(gap, _)| *gap) else { return false };
        let spare = spare.clone();
        for line in self.kept.iter_mut().map(|(line, _)| line).chain([&mut self.running]) {
            let first = line.start();
            line.images.retain(|image| image.frame() == first || !Arc::ptr_eq(image, &spare));
        }
        true
    }
}
