//! What has been read of a zone's ground, before any of it is on the GPU.

use std::convert::Infallible;
use std::sync::Arc;

use engine_assets::LoadMode;
use engine_assets::streaming::{Detail, Lease};
use engine_level::scene::GroundScene;
use engine_level::terrain::Ground;
use engine_level::terrain::blend::Blend;
use engine_map::project::GroundSettings;
use glam::DVec3;

/// The pixels and materials of a zone's ground at one level of detail.
pub struct Loaded {
    pub ground: Ground,
    pub blend: Blend,
    pub centre: DVec3,
    pub dug_to: Option<f64>,
    pub detail: Detail,
    pub settings: Arc<GroundSettings>,
}

impl Loaded {
    /// `None` while anything loads in the background. The leases are on the scene's images, in their order.
    pub fn of(scene: &GroundScene, leases: &[Lease], detail: Detail, load_mode: LoadMode) -> Option<Self> {
        // All are asked for before any is looked at, so that they load side by side.
        let asked: Vec<_> = leases.iter().map(|lease| lease.get(load_mode)).collect();
        let mut images = asked.into_iter().collect::<Option<Vec<_>>>()?.into_iter();
        let [lim_tex, holes] =
            [&scene.ground.lim_tex, &scene.ground.holes].map(|own| own.as_ref().and_then(|_| images.next()));
        // The map's problems say why an image of paint is left out.
        let Ok(paint) = scene.paint.try_map(|_, _| Ok::<_, Infallible>(images.next().and_then(Result::ok)));
        Some(Self {
            ground: scene.ground.with_images(lim_tex, holes),
            blend: Blend::new(paint, &scene.settings, &scene.assets, load_mode)?,
            centre: scene.centre,
            dug_to: scene.dug_to,
            detail,
            settings: scene.settings.clone(),
        })
    }

    /// The heights of no red and of full red in what is drawn.
    pub fn height_range(&self) -> [f64; 2] {
        if self.ground.lim_tex.is_some() { self.ground.height_range } else { [0.0; 2] }
    }
}
