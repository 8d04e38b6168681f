//! The flight model, with a test's hands on its controls.

mod autopilot;

use theatrum::models::{ArticulatedPart, Instruments, Resources};
use theatrum::{Command, Simulation, Stores, Value, json};

use crate::support::*;

const TRAINER: &str = "vehicles.air.trainer";
const JET: &str = "vehicles.air.jet";
const G: f64 = 9.806_65;

fn readings(world: &Simulation) -> Instruments {
    *world.find("A").unwrap().get().unwrap()
}

fn control(world: &mut Simulation, controls: Value) {
    world.apply(Command::control("A", controls)).unwrap();
}

fn climb(world: &Simulation) -> f64 {
    state(world, "A").velocity.dot(place(world, "A").at.normal())
}

/// Heading north, along a path so many degrees above the horizon.
fn aloft(
    aircraft: &str,
    altitude: f64,
    (speed, path, bank): (f64, f64, f64),
    keys: &str,
) -> Simulation {
    let start = format!("at = {{ lat = 10, lon = 20, alt = {altitude} }}\nheading = 0");
    on_flat(aircraft, &format!("{start}\nspeed = {speed}\npitch = {path}\nroll = {bank}\n{keys}"))
}

/// Holds a speed, a rate of climb and a bank for 10 s, by small corrections from the trimmed controls.
fn hold(
    world: &mut Simulation,
    (speed, rate, bank): (f64, f64, f64),
    mut each: impl FnMut(&Simulation),
) {
    let trimmed = readings(world).controls;
    for _ in 0..world.frames_in(10.0) {
        let me = state(world, "A");
        let controls = json!({
            "pitch": (trimmed.pitch + 0.02 * (rate - climb(world))).clamp(-1.0, 1.0),
            "yaw": trimmed.yaw,
            "roll": (trimmed.roll + 0.03 * (bank - me.attitude().roll)).clamp(-1.0, 1.0),
            "throttle": (trimmed.throttle + 0.2 * (speed - me.speed())).clamp(0.0, 1.0),
        });
        control(world, controls);
        world.step().unwrap();
        each(world);
    }
}

#[test]
fn both_aircraft_hold_each_of_jsbsims_trimmed_cases() {
    let Some(shared) = shared() else { return };
    let table = std::fs::read_to_string(shared.join("data/flight/jsbsim_trim.tsv")).unwrap();
    assert_eq!(table.lines().count(), 21);
    for line in table.lines().skip(1) {
        let cells: Vec<&str> = line.split('\t').collect();
        let [feet, speed, alpha, pounds, rate, turn, gain] =
            [2, 4, 5, 7, 8, 9, 11].map(|column| cells[column].parse::<f64>().unwrap());
        let bank = cells[1].strip_prefix("bank").map_or(0.0, |degrees| degrees.parse().unwrap());
        let loading = format!(
            "set = {{ stores = [], actuators = {{ engine.tank = 50, airframe.mass = {} }} }}",
            pounds * 0.453_592_37 - 50.0
        );
        let aircraft = if cells[0] == "f16" { JET } else { TRAINER };
        let start = (speed, libm::asin(rate / speed).to_degrees(), bank);
        let mut world = aloft(aircraft, feet * 0.3048, start, &loading);
        let (heading, mut worst) = (state(&world, "A").attitude().heading, 0.0_f64);
        hold(&mut world, (speed, rate, bank), |world| {
            worst = worst.max((readings(world).angle_of_attack - alpha).abs());
            assert!((state(world, "A").speed() / speed - 1.0).abs() < 0.02, "{line}");
        });
        let turned = libm::remainder(state(&world, "A").attitude().heading - heading, 360.0) / 10.0;
        let gained = place(&world, "A").alt - feet * 0.3048;
        println!(
            "{} {}: alpha off by {worst:.2}, turn {turned:.3} for {turn}, gain {gained:.1} for {gain}",
            cells[0], cells[1]
        );
        assert!(worst < 1.5, "{line}: off by {worst}");
        assert!((turned - turn).abs() <= 0.05 * turn + 0.005, "{line}: turns at {turned}");
        assert!((gained - 10.0 * rate).abs() < 2.0 + 0.2 * rate, "{line}: gains {gained}");
    }
}

