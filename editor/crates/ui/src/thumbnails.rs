//! Small pictures of prefabs and zones, drawn once each by the viewport's own renderer.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::Arc;

use eframe::egui;
use eframe::egui_wgpu::RenderState;
use engine_host::Canvas;
use engine_level::scene::{Batch, Camera, Placed};
use engine_render::{Content, Quality, RenderError, Renderer, View};
use glam::DAffine3;

/// Past this many thumbnails, those that are out of sight are dropped.
const MOST_KEPT: usize = 300;

/// A cache of thumbnails, by a key of the caller's choice.
pub struct Thumbnails<K> {
    state: RenderState,
    cache: HashMap<K, Thumbnail>,
    /// How many more may be rendered in this frame, so that scrolling does not stall.
    budget: u32,
}

struct Thumbnail {
    /// What the canvas shows.
    batches: Vec<Arc<Batch>>,
    canvas: Canvas,
    /// Some of its ground had not loaded when it was rendered.
    lacks_ground: bool,
    was_painted: bool,
}

/// How a thumbnail is rendered.
pub struct Framing {
    pub pixels: [u32; 2],
    pub camera: Camera,
}

impl<K: Eq + Hash> Thumbnails<K> {
    pub fn new(state: &RenderState) -> Self {
        Self { state: state.clone(), cache: HashMap::new(), budget: 0 }
    }

    pub fn clear(&mut self) {
        self.cache.clear();
    }

    /// Starts a frame in which at most `budget` thumbnails are rendered.
    pub fn start_frame(&mut self, budget: u32) {
        let has_room = self.cache.len() <= MOST_KEPT;
        self.cache.retain(|_, thumbnail| std::mem::take(&mut thumbnail.was_painted) || has_room);
        self.budget = budget;
    }

    /// Paints a thumbnail of some batches. Until the budget allows them to be rendered, it paints the key's last one.
    pub fn paint(
        &mut self,
        painter: &egui::Painter,
        rect: egui::Rect,
        key: K,
        batches: Vec<Arc<Batch>>,
        renderer: &mut Renderer,
        framing: impl FnOnce() -> Framing,
    ) -> Result<(), RenderError> {
        let blank = || Thumbnail {
            batches: Vec::new(),
            canvas: Canvas::new(&self.state),
            lacks_ground: false,
            was_painted: true,
        };
        let thumbnail = self.cache.entry(key).or_insert_with(blank);
        thumbnail.was_painted = true;
        if !thumbnail.lacks_ground && thumbnail.shows(&batches) {
            // With the new pointers, the next comparison is by address alone.
            thumbnail.batches = batches;
        } else if self.budget > 0 {
            self.budget -= 1;
            painter.ctx().request_repaint();
            thumbnail.batches = batches;
            thumbnail.render(renderer, framing())?;
        }
        thumbnail.canvas.paint(painter, rect);
        Ok(())
    }
}

impl Thumbnail {
    fn shows(&self, batches: &[Arc<Batch>]) -> bool {
        self.batches.len() == batches.len()
            && self.batches.iter().zip(batches).all(|(old, new)| Arc::ptr_eq(old, new) || old == new)
    }

    fn render(&mut self, renderer: &mut Renderer, framing: Framing) -> Result<(), RenderError> {
        let at_origin = |batch: &Arc<Batch>| Placed { batch: batch.clone(), matrix: DAffine3::IDENTITY };
        let placed: Vec<_> = self.batches.iter().map(at_origin).collect();
        let view = View { sky: false, cover: false, ..View::new(framing.camera) };
        let content = Content { placed: &placed, ..Content::default() };
        self.lacks_ground = false;
        self.lacks_ground = self.canvas.draw(renderer, framing.pixels, Quality::Low, &view, content)?.is_loading;
        Ok(())
    }
}
