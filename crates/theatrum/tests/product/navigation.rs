use theatrum::geo::{Cover, LatLon, LocalPoint, Spot, Surface};
use theatrum::models::{TASK_COMPLETED, TASK_FAILED};
use theatrum::{NewObject, Random, Uuid, json};

use crate::support::*;

fn slope(spot: &Spot) -> f64 {
    spot.slope_east.hypot(spot.slope_north).atan().to_degrees()
}

/// The connected parts of a square of ground, on a lattice that knows nothing of the pathfinder's.
struct Flood {
    corner: LatLon,
    step: LatLon,
    parts: Vec<u32>,
}

impl Flood {
    const SIDE: usize = 800;
    const CELL: f64 = 20.0;

    fn new(surface: &Surface, centre: LatLon, is_open: impl Fn(&Spot) -> bool) -> Self {
        let step = LatLon::new(
            Self::CELL / 111_100.0,
            Self::CELL / 111_300.0 / centre.lat.to_radians().cos(),
        );
        let corner = LatLon::new(centre.lat - step.lat * 400.0, centre.lon - step.lon * 400.0);
        let place = |cell: usize| {
            LatLon::new(
                corner.lat + step.lat * (cell / Self::SIDE) as f64,
                corner.lon + step.lon * (cell % Self::SIDE) as f64,
            )
        };
        let mut parts: Vec<u32> = (0..Self::SIDE * Self::SIDE)
            .map(|cell| if is_open(&surface.spot(place(cell))) { u32::MAX } else { 0 })
            .collect();
        for first in 0..parts.len() {
            let mut waiting = vec![first];
            while let Some(cell) = waiting.pop() {
                if parts.get(cell) == Some(&u32::MAX) {
                    parts[cell] = first as u32 + 1;
                    waiting.extend([cell + Self::SIDE, cell.wrapping_sub(Self::SIDE)]);
                    waiting.extend(
                        [
                            (cell % Self::SIDE > 0).then(|| cell - 1),
                            (cell % Self::SIDE < Self::SIDE - 1).then_some(cell + 1),
                        ]
                        .into_iter()
                        .flatten(),
                    );
                }
            }
        }
        Self { corner, step, parts }
    }

    fn part(&self, at: LatLon) -> u32 {
        let index = |offset: f64, step: f64| (offset / step).round() as usize;
        self.parts[index(at.lat - self.corner.lat, self.step.lat) * Self::SIDE
            + index(at.lon - self.corner.lon, self.step.lon)]
    }
}

/// Gives random orders of 2 to 4 km, checks how each ends, and returns how many arrived.
fn cross_country(file: &str, centre: LatLon, definition: &str, orders: usize) -> Option<usize> {
    let mut simulation = load(&format!(
        "rate = 5\nterrain.files = [{}]",
        json!(shared()?.join("data/terrain").join(file))
    ));
    let (surface, is_ship) = (simulation.surface().clone(), definition.contains("sea"));
    let own_cover = if is_ship { Cover::Water } else { Cover::Land };
    // The flood is a little stricter than the truck, so that it finds no way that exists only between samples.
    let flood = Flood::new(&surface, centre, |spot| spot.cover == own_cover && slope(spot) < 28.0);
    let mut random = Random::new(5, Uuid::nil(), 0, file);
    let mut open = Vec::new();
    while open.len() < orders {
        let start = LocalPoint {
            east: random.between(-3500.0, 3500.0),
            north: random.between(-3500.0, 3500.0),
        }
        .to_lat_lon(centre);
        let goal = start.destination(random.between(0.0, 360.0), random.between(2000.0, 4000.0));
        if surface.spot(start).cover == own_cover {
            let request =
                NewObject::new(format!("sim:{definition}")).at(start).set("sensors.eyes", false);
            open.push((
                simulation.create(request.plan(json!([{ "do": "move-to", "to": goal }]))).unwrap(),
                start,
                goal,
            ));
        }
    }
    let (mut arrived, mut samples, mut too_steep) = (0, 0, 0);
    while !open.is_empty() {
        simulation.step().unwrap();
        let place_of = |object| simulation.get(object).unwrap().kinematics().geodetic().at;
        assert!(
            simulation.time() < 9000.0,
            "{file}: {:?}",
            open.iter().map(|order| (place_of(order.0), order.2)).collect::<Vec<_>>()
        );
        for (object, ..) in &open {
            let spot = surface.spot(place_of(*object));
            assert_eq!(spot.cover, own_cover);
            (samples, too_steep) = (samples + 1, too_steep + u32::from(slope(&spot) > 33.0));
        }
        for event in simulation
            .events()
            .iter()
            .filter(|event| [TASK_COMPLETED, TASK_FAILED].contains(&event.kind))
        {
            let (_, start, goal) =
                open.remove(open.iter().position(|order| order.0 == event.object).unwrap());
            let there = surface.spot(goal);
            let is_true = match event.reason.as_deref() {
                None => {
                    place_of(event.object).distance_to(goal) < if is_ship { 60.0 } else { 10.0 }
                }
                Some(
                    "No path: the destination is in water" | "No path: the destination is on land",
                ) => there.cover != own_cover,
                Some("No path: the destination is on a slope over 30 degrees") => {
                    slope(&there) > 30.0
                }
                Some(reason) => {
                    reason.starts_with("No path: ")
                        && (flood.part(start) == 0 || flood.part(start) != flood.part(goal))
                }
            };
            assert!(
                is_true,
                "{file}: from {start:?} to {goal:?}: {:?} at {:?}",
                event.reason,
                place_of(event.object)
            );
            arrived += usize::from(event.reason.is_none());
        }
    }
    assert!(too_steep * 100 < samples, "{file}: {too_steep} of {samples}");
    eprintln!(
        "{file}: {arrived} of {orders} arrived, {too_steep} of {samples} samples over 33 degrees"
    );
    Some(arrived)
}