#[test]
fn aircraft_start_trimmed_and_stay_so_with_no_hand_on_the_stick() {
    for (aircraft, speed) in [(TRAINER, 35.0), (TRAINER, 60.0), (JET, 130.0), (JET, 330.0)] {
        let mut world = aloft(aircraft, 1000.0, (speed, 0.0, 0.0), "");
        control(&mut world, json!({}));
        world.run_for(30.0).unwrap();
        let (me, altitude) = (state(&world, "A"), place(&world, "A").alt);
        assert!((altitude - 1000.0).abs() < 15.0, "{aircraft} at {speed}: {altitude}");
        assert!(
            (me.speed() - speed).abs() < 1.0 && me.attitude().roll.abs() < 0.1,
            "{aircraft}: {me:?}"
        );
    }
}

#[test]
fn the_light_aircraft_cannot_hold_a_climb_of_twelve_degrees() {
    for speed in [27.0, 33.0, 40.33, 50.0] {
        let mut world = aloft(TRAINER, 914.4, (speed, 12.0, 0.0), "");
        let rate = speed * libm::sin(12_f64.to_radians());
        let energy = |world: &Simulation| {
            place(world, "A").alt + state(world, "A").speed().powi(2) / (2.0 * G)
        };
        let before = energy(&world);
        hold(&mut world, (speed, rate, 0.0), |world| {
            assert_eq!(readings(world).controls.throttle, 1.0)
        });
        assert!(energy(&world) - before < 0.9 * 10.0 * rate, "at {speed}");
    }
}

#[test]
fn a_stall_drops_the_nose_and_can_be_recovered_from() {
    for (aircraft, speed, stall) in [(TRAINER, 32.0, 16.0), (JET, 105.0, 20.0)] {
        let mut world = aloft(aircraft, 2500.0, (speed, 0.0, 0.0), "");
        // The jet's computer gives way only to the trim.
        control(&mut world, json!({ "throttle": 0, "pitch": 1, "trim": 1 }));
        let (mut highest, mut has_stalled) = (f64::MIN, false);
        while !has_stalled || state(&world, "A").attitude().pitch > highest - 20.0 {
            world.step().unwrap();
            highest = highest.max(state(&world, "A").attitude().pitch);
            has_stalled |= readings(&world).angle_of_attack > stall + 2.0;
            assert!(world.time() < 30.0, "{aircraft} keeps its nose up: {:?}", readings(&world));
        }
        assert!(
            readings(&world).is_near_stall && climb(&world) < 0.0 && readings(&world).load < 1.0
        );

        control(&mut world, json!({ "throttle": 1, "pitch": -0.3, "trim": 0 }));
        world.run_for(2.0).unwrap();
        assert!(readings(&world).angle_of_attack < stall, "{aircraft}");
        world.apply(Command::hand_back("A")).unwrap();
        world.run_for(40.0).unwrap();
        assert!(
            climb(&world) > -1.0
                && place(&world, "A").alt > 1500.0
                && !readings(&world).is_near_stall
        );
    }
}

#[test]
fn unpowered_in_still_air_its_energy_never_rises_whatever_the_stick_does() {
    let mut luck = theatrum::Random::new(3, theatrum::Uuid::nil(), 0, "stick");
    for (aircraft, speed) in [(TRAINER, 30.0), (TRAINER, 70.0), (JET, 110.0), (JET, 300.0)] {
        let mut world =
            aloft(aircraft, 9000.0, (speed, 30.0, 0.0), "set.actuators.airframe.thrust.full = 0");
        let mut before = f64::MAX;
        for frame in 0..1800 {
            if frame % 45 == 0 {
                let [pitch, roll, yaw, trim] = [(); 4].map(|()| luck.between(-1.0, 1.0));
                control(
                    &mut world,
                    json!({ "pitch": pitch, "roll": roll, "yaw": yaw, "trim": trim, "flaps": luck.fraction() }),
                );
            }
            world.step().unwrap();
            let energy = G * place(&world, "A").alt + state(&world, "A").speed().powi(2) / 2.0;
            assert!(energy <= before, "{aircraft} gains {} J/kg in frame {frame}", energy - before);
            before = energy;
        }
    }
}

