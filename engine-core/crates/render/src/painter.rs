//! The draw calls of a pass.

use glam::{UVec2, Vec3};
use wgpu::{BindingResource, LoadOp, StoreOp};

use super::chunks::ChunkIndices;
use super::grounds::Grounds;
use super::pipelines::{Coverage, Form, Pass, Pipelines, Program, Variant};
use super::resources::{Resources, coverage};
use super::visible::{ChunkRun, Run, Visible};
use super::{Gpu, Quality, Stats, Target};

/// Turns runs of instances into draw calls.
pub struct Painter {
    pub gpu: Gpu,
    pub pipelines: Pipelines,
    pub resources: Resources,
    pub grounds: Grounds,
    pub chunk_indices: ChunkIndices,
}

/// What the draws of one pass share.
pub struct Bound<'a> {
    pub pass: Pass,
    pub frame: &'a wgpu::BindGroup,
    pub instances: &'a wgpu::Buffer,
    /// Their corners, and their indices.
    pub specks: &'a [wgpu::Buffer; 2],
    pub guides: bool,
    pub overlay: bool,
}

impl Painter {
    pub fn draw_scene(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        target: &Target,
        bound: &Bound<'_>,
        scene: &Visible,
        sky: bool,
    ) -> Stats {
        let mut colour = attachment(&target.colour, LoadOp::Clear(wgpu::Color::TRANSPARENT));
        if let Some(multisampled) = &target.multisampled {
            (colour.view, colour.resolve_target, colour.ops.store) =
                (multisampled, Some(&target.colour), StoreOp::Discard);
        }
        let mut pass = begin(encoder, Some(colour), Some((&target.depth, 0.0, StoreOp::Discard)));

        let (objects, grounds) = scene.runs.split_at(scene.runs.partition_point(|run| !run.kind.ground));
        let is_solid = |coverage| coverage != Coverage::Blend;
        let solid = self.draw(&mut pass, bound, objects, is_solid)
            + self.draw_specks(&mut pass, bound, scene)
            + self.draw(&mut pass, bound, grounds, is_solid)
            + self.draw_chunks(&mut pass, bound, &scene.chunks);

        if sky {
            pass.set_pipeline(self.pipelines.get(&self.gpu, Program::Sky(target.quality)));
            pass.set_bind_group(0, bound.frame, &[]);
            pass.draw(0..3, 0..1);
        }
        let blended = self.draw(&mut pass, bound, &scene.blended, |coverage| coverage == Coverage::Blend);
        let instances = scene.runs.iter().map(|run| run.instances.len()).sum();
        solid + blended + Stats { draw_calls: usize::from(sky), instances, ..Stats::default() }
    }

    pub fn draw_outlines(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        target: &Target,
        bound: &Bound<'_>,
        [selected, hovered]: [&Visible; 2],
        (corner, size): (UVec2, UVec2),
    ) {
        let mut pass =
            begin(encoder, Some(attachment(&target.outline_mask, LoadOp::Clear(wgpu::Color::TRANSPARENT))), None);
        for (kind, visible) in [(Pass::Selected, selected), (Pass::Hovered, hovered)] {
            let bound = Bound { pass: kind, guides: false, overlay: false, ..*bound };
            self.draw(&mut pass, &bound, &visible.runs, |_| true);
            self.draw_specks(&mut pass, &bound, visible);
            self.draw_chunks(&mut pass, &bound, &visible.chunks);
        }
        drop(pass);
        let mask = self.gpu.bind(&self.pipelines.outline_layout, &[BindingResource::TextureView(&target.outline_mask)]);
        let mut pass = begin(encoder, Some(attachment(&target.colour, LoadOp::Load)), None);
        pass.set_pipeline(self.pipelines.get(&self.gpu, Program::Outline));
        pass.set_bind_group(0, &mask, &[]);
        pass.set_scissor_rect(corner.x, corner.y, size.x, size.y);
        pass.draw(0..3, 0..1);
    }

    pub fn draw_specks(&mut self, pass: &mut wgpu::RenderPass<'_>, bound: &Bound<'_>, visible: &Visible) -> Stats {
        if visible.specks == 0 {
            return Stats::default();
        }
        let variant = Variant { double_sided: true, ..Variant::plain(bound.pass, Form::Speck) };
        pass.set_pipeline(self.pipelines.get(&self.gpu, Program::Model(variant)));
        pass.set_bind_group(0, bound.frame, &[]);
        pass.set_vertex_buffer(0, bound.specks[0].slice(..));
        pass.set_index_buffer(bound.specks[1].slice(..), wgpu::IndexFormat::Uint32);
        pass.draw_indexed(visible.speck_indices.clone(), 0, 0..1);
        Stats {
            draw_calls: 1,
            instances: visible.specks,
            triangles: visible.speck_indices.len() / 3,
            ..Stats::default()
        }
    }

