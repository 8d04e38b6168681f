//! The points of a journey.

use std::fmt;

use serde::de::value::MapAccessDeserializer;
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use theatrum_core::{Fault, Vertex};
use theatrum_geo::wgs84::MEAN_RADIUS;
use theatrum_geo::{DVec3, Height, LatLon, Position};

use crate::maybe::Maybe;
use crate::planning::Context;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Stop {
    pub at: LatLon,
    /// If it was given one.
    pub altitude: Maybe,
}

impl From<Vertex> for Stop {
    fn from(Vertex { place, has_altitude }: Vertex) -> Self {
        Self { at: place.at, altitude: has_altitude.then_some(place.alt).into() }
    }
}

/// A journey's own points, or those of a shape.
#[derive(Clone, Copy)]
pub(super) enum Stops<'a> {
    Own(&'a [Stop]),
    Shape(&'a [Vertex]),
}

impl Stops<'_> {
    pub fn len(self) -> usize {
        match self {
            Self::Own(stops) => stops.len(),
            Self::Shape(vertices) => vertices.len(),
        }
    }

    pub fn get(self, index: usize) -> Option<Stop> {
        match self {
            Self::Own(stops) => stops.get(index).copied(),
            Self::Shape(vertices) => vertices.get(index).copied().map(Stop::from),
        }
    }

    pub fn normal(self, index: usize) -> Option<DVec3> {
        Some(self.get(index)?.at.normal())
    }

    /// The metres from one of them to the last.
    pub fn length_from(self, first: usize) -> f64 {
        let chord = |index: usize| Some(self.normal(index)?.distance(self.normal(index + 1)?));
        (first..).map_while(chord).sum::<f64>() * MEAN_RADIUS
    }
}

/// A point as a plan writes it. Text may be a name or a position.
pub(super) enum WrittenStop {
    Text(String),
    Table(Position),
}

impl WrittenStop {
    pub fn read(&self, context: Context<'_>) -> Result<Stop, Fault> {
        let surface = context.world.surface();
        Ok(match self {
            Self::Text(text) => context.point(&text.as_str().into())?.into(),
            // The ground there is not needed, and may be slow to read.
            Self::Table(position) if position.height() == Height::Surface => {
                Stop { at: position.lat_lon(surface.centre()), altitude: None.into() }
            }
            Self::Table(position) => Vertex::resolve(position, surface).into(),
        })
    }
}

impl<'de> Deserialize<'de> for WrittenStop {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either;

        impl<'de> Visitor<'de> for Either {
            type Value = WrittenStop;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(
                    "a name, or a position such as \"43.672, 7.2\" or { lat = 43.672, lon = 7.2 }",
                )
            }

            fn visit_str<E>(self, text: &str) -> Result<WrittenStop, E> {
                Ok(WrittenStop::Text(text.to_owned()))
            }

            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<WrittenStop, A::Error> {
                Position::deserialize(MapAccessDeserializer::new(map)).map(WrittenStop::Table)
            }
        }
        deserializer.deserialize_any(Either)
    }
}
