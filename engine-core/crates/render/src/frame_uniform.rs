//! The numbers that every shader is told about a frame: the camera, the guides, the environment and the lamps.

use bytemuck::{Pod, Zeroable};
use engine_assets::panorama::ROUGH_LEVELS;
use engine_level::lighting::Lighting;
use engine_level::prelude::*;
use engine_level::scene::Camera;
use glam::{DMat4, DVec3, Mat4, UVec2, Vec2, Vec3, Vec3Swizzles, Vec4};

use crate::lamps::LampUniform;
use crate::lod::LodTolerance;
use crate::packing::footprint_corners;
use crate::shadows::{CASCADES, Cascade};
use crate::target::Target;
use crate::view::View;

/// The grid repeats after this distance, so the shader needs only the eye's place within it.
const GRID_PERIOD: f64 = 1000.0;
/// The time that shaders see starts again after so many seconds, which keeps it precise.
const TIME_PERIOD: f64 = 1000.0;
/// How far clouds move over their texture for each unit that the wind travels.
const CLOUD_SPEED: f64 = 0.0004;

/// `Frame` in common.wgsl, which describes the fields. Positions are relative to the eye.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct FrameUniform {
    view_projection: Mat4,
    cascades: [Mat4; CASCADES],
    shadow_texels: Vec4,
    view_axes: [Vec4; 3],
    current_zone: Vec4,
    depth_terms: Vec4,
    eye_in_grid: Vec2,
    inverse_far: f32,
    shows_grid: f32,
    shows_borders: f32,
    shows_limits: f32,
    skirt_depth: [f32; 2],
    shows_walkability: f32,
    time: f32,
    pixel_size: Vec2,
    picture_size: Vec2,
    is_parallel: f32,
    eye_height: f32,
    contour_interval: f32,
    shows_slopes: f32,
    padding: Vec2,
    environment: EnvironmentUniform,
    lamps: LampUniform,
}

/// `Environment` in common.wgsl.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct EnvironmentUniform {
    towards_sun: Vec3,
    open_air: f32,
    towards_light: Vec3,
    exposure: f32,
    light: Vec3,
    clouds: f32,
    zenith: Vec3,
    fog_density: f32,
    horizon: Vec3,
    ground_fog_density: f32,
    below: Vec3,
    fog_height: f32,
    glow: Vec3,
    stars: f32,
    from_above: Vec3,
    panorama_share: f32,
    from_below: Vec3,
    mirror_level: f32,
    cloud_light: Vec4,
    fog_tint: Vec4,
    panorama_tint: Vec4,
    wind: Vec2,
    panorama_turn: Vec2,
    cloud_drift: Vec2,
    padding: Vec2,
    irradiance: [Vec4; 9],
}

impl FrameUniform {
    pub fn new(
        view: &View,
        target: &Target,
        lighting: &Lighting,
        cascades: &[Cascade; CASCADES],
        lamps: LampUniform,
    ) -> Self {
        let View { camera, guides, .. } = view;
        let to_picture_corner = camera.half_extents(target.aspect()).extend(1.0);
        let padded = |vector: DVec3| vector.as_vec3().extend(0.0);
        let [at_eye, one_ahead] = [0.0, 1.0].map(|depth| view.pixel_height(depth, target.size[1]));
        Self {
            view_projection: (camera.projection(target.aspect()) * camera.view()).as_mat4(),
            cascades: cascades.each_ref().map(|cascade| cascade.view_projection.as_mat4()),
            shadow_texels: padded(cascades.each_ref().map(|cascade| cascade.texel_size).into()),
            view_axes: DVec3::AXES.map(|axis| padded(camera.rotation * (axis * to_picture_corner))),
            current_zone: match guides.current {
                Some(footprint) => footprint_corners(footprint.moved(-camera.eye.xz())),
                None => Vec4::ZERO,
            },
            depth_terms: depth_terms(camera),
            eye_in_grid: camera.eye.xz().map(|coordinate| coordinate.rem_euclid(GRID_PERIOD)).as_vec2(),
            inverse_far: view.inverse_far(),
            shows_grid: guides.grid.into(),
            shows_borders: guides.borders.into(),
            shows_limits: guides.limits.into(),
            skirt_depth: LodTolerance::new(view, target).skirt_depth(),
            shows_walkability: guides.walkability.into(),
            time: view.time.rem_euclid(TIME_PERIOD) as f32,
            pixel_size: Vec2::new(at_eye as f32, (one_ahead - at_eye) as f32),
            picture_size: UVec2::from(target.size).as_vec2(),
            is_parallel: camera.orthographic.is_some().into(),
            eye_height: camera.eye.y as f32,
            contour_interval: guides.contours.unwrap_or(0.0),
            shows_slopes: guides.slopes.into(),
            padding: Vec2::ZERO,
            environment: EnvironmentUniform::new(lighting, view),
            lamps,
        }
    }

    /// The same frame, projected into a shadow map.
    pub fn seen_through(self, view_projection: DMat4) -> Self {
        Self { view_projection: view_projection.as_mat4(), ..self }
    }
}

fn depth_terms(camera: &Camera) -> Vec4 {
    match camera.orthographic {
        Some(_) => Vec4::new(camera.far as f32, (camera.near - camera.far) as f32, 1.0, 0.0),
        None => Vec4::new(camera.near as f32, 0.0, 0.0, 1.0),
    }
}

impl EnvironmentUniform {
    fn new(lighting: &Lighting, view: &View) -> Self {
        let Lighting { sky, exposure, .. } = *lighting;
        let mut uniform = Self {
            towards_sun: lighting.towards_sun.as_vec3(),
            open_air: lighting.open_air,
            towards_light: lighting.towards_light.as_vec3(),
            exposure,
            light: lighting.light * exposure,
            clouds: lighting.clouds,
            zenith: sky.zenith * exposure,
            fog_density: lighting.fog_density,
            horizon: sky.horizon * exposure,
            ground_fog_density: lighting.ground_fog_density,
            below: sky.below * exposure,
            fog_height: (lighting.fog_height - view.camera.eye.y) as f32,
            glow: sky.glow * exposure,
            stars: (-lighting.towards_sun.y as f32 * 5.0).clamp(0.0, 1.0).powi(2),
            from_above: sky.from_above * exposure,
            from_below: sky.from_below * exposure,
            cloud_light: (lighting.cloud_light * exposure).extend(0.0),
            fog_tint: lighting.fog_tint.extend(0.0),
            wind: lighting.wind,
            cloud_drift: (lighting.wind_travel(view.time) * CLOUD_SPEED).fract().as_vec2(),
            ..Self::zeroed()
        };
        if let Some(panorama) = &lighting.panorama {
            let tint = panorama.tint * exposure;
            uniform.panorama_share = panorama.share;
            uniform.mirror_level = (panorama.image.levels.len() - 1 - ROUGH_LEVELS) as f32;
            uniform.panorama_tint = tint.extend(0.0);
            uniform.panorama_turn = Vec2::from_angle(panorama.turn);
            uniform.irradiance = panorama.image.irradiance.map(|term| (term * tint).extend(0.0));
        }
        uniform
    }
}
