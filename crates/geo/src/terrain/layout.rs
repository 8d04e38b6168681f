//! Where the posts of a grid stand.

use crate::{Bounds, LatLon, wgs84};

/// Posts evenly spaced in latitude and longitude, in rows from the north-west corner.
#[derive(Clone, Copy, Debug)]
pub(super) struct Layout {
    /// The north-western post.
    pub corner: LatLon,
    /// Degrees between rows and between columns, both positive.
    pub step: LatLon,
    /// At least two.
    pub rows: usize,
    /// At least two.
    pub columns: usize,
    /// How far the grid answers beyond its outer posts, in posts: a half where each stands for the
    /// cell around it.
    pub margin: f64,
}

impl Layout {
    /// A margin that only forgives the rounding of coordinates.
    pub const NO_MARGIN: f64 = 1e-4;

    /// Posts that are `spacing` metres apart at `centre`, covering a square `width` metres across.
    /// A square that would reach a pole is moved away from it.
    pub fn square(centre: LatLon, width: f64, spacing: f64) -> Layout {
        let posts_over = |metres: f64| 2 * (metres / spacing / 2.0).ceil().max(1.0) as usize + 1;
        let rows = posts_over(width);
        let lat_step = spacing / wgs84::metres_per_degree(centre.lat).1;
        let half_height = lat_step * (rows / 2) as f64;
        let farthest_centre = (90.0 - 2.0 * half_height).max(0.0);
        let lat = centre.lat.clamp(-farthest_centre, farthest_centre);

        // Columns close up towards the pole, and the square must fit on that side too.
        let degree_at_centre = wgs84::metres_per_degree(lat).0;
        let degree_at_edge = wgs84::metres_per_degree(lat.abs() + half_height).0;
        let columns = posts_over(width * (degree_at_centre / degree_at_edge).clamp(1.0, 2.0));
        let step = LatLon::new(lat_step, spacing / degree_at_centre);
        let corner = LatLon::new(lat + half_height, centre.lon - step.lon * (columns / 2) as f64);
        Layout { corner, step, rows, columns, margin: Layout::NO_MARGIN }
    }

    /// Whether the last column reaches round the Earth to the first.
    pub fn circles_the_earth(&self) -> bool {
        (self.columns as f64 - 1.0 + Layout::NO_MARGIN) * self.step.lon >= 360.0
    }

    /// The latitude of a row, or of a place between two.
    pub fn latitude(&self, row: f64) -> f64 {
        self.corner.lat - row * self.step.lat
    }

    /// The metres between rows.
    pub fn spacing(&self) -> f64 {
        self.step.lat * wgs84::metres_per_degree(self.latitude(self.rows as f64 / 2.0)).1
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::spanning(
            self.latitude(self.rows as f64 - 1.0 + self.margin),
            self.latitude(-self.margin),
            self.corner.lon - self.margin * self.step.lon,
            (self.columns as f64 - 1.0 + 2.0 * self.margin) * self.step.lon,
        )
    }
}
