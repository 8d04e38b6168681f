//! Which of a scenario's objects this engine simulates, when several share it.

use std::collections::{BTreeMap, BTreeSet};

use theatrum_core::{Fault, Force, Handle, Object, ObjectKind, Relation, World};
use theatrum_net::dis::Portion;
use theatrum_physics::{Body, Motion};
use xxhash_rust::xxh3::Xxh3;

const FORCES: [Force; 4] = [Force::Friendly, Force::Opposing, Force::Neutral, Force::Other];

/// Leaves to other engines all but these forces and units, and what belongs to nobody.
pub(crate) fn keep_own(
    claims: &[String],
    peers: usize,
    world: &mut World,
) -> Result<Portion, Fault> {
    let (mut owns, mut forces, mut named) = (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
    let listed = claims.iter().flat_map(|claim| match world.by_name(claim) {
        Some(_) => vec![&**claim],
        None => claim.split(',').map(str::trim).collect(),
    });
    for claim in listed {
        if let Some(force) =
            FORCES.into_iter().find(|force| force.name().eq_ignore_ascii_case(claim))
        {
            forces.insert(force);
            owns.insert(force.name().to_owned());
        } else {
            let object = world
                .by_name(claim)
                .filter(|object| is_actor(*object))
                .ok_or_else(|| unknown(claim, world))?;
            named.insert(object.handle());
            owns.insert(object.name().to_owned());
        }
    }

    let (mut theirs, mut common, mut digest) = (BTreeSet::new(), BTreeSet::new(), Xxh3::new());
    let mut verdicts = BTreeMap::new();
    digest.update(&world.rate().to_le_bytes());
    for object in world.objects() {
        digest.update(object.identity().uuid().as_bytes());
        match is_ours(object, (&forces, &named), world, &mut verdicts) {
            Some(true) => {}
            Some(false) => _ = theirs.insert(object.handle()),
            None => _ = common.insert(object.identity().uuid()),
        }
    }
    world.leave_to_peers(&theirs);
    Ok(Portion { owns: owns.into_iter().collect(), peers, scenario: digest.digest(), common })
}

fn is_actor(object: Object<'_>) -> bool {
    let is_movable = || object.get::<Body>().is_some_and(|body| body.motion() != Motion::Static);
    matches!(object.kind(), ObjectKind::Entity | ObjectKind::Unit)
        || (object.kind() == ObjectKind::Body && is_movable())
}

/// An object goes with what carries it, or else with its unit or its owner, or else by its force.
/// `None` is for what every engine keeps.
fn is_ours(
    object: Object<'_>,
    (forces, named): (&BTreeSet<Force>, &BTreeSet<Handle>),
    world: &World,
    verdicts: &mut BTreeMap<Handle, bool>,
) -> Option<bool> {
    let above = |object: Object<'_>| {
        let relations =
            [Relation::Attachment, Relation::Embarkation, Relation::Echelon, Relation::Ownership];
        let mut parents =
            relations.into_iter().filter_map(|relation| world.get(object.parent(relation)?));
        parents.find(|parent| is_actor(*parent))
    };
    let may_belong = matches!(object.kind(), ObjectKind::Marker | ObjectKind::Body);
    if !is_actor(object) && (!may_belong || above(object).is_none()) {
        return None;
    }
    // Each relation is free of cycles, but together they may make one.
    let (mut top, mut chain) = (object, BTreeSet::from([object.handle()]));
    let verdict = loop {
        if let Some(known) =
            verdicts.get(&top.handle()).copied().or(named.contains(&top.handle()).then_some(true))
        {
            break known;
        }
        match above(top).filter(|parent| chain.insert(parent.handle())) {
            Some(parent) => top = parent,
            None => break forces.contains(&top.force()),
        }
    };
    verdicts.extend(chain.into_iter().map(|member| (member, verdict)));
    Some(verdict)
}

fn unknown(claim: &str, world: &World) -> Fault {
    let units =
        world.objects().filter(|object| object.kind() == ObjectKind::Unit).map(Object::name);
    let fault = Fault::unknown(
        "force or unit",
        claim,
        FORCES.iter().map(|force| force.name()).chain(units.take(20_000)),
    );
    Fault::new(format!("--own names an {}", fault.cause()), fault.remedy())
}
