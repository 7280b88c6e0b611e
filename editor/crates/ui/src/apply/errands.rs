//! Importing from, exporting to and comparing with a file that the designer chooses.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use editor_edit::commands::land::heightmap;
use editor_edit::commands::{Command, LandEdit};
use editor_exchange::export::Export;
use editor_versioning::compare::{Unreadable, Version};
use eframe::egui;
use engine_base::progress::{self, Cancelled};
use engine_level::prelude::*;
use engine_level::store;
use engine_map::ZoneId;

use crate::Editor;
use crate::files::{Chooser, Dialog, Purpose};
use crate::notices::Tone;
use crate::task::Task;

/// What a file is being chosen for.
#[derive(Clone, Debug)]
pub enum Errand {
    /// With `prefers_recorded_range`, `range` is only for an image that records none.
    ImportHeightmap {
        zones: Vec<ZoneId>,
        range: [f64; 2],
        prefers_recorded_range: bool,
    },
    Export(Export),
    Compare,
}

impl Editor {
    pub(super) fn choose_file_for(&mut self, ctx: &egui::Context, errand: Errand) {
        let name = PathBuf::from(self.document.file_name());
        let stem = name.file_stem().unwrap_or_default().display();
        let (purpose, name) = match errand {
            Errand::ImportHeightmap { .. } => (Purpose::Heightmap, String::new()),
            Errand::Compare => (Purpose::Compare, String::new()),
            Errand::Export(_) if self.exporting.is_some() => {
                return self.notices.add(Tone::Warning, "The last export has not finished");
            }
            Errand::Export(Export::OldFormat) => (Purpose::SaveOldFormat, format!("{stem}-2008.map")),
            Errand::Export(Export::Heightmap { .. }) => (Purpose::SaveHeightmap, format!("{stem}-heights.png")),
            Errand::Export(Export::Glb(_)) => (Purpose::SaveGlb, format!("{stem}.glb")),
            Errand::Export(Export::Picture { .. }) => (Purpose::SavePicture, format!("{stem}-top.png")),
        };
        let own = Some(self.document.level().assets.root()).filter(|_| !self.document.is_built_in());
        let chooser =
            Chooser::start(ctx, purpose, self.errand_folder.as_deref().or(own), &name, self.settings.own_file_chooser);
        self.dialog = Some(Dialog::ChoosingFor(chooser, errand));
    }

    pub(crate) fn run_errand(&mut self, ctx: &egui::Context, errand: Errand, file: PathBuf) {
        self.errand_folder = file.parent().map(Path::to_owned);
        let (level, own) = (self.document.level().clone(), self.document.file().map(Path::to_owned));
        match errand {
            Errand::ImportHeightmap { zones, range, prefers_recorded_range } => self.run_job(
                "Reading the heightmap",
                move || heightmap::read(&file),
                move |editor, read| match read {
                    Ok(heightmap) => {
                        let range = heightmap.range.filter(|_| prefers_recorded_range).unwrap_or(range);
                        editor.edit(Command::Land(LandEdit::Import { zones, image: Arc::new(heightmap.image), range }))
                    }
                    Err(error) => editor.dialog = Some(Dialog::failure("The heightmap was not imported", error)),
                },
            ),
            Errand::Compare => {
                self.compare_with(file.file_name().unwrap_or_default().display().to_string(), move || {
                    let other = store::open_like(&file, None, Some(&level.map))?;
                    let version = Version { project: level.project.source.clone(), ..Version::of(&other) };
                    Ok(version.with_images_read(|path| Some(other.assets.lim_tex(path).map_err(Unreadable::because))))
                })
            }
            Errand::Export(export) => {
                self.exporting = Some(Task::start(ctx, move || {
                    let exported = export.prepare(&level, own.as_deref(), &file)?;
                    progress::go_on()?;
                    exported.write().map(|()| (file, exported.losses))
                }));
            }
        }
    }

    pub(crate) fn finish_export(&mut self) {
        // Its answer waits for any other question.
        match self.dialog.is_none().then(|| Task::take(&mut self.exporting)).flatten() {
            None => {}
            Some(Ok((file, losses))) if losses.is_empty() => {
                self.notices.add(Tone::Info, format!("Exported {}", file.display()))
            }
            Some(Ok((file, losses))) => {
                let message = format!("{}\n\nIt could not carry over:\n• {}", file.display(), losses.join("\n• "));
                self.dialog = Some(Dialog::Message { title: "Exported", message });
            }
            Some(Err(error)) if error.is::<Cancelled>() => self.notices.add(Tone::Info, "The export was cancelled"),
            Some(Err(error)) => self.dialog = Some(Dialog::failure("Nothing was exported", error)),
        }
    }
}
