//! A body's shapes, as a trait.

use serde::Serialize;
use theatrum_core::Colour;
use theatrum_geo::DVec3;
use theatrum_physics::{Body, Form, Piece};
use theatrum_record::rounded;

#[derive(PartialEq, Serialize)]
pub(super) struct Solid {
    reach: f64,
    pub shapes: Vec<Shape>,
}

#[derive(PartialEq, Serialize)]
pub(super) struct Shape {
    shape: &'static str,
    /// Half of the box that holds it.
    half: [f64; 3],
    at: [f64; 3],
    turn: [f64; 4],
    #[serde(skip_serializing_if = "Option::is_none")]
    colour: Option<Colour>,
}

impl Solid {
    pub fn of(body: &Body) -> Box<Self> {
        let shapes = body.pieces().iter().filter_map(Shape::of).collect();
        Box::new(Self { reach: fine(body.reach()), shapes })
    }
}

impl Shape {
    fn of(piece: &Piece) -> Option<Self> {
        let (shape, half) = match piece.form {
            Form::Box { half_size } => ("box", half_size),
            Form::Sphere { radius } => ("sphere", DVec3::splat(radius)),
            Form::Cylinder { radius, half_length } => {
                ("cylinder", DVec3::new(radius, half_length, radius))
            }
            Form::Capsule { radius, half_length } => {
                ("capsule", DVec3::new(radius, half_length + radius, radius))
            }
            _ => return None,
        };
        Some(Self {
            shape,
            half: half.to_array().map(fine),
            at: piece.pose.position.to_array().map(fine),
            turn: piece.pose.orientation.to_array().map(fine),
            colour: piece.colour,
        })
    }
}

fn fine(value: f64) -> f64 {
    rounded(value, 6)
}
