//! One straight stretch of a journey, and where a mover stands against it.
//!
//! Places are unit normals of the ellipsoid, and a leg is a great circle of them. Nothing here has
//! a longitude, so poles and the date line are like anywhere else.

use serde::{Deserialize, Serialize};
use theatrum_geo::wgs84::MEAN_RADIUS;
use theatrum_geo::{DVec3, normal_at, numbers};

use crate::maybe::Maybe;

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Leg {
    end: DVec3,
    /// The great circle's pole, to the left of the way.
    pole: DVec3,
    altitude: Maybe,
    speed: Maybe,
    /// `None` where the journey ends.
    corner: Option<Corner>,
}

/// The turn onto the next leg.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Corner {
    /// How early an arc of unit radius must begin.
    lead: f32,
    /// How far inside the corner an arc of unit radius passes.
    cut: f32,
    /// Half of the shorter leg, in metres: no turn begins earlier.
    room: f32,
    /// Metres from the corner to the journey's end.
    beyond: f32,
}

numbers!(Corner: lead, cut, room, beyond);
// What a fix needs.
numbers!(Leg: end, pole);

impl Corner {
    /// Metres before the corner at which a turn of this radius begins.
    #[inline]
    pub fn lead(&self, radius: f64) -> f64 {
        (radius * f64::from(self.lead)).min(self.room.into())
    }

    /// The widest turn that passes within `tolerance` metres of the corner.
    #[inline]
    pub fn widest_radius(&self, tolerance: f64) -> f64 {
        tolerance / f64::from(self.cut)
    }

    #[inline]
    pub fn beyond(&self) -> f64 {
        self.beyond.into()
    }
}

/// Where a mover is against a leg, in metres.
pub(crate) struct Fix {
    pub up: DVec3,
    /// From the mover to the leg's end.
    pub to_end: DVec3,
    pub distance: f64,
    /// Along the leg. It is negative past the end.
    pub remaining: f64,
    /// To the left of the leg.
    pub offset: f64,
    along: DVec3,
    pole: DVec3,
}

impl Fix {
    /// The way to a point on the line that is `look_ahead` further on.
    #[inline]
    pub fn along_line(&self, look_ahead: f64) -> DVec3 {
        self.along * look_ahead - self.pole * self.offset
    }
}

fn pole_of(from: DVec3, to: DVec3) -> DVec3 {
    from.cross(to - from).try_normalize().unwrap_or_else(|| to.any_orthonormal_vector())
}

impl Leg {
    pub fn new(from: DVec3, end: DVec3, altitude: Option<f64>, speed: Option<f64>) -> Self {
        Self {
            end,
            pole: pole_of(from, end),
            altitude: altitude.into(),
            speed: speed.into(),
            corner: None,
        }
    }

    /// Makes the leg end in a turn, with `beyond` metres of the journey still to go from there.
    pub fn turn_towards(&mut self, from: DVec3, next: DVec3, beyond: f64) {
        let cos_turn = self.pole.dot(pole_of(self.end, next)).clamp(-0.999, 1.0);
        let cos_half = ((1.0 + cos_turn) / 2.0).sqrt();
        self.corner = Some(Corner {
            // A turn sharper than a right angle begins no earlier, or a patrol would fall short of its ends.
            lead: ((1.0 - cos_turn) / (1.0 + cos_turn)).sqrt().min(1.0) as f32,
            cut: (1.0 / cos_half - 1.0).max(1e-9) as f32,
            room: (self.end.distance(from).min(self.end.distance(next)) * MEAN_RADIUS / 2.0) as f32,
            beyond: beyond.min(f32::MAX.into()) as f32,
        });
    }

    /// The same leg, taken at speed through its end.
    pub fn unending(self) -> Self {
        Self { corner: Some(Corner { lead: 0.0, cut: 1e-9, room: 0.0, beyond: f32::MAX }), ..self }
    }

    /// Whether the mover is to stop at its end.
    pub fn is_last(&self) -> bool {
        self.corner.is_none()
    }

    pub fn end(&self) -> DVec3 {
        self.end
    }

    /// Whether it ends in a turn, and that is no more than `reach` metres ahead of a position.
    pub fn turns_within(&self, reach: f64, position: DVec3) -> bool {
        self.corner.is_some() && self.fix(position).remaining <= reach
    }

    pub fn altitude(&self) -> Option<f64> {
        self.altitude.get()
    }

    #[inline]
    pub(super) fn speed(&self) -> Option<f64> {
        self.speed.get()
    }

    #[inline]
    pub(super) fn corner(&self) -> Option<&Corner> {
        self.corner.as_ref()
    }

    #[inline(always)]
    pub fn fix(&self, position: DVec3) -> Fix {
        self.fix_at(normal_at(position))
    }

    /// The same for the normal under the mover.
    #[inline(always)]
    pub fn fix_at(&self, up: DVec3) -> Fix {
        let (along, to_end) = (self.pole.cross(up), (self.end - up) * MEAN_RADIUS);
        let distance = to_end.length();
        // From far round the Earth the end lies below the mover, not ahead of it.
        let remaining = if distance > MEAN_RADIUS { distance } else { to_end.dot(along) };
        Fix {
            up,
            to_end,
            distance,
            remaining,
            offset: up.dot(self.pole) * MEAN_RADIUS,
            along,
            pole: self.pole,
        }
    }
}
