//! Files that are missing, cut short or hostile.

use std::ops::Range;

use theatrum_geo::*;

use crate::support::{Tiff, dice, dted, gzip, hgt, open, refusal, sample, zip};

fn small_tiff() -> Tiff {
    Tiff::new(LatLon::new(10.0, 20.0), 1e-4, 4, &[5.0; 16])
}

#[test]
fn what_is_not_a_terrain_file_is_named_for_what_it_is() {
    let folder = tempfile::tempdir().unwrap();
    let cause = |path| ElevationFiles::open(&[path]).err().unwrap().cause;
    assert!(cause(folder.path().join("gone.tif")).contains("does not exist"));
    assert!(cause(folder.path().to_owned()).contains("folder"));
    assert!(refusal("a.tif", b"").cause.contains("empty"));
    assert!(refusal("a.tif", b"<html>Not found</html>").cause.contains("not what its name says"));
    assert!(refusal("a.asc", b"ncols 10").remedy.contains("gdalwarp"));
    assert!(refusal("a.zip", &zip(&[("a.txt", b"hello")])).cause.contains("no elevation file"));
    assert!(refusal("a.zip", &zip(&[("a.hgt.zip", &zip(&[]))])).remedy.contains("unpack"));
    assert!(refusal("nice.hgt", &hgt(|_, _| 1)).remedy.contains("N43E007.hgt"));
}

#[test]
fn files_that_are_cut_short_are_refused() {
    let tile = hgt(|row, _| row);
    let zipped = zip(&[("N43E007.hgt", &tile)]);
    assert!(refusal("N43E007.hgt.gz", &gzip(&tile)[..500]).cause.contains("cut short"));
    for (name, bytes) in [
        ("N43E007.hgt.gz", gzip(&tile)),
        ("N43E007.hgt", tile),
        ("a.zip", zipped),
        ("a.tif", small_tiff().bytes()),
        ("a.dt0", dted("0070000E0430000N", 121, |_, _| 1)),
    ] {
        for length in [5, bytes.len() / 2, bytes.len() - 9] {
            let error = refusal(name, &bytes[..length]);
            assert!(error.cause.contains("damaged"), "{error}");
        }
    }
    assert!(refusal("a.tif", &small_tiff().long(279, 1 << 20).bytes()).cause.contains("cut short"));
}

#[test]
fn absurd_sizes_are_refused_before_anything_is_allocated() {
    for (side, limit) in
        [(20_000, "limit of 40000 for each"), (u32::MAX, "limit of 4194304 for a side")]
    {
        let error = refusal("a.tif", &small_tiff().long(256, side).long(257, side).bytes());
        assert!(error.cause.contains(limit), "{error}");
    }
    let error = refusal("a.tif", &small_tiff().long(256, 1 << 20).long(277, 100).bytes());
    assert!(error.cause.contains("limit of 64 MiB for a row"), "{error}");
}

#[test]
fn images_that_follow_each_other_in_a_loop_are_refused() {
    let mut bytes = small_tiff().bytes();
    let end = bytes.len();
    bytes.copy_within(4..8, end - 4);
    assert!(refusal("a.tif", &bytes).cause.contains("damaged"));
}

#[test]
fn a_gzip_that_unpacks_past_its_stated_size_or_the_limit_is_refused() {
    let stating = |mut packed: Vec<u8>, size: u32| {
        packed.splice(packed.len() - 4.., size.to_le_bytes());
        packed
    };
    let bomb = stating(gzip(&vec![0; 8_000_000]), 2_884_802);
    assert!(refusal("N43E007.hgt.gz", &bomb).cause.contains("more than it claims"));
    let vast = stating(gzip(&small_tiff().bytes()), u32::MAX);
    assert!(refusal("a.tif.gz", &vast).cause.contains("limit of 1 GiB"));
}

#[test]
fn a_zip_with_an_entry_outside_its_folder_is_refused() {
    for name in ["../a.tif", "tiles\\..\\..\\a.tif"] {
        let error = refusal("a.zip", &zip(&[(name, &small_tiff().bytes())]));
        assert!(error.cause.contains("outside its folder"), "{error}");
    }
}

