//! The terrain with its water: what things stand on, float on and hide behind.

mod area;
mod lookout;
mod sight;

use std::fmt;
use std::sync::Arc;

use area::Area;
pub use lookout::Lookout;
pub use sight::SightPoint;

use crate::{Cover, LatLon, Spot, Terrain};

/// A terrain with its water.
///
/// Water is ground at or below the water level, plus areas marked as water, less areas marked as
/// land. Flat terrain is [open](Cover::Open), and so is the ground outside any terrain, which is at
/// sea level. Clones share the terrain and the areas.
#[derive(Clone)]
pub struct Surface {
    terrain: Arc<dyn Terrain>,
    centre: LatLon,
    water_level: f64,
    water_areas: Arc<Vec<Area>>,
    land_areas: Arc<Vec<Area>>,
    // Copied from the terrain, to save dynamic calls on every query.
    has_water: bool,
    highest_ground: f64,
}

impl Surface {
    /// The terrain with water up to sea level, centred on its bounds or else on 0°N 0°E.
    pub fn new(terrain: Arc<dyn Terrain>) -> Surface {
        Surface {
            centre: terrain.bounds().map(|bounds| bounds.centre()).unwrap_or_default(),
            water_level: 0.0,
            water_areas: Arc::default(),
            land_areas: Arc::default(),
            has_water: terrain.has_water(),
            highest_ground: terrain.highest(),
            terrain,
        }
    }

    /// Sets the place that theater-local positions are measured from.
    #[must_use]
    pub fn with_centre(mut self, centre: LatLon) -> Surface {
        self.centre = centre;
        self
    }

    /// Sets the height above sea level up to which the ground is flooded.
    #[must_use]
    pub fn with_water_level(mut self, water_level: f64) -> Surface {
        self.water_level = water_level;
        self
    }

    /// Marks a polygon as water or as land. Land wins where both are marked.
    ///
    /// Marked water above the water level lies at the ground's height, as elevation files record
    /// lakes. [`Cover::Open`], or an outline of under three points, marks nothing.
    #[must_use]
    pub fn with_area(
        mut self,
        cover: Cover,
        outline: Vec<LatLon>,
        holes: Vec<Vec<LatLon>>,
    ) -> Surface {
        let areas = match cover {
            Cover::Water => &mut self.water_areas,
            Cover::Land => &mut self.land_areas,
            Cover::Open => return self,
        };
        Arc::make_mut(areas).extend(Area::new(outline, holes));
        self
    }

    /// The same water on a [sketch](Terrain::sketch) of the ground, for drawing.
    #[must_use]
    pub fn sketch(&self, grain: f64) -> Surface {
        let terrain = self.terrain.sketch(grain).unwrap_or_else(|| self.terrain.clone());
        Surface { terrain, ..self.clone() }
    }

    /// The place that theater-local positions are measured from.
    pub fn centre(&self) -> LatLon {
        self.centre
    }

    /// The height above sea level up to which the ground is flooded.
    pub fn water_level(&self) -> f64 {
        self.water_level
    }

    /// The ground without the water.
    pub fn terrain(&self) -> &dyn Terrain {
        &*self.terrain
    }

    /// The surface at one place.
    pub fn spot(&self, at: LatLon) -> Spot {
        let mut out = [Spot::default()];
        self.spots(&[at], &mut out);
        out[0]
    }

    /// The same bits as [`spot`](Surface::spot) for each place, sooner.
    ///
    /// # Panics
    /// If the slices differ in length.
    pub fn spots(&self, at: &[LatLon], out: &mut [Spot]) {
        assert_eq!(at.len(), out.len(), "each place needs one spot");
        self.terrain.sample(at, out);
        if !self.has_water {
            out.iter_mut().for_each(|spot| spot.cover = Cover::Open);
            return;
        }
        let (water_areas, land_areas) = (&self.water_areas[..], &self.land_areas[..]);
        for (&at, spot) in at.iter().zip(out) {
            let is_marked = |areas: &[Area]| areas.iter().any(|area| area.contains(at));
            if (spot.height <= self.water_level || is_marked(water_areas))
                && spot.cover != Cover::Open
                && !is_marked(land_areas)
            {
                let height = spot.height.max(self.water_level);
                *spot = Spot { height, cover: Cover::Water, ..Spot::default() };
            }
        }
    }
}

impl fmt::Debug for Surface {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Surface")
            .field("centre", &self.centre)
            .field("bounds", &self.terrain.bounds())
            .field("water_level", &self.water_level)
            .finish_non_exhaustive()
    }
}
