//! Reads a struct's settings from an object of a map.

use crate::object::{Object, ObjectExt};
use crate::project::Project;
use crate::project::property::PropertySpecExt;
use crate::project::setting::Settings;

pub trait SettingsObjectExt: Settings {
    /// These values, with those in their place that an object has and that are allowed.
    fn with_those_of(mut self, object: &Object<'_>) -> Self {
        if !object.has_properties() {
            return self;
        }
        let scanned = object.scan();
        for setting in Self::ALL {
            if let Some(written) = scanned.find(setting.property)
                && let Ok(value) = setting.read(&written.strings(scanned.text))
            {
                setting.set(&mut self, value);
            }
        }
        self
    }

    /// [`Self::with_those_of`], where a property that the object's type lists has the default and the former names
    /// that it has there.
    fn with_those_of_typed(self, object: &Object<'_>, project: &Project) -> Self {
        let mut settings = self.with_those_of(object);
        let listed = project.object_type(object.type_name());
        for spec in listed.iter().flat_map(|listed| &listed.properties) {
            if let Some(setting) = Self::ALL.iter().find(|setting| spec.answers_to(setting.property)) {
                let written = spec.written(object).and_then(|values| setting.read(&values).ok());
                setting.set(&mut settings, written.unwrap_or(spec.default.clone()));
            }
        }
        settings
    }
}

impl<T: Settings> SettingsObjectExt for T {}
