//! The binary, which is the library's `run`.

fn main() -> std::process::ExitCode {
    mcbe_agent::run()
}
