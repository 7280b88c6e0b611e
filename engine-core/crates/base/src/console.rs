//! The console of a program that has a window.
//!
//! Windows gives such a program no console, so what it prints is lost, and each console program that it starts opens
//! one. Other systems make no such difference, and there these functions do nothing.

use std::process::Command;

/// Sends this program's output to the terminal that started it, if one did.
pub fn attach_to_parent() {
    // Attaching could take the place of a file or a pipe that was given for either stream.
    #[cfg(windows)]
    if is_missing(&std::io::stdout()) && is_missing(&std::io::stderr()) {
        // This fails after a double click, where there is no terminal.
        winsafe::AttachConsole(winsafe::PidParent::Parent).ok();
    }
}

/// Whether standard error leads anywhere.
pub fn has_error_output() -> bool {
    cfg_select! {
        windows => { !is_missing(&std::io::stderr()) }
        _ => { true }
    }
}

/// Shows a failure in a dialog and waits for that to be closed, unless standard error can carry it.
#[cfg_attr(not(windows), expect(unused_variables))]
pub fn show_if_no_error_output(message: &str) {
    #[cfg(windows)]
    if !has_error_output() {
        use winsafe::prelude::Handle;
        use winsafe::{HWND, co::MB};

        // A packaged level has a name of its own, which is the one that its player knows.
        let program = std::env::current_exe().unwrap_or_default();
        let title = program.file_stem().unwrap_or_default().to_string_lossy();
        // If this fails too, there is nowhere left to say so.
        HWND::NULL.MessageBox(message, &title, MB::ICONERROR | MB::SETFOREGROUND).ok();
    }
}

/// Keeps a child process from opening a console of its own. It still shares ours, if we have one.
#[cfg_attr(not(windows), expect(unused_variables))]
pub fn hide_for(command: &mut Command) {
    #[cfg(windows)]
    if std::fs::File::options().write(true).open("CONOUT$").is_err() {
        const CREATE_NO_WINDOW: u32 = 0x0800_0000;
        std::os::windows::process::CommandExt::creation_flags(command, CREATE_NO_WINDOW);
    }
}

#[cfg(windows)]
fn is_missing(stream: &impl std::os::windows::io::AsRawHandle) -> bool {
    stream.as_raw_handle().is_null()
}
