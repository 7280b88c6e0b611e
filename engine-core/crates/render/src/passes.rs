//! Begins render passes with the attachments that a frame uses.

use wgpu::{CommandEncoder, LoadOp, RenderPass, StoreOp, TextureView};

use crate::target::Target;

pub const CLEAR: LoadOp<wgpu::Color> = LoadOp::Clear(wgpu::Color::TRANSPARENT);

/// A pass with no colour. `far` is the depth of what is furthest, which it starts as.
pub fn of_depth<'a>(encoder: &'a mut CommandEncoder, label: &str, depth: &TextureView, far: f32) -> RenderPass<'a> {
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some(label),
        depth_stencil_attachment: Some(depth_attachment(depth, LoadOp::Clear(far), StoreOp::Store)),
        ..Default::default()
    })
}

/// A pass with no depth.
pub fn of_colour<'a>(
    encoder: &'a mut CommandEncoder,
    label: &str,
    colour: &TextureView,
    load: LoadOp<wgpu::Color>,
) -> RenderPass<'a> {
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some(label),
        color_attachments: &[Some(colour_attachment(colour, load))],
        ..Default::default()
    })
}

/// A pass over the scene's colour and depth. Only one without multisampling can go on from an earlier pass.
pub fn of_scene<'a>(encoder: &'a mut CommandEncoder, target: &Target, starts_afresh: bool) -> RenderPass<'a> {
    let mut colour = colour_attachment(&target.colour, if starts_afresh { CLEAR } else { LoadOp::Load });
    let mut keeps_depth = StoreOp::Store;
    if let Some(multisampled) = &target.multisampled {
        colour.view = multisampled;
        colour.resolve_target = Some(&target.colour);
        colour.ops.store = StoreOp::Discard;
        keeps_depth = StoreOp::Discard;
    }
    let depth_load = if starts_afresh { LoadOp::Clear(0.0) } else { LoadOp::Load };
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some("scene"),
        color_attachments: &[Some(colour)],
        depth_stencil_attachment: Some(depth_attachment(&target.depth, depth_load, keeps_depth)),
        ..Default::default()
    })
}

fn colour_attachment(view: &TextureView, load: LoadOp<wgpu::Color>) -> wgpu::RenderPassColorAttachment<'_> {
    let ops = wgpu::Operations { load, store: StoreOp::Store };
    wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops }
}

fn depth_attachment(
    view: &TextureView,
    load: LoadOp<f32>,
    store: StoreOp,
) -> wgpu::RenderPassDepthStencilAttachment<'_> {
    wgpu::RenderPassDepthStencilAttachment {
        view,
        depth_ops: Some(wgpu::Operations { load, store }),
        stencil_ops: None,
    }
}
