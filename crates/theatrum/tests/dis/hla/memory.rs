//! An RTI in memory, on the ether's clock.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread::JoinHandle;
use std::time::Duration;

use theatrum::Simulation;
use theatrum_net::hla::rpr::classes;
use theatrum_net::hla::rti::{
    Api, Callback, Declaration, Failure, Instance, Membership, Rti, Value,
};
use theatrum_net::hla::{Courier, Delivery, Dispatch, Federate, Settings};

use crate::ether::Ether;

#[derive(Clone)]
pub struct Federation {
    pub ether: Ether,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
pub struct State {
    /// Each service that has been called, with its class and its members: `update Human Spatial`.
    pub calls: Vec<String>,
    pub is_down: bool,
    /// No call returns while this is so.
    pub is_hung: bool,
    pub refuses_updates: bool,
    /// The classes that its FOM lacks.
    pub lacks: Vec<&'static str>,
    /// What the last to join would have created it from.
    pub fom: Vec<PathBuf>,
    members: BTreeMap<u64, Member>,
    /// Each one's owner and class.
    objects: BTreeMap<Instance, (u64, usize)>,
    last_number: u64,
}

#[derive(Default)]
struct Member {
    name: String,
    classes: BTreeSet<usize>,
    callbacks: VecDeque<Callback>,
}

pub struct Ambassador {
    federation: Federation,
    api: Api,
    number: u64,
}

impl Federation {
    pub fn new() -> Self {
        Self { ether: Ether::new(), state: Arc::default() }
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(|poison| poison.into_inner())
    }

    pub fn ambassador(&self, api: Api) -> Ambassador {
        Ambassador { federation: self.clone(), api, number: 0 }
    }

    /// The federate does all that it can in each frame, so that tests repeat.
    pub fn join(&self, mut simulation: Simulation) -> Simulation {
        let ((errands, inbox), (outbox, deliveries)) = (channel::<Option<Dispatch>>(), channel());
        let (rti, ether, application) =
            (self.ambassador(Api::Evolved), self.ether.clone(), simulation.dis_app());
        let thread = std::thread::spawn(move || {
            let scratch = tempfile::tempdir().unwrap();
            let mut federate =
                Federate::join(Box::new(rti), &Settings::default(), application, scratch.path())
                    .unwrap();
            for errand in inbox {
                let (now, mut delivery) = (ether.state().now, Delivery::default());
                if let Some(dispatch) = errand {
                    federate.tell(dispatch);
                } else {
                    while federate.listen(&|| now) {}
                    federate.deliver(now, &mut delivery);
                }
                outbox.send(delivery).unwrap();
            }
        });
        let mut courier =
            InStep { ether: self.ether.clone(), errands, deliveries, thread: Some(thread) };
        courier.collect();
        simulation.connect_hla_over(courier);
        simulation
    }

    pub fn take_calls(&self) -> Vec<String> {
        std::mem::take(&mut self.state().calls)
    }

    /// The classes of the objects that are registered, in order.
    pub fn objects(&self) -> Vec<&'static str> {
        let mut names =
            Vec::from_iter(self.state().objects.values().map(|(_, class)| classes()[*class].name));
        names.sort_unstable();
        names
    }
}

struct InStep {
    ether: Ether,
    errands: Sender<Option<Dispatch>>,
    deliveries: Receiver<Delivery>,
    thread: Option<JoinHandle<()>>,
}

impl Courier for InStep {
    fn api(&self) -> Api {
        Api::Evolved
    }

    fn now(&self) -> f64 {
        self.ether.state().now
    }

    fn post(&mut self, dispatch: Dispatch) {
        if self.errands.send(Some(dispatch)).is_ok() {
            drop(self.deliveries.recv());
        }
    }

    fn collect(&mut self) -> Delivery {
        self.errands.send(None).unwrap();
        self.deliveries.recv().unwrap()
    }
}

impl Drop for InStep {
    fn drop(&mut self) {
        self.errands = channel().0;
        drop(self.thread.take().map(JoinHandle::join));
    }
}

impl State {
    fn tell_others(&mut self, sender: u64, class: usize, callback: &Callback) {
        let others = self.members.iter_mut().filter(|(number, _)| **number != sender);
        for (_, member) in others.filter(|(_, member)| member.classes.contains(&class)) {
            member.callbacks.push_back(callback.clone());
        }
    }

    fn log(&mut self, service: &str, class: usize, values: &[Value]) {
        let class = &classes()[class];
        let members = values.iter().map(|(place, _)| class.members[*place]);
        self.calls.push(Vec::from_iter([service, class.name].into_iter().chain(members)).join(" "));
    }

