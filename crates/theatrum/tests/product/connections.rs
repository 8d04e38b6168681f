use std::sync::mpsc;

use theatrum::connection::{News, Outgoing, RemoteState};
use theatrum::geo::{Attitude, Geodetic, LatLon};
use theatrum::models::{Contacts, Radio};
use theatrum::*;

fn joined(builder: SimulationBuilder) -> [Simulation; 2] {
    let [mut a, mut b] =
        [1, 2].map(|application| builder.clone().dis_app(1, application).empty().unwrap());
    let (one, other) = MemoryConnection::pair();
    a.connect(one);
    b.connect(other);
    [a, b]
}

fn exchange(a: &mut Simulation, b: &mut Simulation, frames: usize) {
    (0..frames).try_for_each(|_| a.step().and_then(|()| b.step())).unwrap();
}

fn truck(name: &str) -> NewObject {
    NewObject::new("sim:vehicles.ground.truck").name(name).at(LatLon::new(50.0, 8.0))
}

#[test]
fn a_peer_gains_a_whole_copy_follows_it_and_is_told_at_once_of_its_removal() {
    let [mut a, mut b] = joined(Simulation::builder());
    let (sender, first_sight) = mpsc::channel();
    let _subscription =
        b.on_added(move |object, _| sender.send(object.instances::<Radio>().count()).unwrap());
    let radios = json!([{ "frequency": 1e6 }, { "frequency": 2e6 }]);
    let ours = a
        .create(truck("T").force(Force::Neutral).speed(10.0).set("components.radio", radios))
        .unwrap();
    exchange(&mut a, &mut b, 30);
    assert_eq!(first_sight.try_iter().collect::<Vec<_>>(), [2]);
    let (original, copy) = (a.find("T").unwrap(), b.find("T").unwrap());
    let identity = |object: Object| {
        (
            object.identity().uuid(),
            object.identity().network_id(),
            object.identity().object_type(),
            object.force(),
        )
    };
    assert_eq!((identity(original), original.kinematics()), (identity(copy), copy.kinematics()));
    assert!(copy.identity().is_remote() && copy.get::<Contacts>().is_none(), "it has local parts");
    assert_eq!(a.len(), 1, "the copy came back");
    assert!(
        matches!(b.set("T", Damage::Slight), Err(Error::Remote(_)))
            && matches!(b.remove("T"), Err(Error::Remote(_)))
    );

    a.set(ours, Damage::Moderate).unwrap();
    a.remove_component::<Radio>(ours, 0).unwrap();
    exchange(&mut a, &mut b, 1);
    let copy = b.find("T").unwrap();
    assert_eq!(
        (copy.get(), copy.instances::<Radio>().map(|(instance, _)| instance).collect()),
        (Some(&Damage::Moderate), vec![1])
    );

    a.remove(ours).unwrap();
    exchange(&mut a, &mut b, 1);
    assert!(b.is_empty());
}

#[test]
fn only_objects_with_the_flag_and_a_network_interface_go_out_and_routes_go_whole() {
    let [mut a, mut b] = joined(Simulation::builder());
    a.create(truck("Private").publish(false)).unwrap();
    a.create(truck("Unwired").set("network", false)).unwrap();
    a.create(NewObject::route([LatLon::new(50.0, 8.0), LatLon::new(50.0, 8.2)]).name("Road"))
        .unwrap();
    exchange(&mut a, &mut b, 1);
    let midway = Region::sphere(Geodetic::new(LatLon::new(50.0, 8.1), 0.0).to_geocentric(), 20.0);
    assert_eq!((b.len(), b.within(&midway).len()), (1, 1));
    b.create(truck("Ours").plan(json!([{ "do": "follow-route", "route": "Road" }]))).unwrap();
    exchange(&mut a, &mut b, 300);
    assert!(a.find("Ours").unwrap().kinematics().speed() > 5.0);
}

#[test]
fn each_connection_keeps_its_own_objects_and_takes_them_with_it() {
    let [mut hub, mut left] = joined(Simulation::builder());
    let mut right = Simulation::builder().dis_app(1, 3).empty().unwrap();
    let (one, other) = MemoryConnection::pair();
    let to_right = hub.connect(one);
    right.connect(other);
    // Names may repeat, and equal scenarios then advertise equal UUIDs.
    for simulation in [&mut hub, &mut left, &mut right] {
        simulation.create(truck("Twin")).unwrap();
    }
    exchange(&mut left, &mut right, 1);
    hub.step().unwrap();
    let applications = |simulation: &Simulation| {
        simulation
            .objects()
            .map(|object| object.identity().network_id().application)
            .collect::<Vec<_>>()
    };
    assert_eq!(applications(&hub), [1, 2, 3]);
    assert!(
        hub.objects().all(
            |object| hub.by_uuid(object.identity().uuid()).unwrap().handle() == object.handle()
        )
    );

    right.step().unwrap();
    assert_eq!(applications(&right), [3, 1]);
    hub.disconnect(to_right);
    exchange(&mut hub, &mut right, 1);
    assert_eq!((applications(&hub), applications(&right)), (vec![1, 2], vec![3]));
    drop(left);
    hub.step().unwrap();
    assert_eq!(applications(&hub), [1]);
}

