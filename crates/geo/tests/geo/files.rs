//! Real elevation files, SRTM tiles, voids and overlaps.

use std::collections::BTreeMap;

use theatrum_geo::*;

use crate::support::{Tiff, assert_near, hgt, open, open_all, sample, zip};

const REFUSED: [(&str, &str); 7] = [
    ("encodings/f32_lerc.tif", "LERC"),
    ("encodings/f32_zstd.tif", "Zstandard"),
    ("encodings/f32_nad83_utm19n.tif", "EPSG:26919"),
    ("encodings/f32_utm19n_nan.tif", "EPSG:32619"),
    ("encodings/f32_webmercator.tif", "EPSG:3857"),
    ("eudem_N2000000E3000000.TIF", "projected"),
    ("n00_e006_3arc_v2.dt1", "DTED"),
];

#[test]
fn real_files_give_the_heights_that_gdal_does() {
    let Some(answers) = sample("heights.tsv") else { return };
    let answers = std::fs::read_to_string(answers).unwrap();
    let mut files = BTreeMap::new();
    for line in answers.lines().skip(1) {
        let [name, lat, lon, height] = line.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        if REFUSED.iter().any(|(refused, _)| *refused == name) {
            continue;
        }
        let open = || ElevationFiles::open(&[sample(name).unwrap()]).unwrap();
        let terrain = files.entry(name).or_insert_with(open);
        let at = LatLon::new(lat.parse().unwrap(), lon.parse().unwrap());
        match height.parse::<f64>() {
            Ok(height) => {
                assert!((terrain.height(at).expect(line) - height).abs() < 0.01, "{line}")
            }
            Err(_) => assert_eq!(terrain.measured_height(at), None, "{line}"),
        }
    }
    assert!(files.len() >= 18);
}

#[test]
fn real_files_that_are_not_read_are_refused_with_the_command_that_converts_them() {
    for (name, why) in REFUSED {
        let Some(path) = sample(name) else { return };
        let error = ElevationFiles::open(std::slice::from_ref(&path)).err().expect(name);
        assert!(error.cause.contains(why), "{error}");
        assert!(
            error.remedy.contains("gdalwarp -t_srs EPSG:4326") && error.remedy.contains(name),
            "{error}"
        );
        assert_eq!(error.path, path);
    }
}

#[test]
fn a_tile_is_placed_by_its_name_in_any_case_plain_or_zipped() {
    let tile = hgt(|row, column| 2 * row + column);
    let zipped = zip(&[("__MACOSX/._S17W180.hgt", b"twin"), ("tiles/S17W180.HGT", &tile)]);
    for (name, bytes) in
        [("s17w180.Hgt", &tile), ("S17W180.SRTMGL3.dat", &tile), ("download", &zipped)]
    {
        let terrain = open(name, bytes).unwrap();
        assert_near(terrain.height(LatLon::new(-16.25, -179.5)).unwrap(), 1200.0, 1e-6);
        assert_near(terrain.height(LatLon::new(-17.0, 180.0)).unwrap(), 2400.0, 1e-6);
        assert_eq!(terrain.height(LatLon::new(-16.5, 179.99)), None);
    }
}

#[test]
fn tiles_meet_across_the_date_line() {
    let (west, east) = (hgt(|_, column| column), hgt(|_, column| 1200 + column));
    let terrain = open_all(&[("S17W180.hgt", &east), ("S17E179.hgt", &west)]).unwrap();
    assert_near(terrain.height(LatLon::new(-16.5, 179.9999)).unwrap(), 1199.88, 1e-3);
    assert_near(terrain.height(LatLon::new(-16.5, -179.9999)).unwrap(), 1200.12, 1e-3);
    assert_near(
        terrain.bounds().unwrap().centre().distance_to(LatLon::new(-16.5, 180.0)),
        0.0,
        1.0,
    );
}

#[test]
fn slopes_are_the_rise_for_each_metre() {
    let terrain = open("N60E010.hgt", &hgt(|row, column| 2 * row + column + 1)).unwrap();
    let surface = Surface::new(std::sync::Arc::new(terrain));
    let at = LatLon::new(60.7003, 10.4003);
    let rise = |bearing| {
        (surface.spot(at.destination(bearing, 10.0)).height - surface.spot(at).height) / 10.0
    };
    assert_near(surface.spot(at).slope_east, rise(90.0), 1e-5);
    assert_near(surface.spot(at).slope_north, rise(0.0), 1e-5);
    assert!(rise(90.0) > 0.02 && rise(0.0) < -0.02);
}

#[test]
fn voids_are_filled_from_the_ground_around_and_reported() {
    let is_void =
        |row, column| (595..605).contains(&row) && !(10..595).contains(&column) && column < 605;
    let tile = hgt(|row, column| if is_void(row, column) { i16::MIN } else { 500 + row });
    let terrain = open("N00E000.hgt", &tile).unwrap();
    for at in [LatLon::new(0.5, 0.5), LatLon::new(0.5, 0.0)] {
        assert_near(terrain.height(at).unwrap(), 1100.0, 1.0);
        assert_eq!(terrain.measured_height(at), None);
    }
    assert!(terrain.notes()[0].contains("N00E000.hgt: filled 200 void posts"));
}

#[test]
fn the_finest_file_wins_and_a_coarser_one_shows_through_its_blank_border() {
    let coarse = Tiff::new(LatLon::new(11.0, 19.0), 2.0, 2, &[100.0; 4]).bytes();
    let mut heights = [7.0; 9];
    heights[0] = f32::NAN;
    let fine = Tiff::new(LatLon::new(10.0, 20.0), 0.1, 3, &heights).bytes();
    for files in
        [[("a.tif", &coarse[..]), ("b.tif", &fine)], [("b.tif", &fine), ("a.tif", &coarse)]]
    {
        let terrain = open_all(&files).unwrap();
        assert_eq!(terrain.height(LatLon::new(9.93, 20.07)), Some(7.0));
        assert_eq!(terrain.height(LatLon::new(10.0, 20.0)), Some(100.0));
        assert_eq!(terrain.height(LatLon::new(9.0, 21.0)), Some(100.0));
        assert!(terrain.notes().is_empty());
    }
}
