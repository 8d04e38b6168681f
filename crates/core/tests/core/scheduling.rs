use std::collections::BTreeSet;
use std::sync::{Condvar, Mutex};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use theatrum_core::value::json;
use theatrum_core::*;

use crate::behaviour;
use crate::support::*;

#[derive(Default, Serialize, Deserialize)]
struct EverySecond;

impl Behaviour for EverySecond {
    type Settings = ();

    fn init(&mut self, _: &(), object: &mut Init<'_>) -> Result<(), Fault> {
        object.every(1.0);
        Ok(())
    }

    fn tick(&mut self, _: &(), object: &mut Tick<'_>) {
        object.write::<Count>().unwrap().0 += 1;
        object.report(EventKind::new("tick"));
    }
}

#[test]
fn a_period_is_kept_and_spread_over_its_frames() {
    let mut world = world_of::<EverySecond>(1);
    let objects: Vec<Handle> = (0..3000).map(|_| world.create(new("actor", "")).unwrap()).collect();
    for _ in 0..90 {
        world.step().unwrap();
        let ticks = world.events().iter().filter(|event| event.kind.name() == "tick").count();
        assert!((60..140).contains(&ticks), "{ticks} of 3000 ticked in one frame of 30");
    }
    assert!(objects.iter().all(|object| count(&world, *object) == 3));
}

behaviour!(Napper, |object| {
    object.write::<Count>().unwrap().0 += 1;
    object.sleep_for(0.1);
});

