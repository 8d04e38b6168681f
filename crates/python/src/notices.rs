//! What subscriptions and watches have to tell. Python is told once the frame is over, so that its
//! callbacks can use the whole simulation.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use pyo3::prelude::*;
use theatrum::geo::Geodetic;
use theatrum::{Event, Handle, Value, json};

use crate::behaviour::Parcel;
use crate::lock;

pub enum Notice {
    /// For the subscription with this number.
    News(u64, Value),
    /// From a predicate, for the object with this name.
    Exception(String, PyErr),
}

impl Notice {
    /// Gives news, and raises an exception.
    pub fn open(self, py: Python<'_>) -> PyResult<(u64, Parcel)> {
        match self {
            Self::News(number, news) => Ok((number, Parcel(news))),
            Self::Exception(object, exception) => {
                exception.add_note(py, format!("It was raised by a predicate, for {object:?}."))?;
                Err(exception)
            }
        }
    }
}

#[derive(Clone, Default)]
pub struct Notices(Arc<Mutex<VecDeque<Notice>>>);

impl Notices {
    pub fn push(&self, notice: Notice) {
        lock(&self.0).push_back(notice);
    }

    pub fn is_empty(&self) -> bool {
        lock(&self.0).is_empty()
    }

    pub fn has_exception(&self) -> bool {
        matches!(lock(&self.0).back(), Some(Notice::Exception(..)))
    }

    pub fn next(&self) -> Option<Notice> {
        lock(&self.0).pop_front()
    }

    pub fn take_exception(&self) -> Option<Notice> {
        lock(&self.0).pop_back_if(|notice| matches!(notice, Notice::Exception(..)))
    }
}

/// Ends when it is dropped.
#[pyclass(module = "theatrum._native", frozen)]
pub struct Subscription {
    pub _life: theatrum::Subscription,
}

/// The fields of Python's `Event`.
pub fn describe(event: &Event, time: f64) -> Value {
    let object = Some(event.object).filter(|object| *object != Handle::NOBODY);
    let at = event.position().map(Geodetic::from_geocentric);
    let at = at.map(|place| json!({ "lat": place.at.lat, "lon": place.at.lon, "alt": place.alt }));
    json!([time, event.kind.name(), object, event.other, event.task, event.reason, at])
}
