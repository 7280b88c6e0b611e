//! Chooses whether a zone is drawn from its own images, or from a summary of them.

use engine_assets::LoadMode;
use engine_assets::streaming::Detail;
use engine_level::scene::GroundScene;
use rayon::prelude::*;

use crate::culling::VisibleGround;
use crate::lod::LodTolerance;

/// How many pixels wide a summary's cell may be, and how many its heights may be off by.
const WIDEST_CELL: f64 = 2.5;
const LARGEST_ERROR: f64 = 1.2;
/// The most bytes that the zones which are drawn in full take in one frame. Those further away get a summary.
const BUDGET: usize = 512 << 20;
/// A pixel takes this much in memory and on the GPU together.
const BYTES_A_PIXEL: usize = 13;
/// What an image that has not been read yet is taken to have.
const USUAL_PIXELS: u32 = 513 * 513;

#[derive(Default)]
pub struct DetailChooser {
    tolerance: LodTolerance,
    bytes: usize,
}

impl DetailChooser {
    pub fn new(tolerance: LodTolerance) -> Self {
        Self { tolerance, bytes: 0 }
    }

    /// Reads all that the choice for some grounds depends on, so that it is the same whatever was read before.
    pub fn read_summaries(&self, grounds: &[&VisibleGround]) {
        let is_unread = |ground: &&&VisibleGround| {
            let heights = ground.scene.ground.lim_tex.as_ref();
            let may_be_summary = self.has_fine_cells(ground, Detail::Middle);
            ground.scene.images().any(|image| image.known().is_none())
                || (may_be_summary && heights.is_some_and(|image| image.error_at(Detail::Middle).is_none()))
        };
        let unread: Vec<_> = grounds.iter().filter(is_unread).collect();
        unread.par_iter().for_each(|ground| {
            if let Some(heights) = &ground.scene.ground.lim_tex
                && self.has_fine_cells(ground, Detail::Middle)
            {
                drop(heights.lease(Detail::Coarse).get(LoadMode::Wait));
            }
            for image in ground.scene.images() {
                image.outline(LoadMode::Wait);
            }
        });
    }

    /// The least detail that will do, as far as the budget allows. The nearest ground must be asked about first.
    pub fn choose(&mut self, ground: &VisibleGround) -> Detail {
        let summary = [Detail::Coarse, Detail::Middle].into_iter().find(|detail| self.will_do(ground, *detail));
        summary.unwrap_or_else(|| {
            let is_first = self.bytes == 0;
            self.bytes += bytes_in_full(&ground.scene);
            if is_first || self.bytes <= BUDGET { Detail::Full } else { Detail::Middle }
        })
    }

    /// Whether the next frame would choose more detail.
    pub fn should_refine(&self, ground: &VisibleGround, detail: Detail) -> bool {
        match detail {
            Detail::Coarse => !self.will_do(ground, detail),
            Detail::Middle => self.bytes <= BUDGET && !self.will_do(ground, detail),
            Detail::Full => false,
        }
    }

    fn will_do(&self, ground: &VisibleGround, detail: Detail) -> bool {
        let error = || height_error(&ground.scene, detail);
        self.has_fine_cells(ground, detail) && error() <= LARGEST_ERROR * self.tolerance.at(ground.distance)
    }

    fn has_fine_cells(&self, ground: &VisibleGround, detail: Detail) -> bool {
        let cell = ground.scene.ground.footprint.size().max_element() / f64::from(detail.most_cells());
        cell <= WIDEST_CELL * self.tolerance.at(ground.distance)
    }
}

/// How far the heights of a zone are off at a level of detail. It is 0 until that has loaded.
pub fn height_error(scene: &GroundScene, detail: Detail) -> f64 {
    let [low, high] = scene.ground.height_range;
    let share = scene.ground.lim_tex.as_ref().and_then(|image| image.error_at(detail));
    f64::from(share.unwrap_or(0.0)) * (high - low).abs()
}

fn bytes_in_full(scene: &GroundScene) -> usize {
    let pixels = scene.images().map(|image| match image.known() {
        Some(Ok(outline)) => outline.size.element_product(),
        Some(Err(_)) => 0,
        None => USUAL_PIXELS,
    });
    pixels.map(|count| count as usize * BYTES_A_PIXEL).sum()
}
