//! Telling the script that gave `--host` what the invite is.

use editor_app::program;
use engine_core::host::{Launch, Session};

pub struct InvitePrinter {
    is_owed: bool,
}

impl InvitePrinter {
    pub fn new(launch: &Launch) -> Self {
        Self { is_owed: launch.host.is_some() }
    }

    /// Prints the invite, the first time that there is one.
    pub fn update(&mut self, session: &Session) {
        if self.is_owed
            && let Some(invite) = session.invite()
        {
            self.is_owed = false;
            if let Err(error) = program::print(|out| writeln!(out, "{}", serde_json::json!({ "invite": invite }))) {
                program::say(format_args!("map-scene: {error}"));
            }
        }
    }
}
