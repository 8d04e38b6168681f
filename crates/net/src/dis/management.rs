//! Simulation management: obeying an exercise's manager, and acting as one.

use theatrum_core::{Command, NetworkId, News, World};

use super::outgoing::Outbox;
use super::pdu::{Acknowledge, Addresses, ClockTime, Data, Pdu, Start, Stop, Timestamp};
use super::{Application, Settings};

const ALL: u16 = u16::MAX;
/// More requests than this in a frame get no answer, so that we add little to a flood.
const MOST_ANSWERS: usize = 64;

#[derive(Default)]
pub(super) struct Management {
    answers: Vec<Pdu>,
    /// Whether the exercise is paused, as far as it has been told or has told us.
    is_paused: bool,
    requests: u32,
}

impl Management {
    /// `is_ours` tells the numbers under which we send.
    pub fn hear(
        &mut self,
        pdu: &Pdu,
        (us, is_ours): (Application, &dyn Fn(Application) -> bool),
        settings: &Settings,
        world: &World,
        news: &mut Vec<News>,
    ) {
        let (Addresses { from, to }, request, subject) = match pdu {
            Pdu::CreateEntity(create) => (create.addresses, create.request, 1),
            Pdu::RemoveEntity(remove) => (remove.addresses, remove.request, 2),
            Pdu::Start(start) => (start.addresses, start.request, 3),
            Pdu::Stop(stop) => (stop.addresses, stop.request, 4),
            Pdu::SetData(set) => (set.addresses, set.request, 0),
            _ => return,
        };
        // Many managers write 0 where the standard has them write 65535.
        let is_any = |number| number == ALL || number == 0;
        let (is_named, is_whole) = (is_ours(Application::of(to)), is_any(to.entity));
        let is_among_all = is_any(to.application) && (is_any(to.site) || to.site == us.0);
        let command = match pdu {
            Pdu::Start(_) if is_whole && (is_named || is_among_all) => Some(Command::Resume),
            Pdu::Stop(_) if is_whole && (is_named || is_among_all) => Some(Command::Pause),
            _ if !is_named => return,
            Pdu::RemoveEntity(_) => world
                .by_network_id(to)
                .filter(|object| object.identity().is_published())
                .map(Command::remove),
            _ => None,
        };
        let (command, addresses) = (
            command.filter(|_| settings.obey),
            Addresses { from: if is_named { to } else { us.numbering(0) }, to: from },
        );
        let answer = match pdu {
            // An answer lists the datums that were set, and none are.
            Pdu::SetData(_) => Pdu::Data(Data { addresses, request, ..Data::default() }),
            _ => Pdu::Acknowledge(Acknowledge {
                addresses,
                subject,
                response: if command.is_some() { 1 } else { 2 },
                request,
            }),
        };
        self.answers.extend((self.answers.len() < MOST_ANSWERS).then_some(answer));
        if let Some(command @ (Command::Pause | Command::Resume)) = &command {
            self.is_paused = *command == Command::Pause;
        }
        news.extend(command.map(News::from));
    }

    pub fn tell(
        &mut self,
        (us, now): (Application, f64),
        settings: &Settings,
        world: &World,
        outbox: &mut Outbox,
    ) {
        self.answers.drain(..).for_each(|answer| outbox.put(&answer));
        let is_paused = world.run_control().is_paused();
        if std::mem::replace(&mut self.is_paused, is_paused) == is_paused || !settings.control {
            return;
        }
        const RECESS: u8 = 1;
        /// Go on sending, and on hearing.
        const STAY_ON_THE_AIR: u8 = 0b110;
        self.requests = self.requests.wrapping_add(1);
        let addresses = Addresses {
            from: us.numbering(0),
            to: NetworkId { site: ALL, application: ALL, entity: ALL },
        };
        let (real_time, request) = (clock_time(now), self.requests);
        outbox.put(&if is_paused {
            Pdu::Stop(Stop {
                addresses,
                real_time,
                reason: RECESS,
                frozen_behaviour: STAY_ON_THE_AIR,
                request,
            })
        } else {
            let simulated_time =
                clock_time(world.start().as_duration().as_secs_f64() + world.time());
            Pdu::Start(Start { addresses, real_time, simulated_time, request })
        });
    }
}

fn clock_time(since_1970: f64) -> ClockTime {
    ClockTime {
        hours: (since_1970 / 3600.0).floor() as i32 as u32,
        past_the_hour: Timestamp::at(since_1970).0,
    }
}
