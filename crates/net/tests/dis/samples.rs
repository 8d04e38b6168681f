//! A PDU of each type. Neighbouring fields differ, so that a swap shows.

use theatrum_core::NetworkId;
use theatrum_geo::DVec3;
use theatrum_net::dis::pdu::*;

pub const PLACE: DVec3 = DVec3::new(4_584_324.25, 579_135.5, 4_381_845.75);
const TANK: EntityType = EntityType { kind: 1, domain: 1, country: 225, levels: [2, 3, 4, 5] };
const SHELL: EntityType = EntityType { kind: 2, domain: 9, country: 222, levels: [6, 7, 8, 10] };

pub fn id(entity: u16) -> NetworkId {
    NetworkId { site: 300, application: 400, entity }
}

fn parameters() -> Vec<Parameter> {
    vec![
        Parameter::Articulated(Articulation { change: 3, attached_to: 0, kind: 4107, value: 0.5 }),
        Parameter::Articulated(Articulation { change: 4, attached_to: 1, kind: 4429, value: -0.2 }),
        Parameter::Attached(Attachment { detached: 1, attached_to: 2, station: 897, store: SHELL }),
    ]
}

pub fn entity(number: u16) -> EntityState {
    EntityState {
        id: id(number),
        force: 2,
        entity_type: TANK,
        guise: EntityType { country: 71, ..TANK },
        motion: Motion {
            velocity: [1.5, -2.5, 3.5],
            location: PLACE,
            orientation: [0.1, -0.2, 0.3],
            appearance: 0x0040_0012,
        },
        dead_reckoning: DeadReckoning {
            algorithm: 4,
            other: [0; 15],
            acceleration: [4.5, 5.5, -6.5],
            angular_velocity: [0.01, 0.02, -0.03],
        },
        marking: Marking::new("Tank 1"),
        capabilities: 6,
        parameters: parameters(),
    }
}

pub fn aggregate() -> Aggregate {
    Aggregate {
        head: AggregateHead {
            id: id(20),
            force: 1,
            state: 2,
            aggregate_type: TANK,
            formation: 3,
            marking: Marking::new("First platoon of Alpha"),
            dimensions: [100.0, 200.0, 10.0],
            orientation: [0.4, 0.5, -0.6],
            centre: PLACE,
            velocity: [7.0, 8.0, -9.0],
        },
        aggregates: vec![id(21)],
        entities: vec![id(1), id(2), id(3)],
        datums: vec![Datum { id: 33_000, value: vec![0, 0, 0, 8] }],
        ..Aggregate::default()
    }
}

pub fn emission() -> Emission {
    let beam = |number: u8, targets: u8| EmitterBeam {
        radiation: Radiation {
            number,
            parameter_index: 500,
            frequency: 9.4e9,
            frequency_range: 2e6,
            power: 63.0,
            pulse_rate: 1200.0,
            pulse_width: 1.5,
            azimuth: 0.25,
            azimuth_sweep: 1.0,
            elevation: 0.125,
            elevation_sweep: 0.5,
            sweep_sync: 40.0,
            function: 4,
        },
        high_density: 1,
        status: 0,
        jamming: 7,
        targets: (0..targets)
            .map(|at| BeamTarget { entity: id(30 + u16::from(at)), emitter: 5, beam: 6 })
            .collect(),
    };
    let system = |number, beams| EmitterSystem {
        identity: EmitterIdentity { name: 2530, function: 7, number, location: [1.0, 2.0, -3.0] },
        beams,
    };
    let systems = vec![system(1, vec![beam(1, 2), beam(2, 0)]), system(2, vec![beam(3, 1)])];
    Emission { entity: id(1), event: id(77), is_change: true, systems }
}

pub fn route() -> Process {
    let process_type = EntityType { kind: 17, levels: [2, 0, 0, 0], ..EntityType::default() };
    Process {
        head: ProcessHead { id: id(40), process_type, model: 5, status: 2 },
        sequence: 12,
        points: vec![PLACE, PLACE + 100.0],
        records: vec![Datum { id: 256, value: vec![1, 2, 3, 4, 5, 6, 7, 8] }],
    }
}

