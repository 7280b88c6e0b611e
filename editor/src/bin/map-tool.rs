fn main() -> std::process::ExitCode {
    editor::cli::main()
}
