//! The keys that say which types to scatter, how they vary and where they may stand.

use editor_edit::commands::scatter::{Habitat, Mix, Variety};
use engine_map::Name;
use serde_json::Value;

use crate::script::error::OpError;
use crate::script::line::Line;
use crate::script::op::Context;

#[derive(Debug, thiserror::Error)]
#[error(r#"`types` must be a name, a list of names, or weights such as {{"pine": 3, "oak": 1}}"#)]
struct BadTypes;

/// Takes `types`, which is one name, a list of names, or names with their weights.
pub fn take_types(line: &mut Line) -> Result<Option<Vec<(Name, f64)>>, OpError> {
    let Some(given) = line.remove("types") else { return Ok(None) };
    let unweighted = |name: &Value| Some((Name::new(name.as_str()?), 1.0));
    let types = match &given {
        Value::Object(weights) => {
            weights.iter().map(|(name, weight)| Some((Name::new(name), weight.as_f64()?))).collect()
        }
        Value::Array(names) => names.iter().map(unweighted).collect(),
        name => unweighted(name).map(|only| vec![only]),
    };
    match types {
        Some(types) => Ok(Some(types)),
        None => Err(OpError::refused(BadTypes)),
    }
}

/// Takes the types, the seed and the variety.
pub fn take_mix(line: &mut Line, default: Variety) -> Result<Mix, OpError> {
    let types = take_types(line)?;
    let variety = Variety {
        random_yaw: line.take("random_yaw")?.unwrap_or(default.random_yaw),
        tilt: line.take("tilt")?.unwrap_or(default.tilt),
        scale: line.take("scale")?.unwrap_or(default.scale),
    };
    let types = types.ok_or(OpError::Missing("`types`"))?;
    Ok(Mix { types, seed: line.take("seed")?.unwrap_or(1), variety })
}

/// Takes the keys that limit where objects stand.
pub fn take_habitat(line: &mut Line) -> Result<Habitat, OpError> {
    let default = Habitat::default();
    Ok(Habitat {
        density: line.take("density")?.unwrap_or(default.density),
        spacing: line.take("spacing")?.unwrap_or(default.spacing),
        slope: line.take("slope")?.unwrap_or(default.slope),
        height: line.take("height")?,
        keep_off_blocked: line.take("keep_off_blocked")?.unwrap_or(default.keep_off_blocked),
        keep_off: line.take("keep_off")?.unwrap_or_default(),
        margin: line.take("margin")?.unwrap_or(default.margin),
        count: None,
    })
}

/// Warns of a `margin` that has nothing to keep away from.
pub fn warn_of_unused_margin(context: &mut Context<'_>, line: &Line) {
    if !line.has("keep_off") {
        context.warn_if_given(line, "margin", "without `keep_off`");
    }
}
