use theatrum::models::Strength;
use theatrum::{Damage, NewObject, ObjectKind, Simulation};

use crate::support::*;

const PLATOON: &str = "units.tank-platoon";
const NORTH: &str = "plan = [{ do = 'move-to', to = { east = 0, north = 2000 } }]";

/// Where a member is from another, in whole tens of metres.
fn offset(simulation: &Simulation, member: &str, leader: &str) -> (i32, i32) {
    let (at, from) = (local(simulation, member), local(simulation, leader));
    (((at.0 - from.0) / 10.0).round() as i32, ((at.1 - from.1) / 10.0).round() as i32)
}

fn strength(simulation: &Simulation, unit: &str) -> Strength {
    *simulation.by_name(unit).unwrap().get().unwrap()
}

#[test]
fn a_template_creates_its_members_to_any_depth_around_its_own_position() {
    let builder = Simulation::builder().definition("mine:battalion", "format = 1\nextends = 'sim:units.generic'\ncomponents.formation = { shape = 'line', spacing = 900 }\nmembers = [{ type = 'sim:units.tank-company', count = 2 }, { type = 'sim:vehicles.ground.truck', set.sensors.eyes = false }]");
    let mut simulation = builder.empty().unwrap();
    simulation
        .create(
            NewObject::new("mine:battalion")
                .name("B")
                .designation("B")
                .at(theatrum::geo::LatLon::default()),
        )
        .unwrap();
    let count = |kind| simulation.objects().filter(|object| object.kind() == kind).count();
    assert_eq!([count(ObjectKind::Unit), count(ObjectKind::Entity)], [9, 25]);
    assert_eq!(simulation.by_name("B-2-3-4").unwrap().echelon_id(), "4/3/2/B");
    simulation.run_for(1.0).unwrap();
    let (east, north) = local(&simulation, "B-1");
    assert!(east.hypot(north) < 0.1 && offset(&simulation, "B-2", "B-1") == (90, 0));
    assert_eq!(
        (strength(&simulation, "B").members, strength(&simulation, "B-1").surviving),
        (25, 12)
    );
}

#[test]
fn a_template_that_holds_itself_is_too_large_or_has_a_faulty_member_leaves_nothing_behind() {
    let unit =
        |members: &str| format!("format = 1\nextends = 'sim:units.generic'\nmembers = [{members}]");
    let circular = Simulation::builder()
        .definition("m:a", &unit("{ type = 'm:b' }"))
        .definition("m:b", &unit("{ type = 'm:a' }"));
    assert!(circular.empty().unwrap_err().to_string().contains("among its own members"));
    for (members, expected) in [
        ("{ type = 'sim:units.tank-company', count = 200000 }", "limit of 2000000"),
        (
            "{ type = 'sim:units.tank-company' }, { type = 'sim:people.walker', set.drawn = 3 }",
            "true or false",
        ),
    ] {
        let mut simulation =
            Simulation::builder().definition("m:a", &unit(members)).empty().unwrap();
        let refusal = simulation
            .create(NewObject::new("m:a").at(theatrum::geo::LatLon::default()))
            .unwrap_err()
            .to_string();
        assert!(
            refusal.contains(expected)
                && simulation.is_empty()
                && log(&mut simulation, 1.0).is_empty(),
            "{refusal}"
        );
    }
}

