//! Joining a federation, and saying why that has failed.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::Duration;

use theatrum_core::Fault;
use theatrum_rti::{Api, Declaration, Failure, Membership, Rti};

use super::{Ambassador, Events, Federate, Mirror, Own};
use crate::hla::Settings;
use crate::hla::fom_files::fom_files;
use crate::hla::rpr::classes;

/// How often, and for how long each time, a roll call listens for an answer.
const ROLL_CALL: (usize, Duration) = (10, Duration::from_millis(50));
const MOST_NAMED: usize = 5;

impl Federate {
    /// Creates or joins the federation, and publishes and subscribes to all our classes.
    /// Our FOM is written into the `scratch` folder, which is not needed afterwards.
    pub fn join(
        mut rti: Box<dyn Rti>,
        settings: &Settings,
        application: (u16, u16),
        scratch: &Path,
    ) -> Result<Self, Fault> {
        let (api, name) = (rti.api(), settings.federate_name(application));
        let fom = fom_files(&settings.fom, api, scratch)?;
        let membership = Membership {
            address: settings.rti.trim().to_owned(),
            federation: settings.federation.clone(),
            federate: name.clone(),
            fom,
        };
        let explain = |failure| explain(&failure, &membership);
        rti.join(&membership).map_err(explain)?;
        let mut federate = Self {
            rti: Ambassador::new(rti),
            own: Own::default(),
            mirror: Mirror::new(settings.max_objects),
            events: Events::new(name),
            wanted: BTreeSet::new(),
        };
        // Interactions first, or the notes of the first objects would pass us by.
        federate
            .declare(true)
            .and_then(|mut missing| {
                if missing.is_empty() && settings.federate.is_some() && api != Api::Evolved {
                    federate.call_the_roll()?;
                }
                missing.extend(federate.declare(false)?);
                missing.is_empty().then_some(()).ok_or_else(|| Failure::NotInFom(listed(&missing)))
            })
            .map_err(explain)?;
        Ok(federate)
    }

    /// Declares the interaction classes, or the object classes, and gives what the FOM lacks.
    fn declare(&mut self, is_interaction: bool) -> Result<Vec<String>, Failure> {
        let mut missing = Vec::new();
        let wanted = classes().iter().filter(|class| class.is_interaction == is_interaction);
        for class in wanted.filter(|class| class.blank.is_some()) {
            let (name, members) = (&class.path, &class.members);
            let declaration = Declaration { class: class.number, is_interaction, name, members };
            match self.rti.call(|rti, _| rti.declare(&declaration)) {
                Err(Failure::NotInFom(name)) => missing.push(name),
                outcome => outcome?,
            }
        }
        Ok(missing)
    }

    /// The older APIs let names repeat, so Theatrum's federates ask each other.
    fn call_the_roll(&mut self) -> Result<(), Failure> {
        for _ in 0..ROLL_CALL.0 {
            // An RTI drops what is sent before it has learnt who subscribes.
            self.events.call_the_roll(&mut self.rti);
            std::thread::sleep(ROLL_CALL.1);
            self.listen(&|| 0.0);
            if self.events.has_namesake {
                return Err(Failure::NameTaken(String::new()));
            }
        }
        // Nothing that came has a time.
        self.events.heard.clear();
        self.mirror.forget_clocks();
        Ok(())
    }
}

fn listed(names: &[String]) -> String {
    let first = names[..names.len().min(MOST_NAMED)].join(", ");
    match names.len().saturating_sub(MOST_NAMED) {
        0 => first,
        more => format!("{first} and {more} more"),
    }
}

fn explain(
    failure: &Failure,
    Membership { address, federation, federate, .. }: &Membership,
) -> Fault {
    let place = if address.is_empty() { String::new() } else { format!(" at {address}") };
    match failure {
        Failure::NoConnection(_) => Fault::new(
            format!("the RTI{place} cannot be reached: {failure}"),
            "start it, and check --hla-rti",
        ),
        Failure::BadFom(_) => Fault::new(
            format!("the RTI cannot read the FOM: {failure}"),
            "mend the file, or leave out --hla-fom",
        ),
        Failure::NotInFom(_) => Fault::new(
            format!("the FOM of the federation {federation:?} lacks {failure}"),
            "create the federation from the RPR FOM 2.0; `theatrum hla fom` writes the part that is needed",
        ),
        Failure::NameTaken(_) => Fault::new(
            format!("the name {federate:?} is already taken in the federation {federation:?}"),
            "choose another with --hla-federate",
        ),
        Failure::Refused(_) => Fault::new(
            format!("the RTI{place} does not let us join {federation:?}: {failure}"),
            "check --hla-federation and --hla-federate, and see the RTI's log",
        ),
    }
}
