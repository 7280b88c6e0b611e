//! Makes a frame: culls the content, then runs the phases in their render passes.

use wgpu::{LoadOp, StoreOp};

use crate::culling::{Culler, DrawList, Viewpoint};
use crate::device::{Gpu, RenderError};
use crate::feature::{DrawContext, Feature, Frame};
use crate::features;
use crate::frame_bindings::{FrameBindings, FrameUniform, row_texture};
use crate::lod::LodCache;
use crate::phase::Phase;
use crate::resources::Resources;
use crate::shadows::{self, Cascade, ShadowMaps};
use crate::stats::Stats;
use crate::target::Target;
use crate::view::{Content, Quality, View};

/// The one renderer of the editor, the play-test and the command line.
pub struct Renderer {
    gpu: Gpu,
    features: Vec<Box<dyn Feature>>,
    resources: Resources,
    lods: LodCache,
    bindings: FrameBindings,
    /// They are made for the first frame that has shadows.
    shadow_maps: Option<ShadowMaps>,
    has_failed: bool,
}

/// What each point of view of a frame can see.
struct DrawLists {
    scene: DrawList,
    selected: DrawList,
    hovered: DrawList,
    /// One for each cascade, or none at low quality.
    shadow_casters: Vec<DrawList>,
}

impl Renderer {
    pub fn new(gpu: Gpu) -> Self {
        Self {
            features: features::create_all(&gpu),
            resources: Resources::new(&gpu),
            lods: LodCache::default(),
            bindings: FrameBindings::new(&gpu),
            shadow_maps: None,
            has_failed: false,
            gpu,
        }
    }

    /// A renderer for small pictures. It draws with the previews of textures, which cost next to nothing to upload.
    pub fn for_thumbnails(gpu: Gpu) -> Self {
        let mut renderer = Self::new(gpu);
        renderer.resources.textures.uses_previews = true;
        renderer
    }

    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// Frees what it uploaded for models and grounds that are gone. Each frame does this too.
    pub fn free_unused(&mut self) {
        // Simplified models go first, since they have uploads of their own.
        self.lods.free_unused();
        for feature in &mut self.features {
            feature.free_unused();
        }
        self.resources.free_unused();
    }

