//! A Python behaviour that acts for all its objects in one call.
//!
//! The first member whose turn comes makes the call, and each then carries out its own share in its
//! own turn. That is sound because the call reads only the current frame, which holds their state.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use pyo3::prelude::*;
use serde::{Deserialize, Serialize};
use theatrum::{Behaviour, Error, Fault, Handle, Init, Tick, WorldView};
use theatrum_core::value;

use crate::acts::{Act, Acting, Actor, Memory};
use crate::arrays::{Selection, numbers_of, to_bytes};
use crate::behaviour::Script;
use crate::loan;

#[derive(Clone, Serialize, Deserialize)]
pub struct Membership {
    group: Arc<str>,
    /// In the order in which the class declares them.
    state: Vec<f64>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Member {
    instance: u16,
    memory: Memory,
}

/// A member's new state, and what it is to do.
type Share = (Vec<f64>, Vec<Act>);
/// A world's address and a group.
type Key = (usize, Arc<str>);
type Shares = BTreeMap<(Handle, u16), Share>;

thread_local! {
    /// The shares that are yet to be taken in this frame. All of a world's serial parts have one thread.
    static WAITING: RefCell<BTreeMap<Key, Shares>> =
        const { RefCell::new(BTreeMap::new()) };
}

fn take_share(key: &Key, member: (Handle, u16)) -> Option<Share> {
    WAITING.with_borrow_mut(|waiting| {
        let shares = waiting.get_mut(key)?;
        let share = shares.remove(&member);
        if shares.is_empty() {
            waiting.remove(key);
        }
        share
    })
}

fn members<'a>(world: &'a WorldView, group: &str) -> Vec<((Handle, u16), &'a [f64])> {
    let all = world.objects().flat_map(|object| {
        let memberships = object.instances::<Membership>();
        memberships.map(move |(instance, member)| ((object.handle(), instance), member))
    });
    all.filter(|(_, member)| *member.group == *group)
        .map(|(key, member)| (key, &member.state[..]))
        .collect()
}

impl Member {
    fn call(
        &mut self,
        script: &Script,
        object: &mut Tick<'_>,
    ) -> Option<Vec<((Handle, u16), Share)>> {
        let (me, world) = (object.me(), object.world());
        let members = members(world, &script.signature);
        let state: Vec<f64> = members.iter().flat_map(|member| member.1).copied().collect();
        let selection = Selection::new(members.iter().map(|((handle, _), _)| *handle).collect());
        let mut actor = Acting::new(object, &mut self.memory);
        let culprit = ("group behaviour", script.name.as_str());
        let state = loan::call_for(culprit, (me, world), Some(&mut actor), |py, view| {
            let state = to_bytes(py, &state, f64::to_ne_bytes)?;
            numbers_of(&script.runner.bind(py).call1((view, selection, state))?, "state")
        })?;
        let mut state = state.into_iter();
        let mut shares: Vec<_> = (members.iter())
            .map(|(key, old)| (*key, (state.by_ref().take(old.len()).collect(), Vec::new())))
            .collect();
        for (row, act) in actor.deferred {
            shares.get_mut(row)?.1.1.push(act);
        }
        Some(shares)
    }
}

impl Behaviour for Member {
    type Settings = Script;
    const SERIAL: bool = true;

    fn init(&mut self, script: &Script, object: &mut Init<'_>) -> Result<(), Fault> {
        let state = value::read(&script.traits.state)?;
        self.instance =
            object.add_component(Membership { group: script.signature.clone(), state })?;
        Ok(())
    }

    fn tick(&mut self, script: &Script, object: &mut Tick<'_>) {
        let (me, world) = (object.me(), object.world());
        let key = (std::ptr::from_ref(world).addr(), script.signature.clone());
        let period = ((script.traits.period * world.rate()).round() as u64).max(1);
        let membership = me.instance::<Membership>(self.instance).filter(|it| it.group == key.1);
        let Some(membership) = membership.filter(|_| world.frame().is_multiple_of(period)) else {
            return;
        };
        let member = (me.handle(), self.instance);
        let share = take_share(&key, member).or_else(|| {
            let shares = self.call(script, object)?.into_iter().collect();
            WAITING.with_borrow_mut(|waiting| waiting.insert(key.clone(), shares));
            take_share(&key, member)
        });
        let Some((state, acts)) = share else { return };
        if state != membership.state
            && let Some(next) = object.write_instance::<Membership>(self.instance)
        {
            next.state = state;
        }
        let mut actor = Acting::new(object, &mut self.memory);
        if let Some(fault) = acts.into_iter().find_map(|act| Some(actor.act(act).err()?.fault())) {
            let (name, object) = (&script.name, me.name().to_owned());
            let cause = format!(
                "the group behaviour {name:?} failed for {object:?}: {}",
                fault.located_cause()
            );
            world.stop(Error::Raised { object, fault: Fault::new(cause, fault.remedy()) });
        }
    }
}