    /// Each zone counts as one instance.
    pub fn draw_chunks(&mut self, pass: &mut wgpu::RenderPass<'_>, bound: &Bound<'_>, runs: &[ChunkRun]) -> Stats {
        let mut stats = Stats { draw_calls: runs.len(), ..Stats::default() };
        for of_zone in runs.chunk_by(|left, right| left.scene == right.scene) {
            let scene = &of_zone[0].scene;
            let variant = Variant {
                textured: scene.paint.is_some() && matches!(bound.pass, Pass::Colour(_)),
                guides: bound.guides,
                overlay: bound.overlay,
                ..Variant::plain(bound.pass, Form::Chunk)
            };
            pass.set_pipeline(self.pipelines.get(&self.gpu, Program::Model(variant)));
            pass.set_bind_group(0, bound.frame, &[]);
            pass.set_bind_group(
                1,
                &self.grounds.bind(&self.gpu, &self.pipelines.ground_layout, &mut self.resources, scene),
                &[],
            );
            pass.set_vertex_buffer(0, bound.instances.slice(..));
            stats.instances += 1;
            for ChunkRun { cells, level, instances, .. } in of_zone {
                let (indices, count) = self.chunk_indices.get(&self.gpu, *cells, *level);
                pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
                pass.draw_indexed(0..*count, 0, instances.clone());
                stats.triangles += *count as usize / 3 * instances.len();
            }
        }
        stats
    }

    /// Draws the parts whose coverage is `wanted`.
    pub fn draw(
        &mut self,
        pass: &mut wgpu::RenderPass<'_>,
        bound: &Bound<'_>,
        runs: &[Run],
        wanted: impl Fn(Coverage) -> bool,
    ) -> Stats {
        let mut stats = Stats::default();
        for Run { model, kind, parts, instances, overlaid } in runs {
            let Some(uploaded) = self.resources.model(&self.gpu, &self.pipelines.material_layout, model) else {
                continue;
            };
            pass.set_bind_group(0, bound.frame, &[]);
            let overlaid = overlaid.as_ref().filter(|_| bound.overlay);
            if let Some(scene) = overlaid {
                pass.set_bind_group(
                    1,
                    &self.grounds.bind(&self.gpu, &self.pipelines.ground_layout, &mut self.resources, scene),
                    &[],
                );
            }
            pass.set_index_buffer(uploaded.indices.slice(..), wgpu::IndexFormat::Uint32);
            let buffers = [&uploaded.vertices, bound.instances].into_iter().chain(&uploaded.influences);
            (0..).zip(buffers).for_each(|(slot, buffer)| pass.set_vertex_buffer(slot, buffer.slice(..)));
            for (part, bind_group) in model.parts[parts.clone()].iter().zip(&uploaded.materials[parts.clone()]) {
                let coverage = Some(coverage(&part.material)).filter(|coverage| wanted(*coverage));
                let Some(coverage) = coverage else { continue };
                let (material, is_coloured) = (&part.material, matches!(bound.pass, Pass::Colour(_)));
                let is_plain = coverage == Coverage::Opaque && !material.double_sided && material.glow == Vec3::ZERO;
                let variant = Variant {
                    pass: bound.pass,
                    coverage,
                    textured: (is_coloured || coverage == Coverage::CutOut) && material.texture.image.is_some(),
                    glow_textured: is_coloured && material.glow != Vec3::ZERO && material.glow_texture.image.is_some(),
                    form: match bound.pass {
                        _ if kind.skinned => Form::Skinned,
                        Pass::Colour(Quality::Low) if kind.small && is_plain => Form::Small,
                        _ => Form::Rigid,
                    },
                    overlay: overlaid.is_some(),
                    guides: bound.guides && kind.ground,
                    mirrored: kind.mirrored,
                    double_sided: material.double_sided,
                };
                pass.set_pipeline(self.pipelines.get(&self.gpu, Program::Model(variant)));
                pass.set_bind_group(2, bind_group, &[]);
                pass.draw_indexed(part.indices.clone(), 0, instances.clone());
                stats.draw_calls += 1;
                stats.triangles += part.indices.len() / 3 * instances.len();
            }
        }
        stats
    }
}

fn attachment(view: &wgpu::TextureView, load: LoadOp<wgpu::Color>) -> wgpu::RenderPassColorAttachment<'_> {
    wgpu::RenderPassColorAttachment {
        view,
        depth_slice: None,
        resolve_target: None,
        ops: wgpu::Operations { load, store: StoreOp::Store },
    }
}

/// `depth` comes with the value to clear it to.
pub fn begin<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    colour: Option<wgpu::RenderPassColorAttachment<'_>>,
    depth: Option<(&wgpu::TextureView, f32, StoreOp)>,
) -> wgpu::RenderPass<'a> {
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &colour.into_iter().map(Some).collect::<Vec<_>>(),
        depth_stencil_attachment: depth.map(|(view, clear, store)| wgpu::RenderPassDepthStencilAttachment {
            view,
            depth_ops: Some(wgpu::Operations { load: LoadOp::Clear(clear), store }),
            stencil_ops: None,
        }),
        ..Default::default()
    })
}
