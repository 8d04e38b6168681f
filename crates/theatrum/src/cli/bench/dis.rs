//! The `dis` workload: decoding Entity State, and taking updates into a world over loopback.

use std::hint::black_box;
use std::net::UdpSocket;
use std::time::{Duration, Instant};

use theatrum_core::value::json;
use theatrum_core::{Command, Force, NetworkId, Random, Uuid, World};
use theatrum_data::{Diagnostic, Diagnostics};
use theatrum_geo::{Attitude, DVec3, Geodetic, LocalPoint};
use theatrum_net::dis::angles_of;
use theatrum_net::dis::pdu::{
    self, DeadReckoning, EntityState, EntityType, Marking, Motion, Pdu, Timestamp,
};
use theatrum_net::dis::wire::{Datagram, Wire};
use theatrum_record::{FrameTimes, rounded};

use super::patrol;
use crate::cli::arguments::BenchOptions;
use crate::cli::console;
use crate::{Simulation, SimulationBuilder};

/// Updates a second, which are tried in turn until one is too many.
const RATES: [u32; 6] = [50_000, 100_000, 150_000, 250_000, 350_000, 500_000];
const MOST_LOST: f64 = 0.001;
/// As many Entity States as a datagram of 1,400 bytes holds.
const BUNDLE: usize = 9;

/// Throws away what a connection sends, and goes by simulated time.
pub(super) struct Sink;

impl Wire for Sink {
    fn now(&self) -> Option<f64> {
        None
    }

    fn receive(&mut self, _: f64, _: &mut dyn FnMut(Datagram<'_>)) -> u64 {
        0
    }

    fn can_send(&self) -> bool {
        true
    }

    fn send(&mut self, datagram: &[u8]) -> std::io::Result<()> {
        black_box(datagram);
        Ok(())
    }
}

/// How many Entity States a world's connection has sent, if it has one.
pub(super) fn states_sent(world: &World) -> Option<u64> {
    Some(world.network_status().first()?["types"][0]["sent"].as_u64().unwrap_or(0))
}

pub(super) fn run(
    builder: &SimulationBuilder,
    entities: usize,
    options: &BenchOptions,
) -> Result<(), Diagnostics> {
    let states = trucks(entities, options.seed);
    let (decode_ns, mut trials) = (decoding_time(&states), Vec::new());
    for rate in options.rate.map_or(RATES.to_vec(), |rate| vec![rate]) {
        trials.push(Trial::run(builder, &states, rate, options.duration.unwrap_or(5.0))?);
        if !trials.last().is_some_and(Trial::keeps_up) {
            break;
        }
    }
    let best = trials.iter().filter(|trial| trial.keeps_up()).map(|trial| trial.rate).max();
    if options.json {
        console::result(json!({
            "format": 1, "workload": "dis", "entities": entities, "decode_ns": decode_ns,
            "updates_per_second": best, "trials": trials,
        }));
        return Ok(());
    }
    console::result(format_args!(
        "dis: {entities} remote entities at 30 Hz\n\ndecoding    {decode_ns} ns an Entity State\n"
    ));
    console::result("updates/s       sent/s     lost   mean ms    p99 ms");
    for Trial { rate, sent_per_second, lost_percent, mean_ms, p99_ms } in &trials {
        console::result(format_args!(
            "{rate:>9} {sent_per_second:>12} {lost_percent:>7.3}% {mean_ms:>9.2} {p99_ms:>9.2}"
        ));
    }
    let best = best.map_or("none of these".to_owned(), |rate| format!("{rate} updates a second"));
    console::result(format_args!("\nin real time, losing under 0.1%: {best}"));
    Ok(())
}

/// Spread as in `patrol`, each driving and turning.
fn trucks(count: usize, seed: u64) -> Vec<EntityState> {
    let (mut random, half_side) =
        (Random::new(seed, Uuid::nil(), 0, "dis"), patrol::side(count) / 2.0);
    let truck = |number: usize| {
        let [east, north] = [(); 2].map(|()| random.between(-half_side, half_side));
        let at = LocalPoint { east, north }.to_lat_lon(patrol::CENTRE);
        let orientation = Attitude { heading: random.between(0.0, 360.0), ..Attitude::default() }
            .to_orientation(at);
        let velocity = (orientation * DVec3::X * random.between(3.0, 13.0))
            .to_array()
            .map(|speed| speed as f32);
        EntityState {
            id: NetworkId {
                site: 2,
                application: (1 + number / 60_000) as u16,
                entity: (1 + number % 60_000) as u16,
            },
            force: Force::Opposing as u8 + 1,
            entity_type: EntityType { kind: 1, domain: 1, country: 0, levels: [7, 0, 0, 0] },
            motion: Motion {
                velocity,
                location: Geodetic::new(at, 0.0).to_geocentric(),
                orientation: angles_of(orientation),
                appearance: 0,
            },
            dead_reckoning: DeadReckoning {
                algorithm: 4,
                angular_velocity: [0.0, 0.0, 0.01],
                ..DeadReckoning::default()
            },
            marking: Marking::new(&format!("T{number}")),
            ..EntityState::default()
        }
    };
    (0..count).map(truck).collect()
}

/// The median of several passes, in nanoseconds for each.
fn decoding_time(states: &[EntityState]) -> f64 {
    let encode = |state: &EntityState| {
        let mut bytes = Vec::new();
        Pdu::EntityState(state.clone()).encode((7, 1), Timestamp(0), &mut bytes);
        bytes
    };
    let datagrams: Vec<Vec<u8>> = states.iter().cycle().take(1000).map(encode).collect();
    let pass = |_| {
        let began = Instant::now();
        for datagram in datagrams.iter().cycle().take(200_000) {
            pdu::split(black_box(datagram))
                .for_each(|framed| drop(black_box(framed.and_then(|pdu| pdu.decode()))));
        }
        began.elapsed().as_secs_f64() * 1e9 / 200_000.0
    };
    let mut times: Vec<f64> = (0..9).map(pass).collect();
    times.sort_by(f64::total_cmp);
    rounded(times[4], 1)
}

#[derive(serde::Serialize)]
struct Trial {
    rate: u32,
    sent_per_second: u64,
    lost_percent: f64,
    mean_ms: f64,
    p99_ms: f64,
}

impl Trial {
    fn keeps_up(&self) -> bool {
        let was_sent = self.sent_per_second as f64 >= 0.98 * f64::from(self.rate);
        was_sent && self.lost_percent < 100.0 * MOST_LOST && self.mean_ms < 1000.0 / 30.0
    }

