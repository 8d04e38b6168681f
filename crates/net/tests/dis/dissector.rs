//! Each field as we read or mean it, against Wireshark's dissector.

use std::collections::{BTreeMap, BTreeSet};
use std::process::Command;

use serde_json::Value;
use theatrum_core::NetworkId;
use theatrum_net::dis::pdu::*;

use crate::{decoded, encoded, real_pdus, samples, support};

#[derive(Debug)]
enum Meant {
    /// With the share by which tshark's rounding may change it.
    Number(f64, f64),
    Text(String),
}

impl Meant {
    fn is_shown_as(&self, shown: &str) -> bool {
        let number = match shown.strip_prefix("0x") {
            Some(digits) => u64::from_str_radix(digits, 16).ok().map(|number| number as f64),
            None => shown.parse().ok(),
        };
        match self {
            Self::Number(meant, share) => {
                number.is_some_and(|number| (number - meant).abs() <= meant.abs() * share)
            }
            Self::Text(meant) => meant == shown,
        }
    }
}

/// Under each of tshark's names, less its `dis.`, the values in the order of the wire.
#[derive(Default)]
struct Fields(BTreeMap<String, Vec<Meant>>);

impl Fields {
    fn put(&mut self, name: &str, value: Meant) {
        self.0.entry(format!("dis.{name}")).or_default().push(value);
    }

    /// `names` are separated by spaces, and each follows `stem`.
    fn numbers(&mut self, stem: &str, names: &str, values: &[f64], share: f64) {
        assert_eq!(names.split(' ').count(), values.len());
        for (name, value) in names.split(' ').zip(values) {
            self.put(&format!("{stem}{name}"), Meant::Number(*value, share));
        }
    }

    fn exact<const N: usize>(&mut self, stem: &str, names: &str, values: [impl Into<f64>; N]) {
        self.numbers(stem, names, &values.map(Into::into), 1e-14);
    }

    fn floats<const N: usize>(&mut self, stem: &str, names: &str, values: [f32; N]) {
        self.numbers(stem, names, &values.map(f64::from), 1e-5);
    }

    fn ids(&mut self, stem: &str, names: &str, ids: &[NetworkId]) {
        ids.iter().for_each(|id| self.exact(stem, names, [id.site, id.application, id.entity]));
    }

    fn entities(&mut self, ids: &[NetworkId]) {
        self.ids("entity_id_", "site application entity", ids);
    }

    fn event(&mut self, id: NetworkId) {
        self.ids("", "site application event_number", &[id]);
    }

    fn entity_type(&mut self, EntityType { kind, domain, country, levels }: EntityType) {
        let names = "entityKind entityDomain subcategory specific extra";
        self.exact("", names, [kind, domain, levels[1], levels[2], levels[3]]);
        self.exact("", "country", [country]);
        match (kind, domain) {
            (1, 1) => self.exact("category.", "land", [levels[0]]),
            (1, 2) => self.exact("category.", "air", [levels[0]]),
            _ => self.exact("", "category", [levels[0]]),
        }
    }

    fn motion(&mut self, motion: &Motion) {
        self.floats("entity_linear_velocity.", "x y z", motion.velocity);
        self.exact("entity_location.", "x y z", motion.location.to_array());
        self.floats("entity_orientation.", "psi theta phi", motion.orientation);
        self.exact("", "appearance", [motion.appearance]);
    }

    fn parameters(&mut self, parameters: &[Parameter]) {
        for parameter in parameters {
            let (record_type, names) =
                ("variable_parameter_type", "part_attached_to_id artic_param_type");
            match parameter {
                Parameter::Articulated(part) => {
                    self.exact("", record_type, [0]);
                    self.exact("vp.", "change", [part.change]);
                    self.exact("vp.", names, [part.attached_to.into(), part.kind]);
                    self.floats("vp.", "parameter_value", [part.value]);
                }
                Parameter::Attached(part) => {
                    self.exact("", record_type, [1]);
                    self.exact("vp.", "attached_indicator", [part.detached]);
                    self.exact("vp.", names, [part.attached_to.into(), part.station]);
                    self.entity_type(part.store);
                }
                Parameter::Other(kind, bytes) => {
                    const ASSOCIATION: u8 = 4;
                    self.exact("", record_type, [*kind]);
                    if *kind == ASSOCIATION {
                        let id = [3, 5, 7].map(|at| u16::from_be_bytes([bytes[at], bytes[at + 1]]));
                        self.exact("entity_id_", "site application entity", id);
                    }
                }
            }
        }
    }

    fn shot(&mut self, parties: Parties, burst: Burst, velocity: [f32; 3]) {
        self.entities(&[parties.shooter, parties.target, parties.projectile]);
        self.event(parties.event);
        self.entity_type(burst.munition);
        let values = [burst.warhead, burst.fuse, burst.quantity, burst.rate];
        self.exact("", "warhead fuse quality rate", values);
        self.floats("linear_velocity.", "x y z", velocity);
    }

