//! Makes a frame: culls the content, then runs the phases in their render passes.

use bytemuck::Zeroable;
use engine_assets::LoadMode;
use engine_level::lighting::Lighting;
use wgpu::LoadOp;

use crate::culling::{CullCache, Culler, DrawList, Horizon, Viewpoint, VisibleGround};
use crate::device::{Gpu, RenderError};
use crate::feature::{DrawContext, Feature, Frame, Moment, Recorder};
use crate::frame_bindings::{FrameBindings, FrameTextures};
use crate::frame_uniform::FrameUniform;
use crate::ground::{CoverCells, CoverView};
use crate::lamps::{self, LampUniform, ShadowAtlas, UploadedLamps};
use crate::lod::LodTolerance;
use crate::phase::{Phase, Shading};
use crate::resources::Resources;
use crate::shadows::ShadowMaps;
use crate::stats::Stats;
use crate::target::Target;
use crate::view::{Content, View, ViewMode};
use crate::visibility::{Land, Visibility};
use crate::{features, passes};

/// The one renderer of the editor, the play-test and the command line.
pub struct Renderer {
    gpu: Gpu,
    features: Vec<Box<dyn Feature>>,
    resources: Resources,
    cull_cache: CullCache,
    bindings: FrameBindings,
    /// Each of these is made for the first frame that has such shadows.
    shadow_maps: Option<ShadowMaps>,
    lamp_shadows: Option<ShadowAtlas>,
    cover: CoverCells,
    /// Whether a frame waits for the images of the ground in view, or makes do with what has loaded.
    load_mode: LoadMode,
    has_failed: bool,
}

impl Renderer {
    pub fn new(gpu: Gpu) -> Self {
        Self {
            features: features::create_all(&gpu),
            resources: Resources::new(&gpu),
            cull_cache: CullCache::default(),
            bindings: FrameBindings::new(&gpu),
            shadow_maps: None,
            lamp_shadows: None,
            cover: CoverCells::default(),
            load_mode: LoadMode::Wait,
            has_failed: false,
            gpu,
        }
    }

