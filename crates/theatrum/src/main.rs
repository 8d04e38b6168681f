//! The `theatrum` command.

fn main() -> std::process::ExitCode {
    theatrum::Simulation::builder().run_command_line()
}
