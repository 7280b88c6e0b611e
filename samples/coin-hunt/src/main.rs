//! Coin Hunt: gather five coins to open the garden door, take the portal behind it, and find the treasure.
//!
//! The coins, the door and the portal are stock behaviours that the sample's `project.toml` chooses. This adds a goal,
//! a score, its own menus, and one behaviour of its own. `docs/games.md` goes through it.

use std::process::ExitCode;

use engine_core::glam::DVec3;
use engine_core::host::egui::{self, Align2, Color32, RichText};
use engine_core::host::{self, Game, Launch, Session};
use engine_core::runtime::{ActorBuilder, ActorId, Behaviours, Event, Play, Spawning, World};

const USUAL_MAP: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../valley/valley.map");
/// A coin that is worth this much ends the game.
const TREASURE: f64 = 10.0;
const GOLD: Color32 = Color32::from_rgb(255, 214, 74);

#[derive(Default)]
struct CoinHunt {
    /// What to tell the player, and until what game time.
    message: (String, f64),
    /// The game time at which the treasure was found.
    won_at: Option<f64>,
    best_time: Option<f64>,
}

impl CoinHunt {
    fn say(&mut self, play: &Play, text: impl Into<String>) {
        self.message = (text.into(), play.world().time() + 5.0);
    }
}

impl Game for CoinHunt {
    fn title(&self) -> &str {
        "Coin Hunt"
    }

    fn register(&mut self, behaviours: &mut Behaviours) {
        behaviours.register("well", wishing_well);
    }

    fn menu(&mut self, ui: &mut egui::Ui, session: &mut Session) {
        ui.vertical_centered(|ui| {
            ui.add_space(ui.available_height() / 4.0);
            ui.label(RichText::new(self.title()).size(56.0).color(GOLD));
            ui.label(self.best_time.map_or("Find the treasure.".to_owned(), |time| format!("Best time: {time:.1} s")));
            ui.add_space(20.0);
            if button(ui, "Start") {
                session.launch.map.get_or_insert(USUAL_MAP.into());
                session.play();
            }
            if button(ui, "Quit") {
                session.quit();
            }
            ui.colored_label(Color32::LIGHT_RED, session.trouble().unwrap_or_default());
        });
    }

    fn pause_menu(&mut self, ui: &mut egui::Ui, play: &mut Play, session: &mut Session) {
        let Some(time) = self.won_at else { return session.usual_pause_menu(ui) };
        ui.label(RichText::new("You found the treasure!").size(32.0).color(GOLD));
        ui.label(format!("Score {}, in {time:.1} seconds", play.world().count("coin")));
        if button(ui, "Back to the menu") {
            session.leave_to_menu();
        }
    }

    fn started(&mut self, play: &mut Play) {
        self.won_at = None;
        play.set_third_person(true);
        self.say(play, "Five coins open the garden north of the village. WASD walks, Shift runs, Space jumps.");
    }

    fn event(&mut self, play: &mut Play, event: &Event) {
        match event {
            Event::PickedUp { worth, .. } if *worth >= TREASURE => {
                let time = *self.won_at.insert(play.world().time());
                self.best_time = Some(self.best_time.map_or(time, |best| best.min(time)));
            }
            Event::Locked { lacking, .. } => self.say(play, format!("The door is locked. Find {lacking} more.")),
            Event::Opened(_) => self.say(play, "The door swings open."),
            Event::Other(text) => self.say(play, text),
            Event::Warning(warning) => eprintln!("coin-hunt: {warning}"),
            _ => {}
        }
    }

    fn update(&mut self, _: &mut Play, session: &mut Session) {
        if self.won_at.is_some() {
            session.pause();
        }
    }

    fn hud(&mut self, ui: &mut egui::Ui, play: &Play) {
        let world = play.world();
        let area = ui.max_rect().shrink(24.0);
        let write = |corner: Align2, text: &str, size: f32, colour: Color32| {
            for (shift, colour) in [(2.0, Color32::from_black_alpha(180)), (0.0, colour)] {
                let at = corner.pos_in_rect(&area) + egui::Vec2::splat(shift);
                ui.painter().text(at, corner, text, egui::FontId::proportional(size), colour);
            }
        };
        write(Align2::LEFT_TOP, &format!("Score {}", world.count("coin")), 34.0, GOLD);
        write(Align2::RIGHT_TOP, &format!("{:.0} s", world.time()), 24.0, Color32::WHITE);
        if world.time() < self.message.1 {
            write(Align2::CENTER_BOTTOM, &self.message.0, 22.0, Color32::WHITE);
        }
    }
}

/// Gives one coin to a player who stays beside it for two seconds, and wobbles meanwhile.
fn wishing_well(spawning: &Spawning<'_>, actor: ActorBuilder) -> ActorBuilder {
    let title = spawning.values("Title").unwrap_or_default().concat();
    let scale = spawning.object.transform().scale;
    let mut waited = 0.0;
    actor.behaviour(move |me: ActorId, world: &mut World, seconds: f64| {
        // A count outlasts the actor, which is made afresh whenever its zone comes alive.
        let is_wishing =
            world.count("wishes") == 0.0 && world.towards_player(me).is_some_and(|offset| offset.length() < 2.6);
        waited = if is_wishing { waited + seconds } else { 0.0 };
        if waited >= 2.0 {
            world.add_to_count("wishes", 1.0);
            world.add_to_count("coin", 1.0);
            world.send(Event::Other(format!("{title} grants you a coin.")));
        }
        if let Some(well) = world.actor_mut(me) {
            well.pose.scale = scale * DVec3::new(1.0, 1.0 + 0.04 * (waited * 20.0_f64).sin(), 1.0);
        }
    })
}

fn button(ui: &mut egui::Ui, text: &str) -> bool {
    ui.add(egui::Button::new(RichText::new(text).size(22.0)).min_size(egui::vec2(200.0, 44.0))).clicked()
}

fn main() -> ExitCode {
    let launch = Launch::from_arguments(std::env::args_os().skip(1));
    match launch.and_then(|launch| host::run(CoinHunt::default(), launch)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(cause) => {
            eprintln!("coin-hunt: {cause}");
            ExitCode::from(2)
        }
    }
}
