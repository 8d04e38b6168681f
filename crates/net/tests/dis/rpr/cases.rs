//! The sample PDUs, each with what its members must be in the FOM's own words.

use serde_json::{Value, json};
use theatrum_net::dis::pdu::{EntityState, Iff, Pdu};
use theatrum_net::hla::rpr::{Fields, Names, Values};

use crate::samples::{self, PLACE, id};

pub fn all() -> Vec<(Values, Value)> {
    let pdus = samples::each_type()
        .into_iter()
        .filter_map(|pdu| Some((expected_of(&pdu)?, Fields::Pdu(pdu))));
    let cases =
        pdus.chain(emitter()).chain(algorithms()).chain(appearances()).chain(transponder_bits());
    let names = Names {
        subject: "Host".into(),
        target: "The target".into(),
        munition: String::new(),
        event: (77, "Issuer".into()),
        members: [vec!["A".into(), "Bb".into(), "Ccc".into()], vec!["Sub".into()]],
    };
    cases.map(|(expected, fields)| (Values { fields, names: names.clone() }, expected)).collect()
}

fn identifier(entity: u16) -> Value {
    json!({ "FederateIdentifier": { "SiteID": 300, "ApplicationID": 400 }, "EntityNumber": entity })
}

fn tank_of(country: u16) -> Value {
    json!({ "EntityKind": 1, "Domain": 1, "CountryCode": country, "Category": 2, "Subcategory": 3, "Specific": 4, "Extra": 5 })
}

fn event() -> Value {
    json!({ "EventCount": 77, "IssuingObjectIdentifier": "Issuer" })
}

fn merged(mut first: Value, second: Value) -> Value {
    first.as_object_mut().unwrap().extend(second.as_object().unwrap().clone());
    first
}

