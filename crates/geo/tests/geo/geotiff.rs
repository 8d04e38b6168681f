//! The tags that change what a GeoTIFF's pixels mean.

use theatrum_geo::*;

use crate::support::{Tiff, assert_near, refusal};

const CORNER: LatLon = LatLon::new(10.0, 20.0);

fn square() -> Tiff {
    Tiff::new(CORNER, 1.0, 2, &[10.0, 20.0, 30.0, 40.0])
}

fn with_matrix(x_step: f64, skew: f64, y_step: f64, lon: f64, lat: f64) -> Tiff {
    let rows = [[x_step, skew, 0.0, lon], [skew, y_step, 0.0, lat], [0.0; 4], [0.0, 0.0, 0.0, 1.0]];
    square().without(33550).without(33922).doubles(34264, rows.as_flattened())
}

fn with_items(items: &[(&str, &str)]) -> Tiff {
    let item =
        |(role, text): &(&str, &str)| format!("<Item sample=\"0\" role=\"{role}\">{text}</Item>");
    square().text(42112, &items.iter().map(item).collect::<String>())
}

#[test]
fn heights_are_bilinear_and_reach_to_the_edges_of_the_outer_cells() {
    let terrain = square().open();
    assert_eq!(terrain.height(LatLon::new(9.75, 20.5)), Some(20.0));
    assert_eq!(terrain.height(LatLon::new(10.49, 19.51)), Some(10.0));
    assert_eq!(terrain.height(LatLon::new(10.51, 20.0)), None);
    assert_eq!(terrain.bounds(), Some(Bounds { south: 8.5, west: 19.5, north: 10.5, east: 21.5 }));
}

#[test]
fn a_matrix_may_run_in_any_direction() {
    for (tiff, north_west, north_east) in [
        (with_matrix(1.0, 0.0, -1.0, 19.5, 10.5), 10.0, 20.0),
        (with_matrix(1.0, 0.0, 1.0, 19.5, 8.5), 30.0, 40.0),
        (with_matrix(-1.0, 0.0, -1.0, 21.5, 10.5), 20.0, 10.0),
        (with_matrix(-1.0, 0.0, 1.0, 21.5, 8.5), 40.0, 30.0),
    ] {
        assert_eq!(tiff.open().height(CORNER), Some(north_west));
        assert_eq!(tiff.open().height(LatLon::new(10.0, 21.0)), Some(north_east));
    }
}

#[test]
fn values_become_metres_above_sea_level() {
    let vertical = |key, code| square().keys(&[(1024, 2), (2048, 4326), (key, code)]);
    for (tiff, height) in [
        (with_items(&[("scale", "0.5"), ("offset", "-100")]), -95.0),
        (with_items(&[("unittype", "ft"), ("offset", "90")]), 30.48),
        (vertical(4099, 9002), 3.048),
        (vertical(4096, 6360), 3.048),
        (vertical(4096, 5715), -10.0),
        (vertical(4096, 4979), 10.0 - geoid_height(CORNER)),
        (vertical(4096, 5773).doubles(33550, &[1.0, 1.0, 0.1]), 1.0),
    ] {
        assert_near(tiff.open().height(CORNER).unwrap(), height, 1e-4);
    }
}

#[test]
fn the_no_data_value_is_matched_in_the_pixels_own_precision() {
    let terrain =
        Tiff::new(CORNER, 1.0, 2, &[-999.9, 20.0, 30.0, 40.0]).text(42113, "-999.9").open();
    assert_eq!(terrain.height(CORNER), None);
    assert_eq!(terrain.height(LatLon::new(10.0, 21.0)), Some(20.0));
}

#[test]
fn a_whole_earth_file_has_no_seam() {
    let heights = [0.0, 100.0, 200.0, 300.0].repeat(2);
    for (first_lon, seam) in [(-135.0, 180.0), (-135.0, -180.0), (45.0, 0.0)] {
        let terrain = Tiff::new(LatLon::new(45.0, first_lon), 90.0, 4, &heights).open();
        for lat in [-90.0, 0.0, 90.0] {
            assert_near(terrain.height(LatLon::new(lat, seam)).unwrap(), 150.0, 1e-9);
        }
    }
}

#[test]
fn longitudes_past_180_are_in_the_west() {
    let terrain = Tiff::new(LatLon::new(10.0, 300.0), 1.0, 2, &[10.0, 20.0, 30.0, 40.0]).open();
    assert_eq!(terrain.height(LatLon::new(10.0, -59.0)), Some(20.0));
}

#[test]
fn what_would_be_misread_is_refused_with_gdalwarp() {
    for (tiff, words) in [
        (with_matrix(1.0, 0.1, -1.0, 19.5, 10.5), "rotated"),
        (square().without(33550), "control points"),
        (square().without(34735), "states no coordinate system"),
        (square().doubles(33550, &[1.0, -1.0, 0.0]), "negative height"),
        (square().doubles(33550, &[f64::NAN, 1.0, 0.0]), "coordinates are not"),
        (square().doubles(33922, &[0.0, 0.0, 0.0, 5e5, 4e6, 0.0]), "coordinates are not"),
        (square().keys(&[(1024, 1), (2048, 4326), (3072, 32632)]), "EPSG:32632"),
        (square().keys(&[(1024, 2), (2048, 4267)]), "datum (EPSG:4267)"),
        (square().keys(&[(1024, 2), (2048, 4326), (2054, 9105)]), "not degrees"),
        (square().shorts(277, &[3]).shorts(262, &[2]), "3 bands"),
        (square().shorts(258, &[8]).shorts(339, &[1]), "shades of grey"),
        (square().shorts(262, &[0]), "from white"),
        (square().shorts(274, &[6]), "on its side"),
        (square().shorts(258, &[12]).shorts(339, &[1]), "12-bit"),
        (Tiff::new(CORNER, 1.0, 2, &[f32::NAN; 4]), "every post is a void"),
    ] {
        let error = refusal("my terrain.tif", &tiff.bytes());
        assert!(error.cause.contains(words), "{error}");
        assert!(
            error.remedy.contains("gdalwarp") && error.remedy.ends_with("-wgs84.tif'"),
            "{error}"
        );
    }
}

#[test]
fn a_big_endian_file_with_the_floating_point_predictor_is_refused() {
    let tags = [(256, 2), (257, 2), (258, 32), (262, 1), (273, 8), (279, 16), (317, 3), (339, 3)];
    let mut bytes = b"MM\0*\0\0\0\x08\0\x08".to_vec();
    bytes.extend(
        tags.into_iter()
            .flat_map(|(tag, value)| [tag, 3, 0, 1, value, 0])
            .flat_map(u16::to_be_bytes),
    );
    bytes.extend([0; 4]);
    assert!(refusal("a.tif", &bytes).cause.contains("floating-point predictor"));
}

#[test]
fn a_file_with_a_mask_is_refused() {
    // The second image shares the first one's data, which lies at the same offsets in both.
    let (mut bytes, mask) = (square().bytes(), square().long(254, 4).bytes());
    let (end, directory) = (bytes.len(), u32::from_le_bytes(mask[4..8].try_into().unwrap()));
    bytes[end - 4..].copy_from_slice(&(end as u32).to_le_bytes());
    bytes.extend(&mask[directory as usize..]);
    assert!(refusal("masked.tif", &bytes).cause.contains("mask"));
}

#[test]
fn an_unknown_unit_of_height_is_refused() {
    let error = refusal("depths.tif", &with_items(&[("unittype", "fathom")]).bytes());
    assert!(error.cause.contains("\"fathom\""), "{error}");
}