#[test]
fn it_glides_as_far_as_its_polar_says() {
    let mut world = aloft(TRAINER, 1000.0, (35.0, -5.0, 0.0), "");
    control(&mut world, json!({ "throttle": 0 }));
    world.run_for(120.0).unwrap();
    let flight = readings(&world);
    let lift = flight.mass * G / (0.5 * 1.225 * flight.airspeed.powi(2) * 16.0);
    let slope = (0.034 + 0.055 * lift * lift) / lift;
    assert!((-climb(&world) / flight.true_airspeed / slope - 1.0).abs() < 0.02);
}

#[test]
fn a_wind_carries_it_along_and_changes_nothing_else() {
    let mut world = load(
        "terrain.engine = 'flat'\nwind = { from = 270, speed = 10 }\n[[entity]]\nname = 'A'\ntype = 'sim:vehicles.air.trainer'
        at = { lat = 0, lon = 0, alt = 1000 }\nspeed = 50",
    );
    control(&mut world, json!({}));
    world.run_for(10.0).unwrap();
    // Above 300 m the wind is that at 10 m, times the seventh root of 30.
    let wind = 10.0 * libm::pow(30.0, 1.0 / 7.0);
    let crab = 360.0 - libm::atan(wind / 50.0).to_degrees();
    assert!((state(&world, "A").attitude().heading - crab).abs() < 0.1);
    assert!((readings(&world).true_airspeed - libm::hypot(50.0, wind)).abs() < 0.1);
    assert_near(&world, "A", (0.0, 500.0), 1.0);
}

#[test]
fn stores_weigh_and_drag_until_they_are_released_and_then_fall() {
    let mut world = aloft(JET, 500.0, (200.0, 0.0, 0.0), "");
    let laden = readings(&world);
    let clean = readings(&aloft(JET, 500.0, (200.0, 0.0, 0.0), "set.stores = []"));
    assert_eq!((laden.mass, clean.mass), (11_800.0, 10_000.0));
    assert!(laden.power > clean.power && laden.angle_of_attack > clean.angle_of_attack);
    control(&mut world, json!({ "release": true }));
    let log = log(&mut world, 12.0);
    assert_eq!(only(&log, "released"), ["released A sim:stores.fuel-tank"]);
    assert!(readings(&world).mass < 10_000.0 && state(&world, "A").speed() > 201.0);
    assert!(world.find("A").unwrap().get::<Stores>().unwrap().0.is_empty());
    let landed: Vec<f64> =
        log.iter().filter(|(_, text)| text.starts_with("removed")).map(|(time, _)| *time).collect();
    assert!(landed.len() == 2 && (landed[0] - (2.0 * 500.0 / G).sqrt()).abs() < 0.3, "{log:?}");
}

#[test]
fn the_engine_burns_fuel_by_its_thrust_and_stops_with_none() {
    let keys = "set.actuators.engine = { tank = 40, per_hour = 0 }";
    let mut world = aloft(JET, 10.0, (200.0, 0.0, 0.0), keys);
    control(&mut world, json!({ "throttle": 1 }));
    let log = until(&mut world, "exhausted A fuel", 30.0);
    // 2 kg a second, a second to spool up, and up to two until it is booked.
    assert!((20.0..23.5).contains(&log.last().unwrap().0), "{log:?}");
    world.run_for(6.0).unwrap();
    assert_eq!(readings(&world).power, 0.0);
    assert_eq!(world.find("A").unwrap().get::<Resources>().unwrap().0["fuel"].amount, 0.0);
}

