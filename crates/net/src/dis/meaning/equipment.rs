//! Emitters, radios and transponders.

use theatrum_core::NetworkId;
use theatrum_geo::{Angle, Length};
use theatrum_models::equipment::{Beam, Emitter, Iff, Radio};

use super::tame;
use crate::dis::pdu::{
    self, EmitterBeam, EmitterIdentity, EmitterSystem, EntityType, Radiation, RadioId, Transmitter,
};

/// As many as fit in one datagram.
pub(crate) const MOST_BEAMS: usize = 26;

fn decibels(watts: f64) -> f32 {
    (10.0 * libm::log10(watts * 1000.0)).max(-100.0) as f32
}

/// Some senders write watts, which shows in a number that no transmitter's dBm comes to.
fn watts(decibels: f32) -> f64 {
    let written = tame(decibels);
    if written > 200.0 { written } else { libm::pow(10.0, written / 10.0) / 1000.0 }
}

/// DIS gives no range. This notional one is 25 km at a kilowatt, and goes with the fourth root.
pub(crate) fn beam_of(radiation: &Radiation) -> Beam {
    let (mut beam, degrees) = (Beam::default(), |radians| tame(radians).to_degrees());
    let whole = |sweep, most: f64| Angle((2.0 * degrees(sweep).abs()).min(most));
    (beam.azimuth, beam.elevation) =
        (Angle(degrees(radiation.azimuth)), Angle(degrees(radiation.elevation)));
    (beam.width, beam.height) =
        (whole(radiation.azimuth_sweep, 360.0), whole(radiation.elevation_sweep, 180.0));
    (beam.frequency, beam.power) = (tame(radiation.frequency).max(0.0), watts(radiation.power));
    beam.range = Length((25_000.0 * (beam.power / 1000.0).sqrt().sqrt()).min(500_000.0));
    beam
}

/// One that is off has no beams.
pub(crate) fn system_of(instance: u16, emitter: &Emitter) -> EmitterSystem {
    const MULTI_FUNCTION: u8 = 1;
    const SEARCH: u8 = 1;
    let radians = |Angle(degrees), share: f64| (degrees.to_radians() * share) as f32;
    let beam = |(beam, number): (&Beam, u8)| EmitterBeam {
        radiation: Radiation {
            number,
            frequency: beam.frequency as f32,
            power: decibels(beam.power),
            azimuth: radians(beam.azimuth, 1.0),
            azimuth_sweep: radians(beam.width, 0.5),
            elevation: radians(beam.elevation, 1.0),
            elevation_sweep: radians(beam.height, 0.5),
            function: SEARCH,
            ..Radiation::default()
        },
        ..EmitterBeam::default()
    };
    let (number, count) = ((instance % 255 + 1) as u8, if emitter.off { 0 } else { MOST_BEAMS });
    EmitterSystem {
        identity: EmitterIdentity {
            function: MULTI_FUNCTION,
            number,
            ..EmitterIdentity::default()
        },
        beams: emitter.beams.iter().take(count).zip(1..).map(beam).collect(),
    }
}

pub(crate) fn radio_of(transmitter: &Transmitter) -> Radio {
    let mut radio = Radio::default();
    radio.name = format!("radio {}", transmitter.radio.number);
    (radio.frequency, radio.bandwidth) =
        (transmitter.frequency as f64, tame(transmitter.bandwidth).max(0.0));
    (radio.off, radio.transmitting) = (transmitter.state == 0, transmitter.state == 2);
    radio.power = watts(transmitter.power);
    radio
}

/// Its antenna is yet to be placed.
pub(crate) fn transmitter_of(entity: NetworkId, instance: u16, radio: &Radio) -> Transmitter {
    const RADIO_KIND: u8 = 7;
    /// No spreading, angle modulation, FM, a generic system.
    const PLAIN_FM: [u16; 4] = [0, 3, 1, 1];
    Transmitter {
        radio: RadioId { entity, number: instance.saturating_add(1) },
        radio_type: EntityType { kind: RADIO_KIND, levels: [1, 0, 0, 0], ..EntityType::default() },
        state: if radio.off { 0 } else { 1 + u8::from(radio.transmitting) },
        frequency: radio.frequency.round() as u64,
        bandwidth: radio.bandwidth as f32,
        power: decibels(radio.power),
        modulation: PLAIN_FM,
        ..Transmitter::default()
    }
}

const MODE_IS_ON: u16 = 1 << 13;
/// How many digits modes 1, 2 and 3/A have. The first is in the lowest three bits.
const DIGITS: [u32; 3] = [2, 4, 4];

/// Interrogators also send IFF PDUs.
pub(crate) fn is_transponder(iff: &pdu::Iff) -> bool {
    !matches!(iff.system_type, 2 | 4 | 6..=8)
}

pub(crate) fn iff_of(heard: &pdu::Iff) -> Iff {
    let code = |mode: usize| {
        let word = Some(heard.parameters[mode]).filter(|word| word & MODE_IS_ON != 0)?;
        Some((0..DIGITS[mode]).fold(0, |code, digit| 10 * code + (word >> (3 * digit) & 7)))
    };
    let mut iff = Iff::default();
    [iff.mode_1, iff.mode_2, iff.mode_3] = [0, 1, 2].map(code);
    (iff.off, iff.mode_c) = (heard.status & 1 == 0, heard.parameters[4] & MODE_IS_ON != 0);
    iff
}

pub(crate) fn transponder_of(entity: NetworkId, iff: &Iff) -> pdu::Iff {
    /// With the option that goes with it, this tells receivers to use the entity's own altitude.
    const NO_ALTITUDE: u16 = 2047 << 1;
    const ALTERNATE_MODE_C: u8 = 1 << 2;
    let word = |(code, digits): (Option<u16>, u32)| {
        let digit = |place: u32| (code.unwrap_or(0) / 10_u16.pow(place) % 10).min(7);
        code.map(|_| {
            (0..digits).fold(MODE_IS_ON, |word, at| word | digit(digits - 1 - at) << (3 * at))
        })
    };
    let [one, two, three] =
        [0, 1, 2].map(|mode| word(([iff.mode_1, iff.mode_2, iff.mode_3][mode], DIGITS[mode])));
    let modes = [
        one,
        two,
        three,
        None,
        iff.mode_c.then_some(MODE_IS_ON | NO_ALTITUDE),
        iff.mode_s.map(|_| MODE_IS_ON),
    ];
    let incapable =
        modes.iter().zip(1..).fold(0, |bits, (mode, bit)| bits | u8::from(mode.is_none()) << bit);
    pdu::Iff {
        entity,
        system_type: 1,
        system_name: if iff.mode_s.is_some() { 7 } else { 6 },
        system_mode: if iff.off { 1 } else { 3 },
        options: if iff.mode_c { ALTERNATE_MODE_C } else { 0 },
        status: incapable | u8::from(!iff.off),
        layers: 1 << 1,
        parameters: modes.map(Option::unwrap_or_default),
        ..pdu::Iff::default()
    }
}
