//! A study's report: one HTML file, with no script and nothing from elsewhere.

use std::collections::BTreeMap;

use super::plot::{self, Group};
use super::statistics::{Sample, figure, is_share};
use super::{Outcome, Runner, table};

const STYLE: &str = include_str!("report.css");
/// A key with more values than this is plotted as numbers, if it can be.
const MOST_GROUPS: usize = 12;
/// The CSV has the rest.
const MOST_CASES: usize = 200;
const MOST_RUNS: usize = 1000;

pub(super) fn escaped(text: &str) -> String {
    let marks = [('&', "&amp;"), ('<', "&lt;"), ('>', "&gt;"), ('"', "&quot;"), ('\'', "&#39;")];
    marks.iter().fold(text.to_owned(), |text, (mark, entity)| text.replace(*mark, entity))
}

fn row(tag: &str, cells: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let cell = |text: &str| format!("<{tag}>{}</{tag}>", escaped(text));
    cells.into_iter().map(|text| cell(text.as_ref())).collect()
}

fn grid(headings: &str, rows: impl Iterator<Item = String>) -> String {
    let rows: String = rows.map(|cells| format!("<tr>{cells}</tr>\n")).collect();
    format!(
        "<div class=table><table><thead><tr>{headings}</tr></thead><tbody>\n{rows}</tbody></table></div>"
    )
}

pub(super) fn page(title: &str, runner: &Runner, outcomes: &[Outcome]) -> String {
    let design = &runner.design;
    let failed = outcomes.iter().filter(|run| !run.error.is_empty()).count();
    let counted =
        |count: usize, noun: &str| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
    let mut body = format!(
        "<h1>{}</h1><p class=lead>{} of <code>{}</code>: {} on {}. {}</p>",
        escaped(title),
        counted(outcomes.len(), "run"),
        escaped(&design.scenario.display().to_string()),
        counted(design.cases.len(), "case"),
        counted(design.runs_in_case(), "seed"),
        if failed == 0 {
            "None failed.".into()
        } else {
            format!("<strong>{failed} failed</strong>, and count in no figure.")
        },
    );
    body += if runner.measures.is_empty() {
        "<p>The scenario has no <code>[measures]</code>, so there is nothing to plot.</p>"
    } else {
        "<p>Each grey dot is a run. A bar is the 95% confidence interval of a mean across seeds. In a plot, \
         each seed is first averaged over the other keys. A run in which a measure has no value is left out of it.</p>"
    };
    body.extend((0..runner.measures.len()).map(|index| section(index, runner, outcomes)));
    body += &runs(runner, outcomes);
    format!(
        "<!doctype html>\n<html lang=en><meta charset=utf-8><meta name=viewport content='width=device-width'>\
         <meta name=generator content='Theatrum {}'><title>{} · a study</title>\n<style>{STYLE}</style>\n<main>{body}</main></html>\n",
        env!("CARGO_PKG_VERSION"),
        escaped(title),
    )
}

