//! The trait behind which each kind of thing is drawn, and what the renderer hands to it.

use crate::culling::{DrawList, FrameGeometry};
use crate::device::Gpu;
use crate::phase::{Output, Phase};
use crate::resources::Resources;
use crate::stats::Stats;
use crate::target::Target;
use crate::view::{Content, View};

/// One kind of thing in the picture. It owns its shader, its pipelines and its buffers.
pub trait Feature: Send + Sync {
    /// Whether it has anything to do in a phase of this frame.
    fn draws_in(&self, phase: Phase, frame: &Frame<'_>) -> bool;

    /// Uploads what all its phases share. It is called once a frame, before any phase.
    fn prepare(&mut self, _frame: &Frame<'_>) {}

    /// Records its draw calls for one phase. Bind group 0 is already set, and must be left so.
    fn draw(&mut self, pass: &mut wgpu::RenderPass<'_>, context: &mut DrawContext<'_>) -> Stats;

    /// Frees what it uploaded for the last frame, and for things that are gone. It is also called before each frame.
    fn free_unused(&mut self) {}
}

/// What is the same for all phases of a frame.
pub struct Frame<'a> {
    pub gpu: &'a Gpu,
    pub target: &'a Target,
    pub view: &'a View,
    pub content: Content<'a>,
    /// The vertex data that the draw lists point into.
    pub geometry: &'a FrameGeometry,
    /// Whether anything selected or hovered is in view, so that the outline mask is drawn.
    pub has_outlines: bool,
}

/// What a feature draws one phase with.
pub struct DrawContext<'a> {
    pub frame: &'a Frame<'a>,
    pub phase: Phase,
    /// What can be seen in this phase: by the camera, by a shadow cascade, or of the selected or hovered things.
    pub list: &'a DrawList,
    pub resources: &'a mut Resources,
}

impl DrawContext<'_> {
    pub fn output(&self) -> Output {
        self.phase.output(self.frame.target.quality)
    }

    /// Whether ground that is drawn now shows the grid or the borders of zones.
    pub fn shows_ground_lines(&self) -> bool {
        self.output().is_scene() && self.frame.view.guides.has_lines()
    }

    /// Whether ground that is drawn now is tinted by its limits or by where a player can get to.
    pub fn shows_ground_tint(&self) -> bool {
        self.output().is_scene() && self.frame.view.guides.has_tint()
    }
}
