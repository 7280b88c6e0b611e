//! What the three programs have in common at the command line.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Arg, ArgMatches, Command, Parser, value_parser};
use clap_complete::Shell;
use engine_base::console;

use crate::man_pages;

/// The exit code of a program that could not do its job.
const FAILED: u8 = 2;
const COMPLETIONS: &str = "completions";
const MAN_PAGES: &str = "man-pages";

/// Starts logging, and reads the arguments. It exits where they are wrong, or ask for help, the version, completions
/// or man pages.
///
/// `log_filter` is what is logged unless `RUST_LOG` says otherwise.
pub fn start<A: Parser>(log_filter: &str) -> A {
    try_start(log_filter).unwrap_or_else(|error| error.exit())
}

/// [`start`] for a program with a window, which shows wrong arguments in a dialog if it has no standard error.
pub fn start_windowed<A: Parser>(log_filter: &str) -> A {
    try_start(log_filter).unwrap_or_else(|error| {
        if error.use_stderr() {
            console::show_if_no_error_output(&error.to_string());
        }
        error.exit()
    })
}

fn try_start<A: Parser>(log_filter: &str) -> Result<A, clap::Error> {
    // These two log an error for each graphics backend that fails, even if the next one works.
    let log_filter = format!("{log_filter},wgpu_hal=off,eframe::native::run=off");
    env_logger::init_from_env(env_logger::Env::new().default_filter_or(log_filter));
    let completions = Arg::new(COMPLETIONS).long(COMPLETIONS).value_name("SHELL").value_parser(value_parser!(Shell));
    let man_pages = Arg::new(MAN_PAGES).long(MAN_PAGES).value_name("DIR").value_parser(value_parser!(PathBuf));
    let mut command = A::command()
        .arg(completions.exclusive(true).help("Print a script of completions for a shell"))
        .arg(man_pages.exclusive(true).help("Write the program's man pages into a folder"));
    // These two need no subcommand. Wrong arguments are reported when they are read in earnest, below.
    if let Ok(matches) = command.clone().subcommand_required(false).try_get_matches()
        && let Some(result) = document(&matches, &mut command)
    {
        result.map_err(|error| command.error(clap::error::ErrorKind::Io, error))?;
        std::process::exit(0);
    }
    let matches = command.try_get_matches_from_mut(std::env::args_os());
    matches.and_then(|matches| A::from_arg_matches(&matches).map_err(|error| error.format(&mut command)))
}

/// Gives the completions or the man pages, if the arguments ask for either.
fn document(matches: &ArgMatches, command: &mut Command) -> Option<io::Result<()>> {
    if let Some(&shell) = matches.get_one::<Shell>(COMPLETIONS) {
        let script = completions_for(shell, command);
        return Some(print(|out| out.write_all(script.as_bytes())));
    }
    let folder = matches.get_one::<PathBuf>(MAN_PAGES)?;
    let failed = |error| io::Error::other(format!("cannot write the man pages into {}: {error}", folder.display()));
    Some(man_pages::write(command, folder).map_err(failed))
}

fn completions_for(shell: Shell, command: &mut Command) -> String {
    let name = command.get_name().to_owned();
    // The script does not go straight to standard output, since the generator panics on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, command, &name, &mut script);
    // For bash it spells the hyphen of a program's name in two ways, so that no subcommand's options would be found.
    String::from_utf8_lossy(&script).replace(&name.replace('-', "__subcmd__"), &name.replace('-', "__"))
}

/// Reports why a program has failed, and returns the code to exit with.
pub fn fail(program: &str, error: impl Display) -> ExitCode {
    say(format_args!("{program}: {error:#}"));
    ExitCode::from(FAILED)
}

/// Writes a message to standard error. If that is closed, there is nowhere left to say so.
pub fn say(message: impl Display) {
    writeln!(io::stderr(), "{message}").ok();
}

/// Writes a result to standard output. A reader that stops early, as `head` does, is no failure.
pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut out = io::BufWriter::new(io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result.map_err(|error| io::Error::new(error.kind(), format!("cannot write the result: {error}"))),
    }
}
