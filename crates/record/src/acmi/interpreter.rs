//! What each line does to the objects and events that the lines before it gave.

use std::collections::BTreeMap;

use theatrum_core::value::read_moment;
use theatrum_core::{Damage, Fault};

use super::contents::{Contents, Happening, Kind, Object, Sample};
use super::lines::Line;
use super::syntax::{self, Outcome, Transform, number, unescaped};
use super::tags;
use crate::rounded;

/// The most memory for objects, their names and events. Positions take none.
const MOST_KEPT: usize = 256 << 20;
/// What an object or an event takes besides, in tables and in the allocator.
const OVERHEAD: usize = 160;

#[derive(Default)]
pub(super) struct Interpreter {
    pub contents: Contents,
    time: f64,
    /// Longitude and latitude, which are added to every position.
    reference: [f64; 2],
    /// Each id's latest object, and the fields of its `T=` as they stand.
    ids: BTreeMap<u64, (u32, [f64; 6])>,
    kept: usize,
    /// What the line at hand has given.
    pub sample: Option<(u32, Sample)>,
}

impl Interpreter {
    /// Refuses a file that cannot be read any further.
    pub fn check(&mut self) -> Result<(), Fault> {
        let Contents { version, objects, events, .. } = &mut self.contents;
        if !version.is_empty() && version.split('.').next() != Some("2") {
            let cause = format!("this is version {version:?} of ACMI, and 2.0 to 2.2 are read");
            return Err(Fault::new(cause, "open it in Tacview, and save it as ACMI 2.2"));
        }
        let remedy = "save a part of it from Tacview, or leave out bullets and debris";
        if self.kept > MOST_KEPT {
            let cause =
                format!("its objects and events are past the limit of {} MiB", MOST_KEPT >> 20);
            return Err(Fault::new(cause, remedy));
        }
        let reserved = objects.try_reserve(1).and_then(|()| events.try_reserve(1));
        reserved.map_err(|_| {
            Fault::new("there is not enough memory for its objects and events", remedy)
        })
    }

    pub fn line(&mut self, line: &Line<'_>) -> Outcome {
        let text = line.text.trim();
        if text.is_empty() || text.starts_with("//") {
            return Ok(());
        } else if line.is_too_long {
            return Err("it is past the limit of 1 MiB");
        } else if let Some(time) = text.strip_prefix('#') {
            let time = Some(number(time)?).filter(|time| time.abs() < 1e11);
            self.time = rounded(time.ok_or("its time is impossible")?, 3);
            if let Some(span) = self.contents.span.as_mut().filter(|span| span.1 < self.time) {
                (span.1, self.contents.latest_line) = (self.time, Some(line.number));
            }
            return Ok(());
        } else if let Some(id) = text.strip_prefix('-') {
            if let Some((index, _)) = self.ids.get(&syntax::id(id)?) {
                self.contents.objects[*index as usize].removed.get_or_insert(self.time);
            }
            return Ok(());
        }
        let (first, list) = text.split_once(',').unwrap_or((text, ""));
        match first.split_once('=') {
            Some((key, _)) if key.eq_ignore_ascii_case("FileType") => Ok(()),
            Some((key, version)) if key.eq_ignore_ascii_case("FileVersion") => {
                if self.contents.version.is_empty() {
                    self.contents.version = unescaped(version).into();
                }
                Ok(())
            }
            _ => match syntax::id(first)? {
                _ if list.is_empty() => Err("it has an id and no properties"),
                0 => syntax::properties(list).try_for_each(|property| self.global(property?)),
                id => self.update(id, list, line.has_end),
            },
        }
    }

    fn global(&mut self, (key, value): (&str, &str)) -> Outcome {
        match key {
            "ReferenceLongitude" => self.reference[0] = number(value)?,
            "ReferenceLatitude" => self.reference[1] = number(value)?,
            "ReferenceTime" => {
                let time =
                    read_moment(value).map_err(|_| "its date is not like 2026-06-21T08:00:00Z")?;
                self.contents.reference_time = Some(time);
            }
            "Title" => self.contents.title = Some(unescaped(value)),
            "DataSource" => self.contents.source = Some(unescaped(value)),
            "Event" => self.event(value),
            _ => {}
        }
        Ok(())
    }

    /// An event may name an object that has just been removed.
    fn latest(&self, id: &str) -> Option<u32> {
        self.ids.get(&syntax::id(id).ok()?).map(|(index, _)| *index)
    }

    /// Its type, then any ids, then its words, with `|` between them.
    fn event(&mut self, value: &str) {
        let (name, mut text) = value.split_once('|').unwrap_or((value, ""));
        let mut ids = Vec::new();
        while let Some((id, rest)) = text.split_once('|').filter(|(id, _)| syntax::id(id).is_ok()) {
            ids.push(self.latest(id));
            text = rest;
        }
        let named = |key| text.split('|').find_map(|field| field.strip_prefix(key));
        let kind = match name.trim() {
            "Debug" | "LeftArea" => return,
            "Bookmark" => Kind::Bookmark,
            "Message" => Kind::Message,
            "TakenOff" => Kind::TakenOff,
            "Landed" => Kind::Landed,
            "Destroyed" => {
                // Some programs leave out the `|` before words that they do not have.
                ids.extend(ids.is_empty().then(|| self.latest(text)));
                Kind::Damage(Damage::Destroyed)
            }
            "Timeout" => {
                ids = ["SourceId:", "TargetId:"].map(|key| self.latest(named(key)?)).into();
                Kind::Shot(matches!(named("Outcome:"), Some("Kill" | "Hit")))
            }
            _ => {
                text = value;
                Kind::Message
            }
        };
        let [object, other] = [0, 1].map(|place| ids.get(place).copied().flatten());
        self.happen(kind, object, other, text);
    }

