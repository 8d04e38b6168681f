//! Files that are missing, cut short or hostile.

use theatrum_geo::*;

use crate::support::{Tiff, dice, hgt, open, refusal, sample, zip};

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
    assert!(refusal("a.tif", b"<html>Not found</html>").cause.contains("neither a GeoTIFF nor"));
    assert!(refusal("N43E007.hgt.gz", &[0x1f, 0x8b, 8, 0, 0]).remedy.contains("unpack"));
    assert!(refusal("a.zip", &zip(&[("a.tif", b"II*\0")])).remedy.contains("unpack"));
    assert!(refusal("nice.hgt", &hgt(|_, _| 1)).remedy.contains("N43E007.hgt"));
}

#[test]
fn files_that_are_cut_short_are_refused() {
    let tile = hgt(|row, _| row);
    let zipped = zip(&[("N43E007.hgt", &tile)]);
    for (name, bytes) in [("N43E007.hgt", tile), ("a.zip", zipped), ("a.tif", small_tiff().bytes())]
    {
        for length in [5, bytes.len() / 2, bytes.len() - 9] {
            let error = refusal(name, &bytes[..length]);
            assert!(error.cause.contains("damaged"), "{error}");
        }
    }
    assert!(refusal("a.tif", &small_tiff().long(279, 1 << 20).bytes()).cause.contains("cut short"));
}

#[test]
fn absurd_sizes_are_refused_before_anything_is_allocated() {
    for side in [20_000, u32::MAX] {
        let error = refusal("a.tif", &small_tiff().long(256, side).long(257, side).bytes());
        assert!(error.cause.contains("limit of 250 million"), "{error}");
    }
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

/// Changes a few of the first `reach` bytes, many times over. Some changes must be survived and
/// some refused, or the test is not reaching the reader.
fn assert_survives_mutation(original: &[u8], reach: usize, rounds: usize) {
    let mut roll = dice(1);
    let mut refused = 0;
    for _ in 0..rounds {
        let mut bytes = original.to_vec();
        for _ in 0..2 {
            bytes[(roll() * reach as f64) as usize] = (roll() * 256.0) as u8;
        }
        match open("a.tif", &bytes) {
            Ok(terrain) => {
                let surface = Surface::new(std::sync::Arc::new(terrain));
                let spot = surface.spot(surface.centre());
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
    let bytes = small_tiff().bytes();
    assert_survives_mutation(&bytes, bytes.len(), 3000);
}

#[test]
fn real_tiffs_with_mutated_headers_are_read_or_refused() {
    for name in
        ["i16_bigtiff_tiled", "f32_lzw_pred3", "f32_tiled_deflate_pred3_overviews", "i16_packbits"]
    {
        let Some(path) = sample(&format!("encodings/{name}.tif")) else { return };
        assert_survives_mutation(&std::fs::read(path).unwrap(), 600, 100);
    }
}
