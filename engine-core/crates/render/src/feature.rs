//! The trait behind which each kind of thing is drawn, and what the renderer hands to it.

use engine_level::lighting::Lighting;
use wgpu::LoadOp;

use crate::culling::{DrawList, FrameGeometry};
use crate::device::Gpu;
use crate::passes;
use crate::phase::{Output, Phase, Shading};
use crate::resources::Resources;
use crate::stats::Stats;
use crate::target::Target;
use crate::view::{Content, View};

/// One kind of thing in the picture. It owns its shader, its pipelines and its buffers. It either draws in phases that
/// it shares with others, or records passes of its own.
pub trait Feature: Send + Sync {
    /// Whether it has anything to do in a phase of this frame.
    fn draws_in(&self, _phase: Phase, _frame: &Frame<'_>) -> bool {
        false
    }

    /// Uploads what all its phases share. It is called once a frame, before any phase.
    fn prepare(&mut self, _frame: &Frame<'_>) {}

    /// Records its draw calls for one phase. Bind group 0 is already set, and must be left so.
    fn draw(&mut self, _pass: &mut wgpu::RenderPass<'_>, _context: &mut DrawContext<'_>) -> Stats {
        Stats::default()
    }

    /// Records whole passes between the phases.
    fn record_passes(&mut self, _moment: Moment, _recorder: &mut Recorder<'_>, _frame: &Frame<'_>) {}

    /// Frees what it uploaded for the last frame, and for things that are gone. It is also called before each frame.
    fn free_unused(&mut self) {}
}

/// When a feature can record passes of its own.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Moment {
    AfterPrepass,
    /// The picture is finished but for its overlays.
    AfterScene,
}

/// What is the same for all phases of a frame.
pub struct Frame<'a> {
    pub gpu: &'a Gpu,
    pub target: &'a Target,
    pub view: &'a View,
    pub content: Content<'a>,
    pub lighting: &'a Lighting,
    pub shading: Shading,
    /// The vertex data that the draw lists point into.
    pub geometry: &'a FrameGeometry,
    /// Whether anything selected or hovered is in view, so that the outline mask is drawn.
    pub has_outlines: bool,
    pub has_water: bool,
    /// Whether any of that water is a river's, which may overlap a lake or another river.
    pub has_river: bool,
}

/// What a feature records its own passes with.
pub struct Recorder<'a> {
    pub encoder: &'a mut wgpu::CommandEncoder,
    pub frame_group: &'a wgpu::BindGroup,
}

impl Recorder<'_> {
    /// Draws one triangle over a whole texture, with `group` as bind group 1.
    pub fn draw_full_screen(
        &mut self,
        label: &str,
        result: &wgpu::TextureView,
        pipeline: &wgpu::RenderPipeline,
        group: &wgpu::BindGroup,
    ) {
        let mut pass = passes::of_colour(self.encoder, label, result, LoadOp::Load);
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, self.frame_group, &[]);
        pass.set_bind_group(1, group, &[]);
        pass.draw(0..3, 0..1);
    }
}

/// What a feature draws one phase with.
pub struct DrawContext<'a> {
    pub frame: &'a Frame<'a>,
    pub phase: Phase,
    /// What can be seen in this phase: by the camera, by a light, or of the selected or hovered things.
    pub list: &'a DrawList,
    pub resources: &'a mut Resources,
}

impl DrawContext<'_> {
    pub fn output(&self) -> Output {
        self.phase.output(self.frame.shading)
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
