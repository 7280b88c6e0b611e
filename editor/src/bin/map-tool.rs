fn main() -> std::process::ExitCode {
    // wgpu_hal logs an error for each backend that it tries and does not need.
    env_logger::init_from_env(env_logger::Env::new().default_filter_or("error,wgpu_hal=off"));
    editor::cli::main()
}
