//! Thumbnails of model files, made on a thread of their own and kept on disk.
//!
//! A panel asks for the [`Subject`]s that it has in view, each frame, and only those are made. The `painter` thread
//! loads each model by itself and lets it go again, so scrolling through thousands costs neither frames nor memory. The
//! `cache` then spares it even the loading.

mod cache;
mod painter;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use eframe::egui;
use engine_map::project::{ModelSettings, ObjectType};
use engine_map::{Declaration, MeshKind};

use painter::{Job, Outcome, Painter};

pub use cache::Facts;
pub use painter::portrait_camera;

/// Past this many pictures, those that are out of sight are dropped.
const MOST_KEPT: usize = 600;

/// All that decides what a thumbnail shows.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Subject {
    root: PathBuf,
    /// The model's path from there.
    model: String,
    settings: ModelSettings,
    /// For an animated type, the name of the clip that it is posed in. It is empty for the usual one.
    clip: Option<String>,
    /// For a large picture beside a person, the bits of the scale that the model is drawn at.
    scale_beside_figure: Option<u64>,
    /// Whether it is one of a project's types, and so worth keeping on disk.
    is_lasting: bool,
}

impl Subject {
    /// A model of a project, with the settings of its type.
    pub fn of_type(root: &Path, model: &Declaration, listed: Option<&ObjectType>) -> Self {
        let settings = listed.map(|listed| listed.model_settings.clone()).unwrap_or_default();
        let clip = || listed.and_then(|listed| listed.clip.clone()).unwrap_or_default();
        Self {
            root: root.to_owned(),
            model: model.path.clone(),
            settings: ModelSettings { source: None, pace_clips: Default::default(), ..settings },
            clip: (model.kind == MeshKind::Animated).then(clip),
            scale_beside_figure: None,
            is_lasting: true,
        }
    }

    /// A file that has yet to become a type, or to update one. `root` is that of the project that it may be in.
    pub fn of_file(root: &Path, file: &Path, future: &ObjectType) -> Self {
        let folder = if file.starts_with(root) { root } else { file.parent().unwrap_or(file) };
        let model = file.strip_prefix(folder).unwrap_or(file).to_string_lossy().into_owned();
        let mut subject = Self { model, is_lasting: false, ..Self::of_type(folder, &future.declaration, Some(future)) };
        for path in subject.settings.textures.values_mut().chain(&mut subject.settings.clip_files) {
            *path = root.join(&*path).to_string_lossy().into_owned();
        }
        subject
    }

    pub fn beside_figure(self, scale: f64) -> Self {
        Self { scale_beside_figure: Some(scale.to_bits()), ..self }
    }
}

/// A finished thumbnail.
#[derive(Clone)]
pub struct Portrait {
    texture: egui::TextureHandle,
    pub facts: Facts,
}

impl Portrait {
    pub fn paint(&self, painter: &egui::Painter, rect: egui::Rect) {
        let whole = egui::Rect::from_min_max(egui::Pos2::ZERO, egui::pos2(1.0, 1.0));
        painter.image(self.texture.id(), rect, whole, egui::Color32::WHITE);
    }
}

struct Entry {
    /// The picture, or why the model cannot be read.
    portrait: Result<Portrait, String>,
    /// The epoch in which it was last compared with its files.
    checked: u64,
    /// The pass in which it was last asked for.
    asked: u64,
}

pub struct Portraits {
    ctx: egui::Context,
    painter: Painter,
    entries: HashMap<Subject, Entry>,
    pass: u64,
    /// It goes up whenever files may have changed.
    epoch: u64,
    asset_generation: u64,
    had_focus: bool,
}

impl Portraits {
    /// With no `data_folder`, nothing is kept on disk.
    pub fn new(ctx: &egui::Context, data_folder: Option<&Path>) -> Self {
        let painter = Painter::start(ctx.clone(), data_folder.map(|folder| folder.join("thumbnails")));
        Self {
            ctx: ctx.clone(),
            painter,
            entries: HashMap::new(),
            pass: 0,
            epoch: 0,
            asset_generation: 0,
            had_focus: true,
        }
    }

    /// Has the pictures compared with their files again if the level's assets have changed.
    pub fn follow_assets(&mut self, generation: u64) {
        self.epoch += u64::from(std::mem::replace(&mut self.asset_generation, generation) != generation);
    }

    /// A subject's thumbnail, or why there is none. `None` until it is known.
    pub fn get(&mut self, subject: &Subject) -> Option<Result<Portrait, String>> {
        if self.pass != self.ctx.cumulative_pass_nr() {
            self.start_pass();
        }
        let entry = self.entries.get_mut(subject);
        if entry.as_ref().is_none_or(|entry| entry.checked != self.epoch) {
            let known = entry.as_ref().and_then(|entry| Some(entry.portrait.as_ref().ok()?.facts.clone()));
            self.painter.ask(Job { subject: subject.clone(), known, epoch: self.epoch });
        }
        let entry = entry?;
        entry.asked = self.pass;
        Some(entry.portrait.clone())
    }

    pub fn is_busy(&self) -> bool {
        self.painter.is_busy()
    }

    fn start_pass(&mut self) {
        let last_pass = std::mem::replace(&mut self.pass, self.ctx.cumulative_pass_nr());
        // An artist's changes are made while another window is in front.
        let has_focus = self.ctx.input(|input| input.focused);
        self.epoch += u64::from(has_focus && !self.had_focus);
        self.had_focus = has_focus;
        if self.entries.len() > MOST_KEPT {
            self.entries.retain(|_, entry| entry.asked == last_pass);
        }
        for (job, outcome) in self.painter.restart_queue() {
            let portrait = match outcome {
                Outcome::Unchanged => {
                    self.entries.entry(job.subject).and_modify(|entry| entry.checked = job.epoch);
                    continue;
                }
                Outcome::Failed(cause) => Err(cause),
                Outcome::Painted(image, facts) => {
                    let size = [image.width(), image.height()].map(|side| side as usize);
                    let image = egui::ColorImage::from_rgba_premultiplied(size, &image);
                    Ok(Portrait {
                        texture: self.ctx.load_texture("portrait", image, egui::TextureOptions::LINEAR),
                        facts,
                    })
                }
            };
            self.entries.insert(job.subject, Entry { portrait, checked: job.epoch, asked: self.pass });
        }
    }
}
