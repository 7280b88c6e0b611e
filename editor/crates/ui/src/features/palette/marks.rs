//! The favourite and the recent types of a project, which are the user's own and so are kept in their settings.

use editor_session::document::Document;
use editor_session::settings::{PaletteMarks, Settings};
use engine_map::Name;

use crate::workbench::{Request, Workbench};

/// The built-in sample has another root each time.
fn key(document: &Document) -> String {
    if document.is_built_in() { String::new() } else { document.level().assets.root().to_string_lossy().into_owned() }
}

/// The marks of a document's project, with the names that their types have now.
pub fn of(document: &Document, settings: &Settings) -> PaletteMarks {
    let mut marks = settings.palettes.get(&key(document)).cloned().unwrap_or_default();
    for name in marks.favourites.iter_mut().chain(&mut marks.recent) {
        *name = document.level().project.current_name(&Name::new(name)).to_string();
    }
    marks
}

pub fn change(workbench: &mut Workbench, change: impl FnOnce(&mut PaletteMarks)) {
    let mut marks = of(workbench.document(), &workbench.settings);
    change(&mut marks);
    let key = key(workbench.document());
    workbench.settings.palettes.insert(key, marks);
}

pub fn set_favourite(name: String, is_favourite: bool) -> Request {
    Request::immediate(move |workbench| {
        change(workbench, |marks| {
            marks.favourites.retain(|known| !known.eq_ignore_ascii_case(&name));
            if is_favourite {
                marks.favourites.push(name);
            }
        });
    })
}
