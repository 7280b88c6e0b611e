//! Small pictures of types, prefabs and zones, drawn once each by the viewport's own renderer.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::Arc;

use eframe::egui;
use eframe::egui_wgpu::RenderState;
use engine_host::Canvas;
use engine_level::scene::{Batch, Camera, Placed};
use engine_render::{Content, Quality, RenderError, Renderer, View};
use glam::DAffine3;

/// Past this many, those that are out of sight are dropped.
const MOST_KEPT: usize = 300;

pub struct Thumbnails<K> {
    state: RenderState,
    pictures: HashMap<K, Picture>,
    /// How many more may be drawn in this frame, so that scrolling does not stall.
    allowance: u32,
}

struct Picture {
    shows: Vec<Arc<Batch>>,
    canvas: Canvas,
    is_in_use: bool,
}

impl<K: Eq + Hash> Thumbnails<K> {
    pub fn new(state: &RenderState) -> Self {
        Self { state: state.clone(), pictures: HashMap::new(), allowance: 0 }
    }

    pub fn clear(&mut self) {
        self.pictures.clear();
    }

    pub fn start_frame(&mut self, allowance: u32) {
        let has_room = self.pictures.len() <= MOST_KEPT;
        self.pictures.retain(|_, picture| std::mem::take(&mut picture.is_in_use) || has_room);
        self.allowance = allowance;
    }

    /// Shows the last picture for a key until there is time to draw these batches. `lens` gives its size and camera.
    pub fn paint(
        &mut self,
        (painter, rect): (&egui::Painter, egui::Rect),
        (key, batches): (K, Vec<Arc<Batch>>),
        renderer: &mut Renderer,
        lens: impl FnOnce() -> ([u32; 2], Camera),
    ) -> Result<(), RenderError> {
        let blank = || Picture { shows: Vec::new(), canvas: Canvas::new(&self.state), is_in_use: true };
        let picture = self.pictures.entry(key).or_insert_with(blank);
        let same = |(old, new): (&Arc<Batch>, &Arc<Batch>)| Arc::ptr_eq(old, new) || old == new;
        picture.is_in_use = true;
        if picture.shows.len() == batches.len() && picture.shows.iter().zip(&batches).all(same) {
            picture.shows = batches;
        } else if self.allowance > 0 {
            self.allowance -= 1;
            painter.ctx().request_repaint();
            let placed: Vec<_> =
                batches.iter().map(|batch| Placed { batch: batch.clone(), matrix: DAffine3::IDENTITY }).collect();
            let (size, camera) = lens();
            picture.shows = batches;
            let (view, content) =
                (View { sky: false, ..View::new(camera) }, Content { placed: &placed, ..Content::default() });
            picture.canvas.draw(renderer, (size, Quality::Low), &view, content)?;
        }
        picture.canvas.paint(painter, rect);
        Ok(())
    }
}
