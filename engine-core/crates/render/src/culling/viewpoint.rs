//! Where the scene is seen from: the camera, or the sun for one shadow cascade. Positions are relative to the eye.

use engine_base::space::Bounds;
use engine_level::prelude::*;
use engine_level::scene::Camera;
use glam::{DMat4, DVec3, Vec3A, Vec4};

use crate::lod::Facing;
use crate::shadows::{self, Cascade};

pub struct Viewpoint {
    pub frustum: Frustum,
    /// Which way impostors turn.
    pub facing: Facing,
}

impl Viewpoint {
    pub fn of_camera(camera: &Camera, aspect: f64) -> Self {
        let frustum = Frustum::new(camera.projection(aspect) * camera.view(), camera.far);
        let facing = match camera.orthographic {
            Some(_) => Facing::parallel(camera.rotation),
            None => Facing::towards_eye(camera.rotation),
        };
        Self { frustum, facing }
    }

    /// `far` is the camera's, since what fog hides casts no shadow.
    pub fn of_sun(cascade: &Cascade, far: f64) -> Self {
        Self { frustum: Frustum::new(cascade.view_projection, far), facing: Facing::parallel(shadows::sun_rotation()) }
    }
}

/// A volume to cull against: four planes, and a distance from the eye.
#[derive(Clone, Copy)]
pub struct Frustum {
    planes: [Vec4; 4],
    far: f32,
}

impl Frustum {
    fn new(view_projection: DMat4, far: f64) -> Self {
        let [x, y, w] = [0, 1, 3].map(|row| view_projection.row(row));
        let planes = [w + x, w - x, w + y, w - y].map(|plane| (plane / plane.truncate().length()).as_vec4());
        Self { planes, far: far as f32 }
    }

    /// Whether a sphere may be in view. One that is not finite never is.
    #[inline]
    pub fn touches_sphere(&self, centre: Vec3A, radius: f32) -> bool {
        radius.is_finite()
            && centre.length() - radius < self.far
            && self.planes.iter().all(|plane| plane.dot(centre.extend(1.0)) > -radius)
    }

    /// Whether the sphere around a box may be in view.
    #[inline]
    pub fn touches_box(&self, bounds: &Bounds) -> bool {
        self.touches_sphere(bounds.centre().as_vec3a(), bounds.radius() as f32)
    }
}

/// How far from the eye the nearest point of a box is.
pub fn distance_from_eye(bounds: &Bounds) -> f64 {
    DVec3::ZERO.clamp(bounds.min, bounds.max).length()
}