fn section(index: usize, runner: &Runner, outcomes: &[Outcome]) -> String {
    let (design, name) = (&runner.design, &runner.measures[index]);
    let all: Vec<f64> = outcomes.iter().filter_map(|run| run.measure(index)).collect();
    let heading = format!("<h2>{}</h2>", escaped(name));
    if all.is_empty() {
        return heading + "<p>It has no value in any run.</p>";
    }
    let is_share = is_share(all.iter().copied());
    // Runs on one seed are not independent, so each seed counts once, with its mean.
    let sample_of = |runs: &mut dyn Iterator<Item = &Outcome>| {
        let mut by_seed = BTreeMap::<usize, Vec<f64>>::new();
        for (run, value) in runs.filter_map(|run| Some((run.run, run.measure(index)?))) {
            let seed = if design.runs_in_case() > 1 { run % design.runs_in_case() } else { run };
            by_seed.entry(seed).or_default().push(value);
        }
        let means = by_seed.values().map(|values| values.iter().sum::<f64>() / values.len() as f64);
        Sample::of(means).map(|sample| if is_share { sample.as_share() } else { sample })
    };

    let mut plots = String::new();
    for (column, key) in design.keys.iter().enumerate() {
        let value_in = |run: &Outcome| &*design.case_of(run.run).values[column];
        let (mut groups, mut places) = (Vec::new(), BTreeMap::new());
        for run in outcomes {
            let place = *places.entry(value_in(run)).or_insert_with(|| {
                groups.push(Group { label: value_in(run), values: Vec::new(), sample: None });
                groups.len() - 1
            });
            groups[place].values.extend(run.measure(index));
        }
        if groups.len() <= MOST_GROUPS {
            groups.iter_mut().for_each(|group| {
                let mut its_runs = outcomes.iter().filter(|run| value_in(run) == group.label);
                group.sample = sample_of(&mut its_runs);
            });
            plots += &plot::means(key, name, &groups);
        } else if let Some(points) = as_points(&groups) {
            plots += &plot::scatter(key, name, &points);
        }
    }
    if !is_share {
        plots += &plot::histogram(name, &all);
    }

    let figures = |runs: &[Outcome]| {
        let Some(sample) = sample_of(&mut runs.iter()) else {
            return row("td", ["0", "", "", "", "", ""]);
        };
        let interval = sample.interval.map(|ends| ends.map(figure).join(" to "));
        let [mean, least, most] = [sample.mean, sample.least, sample.most].map(figure);
        let deviation = sample.deviation.map(figure).unwrap_or_default();
        row(
            "td",
            [sample.count.to_string(), mean, interval.unwrap_or_default(), deviation, least, most],
        )
    };
    let has_cases =
        !design.keys.is_empty() && design.runs_in_case() > 1 && design.cases.len() <= MOST_CASES;
    let keys = if has_cases { &design.keys[..] } else { &[] };
    let headings = row("th", keys)
        + &row(
            "th",
            [
                if design.runs_in_case() > 1 { "seeds" } else { "runs" },
                "mean",
                "95% interval",
                "deviation",
                "least",
                "most",
            ],
        );
    let cases = design.cases.iter().zip(outcomes.chunks(design.runs_in_case()));
    let rows: Vec<String> = match has_cases {
        true => cases.map(|(case, runs)| row("td", &case.values) + &figures(runs)).collect(),
        false => vec![figures(outcomes)],
    };
    format!("{heading}<div class=plots>{plots}</div>{}", grid(&headings, rows.into_iter()))
}

/// If all labels are numbers with the same unit.
fn as_points(groups: &[Group<'_>]) -> Option<Vec<[f64; 2]>> {
    let unit = groups[0].label.split_once(' ').map_or("", |(_, unit)| unit);
    let mut points = Vec::new();
    for group in groups {
        let number = group
            .label
            .strip_suffix(unit)?
            .trim()
            .parse()
            .ok()
            .filter(|number: &f64| number.abs() < 1e15)?;
        points.extend(group.values.iter().map(|value| [number, *value]));
    }
    Some(points)
}

fn runs(runner: &Runner, outcomes: &[Outcome]) -> String {
    let mut shown: Vec<&Outcome> = outcomes.iter().collect();
    shown.sort_by_key(|run| run.error.is_empty());
    let more = if outcomes.len() > MOST_RUNS {
        format!(" The first {MOST_RUNS} are here, and all are in the CSV.")
    } else {
        String::new()
    };
    let line = |run: &Outcome| {
        let command = escaped(&runner.command(run.run));
        format!(
            "<td>{}</td>{}<td><code>{command}</code></td>",
            run.run + 1,
            row("td", table::cells(runner, run))
        )
    };
    let headings =
        format!("<th>row</th>{}<th>to watch it</th>", row("th", table::headings(runner)));
    let table = grid(&headings, shown.into_iter().take(MOST_RUNS).map(line));
    format!("<h2>Runs</h2><p>Any that failed come first.{more}</p>{table}")
}