pub fn data() -> Data {
    let variable = vec![
        Datum { id: 240_000, value: b"Five.".into() },
        Datum { id: 240_001, value: b"Sixteen letters.".into() },
    ];
    Data {
        addresses: Addresses { from: id(1), to: id(2) },
        request: 70_000,
        datums: Datums { fixed: vec![FixedDatum { id: 11_000, value: 42 }], variable },
    }
}

pub fn each_type() -> Vec<Pdu> {
    let (tank, Data { addresses, request, datums }) = (entity(1), data());
    let parties = Parties { shooter: id(1), target: id(2), projectile: id(3), event: id(4) };
    let burst = Burst { munition: SHELL, warhead: 1000, fuse: 1100, quantity: 3, rate: 60 };
    let (velocity, offset, location) = ([10.0, 20.0, -30.0], [0.5, -1.5, 2.5], PLACE);
    let real_time = ClockTime { hours: 490_000, past_the_hour: 1 << 30 };
    let simulated_time = ClockTime { hours: 480_000, past_the_hour: 1 << 31 };
    let radio = RadioId { entity: id(1), number: 3 };
    vec![
        Pdu::EntityState(tank.clone()),
        Pdu::Fire(Fire { parties, mission: 55, location, burst, velocity, range: 1500.0 }),
        Pdu::Detonation(Detonation {
            impact: Impact { parties, velocity, location, burst, offset, result: 2 },
            parameters: parameters(),
        }),
        Pdu::Collision(Collision {
            issuer: id(1),
            other: id(2),
            event: id(5),
            kind: 1,
            velocity,
            mass: 60_000.0,
            location: offset,
        }),
        Pdu::CreateEntity(Request { addresses, request }),
        Pdu::RemoveEntity(Request { addresses, request }),
        Pdu::Start(Start { addresses, real_time, simulated_time, request }),
        Pdu::Stop(Stop { addresses, real_time, reason: 1, frozen_behaviour: 6, request }),
        Pdu::Acknowledge(Acknowledge { addresses, subject: 4, response: 2, request }),
        Pdu::SetData(data()),
        Pdu::Data(data()),
        Pdu::Comment(Comment { addresses, datums: Datums { fixed: Vec::new(), ..datums } }),
        Pdu::Emission(emission()),
        Pdu::Transmitter(Transmitter {
            radio,
            radio_type: EntityType { kind: 7, domain: 2, country: 225, levels: [1, 0, 0, 0] },
            state: 2,
            input: 1,
            antenna: PLACE,
            antenna_offset: offset,
            frequency: 5_243_000_000,
            bandwidth: 25_000.0,
            power: 40.0,
            modulation: [0, 3, 2, 1],
            crypto: [4, 9],
        }),
        Pdu::Signal(Signal {
            radio,
            encoding: 1,
            data_link: 0,
            sample_rate: 8000,
            samples: 5,
            data: b"Hello".into(),
        }),
        Pdu::Receiver(Receiver {
            radio,
            state: 2,
            power: -70.0,
            transmitter: RadioId { entity: id(2), number: 4 },
        }),
        Pdu::Iff(Iff {
            entity: id(1),
            event: id(6),
            location: offset,
            system_type: 1,
            system_name: 7,
            system_mode: 3,
            options: 4,
            designator: 8,
            specific: 9,
            status: 0x41,
            alternate: 5,
            layers: 2,
            modifier: 6,
            parameters: [0x200a, 0x2053, 0x2e88, 0x2004, 0x2ffe, 0x2000],
        }),
        Pdu::Aggregate(aggregate()),
        Pdu::Process(route()),
        Pdu::EntityUpdate(EntityUpdate {
            id: id(1),
            motion: tank.motion,
            parameters: parameters(),
        }),
    ]
}
