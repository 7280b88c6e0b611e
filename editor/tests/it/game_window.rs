//! A game's window: its menu, play, the pause, and what the game is told.

use editor_testing::{Project, YARD, yard_with};
use eframe::egui::{self, Key};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use engine_host::{Frame, Game, GameWindow, Launch, Session, wgpu};
use engine_runtime::{Event, Input, Play};

use crate::support::window::step_hidden;

#[derive(Default)]
struct AutosaveWriter {
    calls: Vec<&'static str>,
    paints_red: bool,
}

impl AutosaveWriter {
    fn note(&mut self, call: &'static str) {
        self.calls.extend((!self.calls.contains(&call)).then_some(call));
    }
}

impl Game for AutosaveWriter {
    fn started(&mut self, _: &mut Play) {
        self.note("started");
    }

    fn window_event(&mut self, event: &egui::Event) {
        self.paints_red |= matches!(event, egui::Event::Key { key: Key::R, .. });
    }

    fn input(&mut self, _: &egui::Context, input: &mut Input) {
        input.movement.y = 1.0;
    }

    fn event(&mut self, _: &mut Play, event: &Event) {
        self.calls.extend(matches!(event, Event::PickedUp { .. }).then_some("picked up"));
    }

    fn update(&mut self, _: &mut Play, _: &mut Session) {
        self.note("update");
    }

    fn render(&mut self, _: &Play, frame: &Frame<'_>) {
        let load = if self.paints_red { wgpu::LoadOp::Clear(wgpu::Color::RED) } else { wgpu::LoadOp::Load };
        let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
        let target =
            wgpu::RenderPassColorAttachment { view: frame.target, depth_slice: None, resolve_target: None, ops };
        let mut encoder = frame.device.create_command_encoder(&Default::default());
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(target)],
            ..Default::default()
        });
        frame.queue.submit([encoder.finish()]);
    }

    fn hud(&mut self, ui: &mut egui::Ui, play: &Play) {
        ui.label(format!("Score {}", play.world().count("coin")));
    }

    fn stopping(&mut self, _: &mut Play) {
        self.note("stopping");
    }
}

#[test]
fn a_game_goes_from_its_menu_into_play_pauses_and_drops_its_world() {
    let project = Project::new(
        &yard_with(&[("coin", [0.0, 0.0, 3.0])])
            .replace("  [\\zoneobjects]", "mesh coin Models/coin.glb;\n[\\zoneobjects]"),
    );
    let window = |context: &mut eframe::CreationContext<'_>| {
        GameWindow::new(
            context.wgpu_render_state.as_ref().unwrap(),
            AutosaveWriter::default(),
            Launch::of(&project.map),
        )
    };
    let mut harness = Harness::builder()
        .with_accessibility_check(false)
        .with_size([640.0, 640.0])
        .with_step_dt(0.1)
        .wgpu()
        .build_eframe(window);
    let click = |harness: &mut Harness<'_, _>, label: &str, steps| {
        harness.get_by_label(label).click();
        harness.run_steps(steps);
    };
    assert!(harness.state().view.is_none());
    click(&mut harness, "Third person", 2);
    click(&mut harness, "Play", 10);
    harness.get_by_label("Score 1");
    harness.key_press(Key::R);
    harness.key_press(Key::Escape);
    harness.run_steps(3);
    let time =
        |harness: &Harness<'_, GameWindow<AutosaveWriter>>| harness.state().view.as_ref().unwrap().play.world().time();
    let paused_at = time(&harness);
    let corner = harness.render().unwrap().get_pixel(620, 600).0;
    harness.run_steps(3);
    assert!(time(&harness) == paused_at && corner[0] > 100 && corner[1] == 0, "{corner:?}");
    click(&mut harness, "Resume", 3);
    let play = &harness.state().view.as_ref().unwrap().play;
    let assets = std::sync::Arc::downgrade(&play.level().assets);
    assert!(time(&harness) > paused_at && play.is_third_person());
    harness.key_press(Key::Escape);
    harness.run_steps(3);
    click(&mut harness, "Menu", 3);
    assert!(harness.state().view.is_none() && assets.upgrade().is_none());
    assert_eq!(harness.state().game.calls, ["started", "update", "picked up", "stopping"]);
}

#[test]
fn a_game_reads_the_arguments_that_the_editor_passes() {
    let read = |line: &str| Launch::from_arguments(line.split(' ').map(Into::into));
    let launch = read("--at -3.5,4 мир.map --zone=7").unwrap();
    assert_eq!((launch.map, launch.zone, launch.at), (Some("мир.map".into()), Some(7), Some([-3.5, 4.0].into())));
    assert!(["--zone x", "--at 1", "a b", "--help", "--root"].into_iter().all(|line| read(line).is_err()));
}

#[test]
fn a_game_is_told_to_stop_when_its_hidden_window_is_closed_or_the_system_ends_it() {
    for is_closed in [true, false] {
        let project = Project::new(YARD);
        let window = |context: &mut eframe::CreationContext<'_>| {
            GameWindow::new(
                context.wgpu_render_state.as_ref().unwrap(),
                AutosaveWriter::default(),
                Launch::of(&project.map),
            )
        };
        let mut harness = Harness::builder().with_accessibility_check(false).wgpu().build_eframe(window);
        harness.get_by_label("Play").click();
        harness.run_steps(3);
        if is_closed {
            step_hidden(&harness.ctx.clone(), harness.state_mut(), &[egui::ViewportEvent::Close]);
        } else {
            eframe::App::on_exit(harness.state_mut());
        }
        assert_eq!(harness.state().game.calls.last(), Some(&"stopping"));
    }
}
