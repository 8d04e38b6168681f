//! Each force's strength over time.

use serde::Serialize;
use theatrum_core::Force;
use utoipa::ToSchema;

use super::roll::Tally;
use crate::rounded;

const MOST_POINTS: usize = 2000;
const FORCES: [Force; 4] = [Force::Friendly, Force::Opposing, Force::Neutral, Force::Other];

/// One force's entities, counted whenever the counts change.
#[derive(Serialize, ToSchema)]
pub(super) struct Strength {
    force: &'static str,
    /// Each is a time, and then how many are intact, damaged and destroyed from that time on.
    #[schema(value_type = Vec<Vec<f64>>)]
    points: Vec<(f64, u32, u32, u32)>,
}

#[derive(Clone, Default)]
pub(super) struct Strengths(Vec<(f64, Tally)>);

impl Strengths {
    pub fn note(&mut self, time: f64, tally: Tally) {
        self.0.pop_if(|(last, _)| *last >= time);
        if self.0.last().is_none_or(|(_, last)| *last != tally) {
            self.0.push((time, tally));
        }
        if self.0.len() > MOST_POINTS {
            self.thin(time);
        }
    }

    /// Keeps the first point, and the last in each of at most half as many equal stretches.
    fn thin(&mut self, now: f64) {
        let start = self.0[0].0;
        // Widths double, so that a stretch is made of whole earlier ones and gaps stay even.
        let mut width = 1.0 / 1024.0;
        while width * ((MOST_POINTS / 2) as f64) < now - start {
            width *= 2.0;
        }
        let stretch = |time: f64| ((time - start) / width).ceil();
        let stretches = self.0.chunk_by(|a, b| stretch(a.0) == stretch(b.0));
        self.0 = stretches.filter_map(|points| points.last().copied()).collect();
    }

    pub fn truncate(&mut self, cut: f64) {
        self.0.retain(|(time, _)| *time < cut);
    }

    /// Leaves out the forces that never had an entity.
    pub fn by_force(&self) -> Vec<Strength> {
        let of = |force: Force| {
            let counts = self.0.iter().map(|(time, tally)| (*time, tally[force as usize]));
            let mut counts: Vec<_> = counts.collect();
            counts.dedup_by_key(|(_, counts)| *counts);
            let has_any = counts.iter().any(|(_, counts)| *counts != [0; 3]);
            let points = counts.into_iter().map(|(time, [a, b, c])| (rounded(time, 6), a, b, c));
            has_any.then(|| Strength { force: force.name(), points: points.collect() })
        };
        FORCES.into_iter().filter_map(of).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_series_is_thinned_evenly_and_keeps_its_ends() {
        let mut strengths = Strengths::default();
        for second in 0..=50_000 {
            strengths.note(second.into(), [[50_000 - second, 0, second], [0; 3], [0; 3], [0; 3]]);
        }
        let [Strength { points, .. }] = &strengths.by_force()[..] else { panic!("one force") };
        assert!(points.len() <= MOST_POINTS);
        assert_eq!(
            (points[0], points[points.len() - 1]),
            ((0.0, 50_000, 0, 0), (5e4, 0, 0, 50_000))
        );
        assert!(points.iter().all(|point| point.0 == f64::from(point.3)));
        assert!(points.windows(2).all(|pair| pair[1].0 - pair[0].0 <= 100.0));
    }
}
