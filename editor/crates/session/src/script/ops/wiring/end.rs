//! How a line names one end of a wire or a reference.

use engine_level::Level;
use engine_map::ObjectId;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::script::error::OpError;
use crate::script::lookup::{holder_of, object_at};
use crate::script::values::Id;

#[derive(Deserialize, JsonSchema)]
#[serde(
    untagged,
    expecting = "an object is named by its id, such as \"@gate\", or by its zone and index, such as [0, 5]"
)]
pub enum End {
    Id(Id),
    Place(u32, usize),
}

impl End {
    pub fn find(&self, level: &Level) -> Result<ObjectId, OpError> {
        match self {
            Self::Id(uid) => holder_of(level, uid),
            Self::Place(zone, index) => object_at(level, *zone, *index),
        }
    }
}
