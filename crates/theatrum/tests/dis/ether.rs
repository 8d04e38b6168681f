//! A network in memory, whose clock the test winds.

use std::sync::{Arc, Mutex, MutexGuard};

use theatrum::geo::{Attitude, Geodetic, LatLon};
use theatrum::{EventKind, NetworkId, Random, Simulation, SimulationBuilder, Uuid};
use theatrum_net::dis::angles_of;
use theatrum_net::dis::pdu::{self, *};
use theatrum_net::dis::wire::{Datagram, Wire};

/// Ten seconds short of the hour, so that every test crosses the timestamps' wrap.
pub const DAWN: f64 = 3590.0;

#[derive(Clone)]
pub struct Ether(Arc<Mutex<State>>);

pub struct State {
    pub now: f64,
    /// The chance of each of being lost, delayed and doubled.
    pub mischief: f64,
    pub sent: Vec<(f64, Vec<u8>)>,
    pub is_logging: bool,
    /// Stations whose datagrams all vanish.
    pub dead: Vec<usize>,
    inboxes: Vec<Vec<(f64, Vec<u8>)>>,
    luck: Random,
}

struct Station(Ether, usize);

impl Ether {
    pub fn new() -> Self {
        let luck = Random::new(1, Uuid::nil(), 0, "ether");
        let (sent, dead, inboxes) = Default::default();
        Self(Arc::new(Mutex::new(State {
            now: DAWN,
            mischief: 0.0,
            sent,
            is_logging: true,
            dead,
            inboxes,
            luck,
        })))
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(|poison| poison.into_inner())
    }

    pub fn join(&self, mut simulation: Simulation) -> Simulation {
        let station = self.state().inboxes.len();
        self.state().inboxes.push(Vec::new());
        simulation.connect_dis_over(Station(self.clone(), station));
        simulation
    }

    /// Winds the clock by a frame of the first, and gives each its turn as the command line would.
    pub fn tick(&self, engines: &mut [&mut Simulation]) {
        let speed = engines[0].run_control().pace().factor().unwrap();
        self.state().now += engines[0].dt() / speed;
        for engine in engines {
            if engine.is_held() || engine.run_control().is_paused() {
                engine.exchange()
            } else {
                engine.step()
            }
            .unwrap();
        }
    }

    /// Returns the events of each, in words.
    pub fn run(&self, engines: &mut [&mut Simulation], seconds: f64) -> Vec<Vec<String>> {
        let (end, mut logs) = (self.state().now + seconds - 1e-6, vec![Vec::new(); engines.len()]);
        while self.state().now < end {
            self.tick(engines);
            logs.iter_mut().zip(&*engines).for_each(|(log, engine)| log.extend(words(engine)));
        }
        logs
    }

    /// All PDUs that have been sent since the last call, each with the seconds since dawn.
    pub fn take_sent(&self) -> Vec<(f64, Pdu)> {
        let sent = std::mem::take(&mut self.state().sent);
        let decode = |(time, bytes): &(f64, Vec<u8>)| {
            assert!(bytes.len() <= 1400);
            pdu::split(bytes)
                .map(|framed| (time - DAWN, framed.unwrap().decode().unwrap().unwrap()))
                .collect::<Vec<_>>()
        };
        sent.iter().flat_map(decode).collect()
    }

    pub fn shout(&self, bytes: &[u8]) {
        let mut state = self.state();
        let now = state.now;
        state.inboxes.iter_mut().for_each(|inbox| inbox.push((now, bytes.to_vec())));
    }
}

pub fn words(engine: &Simulation) -> impl Iterator<Item = String> {
    engine.events().iter().map(|event| {
        let other = event.other.and_then(|other| engine.name_of(other));
        let words = [
            Some(event.kind.name()),
            engine.name_of(event.object),
            other,
            event.task,
            event.reason.as_deref(),
        ];
        words.into_iter().flatten().collect::<Vec<_>>().join(" ")
    })
}

pub fn starting<'a>(log: &'a [String], prefix: &str) -> Vec<&'a str> {
    log.iter().map(String::as_str).filter(|line| line.starts_with(prefix)).collect()
}

impl Wire for Station {
    fn now(&self) -> Option<f64> {
        Some(self.0.state().now)
    }

