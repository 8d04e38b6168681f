//! Damaged datagrams, made from good ones.

use theatrum_net::dis::pdu::Pdu;

use crate::{decoded, encoded, real_pdus, samples, surveyed};

/// Xorshift.
struct Dice(u64);

impl Dice {
    fn below(&mut self, limit: usize) -> usize {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        (self.0 >> 16) as usize % limit
    }

    fn damaged(&mut self, good: &[Vec<u8>]) -> Vec<u8> {
        const EDGES: [&[u8]; 5] = [&[0; 4], &[255; 4], &[0x7f, 0xf0, 0, 0], &[0x7f, 0x7f], &[0, 1]];
        let mut bytes = good[self.below(good.len())].clone();
        for _ in 0..=self.below(4) {
            let at = self.below(bytes.len());
            match self.below(10) {
                0 => bytes.truncate(at + 1),
                1 => bytes.extend(&good[self.below(good.len())]),
                2 => bytes.iter_mut().skip(8).take(2).for_each(|length| *length = 0),
                3..=5 => bytes[at] ^= 1 << self.below(8),
                6 => bytes[at] = self.below(256) as u8,
                _ => {
                    let edge = EDGES[self.below(EDGES.len())];
                    bytes[at..].iter_mut().zip(edge).for_each(|(byte, edge)| *byte = *edge);
                }
            }
        }
        bytes
    }
}

#[test]
fn each_pdu_of_a_damaged_datagram_is_counted_once_and_leaves_only_possible_objects() {
    let both = |pdu: &Pdu| [6, 7].map(|version| encoded(pdu, version));
    let mut good: Vec<_> = samples::each_type().iter().flat_map(both).collect();
    good.extend(real_pdus().into_iter().flatten().map(|(_, bytes)| bytes));
    let (mut dice, mut totals) = (Dice(1278), [0; 3]);
    for _ in 0..300 {
        let datagrams: Vec<_> = (0..100).map(|_| dice.damaged(&good)).collect();
        let outcomes: Vec<_> = datagrams.iter().flat_map(|bytes| decoded(bytes)).collect();
        let survey = surveyed(&datagrams);
        let count = |key: &str| survey["pdus"][key].as_u64().unwrap() as usize;
        assert_eq!(count("read") + count("rejected"), outcomes.len());
        assert!(count("rejected") >= outcomes.iter().filter(|outcome| outcome.is_err()).count());

        let objects = survey["objects"].as_array().unwrap();
        for object in objects.iter().filter(|object| !object["type"].is_null()) {
            // JSON has null for a number that is not finite.
            assert!(["lat", "lon", "alt"].iter().all(|key| object[key].is_f64()), "{object}");
        }
        totals =
            [totals[0] + count("read"), totals[1] + count("rejected"), totals[2] + objects.len()];
    }
    assert!(totals.iter().all(|total| *total > 1000), "the damage is neither total nor idle");
}
