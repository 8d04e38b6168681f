//! Which field each parameter is.

use super::encoding::{Lengthless, Outcome, Pass};
use super::not_in_class;
use crate::dis::pdu::{Addresses, Burst, Collision, Fire, Impact, Pdu, Stop};

pub(super) fn parameter(pdu: &mut Pdu, member: &str, pass: Pass<'_>) -> Outcome {
    match (member, pdu) {
        (_, Pdu::Fire(shot)) => fire(shot, member, pass),
        (_, Pdu::Detonation(shot)) => detonation(&mut shot.impact, member, pass),
        (_, Pdu::Collision(crash)) => collision(crash, member, pass),
        (_, Pdu::Stop(order)) => stop(order, member, pass),
        ("RealWorldTime", Pdu::Start(start)) => pass.field(&mut start.real_time),
        ("SimulationTime", Pdu::Start(start)) => pass.field(&mut start.simulated_time),
        (_, Pdu::Start(start)) => request(&mut start.addresses, &mut start.request, member, pass),
        (_, Pdu::RemoveEntity(order)) => {
            request(&mut order.addresses, &mut order.request, member, pass)
        }
        ("AcknowledgeFlag", Pdu::Acknowledge(answer)) => pass.field(&mut answer.subject),
        ("ResponseFlag", Pdu::Acknowledge(answer)) => pass.field(&mut answer.response),
        (_, Pdu::Acknowledge(answer)) => {
            request(&mut answer.addresses, &mut answer.request, member, pass)
        }
        ("VariableDatumSet", Pdu::Comment(comment)) => pass.field(&mut comment.datums.variable),
        (_, Pdu::Comment(comment)) => request(&mut comment.addresses, &mut 0, member, pass),
        ("VariableDatumSet", Pdu::Data(data)) => pass.field(&mut data.datums.variable),
        ("FixedDatums", Pdu::Data(data)) => {
            pass.mapped(Lengthless(data.datums.fixed.clone()), |Lengthless(fixed)| {
                data.datums.fixed = fixed;
                Ok(())
            })
        }
        (_, Pdu::Data(data)) => request(&mut data.addresses, &mut data.request, member, pass),
        _ => not_in_class(member),
    }
}

fn fire(fire: &mut Fire, member: &str, pass: Pass<'_>) -> Outcome {
    match member {
        "FireControlSolutionRange" => pass.field(&mut fire.range),
        "FireMissionIndex" => pass.field(&mut fire.mission),
        "FiringLocation" => pass.field(&mut fire.location),
        "InitialVelocityVector" => pass.field(&mut fire.velocity),
        _ => burst(&mut fire.burst, member, pass),
    }
}

fn detonation(impact: &mut Impact, member: &str, pass: Pass<'_>) -> Outcome {
    match member {
        "DetonationLocation" => pass.field(&mut impact.location),
        "DetonationResultCode" => pass.field(&mut impact.result),
        "FinalVelocityVector" => pass.field(&mut impact.velocity),
        "RelativeDetonationLocation" => pass.field(&mut impact.offset),
        _ => burst(&mut impact.burst, member, pass),
    }
}

fn burst(burst: &mut Burst, member: &str, pass: Pass<'_>) -> Outcome {
    match member {
        "FuseType" => pass.field(&mut burst.fuse),
        "MunitionType" => pass.field(&mut burst.munition),
        "QuantityFired" => pass.field(&mut burst.quantity),
        "RateOfFire" => pass.field(&mut burst.rate),
        "WarheadType" => pass.field(&mut burst.warhead),
        _ => not_in_class(member),
    }
}

fn collision(collision: &mut Collision, member: &str, pass: Pass<'_>) -> Outcome {
    match member {
        "IssuingObjectMass" => pass.field(&mut collision.mass),
        "IssuingObjectVelocityVector" => pass.field(&mut collision.velocity),
        "CollisionType" => pass.field(&mut collision.kind),
        "CollisionLocation" => pass.field(&mut collision.location),
        _ => not_in_class(member),
    }
}

fn stop(stop: &mut Stop, member: &str, pass: Pass<'_>) -> Outcome {
    match member {
        "RealWorldTime" => pass.field(&mut stop.real_time),
        "Reason" => pass.field(&mut stop.reason),
        "RunInternalSimulationClock" => pass.flag(&mut stop.frozen_behaviour, 0),
        "UpdateAttributes" => pass.flag(&mut stop.frozen_behaviour, 1),
        "ReflectValues" => pass.flag(&mut stop.frozen_behaviour, 2),
        _ => request(&mut stop.addresses, &mut stop.request, member, pass),
    }
}

fn request(addresses: &mut Addresses, number: &mut u32, member: &str, pass: Pass<'_>) -> Outcome {
    match member {
        "OriginatingEntity" => pass.field(&mut addresses.from),
        "ReceivingEntity" => pass.field(&mut addresses.to),
        "RequestIdentifier" => pass.field(number),
        _ => not_in_class(member),
    }
}
