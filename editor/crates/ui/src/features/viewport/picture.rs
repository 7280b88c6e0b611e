//! The viewport's picture of the scene, which is drawn again only when something in it has changed.

use std::sync::Arc;
use std::time::{Duration, Instant};

use editor_session::tools::ToolOutput;
use eframe::egui;
use eframe::egui_wgpu::RenderState;
use engine_host::Canvas;
use engine_level::lighting::Lighting;
use engine_level::prelude::*;
use engine_level::scene::{Batch, Placed};
use engine_map::ObjectId;
use engine_render::{Content, Guides, Quality, View};
use glam::{DAffine3, Vec3Swizzles};

use super::clock::Clock;
use super::walkability::Walkability;
use crate::features::{environment, land};
use crate::workbench::{PanelContext, Request};

/// How soon a picture that lacks some ground is drawn again. Without a pause it would starve the threads that load.
const WHILE_LOADING: Duration = Duration::from_millis(15);

/// Everything that the picture depends on. While it stays the same, nothing is drawn.
#[derive(PartialEq)]
struct Inputs {
    view: View,
    /// `None` stands for neutral light.
    lighting: Option<Lighting>,
    target: ([u32; 2], Quality),
    document_version: u64,
    walkability: Walkability,
    hovered: Vec<ObjectId>,
    ghost: Option<(Arc<Batch>, DAffine3)>,
    /// The models and outlines that the overlays ask for.
    extras: Vec<(Arc<Batch>, DAffine3)>,
}

pub struct Picture {
    canvas: Canvas,
    clock: Clock,
    drawn_for: Option<Inputs>,
    /// Something that moves was in view when it was last drawn.
    shows_animation: bool,
    /// Some of the ground in view had not loaded when it was last drawn.
    lacks_ground: bool,
    ctx: egui::Context,
    /// The frame of the interface in which it was last shown.
    shown_in: u64,
    pub frames_drawn: u64,
    /// All that this thread has spent on drawing those frames.
    pub time_drawing: Duration,
}

impl Picture {
    pub fn new(ctx: &egui::Context, state: &RenderState) -> Self {
        Self {
            canvas: Canvas::new(state),
            clock: Clock::default(),
            drawn_for: None,
            shows_animation: false,
            lacks_ground: false,
            ctx: ctx.clone(),
            shown_in: 0,
            frames_drawn: 0,
            time_drawing: Duration::ZERO,
        }
    }

    /// Starts afresh for another map.
    pub fn reset(&mut self) {
        self.drawn_for = None;
    }

    pub fn is_busy(&self) -> bool {
        let is_in_sight = self.ctx.cumulative_frame_nr() <= self.shown_in + 1;
        self.lacks_ground && is_in_sight
    }

    /// Whether it has been drawn, with all the ground that is in view.
    pub fn is_whole(&self) -> bool {
        self.drawn_for.is_some() && !self.lacks_ground
    }

    pub fn show(&mut self, ui: &egui::Ui, tool: &ToolOutput, context: &mut PanelContext<'_>) {
        self.shown_in = ui.cumulative_frame_nr();
        let now = ui.input(|input| input.time);
        let plays_animations = context.settings.animations;
        self.clock.advance(now, plays_animations && self.shows_animation, context.renderer.gpu().is_software());
        context.camera.time = self.clock.time();
        let inputs = self.inputs(ui, tool, context);
        if self.lacks_ground || self.drawn_for.as_ref() != Some(&inputs) {
            self.draw(&inputs, tool, context);
            self.drawn_for = Some(inputs);
        }
        if self.lacks_ground {
            ui.request_repaint_after(WHILE_LOADING);
        }
        if plays_animations && self.shows_animation {
            ui.request_repaint_after(self.clock.until_next_tick(now));
        }
        let rect = context.camera.rect;
        self.canvas.paint(&ui.painter_at(rect), rect);
    }

    fn inputs(&self, ui: &egui::Ui, tool: &ToolOutput, context: &PanelContext<'_>) -> Inputs {
        let PanelContext { document, settings, .. } = context;
        let walkability = Walkability(context.overlays.iter().find_map(|overlay| overlay.walkable_ground()).cloned());
        let current = document.current_zone().and_then(|zone| {
            let ground = document.zone_scene(zone.id())?.ground.as_ref()?;
            Some(ground.footprint.moved(zone.centre().xz()))
        });
        let terrain = document.current_zone().and_then(|zone| zone.terrain());
        let is_terrain_selected = terrain.is_some_and(|terrain| document.selection().contains(&terrain.id));
        let guides = Guides {
            grid: settings.grid,
            borders: settings.zone_borders || is_terrain_selected,
            current,
            limits: land::shows_limits(settings, context.toolbox),
            walkability: walkability.0.is_some(),
            contours: settings.shows_contours.then_some(settings.contour_step),
            slopes: settings.shows_slopes,
        };
        let identity = |placed: &Placed| (placed.batch.clone(), placed.matrix);
        Inputs {
            view: View {
                time: self.clock.time(),
                guides,
                mode: settings.view_mode,
                cover: settings.shows_cover,
                ..context.camera.rig.view()
            },
            lighting: (!settings.neutral_light).then(|| environment::lighting_in_view(document, &context.camera.rig)),
            target: (Canvas::pixels_in(ui, context.camera.rect), context.quality),
            document_version: document.version(),
            walkability,
            hovered: tool.hovered.clone(),
            ghost: tool.ghost.as_ref().map(identity),
            extras: context
                .overlays
                .iter()
                .flat_map(|overlay| overlay.models().iter().chain(overlay.outlines()))
                .map(identity)
                .collect(),
        }
    }

    fn draw(&mut self, inputs: &Inputs, tool: &ToolOutput, context: &mut PanelContext<'_>) {
        let start = Instant::now();
        let scene = context.document.scene();
        let level = context.document.shown();
        let mut placed = inputs.walkability.placed(scene);
        placed.extend(tool.ghost.clone());
        placed.extend(context.overlays.iter().flat_map(|overlay| overlay.models()).cloned());
        let hovered = level.map.with_descendants(level.map.objects(tool.hovered.iter().copied()));
        let mut hovered = scene.placed_objects(level, &hovered);
        hovered.extend(tool.ghost.clone());
        hovered.extend(context.overlays.iter().flat_map(|overlay| overlay.outlines()).cloned());
        let content = Content {
            placed: &placed,
            lighting: inputs.lighting.as_ref(),
            selected: context.document.selected_placed(),
            hovered: &hovered,
        };
        let (size, quality) = inputs.target;
        let drawn = self.canvas.draw(context.renderer, size, quality, &inputs.view, content);
        self.lacks_ground = drawn.as_ref().is_ok_and(|stats| stats.is_loading);
        match drawn {
            Ok(stats) => self.shows_animation = stats.animated,
            Err(error) => context.requests.push(Request::error(error)),
        }
        self.frames_drawn += 1;
        self.time_drawing += start.elapsed();
    }
}