#[test]
fn a_strip_with_a_wrong_checksum_is_refused() {
    let mut bytes = small_tiff().deflated().bytes();
    let scale = bytes.windows(8).position(|bytes| bytes == 1e-4_f64.to_le_bytes()).unwrap();
    bytes[scale - 1] ^= 1;
    assert!(refusal("a.tif", &bytes).cause.contains("damaged"));
}

#[test]
fn a_zip_that_unpacks_past_its_stated_size_is_refused() {
    let mut bomb = zip(&[("N43E007.hgt", &vec![0; 8_000_000])]);
    assert!(refusal("a.zip", &bomb).cause.contains("8000000 bytes"));

    for at in 0..bomb.len() - 4 {
        if bomb[at..at + 4] == 8_000_000_u32.to_le_bytes() {
            bomb[at..at + 4].copy_from_slice(&2_884_802_u32.to_le_bytes());
        }
    }
    assert!(refusal("a.zip", &bomb).cause.contains("damaged"));
}

#[test]
fn a_zip_with_a_wrong_checksum_is_refused() {
    let mut zipped = zip(&[("N43E007.hgt", &hgt(|_, _| 1))]);
    let directory = zipped.windows(4).rposition(|mark| mark == b"PK\x01\x02").unwrap();
    zipped[directory + 16] ^= 1;
    assert!(refusal("a.zip", &zipped).cause.contains("damaged"));
}

/// Changes a few bytes within `reach`, many times over. Some changes must be survived and
/// some refused, or the test is not reaching the reader.
fn assert_survives_mutation(name: &str, original: &[u8], reach: Range<usize>, rounds: usize) {
    let mut roll = dice(1);
    let mut refused = 0;
    for _ in 0..rounds {
        let mut bytes = original.to_vec();
        for _ in 0..2 {
            bytes[reach.start + (roll() * reach.len() as f64) as usize] = (roll() * 256.0) as u8;
        }
        match open(name, &bytes) {
            Ok(terrain) => {
                let mut spots = [Spot::default()];
                terrain.sample(&[terrain.bounds().unwrap().centre()], &mut spots);
                let [spot] = spots;
                assert!((spot.height + spot.slope_east + spot.slope_north).is_finite());
            }
            Err(error) => {
                assert_eq!(error.to_string().lines().count(), 2, "{error}");
                refused += 1;
            }
        }
    }
    assert!(0 < refused && refused < rounds);
}

#[test]
fn a_mutated_tiff_is_read_or_refused() {
    let in_utm = small_tiff()
        .keys_and_numbers(&[(1024, 1), (2048, 4230), (3075, 1)], &[(3080, 9.0), (3092, 0.9996)])
        .doubles(33550, &[30.0, 30.0, 0.0]);
    for bytes in [small_tiff().bytes(), in_utm.deflated().bytes()] {
        assert_survives_mutation("a.tif", &bytes, 0..bytes.len(), 500);
    }
}

#[test]
fn a_mutated_dted_cell_is_read_or_refused() {
    let bytes = dted("0070000E0430000N", 21, |meridian, point| meridian - point);
    assert_survives_mutation("a.dt0", &bytes, 0..90, 300);
    assert_survives_mutation("a.dt0", &bytes, 0..bytes.len(), 100);
}

#[test]
fn a_mutated_archive_of_a_tile_is_read_or_refused() {
    let tile = hgt(|_, _| 1);
    let zipped = zip(&[("N43E007.hgt", &tile)]);
    assert_survives_mutation("a.zip", &zipped, zipped.len() - 80..zipped.len(), 40);
    assert_survives_mutation("N43E007.hgt.gz", &gzip(&tile), 2..12, 20);
}

#[test]
fn real_tiffs_with_mutated_headers_are_read_or_refused() {
    for name in
        ["i16_bigtiff_tiled", "f32_lzw_pred3", "f32_tiled_deflate_pred3_overviews", "i16_packbits"]
    {
        let Some(path) = sample(&format!("encodings/{name}.tif")) else { return };
        assert_survives_mutation("a.tif", &std::fs::read(path).unwrap(), 0..600, 50);
    }
}

#[test]
fn a_terrain_of_ones_own_can_make_an_error() {
    let error = theatrum_geo::TerrainError::new("a.dem", "it is empty", "fetch it again");
    assert_eq!(error.to_string(), "a.dem: it is empty\nfetch it again");
}
