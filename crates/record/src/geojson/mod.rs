//! A run as GeoJSON (RFC 7946): tracks, graphics and notable events.

mod geometry;

use std::collections::BTreeMap;
use std::io::{self, Write};

use jiff::Timestamp;
use serde::Serialize;
use serde_json::{Value, json};
use theatrum_core::{
    Damage, Event, EventKind, Force, Handle, Object, ObjectKind, Shape, Uuid, Vertex, World,
};
use theatrum_geo::Geodetic;

use crate::exporter::{Cadence, DESTROYED, Exporter, is_notable, leaving, moment, sentence};
use crate::spool::Spool;
use crate::{NamedEvent, rounded};
use geometry::{Point, cut_area, cut_line};

/// Writes a feature a line. Tracks wait in a temporary file until the run is over.
pub(crate) struct GeoJson<W: Write> {
    out: W,
    cadence: Cadence,
    start: Timestamp,
    has_features: bool,
    subjects: BTreeMap<Handle, Subject>,
    /// Time, longitude, latitude and height.
    spool: Spool<4>,
}

/// An entity or a graphic, as it was last seen.
struct Subject {
    track: usize,
    kind: ObjectKind,
    id: Uuid,
    name: String,
    force: Force,
    definition: String,
    damage: Damage,
    shape: Option<Shape>,
    begin: f64,
    last: [f64; 4],
    /// Whether `last` is in the spool. Of a stay in one place, only the two ends are.
    is_spooled: bool,
}

#[derive(Serialize)]
#[serde(tag = "type", content = "coordinates")]
enum Geometry {
    Point(Vec<f64>),
    LineString(Vec<Vec<f64>>),
    MultiLineString(Vec<Vec<Vec<f64>>>),
    Polygon(Vec<Vec<Vec<f64>>>),
    MultiPolygon(Vec<Vec<Vec<Vec<f64>>>>),
}

impl<W: Write> GeoJson<W> {
    /// Starts the collection. Tracks will have a point `every` so many simulated seconds.
    pub fn new(mut out: W, every: f64, world: &World) -> io::Result<Self> {
        write!(out, r#"{{"type":"FeatureCollection","name":{},"features":["#, json!(world.name()))?;
        Ok(Self {
            out,
            cadence: Cadence::new(every),
            start: world.start(),
            has_features: false,
            subjects: BTreeMap::new(),
            spool: Spool::new().map_err(io::Error::other)?,
        })
    }

    fn see(&mut self, object: Object<'_>, time: f64) -> io::Result<()> {
        let (kind, identity) = (object.kind(), object.identity());
        if !(crate::tracks::is_tracked(object) || (kind.is_graphic() && object.is_drawn())) {
            return Ok(());
        }
        let Geodetic { at, alt } = object.kinematics().geodetic();
        let now = [time, rounded(at.lon, 8), rounded(at.lat, 8), rounded(alt, 3)];
        let track = self.subjects.len();
        let subject = self.subjects.entry(object.handle()).or_insert_with(|| Subject {
            track,
            kind,
            id: identity.uuid(),
            name: String::new(),
            force: identity.force(),
            definition: identity.definition().path().to_owned(),
            damage: Damage::None,
            shape: None,
            begin: time,
            last: now,
            is_spooled: false,
        });
        object.name().clone_into(&mut subject.name);
        // The event may come before the recording's next sample of the component.
        if subject.damage != Damage::Destroyed {
            subject.damage = object.get().copied().unwrap_or_default();
        }
        if kind.is_graphic() && subject.shape.as_ref() != object.get() {
            subject.shape = object.get().cloned();
        }
        let before = std::mem::replace(&mut subject.last, now);
        let is_news = before[1..] != now[1..] || subject.begin == time;
        if is_news && !subject.is_spooled {
            self.spool.push(subject.track, before).map_err(io::Error::other)?;
        }
        subject.is_spooled = is_news;
        if is_news { self.spool.push(subject.track, now).map_err(io::Error::other) } else { Ok(()) }
    }

    fn date(&self, seconds: f64) -> String {
        moment(self.start, seconds).to_string()
    }

    fn write(&mut self, properties: &Value, geometry: Option<Geometry>) -> io::Result<()> {
        let comma = if std::mem::replace(&mut self.has_features, true) { "," } else { "" };
        write!(
            self.out,
            "{comma}\n{{\"type\":\"Feature\",\"properties\":{properties},\"geometry\":"
        )?;
        serde_json::to_writer(&mut self.out, &geometry)?;
        self.out.write_all(b"}")
    }

    fn write_subject(&mut self, subject: Subject) -> io::Result<()> {
        let mut properties = json!({
            "name": subject.name,
            "kind": subject.kind,
            "id": subject.id,
            "force": subject.force,
            "begin": self.date(subject.begin),
            "end": self.date(subject.last[0]),
        });
        let geometry = match &subject.shape {
            Some(shape) => outline(shape, subject.kind),
            None => {
                let parts = cut_line(self.track(subject.track)?);
                let dates = |part: &Vec<Point>| -> Value {
                    part.iter().map(|point| self.date(point.time)).collect()
                };
                properties["definition"] = subject.definition.into();
                properties["damage"] = subject.damage.name().into();
                properties["coordTimes"] = match &parts[..] {
                    [only] => dates(only),
                    _ => parts.iter().map(dates).collect(),
                };
                line(&parts)
            }
        };
        self.write(&properties, geometry)
    }

    /// One that never moved has one point.
    fn track(&mut self, track: usize) -> io::Result<Vec<Point>> {
        let (mut cursor, mut points) = (self.spool.take(track), Vec::new());
        while let Some([time, lon, lat, alt]) =
            self.spool.next(&mut cursor).map_err(io::Error::other)?
        {
            points.push(Point { lon, lat, alt: Some(alt), time });
        }
        if matches!(points[..], [first, last] if first.position() == last.position()) {
            points.pop();
        }
        Ok(points)
    }
}

impl<W: Write> Exporter for GeoJson<W> {
    fn sample(&mut self, world: &World) -> io::Result<()> {
        if !self.cadence.is_due(world) {
            return leaving(world).try_for_each(|object| self.see(object, world.time()));
        }
        world.objects().try_for_each(|object| self.see(object, world.time()))
    }

