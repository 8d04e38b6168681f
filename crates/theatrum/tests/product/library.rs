use std::sync::atomic::{AtomicU64, Ordering};

use serde::{Deserialize, Serialize};
use theatrum::geo::LatLon;
use theatrum::models::*;
use theatrum::*;

use crate::support::*;

#[test]
fn every_built_in_component_is_read_from_data() {
    let simulation = on_flat(
        "vehicles.ground.tank",
        r##"at = '0, 0'
        [entity.set.components]
        damage = "slight"
        appearance = { color = "#336699", show_axes = true }
        articulated-part = [{ name = "turret", azimuth = "800 mil" }, { name = "gun", mounted_on = "turret" }]
        range-ring = { label = "gun", radius = "2 km" }
        iff = { mode_3 = 7000, mode_c = true }
        radio = [{ frequency = 30e6 }, { frequency = 243e6, off = true }]
        emitter = { name = "radar", beams = [{ width = 30, range = "5 NM" }] }
        resources = { fuel = { amount = 80, capacity = 100 } }"##,
    );
    let tank = simulation.find("A").unwrap();
    assert_eq!(
        (tank.get(), tank.appearance().colour),
        (Some(&Damage::Slight), Colour::rgb(0x33, 0x66, 0x99))
    );
    assert_eq!(tank.get::<ArticulatedPart>().unwrap().azimuth.0, 45.0);
    assert_eq!(tank.instance::<ArticulatedPart>(1).unwrap().mounted_on.as_deref(), Some("turret"));
    assert_eq!(tank.get::<RangeRing>().unwrap().radius.0, 2000.0);
    assert_eq!(tank.get::<Iff>().unwrap().mode_3, Some(7000));
    assert!(tank.instance::<Radio>(1).unwrap().off);
    assert_eq!(tank.get::<Emitter>().unwrap().beams[0].range.0, 9260.0);
    assert_eq!(tank.get::<Resources>().unwrap().0["fuel"].amount, 80.0);
}

const FAMILY: &str = r#"terrain = { engine = "flat" }

[[entity]]
name = "Flag"
type = "sim:markers.text"
attached_to = "Tank 2"
offset = { up = 3 }
owner = "Tank 2"

[[entity]]
name = "Tank 1"
type = "sim:vehicles.ground.tank"
at = "0, 0.02"
parent = "1st platoon"

[[entity]]
name = "Tank 2"
type = "sim:vehicles.ground.tank"
embarked_on = "Ferry"
parent = "1st platoon"

[[entity]]
name = "Ferry"
type = "sim:vehicles.sea.patrol-boat"
at = "0, 0"
speed = 10

[[unit]]
name = "1st platoon"
parent = "Alpha"

[[unit]]
name = "Alpha"
designation = "A"
symbol = "SFGPUCA----E"
"#;

#[test]
fn a_scenario_states_relations_in_any_order() {
    let mut simulation = load(FAMILY);
    assert_eq!(simulation.find("Tank 2").unwrap().echelon_id(), "2/1/A");
    assert!(place(&simulation, "Alpha").at.distance_to(LatLon::new(0.0, 0.02)) < 0.01);
    assert_eq!(only(&log(&mut simulation, 10.0), "embarked"), ["embarked Tank 2 Ferry"]);
    let (ferry, flag) = (place(&simulation, "Ferry"), place(&simulation, "Flag"));
    assert!(
        ferry.at.lat > 0.0008
            && flag.at.distance_to(ferry.at) < 0.001
            && (flag.alt - 3.0).abs() < 0.001
    );

    // Put ashore, the tank goes on from there under its own actuator, and stops.
    simulation.unlink("Tank 2", Relation::Embarkation).unwrap();
    simulation.run_for(10.0).unwrap();
    assert!(
        state(&simulation, "Tank 2").speed() == 0.0
            && place(&simulation, "Tank 2").at.distance_to(ferry.at) < 15.0
    );
}

#[test]
fn a_faulty_relation_or_component_in_a_scenario_is_blamed_on_its_line() {
    for (good, bad, expected) in [
        ("designation = \"A\"", "parent = \"1st platoon\"", "cycle"),
        ("owner = \"Tank 2\"", "owner = \"Tnak 2\"", "did you mean \"Tank 2\"?"),
        ("parent = \"Alpha\"", "parent = \"Ferry\"", "not a unit"),
        ("speed = 10", "offset = { up = 1 }", "attached_to"),
        ("speed = 10", "set.components.range-ring.radius = -1", "0 or more"),
        ("speed = 10", "set.components.appearance.colour = 'gren'", "\"green\""),
        ("speed = 10", "set.network.also = ['raido']", "\"radio\""),
    ] {
        let report = Simulation::builder()
            .load_toml(&format!("format = 1\n{}", FAMILY.replace(good, bad)))
            .unwrap_err()
            .faults()[0]
            .to_string();
        assert!(report.contains(expected) && report.contains(&format!("| {bad}")), "{report}");
    }
}