#[test]
fn orders_in_the_alpine_foothills_arrive_or_fail_truly() {
    assert!(
        cross_country("riviera.tif", LatLon::new(43.76, 7.37), TRUCK, 50)
            .is_none_or(|arrived| arrived > 20)
    );
}

#[test]
fn orders_in_the_pyrenees_arrive_or_fail_truly() {
    assert!(
        cross_country("N42E001.hgt.zip", LatLon::new(42.55, 1.55), TRUCK, 40)
            .is_none_or(|arrived| (10..40).contains(&arrived))
    );
}

#[test]
fn orders_round_mount_washington_arrive_or_fail_truly() {
    assert!(
        cross_country("white_mountains.tif", LatLon::new(44.27, -71.3), TRUCK, 40)
            .is_none_or(|arrived| arrived > 25)
    );
}

#[test]
fn orders_along_a_coast_arrive_or_fail_truly_for_trucks_and_for_boats() {
    for definition in [TRUCK, "vehicles.sea.patrol-boat"] {
        assert!(
            cross_country("riviera.tif", LatLon::new(43.69, 7.32), definition, 35)
                .is_none_or(|arrived| (10..35).contains(&arrived))
        );
    }
}

fn area(name: &str, corners: &[(i32, i32)], keys: &str) -> String {
    let points: Vec<String> = corners
        .iter()
        .map(|(east, north)| format!("{{ east = {east}, north = {north} }}"))
        .collect();
    format!("[[area]]\nname = '{name}'\npoints = [{}]\n{keys}\n", points.join(", "))
}

pub fn go(east: i32, north: i32) -> String {
    format!("plan = [{{ do = 'move-to', to = {{ east = {east}, north = {north} }} }}]")
}

#[test]
fn a_no_go_area_is_gone_round_by_nearly_the_shortest_way_but_only_by_the_classes_that_it_bars() {
    let bog = area("Bog", &[(-400, 400), (300, 400), (300, 600), (-400, 600)], "no_go = 'wheeled'");
    for (definition, shortest) in [(TRUCK, 500.0 + 200.0 + 500.0), (TANK, 1000.0)] {
        let (mut simulation, mut driven) =
            (field(&[bog.clone(), actor("A", definition, "friendly", (0, 0), &go(0, 1000))]), 0.0);
        watch_until(&mut simulation, "task-completed", 300.0, |simulation| {
            let (east, north) = local(simulation, "A");
            driven += state(simulation, "A").speed() * simulation.dt();
            assert!(
                definition == TANK
                    || !((-400.0..300.0).contains(&east) && (400.0..600.0).contains(&north))
            );
        });
        assert!((shortest - 2.0..shortest * 1.05).contains(&driven), "{driven}");
    }
}

fn moat() -> String {
    area(
        "Moat",
        &[(-300, 700), (300, 700), (300, 1300), (-300, 1300)],
        "no_go = true\nholes = [[{ east = -99, north = 900 }, { east = 99, north = 900 }, { east = 0, north = 1100 }]]",
    )
}

#[test]
fn a_follower_soon_gives_up_a_place_that_is_walled_in_or_forbidden_but_goes_to_the_edge_of_one() {
    let chase = |north| {
        let plan = "plan = [{ do = 'follow', target = 'B', distance = 10 }]";
        let [follower, target] = [("A", 0, plan), ("B", north, "")]
            .map(|(name, north, keys)| actor(name, TRUCK, "friendly", (0, north), keys));
        field(&[moat(), follower, target])
    };
    // It tries seven times, 5 s apart.
    for north in [1000, 800] {
        until(&mut chase(north), "task-failed A follow No path: a no-go area is in the way", 45.0);
    }
    let mut simulation = chase(720);
    assert!(only(&log(&mut simulation, 120.0), "task-failed").is_empty());
    assert_near(&simulation, "A", (0.0, 710.0), 35.0);
}

#[test]
fn a_goal_that_is_walled_in_or_forbidden_fails_at_once_and_the_entity_says_why() {
    for (north, reason) in [
        (1000, "No path: a no-go area is in the way"),
        (800, "No path: the destination is in a no-go area"),
    ] {
        let mut simulation = field(&[moat(), actor("A", TRUCK, "friendly", (0, 0), &go(0, north))]);
        until(&mut simulation, &format!("task-failed A move-to {reason}"), 3.0);
        assert_eq!(says(&simulation, "A"), reason);
    }
}