    fn request(&mut self, addresses: Addresses, request: u32) {
        self.entities(&[addresses.from, addresses.to]);
        self.exact("", "request_id", [request]);
    }

    fn bytes(&mut self, name: &str, bytes: &[u8]) {
        self.put(name, Meant::Text(bytes.iter().map(|byte| format!("{byte:02x}")).collect()));
    }

    fn datums(&mut self, fixed: &[FixedDatum], variable: &[Datum]) {
        for datum in fixed {
            self.exact("", "datum_id fixed_datum_value_as_uint", [datum.id, datum.value]);
        }
        for datum in variable {
            self.exact("", "datum_id datum_length", [datum.id, 8 * datum.value.len() as u32]);
            if !datum.value.is_empty() {
                self.bytes("variable_datum_value", &datum.value);
            }
        }
    }

    fn radio(&mut self, radio: RadioId) {
        self.entities(&[radio.entity]);
        self.exact("radio.", "radio_id", [radio.number]);
    }

    fn beam(&mut self, beam: &EmitterBeam) {
        let (it, targets) = (beam.radiation, beam.targets.len() as u8);
        let words = 13 + 2 * u16::from(targets);
        let names = "data_length id_number parameter_index";
        self.exact("em.beam.", names, [words, it.number.into(), it.parameter_index]);
        self.floats("em.fund.", "frequency frequency_range", [it.frequency, it.frequency_range]);
        let names = "effective_radiated_power pulse_repetition_freq pulse_width beem.sweep_sync";
        self.floats("em.fund.", names, [it.power, it.pulse_rate, it.pulse_width, it.sweep_sync]);
        self.floats("em.fund.beam.azimuth_", "center sweep", [it.azimuth, it.azimuth_sweep]);
        self.floats("em.fund.beam.elevation_", "center sweep", [it.elevation, it.elevation_sweep]);
        self.exact("electromagnetic.emission.beam.", "function", [it.function]);
        self.exact("track_jam.", "num_targ high_density", [targets, beam.high_density]);
        self.exact("", "jamming_mode_seq", [beam.jamming]);
        for target in &beam.targets {
            self.entities(&[target.entity]);
            self.exact("", "emitter_id beam_id", [target.emitter, target.beam]);
        }
    }

