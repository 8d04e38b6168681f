//! The report's plots, as SVG.

use super::report::escaped;
use super::statistics::{Sample, figure};

const WIDTH: f64 = 440.0;
const HEIGHT: f64 = 260.0;
/// Left, right, top and bottom.
const MARGINS: [f64; 4] = [58.0, 14.0, 12.0, 48.0];
/// More would only hide each other, and make the page large.
const MOST_DOTS: usize = 600;
const MOST_BINS: f64 = 24.0;

/// The runs that share a value of a key.
pub(super) struct Group<'a> {
    pub label: &'a str,
    pub values: Vec<f64>,
    pub sample: Option<Sample>,
}

/// Maps numbers onto pixels, between round ends.
struct Scale {
    from: f64,
    step: f64,
    steps: f64,
    pixels: [f64; 2],
}

/// The least of 1, 2 or 5 times a power of ten that is not less.
fn round_step(least: f64) -> f64 {
    let power = libm::exp10(libm::log10(least).floor());
    [1.0, 2.0, 5.0]
        .map(|digit| digit * power)
        .into_iter()
        .find(|step| *step >= least)
        .unwrap_or(10.0 * power)
}

fn extent(values: impl Iterator<Item = f64> + Clone) -> [f64; 2] {
    [f64::min, f64::max].map(|pick| values.clone().reduce(pick).unwrap_or_default())
}

impl Scale {
    fn new([least, most]: [f64; 2], pixels: [f64; 2]) -> Self {
        let room =
            if most - least > 1e-9 * most.abs() { 0.0 } else { (0.01 * most.abs()).max(1.0) };
        let step = round_step((most - least + 2.0 * room) / 6.0);
        let from = ((least - room) / step).floor() * step;
        Self { from, step, steps: ((most + room - from) / step).ceil().clamp(1.0, 12.0), pixels }
    }

    fn across(extent: [f64; 2]) -> Self {
        Self::new(extent, [MARGINS[0], WIDTH - MARGINS[1]])
    }

    fn up(extent: [f64; 2]) -> Self {
        Self::new(extent, [HEIGHT - MARGINS[3], MARGINS[2]])
    }

    fn at(&self, value: f64) -> f64 {
        self.pixels[0]
            + (self.pixels[1] - self.pixels[0]) * (value - self.from) / (self.step * self.steps)
    }

    fn ticks(&self) -> impl Iterator<Item = (f64, String)> {
        let decimals = (-libm::log10(self.step).floor()).clamp(0.0, 12.0) as usize;
        let values =
            (0..=self.steps as u32).map(|number| self.from + f64::from(number) * self.step + 0.0);
        values.map(move |value| (self.at(value), format!("{value:.decimals$}")))
    }
}

fn frame(
    (across, up): (&str, &str),
    ticks: impl Iterator<Item = (f64, String)>,
    scale: &Scale,
    marks: &str,
) -> String {
    let [left, right, floor] = [MARGINS[0], WIDTH - MARGINS[1], HEIGHT - MARGINS[3]];
    let rule = |(y, label): (f64, String)| {
        format!(
            "<path class=rule d='M{left} {y:.1}H{right}'/><text x={} y={:.1} text-anchor=end>{label}</text>",
            left - 6.0,
            y + 4.0
        )
    };
    let tick = |(x, label): (f64, String)| {
        format!("<text x={x:.1} y={} text-anchor=middle>{}</text>", floor + 17.0, escaped(&label))
    };
    let (across, up) = (escaped(across), escaped(up));
    format!(
        "<svg viewBox='0 0 {WIDTH} {HEIGHT}' role=img aria-label='{up} against {across}'>{}{}{marks}\
         <text class=axis x={} y={} text-anchor=middle>{across}</text>\
         <text class=axis transform='translate(11 {}) rotate(-90)' text-anchor=middle>{up}</text></svg>",
        scale.ticks().map(rule).collect::<String>(),
        ticks.map(tick).collect::<String>(),
        left.midpoint(right),
        HEIGHT - 8.0,
        floor / 2.0,
    )
}

fn dot(x: f64, y: f64) -> String {
    format!("<circle class=run cx={x:.1} cy={y:.1} r='2'/>")
}

