//! Poses as whole numbers, each the change since its object's last. They have the decimals that
//! tracks have, so an export gives the same rows.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use theatrum_core::{Fault, Handle, Kinematics};
use theatrum_geo::{Attitude, DVec3, Geodetic, LatLon, prefetch};

use super::varint;
use crate::Pose;

/// Latitude, longitude, altitude, heading, pitch, roll and speed, and then how far the velocity
/// points to the right of the nose and above it.
type Numbers = [i64; 9];
/// So many make a degree, a metre or a metre a second.
const UNITS: [f64; 9] = [1e8, 1e8, 1e3, 1e3, 1e3, 1e3, 1e3, 1e2, 1e2];

/// Converting more poses than this is shared among the cores.
const MANY: usize = 8192;
/// The poses that one of them takes at a time.
const PIECE: usize = 2048;

/// The objects that have moved.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Poses {
    /// Whether a keyframe came before it, so that all earlier numbers count as 0.
    is_fresh: bool,
    /// Each is the change since the one before it.
    serials: Vec<u64>,
    children: Vec<u32>,
    /// Each holds a [varint](super::varint) for each object.
    columns: [ByteBuf; 9],
}

fn numbers_of(kinematics: &Kinematics) -> Numbers {
    let Pose { lat, lon, alt, heading, pitch, roll, speed } = kinematics.into();
    let way = kinematics.orientation.conjugate() * kinematics.velocity;
    // Most go where they point, and a sine is dear.
    let is_askew = speed > 0.0 && (way.x < 0.0 || way.y.abs() + way.z.abs() > way.x * 8e-5);
    let [right, above] = if is_askew {
        [libm::atan2(way.y, way.x), libm::atan2(-way.z, libm::hypot(way.x, way.y))]
            .map(f64::to_degrees)
    } else {
        [0.0; 2]
    };
    let values = [lat, lon, alt, heading, pitch, roll, speed, right, above];
    std::array::from_fn(|at| (values[at] * UNITS[at]).round() as i64)
}

pub(super) fn kinematics_of(numbers: &Numbers) -> Kinematics {
    let [lat, lon, alt, heading, pitch, roll, speed, right, above] =
        std::array::from_fn(|at| numbers[at] as f64 / UNITS[at]);
    let place = Geodetic::new(LatLon::new(lat.clamp(-90.0, 90.0), lon % 360.0), alt);
    let mut kinematics = Kinematics::new(place, Attitude { heading, pitch, roll }, speed);
    if (right, above) != (0.0, 0.0) {
        let [(across, ahead), (up, level)] =
            [right, above].map(|angle| libm::sincos(angle.to_radians()));
        kinematics.velocity =
            kinematics.orientation * DVec3::new(ahead * level, across * level, -up) * speed;
    }
    kinematics
}

struct Known {
    object: Handle,
    /// Of its kinematics' bits.
    fingerprint: u64,
    numbers: Numbers,
}

fn fingerprint(Kinematics { position, velocity, orientation }: &Kinematics) -> u64 {
    let values =
        position.to_array().into_iter().chain(velocity.to_array()).chain(orientation.to_array());
    values.fold(0, |sum: u64, value| {
        (sum.rotate_left(23) ^ value.to_bits()).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    })
}

/// The changes of some that have moved, which are then `known`. That starts at the place `first`.
fn columns_of(moved: &[(usize, &Kinematics)], known: &mut [Known], first: usize) -> [Vec<u8>; 9] {
    let mut columns = std::array::from_fn(|_| Vec::with_capacity(3 * moved.len() + 16));
    for (row, (index, kinematics)) in moved.iter().enumerate() {
        // The order of handles is not that of memory.
        moved.get(row + 4).into_iter().for_each(|(_, later)| prefetch(*later));
        let numbers = numbers_of(kinematics);
        let before = std::mem::replace(&mut known[index - first].numbers, numbers);
        for (at, column) in columns.iter_mut().enumerate() {
            varint::write(numbers[at].wrapping_sub(before[at]), column);
        }
    }
    columns
}

#[derive(Default)]
pub(super) struct Encoder {
    /// In the order of their handles.
    known: Vec<Known>,
    /// Empty, and kept for its memory.
    earlier: Vec<Known>,
    is_fresh: bool,
}

impl Encoder {
    /// Takes every object's kinematics, in any order.
    pub fn encode(&mut self, all: &[(Handle, Kinematics)]) -> Poses {
        let moved = self.note_moved(all);
        let mut poses = Poses { is_fresh: std::mem::take(&mut self.is_fresh), ..Poses::default() };
        let mut last_serial = 0;
        for (index, _) in &moved {
            let (serial, child) = self.known[*index].object.birth();
            poses.serials.push(serial - std::mem::replace(&mut last_serial, serial));
            poses.children.push(child);
        }

        let (mut pieces, mut rest, mut first) = (Vec::new(), &mut self.known[..], 0);
        for moved in moved.chunks(PIECE) {
            let end = moved[moved.len() - 1].0 + 1;
            let known;
            (known, rest) = rest.split_at_mut(end - first);
            pieces.push((moved, known, std::mem::replace(&mut first, end)));
        }
        let convert = |(moved, known, first)| columns_of(moved, known, first);
        let pieces: Vec<_> = if moved.len() > MANY {
            pieces.into_par_iter().map(convert).collect()
        } else {
            pieces.into_iter().map(convert).collect()
        };
        for piece in pieces {
            poses
                .columns
                .iter_mut()
                .zip(piece)
                .for_each(|(column, bytes)| column.extend_from_slice(&bytes));
        }
        poses
    }

