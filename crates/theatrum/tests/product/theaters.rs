use theatrum::geo::{Attitude, Cover, LatLon, Length, LocalFrame, LocalPoint};
use theatrum::{NewObject, Object, ObjectKind, Player, Region, Shape, Simulation, Structure};

use crate::support::*;

fn statics(simulation: &Simulation) -> impl Iterator<Item = Object<'_>> {
    simulation.objects().filter(|object| object.kind() == ObjectKind::Static)
}

#[test]
fn features_stand_where_their_offsets_and_headings_add_up_to() {
    let simulation = load(
        "terrain = { engine = 'flat', height = 7, centre = '60, 20' }
        [[objective]]
        name = 'Farm'
        at = { east = 0, north = 0 }
        heading = 90
        force = 'neutral'
        [[objective.group]]
        offset = { forward = 100, heading = 90 }
        count = 2
        step = { right = -1000 }
        feature = [{ type = 'sim:statics.house', offset = { forward = 10, right = 5, heading = 30 }, count = 2, step.forward = 20 }]
        [[objective.group]]
        feature = [{ type = 'sim:statics.hall', name = 'barn', length = 80, width = 20 }]",
    );
    let local = |at: LatLon| {
        let LocalPoint { east, north } = LocalPoint::from_lat_lon(at, LatLon::new(60.0, 20.0));
        (east.round() + 0.0, north.round() + 0.0)
    };
    let found = statics(&simulation).map(|object| {
        let (place, heading) =
            (object.kinematics().geodetic(), object.kinematics().attitude().heading);
        assert!((place.alt - 7.0).abs() < 1e-6 && object.force().name() == "neutral");
        (object.name(), local(place.at), heading.round())
    });
    let expected = [
        ("Farm", (0.0, 0.0), 90.0),
        ("Farm house 1", (95.0, -10.0), 210.0),
        ("Farm house 2", (95.0, -30.0), 210.0),
        ("Farm house 3", (95.0, 990.0), 210.0),
        ("Farm house 4", (95.0, 970.0), 210.0),
        ("Farm barn", (0.0, 0.0), 90.0),
    ];
    assert_eq!(found.collect::<Vec<_>>(), expected);
    let outline = simulation.by_name("Farm barn").unwrap().get::<Shape>().unwrap();
    let corners: Vec<_> = outline.points.iter().map(|corner| local(corner.place.at)).collect();
    assert_eq!(corners, [(40.0, 10.0), (40.0, -10.0), (-40.0, -10.0), (-40.0, 10.0)]);
}

#[test]
fn the_island_has_an_airbase_a_port_and_a_town_on_dry_land_with_piers_that_reach_water() {
    let simulation = load("");
    for part in [
        "Airbase runway",
        "Airbase hangar 8",
        "Airbase tower",
        "Port crane 1",
        "Port pier 3",
        "Town house 50",
    ] {
        assert!(statics(&simulation).any(|object| object.name().ends_with(part)), "{part}");
    }
    for object in statics(&simulation) {
        let corners = &object.get::<Shape>().unwrap().points;
        let wet = corners
            .iter()
            .filter(|corner| simulation.surface().spot(corner.place.at).cover == Cover::Water);
        assert_eq!(
            wet.count(),
            if object.name().contains("pier") { 2 } else { 0 },
            "{}",
            object.name()
        );
    }
}

#[test]
fn a_static_is_found_by_its_whole_extent_wherever_it_is_put_and_however_it_grows() {
    let mut simulation = on_flat("statics.runway", "at = '0, 0'");
    let is_found = |simulation: &Simulation, from: LatLon, metres: f64| {
        let at = theatrum::geo::Geodetic::new(from.destination(0.0, metres), 0.0).to_geocentric();
        !simulation.within(&Region::sphere(at, 10.0)).is_empty()
    };
    let (first, second) = (LatLon::default(), LatLon::new(1.0, 1.0));
    assert_eq!([1200.0, 1300.0].map(|metres| is_found(&simulation, first, metres)), [true, false]);
    simulation.place("A", second).unwrap();
    simulation.step().unwrap();
    assert_eq!([first, second].map(|from| is_found(&simulation, from, 1200.0)), [false, true]);
    let mut longer = *simulation.by_name("A").unwrap().get::<Structure>().unwrap();
    longer.length = Length(4000.0);
    simulation.set("A", longer).unwrap();
    simulation.step().unwrap();
    assert!(is_found(&simulation, second, 1900.0));
}

