//! Euler angles and dead reckoning.

use std::f32::consts::FRAC_PI_2;

use theatrum_core::{Kinematics, Reckoning};
use theatrum_geo::{Attitude, DQuat, DVec3, LatLon};
use theatrum_net::dis::pdu::{DeadReckoning, Motion};
use theatrum_net::dis::{Heights, angles_of, orientation_of, reckoning_of};

use crate::samples::PLACE;
use crate::{rows, support};

/// The body's forward, right and down, in the Earth's axes.
type Axes = [DVec3; 3];

/// The textbook matrix of psi, theta and phi.
fn axes_of(angles: [f32; 3]) -> Axes {
    let [(sp, cp), (st, ct), (sf, cf)] = angles.map(|angle| libm::sincos(angle.into()));
    [
        DVec3::new(ct * cp, ct * sp, -st),
        DVec3::new(sf * st * cp - cf * sp, sf * st * sp + cf * cp, sf * ct),
        DVec3::new(cf * st * cp + sf * sp, cf * st * sp - sf * cp, cf * ct),
    ]
}

fn gap(orientation: DQuat, axes: Axes) -> f64 {
    DVec3::AXES.iter().zip(axes).map(|(own, axis)| (orientation * *own).distance(axis)).sum()
}

fn wide(vector: [f32; 3]) -> DVec3 {
    vector.map(f64::from).into()
}

fn report(algorithm: u8, angular_velocity: [f32; 3]) -> (Motion, DeadReckoning) {
    let (velocity, orientation) = ([200.0, -15.0, 8.0], [2.0, -0.7, 0.4]);
    let acceleration = [3.0, 20.0, -9.0];
    (
        Motion { velocity, location: PLACE, orientation, appearance: 0 },
        DeadReckoning { algorithm, other: [0; 15], acceleration, angular_velocity },
    )
}

fn reckoning((motion, rates): (Motion, DeadReckoning)) -> Reckoning {
    reckoning_of(&motion, &rates, Heights::Ellipsoid)
}

/// The way gone, the velocity and the axes, by Runge-Kutta steps of the equations of motion.
fn integrated((motion, rates): (Motion, DeadReckoning), seconds: f64) -> (DVec3, DVec3, Axes) {
    const STEPS: u32 = 2000;
    let [speed, push, spin] =
        [motion.velocity, rates.acceleration, rates.angular_velocity].map(wide);
    let velocity = |time: f64, [x, y, z]: Axes| {
        let in_the_earths = |own: DVec3| x * own.x + y * own.y + z * own.z;
        match rates.algorithm {
            1 => DVec3::ZERO,
            2 | 3 => speed,
            4 | 5 => speed + push * time,
            6 | 7 => in_the_earths(speed),
            _ => in_the_earths(speed + push * time),
        }
    };
    let slope = |time: f64, [_, x, y, z]: [DVec3; 4]| {
        let turning = [y * spin.z - z * spin.y, z * spin.x - x * spin.z, x * spin.y - y * spin.x];
        [velocity(time, [x, y, z]), turning[0], turning[1], turning[2]]
    };
    let (start, step) = (axes_of(motion.orientation), seconds / f64::from(STEPS));
    let mut state = [DVec3::ZERO, start[0], start[1], start[2]];
    for time in (0..STEPS).map(|count| f64::from(count) * step) {
        let ahead = |by: f64, along: [DVec3; 4]| {
            slope(time + by, std::array::from_fn(|at| state[at] + along[at] * by))
        };
        let a = slope(time, state);
        let b = ahead(step / 2.0, a);
        let c = ahead(step / 2.0, b);
        let d = ahead(step, c);
        state = std::array::from_fn(|at| {
            state[at] + (a[at] + 2.0 * (b[at] + c[at]) + d[at]) * step / 6.0
        });
    }
    let [way, axes @ ..] = state;
    let rotates = matches!(rates.algorithm, 3 | 4 | 7 | 8);
    // A static entity stays where it is, and still shows the velocity that was sent.
    (
        way,
        if rates.algorithm == 1 { speed } else { velocity(seconds, axes) },
        if rotates { axes } else { start },
    )
}

fn assert_follows_the_equations(report: (Motion, DeadReckoning), seconds: f64) {
    let (ours, (way, velocity, axes)) =
        (reckoning(report).at(seconds), integrated(report, seconds));
    let errors = [
        ours.position.distance(PLACE + way),
        ours.velocity.distance(velocity),
        gap(ours.orientation, axes),
    ];
    assert!(
        errors[0] < 1e-6 && errors[1] < 1e-6 && errors[2] < 1e-9,
        "{errors:?} after {seconds} s of {:?}",
        report.1
    );
}

#[test]
fn the_published_examples_of_dead_reckoning_are_matched() {
    let Some(data) = support::data() else { return };
    let rows = rows(&data.join("dis/dr_vectors.tsv"));
    assert!(rows.len() >= 2);
    for row in rows {
        let number = |key: &str| row[key].parse::<f64>().unwrap();
        let vector = |key: &str| {
            DVec3::from_slice(
                &row[key].split(',').map(|text| text.parse().unwrap()).collect::<Vec<_>>(),
            )
        };
        let plain = |key| vector(key).to_array().map(|number| number as f32);
        let radians = |key| plain(key).map(f32::to_radians);
        let motion = Motion {
            velocity: plain("vel"),
            location: vector("pos0"),
            orientation: radians("euler0_deg(psi,theta,phi)"),
            appearance: 0,
        };
        let rates = DeadReckoning {
            algorithm: number("alg") as u8,
            other: [0; 15],
            acceleration: plain("acc"),
            angular_velocity: radians("omega_deg_s"),
        };
        let end = reckoning((motion, rates)).at(number("dt_s"));
        let angles = wide(angles_of(end.orientation).map(f32::to_degrees));
        assert!(end.position.abs_diff_eq(vector("pos1"), number("tolerance")), "{row:?}: {end:?}");
        assert!(angles.abs_diff_eq(vector("euler1_deg"), number("tolerance")), "{row:?}: {angles}");
    }
}

