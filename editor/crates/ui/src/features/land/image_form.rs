//! What the forms for heightmaps and masks share: reading the file, its preview, and the zones that it covers.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use editor_edit::commands::zones_of_location;
use editor_exchange::heightmap::HeightmapError;
use eframe::egui;
use engine_level::Level;
use engine_map::ZoneId;
use glam::{DVec2, UVec2};
use image::RgbImage;

use super::form::{Form, FormPopup};
use crate::file_chooser::Purpose;
use crate::widgets;
use crate::workbench::{Request, Workbench};

/// The longest side of a preview, in pixels.
pub const PREVIEW_SIDE: u32 = 384;
/// The longest side of a preview in the form, in points.
const SHOWN_SIDE: f32 = 220.0;

/// A form that is opened once its image has been read, away from the window's thread.
pub trait ImageForm: Form + Send + Sized + 'static {
    const PURPOSE: Purpose;
    const JOB: &str;
    const FAILURE: &str;

    /// `size` is the width and height of a RAW file that is not square.
    fn read(level: &Level, current: ZoneId, file: &Path, size: Option<UVec2>) -> Result<Self, HeightmapError>;
}

/// Asks for an image, and opens a form on it for the current zone.
pub fn choose_image<F: ImageForm>(workbench: &mut Workbench) {
    workbench.in_current_zone(|workbench, current| {
        workbench.choose_file(F::PURPOSE, "", move |workbench, file| read::<F>(workbench, current, file, None));
    });
}

fn read<F: ImageForm>(workbench: &mut Workbench, current: ZoneId, file: PathBuf, size: Option<UVec2>) {
    let level = workbench.document().level().clone();
    let work = move || (F::read(&level, current, &file, size), file);
    workbench.run_job(F::JOB, work, move |workbench, (form, file)| match form {
        Ok(form) => workbench.open_popup(FormPopup::new(form)),
        Err(error) => match error.unsized_pixels() {
            Some(pixels) => {
                let form = SizeForm { current, file, pixels, size: squarest(pixels), read: read::<F> };
                workbench.open_popup(FormPopup::new(form));
            }
            None => workbench.alert(F::FAILURE, error),
        },
    });
}

/// Of the sizes that have so many pixels, the nearest to a square.
fn squarest(pixels: u64) -> [f64; 2] {
    let height = (1..=pixels.isqrt()).rfind(|height| pixels.is_multiple_of(*height)).unwrap_or(1);
    [(pixels / height) as f64, height as f64]
}

/// Asks for the size of a RAW file that is not square.
struct SizeForm {
    current: ZoneId,
    file: PathBuf,
    pixels: u64,
    size: [f64; 2],
    read: fn(&mut Workbench, ZoneId, PathBuf, Option<UVec2>),
}

impl Form for SizeForm {
    fn title_and_verb(&self) -> (&'static str, &'static str) {
        ("The size of a RAW file", "Read")
    }

    fn show_fields(&mut self, ui: &mut egui::Ui, _: &Level) {
        let name = self.file.file_name().unwrap_or_default().display();
        ui.label(format!(
            "The {} pixels of {name} make no square. Unless it is cut short, give its size.",
            self.pixels
        ));
        widgets::pair(ui, "Pixels", ["wide", "high"], &mut self.size, |field| field.max_decimals(0));
    }

    fn request(&self, _: &Level) -> Result<Request> {
        let Self { current, pixels, read, .. } = *self;
        let size = DVec2::from(self.size).round().as_uvec2();
        let given = size.as_u64vec2().element_product();
        ensure!(given == pixels, "That makes {given} pixels, and the file has {pixels}");
        let file = self.file.clone();
        Ok(Request::run(move |workbench| read(workbench, current, file, Some(size))))
    }
}

/// A small picture of a file, over its name and its size.
pub struct Preview {
    picture: RgbImage,
    caption: String,
    texture: Option<egui::TextureHandle>,
}

impl Preview {
    pub fn new(picture: RgbImage, file: &Path, size: UVec2) -> Self {
        let caption = format!("{}, {} x {} pixels", file.file_name().unwrap_or_default().display(), size.x, size.y);
        Self { picture, caption, texture: None }
    }

    pub fn show(&mut self, ui: &mut egui::Ui) {
        let texture = self.texture.get_or_insert_with(|| {
            let size = [self.picture.width() as usize, self.picture.height() as usize];
            ui.ctx().load_texture("preview", egui::ColorImage::from_rgb(size, &self.picture), Default::default())
        });
        let size = texture.size_vec2() * SHOWN_SIDE / PREVIEW_SIDE as f32;
        ui.vertical_centered(|ui| {
            ui.add(egui::Image::new((texture.id(), size)).alt_text("Preview"));
            ui.weak(&self.caption);
        });
    }
}

/// The zones that an image covers.
pub struct ZoneList {
    current: ZoneId,
    /// Their numbers, as typed.
    numbers: String,
}

impl ZoneList {
    pub fn new(level: &Level, current: ZoneId) -> Self {
        Self { current, numbers: numbers_of(level, &[current]) }
    }

    /// Gives the zones, if a button has just chosen them.
    pub fn show(&mut self, ui: &mut egui::Ui, level: &Level) -> Option<Vec<ZoneId>> {
        widgets::labelled(ui, "Zones", |ui| widgets::wide_field(ui, &mut self.numbers, "Their numbers"));
        let chosen = widgets::labelled(ui, "", |ui| {
            let own = ui.button("This zone").clicked().then(|| vec![self.current]);
            ui.button("Its whole location").clicked().then(|| zones_of_location(&level.map, self.current)).or(own)
        });
        ui.weak("The image covers the rectangle around these zones, with +Z at its top.");
        chosen.inspect(|zones| self.numbers = numbers_of(level, zones))
    }

    pub fn zones(&self, level: &Level) -> Result<Vec<ZoneId>> {
        let mut zones = Vec::new();
        for word in self.numbers.split([',', ';', ' ']).filter(|word| !word.is_empty()) {
            let zone = word.parse().ok().and_then(|number| level.map.zone_numbered(number));
            zones.push(zone.with_context(|| format!("There is no zone {word}"))?.id());
        }
        ensure!(!zones.is_empty(), "Give the number of at least one zone");
        Ok(zones)
    }
}

fn numbers_of(level: &Level, zones: &[ZoneId]) -> String {
    let numbers = zones.iter().filter_map(|zone| Some(level.map.zone(*zone)?.number()?.to_string()));
    numbers.collect::<Vec<_>>().join(", ")
}
