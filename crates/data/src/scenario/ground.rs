//! A scenario's ground: its theater, its own terrain, and the areas that it marks as water or land.

use theatrum_core::value::{self, Table, Value, optional};
use theatrum_core::{Fault, WorldView};
use theatrum_geo::{Bounds, Cover, LatLon, Position, Surface};

use super::Scenario;
use crate::archives::Section;
use crate::{Archives, Diagnostics, TerrainEngines, terrain};

const DEFAULT_THEATER: &str = "sim:theaters.island";

impl Scenario {
    /// Warns of objects that start outside the scenario's own terrain, which is seldom meant.
    pub(super) fn warn_of_strays(&mut self, world: &WorldView) {
        let terrain = world.surface().terrain();
        let own_ground = value::entry(&self.table, "terrain")
            .and_then(Value::as_object)
            .is_some_and(terrain::names_ground);
        let Some(Bounds { south, west, north, east }) = terrain.bounds().filter(|_| own_ground)
        else {
            return;
        };
        let places = world.objects().map(|object| (object, object.kinematics().geodetic().at));
        let mut strays = places.filter(|(_, at)| terrain.height(*at).is_none());
        let Some((first, at)) = strays.next() else { return };
        let who = match strays.count() {
            0 => format!("{} starts", first.name()),
            others => format!("{} and {others} more start", first.name()),
        };
        let is_swapped =
            at.lon.abs() <= 90.0 && terrain.height(LatLon::new(at.lon, at.lat)).is_some();
        self.warnings.push(format!(
            "{who} outside the terrain, where the ground is at sea level. It covers latitudes {south:.3} to {north:.3} \
             and longitudes {west:.3} to {east:.3}; {}",
            if is_swapped { "are latitude and longitude swapped?" } else { "check the positions and the files" }
        ));
    }

    /// Reads or generates the terrain.
    pub fn load_surface(
        &mut self,
        archives: &Archives,
        engines: &TerrainEngines,
    ) -> Result<Surface, Diagnostics> {
        let Self { document, table, warnings, files, .. } = self;
        let here = |fault: Fault| document.diagnose([fault]);
        let own: Table = optional(table, "terrain").map_err(here)?.unwrap_or_default();
        let address = optional(table, "theater").map_err(here)?.unwrap_or(DEFAULT_THEATER);
        let (_, theater) = archives
            .entry(Some(Section::Theaters), address)
            .map_err(|fault| here(fault.under("theater")))?;

        let surface = if terrain::names_ground(&own) {
            engines.build(&own, &document.folder, warnings, files)
        } else {
            let read = |described: Table| {
                value::check_keys(&described, ["name", "description", "terrain"])?;
                let ground = optional(&described, "terrain")?.unwrap_or_default();
                engines
                    .build(&ground, &theater.folder, warnings, files)
                    .map_err(|fault| fault.under("terrain"))
            };
            terrain::adjust(
                theater.parse().map(read)?.map_err(|fault| theater.diagnose([fault]))?,
                &own,
            )
        };
        let mut surface = surface.map_err(|fault| here(fault.under("terrain")))?;

        let areas = value::entry(table, "area").and_then(Value::as_array).into_iter().flatten();
        for (index, area) in
            areas.enumerate().filter_map(|(index, area)| Some((index, area.as_object()?)))
        {
            surface =
                mark(surface, area).map_err(|fault| here(fault.under(index).under("area")))?;
        }
        Ok(surface)
    }
}

#[derive(serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Mark {
    Water,
    Land,
}

fn mark(surface: Surface, area: &Table) -> Result<Surface, Fault> {
    let cover = match optional(area, "surface")? {
        Some(Mark::Water) => Cover::Water,
        Some(Mark::Land) => Cover::Land,
        None => return Ok(surface),
    };
    let centre = surface.centre();
    let ring = |points: Vec<Position>| points.iter().map(|point| point.lat_lon(centre)).collect();
    let holes: Vec<Vec<Position>> = optional(area, "holes")?.unwrap_or_default();
    Ok(surface.with_area(
        cover,
        ring(optional(area, "points")?.unwrap_or_default()),
        holes.into_iter().map(ring).collect(),
    ))
}