    fn log(&mut self, events: &[Event], time: f64, world: &World) -> io::Result<()> {
        for event in events {
            let object = world.get(event.object);
            let is_new =
                event.kind == EventKind::CREATED && !self.subjects.contains_key(&event.object);
            if let Some(object) = object.filter(|_| is_new) {
                self.see(object, world.time())?;
            }
            if !is_notable(event) {
                continue;
            }
            let subject = self.subjects.get_mut(&event.object);
            let last_seen = subject.as_ref().map(|subject| subject.last[1..].to_vec());
            if let Some(subject) = subject.filter(|_| event.kind == DESTROYED) {
                subject.damage = Damage::Destroyed;
            }
            let mut properties = json!({ "name": sentence(event, world), "kind": "event" });
            if let Value::Object(mut named) = json!(NamedEvent::new(event, time, world)) {
                named.insert("seconds".into(), rounded(time, 6).into());
                named.insert("time".into(), self.date(time).into());
                named.shift_remove("at");
                named.into_iter().for_each(|(key, value)| properties[key] = value);
            }
            // A shot is marked where it was fired from, and not where it was aimed.
            let elsewhere = event.position().filter(|_| event.kind != EventKind::FIRED);
            let place = elsewhere.or(object.map(Object::position)).map(Geodetic::from_geocentric);
            let position =
                place.map(|place| point(&Vertex { place, has_altitude: true }).position());
            self.write(&properties, position.or(last_seen).map(Geometry::Point))?;
        }
        Ok(())
    }

    fn finish(mut self, world: &World) -> io::Result<()> {
        for object in world.objects() {
            if self.subjects.get(&object.handle()).is_none_or(|seen| seen.last[0] < world.time()) {
                self.see(object, world.time())?;
            }
        }
        let subjects = std::mem::take(&mut self.subjects);
        for subject in subjects.values().filter(|subject| !subject.is_spooled) {
            self.spool.push(subject.track, subject.last).map_err(io::Error::other)?;
        }
        self.spool.flush().map_err(io::Error::other)?;
        subjects.into_values().try_for_each(|subject| self.write_subject(subject))?;
        self.out.write_all(b"\n]}\n")?;
        self.out.flush()
    }
}

fn point(vertex: &Vertex) -> Point {
    let Geodetic { at, alt } = vertex.place;
    Point { lon: at.lon, lat: at.lat, alt: vertex.has_altitude.then_some(alt), time: 0.0 }
}

fn positions(points: impl AsRef<[Point]>) -> Vec<Vec<f64>> {
    points.as_ref().iter().map(Point::position).collect()
}

fn line(parts: &[Vec<Point>]) -> Option<Geometry> {
    match parts {
        [only] if only.len() < 2 => only.first().map(|point| Geometry::Point(point.position())),
        [only] => Some(Geometry::LineString(positions(only))),
        _ => Some(Geometry::MultiLineString(parts.iter().map(positions).collect())),
    }
}

fn outline(shape: &Shape, kind: ObjectKind) -> Option<Geometry> {
    let ring = |vertices: &Vec<Vertex>| vertices.iter().map(point).collect::<Vec<_>>();
    let (points, holes) = (ring(&shape.points), shape.holes.iter().map(ring).collect::<Vec<_>>());
    let rings = |polygon: &Vec<Vec<Point>>| polygon.iter().map(positions).collect();
    let polygons = if kind == ObjectKind::Area { cut_area(&points, &holes) } else { Vec::new() };
    match &polygons[..] {
        [] => line(&cut_line(points)),
        [only] => Some(Geometry::Polygon(rings(only))),
        _ => Some(Geometry::MultiPolygon(polygons.iter().map(rings).collect())),
    }
}
