use super::*;

fn probe(at: &str, sensor: &str) -> String {
    body(
        "Probe",
        "box",
        at,
        "motion = 'static', length = 0.1, width = 0.1, height = 0.1",
        &format!("set.sensors.s = {{ name = 's', {sensor} }}"),
    )
}

fn read(world: &Simulation, object: &str) -> Vec<f64> {
    Readings::of(world.find(object).unwrap(), "s").to_vec()
}

#[track_caller]
fn assert_reads(objects: &[String], truth: &[f64], tolerance: f64) {
    let mut world = floor("70, 25", objects);
    world.step().unwrap();
    let found = read(&world, "Probe");
    assert!(
        found.len() == truth.len()
            && found.iter().zip(truth).all(|(a, b)| (a - b).abs() <= tolerance),
        "{found:?}"
    );
}

fn wall() -> String {
    body("Wall", "wall", "east = 0, north = 2.05", "length = 20, height = 3", "heading = 90")
}

#[test]
fn distances_are_those_of_geometry() {
    let near =
        probe(&above(1.0), "kind = 'proximity', radius = 0.5, range = 3, angles = [0, 45, 180]");
    assert_reads(&[near, wall()], &[1.5, 8.0_f64.sqrt() - 0.5, 3.0], 1e-3);
    let scan = probe(&above(1.0), "kind = 'range-finder', field_of_view = 120, rays = 5");
    let pillar = body(
        "Pillar",
        "cylinder",
        "east = 0.5, north = 0.866",
        "motion = 'static', radius = 0.2, height = 2",
        "",
    );
    assert_reads(&[scan, wall(), pillar], &[4.0, 2.3094, 2.0, 0.8, 4.0], 1e-3);
    for range in [0.9, 50.0] {
        let down =
            probe(&above(0.4), &format!("kind = 'proximity', range = {range}, offset.pitch = -30"));
        assert_reads(&[down], &[0.8], 1e-3);
    }
}

#[test]
fn noise_has_its_deviation_and_follows_the_seed() {
    let draws = |seed: u64| {
        let objects =
            [probe(&above(1.0), "kind = 'proximity', range = 3, noise = 0.1"), wall()].concat();
        let mut world = load(&format!("seed = {seed}\nterrain.engine = 'flat'\n{objects}"));
        (0..2000).map(|_| (world.step().unwrap(), read(&world, "Probe")[0]).1).collect::<Vec<_>>()
    };
    let first = draws(1);
    assert_close(first.iter().sum::<f64>() / 2000.0, 2.0, 0.005);
    assert_close(
        (first.iter().map(|draw| (draw - 2.0).powi(2)).sum::<f64>() / 2000.0).sqrt(),
        0.1,
        0.05,
    );
    assert_close(
        first.iter().filter(|draw| (**draw - 2.0).abs() < 0.1).count() as f64 / 2000.0,
        0.6827,
        0.05,
    );
    assert!(first == draws(1) && first != draws(2));
}

#[test]
fn light_falls_off_by_the_square_and_the_cosine_and_solids_shadow_it() {
    let lamp = |north: i32, keys: &str| {
        format!(
            "[[entity]]\ntype = 'sim:markers.lamp'\nat = {{ east = 0, north = {north}, agl = 1 }}\nset.components.lamp = {{ {keys} }}\n"
        )
    };
    let eye = probe(&above(1.0), "kind = 'light', angles = [0, 60, 180]");
    assert_reads(&[eye.clone(), lamp(4, "intensity = 32"), lamp(-1, "")], &[2.0, 1.0, 1.0], 1e-3);
    assert_reads(
        &[eye.clone(), lamp(4, "intensity = 32"), lamp(-1, "off = true"), wall()],
        &[0.0; 3],
        0.0,
    );
    // A lamp is no obstacle.
    assert_reads(&[probe(&above(1.0), "kind = 'proximity', range = 3"), lamp(1, "")], &[3.0], 0.0);
}

#[test]
fn the_ground_has_the_colour_of_its_topmost_patch() {
    let patches = "[[waypoint]]\nat = { east = 0.2, north = 0 }\nset.components.patch = { colour = 'red', width = 0.05 }
        [[route]]\npoints = [{ east = -1, north = 0 }, { east = 1, north = 0 }]\nset.components.patch = {}
        [[area]]\npoints = [{ east = -1, north = -1 }, { east = 1, north = -1 }, { east = 0, north = 1 }]\nset.components.patch.colour = 'blue'\n";
    let cells = "[{ forward = 0.009 }, { forward = 0.011 }, { right = 0.22 }, { forward = 2 }, { up = 0.5 }]";
    let eye = probe(&above(0.06), &format!("kind = 'ground-colour', cells = {cells}"));
    assert_reads(
        &[patches.into(), eye],
        &[0., 0., 0., 0., 0., 1., 1., 0., 0., 1., 1., 1., 0., 0., 0.],
        0.0,
    );
}

#[test]
fn a_bumper_feels_the_force_in_the_sector_that_is_pressed() {
    let keys = "heading = 270\nset.components.load.north = 7\nset.sensors.s = { kind = 'bumper', name = 's', sectors = 4 }";
    let mut world = floor(
        "0, 0",
        &[body("Probe", "cylinder", "east = 0, north = 1.49", "friction = 0", keys), wall()],
    );
    world.run_for(1.0).unwrap();
    let forces = read(&world, "Probe");
    assert_close(forces[1], 7.0, 0.02);
    assert_eq!([forces[0], forces[2], forces[3]], [0.0; 3]);
}

#[test]
fn an_encoder_counts_turns_and_an_inertial_sensor_feels_a_carousel() {
    let turning = |sensor: &str| {
        let keys = format!(
            "set.assembly.joints.j = {{ kind = 'hinge', axis = 'down', at.right = 2, motor.velocity = 200 }}\nset.sensors.s = {{ name = 's', {sensor} }}"
        );
        let mut world = floor("70, 25", &[body("Probe", "sphere", &above(3.0), "", &keys)]);
        world.run_for(5.0).unwrap();
        read(&world, "Probe")
    };
    let counted = turning("kind = 'encoder', joints = ['j'], resolution = 7");
    // It takes a moment to get up to speed.
    assert!(
        (980.0..1004.0).contains(&counted[0])
            && counted[0] % 7.0 == 0.0
            && (counted[1] - 200.0).abs() < 1.0,
        "{counted:?}"
    );
    let felt = turning("kind = 'inertial'");
    assert_close(felt[1], 2.0 * 200.0_f64.to_radians().powi(2), 0.01);
    assert_close(felt[2], G, 0.01);
    assert_close(felt[5], 200.0, 0.01);
}