#[test]
fn a_road_is_preferred_unless_it_is_too_far_round_and_follow_route_keeps_to_its_line() {
    let farthest_east = |bend: i32, plan: &str| {
        let road = format!(
            "[[route]]\nname = 'Road'\nroad = true\npoints = [{{ east = 0, north = 0 }}, {{ east = {bend}, north = 1000 }}, {{ east = 0, north = 2000 }}]\n"
        );
        let (mut simulation, mut farthest) =
            (field(&[road, actor("A", TRUCK, "friendly", (0, 0), plan)]), 0.0_f64);
        watch_until(&mut simulation, "task-completed", 900.0, |simulation| {
            farthest = farthest.max(local(simulation, "A").0)
        });
        (farthest / 100.0).round()
    };
    let found = [
        farthest_east(500, &go(0, 2000)),
        farthest_east(3000, &go(0, 2000)),
        farthest_east(3000, "plan = [{ do = 'follow-route', route = 'Road' }]"),
    ];
    assert!(found[0] == 5.0 && found[1] < 2.0 && found[2] == 30.0, "{found:?}");
}

#[test]
fn trucks_and_walkers_cross_the_town_without_entering_a_building() {
    let trips = [
        ((-2760, -6300), (-2180, -6010)),
        ((-2560, -6400), (-2600, -5900)),
        ((-2200, -6260), (-2650, -6020)),
    ];
    let actors = trips.iter().enumerate().flat_map(|(number, (from, to))| {
        [TRUCK, "people.walker"].map(|definition| {
            actor(
                &format!("{definition}{number}"),
                definition,
                "friendly",
                (from.0 + definition.len() as i32, from.1),
                &go(to.0, to.1),
            )
        })
    });
    let visitor = actor(
        "Visitor",
        TRUCK,
        "friendly",
        (-2450, -5700),
        "plan = [{ do = 'move-to', to = 'Bayhead Town hall' }]",
    );
    let mut simulation = load(&format!("rate = 10\n{}{visitor}", actors.collect::<String>()));
    let mut events = Vec::new();
    for _ in 0..7000 {
        events.extend(log(&mut simulation, 0.1));
        for entity in simulation.objects().filter(|object| object.is_sensed()) {
            let up = entity.position().normalize();
            assert!(
                !simulation.is_built_over(entity.position() + up, entity.position() + 2.0 * up),
                "{} at {:?}",
                entity.name(),
                local(&simulation, entity.name())
            );
        }
    }
    assert_eq!((only(&events, "task-completed").len(), only(&events, "task-failed")), (7, vec![]));
    assert_near(&simulation, "Visitor", (-2500.0, -6150.0), 30.0);
}

#[test]
fn aircraft_that_are_sent_low_across_the_mountains_clear_them_and_come_down_again() {
    for definition in ["light", "drone", "helicopter", "fighter"] {
        let plan = "plan = [{ do = 'move-to', to = { east = -14000, north = 26000 } }, { do = 'move-to', to = { east = -14000, north = 50000 } }]";
        let mut simulation = load(&format!(
            "rate = 10\n[[entity]]\nname = 'A'\ntype = 'sim:vehicles.air.{definition}'\nat = {{ east = -2000, north = -12000, alt = 150 }}\n{plan}"
        ));
        let (mut lowest, mut highest) = (f64::MAX, 0.0_f64);
        for _ in 0..2 {
            let events = watch_until(&mut simulation, "task-completed", 2500.0, |simulation| {
                let place = place(simulation, "A");
                (lowest, highest) = (
                    lowest.min(place.alt - simulation.surface().spot(place.at).height),
                    highest.max(place.alt),
                );
            });
            assert_eq!(only(&events, "warning"), [""; 0]);
        }
        assert!(
            lowest > 9.0 && highest > 900.0 && (place(&simulation, "A").alt - 150.0).abs() < 30.0,
            "{definition}: {lowest} {highest}"
        );
    }
}

#[test]
fn many_orders_at_once_are_planned_over_several_frames_in_the_order_given() {
    let wall =
        area("Wall", &[(-3000, 400), (3000, 400), (3000, 600), (-3000, 600)], "no_go = true");
    let trucks = (0..60).map(|number| {
        actor(
            &format!("A{number}"),
            TRUCK,
            "neutral",
            (number * 20 - 600, 0),
            &go(number * 20 - 600, 1000),
        )
    });
    let mut simulation = field(&trucks.chain([wall]).collect::<Vec<_>>());
    let mut planned_in = [0; 60];
    while planned_in.contains(&0) {
        simulation.step().unwrap();
        for (number, frame) in planned_in.iter_mut().enumerate().filter(|(_, frame)| **frame == 0) {
            *frame = if says(&simulation, &format!("A{number}")).starts_with("Moving") {
                simulation.frame()
            } else {
                0
            };
        }
        assert!(simulation.time() < 120.0);
    }
    assert!(planned_in[0] < 30 && planned_in[59] > 5 * planned_in[0], "{planned_in:?}");
}
