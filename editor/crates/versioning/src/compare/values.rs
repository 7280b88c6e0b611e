//! The values of objects apart from their spelling, in forms that can be compared and hashed.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, Hash};

use engine_base::space::Transform;
use engine_map::Object;
use engine_map::syntax::number;
use glam::DVec3;

/// A hash that is the same in every run, so that a merge is repeatable.
pub fn hash(value: &(impl Hash + ?Sized)) -> u64 {
    foldhash::quality::FixedState::default().hash_one(value)
}

/// One value of a property, in which all spellings of a number are equal.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum NormalizedValue {
    Number(u64),
    Text(String),
}

impl NormalizedValue {
    pub fn of(written: &str) -> Self {
        match number::parse(written) {
            // Adding zero drops the sign of a negative zero.
            Some(number) => Self::Number((number + 0.0).to_bits()),
            None => Self::Text(written.to_owned()),
        }
    }
}

/// The bits of a vector, rounded to the six decimals that a map holds and without the sign of a zero.
pub fn quantized(vector: DVec3) -> [u64; 3] {
    ((vector * 1e6).round() + 0.0).to_array().map(f64::to_bits)
}

/// All of an object's properties but its transform, by their names in lower case.
pub fn normalized_properties(object: &Object<'_>) -> BTreeMap<String, Vec<NormalizedValue>> {
    let normalized = |values: &[String]| values.iter().map(|value| NormalizedValue::of(value)).collect();
    object.properties().iter().map(|property| (property.name.to_lowercase(), normalized(&property.values))).collect()
}

/// A hash of all that an object has but its type and position.
pub fn hash_of_pose_and_properties(object: &Object<'_>) -> u64 {
    let Transform { rotate, scale, .. } = object.transform();
    hash(&(quantized(rotate), quantized(scale), normalized_properties(object)))
}

/// A hash of an object's type, transform and properties.
pub fn hash_of_values(object: &Object<'_>) -> u64 {
    hash(&(object.type_name(), quantized(object.transform().pos), hash_of_pose_and_properties(object)))
}
