//! Choosing the image that shapes a brush or a stamp.

use editor_exchange::heightmap;
use editor_session::tools::{LandOptions, ShapeImage};

use crate::file_chooser::Purpose;
use crate::workbench::Workbench;

/// Which of the land's options an image is for.
pub type Slot = fn(&mut LandOptions) -> &mut Option<ShapeImage>;

pub fn choose(workbench: &mut Workbench, slot: Slot) {
    let near = workbench.users_root().map(std::path::Path::to_owned);
    workbench.choose_file_near(Purpose::Heightmap, near, "", move |workbench, file| {
        let name = file.file_name().unwrap_or_default().display().to_string();
        let pending = workbench.session.run_job(format!("Reading {name}"), move || heightmap::read_shape(&file));
        workbench.when_ready(pending, move |workbench, read| match read {
            Ok(image) => *slot(&mut workbench.settings.tools.land) = Some(ShapeImage { name, image }),
            Err(error) => workbench.notices.error(error),
        });
    });
}
