//! Decodes the same Entity State datagrams with Theatrum's codec and with dis-rs, by turns.
//!
//! dis-rs only reads here: it allocates without limit when it writes some markings.

use std::hint::black_box;
use std::time::Instant;

use dis_rs::model::PduBody;
use theatrum_net::dis::pdu::{
    Articulation, EntityState, EntityType, Marking, Parameter, Pdu, Timestamp, split,
};

use crate::median;

const DATAGRAMS: u16 = 10_000;
const ROUNDS: usize = 101;

/// One tank, with so many records of its parts.
fn datagram(number: u16, records: usize) -> Vec<u8> {
    let part =
        |kind| Parameter::Articulated(Articulation { kind, value: 0.5, ..Articulation::default() });
    let mut tank = EntityState {
        force: 1,
        entity_type: EntityType { kind: 1, domain: 1, country: 225, levels: [1, 1, 3, 0] },
        marking: Marking::new(&format!("Tank {number}")),
        parameters: [4107, 4108, 4429, 4430].into_iter().take(records).map(part).collect(),
        ..EntityState::default()
    };
    (tank.id.site, tank.id.application, tank.id.entity) = (1, 2, number);
    tank.motion.location = [4_584_324.0 + f64::from(number), 579_135.0, 4_381_845.0].into();
    (tank.motion.velocity, tank.motion.orientation) = ([3.0, 4.0, 5.0], [0.1, 0.2, 0.3]);
    tank.dead_reckoning.algorithm = 4;
    let mut bytes = Vec::new();
    Pdu::EntityState(tank).encode((7, 1), Timestamp::at(number.into()), &mut bytes);
    bytes
}

/// Enough of an entity to show that both read it alike: its number, its x and its count of records.
type Gist = Option<(u16, f64, usize)>;

fn ours(datagram: &[u8]) -> Gist {
    let mut gist = None;
    for framed in split(datagram) {
        if let Some(Pdu::EntityState(tank)) = black_box(&framed.ok()?.decode()).as_ref().ok()? {
            gist = Some((tank.id.entity, tank.motion.location.x, tank.parameters.len()));
        }
    }
    gist
}

fn theirs(datagram: &[u8]) -> Gist {
    let mut gist = None;
    for pdu in black_box(&dis_rs::parse(datagram)).as_ref().ok()? {
        if let PduBody::EntityState(tank) = &pdu.body {
            let (number, x) = (tank.entity_id.entity_id, tank.entity_location.x_coordinate);
            gist = Some((number, x, tank.variable_parameters.len()));
        }
    }
    gist
}

fn nanoseconds_each(datagrams: &[Vec<u8>], decode: impl Fn(&[u8]) -> Gist) -> f64 {
    let start = Instant::now();
    for datagram in datagrams {
        black_box(decode(black_box(datagram)));
    }
    start.elapsed().as_secs_f64() * 1e9 / datagrams.len() as f64
}

/// Nanoseconds for one with so many part records: ours, and then theirs.
pub fn compare(records: usize) -> (f64, f64) {
    let datagrams: Vec<_> = (1..=DATAGRAMS).map(|number| datagram(number, records)).collect();
    for datagram in &datagrams {
        assert!(ours(datagram).is_some());
        assert_eq!(ours(datagram), theirs(datagram));
    }
    let round = |_| (nanoseconds_each(&datagrams, ours), nanoseconds_each(&datagrams, theirs));
    let (our_times, their_times) = (0..ROUNDS).map(round).unzip();
    (median(our_times), median(their_times))
}
