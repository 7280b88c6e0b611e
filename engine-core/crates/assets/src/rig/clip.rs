//! Clips: curves of keys that move nodes and weigh morph targets.

use glam::{Mat4, Quat, Vec3, Vec4};

/// How a curve goes from key to key.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Interpolation {
    Step,
    #[default]
    Linear,
    /// Each key has three values: tangent in, value, tangent out.
    Cubic,
}

/// Keys over time. Vectors leave `w` unused, and rotations are quaternions.
#[derive(Clone, Debug, Default)]
pub struct Curve {
    pub interpolation: Interpolation,
    pub times: Vec<f32>,
    pub values: Vec<Vec4>,
}

impl Curve {
    /// The value at a time, which holds still before the first key and after the last. `None` if it has no keys.
    fn sample(&self, time: f32, blend: impl Fn(Vec4, Vec4, f32) -> Vec4) -> Option<Vec4> {
        let after = self.times.partition_point(|&key| key <= time);
        let from = after.saturating_sub(1);
        let to = after.min(self.times.len().checked_sub(1)?);
        let span = self.times[to] - self.times[from];
        let t = if span > 0.0 { ((time - self.times[from]) / span).clamp(0.0, 1.0) } else { 0.0 };
        let value = |index: usize| self.values.get(index).copied();
        Some(match self.interpolation {
            Interpolation::Step => value(from)?,
            Interpolation::Linear => blend(value(from)?, value(to)?, t),
            Interpolation::Cubic => {
                let t2 = t * t;
                let t3 = t2 * t;
                value(3 * from + 1)? * (2.0 * t3 - 3.0 * t2 + 1.0)
                    + value(3 * from + 2)? * span * (t3 - 2.0 * t2 + t)
                    + value(3 * to + 1)? * (3.0 * t2 - 2.0 * t3)
                    + value(3 * to)? * span * (t3 - t2)
            }
        })
    }
}

/// How one node moves. Where a curve is empty, the node keeps its rest value.
#[derive(Clone, Debug, Default)]
pub struct Track {
    pub node: usize,
    pub position: Curve,
    pub rotation: Curve,
    pub scale: Curve,
    /// The weight of each of its mesh's morph targets, in `x`.
    pub weights: Vec<Curve>,
}

impl Track {
    pub(crate) fn curves(&self) -> [&Curve; 3] {
        [&self.position, &self.rotation, &self.scale]
    }

    /// The weight of a morph target at a time, if this track has keys for it.
    pub fn weight(&self, target: usize, time: f32) -> Option<f32> {
        Some(self.weights.get(target)?.sample(time, Vec4::lerp)?.x)
    }

    pub(super) fn sample(&self, time: f32, rest: &Mat4) -> Mat4 {
        let (scale, rotation, position) = decompose(rest);
        let short_arc = |from, to, t| Vec4::from(unit_rotation(from).slerp(unit_rotation(to), t));
        Mat4::from_scale_rotation_translation(
            self.scale.sample(time, Vec4::lerp).map_or(scale, Vec4::truncate),
            self.rotation.sample(time, short_arc).map_or(rotation, unit_rotation),
            self.position.sample(time, Vec4::lerp).map_or(position, Vec4::truncate),
        )
    }
}

/// The rotation that a key stands for. Keys need not be of unit length.
pub fn unit_rotation(key: Vec4) -> Quat {
    key.try_normalize().map_or(Quat::IDENTITY, Quat::from_vec4)
}

/// Scale, rotation and position, also of a matrix that flattens.
pub fn decompose(matrix: &Mat4) -> (Vec3, Quat, Vec3) {
    let (scale, rotation, position) = matrix.to_scale_rotation_translation();
    (scale, unit_rotation(rotation.into()), position)
}

/// One animation. Its key times count in ticks.
#[derive(Clone, Debug)]
pub struct Clip {
    pub name: String,
    pub ticks_per_second: f32,
    pub tracks: Vec<Track>,
    /// The times of the first and last keys.
    pub ticks: (f32, f32),
}

impl Clip {
    pub fn new(name: String, ticks_per_second: f32, tracks: Vec<Track>) -> Self {
        let curves = || tracks.iter().flat_map(|track| track.curves().into_iter().chain(&track.weights));
        let times = || curves().flat_map(|curve| curve.times.iter().copied());
        let first = times().reduce(f32::min).unwrap_or(0.0);
        let last = times().reduce(f32::max).unwrap_or(0.0);
        Self { name, ticks_per_second, tracks, ticks: (first, last) }
    }

    /// How long one play lasts.
    pub fn seconds(&self) -> f32 {
        (self.ticks.1 - self.ticks.0) / self.ticks_per_second
    }
}
