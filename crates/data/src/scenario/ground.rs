//! A scenario's ground: its theater, its own terrain, and the areas that it marks as water or land.

use theatrum_core::Fault;
use theatrum_core::value::{self, Table, Value, optional};
use theatrum_geo::{Cover, Position, Surface};

use super::Scenario;
use crate::archives::Section;
use crate::{Archives, Diagnostics, TerrainEngines, terrain};

const DEFAULT_THEATER: &str = "sim:theaters.island";

impl Scenario {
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
