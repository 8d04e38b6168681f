//! A study's rows as CSV.

use std::io::{self, Write};

use theatrum_record::as_text;

use super::{Outcome, Runner};

pub(super) fn headings(runner: &Runner) -> Vec<String> {
    let own = |names: &[&str]| names.iter().map(|name| (*name).to_owned()).collect();
    [
        own(&["seed"]),
        runner.design.keys.clone(),
        own(&["state_hash", "error"]),
        runner.measures.clone(),
    ]
    .concat()
}

pub(super) fn cells(runner: &Runner, outcome: &Outcome) -> Vec<String> {
    let seed = outcome.seed.or(runner.design.seed_of(outcome.run));
    let measure = |index| outcome.measure(index).map(|value| value.to_string()).unwrap_or_default();
    [
        vec![seed.map(|seed| seed.to_string()).unwrap_or_default()],
        runner.design.case_of(outcome.run).values.clone(),
        vec![outcome.state_hash.clone(), outcome.error.clone()],
        (0..runner.measures.len()).map(measure).collect(),
    ]
    .concat()
}

pub(super) fn write(runner: &Runner, outcomes: &[Outcome], out: &mut dyn Write) -> io::Result<()> {
    let mut csv = csv::Writer::from_writer(out);
    for row in [headings(runner)].into_iter().chain(outcomes.iter().map(|run| cells(runner, run))) {
        let guarded = |cell: &String| match cell.parse::<f64>() {
            Ok(number) if number.is_finite() => cell.clone(),
            _ => as_text(cell).into_owned(),
        };
        csv.write_record(row.iter().map(guarded))?;
    }
    csv.flush()
}

impl Runner {
    /// The headings of the CSV, and then its rows.
    pub fn table(&self, outcomes: &[Outcome]) -> Vec<Vec<String>> {
        [headings(self)].into_iter().chain(outcomes.iter().map(|run| cells(self, run))).collect()
    }
}