    fn of(pdu: &Pdu) -> Self {
        let mut all = Self::default();
        all.exact("", "pdu_type", [pdu.numbers().0]);
        match pdu {
            Pdu::EntityState(it) => {
                all.entities(&[it.id]);
                all.exact("", "force_id capabilities", [it.force.into(), it.capabilities]);
                all.entity_type(it.entity_type);
                all.entity_type(it.guise);
                all.motion(&it.motion);
                // tshark files the algorithm under this name too.
                all.exact("", "entity_marking_character_set", [it.dead_reckoning.algorithm]);
                all.exact("", "entity_marking_character_set", [it.marking.0]);
                if it.marking.0 == 1 {
                    all.put("entity_marking", Meant::Text(it.marking.text()));
                }
                all.floats("entity_linear_acceleration.", "x y z", it.dead_reckoning.acceleration);
                all.floats("entity_angular_velocity.", "x y z", it.dead_reckoning.angular_velocity);
                all.parameters(&it.parameters);
            }
            Pdu::EntityUpdate(it) => {
                all.entities(&[it.id]);
                all.motion(&it.motion);
                all.parameters(&it.parameters);
            }
            Pdu::Fire(it) => {
                all.shot(it.parties, it.burst, it.velocity);
                all.exact("fire.", "mission_index", [it.mission]);
                all.exact("fire.location.", "x y z", it.location.to_array());
                all.floats("", "range", [it.range]);
            }
            Pdu::Detonation(Detonation { impact, parameters }) => {
                all.shot(impact.parties, impact.burst, impact.velocity);
                all.exact("detonation.location.", "x y z", impact.location.to_array());
                all.floats("entity_location.", "x y z", impact.offset);
                all.exact("detonation.", "result", [impact.result]);
                all.parameters(parameters);
            }
            Pdu::Collision(it) => {
                all.entities(&[it.issuer, it.other]);
                all.event(it.event);
                all.exact("collision.", "type", [it.kind]);
                all.floats("linear_velocity.", "x y z", it.velocity);
                all.floats("collision.", "mass", [it.mass]);
                all.floats("collision.location.", "x y z", it.location);
            }
            Pdu::CreateEntity(it) | Pdu::RemoveEntity(it) => all.request(it.addresses, it.request),
            Pdu::Start(it) => all.request(it.addresses, it.request),
            Pdu::Stop(it) => {
                all.request(it.addresses, it.request);
                all.exact("", "reason frozen_behavior", [it.reason, it.frozen_behaviour]);
            }
            Pdu::Acknowledge(it) => {
                all.request(it.addresses, it.request);
                all.exact("", "acknowledge_flag response_flag", [it.subject, it.response]);
            }
            Pdu::SetData(it) | Pdu::Data(it) => {
                all.request(it.addresses, it.request);
                all.datums(&it.datums.fixed, &it.datums.variable);
            }
            Pdu::Comment(it) => {
                all.entities(&[it.addresses.from, it.addresses.to]);
                all.datums(&it.datums.fixed, &it.datums.variable);
            }
            Pdu::Emission(it) => {
                all.entities(&[it.entity]);
                all.event(it.event);
                all.exact("ua.", "state_update_indicator", [u8::from(it.is_change)]);
                for EmitterSystem { identity, beams } in &it.systems {
                    let stem = "electromagnetic.emission.";
                    let values = [beams.len() as u8, identity.function, identity.number];
                    all.exact(stem, "num_beams function emitter_id_number", values);
                    all.floats(stem, "location.x location.y location.z", identity.location);
                    all.exact("electromagnetic.emitter.", "name", [identity.name]);
                    beams.iter().for_each(|beam| all.beam(beam));
                }
            }
            Pdu::Transmitter(it) => {
                all.radio(it.radio);
                let values = [it.radio_type.levels[0], it.state, it.input];
                all.exact("radio.", "radio_category transmit_state input_source", values);
                all.exact("antenna_location.", "x y z", it.antenna.to_array());
                all.floats("rel_antenna_location.", "x y z", it.antenna_offset);
                all.exact("radio.", "frequency", [it.frequency as f64]);
                all.floats("transmit_", "freq_bandwidth power", [it.bandwidth, it.power]);
                let [_, major, detail, system] = it.modulation;
                all.exact("radio.mod_type.", "major system", [major, system]);
                all.exact("", "modulation_detail", [detail]);
                all.exact("radio.", "crypto_system encryption_key", it.crypto);
            }
            Pdu::Signal(it) => {
                all.radio(it.radio);
                let values = [it.encoding, it.data_link, it.samples];
                all.exact("radio.", "encoding_scheme tdl_type num_of_samples", values);
                let values = [it.sample_rate, 8 * it.data.len() as u32];
                all.exact("radio.", "sample_rate data_length", values);
                // tshark takes the padding for data.
                let mut padded = it.data.clone();
                padded.resize(padded.len().next_multiple_of(4), 0);
                all.bytes("radio.signal_data", &padded);
            }
            Pdu::Receiver(it) => {
                all.radio(it.radio);
                all.entities(&[it.transmitter.entity]);
                let values = [it.state, it.transmitter.number];
                all.exact("radio.", "receive_state transmitter_radio_id", values);
                all.floats("", "receive_power", [it.power]);
            }
            Pdu::Iff(it) => {
                all.entities(&[it.entity]);
                all.event(it.event);
                all.floats("ua.location.", "x y z", it.location);
                all.exact("iff.system_", "type name", [it.system_type, it.system_name]);
                all.exact("iff.system_", "mode status", [it.system_mode, it.status]);
                let names = "change_options alternate_parameter_4 information_layers modifier";
                all.exact("iff.", names, [it.options, it.alternate, it.layers, it.modifier]);
                all.exact("iff.parameter_", "1 2 3 4 5 6", it.parameters);
            }
            Pdu::Aggregate(it) => {
                let (head, EntityType { kind, domain, country, levels }) =
                    (it.head, it.head.aggregate_type);
                for ids in [&[head.id], &it.aggregates[..]] {
                    all.ids("aggregate_id_", "site application _aggregate", ids);
                }
                all.entities(&it.entities);
                all.exact("", "force_id", [head.force]);
                all.exact("aggregate.", "state kind domain", [head.state, kind, domain]);
                all.exact("aggregate.", "country formation", [country.into(), head.formation]);
                all.exact("aggregate.", "category subcategory specific extra", levels);
                all.put("aggregate.marking", Meant::Text(head.marking.text()));
                all.floats("aggregate.dimensions_", "x y z", head.dimensions);
                all.floats("aggregate.", "psi theta phi", head.orientation);
                all.exact("aggregate.center_of_mass_", "x y z", head.centre.to_array());
                all.floats("aggregate.velocity_", "x y z", head.velocity);
                let silent = [it.silent_aggregates.len() as u16, it.silent_entities.len() as u16];
                all.exact("aggregate.number_of_silent_", "aggregates_types entity_types", silent);
                // tshark loses its place at the padding after the ids, and at silent members.
                if silent == [0, 0] && it.aggregates.len() % 2 == it.entities.len() % 2 {
                    all.datums(&[], &it.datums);
                }
            }
            Pdu::Process(it) => {
                let (head, count) = (it.head, (it.points.len() + it.records.len()) as u16);
                all.entities(&[head.id]);
                let values = [head.process_type.kind, head.process_type.levels[0], head.model];
                all.exact("environmental.", "kind category model_type", values);
                let names = "number_of_environment_records sequence_number";
                all.exact("environmental.", names, [count, it.sequence]);
            }
        }
        all
    }
}

