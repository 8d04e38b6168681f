//! The aeroplane as a rigid body, and the place that it is in.

use serde::{Deserialize, Serialize};
use theatrum_core::WorldView;
use theatrum_geo::{Cover, DQuat, DVec3, Geodetic, LocalFrame};

use super::aerodynamics::{Effort, Flow};
use super::airframe::Airframe;
use super::{Atmosphere, Wind};
use crate::movement::GRAVITY;

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Rigid {
    /// Of its centre of mass.
    pub position: DVec3,
    pub velocity: DVec3,
    pub orientation: DQuat,
    /// Radians a second, in its own axes.
    pub spin: DVec3,
}

impl Rigid {
    pub fn flow(&self, site: &Site, airframe: &Airframe) -> Flow {
        Flow::of(self.orientation.conjugate() * (self.velocity - site.wind), site.air, airframe)
    }

    /// Moves it on under gravity and an effort. The Earth's turning is left out.
    pub fn advance(&mut self, effort: &Effort, (mass, inertia): (f64, DVec3), up: DVec3, dt: f64) {
        let before = self.velocity;
        self.velocity += (self.orientation * effort.force / mass - up * GRAVITY) * dt;
        self.position += before.midpoint(self.velocity) * dt;
        let moment = effort.moment - self.spin.cross(inertia * self.spin);
        self.spin = (inertia * self.spin + moment * dt) / (inertia + effort.damping * dt);
        let half = self.spin * (dt / 2.0);
        self.orientation =
            (self.orientation * DQuat::from_xyzw(half.x, half.y, half.z, 1.0)).normalize();
    }

    /// Whether it has numbers that an object may have.
    pub fn is_sound(&self) -> bool {
        self.position.length() < 1e9 && self.velocity.length() < 1e5 && self.spin.length() < 1e3
    }
}

/// The air and the ground about a point, which hold for a few steps.
#[derive(Clone, Copy)]
pub(super) struct Site {
    pub up: DVec3,
    pub air: Atmosphere,
    pub wind: DVec3,
    /// The surface is taken as the plane through this point.
    pub ground: DVec3,
    pub normal: DVec3,
    pub is_water: bool,
}

impl Site {
    pub fn at(position: DVec3, wind: &Wind, time: f64, world: &WorldView) -> Self {
        let place = Geodetic::from_geocentric(position);
        let (level, spot) = (LocalFrame::at(place.at), world.surface().spot(place.at));
        let height = place.alt - spot.height;
        Self {
            up: level.up,
            air: Atmosphere::at(place.alt),
            wind: wind.at(&level, height, (world.seed(), time)),
            ground: position - level.up * height,
            normal: (level.up - level.east * spot.slope_east - level.north * spot.slope_north)
                .normalize(),
            is_water: spot.cover == Cover::Water,
        }
    }

    /// Square to the surface.
    pub fn height_of(&self, point: DVec3) -> f64 {
        (point - self.ground).dot(self.normal)
    }
}
