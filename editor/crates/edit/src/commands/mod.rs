//! The path of an edit: a [`Command`] is planned into a [`Swap`], which the [`History`] applies.
//!
//! Each kind of edit is a type that implements [`Edit`], and its file holds its planning, its label and its cost.
//! Planning reads the level and fills in a [`Planner`], so everything that can fail does so before the map is touched.
//!
//! To add a kind of edit, write a file whose type implements [`Edit`], and give it a `pub mod` line here.
//! [`Command::new`] makes a command of it. `declarations.rs` is a short example.

mod batch;
mod brush;
mod command;
pub(crate) mod declarations;
mod displaced;
mod edit;
pub mod environment;
mod fragment;
mod geometry;
pub mod groups;
mod history;
mod image_names;
pub mod land;
pub mod layers;
mod map_edit;
mod middle;
mod motion;
mod new_ground;
pub(crate) mod objects;
pub mod prefab_links;
pub mod prefabs;
mod refusal;
pub mod relations;
mod rounding;
pub mod scatter;
mod settle;
pub mod shapes;
mod stamps;
pub mod support;
mod survey;
mod swap;
mod text;
pub(crate) mod text_diff;
mod types;
mod underlay;
mod warning;
pub mod wiring;
mod zone_grid;
mod zone_layout;
mod zone_queries;
mod zones;

pub use brush::{Brush, Trail};
pub use command::{Command, Offer, Planned};
pub use displaced::Displaced;
pub use edit::{AnyEdit, Edit, Outcome, Planner};
pub use fragment::{Fragment, FragmentError, Landing};
pub use history::{Context, History, Revision};
pub use image_names::{USUAL_FOLDER, free_image_path};
pub use land::LandEdit;
pub use map_edit::{edit_map, edit_map_in_project};
pub use middle::middle_of;
pub use motion::{About, Edge, Motion, OBJECTS_A_TASK};
pub use objects::add::{NewObject, NewObjects};
pub use objects::targets::FEW_OBJECTS;
pub use rounding::tidy;
pub use stamps::{as_stamp, stamp_of};
pub use survey::{STANDING, Survey, ground_tolerance};
pub use swap::Swap;
pub use text_diff::retyped;
pub use types::{GroundEdit, TypeEdit, project_bytes, update_names, with_keys};
pub(crate) use types::{Outdated, Renaming};
pub use underlay::{Underlay, underlay_path};
pub use warning::Warning;
pub(crate) use zone_queries::{incoming, place_in_file};
pub use zone_queries::{is_modelled, links_out, location_range, of_type_in_location, zones_of_location};
pub use zones::ZoneEdit;