#[test]
fn a_unit_marches_in_each_formation_and_is_where_its_members_are() {
    for (shape, expected) in [
        ("column", [(0, -10), (0, -20), (0, -30)]),
        ("line", [(10, 0), (-10, 0), (20, 0)]),
        ("wedge", [(7, -7), (-7, -7), (14, -14)]),
    ] {
        // It starts in another shape, and facing the other way.
        let plan = format!(
            "heading = 170\nplan = [{{ do = 'set', formation = '{shape}', spacing = 100 }}, {{ do = 'move-to', to = {{ east = 0, north = 3000 }} }}]"
        );
        let mut simulation = field(&[actor("U", PLATOON, "friendly", (0, 0), &plan)]);
        simulation.run_for(300.0).unwrap();
        let offsets = |simulation: &Simulation| {
            ["U-2", "U-3", "U-4"].map(|member| offset(simulation, member, "U-1"))
        };
        assert_eq!(
            (offsets(&simulation), says(&simulation, "U")),
            (expected, format!("Moving to a position in {shape}"))
        );
        assert_eq!(says(&simulation, "U-3"), format!("Keeping station in the {shape} of U"));
        let events = until(&mut simulation, "task-completed U move-to", 300.0);
        assert!(
            only(&events, "task-failed").is_empty()
                && offsets(&simulation)
                    .iter()
                    .zip(expected)
                    .all(|(a, b)| (a.0 - b.0).abs() + (a.1 - b.1).abs() <= 1)
        );
        assert_near(&simulation, "U-1", (0.0, 3000.0), 2.0);

        simulation.run_for(1.0).unwrap();
        let members =
            ["U-1", "U-2", "U-3", "U-4"].map(|member| state(&simulation, member).position);
        let middle = members.iter().sum::<theatrum::geo::DVec3>() / 4.0;
        assert!(state(&simulation, "U").position.distance(middle) < 0.01);
        assert!(
            (strength(&simulation, "U").extent
                - members.map(|member| member.distance(middle)).into_iter().fold(0.0, f64::max))
            .abs()
                < 0.01
        );
    }
}

#[test]
fn after_losses_a_unit_closes_up_and_the_next_takes_the_lead_from_where_it_was() {
    let route = "formation = 'column'\nplan = [{ do = 'follow-route', points = [{ east = 0, north = 200 }, { east = 0, north = 500 }, { east = 2500, north = 500 }] }]";
    let mut simulation = field(&[actor("U", PLATOON, "friendly", (0, 0), route)]);
    simulation.run_for(120.0).unwrap();
    ["U-1", "U-3"]
        .into_iter()
        .for_each(|member| simulation.set(member, Damage::Destroyed).unwrap());
    let lost_at = local(&simulation, "U-2").0;
    let events =
        watch_until(&mut simulation, "task-completed U follow-route", 500.0, |simulation| {
            assert!(local(simulation, "U-2").0 >= lost_at)
        });
    assert_eq!(only(&events, "lead-passed"), ["lead-passed U U-2"]);
    assert_near(&simulation, "U-2", (2500.0, 500.0), 2.0);
    assert_near(&simulation, "U-4", (2440.0, 500.0), 10.0);
    assert_eq!(
        (strength(&simulation, "U").surviving, simulation.by_name("U").unwrap().get()),
        (2, Some(&Damage::Moderate))
    );
    ["U-2", "U-4"]
        .into_iter()
        .for_each(|member| simulation.set(member, Damage::Destroyed).unwrap());
    until(&mut simulation, "destroyed U", 1.0);
}

#[test]
fn a_company_keeps_its_platoons_in_formation_and_funnels_through_a_gap() {
    let wall = |west: i32, east: i32| {
        format!(
            "[[area]]\nno_go = true\npoints = [{{ east = {west}, north = 900 }}, {{ east = {east}, north = 900 }}, {{ east = {east}, north = 1100 }}, {{ east = {west}, north = 1100 }}]\n"
        )
    };
    let plan = "formation = 'wedge'\nspacing = 300\nplan = [{ do = 'move-to', to = { east = 0, north = 3500 } }]";
    let mut simulation = field(&[
        wall(-4000, -30),
        wall(30, 4000),
        actor("C", "units.tank-company", "friendly", (0, 0), plan),
    ]);
    let events = watch_until(&mut simulation, "task-completed C move-to", 1500.0, |simulation| {
        for tank in simulation.objects().filter(|object| object.is_sensed()) {
            let (east, north) = local(simulation, tank.name());
            assert!(
                east.abs() < 33.0 || !(903.0..1097.0).contains(&north),
                "{} is at {east}, {north}",
                tank.name()
            );
        }
    });
    assert_eq!(only(&events, "task-failed"), [""; 0]);
    assert_near(&simulation, "C-2-1", (212.0, 3288.0), 20.0);
    assert_near(&simulation, "C-3-3", (-254.0, 3246.0), 30.0);
}

