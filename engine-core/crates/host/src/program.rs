//! The outermost part of a program with a window, which may have been started with no terminal to report to.

use std::fmt::Display;
use std::io::Write;
use std::panic::{self, AssertUnwindSafe};
use std::process::ExitCode;

use engine_base::console;
use engine_base::panic::panic_message;

/// Runs the body of a program's `main`, and sees that the user learns of an error or a panic.
///
/// An error goes to standard error after the program's `name`, and gives the exit code 2. On Windows, a program that has
/// `#![windows_subsystem = "windows"]` opens no console. This sends its output to the terminal that started it, and
/// after a double click shows the failure in a dialog.
pub fn run_main<E: Display>(name: &str, main: impl FnOnce() -> Result<(), E>) -> ExitCode {
    console::attach_to_parent();
    match panic::catch_unwind(AssertUnwindSafe(main)) {
        Ok(Ok(())) => ExitCode::SUCCESS,
        Ok(Err(error)) => {
            // If standard error is closed, there is nowhere left to say so.
            writeln!(std::io::stderr(), "{name}: {error:#}").ok();
            console::show_if_no_error_output(&format!("{error:#}"));
            ExitCode::from(2)
        }
        Err(payload) => {
            let cause = panic_message(&*payload);
            console::show_if_no_error_output(&format!("The program has a fault, and had to stop: {cause}"));
            panic::resume_unwind(payload)
        }
    }
}
