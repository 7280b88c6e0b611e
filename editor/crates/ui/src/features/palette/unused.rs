//! The list of the types and files that no map uses.

use editor_edit::commands::{Command, TypeEdit};
use editor_edit::wording::counted;
use editor_session::task::{Task, TaskHandle};
use editor_session::unused::{self, Unused};
use eframe::egui::{self, RichText};

use crate::widgets::{self, ROW_HEIGHT};
use crate::workbench::{Action, Feature, Group, Popup, Requests, Workbench};

pub const LIST_UNUSED: Action = Action::new(Group::Types, "ListUnused", "List unused types and files…", |workbench| {
    let (listing, session) = workbench.feature_and_session::<Listing>();
    let level = session.document().level().clone();
    listing.0 = Some(Task::start(session.waker(), move || Ok(unused::find(&level)?)));
})
.found_by("clean purge");

#[derive(Default)]
pub struct Listing(Option<Task<Unused>>);

impl Feature for Listing {
    fn reset(&mut self) {
        self.0 = None;
    }

    fn task(&self) -> Option<(&'static str, &TaskHandle)> {
        Some(("Looking for what is unused", self.0.as_ref()?.handle()))
    }
}

pub fn show_when_found(workbench: &mut Workbench) {
    if workbench.is_modal() || workbench.toolbox.is_dragging() {
        return;
    }
    match Task::take(&mut workbench.feature_mut::<Listing>().0) {
        None => {}
        Some(Err(error)) => workbench.notices.error(format!("Nothing is listed: {error:#}")),
        Some(Ok(unused)) if unused.types.is_empty() && unused.files.is_empty() => {
            workbench.notices.info("Every type and file is in use")
        }
        Some(Ok(unused)) => workbench.open_popup(UnusedList { is_ticked: vec![true; unused.types.len()], unused }),
    }
}

struct UnusedList {
    unused: Unused,
    /// Whether each of its types is to be removed.
    is_ticked: Vec<bool>,
}

impl Popup for UnusedList {
    fn show(&mut self, ctx: &egui::Context, _: &Workbench, requests: &mut Requests) -> bool {
        let modal = widgets::modal(ctx, "unused").show(ctx, |ui| {
            ui.set_width(720.0);
            ui.heading("Unused types and files");
            ui.weak(format!(
                "These are in no prefab and no map. The project has {}.",
                counted(self.unused.maps, "saved map")
            ));
            let height = (ui.content_rect().height() - 240.0).min(380.0);
            ui.columns_const(|[types, files]| {
                self.show_types(types, height);
                self.show_files(files, height);
            });
            let ticked = self.unused.types.iter().zip(&self.is_ticked).filter(|(_, is_ticked)| **is_ticked);
            let names: Vec<_> = ticked.map(|(name, _)| name.clone()).collect();
            let remove = format!("Remove {} from project.toml", counted(names.len(), "type"));
            let labels = ["Close", "Copy the list of files", &remove];
            match widgets::dialog_buttons(ui, &labels[..if names.is_empty() { 2 } else { 3 }]) {
                Some(0) => return false,
                Some(1) => {
                    ui.copy_text(self.unused.files.iter().map(|file| file.path.display().to_string() + "\n").collect())
                }
                Some(_) => {
                    requests.push(Command::Types(TypeEdit::RemoveAll(names)));
                    return false;
                }
                None => {}
            }
            true
        });
        modal.inner && !modal.should_close()
    }
}

impl UnusedList {
    fn show_types(&mut self, ui: &mut egui::Ui, height: f32) {
        let types = &self.unused.types;
        let mut all = self.is_ticked.iter().all(|is_ticked| *is_ticked);
        if ui.checkbox(&mut all, RichText::new(counted(types.len(), "type")).strong()).changed() {
            self.is_ticked.fill(all);
        }
        list_area("types", height).show_rows(ui, ROW_HEIGHT, types.len(), |ui, in_view| {
            for index in in_view {
                ui.checkbox(&mut self.is_ticked[index], types[index].as_str());
            }
        });
    }

    fn show_files(&self, ui: &mut egui::Ui, height: f32) {
        let files = &self.unused.files;
        let megabytes = files.iter().map(|file| file.bytes).sum::<u64>() as f64 / 1e6;
        ui.strong(format!("{}, {megabytes:.1} MB", counted(files.len(), "file")))
            .on_hover_text("The editor never deletes a file");
        list_area("files", height).show_rows(ui, ROW_HEIGHT, files.len(), |ui, in_view| {
            for file in &files[in_view] {
                let path = file.path.display().to_string();
                let row = widgets::list_row(ui, false, || path.clone());
                let painted = widgets::row_text(ui, row.rect, 0.0, &path);
                if let Some(name) = &file.of_type {
                    widgets::row_text(ui, row.rect, painted.width() + 8.0, RichText::new(format!("of {name}")).weak());
                }
            }
        });
    }
}

fn list_area(name: &str, height: f32) -> egui::ScrollArea {
    egui::ScrollArea::vertical().id_salt(name).auto_shrink(false).max_height(height).min_scrolled_height(height)
}