#[test]
fn all_nine_algorithms_follow_their_equations_of_motion_at_any_rate_of_turn() {
    for algorithm in 1..=9 {
        for rate in [0.0, 1e-38, 1e-12, 1e-7, 1e-4, 3e-3, 0.05, 0.7] {
            for seconds in [0.0, 0.03, 1.0, 12.0, -0.5] {
                let spin = [0.48, -0.6, 0.64].map(|share| share * rate);
                assert_follows_the_equations(report(algorithm, spin), seconds);
            }
        }
    }
}

#[test]
fn nothing_jumps_where_a_series_gives_way_to_a_closed_form() {
    let spin = [0.012, -0.015, 0.016];
    for radians in [0.01, 0.2] {
        let seconds = radians / wide(spin).length();
        for report in [4, 7, 8].map(|algorithm| report(algorithm, spin)) {
            let sides = [seconds * (1.0 - 1e-13), seconds * (1.0 + 1e-13)];
            let [before, after] = sides.map(|seconds| reckoning(report).at(seconds));
            assert!(before.position.distance(after.position) < 1e-7);
            assert!(before.orientation.abs_diff_eq(after.orientation, 1e-12));
            sides.into_iter().for_each(|seconds| assert_follows_the_equations(report, seconds));
        }
    }
}

#[test]
fn a_steady_turn_in_the_bodys_axes_goes_round_a_circle() {
    for algorithm in 6..=9 {
        let (mut motion, mut rates) = report(algorithm, [0.0, 0.0, 0.125]);
        (motion.velocity, rates.acceleration) = ([100.0, 0.0, 0.0], [0.0; 3]);
        let [_, right, _] = axes_of(motion.orientation);
        let after = |turns: f64| reckoning((motion, rates)).at(turns * std::f64::consts::TAU * 8.0);
        assert!(after(0.5).position.distance(PLACE + right * 1600.0) < 1e-6, "{algorithm}");
        assert!(after(1.0).position.distance(PLACE) < 1e-6, "{algorithm}");
    }
}

#[test]
fn a_frozen_entity_and_one_of_an_unknown_algorithm_stay_as_they_were_sent() {
    let mut frozen = report(4, [0.1; 3]);
    frozen.0.appearance = 1 << 21;
    for report in [frozen, report(0, [0.1; 3]), report(10, [0.1; 3])] {
        let Kinematics { position, orientation, .. } = reckoning(report).at(10.0);
        assert_eq!(position, PLACE);
        assert!(gap(orientation, axes_of(report.0.orientation)) < 1e-12);
    }
}

#[test]
fn euler_angles_keep_an_orientation_even_with_the_nose_along_the_earths_axis() {
    let round = [-3.1, -FRAC_PI_2, -0.3, 0.0, 1.0, FRAC_PI_2, 3.1];
    for theta in [0.0, 0.8, 1.57, FRAC_PI_2.next_down(), FRAC_PI_2] {
        for (psi, phi) in round.into_iter().flat_map(|psi| round.map(|phi| (psi, phi))) {
            for angles in [[psi, theta, phi], [psi, -theta, phi]] {
                let orientation = orientation_of(angles);
                assert!(gap(orientation, axes_of(angles)) < 1e-12, "{angles:?}");
                assert!(gap(orientation, axes_of(angles_of(orientation))) < 1e-6, "{angles:?}");
            }
        }
    }
}

#[test]
fn local_attitudes_survive_the_wire_at_the_poles_and_facing_north_on_the_equator() {
    for (lat, lon) in
        [(90.0, 0.0), (-90.0, 0.0), (90.0, 135.0), (0.0, 0.0), (0.0, 180.0), (0.0, 33.0)]
    {
        let [(sin_lat, cos_lat), (sin_lon, cos_lon)] =
            [lat, lon].map(f64::to_radians).map(libm::sincos);
        let north = DVec3::new(-sin_lat * cos_lon, -sin_lat * sin_lon, cos_lat);
        let east = DVec3::new(-sin_lon, cos_lon, 0.0);
        for heading in [0.0, 90.0, 180.0, 217.0] {
            for (pitch, roll) in
                [(0.0, 0.0), (0.0, 40.0), (90.0, 0.0), (-90.0, 25.0), (-10.0, 180.0)]
            {
                let local =
                    axes_of([heading, pitch, roll].map(|angle: f64| angle.to_radians() as f32));
                let axes =
                    local.map(|axis| north * axis.x + east * axis.y + north.cross(east) * axis.z);
                let attitude = Attitude { heading, pitch, roll };
                let angles = angles_of(attitude.to_orientation(LatLon::new(lat, lon)));
                assert!(gap(orientation_of(angles), axes) < 2e-6, "{attitude:?} at {lat}, {lon}");
            }
        }
    }
}
