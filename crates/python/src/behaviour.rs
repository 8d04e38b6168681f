//! A Python behaviour that acts for one object at a time.

use std::sync::Arc;

use pyo3::prelude::*;
use serde::{Deserialize, Serialize};
use theatrum::{Behaviour, Fault, Fired, Init, Message, Reply, Tick, Value};

use crate::acts::{Acting, Letter, Memory};
use crate::errors::{Failure, Outcome, carry};
use crate::loan;
use crate::values::{self, Handle};

/// An instance of the user's class, within a `Runner` of theatrum/_runner.py.
#[derive(Deserialize)]
#[serde(try_from = "()")]
pub struct Script {
    pub name: String,
    /// Equal for behaviours of one name with the same settings.
    pub signature: Arc<str>,
    pub runner: Py<PyAny>,
    pub traits: Traits,
}

/// What the class declares.
#[derive(Deserialize)]
pub struct Traits {
    pub state: Value,
    pub period: f64,
    /// The optional methods that it has.
    hooks: Vec<String>,
}

impl TryFrom<()> for Script {
    type Error = &'static str;

    fn try_from((): ()) -> Result<Self, Self::Error> {
        Err("a script is made by its class")
    }
}

impl Script {
    pub fn new(name: &str, factory: &Py<PyAny>, settings: &Value) -> Result<Self, Fault> {
        loan::call(|py| {
            let make = || -> Outcome<_> {
                let runner = factory.bind(py).call1((values::plain(py, settings)?,))?;
                Ok((values::read(&runner.getattr("traits")?)?, runner.unbind()))
            };
            let blame = |Failure(error)| carry(py, &format!("the behaviour {name:?}"), None, error);
            let (traits, runner) = make().map_err(blame)?;
            let signature = format!("{name} {settings}").into();
            Ok(Self { name: name.to_owned(), signature, runner, traits })
        })
    }

    fn has(&self, hook: &str) -> bool {
        self.traits.hooks.iter().any(|known| known == hook)
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct Scripted {
    memory: Memory,
    has_started: bool,
    inbox: Vec<Value>,
}

impl Scripted {
    fn call(&mut self, script: &Script, method: &str, details: &[Value], object: &mut Tick<'_>) {
        if !std::mem::replace(&mut self.has_started, true) && script.has("start") {
            self.call(script, "start", &[], object);
        }
        let (me, world) = (object.me(), object.world());
        let mut actor = Acting::new(object, &mut self.memory);
        let state = loan::call_for(
            ("behaviour", &script.name),
            (me, world),
            Some(&mut actor),
            |py, view| {
                let details = details.iter().map(|detail| Parcel(detail.clone()));
                let arguments = (method, view, Handle(me.handle()), Vec::from_iter(details));
                let state = script.runner.bind(py).call1(arguments)?;
                let read = || values::convert(&state, 0).map_err(|fault| fault.under("state"));
                Ok((!state.is_none()).then(read).transpose()?)
            },
        );
        if let Some(state) = state.flatten() {
            self.memory.state = state;
        }
    }
}

/// Data that may hold objects, and so is opened by one who has their world.
#[pyclass(module = "theatrum._native", frozen)]
pub struct Parcel(pub Value);

#[pymethods]
impl Parcel {
    fn open<'py>(&self, wrap: &Bound<'py, PyAny>, frozen: bool) -> PyResult<Bound<'py, PyAny>> {
        values::Form { wrap: Some(wrap), is_frozen: frozen }.give(wrap.py(), &self.0)
    }
}

impl Behaviour for Scripted {
    type Settings = Script;
    const SERIAL: bool = true;

    fn init(&mut self, script: &Script, object: &mut Init<'_>) -> Result<(), Fault> {
        self.memory.state = script.traits.state.clone();
        if script.traits.period > 0.0 {
            object.every(script.traits.period);
        }
        if script.has("before_physics") || script.has("after_physics") {
            object.on_physics();
        }
        Ok(())
    }

    fn tick(&mut self, script: &Script, object: &mut Tick<'_>) {
        for message in std::mem::take(&mut self.inbox) {
            self.call(script, "receive", &[message], object);
        }
        self.call(script, "tick", &[], object);
    }

    fn watch_fired(&mut self, script: &Script, fired: Fired, object: &mut Tick<'_>) {
        if let Some((name, _)) = self.memory.watches.iter().find(|(_, watch)| fired.is(watch)) {
            let details = [name.as_str().into(), theatrum::json!(fired.object())];
            object.wake();
            self.call(script, "watch_fired", &details, object);
        }
    }

    fn before_physics(&mut self, script: &Script, object: &mut Tick<'_>) {
        if script.has("before_physics") {
            self.call(script, "before_physics", &[], object);
        }
    }

    fn after_physics(&mut self, script: &Script, object: &mut Tick<'_>) {
        if script.has("after_physics") {
            self.call(script, "after_physics", &[], object);
        }
    }

    fn receive(&mut self, script: &Script, message: &Message<'_>) -> Result<Reply, Fault> {
        let letter = message.body::<Letter>().filter(|_| script.has("receive"));
        self.inbox.extend(letter.map(|letter| letter.0.clone()));
        Ok(if letter.is_some() { Reply::Taken } else { Reply::Ignored })
    }
}
