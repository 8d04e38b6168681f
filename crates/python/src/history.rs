//! Tracks and events as columns, for data frames.

use std::sync::{Arc, Mutex};

use pyo3::prelude::*;
use pyo3::types::PyBytes;
use theatrum::{Damage, Event, Uuid, WorldView};
use theatrum_record::{Pose, is_tracked, next_sample, rounded};

use crate::arrays::to_bytes;
use crate::lock;

type Label = (String, String, &'static str);
type EventRow = (f64, &'static str, String, Option<String>, Option<&'static str>, Option<String>);

#[derive(Default)]
pub struct Log {
    every: Option<f64>,
    next_frame: u64,
    /// Time, the pose's seven, and the row's place in `labels` and `DAMAGES`.
    numbers: Vec<f64>,
    /// UUIDs, names and forces.
    labels: Vec<(Uuid, String, &'static str)>,
    /// The label that each slot last had.
    label_of_slot: Vec<usize>,
    events: Vec<EventRow>,
}

const DAMAGES: [Damage; 4] = [Damage::None, Damage::Slight, Damage::Moderate, Damage::Destroyed];

impl Log {
    pub fn sample(&mut self, world: &WorldView) {
        let Some(every) = self.every.filter(|_| world.frame() >= self.next_frame) else { return };
        self.next_frame = next_sample(world, every);
        let time = rounded(world.time(), 6);
        for object in world.objects().filter(|object| is_tracked(*object)) {
            let (slot, uuid) = (object.handle().slot(), object.identity().uuid());
            self.label_of_slot.resize(self.label_of_slot.len().max(slot + 1), usize::MAX);
            let label = &mut self.label_of_slot[slot];
            if self.labels.get(*label).is_none_or(|it| it.0 != uuid || it.1 != object.name()) {
                *label = self.labels.len();
                self.labels.push((uuid, object.name().to_owned(), object.force().name()));
            }
            let Pose { lat, lon, alt, heading, pitch, roll, speed } = object.kinematics().into();
            let damage = DAMAGES.iter().position(|damage| object.get() == Some(damage));
            self.numbers.extend([time, lat, lon, alt, heading, pitch, roll, speed]);
            self.numbers.extend([*label as f64, damage.unwrap_or(0) as f64]);
        }
    }

    pub fn note(&mut self, events: &[Event], time: f64, world: &WorldView) {
        let name = |object| world.name_of(object).map(str::to_owned);
        self.events.extend(events.iter().map(|event| {
            let (object, other) =
                (name(event.object).unwrap_or_default(), event.other.and_then(name));
            let reason = event.reason.as_deref().map(str::to_owned);
            (rounded(time, 6), event.kind.name(), object, other, event.task, reason)
        }));
    }
}

/// Grows for as long as it is held.
#[pyclass(module = "theatrum._native", frozen)]
pub struct History(pub Arc<Mutex<Log>>);

impl History {
    pub fn new(every: Option<f64>) -> Self {
        Self(Arc::new(Mutex::new(Log { every, ..Log::default() })))
    }
}

#[pymethods]
impl History {
    fn tracks<'py>(
        &self,
        py: Python<'py>,
    ) -> PyResult<(Bound<'py, PyBytes>, Vec<Label>, [&'static str; 4])> {
        let log = lock(&self.0);
        let labels =
            log.labels.iter().map(|(id, name, force)| (id.to_string(), name.clone(), *force));
        let numbers = to_bytes(py, &log.numbers, f64::to_ne_bytes)?;
        Ok((numbers, labels.collect(), DAMAGES.map(Damage::name)))
    }

    fn events(&self) -> Vec<EventRow> {
        lock(&self.0).events.clone()
    }
}
