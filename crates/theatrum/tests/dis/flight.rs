use theatrum::models::ArticulatedPart;
use theatrum::{Command, Simulation, Stores, json};

use crate::ether::Ether;
use crate::support::state;

#[test]
fn others_see_an_aircraft_that_a_person_flies_with_its_gear_and_stores() {
    let scenario = "format = 1\nterrain.engine = 'flat'
        [[entity]]\nname = 'Jet'\ntype = 'sim:vehicles.air.jet'\nforce = 'friendly'\nat = { lat = 0, lon = 0, alt = 2000 }
        [[entity]]\nname = 'Post'\ntype = 'sim:vehicles.ground.truck'\nforce = 'neutral'\nat = '0, 0'";
    let ether = Ether::new();
    let [mut ours, mut theirs] = [("friendly", 2), ("neutral", 3)].map(|(force, application)| {
        let builder = Simulation::builder().threads(1).dis_app(1, application).own(force).peers(1);
        ether.join(builder.load_toml(scenario).unwrap())
    });
    for (gear, down) in [(true, 1.0), (false, 0.0)] {
        let controls = json!({ "roll": 0.3, "pitch": 0.4, "gear": gear, "release": !gear });
        ours.apply(Command::control("Jet", controls)).unwrap();
        ether.run(&mut [&mut ours, &mut theirs], 5.0);
        let (flown, seen) = (state(&ours, "Jet"), theirs.find("Jet").unwrap());
        assert!(seen.position().distance(flown.position) < 1.0 + flown.speed() / 30.0);
        assert!(seen.kinematics().forward().dot(flown.forward()) > 0.995);
        assert_eq!(seen.get::<ArticulatedPart>().unwrap().extension.0, down);
        assert_eq!(seen.get::<Stores>().is_some_and(|stores| !stores.0.is_empty()), gear);
    }
    assert!(theirs.apply(Command::control("Jet", json!({}))).is_err());
}