    fn happen(&mut self, kind: Kind, object: Option<u32>, other: Option<u32>, text: &str) {
        if let Kind::Damage(damage) = kind {
            let Some(object) = object else { return };
            let before =
                std::mem::replace(&mut self.contents.objects[object as usize].damage, damage);
            if before == damage && other.is_none() {
                return;
            }
        }
        let text = unescaped(text);
        self.kept += size_of::<Happening>() + OVERHEAD + text.len();
        self.contents.events.push(Happening { time: self.time, kind, object, other, text });
        self.note_time();
    }

    fn note_time(&mut self) {
        let (first, last) = self.contents.span.unwrap_or((self.time, self.time));
        self.contents.span = Some((first.min(self.time), last.max(self.time)));
    }

    /// A bad line changes nothing.
    fn update(&mut self, id: u64, list: &str, has_end: bool) -> Outcome {
        let is_there =
            |(index, _): &(u32, _)| self.contents.objects[*index as usize].removed.is_none();
        let known = self.ids.get(&id).copied().filter(is_there);
        let unplaced =
            (self.contents.objects.len() as u32, [0.0, 0.0, 0.0, f64::NAN, f64::NAN, f64::NAN]);
        let ((index, mut fields), mut is_moved) = (known.unwrap_or(unplaced), false);
        for property in syntax::properties(list) {
            match property? {
                ("T", value) => {
                    let may_be_cut = !has_end && list.ends_with(value);
                    fields =
                        overlaid(fields, syntax::transform(value)?, may_be_cut.then_some(value))?;
                    is_moved = true;
                }
                ("HDG", value) if fields[4].is_nan() => {
                    fields[5] = number(value).unwrap_or(fields[5])
                }
                _ => {}
            }
        }
        let [lon, lat, alt, roll, pitch, yaw] = fields;
        let (lon, lat) = (lon + self.reference[0], lat + self.reference[1]);
        if is_moved && !(lat.abs() <= 90.0 && lon.abs() <= 720.0 && (-1e5..=5e8).contains(&alt)) {
            return Err("its longitude, latitude and height, in that order, are no place");
        }

        if known.is_none() {
            self.kept += size_of::<Object>() + OVERHEAD;
            self.contents.objects.push(Object { id, ..Object::default() });
        }
        self.ids.insert(id, (index, fields));
        self.note_time();
        if is_moved {
            let sample = [self.time, libm::remainder(lon, 360.0), lat, alt, roll, pitch, yaw];
            let (first, last) =
                self.contents.objects[index as usize].track.get_or_insert((self.time, sample));
            *first = first.min(self.time);
            if last[0] <= self.time {
                *last = sample;
            }
            self.sample = Some((index, sample));
        }
        syntax::properties(list)
            .flatten()
            .for_each(|(key, value)| self.describe(index, key, value));
        Ok(())
    }

    fn describe(&mut self, index: u32, key: &str, value: &str) {
        let parent = (key == "Parent").then(|| self.latest(value)).flatten();
        let object = &mut self.contents.objects[index as usize];
        let size = || number(value).ok().map(|metres| metres.clamp(0.0, 20_000.0) as f32);
        let text = match key {
            "Name" => &mut object.name,
            "Pilot" => &mut object.pilot,
            "CallSign" => &mut object.call_sign,
            "Group" => &mut object.group,
            "Type" => &mut object.tags,
            "Coalition" => &mut object.coalition,
            "Color" => &mut object.colour,
            "Parent" => return object.parent = parent,
            "Length" => return object.size[0] = size(),
            "Width" => return object.size[1] = size(),
            "Height" => return object.size[2] = size(),
            "Health" => {
                let damage = number(value).map_or(object.damage, tags::damage);
                return self.happen(Kind::Damage(damage), Some(index), None, "");
            }
            _ => return,
        };
        let before = std::mem::replace(text, unescaped(value));
        self.kept = self.kept + text.len() - before.len();
    }
}

/// `last_words` is the text of the transform, if the file ends with it and with no line end.
fn overlaid(
    mut fields: [f64; 6],
    transform: Transform,
    last_words: Option<&str>,
) -> Outcome<[f64; 6]> {
    // People leave off a last line's end too. But a whole number that has lost a digit is a tenth of what it was.
    if let Some((place, text)) = last_words.and_then(|text| text.split('|').enumerate().last())
        && let Some(Some(number)) = transform.fields.get(place)
        && !text.contains('.')
        && 5.0 * number.abs() < fields[place].abs()
    {
        return Err("its last number is cut short");
    }
    for (field, given) in fields.iter_mut().zip(transform.fields) {
        *field =
            given.unwrap_or(if transform.has_attitude && field.is_nan() { 0.0 } else { *field });
    }
    Ok(fields)
}