/// Each group's runs, its mean and the interval of that.
pub(super) fn means(key: &str, measure: &str, groups: &[Group<'_>]) -> String {
    let intervals = groups.iter().filter_map(|group| group.sample?.interval).flatten();
    let up = Scale::up(extent(
        groups.iter().flat_map(|group| group.values.iter().copied()).chain(intervals),
    ));
    let width = (WIDTH - MARGINS[0] - MARGINS[1]) / groups.len() as f64;
    let middle = |index: usize| MARGINS[0] + width * (index as f64 + 0.5);
    let mut marks = String::new();
    for (index, Group { label, values, sample }) in groups.iter().enumerate() {
        let x = middle(index);
        let shown = values.iter().step_by(values.len().div_ceil(MOST_DOTS / groups.len()).max(1));
        // The golden ratio spreads them evenly.
        let aside =
            |number: usize| ((number as f64 * 0.618_034).fract() - 0.5) * (0.5 * width).min(40.0);
        marks
            .extend(shown.enumerate().map(|(number, value)| dot(x + aside(number), up.at(*value))));
        let Some(sample) = sample else { continue };
        if let Some([low, high]) = sample.interval.map(|ends| ends.map(|end| up.at(end))) {
            marks += &format!(
                "<path class=interval d='M{:.1} {low:.1}h12m-6 0V{high:.1}m-6 0h12'/>",
                x - 6.0
            );
        }
        marks += &format!(
            "<circle class=mean cx={x:.1} cy={:.1} r=4><title>{}: {}</title></circle>",
            up.at(sample.mean),
            escaped(label),
            figure(sample.mean)
        );
    }
    let room = (width / 6.5) as usize;
    let short = |label: &str| match label.chars().count() {
        0 => "as written".to_owned(),
        length if length <= room => label.to_owned(),
        _ => label.chars().take(room.max(2) - 1).chain(['…']).collect(),
    };
    let ticks = groups.iter().enumerate().map(|(index, group)| (middle(index), short(group.label)));
    frame((key, measure), ticks, &up, &marks)
}

/// For a key that has too many values to group by.
pub(super) fn scatter(key: &str, measure: &str, points: &[[f64; 2]]) -> String {
    let across = Scale::across(extent(points.iter().map(|point| point[0])));
    let up = Scale::up(extent(points.iter().map(|point| point[1])));
    let shown = points.iter().step_by(points.len().div_ceil(2 * MOST_DOTS).max(1));
    let marks: String = shown.map(|[x, y]| dot(across.at(*x), up.at(*y))).collect();
    frame((key, measure), across.ticks(), &up, &marks)
}

pub(super) fn histogram(measure: &str, values: &[f64]) -> String {
    let [least, most] = extent(values.iter().copied());
    let are_whole = values.iter().all(|value| value.fract() == 0.0);
    let bins = (2.0 * (values.len() as f64).sqrt()).clamp(5.0, MOST_BINS);
    let width = round_step(((most - least) / bins).max(if are_whole || most == least {
        1.0
    } else {
        1e-9 * most.abs()
    }));
    // A bar of one whole number stands over it.
    let from = (least / width).floor() * width - if are_whole && width == 1.0 { 0.5 } else { 0.0 };
    let bin_of = |value: f64| (((value - from) / width) as usize).min(2 * MOST_BINS as usize);
    let mut counts = vec![0_u32; bin_of(most) + 1];
    values.iter().for_each(|value| counts[bin_of(*value)] += 1);
    let across = Scale::across([from, from + width * counts.len() as f64]);
    let up = Scale::up([0.0, counts.iter().copied().max().unwrap_or(0).max(4).into()]);
    let bar = |(bin, count): (usize, &u32)| {
        let ends = [0.0, 1.0].map(|end| from + width * (bin as f64 + end));
        let ([left, right], top) = (ends.map(|end| across.at(end)), up.at((*count).into()));
        let [low, high] = ends.map(figure);
        format!(
            "<path class=bar d='M{left:.1} {:.1}V{top:.1}H{right:.1}V{0:.1}z'><title>{count} from {low} to {high}</title></path>",
            up.at(0.0)
        )
    };
    frame(
        (measure, "runs"),
        across.ticks(),
        &up,
        &counts.iter().enumerate().map(bar).collect::<String>(),
    )
}
