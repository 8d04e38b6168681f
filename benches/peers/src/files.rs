//! `patrol` as a user would have it: a scenario file and a GeoTIFF.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use theatrum_geo::LatLon;
use tiff::encoder::TiffEncoder;
use tiff::encoder::colortype::Gray32Float;
use tiff::tags::Tag;

use crate::Result;
use crate::field::{Hills, Patroller, patrollers};

/// Returns the scenario's path.
pub fn write(entities: usize, folder: &Path) -> Result<PathBuf> {
    write_geotiff(&Hills::under(entities), &folder.join("hills.tif"))?;
    let path = folder.join("patrol.toml");
    let mut file = BufWriter::new(File::create(&path)?);
    writeln!(file, "format = 1\nname = \"Patrol\"\nrate = 30\nterrain.files = [\"hills.tif\"]")?;
    let text = |LatLon { lat, lon }| format!("\"{lat:.7}, {lon:.7}\"");
    for (Patroller { start, heading, speed, points }, number) in
        patrollers(entities).into_iter().zip(1..)
    {
        let (force, points) = (["friendly", "opposing"][number % 2], points.map(text).join(", "));
        writeln!(
            file,
            "\n[[entity]]\nname = \"Entity {number}\"\ntype = \"sim:bench.patroller\"\nforce = \"{force}\"\n\
             at = {}\nheading = {heading:.2}\nspeed = {speed:.3}\n\
             plan = [{{ do = \"patrol\", points = [{points}], speed = {speed:.3} }}]",
            text(start)
        )?;
    }
    file.flush()?;
    Ok(path)
}

fn write_geotiff(hills: &Hills, path: &Path) -> Result {
    /// Geographic, with posts at points, on WGS 84.
    const KEYS: [u16; 16] = [1, 1, 0, 3, 1024, 0, 1, 2, 1025, 0, 1, 2, 2048, 0, 1, 4326];
    let mut encoder = TiffEncoder::new(BufWriter::new(File::create(path)?))?;
    let mut image = encoder.new_image::<Gray32Float>(hills.columns as u32, hills.rows as u32)?;
    let ([east, south], corner) = (hills.steps(), hills.bounds);
    let tags = image.encoder();
    tags.write_tag(Tag::ModelPixelScaleTag, &[east, south, 0.0][..])?;
    tags.write_tag(Tag::ModelTiepointTag, &[0.0, 0.0, 0.0, corner.west, corner.north, 0.0][..])?;
    tags.write_tag(Tag::GeoKeyDirectoryTag, &KEYS[..])?;
    let metres: Vec<f32> = hills.posts.iter().map(|post| f32::from(*post) / 100.0).collect();
    Ok(image.write_data(&metres)?)
}
