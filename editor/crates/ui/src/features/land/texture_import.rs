//! Adding ground textures from image files, and replacing one image of a texture.

use std::path::PathBuf;

use editor_edit::commands::{Command, GroundEdit};
use editor_exchange::import::ground_textures::{self, Brought, GroundTextureError};
use engine_level::Level;

use crate::dock::Tab;
use crate::file_chooser::Purpose;
use crate::workbench::{Action, Group, Workbench};

pub(super) use ground_textures::TextureMap;

pub const ADD_GROUND_TEXTURE: Action = Action::new(Group::Land, "AddGroundTexture", "Add a ground texture…", choose)
    .found_by("import terrain material layer");

/// Asks for one image of a material, and adds it with its other maps.
pub(super) fn choose(workbench: &mut Workbench) {
    workbench.choose_file(Purpose::GroundTexture, "", |workbench, file| {
        bring(workbench, move |level| ground_textures::bring(level, &ground_textures::with_other_maps(&file)?));
    });
}

/// Asks for an image to replace one of a texture's four.
pub(super) fn choose_map(workbench: &mut Workbench, texture: String, which: TextureMap) {
    let wanted = format!("the {} map of {texture}", which.word());
    workbench.choose_file(Purpose::GroundTexture, &wanted, move |workbench, file| {
        bring(workbench, move |level| ground_textures::bring_map(level, &texture, which, &file));
    });
}

/// Whether some dropped files are meant as ground textures.
pub fn wants_dropped(workbench: &Workbench, paths: &[PathBuf]) -> bool {
    workbench.layout.is_in_front(Tab::Land) && ground_textures::are_ground_textures(paths)
}

pub fn add_dropped(workbench: &mut Workbench, paths: Vec<PathBuf>) {
    bring(workbench, move |level| ground_textures::bring(level, &paths));
}

fn bring(workbench: &mut Workbench, work: impl FnOnce(&Level) -> Result<Brought, GroundTextureError> + Send + 'static) {
    let level = workbench.document().level().clone();
    let then = |workbench: &mut Workbench, brought| match brought {
        Ok(brought) => apply(workbench, brought),
        Err(error) => workbench.alert("No ground texture was changed", error),
    };
    workbench.run_job("Reading the textures", move || work(&level), then);
}

fn apply(workbench: &mut Workbench, Brought { edit, warnings }: Brought) {
    let added: Vec<_> = match &edit {
        GroundEdit::AddTextures(textures) => textures.iter().map(|texture| texture.name.clone()).collect(),
        _ => Vec::new(),
    };
    workbench.edit_then(Command::new(edit), move |workbench| {
        if let Some(first) = added.first() {
            workbench.settings.tools.land.texture = workbench.document().level().project.ground.find_texture(first);
            workbench.layout.reveal(Tab::Land);
            workbench.notices.info(format!("Ready to paint with: {}", added.join(", ")));
        }
        for warning in warnings {
            workbench.notices.warn(warning.to_string());
        }
    });
}
