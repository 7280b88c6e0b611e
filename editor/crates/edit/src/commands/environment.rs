//! Sets the hour, sky and weather of a location.

use engine_level::prelude::*;
use engine_map::look::{Environment, Setting, Settings, environment_holder};
use engine_map::project::PropertyValue;
use engine_map::{Change, EditError, ZoneId};

use super::edit::{Edit, Planner};
use super::refusal::existing_zone;

/// Changes only the settings that it names. One that gets its default is taken out of the map.
#[derive(Clone, Debug, PartialEq)]
pub struct SetEnvironment {
    /// Any zone of the location.
    pub zone: ZoneId,
    /// Each value after the key of its setting. Of two for one key, the later counts.
    pub values: Vec<(&'static str, PropertyValue)>,
}

impl SetEnvironment {
    /// The edit that gives a location every value of an environment.
    pub fn to_all_of(zone: ZoneId, environment: &Environment) -> Self {
        Self { zone, values: Environment::ALL.iter().map(|setting| (setting.key, setting.get(environment))).collect() }
    }

    /// The edit that gives a zone's location a panorama, or with an empty path the computed sky.
    pub fn panorama(zone: ZoneId, path: String) -> Self {
        Self { zone, values: vec![("panorama", PropertyValue::Text(path))] }
    }

    fn value_of(&self, setting: &Setting<Environment>) -> Option<&PropertyValue> {
        self.values.iter().rfind(|(key, _)| *key == setting.key).map(|(_, value)| value)
    }
}

impl Edit for SetEnvironment {
    fn plan(&self, planner: &mut Planner<'_>) -> Result<String, EditError> {
        let map = &planner.level.map;
        let zone = existing_zone(map, self.zone)?;
        let holder = map.location_of(zone.id()).and_then(|location| environment_holder(map, location));
        let holder = holder.ok_or_else(|| EditError::new("the location has no terrain to keep its environment on"))?;
        let mut change = Change::default();
        for setting in Environment::ALL {
            let Some(value) = self.value_of(setting) else { continue };
            let old = holder.property(setting.property);
            let new = (*value != setting.get(&Environment::default())).then(|| vec![value.written(map.decimal_mark())]);
            let is_unchanged = match &old {
                Some(old) => setting.kind().read(old).as_ref() == Ok(value),
                None => new.is_none(),
            };
            if !is_unchanged {
                change.properties.push((setting.property.to_owned(), new));
            }
        }
        planner.draft.change([(holder.id(), change)])?;
        Ok(match &self.values[..] {
            [(key, _)] => format!("Set the environment's {}", key.replace('_', " ")),
            _ => "Set the environment".to_owned(),
        })
    }

    fn is_slight(&self) -> bool {
        true
    }
}
