//! The ground that is in view: read, uploaded and let go again as the camera moves.
//!
//! A scene only names its images. For each frame, `detail` chooses how much of each zone is needed, and [`Grounds`]
//! leases those pixels and has `drawn` make textures of them. While a level of detail loads, the zone is drawn at
//! another that is at hand, or not at all. `cover` grows on the nearest.

mod cover;
mod detail;
mod drawn;
mod loaded;
mod materials;
mod mirrored_image;
mod paint_atlas;
mod texels;
mod uniform;

use std::sync::Arc;
use std::time::{Duration, Instant};

use engine_assets::LoadMode;
use engine_assets::streaming::{Detail, Lease};
use engine_level::scene::GroundScene;
use rayon::prelude::*;

use crate::arc_cache::ArcCache;
use crate::culling::{Horizon, Occluder, VisibleGround};
use crate::device::Gpu;
use crate::lod::LodTolerance;
use crate::textures::Textures;
use detail::DetailChooser;
use drawn::Bindings;
use loaded::Loaded;

pub use cover::{CoverCells, CoverView};
pub use drawn::DrawnGround;

/// How many bytes are kept of what has left the view, in case it comes back.
const SPARE_BYTES: usize = 48 << 20;
/// A load is called off when it has not been wanted for so many frames, which may be those of thumbnails.
const FRAMES_UNWANTED: u64 = 16;
/// How long a frame that must not wait spends on ground that it has not drawn before.
const TIME_A_FRAME: Duration = Duration::from_millis(12);
/// Only so many of the nearest zones hide anything.
const MOST_OCCLUDERS: usize = 48;

pub struct Grounds {
    pub bindings: Bindings,
    zones: ArcCache<(), ZoneLevels>,
    frame: FrameState,
}

#[derive(Default)]
struct FrameState {
    number: u64,
    chooser: DetailChooser,
    time_spent: Duration,
    tiles_uploaded: usize,
    is_loading: bool,
}

/// What is held of one zone. It lasts through the zone's edits.
#[derive(Default)]
struct ZoneLevels {
    /// One for each [`Detail`].
    levels: [HeldLevel; 3],
    shown: Option<Detail>,
    chosen_in: u64,
}

/// What is held of a zone at one level of detail.
#[derive(Default)]
struct HeldLevel {
    leases: Vec<Lease>,
    drawn: Option<Box<DrawnGround>>,
    wanted_in: u64,
}

impl HeldLevel {
    fn lease(&mut self, scene: &GroundScene, detail: Detail, frame: u64) {
        self.wanted_in = frame;
        let is_current = self.leases.len() == scene.images().count()
            && self.leases.iter().zip(scene.images()).all(|(lease, image)| lease.is_on(image));
        if !is_current {
            self.leases = scene.images().map(|image| image.lease(detail)).collect();
        }
    }

    fn bytes(&self) -> usize {
        self.leases.iter().map(Lease::bytes).sum::<usize>() + self.drawn.as_ref().map_or(0, |drawn| drawn.bytes())
    }
}

impl Grounds {
    pub fn new(gpu: &Gpu) -> Self {
        Self { bindings: Bindings::new(gpu), zones: ArcCache::default(), frame: FrameState::default() }
    }

    pub fn free_unused(&mut self) {
        self.zones.free_unused();
    }

    pub fn begin_frame(&mut self, tolerance: LodTolerance) {
        let chooser = DetailChooser::new(tolerance);
        self.frame = FrameState { number: self.frame.number + 1, chooser, ..FrameState::default() };
    }

