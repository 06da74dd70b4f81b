fn main() -> std::process::ExitCode {
    mcbe_agent::run()
}