#[test]
fn a_leader_waits_for_a_slow_member() {
    let member =
        |name, definition, north| actor(name, definition, "friendly", (0, north), "parent = 'U'");
    let mut simulation = field(&[
        format!("[[unit]]\nname = 'U'\nforce = 'friendly'\n{NORTH}\n"),
        member("Fast", TRUCK, 0),
        member("Slow", "people.walker", -50),
    ]);
    for _ in 0..300 {
        simulation.run_for(1.0).unwrap();
        assert!(offset(&simulation, "Fast", "Slow").1 < 20);
    }
    assert!(local(&simulation, "Slow").1 > 400.0);
}

#[test]
fn a_member_that_joins_another_unit_takes_its_orders_and_counts_there() {
    let plan = "plan = [{ do = 'wait', for = 20 }, { do = 'join', unit = 'V' }]";
    let mut simulation = field(&[
        actor(
            "U",
            PLATOON,
            "friendly",
            (0, 0),
            "plan = [{ do = 'move-to', to = { east = -2000, north = 0 } }]",
        ),
        actor("V", PLATOON, "friendly", (300, 0), NORTH),
        actor("A", TANK, "friendly", (0, -200), &format!("parent = 'U'\n{plan}")),
    ]);
    simulation.run_for(10.0).unwrap();
    assert_eq!(says(&simulation, "A"), "Keeping station in the wedge of U");
    simulation
        .apply(theatrum::Command::task(
            "A",
            theatrum::json!({ "do": "join", "unit": "V" }),
            theatrum::Afterwards::Drop,
        ))
        .unwrap();
    until(&mut simulation, "task-completed V move-to", 600.0);
    assert_eq!(["U", "V"].map(|unit| strength(&simulation, unit).members), [4, 5]);
    assert_near(&simulation, "A", (-70.0, 1905.0), 30.0);
}

#[test]
fn a_unit_fails_with_its_leaders_reason_and_fires_and_holds_fire_as_one() {
    let keep_out = "[[area]]\nno_go = true\npoints = [{ east = -99, north = 1900 }, { east = 99, north = 1900 }, { east = 0, north = 2200 }]\n".to_owned();
    let mut simulation = field(&[keep_out, actor("U", PLATOON, "friendly", (0, 0), NORTH)]);
    until(
        &mut simulation,
        "task-failed U move-to No path: the destination is in a no-go area",
        3.0,
    );

    let plan = "plan = [{ do = 'set', rules = 'hold' }, { do = 'wait', for = 60 }, { do = 'fire-at', target = 'V' }]";
    let mut simulation = field(&[
        actor("U", PLATOON, "friendly", (0, 0), plan),
        actor("V", "units.truck-platoon", "opposing", (900, 900), ""),
    ]);
    assert_eq!(only(&log(&mut simulation, 60.0), "fired"), [""; 0]);
    until(&mut simulation, "task-completed U fire-at", 120.0);
    assert_eq!(strength(&simulation, "V").surviving, 0);
}

#[test]
fn a_unit_that_a_step_creates_takes_shorthands_and_passes_its_rules_and_speed_on() {
    let create = "{ do = 'create', type = 'sim:units.tank-company', name = 'U', force = 'friendly', at = '0, 0', rules = 'hold', spacing = 400, speed = 3 }";
    let trigger = format!("[[trigger]]\nwhen = {{ time = 1 }}\nsteps = [{create}]\n");
    let mut simulation = field(&[trigger, actor("Truck", TRUCK, "opposing", (500, 500), "")]);
    let events = log(&mut simulation, 60.0);
    assert!(only(&events, "fired").is_empty() && !only(&events, "detected U-1-1 Truck").is_empty());
    assert_eq!(offset(&simulation, "U-1-1", "U-2-1"), (0, 40));
    assert!((state(&simulation, "U-3-4").speed() - 3.0).abs() < 1e-6);
}

