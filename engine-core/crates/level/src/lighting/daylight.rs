//! The colours of the computed sky, by how high the sun is.
//!
//! They are chosen by eye, as an eye that has adapted would see them. A true night is a millionth of a day, and nobody
//! could play in it.

use glam::{FloatExt, Vec3, vec3};

#[derive(Clone, Copy)]
pub struct Daylight {
    /// That of the sun, or of the moon while the sun is down.
    pub light: Vec3,
    /// That of the sky on level ground. Haze and clouds make it less blue than the sky looks.
    pub ambient: Vec3,
    pub zenith: Vec3,
    pub horizon: Vec3,
    pub glow: Vec3,
    pub cloud: Vec3,
}

const NIGHT: Daylight = Daylight {
    light: vec3(0.050, 0.070, 0.125),
    ambient: vec3(0.026, 0.036, 0.070),
    zenith: vec3(0.002, 0.005, 0.018),
    horizon: vec3(0.014, 0.023, 0.050),
    glow: Vec3::ZERO,
    cloud: vec3(0.030, 0.040, 0.066),
};

const TWILIGHT: Daylight = Daylight {
    light: Vec3::ZERO,
    ambient: vec3(0.085, 0.095, 0.175),
    zenith: vec3(0.014, 0.032, 0.115),
    horizon: vec3(0.105, 0.105, 0.200),
    glow: vec3(0.330, 0.105, 0.010),
    cloud: vec3(0.130, 0.085, 0.140),
};

/// The light is nothing here, so that the shadows can turn from the sun to the moon unseen.
const SUNSET: Daylight = Daylight {
    light: Vec3::ZERO,
    ambient: vec3(0.190, 0.175, 0.260),
    zenith: vec3(0.045, 0.090, 0.260),
    horizon: vec3(0.330, 0.250, 0.330),
    glow: vec3(0.850, 0.250, 0.000),
    cloud: vec3(0.620, 0.280, 0.240),
};

const LOW_SUN: Daylight = Daylight {
    light: vec3(1.050, 0.400, 0.110),
    ambient: vec3(0.220, 0.210, 0.300),
    zenith: vec3(0.060, 0.120, 0.330),
    horizon: vec3(0.430, 0.340, 0.390),
    glow: vec3(0.850, 0.290, 0.000),
    cloud: vec3(0.880, 0.460, 0.320),
};

const GOLDEN: Daylight = Daylight {
    light: vec3(1.250, 0.780, 0.380),
    ambient: vec3(0.270, 0.300, 0.410),
    zenith: vec3(0.095, 0.220, 0.540),
    horizon: vec3(0.600, 0.590, 0.630),
    glow: vec3(0.480, 0.230, 0.000),
    cloud: vec3(1.000, 0.780, 0.620),
};

const DAY: Daylight = Daylight {
    light: vec3(1.020, 0.930, 0.760),
    ambient: vec3(0.330, 0.400, 0.520),
    zenith: vec3(0.130, 0.330, 0.740),
    horizon: vec3(0.660, 0.790, 0.940),
    glow: vec3(0.080, 0.050, 0.000),
    cloud: vec3(1.100, 1.100, 1.100),
};

/// Each with the sine of the sun's height, in rising order.
const KEYS: [(f32, Daylight); 6] =
    [(-0.26, NIGHT), (-0.08, TWILIGHT), (0.0, SUNSET), (0.04, LOW_SUN), (0.17, GOLDEN), (0.45, DAY)];

impl Daylight {
    /// `height` is the sine of the sun's.
    pub fn at(height: f32) -> Self {
        let next = KEYS.partition_point(|(own, _)| *own < height).clamp(1, KEYS.len() - 1);
        let [(from_height, from), (to_height, to)] = [KEYS[next - 1], KEYS[next]];
        from.lerp(&to, f32::inverse_lerp(from_height, to_height, height).clamp(0.0, 1.0))
    }

    /// The same light where clouds cover some share of the sky. Past half, they turn the sun's light into an even grey.
    pub fn under_clouds(self, cover: f32) -> Self {
        let grey = |light: Vec3| light.lerp(vec3(0.96, 1.0, 1.08) * light.dot(vec3(0.25, 0.65, 0.1)), 0.8);
        let ambient = grey(self.ambient) * 1.6;
        let overcast = Self {
            light: self.light * 0.08,
            ambient,
            zenith: ambient * 0.75,
            horizon: ambient * 0.9,
            glow: self.glow * 0.15,
            cloud: ambient,
        };
        self.lerp(&overcast, cover.remap(0.5, 1.0, 0.0, 1.0).max(0.0))
    }

    fn lerp(&self, other: &Self, share: f32) -> Self {
        let mix = |of: fn(&Self) -> Vec3| of(self).lerp(of(other), share);
        Self {
            light: mix(|own| own.light),
            ambient: mix(|own| own.ambient),
            zenith: mix(|own| own.zenith),
            horizon: mix(|own| own.horizon),
            glow: mix(|own| own.glow),
            cloud: mix(|own| own.cloud),
        }
    }
}
