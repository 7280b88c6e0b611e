//! Adding ground textures from image files, and replacing one image of a texture.

use std::path::PathBuf;

use editor_edit::commands::{Command, GroundEdit};
use editor_exchange::import::ground_textures::{self, Brought, GroundTextureError};
use engine_level::Level;

use crate::dock::Tab;
use crate::file_chooser::Purpose;
use crate::workspace::{Action, Group, Workspace};

pub(super) use ground_textures::TextureMap;

pub const ADD_GROUND_TEXTURE: Action = Action::new(Group::Land, "AddGroundTexture", "Add a ground texture…", choose);

/// Asks for one image of a material, and adds it with its other maps.
pub(super) fn choose(workspace: &mut Workspace) {
    workspace.choose_file(Purpose::GroundTexture, "", |workspace, file| {
        bring(workspace, move |level| ground_textures::bring(level, &ground_textures::with_other_maps(&file)?));
    });
}

/// Asks for an image to replace one of a texture's four.
pub(super) fn choose_map(workspace: &mut Workspace, texture: String, which: TextureMap) {
    let wanted = format!("the {} map of {texture}", which.word());
    workspace.choose_file(Purpose::GroundTexture, &wanted, move |workspace, file| {
        bring(workspace, move |level| ground_textures::bring_map(level, &texture, which, &file));
    });
}

/// Whether some dropped files are meant as ground textures.
pub fn wants_dropped(workspace: &Workspace, paths: &[PathBuf]) -> bool {
    workspace.layout.is_in_front(Tab::Land) && ground_textures::are_ground_textures(paths)
}

pub fn add_dropped(workspace: &mut Workspace, paths: Vec<PathBuf>) {
    bring(workspace, move |level| ground_textures::bring(level, &paths));
}

fn bring(workspace: &mut Workspace, work: impl FnOnce(&Level) -> Result<Brought, GroundTextureError> + Send + 'static) {
    let level = workspace.document().level().clone();
    let then = |workspace: &mut Workspace, brought| match brought {
        Ok(brought) => apply(workspace, brought),
        Err(error) => workspace.alert("No ground texture was changed", error),
    };
    workspace.run_job("Reading the textures", move || work(&level), then);
}

fn apply(workspace: &mut Workspace, Brought { edit, warnings }: Brought) {
    let added: Vec<_> = match &edit {
        GroundEdit::AddTextures(textures) => textures.iter().map(|texture| texture.name.clone()).collect(),
        _ => Vec::new(),
    };
    workspace.edit_then(Command::new(edit), move |workspace| {
        if let Some(first) = added.first() {
            workspace.settings.tools.land.texture = workspace.document().level().project.ground.find_texture(first);
            workspace.notices.info(format!("Ready to paint with: {}", added.join(", ")));
        }
        for warning in warnings {
            workspace.notices.warn(warning.to_string());
        }
    });
}
