//! What there is to place: the project's types with their models, and its prefabs.

mod fit_fields;
mod folders;
mod import;
mod item;
mod marks;
mod model_chooser;
mod panel;
mod placing;
mod prefabs;
mod sheet;
mod textures;
mod tile;
mod type_form;
mod type_menu;
mod types;
mod unused;

use crate::dock::Tab;
use crate::workbench::{Action, Registry, Workbench};

pub use import::{ADD_MODEL, ADD_MODEL_FOLDER, import_models};
pub use placing::pick;
pub use prefabs::SAVE_PREFAB;
pub use textures::{find_texture, first_missing};
pub use types::{EDIT_TYPE, RELINK, edit_type, relink};
pub use unused::LIST_UNUSED;

const MENU: &[&[Action]] = &[&[ADD_MODEL, ADD_MODEL_FOLDER], &[SAVE_PREFAB], &[LIST_UNUSED]];

pub fn register(registry: &mut Registry) {
    registry.add_actions(&[
        SAVE_PREFAB,
        ADD_MODEL,
        ADD_MODEL_FOLDER,
        EDIT_TYPE,
        RELINK,
        textures::FIND_TEXTURE,
        LIST_UNUSED,
    ]);
    registry.add_feature_with(|startup| panel::Palette::new(startup, MENU));
    registry.add_feature::<import::Importing>();
    registry.add_feature::<model_chooser::ModelFolder>();
    registry.add_feature::<textures::Finding>();
    registry.add_feature::<unused::Listing>();
    registry.on_search(placing::items_to_search);
    registry.on_update(import::follow_import);
    registry.on_update(textures::finish_finding);
    registry.on_update(unused::show_when_found);
}

/// Brings the palette to the front, and scrolls it to a type or a prefab.
fn reveal(workbench: &mut Workbench, name: &str) {
    workbench.layout.reveal(Tab::Palette);
    workbench.feature_mut::<panel::Palette>().reveal(name);
}