#[test]
fn sensors_see_what_is_sensed_whether_or_not_it_is_drawn() {
    let builder = Simulation::builder().index_only(!Predicate::force([Force::Neutral]));
    let mut fixture = Fixture::new(builder);
    let near = |path: &str| NewObject::new(path).at(LatLon::new(0.0, 0.0001));
    let observer =
        fixture.create(NewObject::new("sim:vehicles.ground.truck").at(LatLon::default()));
    let lamp = fixture.create(near("sim:base.entity").set("drawn", false));
    fixture.create(near("sim:base.entity").set("sensed", false));
    fixture.create(near("sim:base.entity").force(Force::Neutral));
    for (name, shape) in
        ["disc", "ring", "arrow", "line", "box", "sphere", "text"].map(|name| (name, json!(name)))
    {
        let marker = fixture.create(near(&format!("sim:markers.{name}")));
        let marker = fixture.component::<Marker>(marker);
        assert_eq!((json!(marker.shape), marker.unlit), (shape, name == "disc"));
    }
    fixture.run_for(1.0);
    assert_eq!(fixture.component::<Contacts>(observer).handles(), [lamp]);
    assert_eq!(
        fixture
            .objects()
            .filter(|object| !object.is_drawn())
            .map(Object::handle)
            .collect::<Vec<_>>(),
        [lamp]
    );
    assert_eq!(
        fixture.within(&Region::sphere(fixture.get(lamp).unwrap().position(), 100.0)).len(),
        fixture.len() - 1
    );
}

#[test]
fn a_parked_vehicle_that_is_placed_in_the_air_lands_on_the_ground_there() {
    let mut simulation = on_flat("vehicles.ground.truck", "at = '0, 0'\nheading = 70");
    simulation.run_for(1.0).unwrap();
    simulation.place("A", geo::Geodetic::new(LatLon::new(1.0, 1.0), 50.0)).unwrap();
    simulation.step().unwrap();
    let truck = state(&simulation, "A");
    assert!(
        truck.geodetic().at.distance_to(LatLon::new(1.0, 1.0)) < 0.001
            && truck.geodetic().alt.abs() < 0.001
    );
    assert!((truck.attitude().heading - 70.0).abs() < 1e-6);
}

#[derive(Default, Serialize, Deserialize)]
struct Leaky(u64);

impl Behaviour for Leaky {
    type Settings = ();

    fn tick(&mut self, _: &(), _: &mut Tick<'_>) {
        static OUTSIDE_THE_WORLD: AtomicU64 = AtomicU64::new(0);
        self.0 = OUTSIDE_THE_WORLD.fetch_add(1, Ordering::Relaxed);
    }
}

#[test]
fn a_fixture_repeats_the_scenario_that_it_was_given() {
    let scenario = "format = 1\nterrain.engine = 'flat'\n[[waypoint]]\nname = 'Gate'\nat = '1, 2'";
    let mut fixture = Fixture::with_scenario(Simulation::builder(), scenario);
    fixture.run_for(0.1);
    assert!(fixture.by_name("Gate").is_some());
    fixture.assert_repeats();
}

#[test]
#[should_panic(expected = "did not repeat")]
fn the_fixture_catches_a_behaviour_that_does_not_repeat() {
    let mut fixture = Fixture::new(Simulation::builder().behaviour::<Leaky>("leaky").unwrap());
    fixture.create_with(json!("leaky"));
    fixture.run_for(0.1);
    fixture.assert_repeats();
}

#[test]
fn a_built_in_name_cannot_be_registered_again() {
    let builder = Simulation::builder;
    for refused in [
        builder().component::<u8>("Radio"),
        builder().behaviour::<Leaky>("sensor"),
        builder().closure("destroyed", |_, _| true),
    ] {
        assert!(matches!(refused, Err(Error::AlreadyRegistered(_))));
    }
}

#[test]
fn different_relations_may_run_opposite_ways_in_a_scenario() {
    let scenario = FAMILY
        .replace("designation = \"A\"", "at = \"Tank 1\"")
        .replace("speed = 10", "owner = \"Tank 2\"");
    let simulation = load(&scenario);
    assert_eq!(
        simulation.find("Ferry").unwrap().parent(Relation::Ownership),
        Some(simulation.find("Tank 2").unwrap().handle())
    );

    let builder = Simulation::builder().index_only(!Predicate::embarked());
    let simulation = builder.load_toml(&format!("format = 1\n{scenario}")).unwrap();
    let at_the_ferry =
        simulation.within(&Region::sphere(simulation.find("Ferry").unwrap().position(), 1.0));
    assert_eq!(at_the_ferry.into_iter().map(Object::name).collect::<Vec<_>>(), ["Ferry"]);
}
