//! What a file holds, but for its objects' tracks.

use std::path::Path;

use jiff::Timestamp;
use serde::Serialize;
use theatrum_core::{Damage, Fault, Force};

use super::{reader, tags};
use crate::exporter::moment;
use crate::rounded;

/// Time, longitude, latitude, height, roll, pitch and yaw. An angle that the file has not given is NaN.
pub(super) type Sample = [f64; 7];

/// What an ACMI file holds.
#[derive(Default)]
pub struct Contents {
    /// Such as `2.2`.
    pub version: String,
    /// Whether it came out of a zip.
    pub is_zipped: bool,
    /// The mission's title, if it has one.
    pub title: Option<Box<str>>,
    /// The program that it comes from, if it says.
    pub source: Option<Box<str>>,
    /// How many lines could not be read.
    pub skipped_lines: u64,
    /// Whether it is known to end before it should.
    pub is_cut_off: bool,
    /// What its user should know: where it is cut off, and what was skipped.
    pub notes: Vec<String>,
    pub(super) reference_time: Option<Timestamp>,
    /// The earliest time at which anything is said, and the latest time.
    pub(super) span: Option<(f64, f64)>,
    /// The last line that made the span end later.
    pub(super) latest_line: Option<u64>,
    pub(super) objects: Vec<Object>,
    /// In the order of their times.
    pub(super) events: Vec<Happening>,
}

/// One life of an id, which may be used again after a removal. Its texts are the last that it was given.
#[derive(Default)]
pub(super) struct Object {
    pub id: u64,
    pub name: Box<str>,
    pub pilot: Box<str>,
    pub call_sign: Box<str>,
    pub group: Box<str>,
    pub tags: Box<str>,
    pub coalition: Box<str>,
    pub colour: Box<str>,
    /// What fired it.
    pub parent: Option<u32>,
    /// Length, width and height.
    pub size: [Option<f32>; 3],
    pub damage: Damage,
    /// The time of its first position, and its last position.
    pub track: Option<(f64, Sample)>,
    pub removed: Option<f64>,
}

pub(super) struct Happening {
    pub time: f64,
    pub kind: Kind,
    pub object: Option<u32>,
    pub other: Option<u32>,
    pub text: Box<str>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Bookmark,
    /// Any event that has no meaning here but its words.
    Message,
    TakenOff,
    Landed,
    /// A shot's end, and whether it hit.
    Shot(bool),
    /// A change of `Health`, or the event `Destroyed`.
    Damage(Damage),
}

/// An object as its file leaves it.
#[derive(Serialize)]
pub struct LastState<'a> {
    /// In hexadecimal.
    pub id: String,
    /// Its `Name`, which by custom is that of its model.
    pub name: Option<&'a str>,
    /// Its `CallSign`, or else its `Pilot`.
    pub pilot: Option<&'a str>,
    /// Its `Group`.
    pub group: Option<&'a str>,
    /// Its `Type`.
    pub tags: Option<&'a str>,
    /// The DIS type that stands for its tags. An effect, such as a flare, has none.
    #[serde(rename = "type")]
    pub object_type: Option<String>,
    /// Its `Coalition`.
    pub coalition: Option<&'a str>,
    /// From its colour, or else its coalition.
    pub force: Force,
    /// When it was last given a position, in seconds from the start.
    pub time: Option<f64>,
    /// Degrees north.
    pub lat: Option<f64>,
    /// Degrees east.
    pub lon: Option<f64>,
    /// Metres above sea level.
    pub alt: Option<f64>,
    /// Degrees clockwise from north.
    pub heading: Option<f64>,
    /// Degrees nose up.
    pub pitch: Option<f64>,
    /// Degrees right side down.
    pub roll: Option<f64>,
    /// From its `Health` and its events.
    pub damage: Damage,
    /// Whether it was removed.
    pub removed: bool,
}

impl Contents {
    /// Reads a file to its end, or to where it is cut off.
    pub fn read(path: &Path) -> Result<Self, Fault> {
        reader::read(path, None)
    }

    /// The file's time that is time 0 here. Some files count from midnight, or from 1970.
    pub(super) fn origin(&self) -> f64 {
        self.span.map_or(0.0, |(first, _)| first.floor())
    }

    /// The date and time of its start, if it has a `ReferenceTime`.
    pub fn start(&self) -> Option<Timestamp> {
        self.reference_time.map(|reference| moment(reference, self.origin()))
    }

    /// How long it lasts.
    pub fn seconds(&self) -> f64 {
        self.span.map_or(0.0, |(_, last)| rounded(last - self.origin(), 3))
    }

    /// How many events and changes of damage it has, bookmarks aside.
    pub fn event_count(&self) -> usize {
        self.events.iter().filter(|event| event.kind != Kind::Bookmark).count()
    }

    /// Each bookmark's seconds from the start, and its words.
    pub fn bookmarks(&self) -> impl Iterator<Item = (f64, &str)> {
        let marks = self.events.iter().filter(|event| event.kind == Kind::Bookmark);
        marks.map(|mark| (rounded(mark.time - self.origin(), 3), &*mark.text))
    }

    /// Every object, in the order of their first lines.
    pub fn last_states(&self) -> impl ExactSizeIterator<Item = LastState<'_>> {
        self.objects.iter().map(|object| {
            let mut last = object.track.map_or([f64::NAN; 7], |(_, last)| last);
            (last[0], last[6]) = (last[0] - self.origin(), last[6].rem_euclid(360.0));
            let [time, lon, lat, alt, roll, pitch, heading] =
                last.map(|number| number.is_finite().then(|| rounded(number, 8)));
            LastState {
                id: format!("{:x}", object.id),
                name: given(&object.name),
                pilot: object.crew(),
                group: given(&object.group),
                tags: given(&object.tags),
                object_type: tags::object_type(&object.tags).map(|found| found.to_string()),
                coalition: given(&object.coalition),
                force: object.force(),
                time,
                lat,
                lon,
                alt,
                heading,
                pitch,
                roll,
                damage: object.damage,
                removed: object.removed.is_some(),
            }
        })
    }
}

impl Object {
    fn crew(&self) -> Option<&str> {
        given(&self.call_sign).or(given(&self.pilot))
    }

    pub fn force(&self) -> Force {
        tags::force(&self.colour, &self.coalition)
    }

    /// Such as `F-14B (Jester)`.
    pub fn label(&self) -> String {
        match (given(&self.name), self.crew()) {
            (Some(name), Some(crew)) if name != crew => format!("{name} ({crew})"),
            (Some(only), _) | (_, Some(only)) => only.to_owned(),
            (None, None) => {
                let tag = self.tags.rsplit('+').next().and_then(given);
                format!("{} {:x}", tag.unwrap_or("Object"), self.id)
            }
        }
    }
}

fn given(text: &str) -> Option<&str> {
    Some(text).filter(|text| !text.is_empty())
}
