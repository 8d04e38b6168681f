//! How Python's `Tick` and `Group` act.

use pyo3::prelude::*;
use theatrum::geo::{Angle, Length, Speed, TurnRate};
use theatrum::{Fault, Value};
use theatrum_core::value;

use crate::acts::Act;
use crate::arrays::numbers_of;
use crate::behaviour::Parcel;
use crate::errors::Outcome;
use crate::loan::Loan;
use crate::values::{self, Handle, Rows};

#[pyclass(module = "theatrum._native", frozen)]
pub struct Hands(pub Loan);

#[pymethods]
impl Hands {
    fn act(&self, act: &Bound<'_, PyAny>) -> Outcome<Option<Handle>> {
        let act = read_act(&values::to_value(act)?)?;
        Ok(self.0.act(|actor| actor.act(act))?.map(Handle))
    }

    /// Has these members of a group each do their row's act.
    fn act_each(&self, members: Vec<usize>, acts: &Bound<'_, PyAny>) -> Outcome {
        let mut rows = Rows::read(acts)?;
        let acts = members.into_iter().map(|row| Ok((row, read_act(rows.take(row))?)));
        self.defer(acts.collect::<Result<_, Fault>>()?)
    }

    /// The same as `act_each` for steering, which is asked for in every frame.
    fn steer_each(&self, rows: &Bound<'_, PyAny>, given: [bool; 3]) -> Outcome {
        let numbers = numbers_of(rows, "steering")?;
        let steer = |row: &[f64; 3]| {
            let [heading, speed, alt] = [0, 1, 2].map(|index| given[index].then_some(row[index]));
            Act::Steer {
                heading: heading.map(Angle),
                speed: speed.map(Speed),
                alt: alt.map(Length),
            }
        };
        self.defer(numbers.as_chunks().0.iter().map(steer).enumerate().collect())
    }

    fn drive_each(&self, rows: &Bound<'_, PyAny>) -> Outcome {
        let numbers = numbers_of(rows, "drive")?;
        let drive = |&[speed, rate]: &[f64; 2]| Act::Drive {
            speed: Speed(speed),
            turn_rate: TurnRate(rate),
        };
        self.defer(numbers.as_chunks().0.iter().map(drive).enumerate().collect())
    }

    fn state(&self) -> Outcome<Parcel> {
        self.0.act(|actor| Ok(Parcel(actor.memory().state.clone())))
    }

    fn random(&self, purpose: &str) -> Outcome<u64> {
        self.0.act(|actor| Ok(actor.random(purpose)))
    }
}

impl Hands {
    fn defer(&self, acts: Vec<(usize, Act)>) -> Outcome {
        self.0.act(|actor| {
            acts.into_iter().for_each(|(row, act)| actor.defer(row, act));
            Ok(())
        })
    }
}

fn read_act(act: &Value) -> Result<Act, Fault> {
    // The first step is the act's own name, which the user did not write.
    value::read(act).map_err(|fault| {
        let path = fault.path().iter().skip(1).cloned().collect();
        fault.at(path)
    })
}