#[test]
fn another_forces_unit_is_followed_by_the_tracks_of_its_members() {
    let mut simulation = field(&[
        actor("U", "units.truck-platoon", "opposing", (0, 300), NORTH),
        actor(
            "A",
            TRUCK,
            "friendly",
            (0, 0),
            "plan = [{ do = 'follow', target = 'U', distance = 300 }]",
        ),
    ]);
    assert_eq!(only(&log(&mut simulation, 300.0), "task-failed"), [""; 0]);
    assert_near(&simulation, "A", (0.0, local(&simulation, "U").1 - 300.0), 60.0);
}

#[test]
fn impossible_spacings_supplies_and_orders_are_refused_before_the_run() {
    for (definition, keys, expected) in [
        (PLATOON, "spacing = 0", "from 1 m to 100 km"),
        (PLATOON, "plan = [{ do = 'set', spacing = 1e8 }]", "from 1 m to 100 km"),
        (PLATOON, "plan = [{ do = 'fire-at', target = '0, 0.01' }]", "only indirect fire"),
        ("vehicles.air.light", "plan = [{ do = 'land' }]", "must be told where"),
        (TRUCK, "set.components.supplies.fuel = -5", "write 0 or more"),
        (TRUCK, "plan = [{ do = 'wait', until = { detected = false } }]", "{ not = "),
        (
            TANK,
            "set.actuators.gun.fire = 'indirect'\nset.actuators.gun.munition = 'sim:munitions.bullets'",
            "has no blast",
        ),
    ] {
        let text = format!(
            "format = 1\nterrain.engine = 'flat'\n{}",
            actor("A", definition, "friendly", (0, 0), keys)
        );
        let refusal = Simulation::builder().load_toml(&text).unwrap_err().to_string();
        assert!(refusal.contains(expected), "{refusal}");
    }
}

#[test]
fn members_count_towards_the_limit_before_any_object_is_created() {
    let platoons = "{ type = 'sim:units.tank-platoon', count = 150000 }";
    let corps = format!("format = 1\nextends = 'sim:units.generic'\nmembers = [{platoons}]");
    for unit in [
        "type = 'm:corps'".to_owned(),
        format!("set.members = [{platoons}]"),
        format!("set.members = [{{ type = 'sim:units.generic', set.members = [{platoons}] }}]"),
    ] {
        let units = format!("[[unit]]\n{unit}\n").repeat(3);
        // This fault would be found too if the first object were created.
        let text =
            format!("format = 1\nterrain.engine = 'flat'\n[[waypoint]]\nat = '95, 0'\n{units}");
        let builder = Simulation::builder().threads(1).definition("m:corps", &corps);
        let refusal = builder.load_toml(&text).err().unwrap();
        let causes: Vec<&str> = refusal.faults().iter().map(|fault| fault.cause()).collect();
        assert_eq!(causes, ["the world is at its limit of 2000000 objects"], "{unit}");
    }
}

#[test]
fn units_that_are_nested_too_deeply_are_refused_as_units() {
    let builder = (0..66).fold(Simulation::builder(), |builder, level| {
        let inner =
            if level == 0 { "sim:people.walker".into() } else { format!("m:u{}", level - 1) };
        let text = format!(
            "format = 1\nextends = 'sim:units.generic'\nmembers = [{{ type = '{inner}' }}]"
        );
        builder.definition(&format!("m:u{level}"), &text)
    });
    let refusal = builder.empty().unwrap_err().to_string();
    assert!(refusal.contains("units are nested past the limit of 64 levels"), "{refusal}");
}