    /// Makes these the known objects, and gives the place among them of each that has moved.
    fn note_moved<'a>(&mut self, all: &'a [(Handle, Kinematics)]) -> Vec<(usize, &'a Kinematics)> {
        let entry =
            |(object, kinematics): &'a (_, _)| (*object, fingerprint(kinematics), kinematics);
        let mut order: Vec<(Handle, _, _)>;
        if all.len() > MANY {
            order = all.par_iter().map(entry).collect();
            order.par_sort_unstable_by_key(|(object, ..)| *object);
        } else {
            order = all.iter().map(entry).collect();
            order.sort_unstable_by_key(|(object, ..)| *object);
        }
        std::mem::swap(&mut self.known, &mut self.earlier);
        let (mut earlier, mut moved) =
            (self.earlier.drain(..).peekable(), Vec::with_capacity(all.len()));
        for (object, fingerprint, kinematics) in order {
            while earlier.next_if(|gone| gone.object < object).is_some() {}
            let old = earlier.next_if(|old| old.object == object);
            if old.as_ref().is_none_or(|old| old.fingerprint != fingerprint) {
                moved.push((self.known.len(), kinematics));
            }
            let numbers = old.map_or([0; 9], |old| old.numbers);
            self.known.push(Known { object, fingerprint, numbers });
        }
        moved
    }

    /// To be called at a keyframe, since playing may start there.
    pub fn refresh(&mut self) {
        self.known.iter_mut().for_each(|known| known.numbers = [0; 9]);
        self.is_fresh = true;
    }
}

#[derive(Default)]
pub(super) struct Decoder(BTreeMap<Handle, Numbers>);

impl Decoder {
    /// Gives each object's numbers, in the order of handles.
    pub fn decode(&mut self, poses: &Poses) -> Result<Vec<(Handle, Numbers)>, Fault> {
        let count = poses.serials.len();
        let columns =
            poses.columns.each_ref().map(|column| varint::read_all(column).unwrap_or_default());
        if poses.children.len() != count || columns.iter().any(|column| column.len() != count) {
            return Err(Fault::new(
                "a sample's columns differ in length",
                "use another copy of the file",
            ));
        } else if poses.is_fresh {
            self.0.clear();
        }
        let mut serial = 0_u64;
        let decode = |row: usize| {
            serial = serial.wrapping_add(poses.serials[row]);
            let object = Handle::born((serial, poses.children[row]));
            let numbers = self.0.entry(object).or_default();
            *numbers = std::array::from_fn(|at| numbers[at].wrapping_add(columns[at][row]));
            (object, *numbers)
        };
        Ok((0..count).map(decode).collect())
    }
}

#[cfg(test)]
mod tests {
    use theatrum_core::{Random, Uuid};

    use super::*;

    #[test]
    fn poses_come_back_as_tracks_show_them_with_their_velocity() {
        let (mut random, object) = (Random::new(1, Uuid::nil(), 0, "poses"), Handle::born((7, 2)));
        let (mut encoder, mut decoder) = (Encoder::default(), Decoder::default());
        for round in 0..2000 {
            let mut any = |most: f64| random.between(-most, most);
            let place = Geodetic::new(LatLon::new(any(89.9), any(180.0)), any(9000.0));
            let attitude = Attitude { heading: any(180.0), pitch: any(89.0), roll: any(179.0) };
            let velocity = DVec3::new(any(300.0), any(300.0), any(300.0));
            let original = Kinematics { velocity, ..Kinematics::new(place, attitude, 0.0) };
            if round % 7 == 0 {
                encoder.refresh();
            }
            let back = decoder.decode(&encoder.encode(&[(object, original)])).unwrap();
            let (same, back) = (back[0].0, kinematics_of(&back[0].1));
            assert_eq!(same, object);
            assert_eq!(format!("{:?}", Pose::from(&back)), format!("{:?}", Pose::from(&original)));
            assert!(back.velocity.distance(velocity) < 2e-4 * velocity.length());
            assert!(encoder.encode(&[(object, original)]).serials.is_empty());
        }
    }

    #[test]
    fn a_crowd_in_any_order_gives_those_that_moved() {
        let kinematics = |number: u64, alt| {
            let place = Geodetic::new(LatLon::new(number as f64 / 1e3, 7.0), alt);
            (Handle::born((number, 0)), Kinematics::new(place, Attitude::default(), 1.0))
        };
        let (mut encoder, mut decoder) = (Encoder::default(), Decoder::default());
        for (step, alt) in [(1, 0.0), (2, 5.0)] {
            let lifted = |number| kinematics(number, if number % step == 0 { alt } else { 0.0 });
            let all: Vec<_> = (1..=20_000).rev().map(lifted).collect();
            let moved = all.iter().rev().filter(|(object, _)| object.birth().0 % step == 0);
            let expected: Vec<_> = moved.map(|(object, at)| (*object, numbers_of(at))).collect();
            assert_eq!(decoder.decode(&encoder.encode(&all)).unwrap(), expected);
        }
    }
}
