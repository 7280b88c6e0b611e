//! What a game's menus can see and ask for.

use std::net::SocketAddr;

use engine_net::{JoinProgress, Party, usual_name};
use engine_runtime::PlayerId;

use crate::dialogs::{Dialog, HostDialog, JoinDialog};
use crate::launch::Launch;
use crate::map_chooser::MapChooser;
use crate::together::{MemberAction, Roster, fetched_share, link_status};

/// How the game looks and steers.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// Shadows, anti-aliasing and clouds. It starts off on a software driver.
    pub high_quality: bool,
    /// Whether the camera is behind the player.
    pub third_person: bool,
    /// The vertical field of view, in degrees.
    pub field_of_view: f64,
    /// 1 is the usual.
    pub mouse_speed: f64,
    /// Moving the mouse forwards looks down.
    pub invert_look: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self { high_quality: false, third_person: false, field_of_view: 60.0, mouse_speed: 1.0, invert_look: false }
    }
}

/// What the window is to do at the end of the frame.
pub enum Request {
    Play,
    Host(SocketAddr),
    Join(String),
    Member(MemberAction),
    Pause,
    Resume,
    Menu,
    Quit,
}

/// What the menus show of a shared game. The window copies it from the party in each frame.
pub struct SharedGame {
    /// Only the host has one.
    pub invite: Option<String>,
    pub roster: Roster,
    pub link_status: Option<String>,
    pub takes_notes: bool,
}

impl SharedGame {
    pub fn of(party: &Party) -> Self {
        Self {
            invite: party.invite().map(|invite| invite.to_string()),
            roster: Roster::of(party),
            link_status: link_status(party),
            takes_notes: party.takes_notes(),
        }
    }
}

/// The state of the window around the game. What is asked of it happens at the end of the frame.
pub struct Session {
    /// What [`Session::play`] starts.
    pub launch: Launch,
    /// How the game looks and steers.
    pub settings: Settings,
    /// What the others call this player, in the next game that is hosted or joined. It starts as the login name.
    pub player_name: String,
    pub(crate) request: Option<Request>,
    pub(crate) error: Option<String>,
    pub(crate) map_chooser: MapChooser,
    pub(crate) dialog: Option<Dialog>,
    pub(crate) host_dialog: HostDialog,
    pub(crate) join_dialog: JoinDialog,
    pub(crate) joining: Option<JoinProgress>,
    pub(crate) shared: Option<SharedGame>,
}

impl Default for Session {
    fn default() -> Self {
        Self {
            launch: Launch::default(),
            settings: Settings::default(),
            player_name: usual_name(),
            request: None,
            error: None,
            map_chooser: MapChooser::default(),
            dialog: None,
            host_dialog: HostDialog::default(),
            join_dialog: JoinDialog::default(),
            joining: None,
            shared: None,
        }
    }
}

impl Session {
    /// The session of a window that opens with this launch. An invite is shown in the dialog, and joined at once.
    pub(crate) fn launched(launch: Launch) -> Self {
        let mut session = Self::default();
        if let Some(name) = &launch.name {
            session.player_name.clone_from(name);
        }
        if let Some(invite) = &launch.join {
            session.join_dialog.invite.clone_from(invite);
            session.dialog = Some(Dialog::Join);
            session.join(invite);
        }
        Self { launch, ..session }
    }

    /// The name to host or join with, which is never empty.
    pub(crate) fn name(&self) -> String {
        match self.player_name.trim() {
            "" => usual_name(),
            name => name.to_owned(),
        }
    }

    /// Starts playing [`Session::launch`], from the beginning. A host keeps its guests and its invite.
    pub fn play(&mut self) {
        self.request = Some(Request::Play);
    }

    /// Starts playing [`Session::launch`], and lets in whoever has the [invite](Session::invite). It listens at this
    /// address alone, where port 0 takes any that is free. The game opens on its pause menu, which shows the invite.
    pub fn host(&mut self, address: SocketAddr) {
        self.request = Some(Request::Host(address));
    }

    /// Joins the game that an invite leads to. The menu stays until the map has come from the host, or until there is
    /// [trouble](Session::trouble). [`Session::leave_to_menu`] gives up.
    pub fn join(&mut self, invite: &str) {
        self.request = Some(Request::Join(invite.to_owned()));
    }

    /// Whether a game is being joined, and has not started yet.
    pub fn is_joining(&self) -> bool {
        self.joining.is_some()
    }

    /// How much has arrived of what the game that is being joined needs, from 0 to 1, once the host has answered.
    pub fn join_progress(&self) -> Option<f32> {
        match self.joining.as_ref()? {
            JoinProgress::Connecting => None,
            JoinProgress::Fetching(fetching) => Some(fetched_share(fetching)),
        }
    }

    /// The line that lets others join, while this is the host of a game. It changes when a player is removed.
    pub fn invite(&self) -> Option<&str> {
        self.shared.as_ref()?.invite.as_deref()
    }

    /// Puts a guest out of the game that this hosts.
    pub fn remove_player(&mut self, player: PlayerId) {
        self.request = Some(Request::Member(MemberAction::Remove(player)));
    }

    /// Frees the mouse, shows the pause menu and stops time. In a shared game, time goes on.
    pub fn pause(&mut self) {
        self.request = Some(Request::Pause);
    }

    /// Ends a pause.
    pub fn resume(&mut self) {
        self.request = Some(Request::Resume);
    }

    /// Drops what is being played, with its world. A guest leaves the game, and a host ends it for everyone.
    pub fn leave_to_menu(&mut self) {
        self.request = Some(Request::Menu);
    }

    /// Closes the window.
    pub fn quit(&mut self) {
        self.request = Some(Request::Quit);
    }

    /// Takes a map that came from elsewhere than the menu.
    pub(crate) fn set_launch(&mut self, launch: Launch) {
        self.launch = launch;
        self.map_chooser = MapChooser::default();
    }

    /// Why play did not start, or stopped. While a dialog is open, that shows it instead.
    pub fn trouble(&self) -> Option<&str> {
        self.error.as_deref().filter(|_| self.dialog.is_none() || self.shared.is_some())
    }
}
