//! Which runs a study has: each case, on each seed.

use std::collections::BTreeSet;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use theatrum_core::Fault;
use theatrum_core::value::same_key;
use theatrum_data::Diagnostic;
use theatrum_data::import::{Cases, read_cases};
use theatrum_geo::Seconds;

const MOST_RUNS: usize = 1_000_000;

/// What the user asks for.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Plan {
    /// A file, or an address.
    pub scenario: PathBuf,
    /// With none, each case is run once.
    pub seeds: Vec<u64>,
    /// Keys, each with its values. All their combinations are run.
    pub vary: Vec<(String, Vec<String>)>,
    /// A CSV file of cases, each of which is combined with those.
    pub cases_file: Option<PathBuf>,
    /// Or else the headings and rows of such a table.
    pub cases: Vec<Vec<String>>,
    /// In place of the scenario's.
    pub duration: Option<Seconds>,
}

/// Runs are numbered from 0, case by case.
#[derive(Clone, Serialize, Deserialize)]
pub struct Design {
    pub(super) scenario: PathBuf,
    pub(super) keys: Vec<String>,
    pub(super) cases: Vec<Case>,
    pub(super) seeds: Vec<u64>,
    pub(super) duration: Option<f64>,
    #[serde(skip)]
    pub(super) cases_file: Option<PathBuf>,
    /// The keys that are not a table's.
    #[serde(skip)]
    varied: Vec<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Case {
    /// One for each key. An empty one leaves the scenario's own.
    pub values: Vec<String>,
    pub seed: Option<u64>,
}

impl Design {
    /// Lays out the runs.
    pub fn of(plan: Plan) -> Result<Self, Diagnostic> {
        let Plan { scenario, seeds, vary, cases_file, cases, duration } = plan;
        let duration = duration.map(|Seconds(seconds)| seconds);
        if duration.is_some_and(|seconds| !(0.0..=1e9).contains(&seconds)) {
            let remedy = "give a time from 0 to a billion seconds";
            return Err(Fault::new("the study's duration is out of range", remedy).into());
        }
        let Cases { mut keys, mut rows } = match (&cases_file, cases.split_first()) {
            (Some(file), _) => read_cases(file)?,
            (None, Some((keys, rows))) => Cases { keys: keys.clone(), rows: rows.to_vec() },
            (None, None) => Cases { keys: Vec::new(), rows: vec![Vec::new()] },
        };
        let counts = vary.iter().map(|(_, values)| values.len());
        match counts.chain([seeds.len().max(1)]).try_fold(rows.len(), usize::checked_mul) {
            Some(0) => {
                return Err(Fault::new("the study has no runs", "give each key a value").into());
            }
            Some(..=MOST_RUNS) if rows.iter().all(|row| row.len() == keys.len()) => {}
            Some(..=MOST_RUNS) => {
                return Err(
                    Fault::new("the cases differ in their keys", "give all the same").into()
                );
            }
            _ => return Err(too_many().into()),
        }
        let varied = vary.iter().map(|(key, _)| key.clone()).collect();
        for (key, values) in vary {
            keys.push(key);
            let combined = |row: &Vec<String>| {
                values
                    .iter()
                    .map(|value| [&row[..], std::slice::from_ref(value)].concat())
                    .collect::<Vec<_>>()
            };
            rows = rows.iter().flat_map(combined).collect();
        }

        let seed_column = keys.iter().position(|key| same_key(key, "seed"));
        if seed_column.is_some() && !seeds.is_empty() {
            return Err(Fault::new(
                "both the cases and the study give seeds",
                "leave out one of the two",
            )
            .into());
        }
        seed_column.into_iter().for_each(|column| drop(keys.remove(column)));
        let case = |mut values: Vec<String>| {
            let written =
                seed_column.map(|column| values.remove(column)).filter(|seed| !seed.is_empty());
            Ok(Case { seed: written.as_deref().map(read_seed).transpose()?, values })
        };
        let cases = rows.into_iter().map(case).collect::<Result<_, Fault>>()?;
        Ok(Self { scenario, keys, cases, seeds, duration, cases_file, varied })
    }

    pub(super) fn runs_in_case(&self) -> usize {
        self.seeds.len().max(1)
    }

    /// How many there are.
    pub fn runs(&self) -> usize {
        self.cases.len() * self.runs_in_case()
    }

    pub(super) fn case_of(&self, run: usize) -> &Case {
        &self.cases[run / self.runs_in_case()]
    }

    /// With none, the scenario's is used.
    pub(super) fn seed_of(&self, run: usize) -> Option<u64> {
        self.seeds.get(run % self.runs_in_case()).copied().or(self.case_of(run).seed)
    }