/// A capture of bare IPv4 packets to the usual port.
fn pcap<'a>(datagrams: impl Iterator<Item = &'a [u8]>) -> Vec<u8> {
    let mut file = [0xa1b2_c3d4, 0x0002_0004, 0, 0, 65_535, 101].map(u32::to_be_bytes).concat();
    for datagram in datagrams {
        let length = 28 + datagram.len() as u16;
        file.extend([0, 0, length.into(), length.into()].map(u32::to_be_bytes).concat());
        let ip = [0x4500, length, 0, 0, 0x4011, 0, 0x7f00, 1, 0x7f00, 1];
        file.extend(
            ip.iter().chain(&[3000, 3000, length - 20, 0]).flat_map(|word| word.to_be_bytes()),
        );
        file.extend(datagram);
    }
    file
}

/// Each case is a name, a datagram and what it should hold.
fn assert_tshark_agrees(cases: &[(String, Vec<u8>, Fields)]) {
    let is_there = Command::new("tshark").arg("--version").output().is_ok();
    let Some(()) = support::needed(is_there, "tshark") else { return };
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, pcap(cases.iter().map(|(_, bytes, _)| &bytes[..]))).unwrap();
    let names: BTreeSet<_> = cases.iter().flat_map(|(.., fields)| fields.0.keys()).collect();
    let output = Command::new("tshark")
        .args(["-n", "-d", "udp.port==3000,dis", "-T", "json", "-e", "_ws.expert.message", "-r"])
        .arg(file.path())
        .args(names.iter().flat_map(|name| ["-e", name]))
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let packets: Vec<Value> = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(packets.len(), cases.len());

    let mut differences = Vec::new();
    for ((case, _, fields), packet) in cases.iter().zip(&packets) {
        let layers = &packet["_source"]["layers"];
        let remarks = layers["_ws.expert.message"].as_array().into_iter().flatten();
        // It also shows each datum as text, and says this of any with a zero in it.
        let complaints = remarks.filter(|said| *said != "Trailing stray characters");
        differences.extend(complaints.map(|said| format!("{case}: {said}")));
        for (name, meant) in &fields.0 {
            let shown = layers[name].as_array().map_or(&[][..], Vec::as_slice);
            let is_same =
                |(meant, shown): (&Meant, &Value)| meant.is_shown_as(shown.as_str().unwrap());
            if meant.len() != shown.len() || !meant.iter().zip(shown).all(is_same) {
                differences.push(format!("{case}: {name} is {}, not {meant:?}", layers[name]));
            }
        }
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

#[test]
fn tshark_finds_the_values_that_we_meant_in_each_type_that_we_write() {
    const ATTACHED: u8 = 2;
    let case = |pdu: &Pdu, version: u8| {
        let (bytes, mut fields) = (encoded(pdu, version), Fields::of(pdu));
        fields.exact("", "proto_ver exer_id pdu_length", [version.into(), 9, bytes.len() as u16]);
        fields.numbers("", "timestamp", &[900.0], 1e-6);
        if version == 7 && matches!(pdu, Pdu::Transmitter(_) | Pdu::Receiver(_)) {
            fields.exact("pdustatus.", "rai", [ATTACHED]);
        }
        (format!("{} {version}", pdu_name(bytes[2])), bytes, fields)
    };
    let mut pdus = samples::each_type();
    pdus.push(Pdu::Aggregate(Aggregate { aggregates: Vec::new(), ..samples::aggregate() }));
    assert_tshark_agrees(&Vec::from_iter(pdus.iter().flat_map(|pdu| [case(pdu, 6), case(pdu, 7)])));
}

#[test]
fn tshark_reads_each_real_pdu_as_we_do() {
    let Some(pdus) = real_pdus() else { return };
    let case = |(name, bytes): (String, Vec<u8>)| {
        let pdu = decoded(&bytes).remove(0).unwrap()?;
        let mut fields = Fields::of(&pdu);
        fields.exact("", "proto_fam", [pdu.numbers().1]);
        Some((name, bytes, fields))
    };
    // tshark calls this one malformed, for its datum's length.
    let readable = pdus.into_iter().filter(|(name, _)| name != "v6/AggregateStatePduJCATS.raw");
    assert_tshark_agrees(&Vec::from_iter(readable.filter_map(case)));
}