    fn class_of_own(&self, owner: u64, object: Instance) -> usize {
        let (actual, class) = self.objects[&object];
        assert_eq!(actual, owner, "only its owner updates or deletes an object");
        class
    }
}

fn discovery(object: Instance, class: usize) -> Callback {
    Callback::Discover { object, class, name: format!("Object{}", object.0) }
}

impl Ambassador {
    fn reach(&self) -> Result<MutexGuard<'_, State>, Failure> {
        while self.federation.state().is_hung {
            std::thread::sleep(Duration::from_millis(5));
        }
        Some(self.federation.state())
            .filter(|state| !state.is_down)
            .ok_or(Failure::NoConnection("no route".into()))
    }
}

impl Rti for Ambassador {
    fn api(&self) -> Api {
        self.api
    }

    fn join(&mut self, membership: &Membership) -> Result<(), Failure> {
        let (mut state, name) = (self.reach()?, membership.federate.clone());
        assert!(membership.fom.iter().all(|file| file.is_file()));
        state.fom.clone_from(&membership.fom);
        if self.api == Api::Evolved && state.members.values().any(|member| member.name == name) {
            return Err(Failure::NameTaken(name));
        }
        state.last_number += 1;
        let number = state.last_number;
        state.members.insert(number, Member { name, ..Member::default() });
        drop(state);
        self.number = number;
        Ok(())
    }

    fn resign(&mut self) {
        let Ok(mut state) = self.reach() else { return };
        let own: Vec<_> =
            state.objects.extract_if(.., |_, (owner, _)| *owner == self.number).collect();
        for (object, (_, class)) in own {
            state.tell_others(self.number, class, &Callback::Remove { object });
        }
        state.members.remove(&self.number);
        state.calls.push("resign".into());
    }

    fn declare(&mut self, declaration: &Declaration<'_>) -> Result<(), Failure> {
        let State { lacks, members, objects, .. } = &mut *self.reach()?;
        if lacks.contains(&declaration.name) {
            return Err(Failure::NotInFom(declaration.name.into()));
        }
        let member = members.get_mut(&self.number).unwrap();
        member.classes.insert(declaration.class);
        let known = objects.iter().filter(|(_, (_, class))| *class == declaration.class);
        member.callbacks.extend(known.map(|(object, (_, class))| discovery(*object, *class)));
        Ok(())
    }

    fn register(&mut self, class: usize) -> Result<(Instance, String), Failure> {
        let mut state = self.reach()?;
        assert!(state.members[&self.number].classes.contains(&class), "it is not published");
        state.last_number += 1;
        let object = Instance(state.last_number);
        state.objects.insert(object, (self.number, class));
        state.tell_others(self.number, class, &discovery(object, class));
        state.log("register", class, &[]);
        Ok((object, format!("Object{}", object.0)))
    }

    fn update(&mut self, object: Instance, values: &[Value], tag: &str) -> Result<(), Failure> {
        let mut state = self.reach()?;
        if state.refuses_updates {
            return Err(Failure::Refused("a save is in progress".into()));
        }
        let class = state.class_of_own(self.number, object);
        state.tell_others(
            self.number,
            class,
            &Callback::Reflect { object, values: values.into(), tag: tag.into() },
        );
        state.log("update", class, values);
        Ok(())
    }

    fn delete(&mut self, object: Instance) -> Result<(), Failure> {
        let mut state = self.reach()?;
        let class = state.class_of_own(self.number, object);
        state.objects.remove(&object);
        state.tell_others(self.number, class, &Callback::Remove { object });
        state.log("delete", class, &[]);
        Ok(())
    }

    fn request(&mut self, object: Instance) -> Result<(), Failure> {
        let mut state = self.reach()?;
        let (owner, class) =
            *state.objects.get(&object).ok_or(Failure::Refused("unknown".into()))?;
        let members = (0..classes()[class].members.len()).collect();
        state
            .members
            .get_mut(&owner)
            .unwrap()
            .callbacks
            .push_back(Callback::Provide { object, members });
        state.log("request", class, &[]);
        Ok(())
    }

    fn send(&mut self, class: usize, values: &[Value], tag: &str) -> Result<(), Failure> {
        let mut state = self.reach()?;
        state.tell_others(
            self.number,
            class,
            &Callback::Receive { class, values: values.into(), tag: tag.into() },
        );
        state.log("send", class, &[]);
        Ok(())
    }

    fn next_callback(&mut self) -> Result<Option<Callback>, Failure> {
        Ok(self.reach()?.members.get_mut(&self.number).unwrap().callbacks.pop_front())
    }
}
