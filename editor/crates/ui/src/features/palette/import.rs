//! Adding models as types, while editing goes on.
//!
//! A kit is read in the background, shown in the [sheet](super::sheet), and then copied in the background. One new model
//! that is no pack and has no namesake needs no sheet.

use std::path::PathBuf;

use editor_edit::commands::Command;
use editor_edit::wording::counted;
use editor_exchange::import::{Choices, Imported, Importer, Kit, Proposal, Standing};
use editor_session::task::{Task, TaskHandle};
use editor_session::tools::Placeable;
use editor_session::tools::place::PlaceTool;
use engine_map::Declaration;

use super::model_chooser;
use super::panel::Palette;
use super::sheet::{Decisions, Sheet};
use super::types::edit_type;
use crate::file_chooser::Purpose;
use crate::workbench::{Action, Feature, Group, Workbench};

pub const ADD_MODEL: Action = Action::new(Group::Types, "AddModel", "Add a model or a zip…", |workbench| {
    choose_and_import(workbench, Purpose::ModelOrZip)
})
.found_by("import mesh asset fbx gltf glb obj");

pub const ADD_MODEL_FOLDER: Action =
    Action::new(Group::Types, "AddModelFolder", "Add a folder of models…", |workbench| {
        choose_and_import(workbench, Purpose::ModelFolder);
    })
    .found_by("import kit pack assets");

#[derive(Default)]
pub struct Importing {
    reading: Option<Task<(Kit, Vec<Proposal>)>>,
    copying: Option<Task<Imported>>,
}

impl Feature for Importing {
    fn reset(&mut self) {
        *self = Self::default();
    }

    fn task(&self) -> Option<(&'static str, &TaskHandle)> {
        let handle = self.reading.as_ref().map(Task::handle).or(self.copying.as_ref().map(Task::handle))?;
        Some(("Adding models", handle))
    }
}

fn choose_and_import(workbench: &mut Workbench, purpose: Purpose) {
    model_chooser::choose(workbench, purpose, None, "", |workbench, path| import_models(workbench, vec![path]));
}

/// Starts to read models, and the models in folders and zips.
pub fn import_models(workbench: &mut Workbench, paths: Vec<PathBuf>) {
    let (importing, session) = workbench.feature_and_session::<Importing>();
    if importing.task().is_some() {
        return workbench.notices.warn("Models are still being added: try again when that is done");
    }
    let level = session.document().level().clone();
    importing.reading = Some(Task::start(session.waker(), move || {
        let kit = Kit::survey(level.assets.root(), &paths)?;
        let proposals = Importer::new(&level)?.propose(&level, &kit, &Choices::default());
        Ok((kit, proposals))
    }));
}

/// Starts to copy a kit. Its types are proposed afresh, since a colleague's may have come in while the sheet was open.
fn copy_kit(workbench: &mut Workbench, kit: Kit, decisions: Decisions) {
    let (importing, session) = workbench.feature_and_session::<Importing>();
    let level = session.document().level().clone();
    importing.copying = Some(Task::start(session.waker(), move || {
        let mut importer = Importer::new(&level)?;
        let proposals = importer.propose(&level, &kit, &decisions.choices);
        let taken = proposals.iter().filter(|proposal| decisions.takes(proposal));
        let decided: Vec<_> = taken.map(|proposal| decisions.applied_to(proposal)).collect();
        Ok(importer.import(&level, &kit, &decided)?)
    }));
}

/// Goes on to the next step of an import, once no drag would be cut short by it.
pub fn follow_import(workbench: &mut Workbench) {
    if workbench.toolbox.is_dragging() {
        return;
    }
    if !workbench.is_modal() {
        match Task::take(&mut workbench.feature_mut::<Importing>().reading) {
            Some(Ok((kit, proposals))) => offer_kit(workbench, kit, proposals),
            Some(Err(error)) => workbench.notices.error(format!("Not added: {error:#}")),
            None => {}
        }
    }
    match Task::take(&mut workbench.feature_mut::<Importing>().copying) {
        Some(Ok(imported)) => add_types(workbench, imported),
        Some(Err(error)) => workbench.notices.error(format!("Not added: {error:#}")),
        None => {}
    }
}

fn offer_kit(workbench: &mut Workbench, kit: Kit, proposals: Vec<Proposal>) {
    let needs_sheet = match &proposals[..] {
        [] => false,
        [only] if only.standing == Standing::New => kit.models[0].pieces.len() > 1 || only.has_namesake,
        [only] => only.standing == Standing::Changed,
        _ => true,
    };
    if needs_sheet {
        let portraits = workbench.feature::<Palette>().portraits.clone();
        return workbench.open_popup(Sheet::new(kit, proposals, portraits, copy_kit));
    }
    workbench.notices.errors(kit.failures.iter().chain(&kit.skipped).map(|failure| format!("Not added: {failure}")));
    if !proposals.is_empty() {
        copy_kit(workbench, kit, Decisions::default());
    }
}

fn add_types(workbench: &mut Workbench, imported: Imported) {
    let edit = imported.edit();
    workbench.notices.warn_of(imported.warnings);
    workbench.notices.errors(imported.failures.iter().map(|failure| format!("Not added: {failure}")));
    model_chooser::offer_to_copy(workbench, imported.withheld);
    let Some(first) = imported.added.first().or(imported.updated.first()) else { return };
    let first = first.declaration.clone();
    let is_one_new_type = imported.added.len() == 1 && imported.updated.is_empty();
    let summary = match (imported.added.len(), imported.updated.len()) {
        (added, 0) => format!("Added {} to the palette", counted(added, "type")),
        (0, updated) => format!("Updated {}", counted(updated, "type")),
        (added, updated) => format!("Added {}, and updated {updated}", counted(added, "type")),
    };
    workbench.edit_then(Command::Types(edit), move |workbench| {
        super::reveal(workbench, first.name.as_str());
        if !is_one_new_type || !offer_to_scale(workbench, &first) {
            workbench.notices.info(summary);
        }
        if is_one_new_type {
            workbench.use_tool::<PlaceTool>(|tool| tool.pick(Placeable::Type(first)));
        }
    });
}

/// Says how large a new type is, since models come in all sorts of units. False if its model cannot be read.
fn offer_to_scale(workbench: &mut Workbench, new_type: &Declaration) -> bool {
    let level = workbench.document().level();
    let Ok(model) = level.model(new_type) else { return false };
    let scale = level.project.object_type(&new_type.name).and_then(|listed| listed.scale).unwrap_or(1.0);
    let height = (model.bounds().max.y - model.bounds().min.y) * scale;
    let below_origin = -model.bounds().min.y * scale;
    let mut text = format!("Added {}, which is {height:.2} high", new_type.name);
    if below_origin > height / 4.0 {
        text += &format!(". Its origin goes on the ground, so {below_origin:.2} of that will be under it");
    }
    workbench.notices.offer(text, "Set its scale…", edit_type(new_type.name.clone()));
    true
}
