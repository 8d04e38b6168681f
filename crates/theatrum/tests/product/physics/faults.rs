use serde::{Deserialize, Serialize};
use theatrum::{Behaviour, Tick};

use super::*;

#[test]
fn check_names_the_line_and_the_cause_of_an_impossible_body_or_joint() {
    for (shape, own, more, cause) in [
        ("box", "mass = 0", "", "impossible for \"mass\""),
        ("box", "mass = -2", "", "impossible for \"mass\""),
        ("box", "width = 0", "", "a box cannot have a width of 0 m"),
        ("sphere", "radius = -1", "", "a sphere cannot have a radius of -1 m"),
        ("sphere", "width = 1", "", "this sphere has no use for `width`"),
        ("sphere", "radius = 300", "", "the limit is 250"),
        ("sphere", "radius = 250.1", "", "reaches 250.1 m"),
        ("capsule", "radius = 0.5", "", "this capsule is too short"),
        ("box", "bounce = 2", "", "at most 1"),
        ("box", "frction = 1", "", "did you mean \"friction\""),
        (
            "box",
            "shapes = [{ shape = 'cylinder', radius = 1 }]",
            "",
            "give a cylinder its radius, length",
        ),
        (
            "box",
            "",
            "set.assembly.joints.j = { kind = 'hinge', part = 'door' }",
            "unknown part \"door\"",
        ),
        (
            "box",
            "",
            "set.assembly.joints.j = { kind = 'hinge', to = 'Post' }",
            "named with `object`",
        ),
        (
            "box",
            "",
            "set.assembly.joints.j = { kind = 'hinge', object = 'Psot' }",
            "did you mean \"Post\"",
        ),
        (
            "box",
            "",
            "set.assembly.joints.j = { kind = 'hinge', object = 'A' }",
            "joins a body to itself",
        ),
        (
            "box",
            "",
            "set.assembly.joints.j = { kind = 'hinge', limits = [5, -5] }",
            "the lesser first",
        ),
        (
            "box",
            "",
            "set.assembly.parts.lid = { body = { shape = 'sphere', radius = 1, mass = 0 } }",
            "impossible for \"mass\"",
        ),
        ("box", "", "set.assembly.joints.j = { kind = 'ball', at.up = 1e9 }", "at most 250 m"),
        ("box", "", "set.sensors.s = { kind = 'range-finder', rays = 1000000 }", "from 1 to 4096"),
    ] {
        let text = format!(
            "terrain.engine = 'flat'\n{}{}",
            body("A", shape, HERE, own, more),
            body("Post", "wall", HERE, "", "")
        );
        let said = fail(tree(&[("own.toml", &text)]).path(), &["check", "own.toml"]);
        let line = if more.is_empty() { "own.toml:7:" } else { "own.toml:8:" };
        assert!(
            said.contains(cause) && said.contains(line) && said.matches("error:").count() == 1,
            "{said}"
        );
    }
}

/// In frame 10, spoils one thing about its object.
#[derive(Default, Serialize, Deserialize)]
struct Spoiler;

#[derive(Deserialize)]
struct What {
    what: String,
}

impl Behaviour for Spoiler {
    type Settings = What;

    fn tick(&mut self, What { what }: &What, object: &mut Tick<'_>) {
        let push = Push { north: f64::NAN, ..Push::default() };
        match &**what {
            _ if object.world().frame() != 10 => {}
            "position" => object.write_kinematics().position.x = f64::NAN,
            "velocity" => object.write_kinematics().velocity.x = f64::INFINITY,
            "spin" => object.write::<Spin>().unwrap().yaw.0 = f64::NAN,
            "load" => object.set(Load(push)).unwrap(),
            "impulse" => object.set(Impulse(push)).unwrap(),
            "torque" => object.set(Load(Push { yaw: 1e200, ..Push::default() })).unwrap(),
            _ => object.write::<Motors>().unwrap().set("j", Motor::Velocity(f64::NAN)),
        }
    }
}

#[test]
fn a_body_that_stops_being_finite_is_frozen_and_reported_and_the_rest_go_on() {
    let builder = Simulation::builder().threads(1).behaviour::<Spoiler>("spoiler").unwrap();
    for what in ["position", "velocity", "spin", "load", "impulse", "torque", "motor"] {
        let joint = if what == "motor" { "set.assembly.joints.j.kind = 'slider'" } else { "" };
        let spoiled = body(
            "Bad",
            "box",
            &above(5.0),
            "",
            &format!("set.actuators.x = {{ kind = 'spoiler', what = '{what}' }}\n{joint}"),
        );
        let good = body("Good", "box", &above(8.0), "", "");
        let mut world = builder
            .load_toml(&format!("format = 1\nterrain.engine = 'flat'\n{spoiled}{good}"))
            .unwrap();
        let log = log(&mut world, 3.0);
        assert!(
            matches!(only(&log, "warning")[..], [one] if one.starts_with("warning Bad is frozen")),
            "{what}: {log:?}"
        );
        assert!(
            (4.2..4.5).contains(&height(&world, "Bad")) && state(&world, "Bad").speed() == 0.0,
            "{what}"
        );
        assert!((height(&world, "Good") - height(&world, "Bad") - 1.0).abs() < 0.02, "{what}");
        builder.resume(&world.checkpoint().unwrap()).unwrap();
    }
}

#[test]
fn a_body_under_the_ground_is_brought_up() {
    let mut world = floor("0, 0", &[body("Ball", "sphere", &above(-0.7), "", "")]);
    world.run_for(1.0).unwrap();
    assert_close(height(&world, "Ball"), 0.5, 0.01);
}

#[test]
fn a_bodys_own_shape_is_one_of_its_256() {
    let with = |count: usize| {
        let shapes = format!("shapes = [{}]", "{ shape = 'sphere', radius = 1 },".repeat(count));
        let text = format!("terrain.engine = 'flat'\n{}", body("A", "box", HERE, &shapes, ""));
        tree(&[("own.toml", &text)])
    };
    succeed(with(255).path(), &["check", "own.toml"]);
    let said = fail(with(256).path(), &["check", "own.toml"]);
    assert!(said.contains("257 shapes, with the body's own, are past the limit of 256"), "{said}");
}
