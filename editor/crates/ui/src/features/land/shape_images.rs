//! Choosing the image that shapes a brush or a stamp.

use editor_exchange::heightmap;
use editor_session::tools::{LandOptions, ShapeImage};

use crate::file_chooser::Purpose;
use crate::workspace::Workspace;

/// Which of the land's options an image is for.
pub type Slot = fn(&mut LandOptions) -> &mut Option<ShapeImage>;

pub fn choose(workspace: &mut Workspace, slot: Slot) {
    let near = workspace.users_root().map(std::path::Path::to_owned);
    workspace.choose_file_near(Purpose::Heightmap, near, "", move |workspace, file| {
        let name = file.file_name().unwrap_or_default().display().to_string();
        let pending = workspace.session.run_job(format!("Reading {name}"), move || heightmap::read_shape(&file));
        workspace.when_ready(pending, move |workspace, read| match read {
            Ok(image) => *slot(&mut workspace.settings.tools.land) = Some(ShapeImage { name, image }),
            Err(error) => workspace.notices.error(error),
        });
    });
}
