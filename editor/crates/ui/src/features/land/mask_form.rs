//! The zones and the ground texture that a mask is imported to as paint.

use std::path::Path;

use anyhow::Result;
use editor_edit::commands::land::Field;
use editor_edit::commands::{Command, LandEdit};
use editor_exchange::heightmap::{self, HeightmapError};
use eframe::egui;
use engine_level::Level;
use engine_map::ZoneId;
use glam::UVec2;

use super::form::Form;
use super::image_form::{ImageForm, PREVIEW_SIDE, Preview, ZoneList, choose_image};
use crate::file_chooser::Purpose;
use crate::widgets;
use crate::workbench::{Request, Workbench};

pub fn import(workbench: &mut Workbench) {
    choose_image::<MaskForm>(workbench);
}

struct MaskForm {
    mask: Field,
    preview: Preview,
    zones: ZoneList,
    texture: String,
}

impl ImageForm for MaskForm {
    const PURPOSE: Purpose = Purpose::Mask;
    const JOB: &str = "Reading the mask";
    const FAILURE: &str = "The mask was not imported";

    fn read(level: &Level, current: ZoneId, file: &Path, size: Option<UVec2>) -> Result<Self, HeightmapError> {
        let mask = heightmap::read_mask(file, size)?;
        // Terrain tools name a mask after what it is for.
        let stem = file.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
        let names = || level.project.ground.textures.iter().map(|texture| &texture.name);
        let likeliest = names().filter(|name| stem.contains(&name.to_lowercase())).max_by_key(|name| name.len());
        Ok(Self {
            preview: Preview::new(heightmap::mask_preview(&mask, PREVIEW_SIDE), file, mask.size()),
            mask,
            zones: ZoneList::new(level, current),
            texture: likeliest.or(names().next()).cloned().unwrap_or_default(),
        })
    }
}

impl Form for MaskForm {
    fn title_and_verb(&self) -> (&'static str, &'static str) {
        ("Import a mask as paint", "Import")
    }

    fn show_fields(&mut self, ui: &mut egui::Ui, level: &Level) {
        self.preview.show(ui);
        self.zones.show(ui, level);
        widgets::labelled(ui, "Texture", |ui| {
            egui::ComboBox::from_id_salt("texture of the mask").selected_text(&self.texture).show_ui(ui, |ui| {
                for texture in &level.project.ground.textures {
                    ui.selectable_value(&mut self.texture, texture.name.clone(), &texture.name);
                }
            });
        });
        ui.weak("White paints it fully, and black takes it away.");
    }

    fn request(&self, level: &Level) -> Result<Request> {
        let zones = self.zones.zones(level)?;
        let texture = level.project.ground.texture_named(&self.texture)?;
        Ok(Command::Land(LandEdit::ImportPaint { zones, texture, mask: self.mask.clone() }).into())
    }
}
