//! The zones and the heights that a heightmap is imported to, or exported from.

use std::path::Path;

use anyhow::Result;
use editor_edit::commands::land::heightmap::{check_range, usual_range};
use editor_edit::commands::{Command, LandEdit};
use editor_exchange::heightmap::{self, Format, Heightmap, HeightmapError};
use eframe::egui;
use engine_level::Level;
use engine_map::ZoneId;
use glam::UVec2;

use super::form::{Form, FormPopup};
use super::image_form::{ImageForm, PREVIEW_SIDE, Preview, ZoneList, choose_image};
use crate::features::export;
use crate::file_chooser::Purpose;
use crate::widgets;
use crate::workbench::{Request, Workbench};

pub fn import(workbench: &mut Workbench) {
    choose_image::<ImportForm>(workbench);
}

pub fn export(workbench: &mut Workbench) {
    workbench.in_current_zone(|workbench, current| {
        let extent = Extent::new(workbench.document().level(), current, None);
        workbench.open_popup(FormPopup::new(ExportForm { extent, format: Format::Png }));
    });
}

/// What a heightmap covers: some zones, and the heights of black and of white.
struct Extent {
    zones: ZoneList,
    range: [f64; 2],
    /// Whether the range was typed or read from the file. Otherwise it follows the zones.
    is_range_given: bool,
}

impl Extent {
    fn new(level: &Level, current: ZoneId, range: Option<[f64; 2]>) -> Self {
        Self {
            zones: ZoneList::new(level, current),
            range: range.unwrap_or_else(|| usual_range(level, &[current])),
            is_range_given: range.is_some(),
        }
    }

    fn show(&mut self, ui: &mut egui::Ui, level: &Level) {
        if let Some(zones) = self.zones.show(ui, level)
            && !self.is_range_given
        {
            self.range = usual_range(level, &zones);
        }
        let before = self.range;
        widgets::pair(ui, "Heights", ["black", "white"], &mut self.range, |field| field.speed(0.2));
        self.is_range_given |= self.range != before;
    }

    fn checked(&self, level: &Level) -> Result<(Vec<ZoneId>, [f64; 2])> {
        check_range(self.range)?;
        Ok((self.zones.zones(level)?, self.range))
    }
}

struct ImportForm {
    heightmap: Heightmap,
    preview: Preview,
    extent: Extent,
}

impl ImageForm for ImportForm {
    const PURPOSE: Purpose = Purpose::Heightmap;
    const JOB: &str = "Reading the heightmap";
    const FAILURE: &str = "The heightmap was not imported";

    fn read(level: &Level, current: ZoneId, file: &Path, size: Option<UVec2>) -> Result<Self, HeightmapError> {
        let heightmap = heightmap::read(file, size)?;
        let picture = heightmap::shaded_preview(&heightmap.shares, PREVIEW_SIDE);
        Ok(Self {
            preview: Preview::new(picture, file, heightmap.shares.size()),
            extent: Extent::new(level, current, heightmap.range),
            heightmap,
        })
    }
}

impl Form for ImportForm {
    fn title_and_verb(&self) -> (&'static str, &'static str) {
        ("Import a heightmap", "Import")
    }

    fn show_fields(&mut self, ui: &mut egui::Ui, level: &Level) {
        self.preview.show(ui);
        self.extent.show(ui, level);
        if self.heightmap.range == Some(self.extent.range) {
            ui.weak("These heights are the file's own.");
        }
        if self.heightmap.is_smoothed {
            ui.weak("Its coarse steps have been smoothed into slopes. Cliffs are kept.");
        }
    }

    fn request(&self, level: &Level) -> Result<Request> {
        let (zones, range) = self.extent.checked(level)?;
        Ok(Command::Land(LandEdit::Import { zones, image: self.heightmap.shares.clone(), range }).into())
    }
}

struct ExportForm {
    extent: Extent,
    format: Format,
}

impl Form for ExportForm {
    fn title_and_verb(&self) -> (&'static str, &'static str) {
        ("Export a heightmap", "Choose the file…")
    }

    fn show_fields(&mut self, ui: &mut egui::Ui, level: &Level) {
        self.extent.show(ui, level);
        widgets::labelled(ui, "Format", |ui| {
            ui.horizontal_wrapped(|ui| {
                for format in Format::ALL {
                    ui.selectable_value(&mut self.format, format, format.label());
                }
            });
        });
    }

    fn request(&self, level: &Level) -> Result<Request> {
        let (zones, range) = self.extent.checked(level)?;
        let format = self.format;
        Ok(Request::run(move |workbench| export::choose_heightmap_file(workbench, zones, range, format)))
    }
}
