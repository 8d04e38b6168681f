//! The table of classes, from which both the declarations and the FOM files are made.

use std::mem::discriminant;
use std::sync::LazyLock;

use super::{Fields, Values};
use crate::dis::pdu::{EntityType, Pdu};

/// An object class or an interaction class.
pub struct Class {
    /// Its place in [`classes`].
    pub number: usize,
    /// Without the root, such as `BaseEntity.PhysicalEntity`.
    pub path: String,
    /// The last part of that.
    pub name: &'static str,
    /// The number of its superclass.
    pub parent: Option<usize>,
    /// Whether it is not an object class.
    pub is_interaction: bool,
    /// Its attributes or parameters, from those that it inherits.
    pub members: Vec<&'static str>,
    /// How many it inherits.
    pub inherited: usize,
    /// Its values before any have come. One that is only a superclass has none, and is not declared.
    pub blank: Option<Values>,
}

/// A class's name, indented under its superclass's; its record; and the members that it adds.
type Row = (&'static str, Option<fn() -> Fields>, &'static str);

macro_rules! pdu {
    ($variant:ident) => {
        Some(|| Fields::Pdu(Pdu::$variant(Default::default())))
    };
}

const ENTITY: Option<fn() -> Fields> = pdu!(EntityState);
const BEAM: Option<fn() -> Fields> = Some(|| Fields::Beam(Default::default()));

const OBJECTS: &[Row] = &[
    ("BaseEntity", None, "EntityType EntityIdentifier Spatial"),
    (
        " AggregateEntity",
        pdu!(Aggregate),
        "AggregateMarking AggregateState Dimensions EntityIdentifiers ForceIdentifier Formation \
         NumberOfSilentEntities NumberOfVariableDatums SubAggregateIdentifiers VariableDatums",
    ),
    (
        " PhysicalEntity",
        ENTITY,
        "AlternateEntityType ArticulatedParametersArray DamageState FirePowerDisabled FlamesPresent \
         ForceIdentifier Immobilized Marking PowerPlantOn",
    ),
    ("  Platform", ENTITY, ""),
    ("   Aircraft", ENTITY, ""),
    ("   GroundVehicle", ENTITY, ""),
    ("   Spacecraft", ENTITY, ""),
    ("   SubmersibleVessel", ENTITY, ""),
    ("   SurfaceVessel", ENTITY, ""),
    ("  Lifeform", ENTITY, "StanceCode"),
    ("   Human", ENTITY, ""),
    ("  CulturalFeature", ENTITY, ""),
    ("  Munition", ENTITY, ""),
    ("  Expendables", ENTITY, ""),
    ("  Radio", ENTITY, ""),
    ("  Sensor", ENTITY, ""),
    ("  Supplies", ENTITY, ""),
    ("EmbeddedSystem", None, "EntityIdentifier HostObjectIdentifier RelativePosition"),
    (
        " EmitterSystem",
        Some(|| Fields::Emitter(Default::default(), Default::default())),
        "EmitterFunctionCode EmitterType EmitterIndex EventIdentifier",
    ),
    (
        " RadioTransmitter",
        pdu!(Transmitter),
        "Frequency FrequencyBandwidth RadioIndex RadioInputSource RadioSystemType \
         RFModulationSystemType RFModulationType TransmittedPower TransmitterOperationalStatus \
         WorldLocation",
    ),
    (
        " IFF",
        None,
        "EventIdentifier SystemMode SystemName SystemType SystemIsOn SystemIsOperational",
    ),
    (
        "  NatoIFF",
        None,
        "Mode1Enabled Mode1IsOn Mode2Enabled Mode2IsOn Mode3AEnabled Mode3AIsOn Mode5CEnabled \
         Mode5CIsOn ModeSEnabled ModeSIsOn",
    ),
    ("   NatoIFFTransponder", pdu!(Iff), "Mode1Code Mode2Code Mode3ACode"),
    (
        "EmitterBeam",
        None,
        "BeamAzimuthCenter BeamAzimuthSweep BeamElevationCenter BeamElevationSweep BeamFunctionCode \
         BeamIdentifier BeamParameterIndex EffectiveRadiatedPower EmissionFrequency \
         EmitterSystemIdentifier EventIdentifier FrequencyRange PulseRepetitionFrequency PulseWidth",
    ),
    (" RadarBeam", BEAM, ""),
    (" JammerBeam", BEAM, ""),
    (
        "EnvironmentProcess",
        pdu!(Process),
        "ProcessIdentifier Type ModelType EnvironmentProcessActive SequenceNumber EnvironmentRecData",
    ),
];

