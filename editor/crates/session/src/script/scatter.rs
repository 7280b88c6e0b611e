//! The ops that place and erase many objects at once.

use editor_edit::commands::Command;
use editor_edit::commands::scatter::{self, Habitat, Mix, Row, Scatter, Spread, Variety};
use editor_edit::palette;
use engine_level::Level;
use engine_map::{Name, Object};
use serde_json::Value;

use super::land::{take_points, take_trail, take_zones};
use super::{Json, take};

pub const OPS: &[&str] = &["scatter", "fill", "erase", "place_along"];

pub fn command(level: &Level, mut json: Json) -> Result<Command, String> {
    let (op, types): (Option<String>, _) = (take(&mut json, "op")?, take_types(&mut json)?);
    if op.as_deref() == Some("erase") {
        let (trail, types) =
            (take_trail(level, &mut json)?, types.map(|it| it.into_iter().map(|(name, _)| name).collect::<Vec<_>>()));
        let is_known = |name: &Name| {
            palette::editable(level, name).is_some()
                || level.map.zones().iter().any(|zone| zone.object_types().contains(name))
        };
        if let Some(name) = types.iter().flatten().find(|name| !is_known(name)) {
            return Err(format!("there is no type `{name}`"));
        }
        trail.check().map_err(|error| error.to_string())?;
        return refuse_the_rest(&json).map(|()| {
            Command::Remove(scatter::under(level, &trail, types.as_deref()).iter().map(Object::id).collect())
        });
    }
    let usual = if op.as_deref() == Some("place_along") { Variety::NONE } else { Variety::default() };
    let variety = Variety {
        random_yaw: take(&mut json, "random_yaw")?.unwrap_or(usual.random_yaw),
        tilt: take(&mut json, "tilt")?.unwrap_or(usual.tilt),
        scale: take(&mut json, "scale")?.unwrap_or(usual.scale),
    };
    let mix =
        Mix { types: types.ok_or("the line needs `types`")?, seed: take(&mut json, "seed")?.unwrap_or(1), variety };
    let spread = match op.as_deref() {
        Some("scatter") => Spread::Brush(take_trail(level, &mut json)?, take_habitat(&mut json)?),
        Some("fill") => {
            let habitat = Habitat { count: take(&mut json, "count")?, ..take_habitat(&mut json)? };
            Spread::Fill(take_zones(level, &mut json)?, habitat)
        }
        _ => {
            let (zone, points) = take_points(level, &mut json)?;
            let (spacing, offset) = (take(&mut json, "spacing")?, take(&mut json, "offset")?.unwrap_or(0.0));
            let is_curved = take(&mut json, "curved")? == Some(true);
            Spread::Along(Row { zone, points, spacing, offset, is_curved })
        }
    };
    refuse_the_rest(&json).map(|()| Command::Scatter(Box::new(Scatter { mix, spread })))
}

fn take_habitat(json: &mut Json) -> Result<Habitat, String> {
    let usual = Habitat::default();
    Ok(Habitat {
        density: take(json, "density")?.unwrap_or(usual.density),
        spacing: take(json, "spacing")?.unwrap_or(usual.spacing),
        slope: take(json, "slope")?.unwrap_or(usual.slope),
        height: take(json, "height")?,
        keep_off_blocked: take(json, "keep_off_blocked")?.unwrap_or(usual.keep_off_blocked),
        keep_off: take(json, "keep_off")?.unwrap_or_default(),
        margin: take(json, "margin")?.unwrap_or(usual.margin),
        count: None,
    })
}

/// One name, a list of names, or names with their weights.
fn take_types(json: &mut Json) -> Result<Option<Vec<(Name, f64)>>, String> {
    let alike = |name: &Value| Some((Name::new(name.as_str()?), 1.0));
    let types = match &take(json, "types")? {
        None => return Ok(None),
        Some(Value::Object(weights)) => {
            weights.iter().map(|(name, weight)| Some((Name::new(name), weight.as_f64()?))).collect()
        }
        Some(Value::Array(names)) => names.iter().map(alike).collect(),
        Some(name) => alike(name).map(|only| vec![only]),
    };
    types.map(Some).ok_or_else(|| {
        r#"`types` must be a name, a list of names, or weights such as {"pine": 3, "oak": 1}"#.to_owned()
    })
}

fn refuse_the_rest(json: &Json) -> Result<(), String> {
    json.keys().next().map_or(Ok(()), |key| Err(format!("unknown field `{key}`")))
}
