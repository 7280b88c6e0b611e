//! What a game's menus can see and ask for.

use crate::launch::Launch;
use crate::map_chooser::MapChooser;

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
#[derive(Clone, Copy, PartialEq)]
pub enum Request {
    Play,
    Pause,
    Resume,
    Menu,
    Quit,
}

/// The state of the window around the game. What is asked of it happens at the end of the frame.
#[derive(Default)]
pub struct Session {
    /// What [`Session::play`] starts.
    pub launch: Launch,
    /// How the game looks and steers.
    pub settings: Settings,
    pub(crate) request: Option<Request>,
    pub(crate) error: Option<String>,
    pub(crate) map_chooser: MapChooser,
}

impl Session {
    /// Starts playing [`Session::launch`], from the beginning.
    pub fn play(&mut self) {
        self.request = Some(Request::Play);
    }

    /// Stops time, frees the mouse and shows the pause menu.
    pub fn pause(&mut self) {
        self.request = Some(Request::Pause);
    }

    /// Ends a pause.
    pub fn resume(&mut self) {
        self.request = Some(Request::Resume);
    }

    /// Drops what is being played, with its world.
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

    /// Why play did not start, or stopped.
    pub fn trouble(&self) -> Option<&str> {
        self.error.as_deref()
    }
}
