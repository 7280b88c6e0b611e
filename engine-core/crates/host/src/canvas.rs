//! Joins the renderer to egui: a render target that egui can show as an image.

use eframe::egui_wgpu::RenderState;
use eframe::{egui, wgpu};
use engine_render::{Content, Gpu, Quality, RenderError, Renderer, Stats, Target, View};

/// The device that an egui program draws with.
pub fn gpu_of(state: &RenderState) -> Gpu {
    Gpu::new(&state.adapter, state.device.clone(), state.queue.clone())
}

/// Keeps the last picture drawn, so that a frame in which only the panels changed costs no drawing.
pub struct Canvas {
    state: RenderState,
    picture: Option<(Target, egui::TextureId)>,
}

impl Canvas {
    pub fn new(state: &RenderState) -> Self {
        Self { state: state.clone(), picture: None }
    }

    /// How many pixels a rectangle of the interface covers.
    pub fn pixels_in(ui: &egui::Ui, rect: egui::Rect) -> [u32; 2] {
        <[f32; 2]>::from(rect.size() * ui.pixels_per_point()).map(|side| (side.round() as u32).max(1))
    }

    /// Draws a new picture, of some size and quality.
    pub fn draw(
        &mut self,
        renderer: &mut Renderer,
        size: [u32; 2],
        quality: Quality,
        view: &View,
        content: Content<'_>,
    ) -> Result<Stats, RenderError> {
        let picture = match self.picture.take() {
            Some((target, id)) if target.size == size && target.quality == quality => (target, id),
            old => {
                let mut egui = self.state.renderer.write();
                if let Some((_, id)) = &old {
                    egui.free_texture(id);
                }
                let target = Target::new(renderer.gpu(), size, quality)?;
                let id = egui.register_native_texture(&self.state.device, &target.colour, wgpu::FilterMode::Linear);
                (target, id)
            }
        };
        let target = &self.picture.insert(picture).0;
        match renderer.try_draw(target, view, content) {
            // A second try starts by freeing all that was uploaded, much of which this picture may not need.
            Err(RenderError::OutOfMemory) => renderer.try_draw(target, view, content),
            outcome => outcome,
        }
    }

    /// What was last drawn into.
    pub fn target(&self) -> Option<&Target> {
        self.picture.as_ref().map(|(target, _)| target)
    }

    /// Shows the last picture drawn.
    pub fn paint(&self, painter: &egui::Painter, rect: egui::Rect) {
        if let Some((_, id)) = &self.picture {
            let whole = egui::Rect::from_min_max(egui::pos2(0.0, 0.0), egui::pos2(1.0, 1.0));
            painter.image(*id, rect, whole, egui::Color32::WHITE);
        }
    }
}

impl Drop for Canvas {
    fn drop(&mut self) {
        if let Some((_, id)) = &self.picture {
            self.state.renderer.write().free_texture(id);
        }
    }
}
