//! What a user has registered is saved by name, with all that it holds.

use serde::{Deserialize, Serialize};
use theatrum::*;

use crate::support::*;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Tally {
    wrecks: u64,
    alarms: u64,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Notes(Vec<u64>);

/// Holds a list, a watch, a handle and scratch.
#[derive(Default, Serialize, Deserialize)]
struct Clerk {
    wrecks: Option<List>,
    alarm: Option<Watch>,
    ward: Option<Handle>,
}

impl Behaviour for Clerk {
    type Settings = ();

    fn init(&mut self, _: &(), object: &mut Init<'_>) -> Result<(), Fault> {
        let ward = object.world().find("Ward")?.handle();
        let wrecks = Predicate::all([Predicate::destroyed(), Predicate::named("northern")]);
        self.wrecks = Some(object.world().list_with(wrecks, Refresh::Every(0.4))?);
        object.scratch::<Notes>()?;
        (self.alarm, self.ward) =
            (Some(object.watch(ward, &Predicate::destroyed(), 0.5)?), Some(ward));
        Ok(())
    }

    fn tick(&mut self, _: &(), object: &mut Tick<'_>) {
        assert_eq!(object.world().name_of(self.ward.unwrap()), Some("Ward"));
        let wrecks = self.wrecks.as_ref().unwrap().len(object.world()) as u64;
        let luck = object.random("notes").below(9);
        object.scratch_mut::<Notes>().unwrap().0.push(luck);
        object.write::<Tally>().unwrap().wrecks += wrecks;
    }

    fn watch_fired(&mut self, _: &(), fired: Fired, object: &mut Tick<'_>) {
        object.write::<Tally>().unwrap().alarms +=
            u64::from(fired.is(self.alarm.as_ref().unwrap()));
    }
}

fn with_tally<T: Component>() -> SimulationBuilder {
    let northern = |object: Object<'_>, _: &WorldView| object.position().z > 0.0;
    let builder = Simulation::builder().threads(1).component::<T>("tally").unwrap();
    builder.scratch::<Notes>("notes").unwrap().closure("northern", northern).unwrap()
}

fn builder() -> SimulationBuilder {
    let clerk = "format = 1\nextends = 'sim:people.walker'\ncomponents.tally = { wrecks = 0, alarms = 0 }\ncontrollers.clerk = 'clerk'";
    with_tally::<Tally>().behaviour::<Clerk>("clerk").unwrap().definition("mine:clerk", clerk)
}

fn office() -> Simulation {
    let ward = actor("Ward", TRUCK, "friendly", (0, 50), "");
    let clerk = actor("Clerk", TRUCK, "friendly", (0, 0), "")
        .replace(&format!("sim:{TRUCK}"), "mine:clerk");
    builder()
        .load_toml(&format!("format = 1\nrate = 10\nterrain.engine = 'flat'\n{ward}{clerk}"))
        .unwrap()
}

fn tally(simulation: &Simulation) -> Tally {
    simulation.by_name("Clerk").unwrap().get::<Tally>().unwrap().clone()
}

#[test]
fn lists_watches_scratch_and_queued_commands_come_back_at_every_frame() {
    let (mut unbroken, mut broken) = (office(), office());
    for frame in 0..40 {
        for simulation in [&mut unbroken, &mut broken] {
            match frame {
                3 | 22 => simulation.set("Ward", Damage::Destroyed).unwrap(),
                12 => simulation.set("Ward", Damage::None).unwrap(),
                15 => drop(simulation.create(
                    NewObject::new("mine:clerk").name("Junior").at(geo::LatLon::new(0.0, 0.0)),
                )),
                30 => simulation.remove("Junior").unwrap(),
                _ => {}
            }
        }
        broken = builder().resume(&broken.checkpoint().unwrap()).unwrap();
        assert_eq!(log(&mut broken, 0.1), log(&mut unbroken, 0.1));
        assert_eq!(broken.state_hash(), unbroken.state_hash(), "frame {frame}");
    }
    // The list is refreshed in every fourth frame.
    assert_eq!(tally(&broken), Tally { wrecks: (16 - 4) + (40 - 24), alarms: 2 });
}

#[test]
fn kinds_that_are_not_registered_are_named() {
    let checkpoint = office().checkpoint().unwrap();
    let refusal = Simulation::builder().resume(&checkpoint).unwrap_err().to_string();
    for kind in ["not registered", "\"tally\"", "\"clerk\"", "\"northern\""] {
        assert!(refusal.contains(kind), "{kind}: {refusal}");
    }
}

#[test]
fn a_component_that_has_gained_a_field_is_read_by_name_with_a_warning() {
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    struct Later {
        #[serde(default)]
        audits: u64,
        alarms: u64,
        wrecks: u64,
    }
    let mut earlier = with_tally::<Tally>().load_toml(SMALL).unwrap();
    earlier.set("Truck", Tally { wrecks: 3, alarms: 4 }).unwrap();
    earlier.step().unwrap();
    let later = with_tally::<Later>().resume(&earlier.checkpoint().unwrap()).unwrap();
    assert_eq!(
        later.by_name("Truck").unwrap().get(),
        Some(&Later { audits: 0, alarms: 4, wrecks: 3 })
    );
    assert!(
        matches!(later.warnings(), [one] if one.contains("may go on differently") && one.contains("tally"))
    );
    let refusal =
        with_tally::<Unlike>().resume(&earlier.checkpoint().unwrap()).unwrap_err().to_string();
    assert!(refusal.contains("\"tally\""), "{refusal}");
}

#[derive(Clone, Serialize, Deserialize)]
struct Unlike(String);
