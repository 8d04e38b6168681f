//! Taking a session from its start to its end, through restarts and rewinds.

use theatrum_core::{Command, Pace};
use theatrum_data::{Diagnostic, Diagnostics};
use theatrum_record::acmi::TemporaryRecording;
use theatrum_record::{Summary, rounded};
use theatrum_server::Server;

use super::lobby::Lobby;
use super::main_loop::{self, Length, MainLoop};
use super::outputs::Outputs;
use super::watching;
use crate::cli::console;
use crate::cli::flags::RunOptions;
use crate::cli::profile::Stopwatch;
use crate::cli::session::{Departure, Session};

/// A session that is loaded, and has yet to run.
pub(in crate::cli) struct Opened {
    pub(super) session: Session,
    pub(super) pace: Pace,
    /// The file that a replay plays, if it was made for it.
    pub(super) converted: Option<TemporaryRecording>,
}

impl Opened {
    pub(super) fn new(session: Session, pace: Pace) -> Self {
        Self { session, pace, converted: None }
    }
}

/// Runs a session to its end, with its viewer and its outputs. `on_start` is given its frame once
/// nothing more can keep it from running.
pub(super) fn conduct(
    Opened { session, pace, converted: _kept }: &mut Opened,
    options: &RunOptions,
    lobby: &Lobby,
    on_start: impl FnOnce(u64),
) -> Result<(), Diagnostics> {
    let has_end = session.playback().is_some() || !matches!(length(session, options), Length::Open);
    let simulation = &mut session.editor.simulation;
    if options.headless && *pace == Pace::MAX && !has_end && !simulation.may_end {
        let remedy = "add --duration SECONDS, or give the scenario a `duration`";
        return Err(Diagnostic::new("nothing would end this run", remedy).into());
    }
    simulation.apply(Command::Speed { factor: *pace })?;

    // Outputs come last: nothing is replaced until all else is known to be good.
    let outputs = Outputs::open(&options.outputs, &simulation.input_files)?;
    let mut server = (lobby.site.as_ref()).map(|site| {
        Server::start(site, simulation, simulation.visual_radius(), &simulation.folder)
    });
    on_start(simulation.frame());
    simulation.network_status().iter().for_each(|status| console::note(watching::greeting(status)));
    session.editor.protect(options.outputs.files().cloned());
    if server.is_some() {
        session.serve((options.viewer.rewind_memory as usize).saturating_mul(1 << 20));
    }

    let outcome = run_and_rerun(session, server.as_mut(), outputs, options, lobby);
    // Before the farewell, which a second Ctrl-C may cut short.
    if let Err(error) = lobby.close_editor(&mut session.editor) {
        lobby.tell(format!("warning: your unsaved changes are lost: {error}"));
        session.editor.close();
    }
    if let Some(server) = server {
        server.finish(session);
    }
    outcome
}

fn length(session: &Session, options: &RunOptions) -> Length {
    let simulation = &session.editor.simulation;
    let duration = options.duration.or(simulation.duration());
    duration.map_or(Length::Open, |seconds| Length::Frames(simulation.frames_in(seconds)))
}

fn run_and_rerun(
    session: &mut Session,
    mut server: Option<&mut Server>,
    mut outputs: Outputs,
    options: &RunOptions,
    lobby: &Lobby,
) -> Result<(), Diagnostics> {
    let uses_standard_output = outputs.uses_standard_output();
    let (mut end, mut first_frame) = (length(session, options), session.editor.simulation.frame());
    let (mut is_writing, mut has_lingered) = (options.outputs.files().next().is_some(), false);
    let stopwatch = Stopwatch::new(options.profile);
    loop {
        let main_loop = MainLoop::new(session, server.as_deref_mut(), outputs, lobby, &stopwatch);
        if let Some(summary) = main_loop.run(&mut end)? {
            let is_replay = session.playback().is_some();
            // A replay may reach its end many times.
            if !(is_replay && has_lingered) {
                let line = last_words(session, &summary, (first_frame, end));
                for text in std::iter::once(line).chain(stopwatch.tables()) {
                    if uses_standard_output { console::note(text) } else { console::result(text) }
                }
            }
            is_writing = false;
            let stays = |server: &&mut Server| {
                let is_wanted = options.duration.is_none() && (is_replay || server.is_watched());
                let editor = &session.editor;
                !lobby.ends_the_run() && (is_wanted || editor.is_for_editing || editor.is_unsaved())
            };
            let Some(server) = server.as_deref_mut().filter(stays) else { return Ok(()) };
            if !(std::mem::replace(&mut has_lingered, true) && is_replay) {
                let reason = if session.editor.is_unsaved() {
                    ", and there are unsaved changes"
                } else {
                    ""
                };
                let what = if is_replay { "replay" } else { "run" };
                console::note(format_args!(
                    "The {what} has ended{reason}. The viewer stays open until Ctrl-C."
                ));
            }
            main_loop::linger(session, server, lobby)?;
        }
        outputs = match session.departure.take() {
            Some(Departure::Rewound(_)) => {
                session.bookmarks.repeat();
                Outputs::sequel(&options.outputs)
            }
            Some(Departure::Sought) => {
                if std::mem::take(&mut is_writing) {
                    console::note(
                        "The outputs end here, since the replay has gone to another time.",
                    );
                }
                Outputs::default()
            }
            None if std::mem::take(&mut session.editor.has_restarted) => {
                (end, first_frame) = (length(session, options), 0);
                Outputs::reopen(&options.outputs, &session.editor.simulation.input_files)?
            }
            None => return Ok(()),
        };
    }
}

fn last_words(session: &Session, summary: &Summary, (first_frame, end): (u64, Length)) -> String {
    let simulation = &session.editor.simulation;
    let frames = summary.frames.saturating_sub(first_frame);
    let seconds = |frames: u64| rounded(frames as f64 / simulation.rate(), 6);
    let since =
        if first_frame > 0 { format!(" from {} s", seconds(first_frame)) } else { String::new() };
    let extent = format!(
        "{} s{since} in {frames} frames, with {} objects at the end.",
        seconds(frames),
        summary.objects
    );
    let verb = match simulation.ending() {
        _ if session.playback().is_some() => return format!("Played {extent}"),
        Some(reason) => format!("Ended: {}. Simulated", reason.replace(char::is_control, " ")),
        None if matches!(end, Length::Until(last) if last <= summary.frames) => "Simulated".into(),
        None => "Stopped after".into(),
    };
    format!("{verb} {extent} State hash {}.", summary.state_hash)
}
