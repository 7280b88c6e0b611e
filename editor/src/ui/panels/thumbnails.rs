//! Small pictures of types and prefabs, drawn once each by the viewport's own renderer.

use std::collections::HashMap;
use std::sync::Arc;

use eframe::egui;
use eframe::egui_wgpu::RenderState;
use engine_core::host::Canvas;
use engine_core::render::{Content, Quality, RenderError, Renderer, View};
use engine_core::scene::{Batch, Camera, Placed};
use engine_core::space::facing;
use glam::DAffine3;

/// Twice the size that it is shown at, which smooths its edges.
const PIXELS: u32 = 144;
/// So that scrolling a long palette does not stall.
const MOST_PER_FRAME: u32 = 4;

pub struct Thumbnails {
    state: RenderState,
    /// By name, each with what it shows.
    pictures: HashMap<String, (Arc<Batch>, Canvas)>,
    drawn_this_frame: u32,
}

impl Thumbnails {
    pub fn new(state: &RenderState) -> Self {
        Self { state: state.clone(), pictures: HashMap::new(), drawn_this_frame: 0 }
    }

    pub fn clear(&mut self) {
        self.pictures.clear();
    }

    pub fn start_frame(&mut self) {
        self.drawn_this_frame = 0;
    }

    pub fn paint(
        &mut self,
        ui: &egui::Ui,
        rect: egui::Rect,
        (name, batch): (String, &Arc<Batch>),
        renderer: &mut Renderer,
    ) -> Result<(), RenderError> {
        if let Some((_, canvas)) = self.pictures.get(&name).filter(|(shown, _)| shown == batch) {
            canvas.paint(ui.painter(), rect);
            return Ok(());
        }
        ui.request_repaint();
        if self.drawn_this_frame == MOST_PER_FRAME {
            return Ok(());
        }
        self.drawn_this_frame += 1;
        let (_, canvas) = self.pictures.entry(name).insert_entry((batch.clone(), Canvas::new(&self.state))).into_mut();
        let (bounds, rotation) = (batch.bounds, facing(0.55, 0.35));
        if bounds.is_empty() {
            return Ok(());
        }
        // From afar through a narrow lens, which distorts less.
        let vertical_view = 0.4;
        let distance =
            Camera { vertical_view, ..Camera::new(bounds.centre(), rotation) }.distance_to_fit(&bounds, 1.0).max(1e-6);
        let eye = bounds.centre() - rotation * glam::DVec3::Z * distance;
        let camera =
            Camera { vertical_view, near: distance / 100.0, far: distance * 10.0, ..Camera::new(eye, rotation) };
        let placed = [Placed { batch: batch.clone(), matrix: DAffine3::IDENTITY }];
        let content = Content { placed: &placed, ..Content::default() };
        canvas.draw(renderer, ([PIXELS; 2], Quality::Low), &View { sky: false, ..View::new(camera) }, content).map(drop)
    }
}
