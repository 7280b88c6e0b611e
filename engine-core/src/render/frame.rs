//! The passes of one frame: shadows, the scene and its sky, then outlines.

use glam::{DQuat, DVec2, DVec3, UVec2, Vec3};
use wgpu::{BindingResource, BufferUsages, LoadOp, StoreOp};

use super::chunks::{ChunkIndices, Slack};
use super::detail::{Acuity, Details};
use super::grounds::Grounds;
use super::pipelines::{Coverage, Form, Pass, Pipelines, Program, Variant};
use super::resources::{Resources, coverage};
use super::shadows::{self, ShadowMaps};
use super::speck::Facing;
use super::uniforms::{FrameUniform, joint_texture};
use super::visible::{ChunkRun, Frustum, Gatherer, Run, Visible};
use super::{Content, Gpu, Quality, Stats, Target, View};
use crate::scene::bounds_of;

/// The one renderer of the editor, the play-test and the command line.
pub struct Renderer {
    painter: Painter,
    details: Details,
    shadow_maps: Option<ShadowMaps>,
    no_shadow_maps: ShadowMaps,
    shadow_sampler: wgpu::Sampler,
}

/// Turns runs of instances into draw calls.
struct Painter {
    gpu: Gpu,
    pipelines: Pipelines,
    resources: Resources,
    grounds: Grounds,
    chunk_indices: ChunkIndices,
}

/// What the draws of one pass share.
struct Bound<'a> {
    pass: Pass,
    frame: &'a wgpu::BindGroup,
    instances: &'a wgpu::Buffer,
    /// Their corners, and their indices.
    specks: &'a [wgpu::Buffer; 2],
    guides: bool,
    overlay: bool,
}

