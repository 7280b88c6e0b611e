//! What a type says about how its objects are lit and drawn.

use engine_base::light::Light;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct TypeLook {
    /// The lights that each object carries. With `None`, they are those of its model's file.
    pub lights: Option<Vec<Light>>,
    /// How far it bends in the wind. 1 suits a tree, and 0 is rigid.
    pub sway: f64,
    /// Whether it is drawn as water. With `None`, a type named `water` is if its model is transparent.
    pub is_water: Option<bool>,
}

impl TypeLook {
    pub const MAX_SWAY: f64 = 10.0;
    pub const MAX_LIGHTS: usize = 64;
}
