//! Coin Hunt: gather five coins to open the garden door, take the portal behind it, and find the treasure.
//!
//! The coins, the door and the portal are stock behaviours that the sample's `project.toml` chooses. This adds a goal,
//! a score, its own menus, and one behaviour of its own. Played together, it also has a scoreboard and a way to cheer.
//! `docs/games.md` goes through it.

// On Windows, this opens no console.
#![windows_subsystem = "windows"]

mod scores;

use std::process::ExitCode;

use engine_core::glam::DVec3;
use engine_core::host::egui::{self, Align2, Color32, RichText};
use engine_core::host::{self, Game, Launch, Session};
use engine_core::runtime::{ActorBuilder, ActorId, Behaviours, Event, Play, PlayerId, Spawning, World};

const USUAL_MAP: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../valley/valley.map");
/// A coin that is worth this much ends the game.
const TREASURE: f64 = 10.0;
const GOLD: Color32 = Color32::from_rgb(255, 214, 74);
/// What a player tells the host, to cheer the others on.
const CHEER: &str = "cheer";
/// The key of the shared value that names who found the treasure.
const FINDER: &str = "finder";

#[derive(Default)]
struct CoinHunt {
    /// What to tell the player, and until what game time.
    message: (String, f64),
    /// The game time at which the treasure was found, by a player who is alone.
    won_at: Option<f64>,
    best_time: Option<f64>,
    wants_to_cheer: bool,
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
            if button(ui, "Host") {
                session.launch.map.get_or_insert(USUAL_MAP.into());
                session.open_host_dialog();
            }
            if button(ui, "Join") {
                session.open_join_dialog();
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
        self.wants_to_cheer = false;
        play.set_third_person(true);
        self.say(play, "Five coins open the garden north of the village. WASD walks, Shift runs, Space jumps.");
    }

    fn window_event(&mut self, event: &egui::Event) {
        self.wants_to_cheer |=
            matches!(event, egui::Event::Key { key: egui::Key::C, pressed: true, repeat: false, .. });
    }

    fn event(&mut self, play: &mut Play, event: &Event) {
        if !play.is_guest() {
            referee(play.world_mut(), event);
        }
        match event {
            Event::PickedUp { worth, .. } if *worth >= TREASURE && !play.is_shared() => {
                let time = *self.won_at.insert(play.world().time());
                self.best_time = Some(self.best_time.map_or(time, |best| best.min(time)));
            }
            Event::StartedAgain => self.started(play),
            Event::Locked { lacking, .. } => self.say(play, format!("The door is locked. Find {lacking} more.")),
            Event::Opened(_) => self.say(play, "The door swings open."),
            Event::Other(text) => self.say(play, text),
            Event::Warning(warning) => eprintln!("coin-hunt: {warning}"),
            _ => {}
        }
    }

    fn update(&mut self, play: &mut Play, session: &mut Session) {
        if std::mem::take(&mut self.wants_to_cheer) && play.is_shared() {
            play.tell_host(CHEER);
        }
        if self.won_at.is_some() {
            session.pause();
        }
    }

    fn hud(&mut self, ui: &mut egui::Ui, play: &Play) {
        let world = play.world();
        let area = ui.max_rect().shrink(24.0);
        let write = |corner: Align2, drop: f32, text: &str, size: f32, colour: Color32| {
            for (shift, colour) in [(2.0, Color32::from_black_alpha(180)), (0.0, colour)] {
                let at = corner.pos_in_rect(&area) + egui::vec2(shift, drop + shift);
                ui.painter().text(at, corner, text, egui::FontId::proportional(size), colour);
            }
        };
        write(Align2::LEFT_TOP, 0.0, &format!("Score {}", world.count("coin")), 34.0, GOLD);
        write(Align2::RIGHT_TOP, 0.0, &format!("{:.0} s", world.time()), 24.0, Color32::WHITE);
        if world.time() < self.message.1 {
            write(Align2::CENTER_BOTTOM, 0.0, &self.message.0, 22.0, Color32::WHITE);
        }
        if play.is_shared() {
            write(Align2::RIGHT_TOP, 32.0, "C cheers  ·  Enter chats  ·  G points", 16.0, Color32::WHITE);
            for (row, (player, score)) in scores::ranking(world).into_iter().enumerate() {
                let line = format!("{}  {score}", name_of(world, player));
                write(Align2::LEFT_TOP, 46.0 + 24.0 * row as f32, &line, 20.0, host::player_colour(player));
            }
        }
        if let Some(finder) = world.shared(FINDER) {
            write(Align2::CENTER_TOP, 64.0, &format!("{finder} found the treasure!"), 32.0, GOLD);
        }
    }
}

/// What only the host does about an event: it keeps the scores, and passes cheers on to everyone.
fn referee(world: &mut World, event: &Event) {
    match event {
        Event::Took { player, name, worth } if name == "coin" => {
            scores::add(world, *player, *worth);
            if *worth >= TREASURE {
                let finder = name_of(world, *player).to_owned();
                world.share(FINDER, Some(&finder));
            }
        }
        // A guest can send any text, so only what is expected counts.
        Event::Told { from, text } if text == CHEER => {
            world.send(Event::Other(format!("{} cheers!", name_of(world, *from))));
        }
        _ => {}
    }
}

fn name_of(world: &World, player: PlayerId) -> &str {
    world.player_name(player).unwrap_or("Somebody")
}

/// Gives one coin to the nearest player, once one has stayed beside it for two seconds, and wobbles meanwhile.
fn wishing_well(spawning: &Spawning<'_>, actor: ActorBuilder) -> ActorBuilder {
    let title = spawning.values("Title").unwrap_or_default().concat();
    let scale = spawning.object.transform().scale;
    let mut waited = 0.0;
    actor.behaviour(move |me: ActorId, world: &mut World, seconds: f64| {
        // A count outlasts the actor, which is made afresh whenever its zone comes alive.
        let is_wishing =
            world.count("wishes") == 0.0 && world.towards_player(me).is_some_and(|offset| offset.length() < 2.6);
        waited = if is_wishing { waited + seconds } else { 0.0 };
        if waited >= 2.0
            && let Some(player) = world.nearest_player(me)
        {
            world.add_to_count("wishes", 1.0);
            world.add_to_count("coin", 1.0);
            scores::add(world, player, 1.0);
            world.send_to(player, Event::Other(format!("{title} grants you a coin.")));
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
    host::run_main("coin-hunt", || {
        let mut launch = Launch::from_arguments(std::env::args_os().skip(1))?;
        if launch.host.is_some() {
            launch.map.get_or_insert(USUAL_MAP.into());
        }
        host::run(CoinHunt::default(), launch)
    })
}