/// A protocol whose news the test writes.
struct Script(mpsc::Receiver<Result<News, Fault>>);

impl Connection for Script {
    fn receive(&mut self, _: &World, news: &mut Vec<News>) -> Result<(), Fault> {
        self.0.try_iter().try_for_each(|item| item.map(|item| news.push(item)))
    }

    fn send(&mut self, _: &Outgoing) -> Result<(), Fault> {
        Ok(())
    }
}

fn scripted() -> (Fixture, mpsc::Sender<Result<News, Fault>>) {
    let (mut fixture, (sender, receiver)) = (Fixture::new(Simulation::builder()), mpsc::channel());
    fixture.connect(Script(receiver));
    (fixture, sender)
}

fn state(id: &str, change: impl FnOnce(&mut RemoteState)) -> Result<News, Fault> {
    let kinematics =
        Kinematics::new(Geodetic::new(LatLon::new(50.0, 8.0), 0.0), Attitude::default(), 0.0);
    let mut state =
        RemoteState::new(id.parse().unwrap(), "1:2:222:1:9:9:9".parse().unwrap(), kinematics);
    change(&mut state);
    Ok(News::State(Box::new(state)))
}

fn warnings(fixture: &Fixture) -> Vec<String> {
    let describe = |event: &Event| {
        format!(
            "{} {}",
            fixture.name_of(event.object).unwrap_or_default(),
            event.reason.as_ref().unwrap()
        )
    };
    fixture.events_of(EventKind::WARNING).into_iter().map(describe).collect()
}

#[test]
fn an_unknown_type_gets_the_nearest_definition_and_no_uuid_gets_one_from_its_identity() {
    let uuids = [0, 5].map(|frames_late| {
        let (mut fixture, network) = scripted();
        (0..frames_late).for_each(|_| _ = (fixture.create(truck("")), fixture.step()));
        network.send(state("7:7:7", |_| {})).unwrap();
        fixture.step();
        fixture.assert_repeats();
        let identity = fixture.find("7:7:7").unwrap().identity();
        assert_eq!(identity.definition().path(), "sim:vehicles.air.fighter");
        identity.uuid()
    });
    assert_eq!(uuids[0], uuids[1]);
}

#[test]
fn a_second_claim_to_an_identity_is_ignored_with_one_warning_that_names_both() {
    let (mut fixture, network) = scripted();
    fixture.create(truck("Local"));
    let claim = |id, name: &str, uuid| {
        state(id, |state| {
            (state.name, state.uuid, state.kinematics.velocity.x) =
                (name.into(), Some(Uuid::from_u128(uuid)), uuid as f64)
        })
    };
    for _ in 0..3 {
        [claim("7:7:7", "First", 1), claim("7:7:7", "Second", 2), claim("1:1:1", "Rival", 3)]
            .into_iter()
            .for_each(|news| network.send(news).unwrap());
        fixture.step();
    }
    assert_eq!((fixture.len(), fixture.find("First").unwrap().kinematics().velocity.x), (2, 1.0));
    let warnings = warnings(&fixture);
    assert_eq!(warnings.len(), 2);
    assert!(
        warnings[0].starts_with("First has the network identity 7:7:7, so \"Second\" is ignored")
            && warnings[1].starts_with("Local")
    );
}

#[test]
fn an_identity_can_be_used_again_as_soon_as_it_is_gone() {
    let (mut fixture, network) = scripted();
    let named = |name: &str| state("7:7:7", |state| state.name = name.into());
    [named("Old"), Ok(News::Gone("7:7:7".parse().unwrap())), named("New")]
        .into_iter()
        .for_each(|news| network.send(news).unwrap());
    fixture.run_for(0.1);
    assert_eq!(
        (fixture.objects().map(Object::name).collect::<Vec<_>>(), warnings(&fixture).len()),
        (vec!["New"], 0)
    );
}

#[test]
fn bad_news_is_left_out_with_a_warning_and_a_broken_connection_stops_the_run() {
    let (mut fixture, network) = scripted();
    for news in [
        state("7:7:1", |state| state.kinematics.position.x = f64::NAN),
        state("7:7:2", |state| state.object_type = ObjectType::ROUTE),
        state("7:7:3", |state| state.components.push(("damage".into(), 0, json!("dented")))),
        state("7:7:4", |state| state.components.push(("warp-core".into(), 0, json!({})))),
    ] {
        network.send(news).unwrap();
    }
    fixture.step();
    assert_eq!(
        (fixture.objects().map(Object::name).collect::<Vec<_>>(), warnings(&fixture).len()),
        (vec!["7:7:4"], 4)
    );
    network.send(Err(Fault::new("the cable is cut", "mend it"))).unwrap();
    assert!(matches!(World::step(&mut fixture), Err(Error::ConnectionFailed(_))));
}

#[test]
fn reconnecting_at_once_brings_back_objects_that_stand_still() {
    let [mut here, mut there] =
        [1, 2].map(|application| Simulation::builder().dis_app(1, application).empty().unwrap());
    there.create(truck("Parked")).unwrap();
    for _ in 0..2 {
        let (one, other) = MemoryConnection::pair();
        let connection = here.connect(one);
        there.connect(other);
        exchange(&mut there, &mut here, 3);
        assert_eq!(here.len(), 1);
        here.disconnect(connection);
    }
}
