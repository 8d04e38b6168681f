//! Calls on the RTI, counted, and with what their failures mean.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use theatrum_rti::{Api, Callback, Failure, Instance, Rti, Value};

use super::{Counts, Log, Tag};
use crate::dis::Rejection;
use crate::dis::pdu::Timestamp;
use crate::hla::rpr::{Class, classes};

/// It resigns when it is dropped.
pub(super) struct Ambassador {
    rti: Box<dyn Rti>,
    tag: String,
    pub log: Log,
    pub pulse: Arc<AtomicU64>,
    /// Once the RTI has gone, it is not called again.
    pub loss: Option<String>,
}

impl Ambassador {
    /// For one that has joined.
    pub fn new(rti: Box<dyn Rti>) -> Self {
        let log = Log { counts: vec![Counts::default(); classes().len()], ..Log::default() };
        Self { rti, tag: String::new(), log, pulse: Arc::default(), loss: None }
    }

    pub fn api(&self) -> Api {
        self.rti.api()
    }

    /// Sets the tag of what follows.
    pub fn date(&mut self, stamp: Timestamp, has_mark: bool) {
        self.tag = Tag::write(stamp, has_mark);
    }

    pub fn call<T>(
        &mut self,
        service: impl FnOnce(&mut dyn Rti, &str) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        if let Some(loss) = &self.loss {
            return Err(Failure::NoConnection(loss.clone()));
        }
        let outcome = service(&mut *self.rti, &self.tag);
        self.pulse.fetch_add(1, Ordering::Relaxed);
        if let Err(failure @ Failure::NoConnection(_)) = &outcome {
            self.loss = Some(failure.to_string());
        }
        outcome
    }

    /// For a service whose refusal the user should know of.
    fn insist<T>(
        &mut self,
        service: impl FnOnce(&mut dyn Rti, &str) -> Result<T, Failure>,
    ) -> Option<T> {
        let outcome = self.call(service);
        if let Some(failure) = outcome.as_ref().err().filter(|_| self.loss.is_none()) {
            // Its words may name the object, and one example is enough.
            if !std::mem::replace(&mut self.log.has_been_refused, true) {
                self.log.warn(format!("the RTI has refused a call: {failure}"));
            }
            self.log.reject(Rejection::Unsent);
        }
        outcome.ok()
    }

    pub fn register(&mut self, class: &Class) -> Option<(Instance, String)> {
        let registered = self.insist(|rti, _| rti.register(class.number))?;
        self.log.counts[class.number].objects[1] += 1;
        Some(registered)
    }

    /// Tells whether the RTI took them.
    pub fn update(&mut self, class: &Class, object: Instance, values: &[Value]) -> bool {
        let is_taken = self.insist(|rti, tag| rti.update(object, values, tag)).is_some();
        self.log.counts[class.number].messages[1] += u64::from(is_taken);
        is_taken
    }

    pub fn delete(&mut self, class: &Class, object: Instance) {
        self.insist(|rti, _| rti.delete(object));
        self.log.counts[class.number].objects[1] -= 1;
    }

    pub fn send(&mut self, class: &Class, values: &[Value]) {
        let is_taken = self.insist(|rti, tag| rti.send(class.number, values, tag)).is_some();
        self.log.counts[class.number].messages[1] += u64::from(is_taken);
    }

    /// It is no fault if the object has just gone.
    pub fn request(&mut self, object: Instance) {
        drop(self.call(|rti, _| rti.request(object)));
    }

    pub fn next_callback(&mut self) -> Option<Callback> {
        self.call(|rti, _| rti.next_callback()).ok()?
    }
}

impl Drop for Ambassador {
    fn drop(&mut self) {
        if self.loss.is_none() {
            self.rti.resign();
        }
    }
}
