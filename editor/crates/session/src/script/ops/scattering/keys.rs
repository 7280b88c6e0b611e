//! The keys that say which types to scatter, how they vary and where they may stand.

use editor_edit::commands::scatter::{Habitat, Mix, Variety};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::op::Context;
use crate::script::values::WeightedNames;

#[derive(Deserialize, JsonSchema)]
pub struct MixKeys {
    /// The types or prefabs to place: a name, a list of names, or names with their weights.
    types: WeightedNames,
    /// The same seed gives the same result.
    #[schemars(extend("default" = 1))]
    seed: Option<u64>,
    /// Whether each object is turned at random. By default only a row's are not.
    random_yaw: Option<bool>,
    /// The most that an object leans, in degrees.
    #[schemars(range(min = 0, max = 90))]
    tilt: Option<f64>,
    /// The least and the greatest scale of an object.
    #[schemars(inner(range(min = 0.001)))]
    scale: Option<[f64; 2]>,
}

#[derive(Deserialize, JsonSchema)]
pub struct HabitatKeys {
    /// The objects in 10 by 10, before the other limits thin them.
    #[schemars(extend("exclusiveMinimum" = 0, "default" = Habitat::default().density))]
    density: Option<f64>,
    /// The least distance to any other object.
    #[schemars(range(min = 0), extend("default" = Habitat::default().spacing))]
    spacing: Option<f64>,
    /// The gentlest and the steepest ground, in degrees.
    #[schemars(extend("default" = Habitat::default().slope))]
    slope: Option<[f64; 2]>,
    /// The lowest and the highest ground, in the world.
    height: Option<[f64; 2]>,
    /// Whether they stay off blocked ground.
    #[schemars(extend("default" = Habitat::default().keep_off_blocked))]
    keep_off_blocked: Option<bool>,
    /// The ground textures to stay off.
    #[serde(default)]
    keep_off: Vec<String>,
    /// How far they stay from those textures.
    #[schemars(range(min = 0, max = 20), extend("default" = Habitat::default().margin))]
    margin: Option<f64>,
}

/// Takes the [`MixKeys`].
pub fn take_mix(line: &mut Line, default: Variety) -> Result<Mix, OpError> {
    let keys: MixKeys = line.take()?;
    let variety = Variety {
        random_yaw: keys.random_yaw.unwrap_or(default.random_yaw),
        tilt: keys.tilt.unwrap_or(default.tilt),
        scale: keys.scale.unwrap_or(default.scale),
    };
    Ok(Mix { types: keys.types.0, seed: keys.seed.unwrap_or(1), variety })
}

/// Takes the [`HabitatKeys`].
pub fn take_habitat(line: &mut Line) -> Result<Habitat, OpError> {
    let keys: HabitatKeys = line.take()?;
    let default = Habitat::default();
    Ok(Habitat {
        density: keys.density.unwrap_or(default.density),
        spacing: keys.spacing.unwrap_or(default.spacing),
        slope: keys.slope.unwrap_or(default.slope),
        height: keys.height,
        keep_off_blocked: keys.keep_off_blocked.unwrap_or(default.keep_off_blocked),
        keep_off: keys.keep_off,
        margin: keys.margin.unwrap_or(default.margin),
        count: None,
    })
}

/// Warns of a `margin` that has nothing to keep away from.
pub fn warn_of_unused_margin(context: &mut Context<'_>, line: &Line) {
    if !line.has("keep_off") {
        context.warn_if_given(line, "margin", "without `keep_off`");
    }
}
