//! What a game is to the engine.

use eframe::{egui, wgpu};
use engine_runtime::{Behaviours, Event, Input, Play};
use glam::{DMat4, DVec3};

use crate::session::Session;

/// A game, which [`run`](crate::run) gives a window and a loop. Every method has a default, and with none replaced
/// it is a plain play-test.
///
/// A frame in play calls [`window_event`](Game::window_event) and [`input`](Game::input), then for each step that is
/// due [`event`](Game::event) and [`update`](Game::update), then [`render`](Game::render) and [`hud`](Game::hud).
///
/// In a shared game all of them are called on each player's computer, but behaviours run only on the host's. Steps go
/// on while it is paused or out of sight, with no call of `input`.
#[expect(unused_variables, reason = "the defaults do nothing, and the names are documentation")]
pub trait Game {
    /// Its name, for the window and the usual menu.
    fn title(&self) -> &str {
        "Game"
    }

    /// Registers what its object types do, each time that play starts. The stock behaviours are there already.
    fn register(&mut self, behaviours: &mut Behaviours) {}

    /// Fills the window while nothing is being played, and there is no [`World`](engine_runtime::World).
    fn menu(&mut self, ui: &mut egui::Ui, session: &mut Session) {
        session.usual_menu(ui, self.title());
    }

    /// Fills a panel over the paused game.
    fn pause_menu(&mut self, ui: &mut egui::Ui, play: &mut Play, session: &mut Session) {
        session.usual_pause_menu(ui);
    }

    /// Play has started, and has taken no step yet.
    fn started(&mut self, play: &mut Play) {}

    /// Play is about to be dropped.
    fn stopping(&mut self, play: &mut Play) {}

    /// A key, the mouse or the window's focus, in play and out of it.
    fn window_event(&mut self, event: &egui::Event) {}

    /// Changes what the usual controls ask of the player. `ctx` has the state of all input.
    fn input(&mut self, ctx: &egui::Context, input: &mut Input) {}

    /// Something happened during the last step.
    fn event(&mut self, play: &mut Play, event: &Event) {}

    /// The world has advanced by one [step](Play::STEP).
    fn update(&mut self, play: &mut Play, session: &mut Session) {}

    /// Draws over the world with wgpu.
    fn render(&mut self, play: &Play, frame: &Frame<'_>) {}

    /// Draws with egui over the world and over what [`Game::render`] drew. `ui` covers the picture.
    fn hud(&mut self, ui: &mut egui::Ui, play: &Play) {}

    /// Whether the engine shows what the level tells the player, under [`Game::hud`]: the [prompt](Play::prompt), messages
    /// and signs, notices of dying and of checkpoints, and "Level complete". A game that draws these itself gives `false`.
    fn has_usual_hud(&self) -> bool {
        true
    }

    /// Whether it has the play-test's aids: the overlay, flying, the line of keys, the messages about events and the
    /// wires that flash as they fire. A host that has them also lets its guests fly and go to one another.
    fn has_aids(&self) -> bool {
        false
    }
}

/// The game of the editor's tab: the stock behaviours, and every aid.
pub struct PlayTest;

// Hidden, or rustdoc would list it on the documented `Game`, although games never see a `PlayTest`.
#[doc(hidden)]
impl Game for PlayTest {
    fn has_aids(&self) -> bool {
        true
    }
}

/// A picture that the world has been drawn into.
#[non_exhaustive]
pub struct Frame<'a> {
    /// The device, which stays the same for as long as the window is open.
    pub device: &'a wgpu::Device,
    /// The world's own drawing has been submitted to it.
    pub queue: &'a wgpu::Queue,
    /// The picture. It has one sample a pixel, and holds sRGB values as they are.
    pub target: &'a wgpu::TextureView,
    /// The format of `target`.
    pub format: wgpu::TextureFormat,
    /// Its width and height in pixels.
    pub size: [u32; 2],
    /// Where the camera is.
    pub eye: DVec3,
    /// From positions relative to `eye` to clip space.
    pub view_projection: DMat4,
}