fn expected_of(pdu: &Pdu) -> Option<Value> {
    let (place, offset, velocity) = (PLACE.to_array(), [0.5, -1.5, 2.5], [10, 20, -30]);
    let shell = json!([2, 9, 222, 6, 7, 8, 10]);
    let shot = json!({
        "EventIdentifier": event(), "FiringObjectIdentifier": "Host", "TargetObjectIdentifier": "The target",
        "MunitionObjectIdentifier": "", "MunitionType": shell, "WarheadType": 1000, "FuseType": 1100,
        "QuantityFired": 3, "RateOfFire": 60,
    });
    let addresses = json!({ "OriginatingEntity": identifier(1), "ReceivingEntity": identifier(2) });
    let request = merged(addresses.clone(), json!({ "RequestIdentifier": 70_000 }));
    let real_time = json!({ "Hours": 490_000, "TimePastTheHour": 1 << 30 });
    let gear = json!({ "EntityIdentifier": identifier(1), "HostObjectIdentifier": "Host", "RelativePosition": offset });
    let word = |text: &[u8; 8]| u64::from_be_bytes(*text);
    let datums = json!([
        { "DatumID": 240_000, "DatumLength": 40, "DatumValue": [word(b"Five.\0\0\0")] },
        { "DatumID": 240_001, "DatumLength": 128, "DatumValue": [word(b"Sixteen "), word(b"letters.")] },
    ]);
    let (common, own) = match pdu {
        Pdu::EntityState(_) => (
            json!({}),
            json!({
                "EntityType": tank_of(225), "AlternateEntityType": tank_of(71), "EntityIdentifier": identifier(1),
                "ForceIdentifier": "Opposing", "Marking": ["ASCII", "Tank 1"],
                "ArticulatedParametersArray": [
                    [3, 0, ["ArticulatedPart", { "Class": "PrimaryTurretNumber1", "TypeMetric": "Azimuth", "Value": 0.5 }]],
                    [4, 1, ["ArticulatedPart", { "Class": "PrimaryGunNumber1", "TypeMetric": "Elevation", "Value": -0.2 }]],
                    [0, 2, ["AttachedPart", { "Station": 897, "StoreType": shell }]],
                ],
            }),
        ),
        Pdu::Aggregate(_) => (
            json!({}),
            json!({
                "EntityType": tank_of(225), "EntityIdentifier": identifier(20), "ForceIdentifier": "Friendly",
                "Spatial": ["Static", { "WorldLocation": place, "IsFrozen": "False", "Orientation": [0.4, 0.5, -0.6] }],
                "AggregateMarking": ["ASCII", "First platoon of Alpha"], "AggregateState": "Disaggregated",
                "Dimensions": [100, 200, 10], "Formation": "Wedge", "EntityIdentifiers": ["A", "Bb", "Ccc"],
                "SubAggregateIdentifiers": ["Sub"], "NumberOfSilentEntities": 0, "NumberOfVariableDatums": 1,
                "VariableDatums": [[33_000, 32, [8_u64 << 32]]],
            }),
        ),
        Pdu::Process(_) => (
            json!({}),
            json!({
                "ProcessIdentifier": identifier(40), "Type": [17, 0, 0, 2, 0, 0, 0], "ModelType": 5,
                "EnvironmentProcessActive": "True", "SequenceNumber": 12,
                "EnvironmentRecData": [[0, ["PointRecord1Type", place]], [1, ["PointRecord1Type", place.map(|axis| axis + 100.0)]]],
            }),
        ),
        Pdu::Transmitter(_) => (
            gear,
            json!({
                "RadioIndex": 3, "RadioSystemType": [7, 2, 225, 1, 0, 0], "RadioInputSource": "Pilot",
                "TransmitterOperationalStatus": "OnAndTransmitting", "WorldLocation": place,
                "Frequency": 5_243_000_000_u64, "FrequencyBandwidth": 25_000, "TransmittedPower": 40,
                "RFModulationType": ["Angle", "FrequencyShiftKeying"], "RFModulationSystemType": "Generic",
            }),
        ),
        Pdu::Iff(_) => (
            gear,
            json!({
                "EventIdentifier": event(), "SystemType": "MarkTransponder", "SystemName": 7, "SystemMode": "Normal",
                "Mode1Code": 0x00a, "Mode2Code": 0x053, "Mode3ACode": 0xe88,
            }),
        ),
        Pdu::Fire(_) => (
            shot,
            json!({
                "FireMissionIndex": 55, "FiringLocation": place, "InitialVelocityVector": velocity,
                "FireControlSolutionRange": 1500,
            }),
        ),
        Pdu::Detonation(_) => (
            shot,
            json!({
                "DetonationLocation": place, "FinalVelocityVector": velocity, "RelativeDetonationLocation": offset,
                "DetonationResultCode": "EntityProximateDetonation",
            }),
        ),
        Pdu::Collision(_) => (
            json!({}),
            json!({
                "IssuingObjectIdentifier": "Host", "CollidingObjectIdentifier": "The target", "EventIdentifier": event(),
                "CollisionType": "Elastic", "IssuingObjectVelocityVector": velocity, "IssuingObjectMass": 60_000,
                "CollisionLocation": offset,
            }),
        ),
        Pdu::RemoveEntity(_) => (request, json!({})),
        Pdu::Start(_) => (
            request,
            json!({ "RealWorldTime": real_time, "SimulationTime": [480_000, 1_u32 << 31] }),
        ),
        Pdu::Stop(_) => (
            request,
            json!({
                "RealWorldTime": real_time, "Reason": "Recess", "RunInternalSimulationClock": "False",
                "UpdateAttributes": "True", "ReflectValues": "True",
            }),
        ),
        Pdu::Acknowledge(_) => {
            (request, json!({ "AcknowledgeFlag": "StopFreeze", "ResponseFlag": "UnableToComply" }))
        }
        Pdu::Data(_) => {
            (request, json!({ "FixedDatums": [[11_000, 42]], "VariableDatumSet": datums }))
        }
        Pdu::Comment(_) => (addresses, json!({ "VariableDatumSet": datums })),
        _ => return None,
    };
    Some(merged(common, own))
}

