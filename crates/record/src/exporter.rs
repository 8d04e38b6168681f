//! What the writers of other programs' formats have in common.

use std::io;

use jiff::{SignedDuration, Timestamp};
use theatrum_core::{Event, EventKind, Object, World, WorldView};

use crate::tracks::next_sample;

pub(crate) const DESTROYED: EventKind = EventKind::new("destroyed");

/// Writes a recording as another program's file. It is shown the first frame, and then each later
/// frame after that frame's events.
pub(crate) trait Exporter {
    fn sample(&mut self, world: &World) -> io::Result<()>;

    /// Takes in the events of the frame that started at `time`, and has just run.
    fn log(&mut self, events: &[Event], time: f64, world: &World) -> io::Result<()>;

    /// Ends the file, with the world at its last frame.
    fn finish(self, world: &World) -> io::Result<()>;
}

/// Those that the next frame removes. A playback knows its events ahead, so a track can end where
/// its object did, and not at the sample before.
pub(crate) fn leaving(world: &World) -> impl Iterator<Item = Object<'_>> {
    let removals = world.pending_events().iter().filter(|event| event.kind == EventKind::REMOVED);
    removals.filter_map(|event| world.get(event.object))
}

/// Picks the first frame at or after each multiple of a period.
pub(crate) struct Cadence {
    every: f64,
    next_frame: u64,
}

impl Cadence {
    pub fn new(every: f64) -> Self {
        Self { every, next_frame: 0 }
    }

    /// It is true once for each such frame.
    pub fn is_due(&mut self, world: &WorldView) -> bool {
        let is_due = world.frame() >= self.next_frame;
        if is_due {
            self.next_frame = next_sample(world, self.every);
        }
        is_due
    }
}

/// These would bury the rest on a map or a timeline.
const ROUTINE: [&str; 11] = [
    "created",
    "removed",
    "detected",
    "lost",
    "task-started",
    "task-completed",
    "task-suspended",
    "task-resumed",
    "lead-passed",
    "refused",
    "warning",
];

pub(crate) fn is_notable(event: &Event) -> bool {
    !ROUTINE.contains(&event.kind.name())
}

/// Such as `Tank 1 damaged by Tank 2: slight`.
pub(crate) fn sentence(event: &Event, world: &WorldView) -> String {
    let preposition = match event.kind.name() {
        "destroyed" | "damaged" | "resupplied" => "by",
        "fired" => "at",
        "detonated" | "embarked" => "on",
        "disembarked" => "from",
        _ => "with",
    };
    let other = event.other.and_then(|other| world.name_of(other));
    let words = [
        world.name_of(event.object),
        (event.kind != EventKind::COMMENT).then(|| event.kind.name()),
        event.task,
        other.map(|_| preposition),
        other,
    ];
    let start = words.into_iter().flatten().collect::<Vec<_>>().join(" ");
    let clauses = [start.as_str(), event.reason.as_deref().unwrap_or_default()];
    clauses.into_iter().filter(|clause| !clause.is_empty()).collect::<Vec<_>>().join(": ")
}

/// To the millisecond, and no further than the calendar goes.
pub(crate) fn moment(start: Timestamp, seconds: f64) -> Timestamp {
    let later = SignedDuration::from_millis((seconds * 1e3).round() as i64);
    start.saturating_add(later).unwrap_or(start)
}
