//! Where every entity was, as CSV.

use std::borrow::Cow;
use std::io::{self, Write};

use theatrum_core::{Damage, Kinematics, Object, ObjectKind, WorldView};
use theatrum_geo::Attitude;
use theatrum_physics::{Body, Motion};

use crate::rounded;

const HEADER: [&str; 12] = [
    "time", "id", "name", "force", "lat", "lon", "alt", "heading", "pitch", "roll", "speed",
    "damage",
];

/// Kinematics in the units and to the decimals that outputs give.
#[derive(Clone, Copy, Debug)]
pub struct Pose {
    /// Degrees north.
    pub lat: f64,
    /// Degrees east.
    pub lon: f64,
    /// Metres above sea level.
    pub alt: f64,
    /// Degrees clockwise from north, below 360.
    pub heading: f64,
    /// Degrees nose up.
    pub pitch: f64,
    /// Degrees right side down.
    pub roll: f64,
    /// Metres a second.
    pub speed: f64,
}

impl From<&Kinematics> for Pose {
    fn from(kinematics: &Kinematics) -> Self {
        let place = kinematics.geodetic();
        let attitude = Attitude::from_orientation(kinematics.orientation, place.at);
        Self {
            lat: rounded(place.at.lat, 8),
            lon: rounded(place.at.lon, 8),
            alt: rounded(place.alt, 3),
            heading: rounded(attitude.heading, 3) % 360.0,
            pitch: rounded(attitude.pitch, 3),
            roll: rounded(attitude.roll, 3),
            speed: rounded(kinematics.speed(), 3),
        }
    }
}

/// Writes a row for each entity at regular times.
pub struct Tracks<W: Write> {
    csv: csv::Writer<W>,
    every: f64,
    next_frame: u64,
}

impl<W: Write> Tracks<W> {
    /// Writes the header. Samples will be `every` so many simulated seconds, from time 0.
    pub fn new(out: W, every: f64) -> io::Result<Self> {
        let mut csv = csv::Writer::from_writer(out);
        csv.write_record(HEADER).map_err(io_error)?;
        Ok(Self { csv, every, next_frame: 0 })
    }

    /// Writes rows if this is the first frame at or after a sample's time.
    pub fn sample(&mut self, world: &WorldView) -> io::Result<()> {
        if world.frame() < self.next_frame {
            return Ok(());
        }
        self.next_frame = next_sample(world, self.every);
        let time = rounded(world.time(), 6).to_string();
        let mut text = Vec::new();
        for object in world.objects().filter(|object| is_tracked(*object)) {
            let Pose { lat, lon, alt, heading, pitch, roll, speed } = object.kinematics().into();
            text.clear();
            write!(
                text,
                "{lat:.8} {lon:.8} {alt:.3} {heading:.3} {pitch:.3} {roll:.3} {speed:.3}"
            )?;
            let (id, name) = (object.identity().uuid().to_string(), as_text(object.name()));
            let damage = object.get::<Damage>().copied().unwrap_or_default();
            let identity = [&*time, &id, &name, object.force().name()].map(str::as_bytes);
            let fields = identity
                .into_iter()
                .chain(text.split(|byte| *byte == b' '))
                .chain([damage.name().as_bytes()]);
            self.csv.write_record(fields).map_err(io_error)?;
        }
        Ok(())
    }

    /// Hands all rows so far to the writer.
    pub fn flush(&mut self) -> io::Result<()> {
        self.csv.flush()
    }
}

/// Whether it is an entity, or a body that can move.
pub fn is_tracked(object: Object<'_>) -> bool {
    let is_movable = || object.get::<Body>().is_some_and(|body| body.motion() != Motion::Static);
    object.kind() == ObjectKind::Entity || (object.kind() == ObjectKind::Body && is_movable())
}

/// The first frame at or after the next multiple of so many seconds.
pub fn next_sample(world: &WorldView, every: f64) -> u64 {
    world.frames_in((((world.time() + 1e-9) / every).floor() + 1.0) * every)
}

/// Keeps the kind of the error, which `From` hides.
fn io_error(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    }
}

/// A leading apostrophe keeps a spreadsheet from running a name as a formula.
pub fn as_text(name: &str) -> Cow<'_, str> {
    if name.starts_with(['\t', '\r', '\n']) || name.trim_start().starts_with(['=', '+', '-', '@']) {
        format!("'{name}").into()
    } else {
        name.into()
    }
}
