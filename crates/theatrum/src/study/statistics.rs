//! Means, and how far they can be trusted.

use std::fmt;

/// The normal distribution's 97.5th percentile.
const Z: f64 = 1.959_963_985;
/// Student's, for 1 to 5 degrees of freedom. From there a series is good to a part in 10,000.
const FIRST_TS: [f64; 5] = [12.706_205, 4.302_653, 3.182_446, 2.776_445, 2.570_582];

#[derive(Clone, Copy)]
pub(super) struct Sample {
    pub count: usize,
    pub mean: f64,
    pub least: f64,
    pub most: f64,
    /// Of one run, and the 95% interval of the mean. One value has neither.
    pub deviation: Option<f64>,
    pub interval: Option<[f64; 2]>,
}

impl Sample {
    /// With Student's interval.
    pub fn of(values: impl Iterator<Item = f64>) -> Option<Self> {
        let values: Vec<f64> = values.collect();
        let count = values.len() as f64;
        let mean = values.iter().sum::<f64>() / count;
        let squares: f64 = values.iter().map(|value| (value - mean) * (value - mean)).sum();
        let deviation = (count > 1.0).then(|| (squares / (count - 1.0)).sqrt());
        let half = deviation.map(|deviation| student(values.len() - 1) * deviation / count.sqrt());
        Some(Self {
            count: values.len(),
            mean,
            least: values.iter().copied().reduce(f64::min)?,
            most: values.iter().copied().reduce(f64::max)?,
            deviation,
            interval: half.map(|half| [mean - half, mean + half]),
        })
    }

    /// With Wilson's interval, for values that can only be 0 or 1. Student's would have no width if all agreed.
    pub fn as_share(self) -> Self {
        let (count, share) = (self.count as f64, self.mean);
        let middle = share + Z * Z / (2.0 * count);
        let half = Z * (share * (1.0 - share) / count + Z * Z / (4.0 * count * count)).sqrt();
        let ends =
            [middle - half, middle + half].map(|end| (end / (1.0 + Z * Z / count)).clamp(0.0, 1.0));
        Self { interval: Some(ends), ..self }
    }
}

/// Whether a measure says yes or no, as far as its values tell.
pub(super) fn is_share(mut values: impl Iterator<Item = f64>) -> bool {
    values.all(|value| value == 0.0 || value == 1.0)
}

/// The Cornish-Fisher series.
fn student(freedom: usize) -> f64 {
    FIRST_TS.get(freedom - 1).copied().unwrap_or_else(|| {
        let (z2, n) = (Z * Z, freedom as f64);
        let terms = [
            (z2 + 1.0) / 4.0,
            ((5.0 * z2 + 16.0) * z2 + 3.0) / 96.0,
            (((3.0 * z2 + 19.0) * z2 + 17.0) * z2 - 15.0) / 384.0,
            ((((79.0 * z2 + 776.0) * z2 + 1482.0) * z2 - 1920.0) * z2 - 945.0) / 92_160.0,
        ];
        Z * (1.0 + terms.iter().rfold(0.0, |rest, term| (term + rest) / n))
    })
}

/// To four significant figures, or all those before the point.
pub(super) fn figure(value: f64) -> String {
    if value.abs() < 1e-12 {
        return "0".into();
    }
    let decimals = (3.0 - libm::log10(value.abs()).floor()).clamp(0.0, 12.0) as usize;
    let text = format!("{value:.decimals$}");
    if decimals == 0 { text } else { text.trim_end_matches('0').trim_end_matches('.').into() }
}

impl fmt::Display for Sample {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [mean, least, most] = [self.mean, self.least, self.most].map(figure);
        write!(f, "mean {mean}, from {least} to {most} in {} runs", self.count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn students_percentiles_are_those_of_the_tables() {
        for (freedom, t) in
            [(2, 4.303), (6, 2.447), (9, 2.262), (20, 2.086), (30, 2.042), (120, 1.980)]
        {
            assert!((student(freedom) - t).abs() < 6e-4, "{freedom}: {}", student(freedom));
        }
    }

    #[test]
    fn intervals_are_those_worked_by_hand() {
        let sample = Sample::of([2.0, 4.0, 4.0, 4.0, 5.0, 5.0, 7.0, 9.0].into_iter()).unwrap();
        assert_eq!(sample.interval.unwrap().map(figure), ["3.213", "6.787"]);
        let none_of_ten = Sample::of([0.0; 10].into_iter()).unwrap().as_share();
        assert_eq!(none_of_ten.interval.unwrap().map(figure), ["0", "0.2775"]);
        assert!(Sample::of([1.0].into_iter()).unwrap().interval.is_none());
    }
}