fn emitter() -> [(Value, Fields); 2] {
    let system = samples::emission().systems.remove(1);
    let of_system = json!({
        "EntityIdentifier": identifier(1), "HostObjectIdentifier": "Host", "RelativePosition": [1, 2, -3],
        "EmitterFunctionCode": 7, "EmitterType": 2530, "EmitterIndex": 2, "EventIdentifier": event(),
    });
    let of_beam = json!({
        "BeamIdentifier": 3, "BeamParameterIndex": 500, "EmissionFrequency": 9.4e9, "FrequencyRange": 2e6,
        "EffectiveRadiatedPower": 63, "PulseRepetitionFrequency": 1200, "PulseWidth": 1.5,
        "BeamAzimuthCenter": 0.25, "BeamAzimuthSweep": 1, "BeamElevationCenter": 0.125, "BeamElevationSweep": 0.5,
        "BeamFunctionCode": 4, "EmitterSystemIdentifier": "Host", "EventIdentifier": event(),
    });
    [
        (of_system, Fields::Emitter(id(1), system.identity)),
        (of_beam, Fields::Beam(system.beams[0].radiation)),
    ]
}

fn entity(change: impl FnOnce(&mut EntityState)) -> Fields {
    let mut entity = samples::entity(1);
    change(&mut entity);
    Fields::Pdu(Pdu::EntityState(entity))
}

/// The FOM says which of these fields each alternative has.
fn algorithms() -> impl Iterator<Item = (Value, Fields)> {
    let names = "Static DRM_FPW DRM_RPW DRM_RVW DRM_FVW DRM_FPB DRM_RPB DRM_RVB DRM_FVB";
    names.split(' ').zip(1..).map(|(name, algorithm)| {
        let is_frozen = u32::from(algorithm == 2);
        let spatial = json!({
            "WorldLocation": { "X": PLACE.x, "Y": PLACE.y, "Z": PLACE.z }, "IsFrozen": is_frozen,
            "Orientation": { "Psi": 0.1, "Theta": -0.2, "Phi": 0.3 }, "VelocityVector": [1.5, -2.5, 3.5],
            "AccelerationVector": [4.5, 5.5, -6.5], "AngularVelocity": [0.01, 0.02, -0.03],
        });
        let fields = entity(|entity| {
            (entity.dead_reckoning.algorithm, entity.motion.appearance) = (algorithm, is_frozen << 21);
        });
        (json!({ "Spatial": [name, spatial] }), fields)
    })
}

/// Each of a life form's appearance bits by itself.
fn appearances() -> impl Iterator<Item = (Value, Fields)> {
    let plain = json!({
        "Immobilized": "False", "FirePowerDisabled": "False", "DamageState": "NoDamage",
        "FlamesPresent": "False", "StanceCode": "NotApplicable", "PowerPlantOn": "False",
    });
    let bits = [
        (1 << 1, "Immobilized", "True"),
        (1 << 2, "FirePowerDisabled", "True"),
        (1 << 3, "DamageState", "SlightDamage"),
        (3 << 3, "DamageState", "Destroyed"),
        (1 << 15, "FlamesPresent", "True"),
        (13 << 16, "StanceCode", "Wading"),
        (1 << 22, "PowerPlantOn", "True"),
    ];
    bits.into_iter().map(move |(appearance, member, value)| {
        let fields =
            entity(|entity| (entity.entity_type.kind, entity.motion.appearance) = (3, appearance));
        (merged(plain.clone(), json!({ member: value })), fields)
    })
}

/// Likewise. In DIS all but the first bit of the status say what a system lacks.
fn transponder_bits() -> impl Iterator<Item = (Value, Fields)> {
    let status = "SystemIsOn Mode1Enabled Mode2Enabled Mode3AEnabled - Mode5CEnabled ModeSEnabled SystemIsOperational";
    let members =
        status.split(' ').chain("Mode1IsOn Mode2IsOn Mode3AIsOn - Mode5CIsOn ModeSIsOn".split(' '));
    let members = members.enumerate().filter(|(_, member)| *member != "-");
    members.clone().map(move |(chosen, _)| {
        let mut iff = Iff { status: !1, ..Iff::default() };
        match chosen.checked_sub(8) {
            None => iff.status ^= 1 << chosen,
            Some(mode) => iff.parameters[mode] = 1 << 13,
        }
        let expected = members
            .clone()
            .map(|(place, member)| (member.to_owned(), json!(u8::from(place == chosen))));
        (Value::Object(expected.collect()), Fields::Pdu(Pdu::Iff(iff)))
    })
}
