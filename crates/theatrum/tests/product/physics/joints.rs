use serde::{Deserialize, Serialize};
use theatrum::{Behaviour, Colour, Fault, Init, Relation, Tick};

use super::*;

/// A cube of 6 kg, so of 1 kg m2, that hangs in the air by a joint to the world.
fn rig(joint: &str) -> String {
    body("Cube", "box", &above(5.0), "mass = 6", &format!("set.assembly.joints.j = {{ {joint} }}"))
}

fn after(seconds: f64, joint: &str) -> JointState {
    let mut world = floor("70, 25", &[rig(joint)]);
    world.run_for(seconds).unwrap();
    world.joint(world.find("Cube").unwrap().handle(), "j").unwrap()
}

#[test]
fn motors_give_their_position_velocity_or_torque_within_their_effort() {
    assert_close(
        after(1.0, "kind = 'hinge', motor.torque = 0.5").position.x,
        0.25_f64.to_degrees(),
        0.01,
    );
    assert_close(after(1.0, "kind = 'hinge', motor.velocity = -40").position.x, -40.0, 0.01);
    assert_close(
        after(1.0, "kind = 'hinge', motor.velocity = 900, effort = 2").speed.x,
        2.0_f64.to_degrees(),
        0.01,
    );
    assert_close(
        after(2.0, "kind = 'hinge', axis = 'right', at.forward = 1, motor.position = 70")
            .position
            .x,
        70.0,
        0.002,
    );
    assert_close(
        after(0.5, "kind = 'hinge', motor.position = 70, speed = 20").position.x,
        10.0,
        0.02,
    );
    assert_close(
        after(1.0, "kind = 'slider', axis = 'forward', motor.force = 12").position.x,
        1.0,
        0.01,
    );
    assert_close(after(1.0, "kind = 'slider', motor.velocity = 0.5").position.x, 0.5, 0.01);
    assert_close(after(2.0, "kind = 'slider', motor.position = -0.3").position.x, -0.3, 0.002);
    // It is too weak to hold the cube up.
    assert_close(
        after(1.0, "kind = 'slider', motor.position = 0, effort = 30").speed.x,
        5.0 - G,
        0.02,
    );
}

#[test]
fn limits_springs_and_fixed_joints_hold() {
    assert_close(after(2.0, "kind = 'slider', limits = [-0.4, 1]").position.x, -0.4, 0.005);
    assert_close(
        after(2.0, "kind = 'hinge', limits = [-10, 25], motor.torque = 3").position.x,
        25.0,
        0.01,
    );
    assert_close(
        after(5.0, "kind = 'slider', stiffness = 600, damping = 80").position.x,
        -6.0 * G / 600.0,
        0.01,
    );
    assert_close(after(3.0, "kind = 'slider', damping = 60").speed.x, -6.0 * G / 60.0, 0.01);
    let mut world = floor("0, 0", &[rig("kind = 'fixed', at.forward = 1")]);
    world.run_for(2.0).unwrap();
    assert_close(height(&world, "Cube"), 5.0, 1e-3);

    let mut joints = world.find("Cube").unwrap().get::<Joints>().unwrap().clone();
    joints.remove("j");
    world.set("Cube", joints).unwrap();
    until(&mut world, "touched Cube", 2.0);
}