    /// Every entity is discovered first. Then the updates that become commands are counted.
    fn run(
        builder: &SimulationBuilder,
        states: &[EntityState],
        rate: u32,
        seconds: f64,
    ) -> Result<Self, Diagnostics> {
        let builder =
            builder.clone().set("dis.listen", "127.0.0.1:0").set("dis.max_objects", states.len());
        let mut simulation = builder.set("dis.timeout", 1000).empty()?;
        simulation.connect_dis()?;
        let address =
            simulation.network_status()[0]["listen"].as_str().unwrap_or_default().to_owned();
        let socket = UdpSocket::bind("127.0.0.1:0")
            .and_then(|socket| socket.connect(address).map(|()| socket));
        let socket = socket.map_err(|error| {
            Diagnostic::new(
                format!("cannot send on loopback: {error}"),
                "bring the loopback interface up",
            )
        })?;
        let sender = Sender { socket, states, began: Instant::now() };
        for _ in 0..5 {
            if simulation.len() < states.len() {
                sender.feed(&mut simulation, 30_000, states.len(), &mut FrameTimes::default())?;
            }
        }
        let (count, mut times) = ((f64::from(rate) * seconds) as usize, FrameTimes::default());
        let (taken, sending) = sender.feed(&mut simulation, rate, count, &mut times)?;
        let frame_ms = times.milliseconds();
        Ok(Self {
            rate,
            sent_per_second: (count as f64 / sending.as_secs_f64()).round() as u64,
            lost_percent: rounded(100.0 * count.saturating_sub(taken) as f64 / count as f64, 3),
            mean_ms: frame_ms.mean,
            p99_ms: frame_ms.p99,
        })
    }
}

struct Sender<'a> {
    socket: UdpSocket,
    states: &'a [EntityState],
    began: Instant,
}

impl Sender<'_> {
    /// Steps in real time while another thread sends. Returns the updates taken in, and how long the sending took.
    fn feed(
        &self,
        simulation: &mut Simulation,
        rate: u32,
        count: usize,
        times: &mut FrameTimes,
    ) -> Result<(usize, Duration), Diagnostics> {
        simulation.keep_inputs();
        std::thread::scope(|scope| {
            let (sending, mut taken, mut due) =
                (scope.spawn(|| self.send(rate, count)), 0, Instant::now());
            loop {
                due += Duration::from_secs_f64(simulation.dt());
                std::thread::sleep(due.saturating_duration_since(Instant::now()));
                let (was_over, began) = (sending.is_finished(), Instant::now());
                simulation.step()?;
                times.add(began.elapsed());
                let is_update = |command: &Command| {
                    matches!(command, Command::Reckon { .. } | Command::Reflect(_))
                };
                let updates = simulation
                    .take_inputs()
                    .iter()
                    .filter(|input| is_update(&input.command))
                    .count();
                taken += updates;
                if was_over && updates == 0 {
                    return Ok((taken, sending.join().expect("sending does not panic")));
                }
            }
        })
    }

    fn send(&self, rate: u32, count: usize) -> Duration {
        let (began, mut bytes) = (Instant::now(), Vec::new());
        for (number, state) in self.states.iter().cycle().take(count).enumerate() {
            let (mut state, time) = (state.clone(), self.began.elapsed().as_secs_f64());
            state.motion.location += DVec3::from_array(state.motion.velocity.map(f64::from)) * time;
            Pdu::EntityState(state).encode((7, 1), Timestamp::at(time), &mut bytes);
            if (number + 1) % BUNDLE == 0 || number + 1 == count {
                let due = began + Duration::from_secs_f64(number as f64 / f64::from(rate));
                std::thread::sleep(due.saturating_duration_since(Instant::now()));
                drop(self.socket.send(&bytes));
                bytes.clear();
            }
        }
        began.elapsed()
    }
}
