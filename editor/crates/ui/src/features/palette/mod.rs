//! What there is to place: the project's types with their models, and its prefabs.

mod import;
mod item;
mod model_chooser;
mod panel;
mod placing;
mod prefabs;
mod tile;
mod type_form;
mod type_menu;
mod types;

use crate::dock::Tab;
use crate::workspace::{Registry, Workspace};

pub use import::{ADD_MODEL, ADD_MODEL_FOLDER, import_models};
pub use placing::{pick, placeables};
pub use prefabs::SAVE_PREFAB;
pub use types::{EDIT_TYPE, RELINK, edit_type, relink};

pub fn register(registry: &mut Registry) {
    registry.add_actions(&[SAVE_PREFAB, ADD_MODEL, ADD_MODEL_FOLDER, EDIT_TYPE, RELINK]);
    registry.add_feature_with(|startup| panel::Palette::new(startup.render_state));
    registry.add_feature::<import::Importing>();
    registry.add_feature::<model_chooser::ModelFolder>();
    registry.on_update(import::finish_import);
}

/// Brings the palette to the front, and scrolls it to a type or a prefab.
fn reveal(workspace: &mut Workspace, name: &str) {
    workspace.layout.reveal(Tab::Palette);
    workspace.feature_mut::<panel::Palette>().reveal(name);
}