#[test]
fn a_ball_joint_has_a_motor_and_limits_for_each_axis() {
    let mut world = floor("0, 0", &[rig("kind = 'ball', limits = [-30, 30], motor.position = 0")]);
    let mut motors = Motors::default();
    motors.set("j-yaw", Motor::Position(20.0));
    world.set("Cube", motors.clone()).unwrap();
    world.run_for(1.0).unwrap();
    assert_close(state(&world, "Cube").attitude().heading, 20.0, 0.01);
    motors.set("j-yaw", Motor::Position(0.0));
    motors.set("j-pitch", Motor::Torque(2.0));
    world.set("Cube", motors).unwrap();
    world.run_for(2.0).unwrap();
    assert_close(state(&world, "Cube").attitude().pitch, 30.0, 0.02);
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Seen(Vec<f64>);

/// Starts its motor in frame 5, and notes the joint's speed after each step.
#[derive(Default, Serialize, Deserialize)]
struct Hooked<const IS_SERIAL: bool>;

impl<const IS_SERIAL: bool> Behaviour for Hooked<IS_SERIAL> {
    type Settings = ();
    const SERIAL: bool = IS_SERIAL;

    fn init(&mut self, _: &(), object: &mut Init<'_>) -> Result<(), Fault> {
        object.on_physics();
        object.require::<Seen>().map(drop)
    }

    fn tick(&mut self, _: &(), _: &mut Tick<'_>) {}

    fn before_physics(&mut self, _: &(), object: &mut Tick<'_>) {
        if object.world().frame() == 5 {
            object.write::<Motors>().unwrap().set("j", Motor::Velocity(90.0));
        }
    }

    fn after_physics(&mut self, _: &(), object: &mut Tick<'_>) {
        let speed = object.world().joint(object.me().handle(), "j").unwrap().speed.x;
        object.write::<Seen>().unwrap().0.push(speed.round());
    }
}

#[test]
fn a_motor_command_acts_in_its_own_step_and_a_sensor_reads_the_result_in_that_frame() {
    let builder = Simulation::builder().component::<Seen>("seen").unwrap();
    let builder = builder
        .behaviour::<Hooked<false>>("parallel")
        .unwrap()
        .behaviour::<Hooked<true>>("serial")
        .unwrap();
    for kind in ["parallel", "serial"] {
        let cube = rig("kind = 'hinge'") + &format!("set.actuators.own = '{kind}'");
        let mut world =
            builder.load_toml(&format!("format = 1\nterrain.engine = 'flat'\n{cube}")).unwrap();
        (0..6).for_each(|_| world.step().unwrap());
        assert_eq!(
            world.find("Cube").unwrap().get::<Seen>().unwrap().0,
            [0.0, 0.0, 0.0, 0.0, 0.0, 90.0]
        );
    }
}

#[test]
fn removing_a_body_removes_its_joints() {
    let hung = "set.assembly.joints.rope = { kind = 'ball', object = 'Beam', at.up = 2 }";
    let mut world = floor(
        "0, 0",
        &[body("Bob", "sphere", &above(3.0), "", hung), body("Beam", "wall", &above(5.0), "", "")],
    );
    world.run_for(3.0).unwrap();
    assert_close(height(&world, "Bob"), 3.0, 1e-3);
    world.remove("Beam").unwrap();
    until(&mut world, "touched Bob", 1.0);
    assert_eq!(world.find("Bob").unwrap().get::<Joints>().unwrap().names().count(), 0);
}

#[test]
fn a_robot_owns_its_parts_lends_them_its_colour_and_takes_them_along() {
    let look = "set.components.appearance = { colour = 'red', texture = 'stripes' }";
    let mut world = floor("0, 0", &[actor("R", "robots.rover", "friendly", (0, 0), look)]);
    let rover = world.find("R").unwrap().handle();
    let parts: Vec<_> =
        world.children(rover, Relation::Ownership).map(|part| part.handle()).collect();
    let look = world.drawn_as(parts[0]).unwrap();
    assert_eq!(
        (parts.len(), look.colour, look.texture.as_deref()),
        (8, Colour::rgb(255, 0, 0), Some("stripes"))
    );
    world.run_for(1.5).unwrap();
    let rest = height(&world, "R");
    assert_close(
        world.joint(rover, "front-left-spring").unwrap().position.x,
        15.0 * G / 3500.0,
        0.25,
    );

    world.place("R", LatLon::new(50.0, 8.0)).unwrap();
    world.run_for(1.5).unwrap();
    assert_close(height(&world, "R"), rest, 0.01);
    assert!(place(&world, "R front-left").at.distance_to(LatLon::new(50.0, 8.0)) < 0.8);

    world.remove("R front-left").unwrap();
    world.run_for(0.1).unwrap();
    assert_eq!(world.find("R").unwrap().get::<Joints>().unwrap().names().count(), 7);
    world.remove("R").unwrap();
    world.run_for(0.1).unwrap();
    assert!(world.is_empty());
}