    /// As `--set` takes them.
    pub(super) fn changes_of(&self, run: usize) -> impl Iterator<Item = String> {
        let given = self.keys.iter().zip(&self.case_of(run).values);
        given.filter(|(_, value)| !value.is_empty()).map(|(key, value)| format!("{key}={value}"))
    }

    /// A run's changes are made as if by `--set`. This blames the flag that gave them.
    pub(super) fn blame_flag(&self, run: usize, fault: Diagnostic) -> Diagnostic {
        let Some(blamed) = fault.file().and_then(|file| file.strip_prefix("--set ")) else {
            return fault;
        };
        let mut given = self.keys.iter().zip(&self.case_of(run).values);
        let found = given
            .find(|(key, value)| format!("{key}={value}").replace(char::is_control, " ") == blamed);
        let words = match (found, &self.cases_file) {
            (None, _) => return fault,
            (Some((key, _)), _) if self.varied.contains(key) => format!("--vary {blamed}"),
            (_, Some(file)) => format!("--cases {}, {blamed}", file.display()),
            (_, None) => format!("the case {blamed}"),
        };
        fault.in_file(words)
    }

    pub(super) fn cases_that_set(&self, key: usize) -> impl Iterator<Item = usize> {
        (0..self.cases.len()).filter(move |case| !self.cases[*case].values[key].is_empty())
    }

    /// Each has a value that does not start as a number does, and that no earlier case has.
    pub(super) fn cases_with_new_words(&self) -> impl Iterator<Item = usize> {
        let mut seen = BTreeSet::new();
        (0..self.cases.len()).filter(move |case| {
            let is_word = |value: &&String| {
                value.split(' ').next().is_none_or(|first| first.parse::<f64>().is_err())
            };
            let words = self.cases[*case].values.iter().filter(is_word);
            words.filter(|word| seen.insert(*word)).count() > 0
        })
    }
}

fn too_many() -> Fault {
    Fault::new("the study is past the limit of a million runs", "split it, or vary less")
}

fn read_seed(text: &str) -> Result<u64, Fault> {
    let remedy = "write whole numbers from 0, such as 1-100 or 1,5,9";
    // A data frame writes its numbers so, if their column has a gap.
    let digits = text.trim().strip_suffix(".0").unwrap_or(text.trim());
    digits.parse().map_err(|_| Fault::new(format!("{text:?} is not a seed"), remedy))
}

/// Reads `1-100` or `1,5,20-29`.
pub fn read_seeds(text: &str) -> Result<Vec<u64>, Fault> {
    let mut seeds = Vec::new();
    for part in text.split(',') {
        let (first, last) =
            part.split_once(['-', '–']).or(part.split_once("..")).unwrap_or((part, part));
        let (first, last) = (read_seed(first)?, read_seed(last)?);
        if last < first {
            return Err(Fault::new(format!("{part:?} holds no seeds"), "write the lesser first"));
        } else if last - first >= (MOST_RUNS - seeds.len()) as u64 {
            return Err(too_many());
        }
        seeds.extend(first..=last);
    }
    Ok(seeds)
}

/// Reads `KEY=A,B`. A comma in quotes, brackets or braces belongs to its value.
pub fn read_variation(text: &str) -> Result<(String, Vec<String>), Fault> {
    let (mut pieces, mut quote, mut depth) = (vec![String::new()], None, 0);
    for letter in text.chars() {
        let is_key = pieces.len() == 1;
        let piece = pieces.last_mut().expect("there is a first");
        // An apostrophe within a word opens nothing.
        let is_at_start = !piece.ends_with(char::is_alphanumeric);
        match (letter, quote) {
            ('"' | '\'', None) if is_at_start => quote = Some(letter),
            (_, Some(opened)) if letter == opened => quote = None,
            ('[' | '{', None) => depth += 1,
            (']' | '}', None) => depth -= 1,
            (_, None) if depth == 0 && letter == if is_key { '=' } else { ',' } => {
                pieces.push(String::new());
                continue;
            }
            _ => {}
        }
        piece.push(letter);
    }
    let mut pieces: Vec<String> = pieces.iter().map(|piece| piece.trim().into()).collect();
    if pieces.len() < 2 || pieces.iter().any(String::is_empty) || quote.is_some() || depth != 0 {
        return Err(Fault::new(
            "this is not a key and its values",
            "write KEY=A,B, such as speed=5,10,15",
        ));
    }
    Ok((pieces.remove(0), pieces))
}
