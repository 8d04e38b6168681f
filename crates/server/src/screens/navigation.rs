//! The commands that go from one screen to another, and their OpenAPI schemas.

use axum::http::StatusCode;
use serde::Deserialize;
use theatrum_core::Fault;
use theatrum_core::value::{Value, json};
use theatrum_net::dis::Address;
use tokio::sync::oneshot;

use super::Screen;
use crate::command_schema::{command, typed};
use crate::failure::Failure;
use crate::site::Hall;

/// A command to the application, and not to a run.
#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Navigation {
    /// Opens something, in place of whatever is open.
    Load(Load),
    /// Goes to the main menu.
    Leave,
    /// Ends the program.
    Quit,
    /// Runs an entry that a host program has added.
    Call {
        /// Its label.
        name: String,
    },
}

/// What to open, and how.
#[derive(Deserialize)]
pub struct Load {
    /// A path within the working folder, or an archive's address.
    pub file: Option<String>,
    /// The command that it stands for.
    #[serde(default)]
    pub mode: Mode,
    /// The exercise to join.
    pub dis: Option<Exercise>,
    /// Whether it starts paused, unless it has a connection open.
    #[serde(default)]
    pub paused: bool,
}

/// One of the commands that have a viewer.
#[derive(Clone, Copy, Default, Deserialize, PartialEq)]
#[serde(rename_all = "kebab-case")]
pub enum Mode {
    /// `theatrum run`.
    #[default]
    Run,
    /// `theatrum edit`.
    Edit,
    /// `theatrum replay`.
    Replay,
    /// `theatrum view`.
    View,
}

/// Each key stands for the `--dis-` flag of its name.
#[derive(Deserialize)]
pub struct Exercise {
    /// Where to hear.
    pub listen: Option<Address>,
    /// Where to send.
    pub send: Option<Address>,
    /// From 1 to 255.
    pub exercise: Option<u8>,
}

/// A command that waits for the program.
pub struct Request {
    /// What is asked.
    pub navigation: Navigation,
    /// To be sent once it has been done.
    pub reply: Reply,
}

/// The answer that a client waits for.
pub struct Reply(oneshot::Sender<Result<u64, Fault>>);

impl Reply {
    /// Gives the frame of whatever is open now, or the refusal.
    pub fn send(self, outcome: Result<u64, Fault>) {
        drop(self.0.send(outcome));
    }
}

impl Navigation {
    /// The values of `command` that stand for these.
    pub(crate) const NAMES: [&str; 4] = ["load", "leave", "quit", "call"];

    /// Refuses what is wrong in any folder.
    pub(crate) fn check(&self) -> Result<(), Fault> {
        let Self::Load(Load { file, mode, dis, .. }) = self else { return Ok(()) };
        if file.is_none() && matches!(mode, Mode::Run | Mode::Replay) {
            let remedy = "give a file in the working folder, or a path such as sim:scenarios.demo";
            return Err(Fault::missing("file", remedy));
        }
        let fault = match dis {
            Some(Exercise { exercise: Some(0), .. }) => {
                Fault::new("there is no exercise 0", "give one from 1 to 255").under("exercise")
            }
            Some(Exercise { listen: Some(_), .. }) if *mode == Mode::Replay => {
                Fault::new("a replay hears only its file", "leave out `listen`").under("listen")
            }
            Some(Exercise { listen: None, send: None, .. }) if *mode != Mode::Replay => {
                Fault::new("no address is given", "give one to listen on, to send to, or both")
            }
            _ => return Ok(()),
        };
        Err(fault.under("dis"))
    }

    pub(crate) fn schemas() -> Vec<Value> {
        let text = |description| typed(json!("string"), description);
        let load = json!({
            "file": text("A path within the working folder, or in an archive."),
            "mode": { "type": "string", "enum": ["run", "edit", "replay", "view"], "default": "run" },
            "paused": typed(json!("boolean"), "Whether it starts paused, unless it has a connection open."),
            "dis": { "type": "object", "additionalProperties": false, "properties": {
                "listen": text("ADDRESS:PORT"),
                "send": text("ADDRESS:PORT"),
                "exercise": { "type": "integer", "minimum": 1, "maximum": 255 },
            }},
        });
        vec![
            command("load", &[], load),
            command("leave", &[], json!({})),
            command("quit", &[], json!({})),
            command(
                "call",
                &["name"],
                json!({ "name": text("The label of a host program's entry.") }),
            ),
        ]
    }
}

/// Hands a command to the program, and waits until it is done.
pub(crate) async fn navigate(hall: &Hall, navigation: Navigation) -> Result<u64, Failure> {
    let unavailable = |cause, remedy| Failure::new(StatusCode::SERVICE_UNAVAILABLE, cause, remedy);
    let ends = matches!(navigation, Navigation::Leave | Navigation::Quit);
    // Two viewers may choose at once, and the second must not throw the first one's run away.
    if !ends && hall.state.borrow().screen == Screen::Loading {
        let remedy = "wait for it, or cancel it with `leave`";
        return Err(Failure::new(StatusCode::CONFLICT, "something is being loaded", remedy));
    }
    let (reply, answer) = oneshot::channel();
    let sent = hall.requests.try_send(Request { navigation, reply: Reply(reply) });
    sent.map_err(|_| unavailable("too many requests are waiting", "try again shortly"))?;
    hall.state.send_if_modified(|state| {
        let cancels = ends && state.screen == Screen::Loading;
        state.is_cancelled |= cancels;
        cancels
    });
    let outcome = answer.await.map_err(|_| unavailable("Theatrum has ended", "start it again"))?;
    outcome.map_err(|fault| Failure::of(StatusCode::BAD_REQUEST, &fault))
}
