//! All that one frame draws: what the camera sees, its lamps, and what casts the shadows of each light.

use engine_level::lighting::Lighting;
use engine_level::prelude::*;
use engine_level::scene::Placed;
use glam::{DVec3, Vec2, Vec3};

use crate::culling::{Culler, DrawList, Frustum, Horizon, Purpose, Viewpoint, VisibleGround};
use crate::lamps::{self, FrameLamps, ShadowFace, VisibleLamp};
use crate::shadows::{self, CASCADES, Cascade};
use crate::target::Target;
use crate::view::{Content, Quality, View};

/// What the ground in view adds to the camera's picture, and takes from it.
#[derive(Default)]
pub struct Land {
    pub cover: Vec<Placed>,
    pub horizon: Horizon,
}

pub struct Visibility {
    pub scene: DrawList,
    pub selected: DrawList,
    pub hovered: DrawList,
    pub lamps: FrameLamps,
    pub cascades: [Cascade; CASCADES],
    /// One for each cascade, or none where the sun casts no shadows.
    pub sun_casters: Vec<DrawList>,
    pub lamp_casters: Vec<(ShadowFace, DrawList)>,
}

impl Visibility {
    pub fn of(
        culler: &mut Culler<'_>,
        target: &Target,
        view: &View,
        content: Content<'_>,
        lighting: &Lighting,
        land: Land,
    ) -> Self {
        let camera = Viewpoint::of_camera(&view.camera, target.aspect());
        let for_outlines = Viewpoint { purpose: Purpose::Outline, ..camera };
        let mut visibility = Self {
            scene: culler.cull_within(content.placed.iter().chain(&land.cover), &camera, land.horizon),
            selected: culler.cull(content.selected, &for_outlines),
            hovered: culler.cull(content.hovered, &for_outlines),
            lamps: FrameLamps::default(),
            cascades: shadows::cascades(view, lighting.towards_light),
            sun_casters: Vec::new(),
            lamp_casters: Vec::new(),
        };
        if !view.mode.is_lit() {
            return visibility;
        }
        visibility.lamps = FrameLamps::gather(content.placed, view, target, &camera.frustum, lighting);
        if target.quality == Quality::High && lighting.light != Vec3::ZERO {
            let casters = |cascade| culler.cull(content.placed, &Viewpoint::of_sun(cascade, view.camera.far));
            visibility.sun_casters = visibility.cascades.iter().map(casters).collect();
        }
        for (index, lamp) in visibility.lamps.shadowed().iter().enumerate() {
            let near = within_range(content.placed, view.camera.eye, lamp);
            visibility.lamp_casters.extend(casters_of(culler, &near, index, lamp, &camera.frustum));
        }
        visibility
    }

    /// The grounds that are outlined or cast shadows, which need not be in view.
    pub fn other_grounds(&self) -> impl Iterator<Item = &VisibleGround> {
        let casters = self.sun_casters.iter().chain(self.lamp_casters.iter().map(|(_, list)| list));
        casters.chain([&self.selected, &self.hovered]).flat_map(|list| &list.grounds)
    }

    /// Whether wind, water or flames would make the next frame differ.
    pub fn is_animated(&self, lighting: &Lighting) -> bool {
        let sways = lighting.wind != Vec2::ZERO && self.scene.meshes.iter().any(|run| run.flags.sways);
        sways || self.lamps.is_flickering || self.scene.waters.iter().any(|surface| surface.water.ripples > 0.0)
    }
}

/// The batches that a lamp may reach. Finding them once spares each of its faces a walk over the whole world.
fn within_range(placed: &[Placed], eye: DVec3, lamp: &VisibleLamp) -> Vec<Placed> {
    let position = eye + lamp.position.as_dvec3();
    let is_near = |placed: &&Placed| {
        let bounds = placed.batch.bounds.transformed(&placed.matrix);
        bounds.distance_to(position) < lamp.range.into()
    };
    placed.iter().filter(is_near).cloned().collect()
}

fn casters_of(
    culler: &mut Culler<'_>,
    near: &[Placed],
    index: usize,
    lamp: &VisibleLamp,
    picture: &Frustum,
) -> Vec<(ShadowFace, DrawList)> {
    let with_casters = |face: ShadowFace| {
        let list = culler
            .cull(near, &Viewpoint::of_lamp(face.view_projection, lamp.position.into(), lamp.range, lamp.housing));
        (face, list)
    };
    lamps::faces_of(index, lamp, picture).map(with_casters).collect()
}
