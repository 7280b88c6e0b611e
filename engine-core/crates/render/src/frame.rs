//! The passes of one frame: shadows, the scene and its sky, then outlines.

use engine_level::prelude::*;
use engine_level::scene::bounds_of;
use glam::{DQuat, DVec2, DVec3, UVec2};
use wgpu::{BindingResource, BufferUsages, StoreOp};

use super::chunks::{ChunkIndices, Slack};
use super::detail::{Acuity, Details};
use super::grounds::Grounds;
use super::painter::{Bound, Painter, begin};
use super::pipelines::{Coverage, Pass, Pipelines};
use super::resources::Resources;
use super::shadows::{self, ShadowMaps};
use super::speck::Facing;
use super::uniforms::{FrameUniform, joint_texture};
use super::visible::{Frustum, Gatherer, Visible};
use super::{Content, Gpu, Quality, RenderError, Stats, Target, View};

/// The one renderer of the editor, the play-test and the command line.
pub struct Renderer {
    painter: Painter,
    details: Details,
    shadow_maps: Option<ShadowMaps>,
    no_shadow_maps: ShadowMaps,
    shadow_sampler: wgpu::Sampler,
    has_failed: bool,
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
            has_failed: false,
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

    /// [`Renderer::draw`], with an error in place of a panic where the device fails, as when its memory is full. The next
    /// call first frees all that was uploaded, since some of that is invalid.
    pub fn try_draw(&mut self, target: &Target, view: &View, content: Content<'_>) -> Result<Stats, RenderError> {
        let gpu = self.gpu().clone();
        let outcome = gpu.guarded(|| {
            if self.has_failed {
                *self = Self::new(gpu.clone());
                // The old one's memory is only given back once the device has done with it.
                gpu.finish()?;
            }
            Ok(self.draw(target, view, content))
        });
        self.has_failed = !matches!(outcome, Ok(Ok(_)));
        outcome?
    }

    /// Submits one frame, without waiting for it.
    pub fn draw(&mut self, target: &Target, view: &View, content: Content<'_>) -> Stats {
        let (gpu, camera) = (self.gpu().clone(), &view.camera);
        self.free_unused();
        let frustum = Frustum::new(camera.projection(target.aspect()) * camera.view(), camera.far);
        let slack = Slack::new(view, target.size[1]);
        let mut gatherer = Gatherer::new(
            view,
            (slack, Acuity::new(view, target)),
            &mut self.details,
            gpu.device.limits().max_buffer_size,
        );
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