#[test]
fn on_its_wheels_it_stands_steers_brakes_and_keeps_them_down() {
    for aircraft in [TRAINER, JET] {
        let mut world = on_flat(aircraft, "at = '0, 0'\nheading = 0");
        let start = state(&world, "A");
        control(&mut world, json!({ "throttle": 0.3, "brake": 1, "gear": false }));
        world.run_for(10.0).unwrap();
        assert!(state(&world, "A").position.distance(start.position) < 0.01, "{aircraft}");
        assert!(readings(&world).gear == 1.0 && place(&world, "A").alt.abs() < 0.001);

        control(&mut world, json!({ "brake": 0 }));
        while state(&world, "A").speed() < 6.0 {
            world.step().unwrap();
        }
        control(&mut world, json!({ "throttle": 0.02, "yaw": 1 }));
        world.run_for(3.0).unwrap();
        let attitude = state(&world, "A").attitude();
        assert!(
            (30.0..180.0).contains(&attitude.heading) && attitude.roll.abs() < 4.0,
            "{attitude:?}"
        );
        control(&mut world, json!({ "throttle": 0, "yaw": 0, "brake": 1 }));
        world.run_for(4.0).unwrap();
        assert_eq!(state(&world, "A").speed(), 0.0, "{aircraft}");
    }
}

#[test]
fn a_crash_says_what_went_wrong_and_leaves_a_wreck_on_the_ground() {
    let cases = [
        (TRAINER, 6.0, (30.0, -12.0, 0.0), "it hit the ground too hard"),
        (TRAINER, 30.0, (50.0, -40.0, 0.0), "its nose hit the ground"),
        (TRAINER, 8.0, (40.0, -3.0, 50.0), "its right wing hit the ground"),
        (JET, 8.0, (150.0, -1.0, 0.0), "it landed with its gear up"),
    ];
    for (aircraft, altitude, start, cause) in cases {
        let mut world = aloft(aircraft, altitude, start, "");
        control(&mut world, json!({}));
        let log = log(&mut world, 10.0);
        assert_eq!(only(&log, "crashed"), [format!("crashed A {cause}")]);
        assert_eq!(only(&log, "destroyed").len() + only(&log, "handed-back").len(), 2);
        assert!(state(&world, "A").speed() == 0.0 && place(&world, "A").alt.abs() < 0.01);
    }
}

#[test]
fn the_gear_takes_its_time_and_is_a_part_that_others_see() {
    let mut world = aloft(JET, 900.0, (130.0, 0.0, 0.0), "");
    control(&mut world, json!({ "gear": true }));
    for down in [0.5, 1.0] {
        world.run_for(2.0).unwrap();
        let part: &ArticulatedPart = world.find("A").unwrap().get().unwrap();
        assert!(part.name == "landing gear" && (part.extension.0 - down).abs() < 1e-9);
    }
}

#[test]
fn impossible_data_is_refused_at_its_key() {
    let cases = [
        ("[wind]\nspeed = -3", "no wind blows at -3 m/s"),
        ("[wind]\nform = 3", "did you mean \"from\""),
        ("set.actuators.airframe.pitch.alpha = 0.2", "write a value from -10 to -0.01"),
        ("set.actuators.airframe.inertia = [1, 0, 1]", "impossible for \"inertia\""),
        ("set.actuators.airframe.mass = 900000", "lighten it"),
    ];
    for (keys, expected) in cases {
        let text = format!("format = 1\n[[entity]]\ntype = 'sim:{JET}'\nat = '0, 0'\n{keys}");
        let report = Simulation::builder().load_toml(&text).err().unwrap().to_string();
        assert!(report.contains(expected), "{report}");
    }
}

#[test]
fn no_data_that_is_accepted_gives_a_state_that_is_not_finite() {
    let extremes = [
        "mass = 1e-6",
        "inertia = [1e-9, 1e-9, 1e-9]",
        "wing_area = 1e9",
        "span = 1e-9",
        "span = 1e9",
        "thrust.full = 1e9",
        "thrust.lag = 1e-9",
        "wheels.base = 1e9",
        "wheels.height = 1e-9",
        "length = 1e-9",
    ];
    for (change, altitude) in extremes.iter().flat_map(|change| [(change, 0.0), (change, 500.0)]) {
        let keys = format!(
            "set.actuators.airframe.{change}\nplan = [{{ do = 'move-to', to = '11, 21' }}]"
        );
        let mut world = aloft(TRAINER, altitude, (40.0, 0.0, 0.0), &keys);
        world.run_for(5.0).unwrap();
        let (me, flight) = (state(&world, "A"), json!(readings(&world)));
        assert!(me.position.is_finite() && me.orientation.is_normalized(), "{change}");
        assert!(!flight.to_string().contains("null"), "{change}: {flight}");
    }
}
