//! Which field each attribute is.

use theatrum_core::NetworkId;

use super::datatypes::{EnvironmentRecord, Modulation, Spatial};
use super::encoding::{Lengthless, Malformed, Outcome, Pass};
use super::not_in_class;
use crate::dis::pdu::{
    Aggregate, Datum, EmitterIdentity, EntityState, Iff, Motion, Process, Radiation, Transmitter,
};
use crate::dis::{APPEARANCE_DATUM, FROZEN};

pub(super) fn entity(entity: &mut EntityState, member: &str, pass: Pass<'_>) -> Outcome {
    let appearance = &mut entity.motion.appearance;
    match member {
        "Spatial" => {
            pass.mapped(Spatial(entity.motion, entity.dead_reckoning), |Spatial(new, rates)| {
                let appearance = entity.motion.appearance & !FROZEN | new.appearance;
                (entity.motion, entity.dead_reckoning) = (Motion { appearance, ..new }, rates);
                Ok(())
            })
        }
        "EntityType" => pass.field(&mut entity.entity_type),
        "EntityIdentifier" => pass.field(&mut entity.id),
        "AlternateEntityType" => pass.field(&mut entity.guise),
        "ForceIdentifier" => pass.field(&mut entity.force),
        "Marking" => pass.field(&mut entity.marking),
        "ArticulatedParametersArray" => {
            pass.mapped(Lengthless(entity.parameters.clone()), |Lengthless(mut parameters)| {
                parameters.truncate(u8::MAX.into());
                entity.parameters = parameters;
                Ok(())
            })
        }
        "Immobilized" => pass.flag(appearance, 1),
        "FirePowerDisabled" => pass.flag(appearance, 2),
        "DamageState" => pass.bits::<u32, _>(appearance, 3, 2),
        "FlamesPresent" => pass.flag(appearance, 15),
        "StanceCode" => pass.bits::<u32, _>(appearance, 16, 4),
        "PowerPlantOn" => pass.flag(appearance, 22),
        _ => not_in_class(member),
    }
}

pub(super) fn aggregate(unit: &mut Aggregate, member: &str, pass: Pass<'_>) -> Outcome {
    let head = &mut unit.head;
    // Of the datums, only the appearance means anything here.
    let appearance = |datums: &[Datum]| {
        let is_it = |datum: &&Datum| datum.id == APPEARANCE_DATUM && datum.value.len() == 4;
        Vec::from_iter(datums.iter().find(is_it).cloned())
    };
    match member {
        "Spatial" => {
            let word = appearance(&unit.datums).pop().and_then(|datum| datum.value.try_into().ok());
            let motion = Motion { appearance: word.map_or(0, u32::from_be_bytes), ..head.motion() };
            pass.mapped(Spatial(motion, unit.dead_reckoning), |Spatial(motion, rates)| {
                (head.centre, head.orientation) = (motion.location, motion.orientation);
                (head.velocity, unit.dead_reckoning) = if motion.appearance & FROZEN == 0 {
                    (motion.velocity, rates)
                } else {
                    Default::default()
                };
                Ok(())
            })
        }
        "EntityType" => pass.field(&mut head.aggregate_type),
        "EntityIdentifier" => pass.field(&mut head.id),
        "AggregateMarking" => pass.field(&mut head.marking),
        "AggregateState" => pass.field(&mut head.state),
        "Dimensions" => pass.field(&mut head.dimensions),
        "ForceIdentifier" => pass.field(&mut head.force),
        "Formation" => pass.field(&mut head.formation),
        "NumberOfSilentEntities" => pass.mapped(0_u16, |_| Ok(())),
        "NumberOfVariableDatums" => pass.mapped(appearance(&unit.datums).len() as u32, |_| Ok(())),
        "VariableDatums" => {
            pass.mapped(Lengthless(appearance(&unit.datums)), |Lengthless(datums)| {
                unit.datums = appearance(&datums);
                Ok(())
            })
        }
        _ => not_in_class(member),
    }
}

pub(super) fn process(process: &mut Process, member: &str, pass: Pass<'_>) -> Outcome {
    match member {
        "ProcessIdentifier" => pass.field(&mut process.head.id),
        "Type" => pass.field(&mut process.head.process_type),
        "ModelType" => pass.field(&mut process.head.model),
        "EnvironmentProcessActive" => pass.flag(&mut process.head.status, 1),
        "SequenceNumber" => pass.field(&mut process.sequence),
        "EnvironmentRecData" => {
            let record = |(index, point): (u32, &_)| EnvironmentRecord(index, Some(*point));
            pass.mapped(Vec::from_iter((0..).zip(&process.points).map(record)), |records| {
                process.points = records.into_iter().filter_map(|record| record.1).collect();
                Ok(())
            })
        }
        _ => not_in_class(member),
    }
}

