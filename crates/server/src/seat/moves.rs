//! Gathering a viewer's inputs into one change a frame.

use theatrum_core::Fault;
use theatrum_core::value::{Table, Value, json};

/// Each with its lower stop. The upper is 1.
const AXES: [(&str, f64); 7] = [
    ("pitch", -1.0),
    ("roll", -1.0),
    ("yaw", -1.0),
    ("trim", -1.0),
    ("throttle", 0.0),
    ("brake", 0.0),
    ("flaps", 0.0),
];
const SWITCHES: [&str; 3] = ["gear", "fire", "release"];

pub(super) struct Moves {
    waiting: Table,
    given: Table,
    /// A pull of the trigger that ends between two frames still lasts for one.
    is_trigger_pulled: bool,
}

impl Moves {
    /// The first centres the stick, which a rewind may have left anywhere.
    pub fn new() -> Self {
        let at_rest = ["pitch", "roll", "yaw", "brake"].map(|key| (key.into(), json!(0.0)));
        let waiting = at_rest.into_iter().chain([("fire".into(), json!(false))]).collect();
        Self { waiting, given: Table::new(), is_trigger_pulled: false }
    }

    /// A faulty one is refused whole, so that it cannot spoil those that wait with it.
    pub fn add(&mut self, controls: Table) -> Result<(), Fault> {
        let checked = controls.into_iter().map(|(key, value)| Ok((check(&key, &value)?, key)));
        for (value, key) in checked.collect::<Result<Vec<_>, Fault>>()? {
            self.is_trigger_pulled |= key == "fire" && value == true;
            if key != "release" || value == true {
                self.waiting.insert(key, value);
            }
        }
        Ok(())
    }

    /// What has changed since the last frame, if anything has.
    pub fn take(&mut self) -> Option<Table> {
        let mut changes = std::mem::take(&mut self.waiting);
        if std::mem::take(&mut self.is_trigger_pulled) {
            self.waiting
                .extend(changes.insert("fire".into(), json!(true)).map(|it| ("fire".into(), it)));
        }
        changes.retain(|key, value| key == "release" || self.given.get(key) != Some(value));
        self.given.extend(changes.clone());
        Some(changes).filter(|changes| !changes.is_empty())
    }
}

fn check(key: &str, value: &Value) -> Result<Value, Fault> {
    let (fitting, remedy) = match AXES.iter().find(|(name, _)| *name == key) {
        Some((_, least)) => {
            let position = value.as_f64().filter(|position| (*least..=1.0).contains(position));
            (position.map(Value::from), format!("give a number from {least} to 1"))
        }
        None if SWITCHES.contains(&key) => {
            (value.as_bool().map(Value::from), "give true or false".into())
        }
        None => {
            let known = AXES.iter().map(|(name, _)| *name).chain(SWITCHES);
            return Err(Fault::unknown("control", key, known));
        }
    };
    fitting.ok_or_else(|| Fault::new(format!("{key:?} cannot be {value}"), remedy))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_frame_gets_only_the_last_of_what_has_changed() {
        let mut moves = Moves::new();
        moves.take();
        let mut frame = |inputs: &[Value]| {
            inputs.iter().for_each(|it| moves.add(it.as_object().unwrap().clone()).unwrap());
            Value::from(moves.take())
        };
        let inputs = [json!({ "pitch": 1, "roll": 0 }), json!({ "pitch": 0.5, "gear": false })];
        assert_eq!(frame(&inputs), json!({ "pitch": 0.5, "gear": false }));
        assert_eq!(frame(&inputs), Value::Null);
        for _ in 0..2 {
            assert_eq!(frame(&[json!({ "release": true })]), json!({ "release": true }));
        }
        assert_eq!(frame(&[]), Value::Null);
    }
}
