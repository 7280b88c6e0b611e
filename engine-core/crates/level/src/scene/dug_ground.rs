//! Ground as the cut-away shows it: dug down to the work height wherever it is higher, so that a cellar lies open.

use std::sync::Arc;

use engine_base::space::{Bounds, Ray};
use glam::Vec3Swizzles;

use super::batch::Batch;
use super::ground::GroundScene;
use crate::terrain::Ground;

#[derive(Clone)]
pub(super) struct DugGround {
    whole: Arc<Batch>,
    /// The height over the zone's centre.
    level: f64,
    pub batch: Arc<Batch>,
}

impl DugGround {
    /// `None` if there is nothing to dig, or the ground is a model. It gives `old` again if that still fits.
    pub fn of(whole: &Arc<Batch>, level: f64, old: Option<&Self>) -> Option<Self> {
        if let Some(old) = old.filter(|old| Arc::ptr_eq(&old.whole, whole) && old.level == level) {
            return Some(old.clone());
        }
        let scene = whole.ground.as_ref().filter(|scene| scene.ground.surface().is_none())?;
        let Bounds { min, max } = whole.bounds;
        if max.y <= level {
            return None;
        }
        let mut dug = GroundScene::clone(scene);
        dug.dug_to = Some(level);
        let bounds = Bounds { min: min.with_y(min.y.min(level)), max: max.with_y(level) };
        let batch = Arc::new(Batch { ground: Some(Arc::new(dug)), bounds, ..Batch::clone(whole) });
        Some(Self { whole: whole.clone(), level, batch })
    }

    /// How far along a ray, in the zone's own space, the dug ground is.
    pub fn cast(&self, ground: &Ground, ray: &Ray) -> Option<f64> {
        if ray.origin.y <= self.level {
            return ground.cast(ray).filter(|distance| ray.at(*distance).y <= self.level);
        }
        let to_level = Some((self.level - ray.origin.y) / ray.direction.y).filter(|_| ray.direction.y < 0.0)?;
        let origin = ray.at(to_level);
        let at = origin.xz();
        if ground.footprint.contains(at)
            && !ground.is_hole(at)
            && ground.height(at).is_some_and(|own| own >= self.level)
        {
            return Some(to_level);
        }
        Some(to_level + ground.cast(&Ray { origin, ..*ray })?)
    }
}
