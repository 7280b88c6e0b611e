//! Adding models as types, editing types and relinking their models.

use std::path::{Path, PathBuf};

use editor_edit::commands::{Command, TypeEdit};
use editor_edit::palette;
use editor_edit::wording::counted;
use editor_exchange::import::{self, Importer, Withheld};
use editor_session::tools::{Intent, Stamp, Tool};
use eframe::egui;
use engine_map::syntax::name::same_word;
use engine_map::{Declaration, Name};

use crate::dock::Tab;
use crate::files::{Chooser, Dialog, Purpose};
use crate::notices::Tone;
use crate::popups::{Popup, TypeForm};
use crate::task::Task;
use crate::{Editor, Request};

/// What a model is being chosen for.
#[derive(Clone)]
pub enum ModelUse {
    Add,
    Relink(Declaration),
    /// The form that is open.
    Form,
}

impl Editor {
    /// The type being placed, or else that of the first object selected.
    pub(super) fn type_in_hand(&self) -> Option<Name> {
        match self.toolbox.tool() {
            Tool::Place(Stamp::Type(model)) => Some(model.name.clone()),
            _ => Some(self.document.shown().map.object(*self.document.selection().first()?)?.type_name().clone()),
        }
    }

    pub(super) fn edit_type(&mut self, name: &Name) {
        match palette::editable(self.document.level(), name) {
            Some(object_type) => self.popup = Some(Popup::Type(Box::new(TypeForm::new(object_type)))),
            None => self.notices.add(Tone::Warning, format!("`{name}` has no model, so there is no type to edit")),
        }
    }

    pub(super) fn choose_relink(&mut self, ctx: &egui::Context, name: &Name) {
        let (level, here) = (self.document.level(), self.document.current_zone());
        let own = here.and_then(|zone| level.map.declaration(zone.id(), name)).cloned();
        match own.or_else(|| palette::lost_model(level, name)) {
            Some(from) => self.choose_model(ctx, ModelUse::Relink(from), false),
            None => self.notices.add(Tone::Warning, format!("`{name}` is built from its LimTex, and has no model")),
        }
    }

    pub(crate) fn choose_model(&mut self, ctx: &egui::Context, model_use: ModelUse, is_folder: bool) {
        let purpose = if is_folder { Purpose::ModelFolder } else { Purpose::Model };
        let own = Some(self.document.level().assets.root()).filter(|_| !self.document.is_built_in());
        let (name, former) = match &model_use {
            ModelUse::Relink(from) => (
                format!("{}, in place of {}", from.name, from.path.rsplit(['\\', '/']).next().unwrap_or_default()),
                own.and_then(|root| nearest_folder(root, &from.path)),
            ),
            _ => Default::default(),
        };
        let near = former.as_deref().or(self.model_folder.as_deref()).or(own);
        let chooser = Chooser::start(ctx, purpose, near, &name, self.settings.own_file_chooser);
        self.dialog = Some(Dialog::ChoosingModel(chooser, model_use));
    }

    pub(crate) fn use_model(&mut self, ctx: &egui::Context, model_use: &ModelUse, file: PathBuf) {
        self.model_folder = file.parent().map(Path::to_owned);
        if let ModelUse::Add = model_use {
            return self.start_import(ctx, vec![file]);
        }
        let brought = match import::bring(self.document.level(), &file) {
            Ok(brought) => brought,
            Err(error) => return self.dialog = Some(Dialog::failure("The model was not used", error)),
        };
        self.notices.warn_of(brought.warnings);
        self.offer_to_copy(brought.withheld);
        if brought.is_copy {
            self.notices.add(Tone::Info, format!("Copied into the project, as {}", brought.path));
        }
        match (model_use, &mut self.popup) {
            (ModelUse::Relink(from), _) => {
                self.toolbox.stop_placing();
                self.intend(Intent::Edit(Command::Types(TypeEdit::Relink { from: from.clone(), path: brought.path })));
            }
            (_, Some(Popup::Type(form))) => form.set_model(brought.path, brought.kind),
            _ => {}
        }
    }

    pub(super) fn start_import(&mut self, ctx: &egui::Context, paths: Vec<PathBuf>) {
        if self.importing.is_some() {
            return self.notices.add(Tone::Warning, "Models are still being added: try again when that is done");
        }
        let level = self.document.level().clone();
        self.importing = Some(Task::start(ctx, move || Ok(Importer::new(&level)?.import(&level, &paths))));
    }

    /// Adds the types once their files are in, and no gesture would be cut short by it.
    pub(crate) fn finish_import(&mut self) {
        let imported = match (!self.toolbox.is_dragging()).then(|| Task::take(&mut self.importing)).flatten() {
            None => return,
            Some(Ok(imported)) => imported,
            Some(Err(error)) => return self.notices.add(Tone::Error, format!("Not added: {error:#}")),
        };
        self.notices.warn_of(imported.warnings);
        for fault in imported.failures.iter().chain(&imported.skipped) {
            self.notices.add(Tone::Error, format!("Not added: {fault}"));
        }
        self.offer_to_copy(imported.withheld);
        let Some(first) = imported.types.first().map(|it| it.declaration.clone()) else { return };
        let count = imported.types.len();
        self.edit_then(Command::Types(TypeEdit::Add(imported.types)), move |editor| {
            editor.show_new_types(first, count)
        });
    }

    fn offer_to_copy(&mut self, all: impl IntoIterator<Item = Withheld>) {
        for withheld in all {
            self.notices.offer(Tone::Warning, withheld.warning(), "Copy them too", Request::CopyWithheld(withheld));
        }
    }

    pub(super) fn copy_withheld(&mut self, withheld: &Withheld) {
        match withheld.copy(self.document.level()) {
            Ok(()) => self.notices.add(Tone::Info, "Copied into the project"),
            Err(error) => self.notices.add(Tone::Error, format!("Not copied: {error:#}")),
        }
    }

    fn show_new_types(&mut self, first: Declaration, count: usize) {
        match self.document.level().assets.model(&first.path).ok().filter(|_| count == 1) {
            Some(model) => {
                let (low, high) = (model.bounds().min.y, model.bounds().max.y);
                let mut text = format!("Added {}, which is {:.2} high", first.name, high - low);
                if -low > (high - low) / 4.0 {
                    text += &format!(". Its origin goes on the ground, so {:.2} of that will be under it", -low);
                }
                self.notices.offer(Tone::Info, text, "Set its scale…", Request::EditType(first.name.clone()));
            }
            None => self.notices.add(Tone::Info, format!("Added {} to the palette", counted(count, "type"))),
        }
        self.layout.reveal(Tab::Palette);
        self.panels.palette.reveal(first.name.as_str());
        if count == 1 {
            self.toolbox.set_tool(Tool::Place(Stamp::Type(first)));
        }
    }
}

/// As far towards a map's path as there are folders, in any letter case. `None` if there are none.
fn nearest_folder(root: &Path, written: &str) -> Option<PathBuf> {
    let step = |folder: &mut PathBuf, part: &str| {
        let is_named = |path: &PathBuf| path.file_name().is_some_and(|name| same_word(&name.to_string_lossy(), part));
        *folder = folder.read_dir().ok()?.flatten().map(|it| it.path()).find(|it| is_named(it) && it.is_dir())?;
        Some(folder.clone())
    };
    written.split(['\\', '/']).scan(root.to_owned(), step).last()
}
