//! `theatrum view`, and replaying a capture: a world with nothing in it but what is on the wire.

use std::path::Path;
use std::time::SystemTime;

use theatrum_core::value::{Value, json};
use theatrum_core::{Object, Pace};
use theatrum_data::{Diagnostic, Diagnostics};
use theatrum_net::capture::Capture;
use theatrum_net::dis::wire::{Playback, Udp};
use theatrum_net::dis::{Settings, USUAL_PORT};

use super::{Opened, Watch, configure, load};
use crate::cli::editing::Editor;
use crate::cli::flags::RunOptions;
use crate::cli::network::GroundOptions;
use crate::cli::session::Session;
use crate::cli::{capture, console};
use crate::loading::Source;
use crate::{Simulation, SimulationBuilder};

pub(in crate::cli) fn view(
    builder: SimulationBuilder,
    ground: &GroundOptions,
    options: &RunOptions,
    watch: &Watch<'_>,
) -> Result<Opened, Diagnostics> {
    let is_hla = options.hla.hla_adapter.is_some() || builder.hla_adapter.is_some();
    let name = if is_hla { "HLA" } else { "DIS" };
    let now = jiff::Timestamp::try_from(SystemTime::now()).unwrap_or_default();
    let mut simulation = empty_world(
        builder.set("start", json!(format!("{now:.0}"))),
        name,
        ground,
        options,
        watch,
    )?;
    if !is_hla {
        simulation.dis.listen =
            simulation.dis.listen.take().or(USUAL_PORT.to_string().parse().ok());
    }
    simulation.connect_as_asked()?;
    let pace = options.speed.unwrap_or(Pace::REAL_TIME);
    Ok(Opened::new(Session::live(Editor::watching(simulation)), pace))
}

pub(super) fn play_capture(
    builder: SimulationBuilder,
    file: &Path,
    ground: &GroundOptions,
    options: &RunOptions,
    watch: &Watch<'_>,
) -> Result<Opened, Diagnostics> {
    watch.show_recording(0, 0);
    let survey = capture::survey(file)?;
    let no_dis = || {
        Diagnostic::new("this capture holds no DIS", "`theatrum inspect` says what was left out")
    };
    let busiest = survey.busiest_exercise().ok_or_else(|| no_dis().in_file(file.display()))?;
    console::warn_once_each(&survey.notes);

    let name =
        file.file_name().unwrap_or_default().to_string_lossy().replace(char::is_control, " ");
    let exercise = options.dis.dis_exercise.unwrap_or(busiest);
    // DIS does not tell the time of day, and local noon at an equinox is light everywhere.
    let place = survey.a_place_in(exercise).filter(|_| ground.scenario.is_none());
    let noon = place.map(|place| (12.0 - place.at.lon / 15.0).round() as u8 % 24);
    let builder = noon.into_iter().fold(builder, |builder, hour| {
        builder.set("start", format!("2000-03-20T{hour:02}:00:00Z"))
    });
    let mut simulation = empty_world(builder, &name, ground, options, watch)?;
    simulation.dis.exercise = exercise;
    // The last datagram is taken in before a frame, and shown after it.
    simulation.duration = Some((survey.seconds + 2.0 * simulation.dt()).ceil());
    simulation.input_files.push(file.to_owned());
    let is_relayed = !simulation.dis.send.is_empty();
    let relay = is_relayed
        .then(|| Udp::open(&Settings { listen: None, ..simulation.dis.clone() }))
        .transpose()?;
    simulation.connect_dis_over(Playback::new(Capture::open(file)?, name, relay));
    if simulation.hla.is_wanted() {
        simulation.connect_hla()?;
    }
    let is_heard = is_relayed || simulation.hla.is_wanted();
    let usual = if options.headless && !is_heard { Pace::MAX } else { Pace::REAL_TIME };
    Ok(Opened::new(Session::live(Editor::watching(simulation)), options.speed.unwrap_or(usual)))
}

pub(super) fn empty_world(
    builder: SimulationBuilder,
    name: &str,
    ground: &GroundOptions,
    options: &RunOptions,
    watch: &Watch<'_>,
) -> Result<Simulation, Diagnostics> {
    let files: Vec<_> = ground.terrain.iter().map(|file| file.to_string_lossy()).collect();
    let terrain = if files.is_empty() {
        "terrain.engine = 'flat'".to_owned()
    } else {
        format!("terrain.files = {}", json!(files))
    };
    let text = format!("format = 1\nname = {}\n{terrain}", json!(name));
    let source = ground.scenario.as_deref().map_or(Source::Text(&text), Source::Path);
    let mut simulation = load(&configure(builder, options), source, watch)?;
    let everything = simulation.objects().map(Object::handle).collect();
    simulation.leave_to_peers(&everything);
    (simulation.duration, simulation.may_end, simulation.dis.obey) = (None, false, false);
    simulation.hla.settings.obey = false;
    Ok(simulation)
}

/// What to print about a connection when a run starts.
pub(super) fn greeting(status: &Value) -> String {
    let text = |value: &Value| value.as_str().map(str::to_owned);
    if status["protocol"] == "HLA" {
        let [api, us] = ["api", "application"].map(|key| text(&status[key]).unwrap_or_default());
        let (federation, federate) = (&status["federation"], &status["federate"]);
        return format!("HLA: federation {federation} by {api}, as {federate}, application {us}");
    }
    let destinations: Vec<String> =
        status["send"].as_array().into_iter().flatten().filter_map(text).collect();
    let words = [
        Some(format!("DIS: exercise {}", status["exercise"])),
        text(&status["capture"]).map_or_else(
            || text(&status["application"]).map(|us| format!("application {us}")),
            |file| Some(format!("playing {file}")),
        ),
        text(&status["listen"]).map(|address| format!("listening on {address}")),
        (!destinations.is_empty()).then(|| format!("sending to {}", destinations.join(" and "))),
        (status["is_gateway"] == true).then(|| "as a gateway to HLA".to_owned()),
    ];
    words.into_iter().flatten().collect::<Vec<_>>().join(", ")
}