#[test]
fn a_sleeping_part_is_not_ticked() {
    let mut world = world_of::<Napper>(1);
    let object = world.create(new("actor", "")).unwrap();
    step(&mut world, 30);
    assert_eq!(count(&world, object), 10);
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Note(i64);

behaviour!(WriteNoteInFrameFive, |object| if object.world().frame() == 5 {
    object.scratch_mut::<Note>().unwrap().0 = 100;
});

#[derive(Default, Serialize, Deserialize)]
struct Sleeper(i64);

impl Behaviour for Sleeper {
    type Settings = ();

    fn init(&mut self, _: &(), object: &mut Init<'_>) -> Result<(), Fault> {
        object.sleep();
        object.wake_on::<Note>()
    }

    fn tick(&mut self, _: &(), object: &mut Tick<'_>) {
        object.write::<Count>().unwrap().0 +=
            self.0 + object.scratch::<Note>().unwrap().0 + object.world().frame() as i64;
        object.sleep();
    }

    fn receive(&mut self, _: &(), message: &Message<'_>) -> Result<Reply, Fault> {
        let Some(digit) = message.body::<i64>() else { return Ok(Reply::Ignored) };
        self.0 = self.0 * 10 + digit * 1000;
        Ok(Reply::Taken)
    }
}

behaviour!(SendOwnCount, |object| if object.world().frame() == 2 {
    let receiver = object.world().by_name("sleeper").unwrap().handle();
    object.send(receiver, object.me().get::<Count>().unwrap().0);
    object.send(receiver, "not for any part");
});

fn sleepers() -> World {
    world_with(
        1,
        |registry| {
            let registry = registry.scratch::<Note>("note")?.behaviour::<SendOwnCount>("send")?;
            registry.behaviour::<Sleeper>("sleep")?.behaviour::<WriteNoteInFrameFive>("write")
        },
        json!({
            "pair": { "controllers": { "a": "write", "b": "sleep" } },
            "sleeper": { "controllers": { "a": "sleep" } },
            "sender": { "controllers": { "a": "send" } },
        }),
    )
}

#[test]
fn scratch_reaches_a_later_part_in_the_same_frame_and_wakes_it() {
    let mut world = sleepers();
    let object = world.create(new("pair", "")).unwrap();
    step(&mut world, 10);
    assert_eq!(count(&world, object), 105);
}

#[test]
fn messages_arrive_in_the_order_of_their_senders_and_wake_the_receiver() {
    let mut world = sleepers();
    let sleeper = world.create(new("sleeper", "sleeper")).unwrap();
    world.create(new("sender", "").set("components.count", 1)).unwrap();
    world
        .create(new("sender", "").set("components.count", 2).set("components.damage", "none"))
        .unwrap();
    world.create(new("sender", "").set("components.count", 3)).unwrap();
    step(&mut world, 10);
    assert_eq!(count(&world, sleeper), 123_003);
}

static THREADS: (Mutex<BTreeSet<String>>, Condvar) = (Mutex::new(BTreeSet::new()), Condvar::new());

behaviour!(MeetOtherThreads, |object| {
    let mut threads = THREADS.0.lock().unwrap();
    if threads.insert(format!("{:?}", std::thread::current().id())) {
        THREADS.1.notify_all();
        let (_threads, waited) = THREADS
            .1
            .wait_timeout_while(threads, Duration::from_secs(60), |threads| threads.len() < 3)
            .unwrap();
        object.write::<Count>().unwrap().0 = i64::from(!waited.timed_out());
    }
});

#[test]
fn pages_tick_on_all_threads_at_once() {
    let mut world = world_of::<MeetOtherThreads>(3);
    let objects: Vec<Handle> =
        (0..PAGE_ROWS * 6).map(|_| world.create(new("actor", "")).unwrap()).collect();
    world.step().unwrap();
    assert_eq!(objects.iter().map(|object| count(&world, *object)).sum::<i64>(), 3);
}

static SERIAL_TURNS: Mutex<Vec<(std::thread::ThreadId, Handle)>> = Mutex::new(Vec::new());

#[derive(Default, Serialize, Deserialize)]
struct SerialDouble;

impl Behaviour for SerialDouble {
    type Settings = ();
    const SERIAL: bool = true;

    fn tick(&mut self, _: &(), object: &mut Tick<'_>) {
        SERIAL_TURNS.lock().unwrap().push((std::thread::current().id(), object.me().handle()));
        assert!(object.world().objects().take(3).all(|other| other.get() == Some(&Count(0))));
        object.write::<Count>().unwrap().0 *= 2;
    }
}

behaviour!(AddThree, |object| object.write::<Count>().unwrap().0 += 3);

#[test]
fn a_serial_part_runs_on_the_callers_thread_in_handle_order_and_in_its_place_among_the_parts() {
    let mixed = json!({ "mixed": { "controllers": { "a": "add", "b": "double", "c": "add" } } });
    let mut world = world_with(
        7,
        |registry| registry.behaviour::<SerialDouble>("double")?.behaviour::<AddThree>("add"),
        mixed,
    );
    let mut random = Random::new(1, Uuid::nil(), 0, "places");
    let mut create = |number: usize| {
        let request =
            new("mixed", "").at(theatrum_geo::LatLon::new(random.fraction(), random.fraction()));
        world
            .create(if number.is_multiple_of(2) {
                request
            } else {
                request.set("components.damage", "none")
            })
            .unwrap()
    };
    let objects: Vec<Handle> = (0..900).map(&mut create).collect();
    step(&mut world, 1);
    assert!(objects.iter().all(|object| count(&world, *object) == 9));
    assert_eq!(
        *SERIAL_TURNS.lock().unwrap(),
        objects.iter().map(|object| (std::thread::current().id(), *object)).collect::<Vec<_>>()
    );
}

static SERIAL_NAMES: Mutex<String> = Mutex::new(String::new());

/// An object named in upper case has its first such part asleep.
#[derive(Default, Serialize, Deserialize)]
struct Sign;

#[derive(Deserialize)]
struct SignSettings {
    mark: String,
}

impl Behaviour for Sign {
    type Settings = SignSettings;
    const SERIAL: bool = true;

    fn init(&mut self, settings: &SignSettings, object: &mut Init<'_>) -> Result<(), Fault> {
        if settings.mark == "1" && object.me().name().chars().all(char::is_uppercase) {
            object.sleep();
        }
        Ok(())
    }

    fn tick(&mut self, settings: &SignSettings, object: &mut Tick<'_>) {
        *SERIAL_NAMES.lock().unwrap() += &format!("{}{} ", object.me().name(), settings.mark);
    }
}

#[test]
fn the_order_of_serial_parts_does_not_depend_on_who_shares_a_page() {
    let signs = json!({ "two": { "controllers": { "a": { "kind": "sign", "mark": "1" }, "b": { "kind": "sign", "mark": "2" } } } });
    for shares_page in [true, false] {
        let mut world = world_with(1, |registry| registry.behaviour::<Sign>("sign"), signs.clone());
        world.create(new("two", "a")).unwrap();
        world
            .create(if shares_page {
                new("two", "B")
            } else {
                new("two", "B").set("components.damage", "none")
            })
            .unwrap();
        step(&mut world, 1);
        assert_eq!(std::mem::take(&mut *SERIAL_NAMES.lock().unwrap()), "a1 a2 B2 ");
    }
}