    /// [`Renderer::draw`], with an error in place of a panic where the device fails, as when its memory is full. The
    /// next call first frees all that was uploaded, since some of that is invalid.
    pub fn try_draw(&mut self, target: &Target, view: &View, content: Content<'_>) -> Result<Stats, RenderError> {
        let gpu = self.gpu.clone();
        let outcome = gpu.guarded(|| {
            if self.has_failed {
                let uses_previews = self.resources.textures.uses_previews;
                *self = Self::new(gpu.clone());
                self.resources.textures.uses_previews = uses_previews;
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
        self.free_unused();
        let gpu = self.gpu.clone();
        let cascades = shadows::cascades(view);

        let mut culler = Culler::new(view, target, &mut self.lods, gpu.device.limits().max_buffer_size);
        let lists = cull(&mut culler, target, view, content, &cascades);
        let (geometry, poses) = culler.finish();

        let has_outlines = !lists.selected.is_empty() || !lists.hovered.is_empty();
        let frame = Frame { gpu: &gpu, target, view, content, geometry: &geometry, has_outlines };
        for feature in &mut self.features {
            feature.prepare(&frame);
        }
        let uniform = FrameUniform::new(view, target, &cascades);
        let joints = row_texture(&gpu, "joints", poses.joint_rows);

        let mut encoder = gpu.device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some("frame") });
        for (index, casters) in lists.shadow_casters.iter().enumerate() {
            let from_sun = self.bindings.bind(&gpu, uniform.seen_through(&cascades[index]), &joints, None);
            let maps = self.shadow_maps.get_or_insert_with(|| ShadowMaps::full_size(&gpu));
            let mut pass = begin_shadow_pass(&mut encoder, &maps.layers[index]);
            pass.set_bind_group(0, &from_sun, &[]);
            self.run_phase(&mut pass, &frame, Phase::Shadow, casters);
        }
        let from_camera = self.bindings.bind(&gpu, uniform, &joints, self.shadow_maps.as_ref());
        let stats = self.draw_scene(&mut encoder, &frame, &from_camera, &lists.scene);
        self.draw_overlays(&mut encoder, &frame, &from_camera, &lists);
        gpu.queue.submit([encoder.finish()]);

        Stats { animated: poses.is_any_moving, tiles_uploaded: self.resources.grounds.take_tiles_uploaded(), ..stats }
    }

    fn draw_scene(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        frame: &Frame<'_>,
        frame_group: &wgpu::BindGroup,
        list: &DrawList,
    ) -> Stats {
        let mut pass = begin_scene_pass(encoder, frame.target);
        pass.set_bind_group(0, frame_group, &[]);
        let mut stats = Stats::default();
        for phase in Phase::SCENE {
            stats = stats + self.run_phase(&mut pass, frame, phase, list);
        }
        stats
    }

    /// Draws the outline mask, and then what lies over the picture. Even an empty pass is slow on a software driver.
    fn draw_overlays(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        frame: &Frame<'_>,
        frame_group: &wgpu::BindGroup,
        lists: &DrawLists,
    ) {
        if frame.has_outlines {
            let mask = colour_attachment(&frame.target.outline_mask, LoadOp::Clear(wgpu::Color::TRANSPARENT));
            let mut pass = begin_colour_pass(encoder, "outline mask", mask);
            pass.set_bind_group(0, frame_group, &[]);
            self.run_phase(&mut pass, frame, Phase::SelectedMask, &lists.selected);
            self.run_phase(&mut pass, frame, Phase::HoveredMask, &lists.hovered);
        }
        if self.features.iter().any(|feature| feature.draws_in(Phase::Overlay, frame)) {
            let mut pass = begin_colour_pass(encoder, "overlay", colour_attachment(&frame.target.colour, LoadOp::Load));
            pass.set_bind_group(0, frame_group, &[]);
            self.run_phase(&mut pass, frame, Phase::Overlay, &lists.scene);
        }
    }

    /// Has each feature that takes part in a phase draw.
    fn run_phase(
        &mut self,
        pass: &mut wgpu::RenderPass<'_>,
        frame: &Frame<'_>,
        phase: Phase,
        list: &DrawList,
    ) -> Stats {
        let mut context = DrawContext { frame, phase, list, resources: &mut self.resources };
        let mut stats = Stats::default();
        for feature in &mut self.features {
            if feature.draws_in(phase, frame) {
                stats = stats + feature.draw(pass, &mut context);
            }
        }
        stats
    }
}

fn cull(
    culler: &mut Culler<'_>,
    target: &Target,
    view: &View,
    content: Content<'_>,
    cascades: &[Cascade],
) -> DrawLists {
    let camera = Viewpoint::of_camera(&view.camera, target.aspect());
    let mut lists = DrawLists {
        scene: culler.cull(content.placed, &camera),
        selected: culler.cull(content.selected, &camera),
        hovered: culler.cull(content.hovered, &camera),
        shadow_casters: Vec::new(),
    };
    if target.quality == Quality::High {
        for cascade in cascades {
            lists.shadow_casters.push(culler.cull(content.placed, &Viewpoint::of_sun(cascade, view.camera.far)));
        }
    }
    lists
}

fn begin_shadow_pass<'a>(encoder: &'a mut wgpu::CommandEncoder, map: &wgpu::TextureView) -> wgpu::RenderPass<'a> {
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some("shadow cascade"),
        depth_stencil_attachment: Some(depth_attachment(map, 1.0, StoreOp::Store)),
        ..Default::default()
    })
}

fn begin_scene_pass<'a>(encoder: &'a mut wgpu::CommandEncoder, target: &Target) -> wgpu::RenderPass<'a> {
    let mut colour = colour_attachment(&target.colour, LoadOp::Clear(wgpu::Color::TRANSPARENT));
    if let Some(multisampled) = &target.multisampled {
        colour.view = multisampled;
        colour.resolve_target = Some(&target.colour);
        colour.ops.store = StoreOp::Discard;
    }
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some("scene"),
        color_attachments: &[Some(colour)],
        depth_stencil_attachment: Some(depth_attachment(&target.depth, 0.0, StoreOp::Discard)),
        ..Default::default()
    })
}

/// Begins a pass that has no depth.
fn begin_colour_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    label: &str,
    colour: wgpu::RenderPassColorAttachment<'_>,
) -> wgpu::RenderPass<'a> {
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some(label),
        color_attachments: &[Some(colour)],
        ..Default::default()
    })
}

fn colour_attachment(view: &wgpu::TextureView, load: LoadOp<wgpu::Color>) -> wgpu::RenderPassColorAttachment<'_> {
    let ops = wgpu::Operations { load, store: StoreOp::Store };
    wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops }
}

fn depth_attachment(
    view: &wgpu::TextureView,
    clear_to: f32,
    store: StoreOp,
) -> wgpu::RenderPassDepthStencilAttachment<'_> {
    let depth_ops = Some(wgpu::Operations { load: LoadOp::Clear(clear_to), store });
    wgpu::RenderPassDepthStencilAttachment { view, depth_ops, stencil_ops: None }
}
