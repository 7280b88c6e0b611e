//! Reads the properties that a project gives a type from an object of that type.

use easy_ext::ext;

use crate::object::Object;
use crate::project::property::PropertySpecExt;
use crate::project::{ObjectType, PropertySpec, PropertyValue};

impl ObjectType {
    /// What an object has for one of this type's properties: the default, unless it holds a valid value. `None` if the
    /// type has no such property.
    pub fn value(&self, object: &Object<'_>, name: &str) -> Option<PropertyValue> {
        let spec = self.property(name)?;
        Some(spec.written(object).and_then(|values| spec.read(&values).ok()).unwrap_or(spec.default.clone()))
    }
}

impl PropertySpec {
    /// The values that an object has for it, under the newest of its names that the object uses.
    pub fn written(&self, object: &Object<'_>) -> Option<Vec<String>> {
        self.names().find_map(|name| object.property(name))
    }
}

/// Finding the name under which an object has a typed property.
#[ext(PropertySpecObjectExt)]
pub impl PropertySpec {
    /// The newest of its names under which an object has it.
    fn name_in(&self, object: &Object<'_>) -> Option<&str> {
        self.names().find(|name| object.property(name).is_some())
    }
}
