//! What changes now and then about an object: its links, its equipment and its looks.

use serde::Serialize;
use theatrum_core::{
    Appearance, Colour, Handle, Object, ObjectKind, Relation, Structure, Uuid, WorldView,
};
use theatrum_models::equipment::{ArticulatedPart, Emitter, Marker, RangeRing};
use theatrum_models::{Activity, Posture, Strength};
use theatrum_physics::{Lamp, Patch};
use theatrum_record::rounded;

use super::solid::Solid;

/// Numbers are rounded, so that a change too small to see is not sent.
#[derive(PartialEq, Serialize)]
pub(super) struct Traits {
    #[serde(skip_serializing_if = "Option::is_none")]
    unit: Option<Uuid>,
    #[serde(skip_serializing_if = "Option::is_none")]
    carrier: Option<Uuid>,
    #[serde(skip_serializing_if = "Option::is_none")]
    attached_to: Option<Uuid>,
    #[serde(skip_serializing_if = "Option::is_none")]
    engaging: Option<Uuid>,
    #[serde(skip_serializing_if = "Option::is_none")]
    echelon_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    strength: Option<Strength>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    parts: Vec<Part>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    beams: Vec<Beam>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    rings: Vec<Ring>,
    #[serde(skip_serializing_if = "Option::is_none")]
    appearance: Option<Box<Appearance>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    marker: Option<Box<Marker>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    structure: Option<Structure>,
    #[serde(skip_serializing_if = "Option::is_none")]
    posture: Option<Posture>,
    #[serde(skip_serializing_if = "Option::is_none")]
    owner: Option<Uuid>,
    #[serde(skip_serializing_if = "Option::is_none")]
    body: Option<Box<Solid>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    lamp: Option<Lamp>,
    #[serde(skip_serializing_if = "Option::is_none")]
    patch: Option<Box<Paint>>,
}

#[derive(PartialEq, Serialize)]
struct Paint {
    colour: Colour,
    width: f64,
    /// Paint of a higher order lies on top.
    order: (u64, u32),
}

#[derive(PartialEq, Serialize)]
struct Part {
    name: String,
    mounted_on: Option<String>,
    azimuth: f64,
    elevation: f64,
    rotation: f64,
    extension: f64,
}

#[derive(PartialEq, Serialize)]
struct Beam {
    /// The emitter's instance, and the beam's place in it.
    #[serde(serialize_with = "dotted")]
    id: (u16, usize),
    azimuth: f64,
    elevation: f64,
    width: f64,
    height: f64,
    range: f64,
}

#[derive(PartialEq, Serialize)]
struct Ring {
    label: String,
    radius: f64,
    colour: Option<Colour>,
}

impl Traits {
    pub const NONE: Self = Self {
        unit: None,
        carrier: None,
        attached_to: None,
        engaging: None,
        echelon_id: None,
        strength: None,
        parts: Vec::new(),
        beams: Vec::new(),
        rings: Vec::new(),
        appearance: None,
        marker: None,
        structure: None,
        posture: None,
        owner: None,
        body: None,
        lamp: None,
        patch: None,
    };

    pub fn of(object: Object<'_>, world: &WorldView) -> Self {
        let id = |handle: Option<Handle>| super::id_of(handle?, world);
        let unit = id(object.parent(Relation::Echelon));
        let is_in_tree = unit.is_some() || object.kind() == ObjectKind::Unit;
        let appearance = object.get::<Appearance>().and_then(|_| world.drawn_as(object.handle()));
        Self {
            unit,
            carrier: id(object.parent(Relation::Embarkation)),
            attached_to: id(object.parent(Relation::Attachment)),
            engaging: id(object.get::<Activity>().and_then(|activity| activity.engaging)),
            echelon_id: is_in_tree.then(|| object.echelon_id().to_owned()),
            strength: object.get::<Strength>().copied().map(|mut strength| {
                strength.extent = strength.extent.round();
                strength
            }),
            parts: object.instances().map(|(_, part)| Part::of(part)).collect(),
            beams: object.instances().flat_map(Beam::all_of).collect(),
            rings: object.instances().filter_map(|(_, ring)| Ring::of(ring)).collect(),
            appearance: appearance.filter(|look| *look != Appearance::default()).map(Box::new),
            marker: object.get().cloned().map(Box::new),
            structure: object.get().copied(),
            posture: object.get().copied(),
            owner: id(object
                .parent(Relation::Ownership)
                .filter(|_| object.kind() == ObjectKind::Body)),
            body: object.get().map(Solid::of),
            lamp: object.get().copied(),
            patch: object.get().map(|Patch { colour, width, .. }| {
                Box::new(Paint { colour: *colour, width: width.0, order: object.handle().birth() })
            }),
        }
    }

    /// Roughly the bytes of its JSON.
    pub fn size(&self) -> usize {
        let shapes = self.body.as_ref().map_or(0, |body| body.shapes.len());
        let items = shapes + self.parts.len() + self.beams.len() + self.rings.len();
        100 * (1 + items + 2 * usize::from(self.appearance.is_some()))
    }
}

impl Part {
    fn of(part: &ArticulatedPart) -> Self {
        Self {
            name: part.name.clone(),
            mounted_on: part.mounted_on.clone(),
            azimuth: rounded(part.azimuth.0, 1),
            elevation: rounded(part.elevation.0, 1),
            rotation: rounded(part.rotation.0, 1),
            extension: rounded(part.extension.0, 2),
        }
    }
}

impl Beam {
    fn all_of((instance, emitter): (u16, &Emitter)) -> impl Iterator<Item = Self> {
        emitter.beams.iter().enumerate().filter(|_| !emitter.off).map(move |(index, beam)| Self {
            id: (instance, index),
            azimuth: rounded(beam.azimuth.0, 2),
            elevation: rounded(beam.elevation.0, 2),
            width: rounded(beam.width.0, 2),
            height: rounded(beam.height.0, 2),
            range: rounded(beam.range.0, 1),
        })
    }
}

impl Ring {
    /// Equipment that does not work has a ring of no size.
    fn of(ring: &RangeRing) -> Option<Self> {
        let radius = rounded(ring.radius.0, 1);
        (radius > 0.0).then(|| Self { label: ring.label.clone(), radius, colour: ring.colour })
    }
}

fn dotted<S: serde::Serializer>((emitter, beam): &(u16, usize), out: S) -> Result<S::Ok, S::Error> {
    out.collect_str(&format_args!("{emitter}.{beam}"))
}
