fn main() -> std::process::ExitCode {
    env_logger::init();
    editor::cli::main()
}