    fn receive(&mut self, now: f64, take: &mut dyn FnMut(Datagram<'_>)) -> u64 {
        let mut due: Vec<_> =
            self.0.state().inboxes[self.1].extract_if(.., |(time, _)| *time <= now).collect();
        due.sort_by(|a, b| a.0.total_cmp(&b.0));
        due.iter().for_each(|(time, bytes)| take(Datagram { bytes, from: None, time: *time }));
        0
    }

    fn can_send(&self) -> bool {
        true
    }

    fn send(&mut self, bytes: &[u8]) -> std::io::Result<()> {
        let State { now, mischief, sent, is_logging, dead, inboxes, luck } = &mut *self.0.state();
        sent.extend(is_logging.then(|| (*now, bytes.to_vec())));
        for (_, inbox) in inboxes
            .iter_mut()
            .enumerate()
            .filter(|(other, _)| *other != self.1 && !dead.contains(&self.1))
        {
            let [is_lost, is_late, is_doubled] = [(); 3].map(|()| luck.fraction() < *mischief);
            let delays =
                [if is_late { luck.between(0.04, 0.4) } else { 0.0 }, luck.between(0.0, 0.4)];
            let copies = if is_lost { 0 } else { 1 + usize::from(is_doubled) };
            inbox.extend(delays[..copies].iter().map(|delay| (*now + delay, bytes.to_vec())));
        }
        Ok(())
    }
}

/// One engine, 1:1, on flat ground at noon and at 10 Hz, and another product that the test plays.
pub struct Exercise {
    pub ether: Ether,
    pub engine: Simulation,
    pub version: u8,
    pub log: Vec<String>,
}

pub fn field(builder: SimulationBuilder, scenario: &str) -> Simulation {
    let text = format!(
        "format = 1\nrate = 10\nstart = 2026-03-20T12:00:00Z\nterrain.engine = 'flat'\n{scenario}"
    );
    builder.threads(1).load_toml(&text).unwrap()
}

impl Exercise {
    pub fn new(scenario: &str) -> Self {
        let ether = Ether::new();
        let engine = ether.join(field(Simulation::builder().dis_app(1, 1), scenario));
        let mut exercise = Self { ether, engine, version: 7, log: Vec::new() };
        exercise.run(0.1);
        exercise
    }

    pub fn run(&mut self, seconds: f64) {
        self.log.extend(self.ether.run(&mut [&mut self.engine], seconds).concat());
    }

    pub fn bytes(&self, pdu: &Pdu, stamp: f64) -> Vec<u8> {
        let mut bytes = Vec::new();
        pdu.encode((self.version, 1), Timestamp::at(stamp), &mut bytes);
        bytes
    }

    /// Sends a PDU with this timestamp, and runs a frame.
    pub fn say_at(&mut self, pdu: Pdu, stamp: f64) {
        self.ether.shout(&self.bytes(&pdu, stamp));
        self.run(0.1);
    }

    pub fn say(&mut self, pdu: Pdu) {
        let now = self.ether.state().now;
        self.say_at(pdu, now);
    }

    pub fn rejected(&self, cause: &str) -> u64 {
        let status = &self.engine.network_status()[0];
        let found =
            status["rejections"].as_array().unwrap().iter().find(|one| one["cause"] == cause);
        found.map_or(0, |one| one["count"].as_u64().unwrap())
    }

    pub fn warnings(&self) -> Vec<&str> {
        starting(&self.log, EventKind::WARNING.name())
    }

    pub fn id_of(&self, name: &str) -> NetworkId {
        self.engine.find(name).unwrap().identity().network_id()
    }
}

pub fn theirs(entity: u16) -> NetworkId {
    NetworkId { site: 7, application: 7, entity }
}

pub fn type_of(text: &str) -> EntityType {
    text.parse::<theatrum::ObjectType>().unwrap().into()
}

/// Metres east and north of latitude and longitude 0, at sea level.
pub fn spot(east: f64, north: f64) -> Geodetic {
    Geodetic::new(theatrum::geo::LocalPoint { east, north }.to_lat_lon(LatLon::default()), 0.0)
}

/// An opposing tank named `T` and its number, that faces east.
pub fn tank(number: u16, east: f64, speed: f32) -> EntityState {
    let place = spot(east, 0.0);
    let orientation =
        angles_of(Attitude { heading: 90.0, ..Attitude::default() }.to_orientation(place.at));
    EntityState {
        id: theirs(number),
        force: 2,
        entity_type: type_of("1:1:222:1:1:1:0"),
        motion: Motion {
            velocity: [0.0, speed, 0.0],
            location: place.to_geocentric(),
            orientation,
            appearance: 0,
        },
        dead_reckoning: DeadReckoning { algorithm: 2, ..DeadReckoning::default() },
        marking: Marking::new(&format!("T{number}")),
        ..EntityState::default()
    }
}

pub fn state(entity: EntityState, change: impl FnOnce(&mut EntityState)) -> Pdu {
    let mut entity = entity;
    change(&mut entity);
    Pdu::EntityState(entity)
}