pub(super) fn emitter(
    entity: &mut NetworkId,
    system: &mut EmitterIdentity,
    member: &str,
    pass: Pass<'_>,
) -> Outcome {
    match member {
        "EntityIdentifier" => pass.field(entity),
        "RelativePosition" => pass.field(&mut system.location),
        "EmitterFunctionCode" => pass.field(&mut system.function),
        "EmitterType" => pass.field(&mut system.name),
        "EmitterIndex" => pass.field(&mut system.number),
        _ => not_in_class(member),
    }
}

pub(super) fn beam(beam: &mut Radiation, member: &str, pass: Pass<'_>) -> Outcome {
    match member {
        "BeamAzimuthCenter" => pass.field(&mut beam.azimuth),
        "BeamAzimuthSweep" => pass.field(&mut beam.azimuth_sweep),
        "BeamElevationCenter" => pass.field(&mut beam.elevation),
        "BeamElevationSweep" => pass.field(&mut beam.elevation_sweep),
        "BeamFunctionCode" => pass.field(&mut beam.function),
        "BeamIdentifier" => pass.field(&mut beam.number),
        "BeamParameterIndex" => pass.field(&mut beam.parameter_index),
        "EffectiveRadiatedPower" => pass.field(&mut beam.power),
        "EmissionFrequency" => pass.field(&mut beam.frequency),
        "FrequencyRange" => pass.field(&mut beam.frequency_range),
        "PulseRepetitionFrequency" => pass.field(&mut beam.pulse_rate),
        "PulseWidth" => pass.field(&mut beam.pulse_width),
        _ => not_in_class(member),
    }
}

pub(super) fn radio(radio: &mut Transmitter, member: &str, pass: Pass<'_>) -> Outcome {
    let [_, major, detail, system] = &mut radio.modulation;
    match member {
        "EntityIdentifier" => pass.field(&mut radio.radio.entity),
        "RelativePosition" => pass.field(&mut radio.antenna_offset),
        "Frequency" => pass.field(&mut radio.frequency),
        "FrequencyBandwidth" => pass.field(&mut radio.bandwidth),
        "RadioIndex" => pass.field(&mut radio.radio.number),
        "RadioInputSource" => pass.field(&mut radio.input),
        "RadioSystemType" => pass.field(&mut radio.radio_type),
        "RFModulationSystemType" => pass.field(system),
        "RFModulationType" => pass.mapped(Modulation(*major, *detail), |read| {
            Modulation(*major, *detail) = read;
            Ok(())
        }),
        "TransmittedPower" => pass.field(&mut radio.power),
        "TransmitterOperationalStatus" => pass.mapped(radio.state, |state| {
            (state <= 2).then(|| radio.state = state).ok_or(Malformed)
        }),
        "WorldLocation" => pass.field(&mut radio.antenna),
        _ => not_in_class(member),
    }
}

pub(super) fn transponder(iff: &mut Iff, member: &str, pass: Pass<'_>) -> Outcome {
    const IS_ON: u32 = 13;
    let [one, two, three, _, altitude, select] = &mut iff.parameters;
    match member {
        "EntityIdentifier" => pass.field(&mut iff.entity),
        "RelativePosition" => pass.field(&mut iff.location),
        "SystemMode" => pass.field(&mut iff.system_mode),
        "SystemName" => pass.field(&mut iff.system_name),
        "SystemType" => pass.field(&mut iff.system_type),
        "SystemIsOn" => pass.flag(&mut iff.status, 0),
        "SystemIsOperational" => pass.inverse_flag(&mut iff.status, 7),
        "Mode1Enabled" => pass.inverse_flag(&mut iff.status, 1),
        "Mode2Enabled" => pass.inverse_flag(&mut iff.status, 2),
        "Mode3AEnabled" => pass.inverse_flag(&mut iff.status, 3),
        "Mode5CEnabled" => pass.inverse_flag(&mut iff.status, 5),
        "ModeSEnabled" => pass.inverse_flag(&mut iff.status, 6),
        "Mode1IsOn" => pass.flag(one, IS_ON),
        "Mode2IsOn" => pass.flag(two, IS_ON),
        "Mode3AIsOn" => pass.flag(three, IS_ON),
        "Mode5CIsOn" => pass.flag(altitude, IS_ON),
        "ModeSIsOn" => pass.flag(select, IS_ON),
        "Mode1Code" => pass.bits::<u16, _>(one, 0, 12),
        "Mode2Code" => pass.bits::<u16, _>(two, 0, 12),
        "Mode3ACode" => pass.bits::<u16, _>(three, 0, 12),
        _ => not_in_class(member),
    }
}
