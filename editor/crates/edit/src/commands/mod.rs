//! The path of an edit: a [`Command`] is planned into a patch, which the [`History`] applies.

mod arrange;
mod batch;
mod brush;
mod command;
mod copies;
mod displaced;
mod effort;
mod fragment;
mod history;
mod image_names;
mod label;
pub mod land;
mod middle;
mod motion;
mod new_ground;
mod outcome;
mod plots;
mod project_text;
mod refusal;
pub mod scatter;
mod stamps;
mod survey;
mod swap;
mod text;
mod types;
mod zones;

pub use brush::{Brush, Trail};
pub use command::{Command, NewObject, Planned};
pub use displaced::Displaced;
pub use effort::FEW_OBJECTS;
pub use fragment::{Fragment, Landing};
pub use history::{Context, History, Revision};

use image_names::Site;
pub use land::LandEdit;
pub use middle::middle_of;
pub use motion::{About, Edge, Motion, OBJECTS_A_TASK};
pub use new_ground::{USUAL_FOLDER, free_image_path};
pub use outcome::Offer;
use outcome::Outcome;
pub use project_text::{project_bytes, with_keys};
pub use stamps::{ImageRole, as_stamp, is_stamp, stamp_of};
pub use survey::{STANDING, Survey, location_range, of_type_in_location, zones_of_location};
pub use swap::Swap;
pub use text::retyped;
pub use types::{Renaming, TypeEdit, update_names};
pub use zones::{ZoneEdit, incoming, links_out};

/// A number without the noise of a mouse: to three decimals.
pub fn tidy(number: f64) -> f64 {
    (number * 1e3).round() / 1e3
}
