//! The answer to "why can't I see it?".

use theatrum_core::value::{Value, json};

use super::pdu::{Pdu, pdu_name};
use super::rejection::Rejection;
use super::tally::{Source, Tally};
use super::{Application, DisConnection, Gate, Participant, Settings};

const MOST_LISTED: usize = 256;
/// Seconds within which any simulator that is running has been heard.
const PATIENCE: f64 = 6.0;

pub(crate) fn tenths(number: f64) -> f64 {
    (number * 10.0).round() / 10.0
}

impl Tally {
    pub(super) fn describe_rejections(&self, settings: &Settings) -> Vec<Value> {
        let describe = |(rejection, (count, address)): (&Rejection, &(u64, _))| {
            let (cause, explanation) = rejection.words_for(settings);
            json!({ "cause": cause, "count": count, "explanation": explanation, "address": address })
        };
        self.rejections.iter().map(describe).collect()
    }

    fn describe_types(&self) -> Vec<Value> {
        let seen = (0..=u8::MAX)
            .zip(self.types.iter())
            .filter(|(_, [received, sent])| received.total + sent.total > 0);
        let describe = |(number, [received, sent]): (u8, &[super::tally::Count; 2])| {
            json!({
                "type": number, "name": pdu_name(number), "skipped": !Pdu::is_read(number),
                "received": received.total, "rate": tenths(received.rate),
                "sent": sent.total, "sent_rate": tenths(sent.rate),
            })
        };
        seen.map(describe).collect()
    }
}

impl Participant {
    /// Adds to a protocol's own `status` and `hints` what all protocols have.
    pub fn describe(&self, mut status: Value, mut hints: Vec<String>) -> Value {
        let (tally, roll) = (&self.tally, &self.intake.roll);
        let mut senders: Vec<_> = tally.senders.iter().collect();
        senders.sort_by_key(|(_, sender)| std::cmp::Reverse(sender.source.pdus.total));
        senders.truncate(MOST_LISTED);
        senders.sort_by_key(|(application, _)| **application);
        let senders = senders.into_iter().map(|(application, sender)| {
            let source = &sender.source;
            let mut row = json!({
                "application": application, "rate": tenths(source.pdus.rate), "objects": roll.shown(Some(*application)),
                "silent_for": self.silence(source), "is_theatrum": sender.is_theatrum,
            });
            if self.settings.is_hla {
                row["updates"] = source.pdus.total.into();
            } else {
                (row["address"], row["version"]) = (json!(source.address), sender.version.into());
                row["pdus"] = source.pdus.total.into();
            }
            row
        });
        let serious = tally.rejections.iter().filter(|(rejection, _)| !rejection.is_ordinary());
        hints.extend(serious.map(|(rejection, (count, _))| {
            let (cause, explanation) = rejection.words_for(&self.settings);
            format!("{count} dropped as {cause}. {explanation}")
        }));
        hints.extend(self.sharing.iter().flat_map(|sharing| sharing.hint()));
        let common = [
            ("application", json!(self.application)),
            ("heights", json!(self.settings.heights)),
            (
                "objects",
                json!({ "remote": roll.shown(None), "published": self.publisher.published() }),
            ),
            ("is_gateway", self.gate.as_ref().is_some_and(Gate::has_open_opposite).into()),
            ("senders", senders.collect()),
            ("rejections", tally.describe_rejections(&self.settings).into()),
            ("sharing", json!(self.sharing.as_ref().map(|sharing| sharing.describe()))),
            ("hints", hints.into()),
        ];
        common.into_iter().for_each(|(key, value)| status[key] = value);
        status
    }

    fn silence(&self, source: &Source) -> f64 {
        tenths((self.now - source.heard).max(0.0))
    }
}

impl DisConnection {
    pub(super) fn describe(&self) -> Value {
        let (Participant { settings, tally, .. }, ends) = (&self.us, self.wire.ends());
        let exercises = tally.other_exercises.iter().map(|(exercise, source)| {
            json!({ "exercise": exercise, "pdus": source.pdus.total, "address": source.address, "silent_for": self.us.silence(source) })
        });
        let status = json!({
            "protocol": "DIS", "listen": ends.listen, "send": ends.send, "capture": ends.capture,
            "exercise": settings.exercise, "version": settings.version,
            "datagrams": { "received": tally.datagrams[0], "sent": tally.datagrams[1] },
            "types": tally.describe_types(),
            "other_exercises": exercises.collect::<Value>(),
        });
        self.us.describe(status, self.hints())
    }

    fn hints(&self) -> Vec<String> {
        let (tally, ends, mut hints) = (&self.us.tally, self.wire.ends(), Vec::new());
        let has_waited = self.us.has_been_open_for(PATIENCE);
        if let Some(address) = ends.listen.filter(|_| has_waited && tally.datagrams[0] == 0) {
            let ip = address.ip();
            hints.push(format!(
                "Nothing has arrived at {address}. Check the other simulator's address and port, and this machine's firewall.{}",
                if ip.is_unspecified() || ip.is_multicast() || ip.is_loopback() { "" } else { " To hear broadcasts, listen on 0.0.0.0." }
            ));
        }
        if ends.listen.is_none() && ends.capture.is_none() {
            hints.push("This engine only sends. To hear others, add --dis-listen.".into());
        } else if ends.send.is_empty() && ends.capture.is_none() && self.us.has_own_objects {
            hints.push("This engine only listens. For others to see it, add --dis-send.".into());
        }
        hints.extend(self.wrong_exercise());
        let has_objects =
            |application: &Application| self.us.intake.roll.shown(Some(*application)) > 0;
        let received = |number: usize| tally.types[number][0].total;
        if has_waited && !tally.senders.is_empty() && received(1) + received(33) + received(41) == 0
        {
            hints.push("This exercise is heard, but has told of no object. Check that the other simulator publishes its entities.".into());
        }
        let silent = tally.senders.iter().filter(|(application, sender)| {
            self.us.now - sender.source.heard > 2.0 * PATIENCE
                && has_objects(application)
                && ends.capture.is_none()
        });
        hints.extend(silent.take(3).map(|(application, _)| {
            format!("{application} has gone silent, and its objects will time out.")
        }));
        hints
    }

    /// What to say if only other exercises are heard.
    pub(super) fn wrong_exercise(&self) -> Option<String> {
        let is_ours_silent = || self.us.tally.types.iter().all(|[received, _]| received.total == 0);
        let others = Some(&self.us.tally.other_exercises)
            .filter(|others| !others.is_empty() && is_ours_silent())?;
        let others = others.iter();
        let (busiest, _) = others.max_by_key(|(_, source)| source.pdus.total)?;
        let ours = self.us.settings.exercise;
        Some(format!(
            "Exercise {busiest} is heard, and not exercise {ours}. To join it, add --dis-exercise {busiest}."
        ))
    }
}