const INTERACTIONS: &[Row] = &[
    (
        "WeaponFire",
        pdu!(Fire),
        "EventIdentifier FireControlSolutionRange FireMissionIndex FiringLocation \
         FiringObjectIdentifier FuseType InitialVelocityVector MunitionObjectIdentifier MunitionType \
         QuantityFired RateOfFire TargetObjectIdentifier WarheadType",
    ),
    (
        "MunitionDetonation",
        pdu!(Detonation),
        "DetonationLocation DetonationResultCode EventIdentifier FiringObjectIdentifier \
         FinalVelocityVector FuseType MunitionObjectIdentifier MunitionType QuantityFired RateOfFire \
         RelativeDetonationLocation TargetObjectIdentifier WarheadType",
    ),
    (
        "Collision",
        pdu!(Collision),
        "CollidingObjectIdentifier IssuingObjectMass IssuingObjectVelocityVector CollisionType \
         CollisionLocation EventIdentifier IssuingObjectIdentifier",
    ),
    (
        "StartResume",
        pdu!(Start),
        "OriginatingEntity ReceivingEntity RealWorldTime RequestIdentifier SimulationTime",
    ),
    (
        "StopFreeze",
        pdu!(Stop),
        "OriginatingEntity ReceivingEntity RequestIdentifier RealWorldTime Reason ReflectValues \
         RunInternalSimulationClock UpdateAttributes",
    ),
    ("RemoveEntity", pdu!(RemoveEntity), "OriginatingEntity ReceivingEntity RequestIdentifier"),
    (
        "Acknowledge",
        pdu!(Acknowledge),
        "OriginatingEntity ReceivingEntity RequestIdentifier AcknowledgeFlag ResponseFlag",
    ),
    ("Comment", pdu!(Comment), "OriginatingEntity ReceivingEntity VariableDatumSet"),
    (
        "Data",
        pdu!(Data),
        "OriginatingEntity ReceivingEntity RequestIdentifier FixedDatums VariableDatumSet",
    ),
];

/// Each comes after its superclass.
pub fn classes() -> &'static [Class] {
    static CLASSES: LazyLock<Vec<Class>> = LazyLock::new(|| {
        let (mut classes, mut lineage) = (Vec::<Class>::new(), Vec::new());
        for (number, (indented, record, added)) in OBJECTS.iter().chain(INTERACTIONS).enumerate() {
            let name = indented.trim_start();
            lineage.truncate(indented.len() - name.len());
            let parent: Option<&Class> = lineage.last().map(|parent: &usize| &classes[*parent]);
            let inherited = parent.map_or(&[][..], |parent| &parent.members);
            classes.push(Class {
                number,
                path: parent.map_or(name.to_owned(), |parent| format!("{}.{name}", parent.path)),
                name,
                parent: parent.map(|parent| parent.number),
                is_interaction: number >= OBJECTS.len(),
                members: inherited.iter().copied().chain(added.split_whitespace()).collect(),
                inherited: inherited.len(),
                blank: record.map(|record| record().into()),
            });
            lineage.push(number);
        }
        classes
    });
    &CLASSES
}

/// The class that these are published as, if there is one.
pub fn class_of(fields: &Fields) -> Option<&'static Class> {
    let is_for = |class: &&Class| match (fields, class.blank.as_ref().map(|blank| &blank.fields)) {
        (Fields::Pdu(Pdu::EntityState(entity)), _) => {
            class.name == entity_class(entity.entity_type)
        }
        (Fields::Pdu(pdu), Some(Fields::Pdu(blank))) => discriminant(pdu) == discriminant(blank),
        (_, blank) => blank.is_some_and(|blank| discriminant(fields) == discriminant(blank)),
    };
    classes().iter().find(is_for)
}

fn entity_class(EntityType { kind, domain, .. }: EntityType) -> &'static str {
    match (kind, domain) {
        (1, 1) => "GroundVehicle",
        (1, 2) => "Aircraft",
        (1, 3) => "SurfaceVessel",
        (1, 4) => "SubmersibleVessel",
        (1, 5) => "Spacecraft",
        (1, _) => "Platform",
        (2, _) => "Munition",
        (3, _) => "Human",
        (5, _) => "CulturalFeature",
        (6, _) => "Supplies",
        (7, _) => "Radio",
        (8, _) => "Expendables",
        (9, _) => "Sensor",
        _ => "PhysicalEntity",
    }
}

impl Class {
    /// A bit for each of these members that it has, by their places.
    pub(crate) fn bits_of(&self, names: &[&str]) -> u64 {
        let places = self.members.iter().enumerate().filter(|(_, member)| names.contains(member));
        places.fold(0, |bits, (place, _)| bits | 1 << place)
    }

    /// A bit for each of its members.
    pub(crate) fn all_bits(&self) -> u64 {
        (1 << self.members.len()) - 1
    }
}
