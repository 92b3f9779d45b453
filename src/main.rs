fn main() -> std::process::ExitCode {
    tooljury::run_cli()
}