impl Renderer {
    pub fn new(gpu: Gpu) -> Self {
        let shadow_sampler = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            compare: Some(wgpu::CompareFunction::LessEqual),
            ..Default::default()
        });
        Self {
            details: Details::default(),
            shadow_maps: None,
            no_shadow_maps: ShadowMaps::unused(&gpu),
            shadow_sampler,
            painter: Painter {
                pipelines: Pipelines::new(&gpu),
                resources: Resources::new(&gpu),
                grounds: Grounds::default(),
                chunk_indices: ChunkIndices::default(),
                gpu,
            },
        }
    }

    pub fn gpu(&self) -> &Gpu {
        &self.painter.gpu
    }

    /// Frees what it uploaded for models and grounds that are gone. Each frame does this too.
    pub fn free_unused(&mut self) {
        self.details.free_unused();
        self.painter.resources.free_unused();
        self.painter.grounds.free_unused();
    }

    /// Submits one frame, without waiting for it.
    pub fn draw(&mut self, target: &Target, view: &View, content: Content<'_>) -> Stats {
        let (gpu, camera) = (self.gpu().clone(), &view.camera);
        self.free_unused();
        let frustum = Frustum::new(camera.projection(target.aspect()) * camera.view(), camera.far);
        let slack = Slack::new(view, target.size[1]);
        let mut gatherer = Gatherer::new(view, (slack, Acuity::new(view, target)), &mut self.details);
        let facing = |rotation: DQuat, is_parallel: bool| Facing {
            towards: is_parallel.then(|| (rotation * DVec3::NEG_Z).as_vec3a()),
            up: (rotation * DVec3::Y).as_vec3a(),
        };
        let (to_eye, to_sun) = (facing(camera.rotation, camera.orthographic.is_some()), facing(shadows::sun(), true));
        let [scene, selected, hovered] =
            [content.placed, content.selected, content.hovered].map(|it| gatherer.gather(it, &frustum, to_eye));
        let cascades = shadows::cascades(view);
        let casters: Vec<Visible> = (cascades.iter().filter(|_| target.quality == Quality::High))
            .map(|cascade| gatherer.gather(content.placed, &Frustum::new(cascade.view_projection, camera.far), to_sun))
            .collect();

        let instances = gpu.buffer(BufferUsages::VERTEX, bytemuck::cast_slice(&gatherer.instances));
        let specks = [
            gpu.buffer(BufferUsages::VERTEX, bytemuck::cast_slice(&gatherer.specks.corners)),
            gpu.buffer(BufferUsages::INDEX, bytemuck::cast_slice(&gatherer.specks.indices)),
        ];
        let animated = gatherer.any_moving;
        let joints = joint_texture(&gpu, gatherer.joint_rows);
        let uniform = FrameUniform::new(view, target.aspect(), &cascades, slack);
        let layout = self.painter.pipelines.frame_layout.clone();
        let bind_frame = |uniform: FrameUniform, maps: &ShadowMaps| {
            let buffer = gpu.buffer(BufferUsages::UNIFORM, bytemuck::bytes_of(&uniform));
            let [joints, maps] = [&joints, &maps.all].map(BindingResource::TextureView);
            gpu.bind(
                &layout,
                &[buffer.as_entire_binding(), joints, maps, BindingResource::Sampler(&self.shadow_sampler)],
            )
        };

        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        for (index, (casters, cascade)) in casters.iter().zip(&cascades).enumerate() {
            let maps = self.shadow_maps.get_or_insert_with(|| ShadowMaps::full_size(&gpu));
            let frame = bind_frame(uniform.seen_through(cascade.view_projection), &self.no_shadow_maps);
            let bound = Bound {
                pass: Pass::Shadow,
                frame: &frame,
                instances: &instances,
                specks: &specks,
                guides: false,
                overlay: false,
            };
            let mut pass = begin(&mut encoder, None, Some((&maps.layers[index], 1.0, StoreOp::Store)));
            self.painter.draw(&mut pass, &bound, &casters.runs, |coverage| coverage != Coverage::Blend);
            self.painter.draw_specks(&mut pass, &bound, casters);
            self.painter.draw_chunks(&mut pass, &bound, &casters.chunks);
        }
        let frame = bind_frame(uniform, self.shadow_maps.as_ref().unwrap_or(&self.no_shadow_maps));
        let (guides, overlay) = (view.guides.grid || view.guides.borders, view.guides.has_overlay());
        let bound = Bound {
            pass: Pass::Colour(target.quality),
            frame: &frame,
            instances: &instances,
            specks: &specks,
            guides,
            overlay,
        };
        let stats = self.painter.draw_scene(&mut encoder, target, &bound, &scene, view.sky);
        if [&selected, &hovered].iter().any(|it| !it.runs.is_empty() || !it.chunks.is_empty() || it.specks > 0) {
            let area = outlined_area(target, view, &content);
            self.painter.draw_outlines(&mut encoder, target, &bound, [&selected, &hovered], area);
        }
        gpu.queue.submit([encoder.finish()]);
        Stats { animated, tiles_uploaded: std::mem::take(&mut self.painter.grounds.tiles_uploaded), ..stats }
    }
}

impl Painter {
    fn draw_scene(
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

    fn draw_outlines(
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

    fn draw_specks(&mut self, pass: &mut wgpu::RenderPass<'_>, bound: &Bound<'_>, visible: &Visible) -> Stats {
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
    fn draw_chunks(&mut self, pass: &mut wgpu::RenderPass<'_>, bound: &Bound<'_>, runs: &[ChunkRun]) -> Stats {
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
    fn draw(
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
fn begin<'a>(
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

/// The corner and size of the pixels that an outline can touch. Searching them all is slow on a software driver.
fn outlined_area(target: &Target, view: &View, content: &Content<'_>) -> (UVec2, UVec2) {
    const MARGIN: f64 = 8.0;
    let size = UVec2::from(target.size);
    let (mut low, mut high) = (DVec2::INFINITY, DVec2::NEG_INFINITY);
    for corner in bounds_of(content.selected.iter().chain(content.hovered).cloned()).corners() {
        let Some(point) = view.camera.project(corner, target.aspect()) else { return (UVec2::ZERO, size) };
        let pixel = (point * DVec2::new(0.5, -0.5) + 0.5) * size.as_dvec2();
        (low, high) = (low.min(pixel - MARGIN), high.max(pixel + MARGIN));
    }
    let (low, high) = (low.as_uvec2().min(size), high.as_uvec2().min(size));
    (low, high.saturating_sub(low))
}
