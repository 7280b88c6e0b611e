//! Where the scene is seen from: the camera, the sun for one cascade, or a lamp for one face of its cube.
//! Positions are relative to the eye.

use engine_base::space::Bounds;
use engine_level::prelude::*;
use engine_level::scene::Camera;
use glam::{DMat4, DQuat, DVec3, Vec3, Vec3A, Vec4};

use crate::lod::Facing;
use crate::shadows::Cascade;

/// What a list of things is wanted for.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Picture,
    Outline,
    SunShadow,
    /// The object whose middle is at `housing` is left out.
    LampShadow {
        housing: Option<Vec3A>,
    },
}

#[derive(Clone, Copy)]
pub struct Viewpoint {
    pub purpose: Purpose,
    pub frustum: Frustum,
    /// Which way impostors turn.
    pub facing: Facing,
}

impl Viewpoint {
    pub fn of_camera(camera: &Camera, aspect: f64) -> Self {
        let frustum = Frustum::new(camera.projection(aspect) * camera.view(), Vec3A::ZERO, camera.far as f32);
        let facing = match camera.orthographic {
            Some(_) => Facing::parallel(camera.rotation),
            None => Facing::towards_eye(camera.rotation),
        };
        Self { purpose: Purpose::Picture, frustum, facing }
    }

    /// `far` is the camera's, since what fog hides casts no shadow.
    pub fn of_sun(cascade: &Cascade, far: f64) -> Self {
        let frustum = Frustum::new(cascade.view_projection, Vec3A::ZERO, far as f32);
        Self { purpose: Purpose::SunShadow, frustum, facing: Facing::parallel(cascade.rotation) }
    }

    pub fn of_lamp(view_projection: DMat4, position: Vec3A, range: f32, housing: Option<Vec3A>) -> Self {
        let frustum = Frustum::new(view_projection, position, range);
        Self { purpose: Purpose::LampShadow { housing }, frustum, facing: Facing::parallel(DQuat::IDENTITY) }
    }
}

/// A volume to cull against: four planes, and a distance from a point.
#[derive(Clone, Copy)]
pub struct Frustum {
    planes: [Vec4; 4],
    origin: Vec3A,
    far: f32,
}

impl Frustum {
    fn new(view_projection: DMat4, origin: Vec3A, far: f32) -> Self {
        let [x, y, w] = [0, 1, 3].map(|row| view_projection.row(row));
        let planes = [w + x, w - x, w + y, w - y].map(|plane| (plane / plane.truncate().length()).as_vec4());
        Self { planes, origin, far }
    }

    /// Whether a sphere may be in view. One that is not finite never is.
    #[inline]
    pub fn touches_sphere(&self, centre: Vec3A, radius: f32) -> bool {
        radius.is_finite()
            && centre.distance(self.origin) - radius < self.far
            && self.planes.iter().all(|plane| plane.dot(centre.extend(1.0)) > -radius)
    }

    /// Whether the sphere around a box may be in view.
    #[inline]
    pub fn touches_box(&self, bounds: &Bounds) -> bool {
        self.touches_sphere(bounds.centre().as_vec3a(), bounds.radius() as f32)
    }

    /// Whether a box may be in view. It takes longer than [`Frustum::touches_box`], and lets far less through.
    pub fn touches_box_closely(&self, bounds: &Bounds) -> bool {
        self.touches_box(bounds)
            && bounds.distance_to(self.origin.as_dvec3()) < self.far.into()
            && self.touches_hull(&bounds.corners().map(|corner| corner.as_vec3()))
    }

    /// Whether what lies between some points may be within the planes.
    pub fn touches_hull(&self, points: &[Vec3]) -> bool {
        self.planes.iter().all(|plane| points.iter().any(|point| plane.dot(point.extend(1.0)) > 0.0))
    }

    /// About how far outside a point is. It is negative for one inside.
    pub fn distance_outside(&self, point: Vec3A) -> f32 {
        let past_planes = self.planes.iter().map(|plane| -plane.dot(point.extend(1.0)));
        past_planes.fold(point.distance(self.origin) - self.far, f32::max)
    }
}

/// How far from the eye the nearest point of a box is.
pub fn distance_from_eye(bounds: &Bounds) -> f64 {
    bounds.distance_to(DVec3::ZERO)
}