    /// A renderer whose frames never wait for a file. While [`Stats::is_loading`], the next frame would show more.
    pub fn for_window(gpu: Gpu) -> Self {
        Self { load_mode: LoadMode::Background, ..Self::new(gpu) }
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
        self.cull_cache.free_unused();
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
                *self = Self { load_mode: self.load_mode, ..Self::new(gpu.clone()) };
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
        let clear_day = Lighting::default();
        let lighting = content.lighting.filter(|_| view.mode.is_lit()).unwrap_or(&clear_day);

        let land = self.prepare_land(target, view, content);
        let mut culler = Culler::new(view, target, lighting, &mut self.cull_cache, gpu.device.limits().max_buffer_size);
        let visible = Visibility::of(&mut culler, target, view, content, lighting, land);
        let (geometry, poses) = culler.finish();
        self.resources.grounds.prepare(&gpu, visible.other_grounds(), self.load_mode);

        let frame = Frame {
            gpu: &gpu,
            target,
            view,
            content,
            lighting,
            shading: shading(target, view, lighting, &visible),
            geometry: &geometry,
            has_outlines: !visible.selected.is_empty() || !visible.hovered.is_empty(),
            has_water: !visible.scene.waters.is_empty(),
            has_river: visible.scene.waters.iter().any(|surface| surface.water.follows_course),
        };
        for feature in &mut self.features {
            feature.prepare(&frame);
        }
        let lamps = lamps::upload(&gpu, &visible.lamps, view, target);
        let lamp_uniform = lamps.as_ref().map_or(LampUniform::zeroed(), |lamps| lamps.uniform);
        let uniform = FrameUniform::new(view, target, lighting, &visible.cascades, lamp_uniform);
        // The passes that draw the other textures must not also have them bound.
        let rows = [lamps.as_ref().map_or(&[][..], |lamps| &lamps.rows), &poses.joint_rows].concat();
        let rows = gpu.row_texture("lamps and poses", wgpu::TextureFormat::Rgba32Float, rows);
        let early_textures = FrameTextures { rows, ..self.bindings.placeholders.clone() };

        let mut encoder = gpu.device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some("frame") });
        self.draw_shadows(&mut encoder, &frame, &visible, uniform, &early_textures);
        if let Some(depth) = &target.prepass_depth
            && (frame.shading.has_occlusion || frame.has_water)
        {
            let group = self.bindings.bind(&gpu, uniform, &early_textures);
            let pass = passes::of_depth(&mut encoder, "prepass", depth, 0.0);
            self.run_pass(pass, &group, &frame, &[Phase::Prepass], &visible.scene);
            self.record_passes(Moment::AfterPrepass, &mut encoder, &group, &frame);
        }
        if frame.has_river {
            let group = self.bindings.bind(&gpu, uniform, &early_textures);
            let pass = passes::of_depth(&mut encoder, "water depth", target.water_depth(&gpu), 0.0);
            self.run_pass(pass, &group, &frame, &[Phase::WaterDepth], &visible.scene);
        }
        let textures = self.scene_textures(&frame, early_textures, lamps);
        let group = self.bindings.bind(&gpu, uniform, &textures);
        let stats = self.draw_scene(&mut encoder, &frame, &group, &visible.scene);
        self.record_passes(Moment::AfterScene, &mut encoder, &group, &frame);
        self.draw_overlays(&mut encoder, &frame, &group, &visible);
        gpu.queue.submit([encoder.finish()]);

        let (tiles_uploaded, is_loading) = self.resources.grounds.end_frame();
        Stats {
            lamps: visible.lamps.all.len(),
            lamp_shadows: visible.lamps.shadow_count,
            animated: poses.is_any_moving || visible.is_animated(lighting),
            tiles_uploaded,
            is_loading: is_loading || self.cover.is_growing,
            ..stats
        }
    }

    /// Gets the ground in view ready, with what grows on it and what it hides.
    fn prepare_land(&mut self, target: &Target, view: &View, content: Content<'_>) -> Land {
        let eye = view.camera.eye;
        let frustum = Viewpoint::of_camera(&view.camera, target.aspect()).frustum;
        let visible: Vec<_> =
            content.placed.iter().filter_map(|placed| VisibleGround::of(placed, eye, &frustum)).collect();
        let grounds = &mut self.resources.grounds;
        grounds.begin_frame(LodTolerance::new(view, target));
        grounds.prepare(&self.gpu, visible.iter(), self.load_mode);

        let has_perspective = view.camera.orthographic.is_none();
        let has_cover = view.cover && has_perspective && (view.mode.is_lit() || view.mode == ViewMode::Unlit);
        let cover_view = CoverView { eye, frustum: &frustum, quality: target.quality, load_mode: self.load_mode };
        Land {
            cover: self.cover.in_view(grounds, if has_cover { &visible } else { &[] }, content.placed, &cover_view),
            horizon: if view.lod && has_perspective { grounds.horizon(&visible) } else { Horizon::default() },
        }
    }

    fn draw_shadows(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        frame: &Frame<'_>,
        visible: &Visibility,
        uniform: FrameUniform,
        textures: &FrameTextures,
    ) {
        let gpu = frame.gpu;
        for (index, (cascade, casters)) in visible.cascades.iter().zip(&visible.sun_casters).enumerate() {
            let group = self.bindings.bind(gpu, uniform.seen_through(cascade.view_projection), textures);
            let maps = self.shadow_maps.get_or_insert_with(|| ShadowMaps::full_size(gpu));
            let pass = passes::of_depth(encoder, "shadow cascade", &maps.layers[index], 1.0);
            self.run_pass(pass, &group, frame, &[Phase::SunShadow], casters);
        }
        if visible.lamps.shadow_count == 0 {
            return;
        }
        let atlas = self.lamp_shadows.get_or_insert_with(|| ShadowAtlas::full_size(gpu));
        let mut pass = passes::of_depth(encoder, "lamp shadows", &atlas.view, 1.0);
        for (face, casters) in &visible.lamp_casters {
            face.confine(&mut pass);
            pass.set_bind_group(0, &self.bindings.bind(gpu, uniform.seen_through(face.view_projection), textures), &[]);
            self.run_phase(&mut pass, frame, Phase::LampShadow, casters);
        }
    }

    /// Puts all that the scene's shaders read in the place of the placeholders.
    fn scene_textures(
        &mut self,
        frame: &Frame<'_>,
        mut textures: FrameTextures,
        lamps: Option<UploadedLamps>,
    ) -> FrameTextures {
        if let Some(maps) = &self.shadow_maps {
            textures.shadow_maps = maps.array.clone();
        }
        if let Some(atlas) = &self.lamp_shadows {
            textures.lamp_shadows = atlas.view.clone();
        }
        if let Some(lamps) = lamps {
            textures.clusters = lamps.clusters;
        }
        if let Some(panorama) = &frame.lighting.panorama {
            textures.panorama = self.resources.textures.panorama(frame.gpu, &panorama.image);
        }
        if let Some(effects) = &frame.target.effects {
            textures.occlusion = effects.occlusion.clone();
        }
        textures
    }

    fn draw_scene(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        frame: &Frame<'_>,
        group: &wgpu::BindGroup,
        list: &DrawList,
    ) -> Stats {
        const PHASES: [Phase; 5] = [Phase::Opaque, Phase::Ground, Phase::Background, Phase::Water, Phase::Transparent];
        let target = frame.target;
        let pass = passes::of_scene(encoder, target, true);
        if !frame.has_water || target.prepass_depth.is_some() {
            return self.run_pass(pass, group, frame, &PHASES, list);
        }
        // Water reads the scene's own depth, which a pass cannot do while it has that attached.
        let mut stats = self.run_pass(pass, group, frame, &PHASES[..3], list);
        let pass = passes::of_colour(encoder, "water", &target.colour, LoadOp::Load);
        stats += self.run_pass(pass, group, frame, &[Phase::Water], list);
        if !list.transparent_parts.is_empty() {
            stats += self.run_pass(passes::of_scene(encoder, target, false), group, frame, &[Phase::Transparent], list);
        }
        stats
    }

    /// Draws the outline mask, and then what lies over the picture. Even an empty pass is slow on a software driver.
    fn draw_overlays(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        frame: &Frame<'_>,
        group: &wgpu::BindGroup,
        visible: &Visibility,
    ) {
        if frame.has_outlines {
            let mut pass = passes::of_colour(encoder, "outline mask", &frame.target.outline_mask, passes::CLEAR);
            pass.set_bind_group(0, group, &[]);
            self.run_phase(&mut pass, frame, Phase::SelectedMask, &visible.selected);
            self.run_phase(&mut pass, frame, Phase::HoveredMask, &visible.hovered);
        }
        if self.features.iter().any(|feature| feature.draws_in(Phase::Overlay, frame)) {
            let pass = passes::of_colour(encoder, "overlay", &frame.target.colour, LoadOp::Load);
            self.run_pass(pass, group, frame, &[Phase::Overlay], &visible.scene);
        }
    }

    fn record_passes(
        &mut self,
        moment: Moment,
        encoder: &mut wgpu::CommandEncoder,
        frame_group: &wgpu::BindGroup,
        frame: &Frame<'_>,
    ) {
        for feature in &mut self.features {
            feature.record_passes(moment, &mut Recorder { encoder, frame_group }, frame);
        }
    }

    /// Runs some phases in a pass, and ends it.
    fn run_pass(
        &mut self,
        mut pass: wgpu::RenderPass<'_>,
        group: &wgpu::BindGroup,
        frame: &Frame<'_>,
        phases: &[Phase],
        list: &DrawList,
    ) -> Stats {
        pass.set_bind_group(0, group, &[]);
        let mut stats = Stats::default();
        for phase in phases {
            stats += self.run_phase(&mut pass, frame, *phase, list);
        }
        stats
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
                stats += feature.draw(pass, &mut context);
            }
        }
        stats
    }
}

fn shading(target: &Target, view: &View, lighting: &Lighting, visible: &Visibility) -> Shading {
    Shading {
        quality: target.quality,
        mode: view.mode,
        has_lamps: !visible.lamps.all.is_empty(),
        has_panorama: lighting.panorama.is_some(),
        // A view that has no haze, such as a plan, has no other fog either.
        has_fog: lighting.fog_density + lighting.ground_fog_density > 0.0 && view.inverse_far() > 0.0,
        has_occlusion: target.effects.is_some() && view.mode.is_lit(),
    }
}