#[test]
fn a_scenarios_names_and_ground_come_before_its_theaters() {
    let simulation = load("[[waypoint]]\nname = 'Bayhead Port'\nat = '0, 0'");
    assert_eq!(simulation.by_name("Bayhead Port").unwrap().kind(), ObjectKind::Waypoint);
    assert_eq!(statics(&simulation).count(), statics(&load("")).count());
    assert_eq!(statics(&load("terrain.engine = 'flat'")).count(), 0);
}

#[test]
fn an_objective_of_too_many_features_is_refused_before_any_is_made() {
    let rows = "format = 1\n[[objective]]\nname = 'A'\nat = '0, 0'\n\
        group = [{ count = 10000, feature = [{ type = 'sim:statics.house', count = 10000 }] }]";
    assert!(
        Simulation::builder().load_toml(rows).unwrap_err().to_string().contains("limit of 2000000")
    );
}

#[test]
fn a_vehicle_starts_with_the_local_position_velocity_attitude_and_player_flag_that_it_is_given() {
    let ground = "terrain = { engine = 'flat', centre = '50, 8' }\n";
    let mut by_program = load(ground);
    let at = theatrum::geo::Position::local(
        LocalPoint { east: 3000.0, north: -4000.0 },
        theatrum::geo::Height::AboveSea(900.0),
    );
    let request = NewObject::new("sim:vehicles.air.fighter")
        .name("A")
        .at(at)
        .velocity(120.0, 120.0, 10.0)
        .player(true);
    by_program
        .create(request.attitude(Attitude { heading: 45.0, pitch: 6.0, roll: -20.0 }))
        .unwrap();
    let by_file = load(&format!(
        "{ground}[[entity]]\nname = 'A'\ntype = 'sim:vehicles.air.fighter'\nat = {{ east = 3000, north = -4000, alt = 900 }}\n\
         velocity = {{ east = 120, north = 120, up = 10 }}\npitch = 6\nroll = -20\nplayer = true"
    ));
    for simulation in [&by_program, &by_file] {
        let (state, place) = (state(simulation, "A"), place(simulation, "A"));
        let (frame, attitude) = (LocalFrame::at(place.at), state.attitude());
        let [east, north, up] =
            [frame.east, frame.north, frame.up].map(|axis| state.velocity.dot(axis));
        let found = [
            place.at.distance_to(LatLon::new(50.0, 8.0)),
            place.alt,
            east,
            north,
            up,
            attitude.heading,
            attitude.pitch,
            attitude.roll,
        ];
        assert_eq!(
            found.map(|value| (value * 1e3).round() / 1e3),
            [5000.0, 900.0, 120.0, 120.0, 10.0, 45.0, 6.0, -20.0]
        );
        assert!(simulation.by_name("A").unwrap().get::<Player>().is_some());
    }
    let mut sideways =
        on_flat("vehicles.ground.truck", "at = '0, 0'\nheading = 0\nvelocity.east = 5");
    assert!(sideways.by_name("A").unwrap().get::<Player>().is_none());
    assert_eq!(only(&log(&mut sideways, 0.1), "warning A moves the way that it faces").len(), 1);
}

#[test]
fn objectives_are_counted_together_before_any_is_created() {
    // Each fits alone. Its type would be found faulty too if it were created.
    let objective = |name: &str| {
        format!(
            "[[objective]]\nname = '{name}'\nat = '0, 0'\n[[objective.group]]\ncount = 1000\n\
             feature = [{{ type = 'sim:statics.nothing', count = 1000 }}]\n"
        )
    };
    let text = format!("terrain.engine = 'flat'\n{}{}", objective("A"), objective("B"));
    let said = fail(tree(&[("own.toml", &text)]).path(), &["check", "own.toml"]);
    assert!(said.contains("limit of 2000000 objects") && !said.contains("unknown type"), "{said}");
}
