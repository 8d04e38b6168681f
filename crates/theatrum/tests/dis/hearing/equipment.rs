//! Remote objects' parts, beams, radios and transponders.

use theatrum::models::{ArticulatedPart, Emitter, Iff, Kills};

use super::*;

#[test]
fn a_part_is_held_still_unless_its_rate_is_sent_and_an_update_changes_only_what_it_lists() {
    let part = |kind, attached_to, degrees: f32| {
        Parameter::Articulated(Articulation {
            change: 0,
            attached_to,
            kind,
            value: degrees.to_radians(),
        })
    };
    let store = Parameter::Attached(Attachment {
        station: 898,
        store: type_of("2:2:225:1:1:3:0"),
        ..Attachment::default()
    });
    let mut exercise = Exercise::new("");
    exercise.say(state(tank(1, 0.0, 0.0), |tank| {
        tank.parameters = vec![part(4107, 0, 10.0), part(4108, 0, 20.0), part(4429, 1, 5.0), store];
        tank.motion.appearance = 2 << 3 | 1 << 1;
    }));
    exercise.run(1.9);
    let angles = |exercise: &Exercise| {
        let parts = exercise.engine.find("T1").unwrap().instances::<ArticulatedPart>();
        parts
            .map(|(_, part)| {
                format!(
                    "{} {:?} {:.1} {:.1}",
                    part.name, part.mounted_on, part.azimuth.0, part.elevation.0
                )
            })
            .collect::<Vec<_>>()
    };
    assert_eq!(angles(&exercise), ["turret None 50.0 0.0", "gun Some(\"turret\") 0.0 5.0"]);
    let seen = exercise.engine.find("T1").unwrap();
    assert_eq!(seen.get::<Stores>().unwrap().0[0].definition, "sim:munitions.anti-tank-missile");
    assert_eq!(
        (seen.get(), seen.get::<Kills>().unwrap().mobility),
        (Some(&Damage::Moderate), true)
    );

    let update = |id| EntityUpdate {
        id,
        motion: tank(1, 40.0, 0.0).motion,
        parameters: vec![part(4107, 0, -30.0)],
    };
    [1, 2].into_iter().for_each(|number| exercise.say(Pdu::EntityUpdate(update(theirs(number)))));
    exercise.run(2.0);
    assert_eq!(angles(&exercise), ["turret None -30.0 0.0", "gun Some(\"turret\") 0.0 5.0"]);
    assert_near(&exercise.engine, "T1", (40.0, 0.0), 0.01);
    assert!(
        exercise.engine.find("T1").unwrap().get::<Kills>().is_none()
            && exercise.rejected("unknown entity") == 1
    );
}

#[test]
fn version_7_merges_beams_and_honours_their_state_and_version_6_replaces_them() {
    let emission = |beams: &[(u8, f32, u8)]| {
        let beam = |&(number, degrees, status): &(u8, f32, u8)| EmitterBeam {
            radiation: Radiation {
                number,
                azimuth_sweep: degrees.to_radians() / 2.0,
                power: 60.0,
                ..Radiation::default()
            },
            status,
            ..EmitterBeam::default()
        };
        let system = EmitterSystem {
            identity: EmitterIdentity { number: 1, ..Default::default() },
            beams: beams.iter().map(beam).collect(),
        };
        Pdu::Emission(Emission {
            entity: theirs(1),
            is_change: true,
            systems: vec![system],
            ..Emission::default()
        })
    };
    let widths = |exercise: &Exercise| {
        let emitters = exercise.engine.find("T1").unwrap().instances::<Emitter>();
        emitters
            .flat_map(|(_, emitter)| &emitter.beams)
            .map(|beam| beam.width.0.round())
            .collect::<Vec<_>>()
    };
    for (version, changed, ended) in
        [(7, vec![10.0, 25.0], vec![25.0]), (6, vec![25.0], vec![10.0])]
    {
        let mut exercise = Exercise { version, ..Exercise::new("") };
        exercise.say(emission(&[(1, 10.0, 0), (2, 20.0, 0)]));
        exercise.say(parked(0.0));
        assert_eq!(widths(&exercise), [10.0, 20.0], "beams that came first are there at discovery");
        exercise.say(emission(&[(2, 25.0, 0)]));
        assert_eq!(widths(&exercise), changed);
        exercise.say(emission(&[(1, 10.0, 1)]));
        assert_eq!(widths(&exercise), ended);
        for _ in 0..3 {
            exercise.run(4.2);
            exercise.say(parked(0.0));
        }
        assert!(widths(&exercise).is_empty(), "beams time out");
    }
}

#[test]
fn radios_and_transponders_become_components() {
    let mut exercise = Exercise::new("");
    exercise.say(parked(0.0));
    let radio = RadioId { entity: theirs(1), number: 3 };
    exercise.say(Pdu::Transmitter(Transmitter {
        radio,
        state: 2,
        frequency: 243_000_000,
        power: 40.0,
        ..Transmitter::default()
    }));
    let mode_3 = 1 << 13 | 1 | 2 << 3 | 3 << 6 | 4 << 9;
    exercise.say(Pdu::Iff(pdu::Iff {
        entity: theirs(1),
        system_type: 1,
        status: 1,
        parameters: [0, 0, mode_3, 0, 0, 0],
        ..Default::default()
    }));
    let seen = exercise.engine.find("T1").unwrap();
    let (radio, iff) = (seen.get::<Radio>().unwrap(), seen.get::<Iff>().unwrap());
    assert_eq!((radio.frequency, radio.power.round(), radio.transmitting), (243e6, 10.0, true));
    assert_eq!((iff.off, iff.mode_3, iff.mode_1), (false, Some(1234), None));
}
