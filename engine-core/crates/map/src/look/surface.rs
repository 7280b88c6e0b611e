//! The properties that change one object's surface.

use super::reading::SettingsObjectExt;
use crate::object::Object;
use crate::project::Project;
use crate::project::setting::{Setting, Settings, TURN};

pub const TINT: &str = "Tint";

/// An sRGB colour that an object's own are multiplied with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tint(pub [u8; 3]);

impl Tint {
    pub const NONE: Self = Self([255; 3]);

    pub fn of(object: &Object<'_>, project: &Project) -> Self {
        Self::NONE.with_those_of_typed(object, project)
    }
}

impl Settings for Tint {
    const ALL: &'static [Setting<Self>] = &[Setting::colour("tint", TINT, |own| &mut own.0)];
}

/// How an object that is drawn as water looks and moves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Water {
    /// How far one can see through it.
    pub clarity: f64,
    /// From 0 for a mirror to 1 for a choppy surface.
    pub ripples: f64,
    /// In units a second.
    pub flow: f64,
    /// In degrees to the right of the object's own +Z.
    pub flow_direction: f64,
    /// Whether it flows the way that its model's texture coordinates point, as a river does.
    pub follows_course: bool,
}

impl Default for Water {
    fn default() -> Self {
        Self { clarity: 4.0, ripples: 0.4, flow: 0.0, flow_direction: 0.0, follows_course: false }
    }
}

impl Settings for Water {
    const ALL: &'static [Setting<Self>] = &[
        Setting::number("clarity", "Clarity", [0.1, 30.0], |own| &mut own.clarity),
        Setting::number("ripples", "Ripples", [0.0, 1.0], |own| &mut own.ripples),
        Setting::number("flow", "Flow", [0.0, 10.0], |own| &mut own.flow),
        Setting::number("flow_direction", "FlowDirection", TURN, |own| &mut own.flow_direction),
    ];
}
