//! The `disprove` command.

fn main() -> std::process::ExitCode {
    disprove::run()
}