    /// Gets some grounds ready to draw. Those of an earlier call in this frame stay as they are.
    pub fn prepare<'a>(&mut self, gpu: &Gpu, grounds: impl Iterator<Item = &'a VisibleGround>, load_mode: LoadMode) {
        let mut grounds: Vec<_> = grounds.collect();
        grounds.sort_by(|left, right| left.distance.total_cmp(&right.distance));
        grounds.retain(|ground| {
            let zone = self.zones.get_or_insert_with(&ground.scene.identity, ZoneLevels::default);
            std::mem::replace(&mut zone.chosen_in, self.frame.number) != self.frame.number
        });
        if load_mode == LoadMode::Wait {
            self.frame.chooser.read_summaries(&grounds);
        }
        let details: Vec<_> = grounds.iter().map(|ground| self.frame.chooser.choose(ground)).collect();
        if load_mode == LoadMode::Wait {
            self.load_side_by_side(&grounds, &details);
        }
        for (ground, detail) in grounds.into_iter().zip(details) {
            self.show(gpu, ground, detail, load_mode);
        }
    }

    fn load_side_by_side(&mut self, grounds: &[&VisibleGround], details: &[Detail]) {
        let mut leases = Vec::new();
        for (VisibleGround { scene, .. }, &detail) in grounds.iter().zip(details) {
            let level =
                &mut self.zones.get_or_insert_with(&scene.identity, ZoneLevels::default).levels[detail as usize];
            level.lease(scene, detail, self.frame.number);
            leases.extend(level.leases.iter().filter(|lease| lease.bytes() == 0).cloned());
        }
        leases.par_iter().for_each(|lease| drop(lease.get(LoadMode::Wait)));
    }

    /// Chooses what a zone is drawn with: the detail that is wanted, or while that loads, the best that there is.
    fn show(&mut self, gpu: &Gpu, ground: &VisibleGround, wanted: Detail, load_mode: LoadMode) {
        let scene = &ground.scene;
        let is_ready = self.update(gpu, scene, wanted, load_mode);
        // Loading a summary may have shown that it is too rough.
        self.frame.is_loading |= !is_ready || self.frame.chooser.should_refine(ground, wanted);
        let mut shown = Some(wanted);
        if !is_ready {
            let zone = self.zones.get_or_insert_with(&scene.identity, ZoneLevels::default);
            let mut at_hand = zone.shown.into_iter().chain(Detail::ALL.into_iter().rev());
            shown = at_hand.find(|detail| zone.levels[*detail as usize].drawn.is_some());
            let stand_in = shown.unwrap_or(Detail::Coarse);
            if stand_in != wanted && self.update(gpu, scene, stand_in, load_mode) {
                shown = Some(stand_in);
            }
        }
        self.zones.get_or_insert_with(&scene.identity, ZoneLevels::default).shown = shown;
    }

    /// Brings one level of detail up to date, and says whether it is.
    fn update(&mut self, gpu: &Gpu, scene: &Arc<GroundScene>, detail: Detail, load_mode: LoadMode) -> bool {
        let level = &mut self.zones.get_or_insert_with(&scene.identity, ZoneLevels::default).levels[detail as usize];
        level.wanted_in = self.frame.number;
        if level.drawn.as_ref().is_some_and(|drawn| drawn.is_of(scene)) {
            return true;
        }
        // An edit of what is close by always shows at once.
        let can_wait = level.drawn.is_none() || detail != Detail::Full;
        if load_mode == LoadMode::Background && can_wait && self.frame.time_spent > TIME_A_FRAME {
            return false;
        }
        let start = Instant::now();
        level.lease(scene, detail, self.frame.number);
        let loaded = Loaded::of(scene, &level.leases, detail, load_mode);
        let is_ready = loaded.is_some();
        if let Some(loaded) = loaded {
            let (drawn, tiles) = DrawnGround::new(gpu, scene, loaded, level.drawn.take().map(|old| *old));
            self.bindings.materials.add(gpu, drawn.materials());
            level.drawn = Some(Box::new(drawn));
            self.frame.tiles_uploaded += tiles;
        }
        self.frame.time_spent += start.elapsed();
        is_ready
    }

    /// What a zone is drawn with in this frame, if anything of it has loaded.
    pub fn drawn(&self, scene: &GroundScene) -> Option<&DrawnGround> {
        let zone = self.zones.get(&scene.identity)?;
        zone.levels[zone.shown? as usize].drawn.as_deref()
    }

    /// What the nearest of some grounds hide.
    pub fn horizon(&self, visible: &[VisibleGround]) -> Horizon {
        let mut nearest: Vec<_> = visible.iter().collect();
        nearest.sort_by(|left, right| left.distance.total_cmp(&right.distance));
        let occluder = |ground: &&VisibleGround| {
            let drawn = self.drawn(&ground.scene).filter(|drawn| drawn.loaded.dug_to.is_none())?;
            Occluder::new(&drawn.loaded.ground, ground.zone_to_eye.translation, drawn.lowest_heights())
        };
        Horizon::of(&nearest.iter().take(MOST_OCCLUDERS).filter_map(occluder).collect::<Vec<_>>())
    }

    /// The bind group that ground.wgsl declares.
    pub fn bind_group(&mut self, gpu: &Gpu, textures: &mut Textures, scene: &GroundScene) -> Option<wgpu::BindGroup> {
        let zone = self.zones.get_or_insert_with(&scene.identity, ZoneLevels::default);
        Some(zone.levels[zone.shown? as usize].drawn.as_mut()?.bind_group(gpu, &self.bindings, textures))
    }

    /// The part of that which the guides need, which leaves a model room for its own textures.
    pub fn tint_bind_group(&self, gpu: &Gpu, scene: &GroundScene) -> wgpu::BindGroup {
        self.bindings.tint_bind_group(gpu, self.drawn(scene))
    }

    /// Lets go of what this frame had no use for. Gives how many tiles it uploaded, and whether it lacked anything.
    pub fn end_frame(&mut self) -> (usize, bool) {
        let now = self.frame.number;
        let mut spare = Vec::new();
        for (index, level) in self.zones.values_mut().flat_map(|zone| zone.levels.iter_mut().enumerate()) {
            if level.drawn.is_none() && level.wanted_in + FRAMES_UNWANTED < now {
                level.leases.clear();
            } else if level.drawn.is_some() && level.wanted_in < now && index != Detail::Coarse as usize {
                spare.push(level);
            }
        }
        spare.sort_by_key(|level| now - level.wanted_in);
        let mut bytes = 0;
        for level in spare {
            bytes += level.bytes();
            // A thumbnail must not cost the viewport its ground.
            if bytes > SPARE_BYTES && level.wanted_in + FRAMES_UNWANTED < now {
                *level = HeldLevel::default();
            }
        }
        (self.frame.tiles_uploaded, self.frame.is_loading)
    }
}
