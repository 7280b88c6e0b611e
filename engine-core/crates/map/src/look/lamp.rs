//! The properties of an object of the type `light`, and of one that carries lights.

use engine_base::light::{CONES, Light, MAX_INTENSITY, RADII, RANGES};

use crate::project::setting::{Setting, Settings};

impl Settings for Light {
    const ALL: &'static [Setting<Self>] = &[
        Setting::<Self>::flag("lit", "Lit", |own| &mut own.is_on).with_help("Whether it is on"),
        Setting::<Self>::colour("colour", "Colour", |own| &mut own.colour).with_help("The colour of its light"),
        Setting::<Self>::number("intensity", "Intensity", [0.0, MAX_INTENSITY], |own| &mut own.intensity)
            .with_help("In candela. A torch is about 100, and a street lamp 400"),
        Setting::<Self>::number("range", "Range", RANGES, |own| &mut own.range)
            .with_help("The distance at which it has faded to nothing"),
        Setting::<Self>::flag("spot", "Spot", |own| &mut own.is_spot).with_help("Whether it shines only in a cone"),
        Setting::<Self>::number("cone", "Cone", CONES, |own| &mut own.cone)
            .with_help("The whole angle of a spot light, in degrees"),
        Setting::<Self>::number("softness", "Softness", [0.0, 1.0], |own| &mut own.softness)
            .with_help("The share of the cone over which a spot light fades"),
        Setting::<Self>::number("flicker", "Flicker", [0.0, 1.0], |own| &mut own.flicker)
            .with_help("From 0 for steady to 1 for a flame that nearly goes out"),
        Setting::<Self>::flag("at_night", "AtNight", |own| &mut own.is_night_only)
            .with_help("Whether it comes on only as the sun gets low, and indoors"),
        Setting::<Self>::flag("shadows", "Shadows", |own| &mut own.casts_shadows)
            .with_help("Whether it may have shadows"),
        Setting::<Self>::number("radius", "Radius", RADII, |own| &mut own.radius)
            .with_help("What is nearer than this, such as its lantern, casts no shadow"),
    ];
}

/// How one object differs from its type in the lights that it carries.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LampAdjustment {
    is_on: bool,
    brightness: f64,
    colour: [u8; 3],
}

impl Settings for LampAdjustment {
    const ALL: &'static [Setting<Self>] = &[
        Setting::flag("lit", "Lit", |own| &mut own.is_on),
        Setting::number("brightness", "Brightness", [0.0, 10.0], |own| &mut own.brightness),
        Setting::colour("glow", "Glow", |own| &mut own.colour),
    ];
}

impl LampAdjustment {
    /// What an object has that says nothing, where this is the first of its lights.
    pub fn none(first: &Light) -> Self {
        Self { is_on: first.is_on, brightness: 1.0, colour: first.colour }
    }

    /// A light with what differs between this and `usual`.
    pub fn apply(&self, usual: &Self, light: Light) -> Light {
        Light {
            is_on: if self.is_on == usual.is_on { light.is_on } else { self.is_on },
            intensity: light.intensity * self.brightness,
            colour: if self.colour == usual.colour { light.colour } else { self.colour },
            ..light
        }
    }
}
