//! The form that edits one type's entry in `project.toml`, as one step of the history.

mod look_fields;
mod merge;
mod model_fields;
mod property_row;

use std::sync::Arc;

use editor_edit::commands::{Command, TypeEdit};
use editor_session::document::Document;
use eframe::egui::{self, TextEdit};
use engine_assets::{AssetError, LoadMode, Model};
use engine_map::project::{Collision, ModelSettings, ObjectType, Project, PropertyKind, PropertySpec, TypeLook};
use engine_map::syntax::number::{self, DecimalMark};
use engine_map::syntax::scanner::is_signal_name;
use engine_map::{Declaration, MeshKind, Name};
use engine_runtime::prelude::*;

use super::fit_fields::split_tags;
use super::model_chooser;
use crate::file_chooser::Purpose;
use crate::formula::Formula;
use crate::widgets;
use crate::workbench::{Popup, Request, Requests, Workbench};
use merge::with_changes;
use property_row::PropertyRow;

/// The most room that the fields take before they scroll, in points.
const MOST_HEIGHT: f32 = 720.0;

/// Why the form cannot be applied.
#[derive(Debug, thiserror::Error)]
enum FormError {
    #[error("{what} must be a number, not `{text}`")]
    NotANumber { what: String, text: String },
    #[error("An event or an action must be one plain word, not `{0}`")]
    NotAWord(String),
    #[error("Each property needs a name")]
    UnnamedProperty,
    #[error("The default of {name} {rule}")]
    BadDefault { name: String, rule: String },
    #[error("Somebody else has changed the {field} meanwhile. Open the form again to see that")]
    ChangedMeanwhile { field: &'static str },
}

/// The form's fields are text until it is applied, so that half-typed values do no harm.
#[derive(PartialEq)]
pub struct TypeForm {
    old: ObjectType,
    name: String,
    former_names: String,
    model: String,
    is_animated: bool,
    category: String,
    tags: String,
    model_settings: ModelSettings,
    look: TypeLook,
    collision: Collision,
    behaviour: String,
    events: String,
    actions: String,
    scale: String,
    clip: String,
    properties: Vec<PropertyRow>,
    error: String,
}

impl TypeForm {
    pub fn new(old: ObjectType) -> Self {
        Self {
            name: old.declaration.name.to_string(),
            former_names: old.former_names.iter().map(Name::as_str).collect::<Vec<_>>().join("; "),
            model: old.declaration.path.clone(),
            is_animated: old.declaration.kind == MeshKind::Animated,
            category: old.category.clone().unwrap_or_default(),
            tags: old.tags.join(", "),
            model_settings: old.model_settings.clone(),
            look: old.look.clone(),
            collision: old.collision,
            behaviour: old.behaviour.clone().unwrap_or_default(),
            events: old.events.join(", "),
            actions: old.actions.join(", "),
            scale: number_text(old.scale),
            clip: old.clip.clone().unwrap_or_default(),
            properties: old.properties.iter().map(PropertyRow::new).collect(),
            error: String::new(),
            old,
        }
    }

    /// Whether anything has been typed or chosen that the type does not have.
    fn has_changes(&self) -> bool {
        *self != Self { error: self.error.clone(), ..Self::new(self.old.clone()) }
    }
}

impl Popup for TypeForm {
    fn allows_closing(&mut self) -> bool {
        if self.has_changes() {
            self.error = "These changes would be lost. Apply or cancel them first".to_owned();
        }
        !self.has_changes()
    }

    fn show(&mut self, ctx: &egui::Context, workbench: &Workbench, requests: &mut Requests) -> bool {
        let document = workbench.document();
        let mut was_busy = false;
        let modal = widgets::modal(ctx, "type form").show(ctx, |ui| {
            ui.set_width(660.0);
            ui.heading(format!("The type {}", self.old.declaration.name));
            // Its height is fixed, so that no field moves when the model has loaded or a row is added.
            let height = (ui.content_rect().height() - 160.0).min(MOST_HEIGHT);
            egui::ScrollArea::vertical().auto_shrink(false).min_scrolled_height(height).max_height(height).show(
                ui,
                |ui| {
                    let fields = egui::Grid::new("fields")
                        .num_columns(2)
                        .show(ui, |ui| self.show_fields(ui, document, requests));
                    ui.separator();
                    look_fields::show_lights(ui, &mut self.look, fields.inner.as_deref());
                    ui.separator();
                    self.show_properties(ui);
                },
            );
            widgets::error_label(ui, &self.error);
            was_busy = widgets::was_busy(ctx);
            let entered =
                ui.input(|input| input.key_pressed(egui::Key::Enter)) && ui.memory(|memory| memory.focused().is_none());
            widgets::dialog_buttons(ui, &["Apply", "Cancel"]).or((entered && was_busy).then_some(0))
        });
        match modal.inner {
            Some(0) => {
                match self.command(&document.level().project) {
                    Ok(command) => requests.run(|workbench| apply(workbench, command)),
                    Err(error) => self.error = error.to_string(),
                }
                true
            }
            Some(_) => false,
            None => was_busy || !ctx.input(|input| input.key_pressed(egui::Key::Escape)) || !self.allows_closing(),
        }
    }
}

/// Makes the form's edit. The form stays open to show a refusal.
fn apply(workbench: &mut Workbench, command: Command) {
    workbench.try_edit(command, |workbench, outcome| match (outcome, workbench.popup_mut::<TypeForm>()) {
        (Ok(_), _) => {
            workbench.popup = None;
            // The ghost may be of a name or a model that the type no longer has.
            workbench.toolbox.activate_default();
        }
        (Err(refusal), Some(form)) => form.error = refusal.to_string(),
        (Err(refusal), None) => workbench.report_refusal(&refusal),
    });
}

fn choose_model(workbench: &mut Workbench) {
    model_chooser::choose(workbench, Purpose::Model, None, "", |workbench, file| {
        if let Some(brought) = model_chooser::bring(workbench, &file)
            && let Some(form) = workbench.popup_mut::<TypeForm>()
        {
            form.model = brought.path;
            form.is_animated = brought.kind == MeshKind::Animated;
        }
    });
}

impl TypeForm {
    /// Gives the model as the form has it, if that has loaded.
    fn show_fields(&mut self, ui: &mut egui::Ui, document: &Document, requests: &mut Requests) -> Option<Arc<Model>> {
        let level = document.level();
        let row = |ui: &mut egui::Ui, label: &str, text: &mut String, hint: &str| {
            ui.label(label);
            field(ui, text, &format!("Type's {}", label.to_lowercase()), hint, 380.0);
            ui.end_row();
        };
        row(ui, "Name", &mut self.name, "");
        if !self.old.former_names.is_empty() {
            row(ui, "Former names", &mut self.former_names, "none, so no map may use one any more");
        }
        ui.label("Code");
        ui.weak(format!("{}, which never changes", self.old.code.unwrap_or(level.project.next_code())));
        ui.end_row();
        ui.label("Model");
        ui.horizontal(|ui| {
            field(ui, &mut self.model, "Type's model", "", 380.0);
            if ui.button("Choose…").clicked() {
                requests.push(Request::immediate(choose_model));
            }
        });
        ui.end_row();
        ui.label("");
        let settings = &self.model_settings;
        let loaded = level.assets.ask_fitted_model(
            self.model.trim(),
            &settings.fit,
            &settings.additions(),
            LoadMode::Background,
        );
        self.show_model_size(ui, loaded.as_ref());
        ui.end_row();
        let model = loaded.and_then(Result::ok);
        model_fields::show(ui, &mut self.model_settings, model.as_deref());
        row(ui, "Scale", &mut self.scale, "of new objects, such as 0.01 for a model in centimetres");
        row(ui, "Category", &mut self.category, "its folder in the palette, such as Dungeon/Walls");
        row(ui, "Tags", &mut self.tags, "words to find it by, with commas between them");
        ui.label("Collision");
        ui.horizontal(|ui| {
            for collision in Collision::ALL {
                ui.radio_value(&mut self.collision, collision, collision.word());
            }
        });
        ui.end_row();
        ui.label("Behaviour");
        ui.horizontal(|ui| {
            field(ui, &mut self.behaviour, "Type's behaviour", "what a game makes it do", 200.0);
            widgets::menu(ui, "Stock…", |ui| {
                for name in engine_runtime::STOCK_BEHAVIOURS {
                    if ui.button(*name).clicked() {
                        self.behaviour = (*name).to_owned();
                    }
                }
            });
        });
        ui.end_row();
        row(ui, "Events", &mut self.events, "that the game's behaviour fires, such as: rung, cracked");
        row(ui, "Actions", &mut self.actions, "that wires can ask of the game's behaviour, such as: ring");
        ui.label("Animation");
        ui.horizontal(|ui| {
            ui.checkbox(&mut self.is_animated, "Animated");
            ui.add_enabled_ui(self.is_animated, |ui| {
                field(ui, &mut self.clip, "Type's clip", "the clip, if not the first", 200.0);
                ui.menu_button("Clips…", |ui| {
                    egui::ScrollArea::vertical().max_height(300.0).show(ui, |ui| {
                        for clip in model.iter().flat_map(|model| model.rig.clips.iter()) {
                            if ui.button(&clip.name).clicked() {
                                self.clip.clone_from(&clip.name);
                            }
                        }
                    });
                });
            });
        });
        ui.end_row();
        if let Some(model) = model.as_ref().filter(|model| self.is_animated && model.rig.clips.len() > 1) {
            ui.label("As a character").on_hover_text("The clips that it plays as a patrol, or as the player");
            ui.horizontal(|ui| model_fields::show_pace_clips(ui, &mut self.model_settings, model));
            ui.end_row();
        }
        look_fields::show_surface(ui, &mut self.look);
        model
    }

    /// Says how large the model is at the typed scale, or why it cannot be loaded.
    fn show_model_size(&self, ui: &mut egui::Ui, loaded: Option<&Result<Arc<Model>, AssetError>>) {
        match loaded {
            Some(Ok(model)) => {
                let scale = optional_number("", &self.scale).ok().flatten().unwrap_or(1.0);
                let size = (model.bounds().max - model.bounds().min) * scale;
                ui.weak(format!(
                    "{:.2} wide, {:.2} high and {:.2} deep at this scale, in {} triangles",
                    size.x,
                    size.y,
                    size.z,
                    model.triangle_count()
                ))
            }
            Some(Err(error)) => ui.add(
                egui::Label::new(
                    egui::RichText::new(widgets::prose(&error.to_string())).color(ui.visuals().warn_fg_color),
                )
                .truncate(),
            ),
            None => ui.spinner(),
        };
    }

    fn show_properties(&mut self, ui: &mut egui::Ui) {
        ui.horizontal(|ui| {
            ui.strong("Properties");
            if ui.button("Add a property").clicked() {
                self.properties.push(PropertyRow::new(&PropertySpec::new(String::new(), PropertyKind::ALL[0].clone())));
            }
        });
        let mut number = 0;
        self.properties.retain_mut(|row| {
            number += 1;
            let which = format!("property {number}");
            let stays = ui.horizontal(|ui| row.show(ui, &which)).inner;
            if let Some(former_names) = &mut row.former_names {
                ui.horizontal(|ui| {
                    ui.weak("Former names");
                    field(ui, former_names, &format!("Former names of {which}"), "none", 200.0);
                });
            }
            stays
        });
    }

    fn command(&self, project: &Project) -> Result<Command, FormError> {
        let optional = |text: &str| Some(text.trim().to_owned()).filter(|text| !text.is_empty());
        let kind = if self.is_animated { MeshKind::Animated } else { MeshKind::Static };
        let mut new = self.old.clone();
        new.declaration = Declaration { kind, name: Name::new(self.name.trim()), path: self.model.trim().to_owned() };
        new.former_names = split_names(&self.former_names).map(Name::new).collect();
        new.category = optional(&self.category);
        new.behaviour = optional(&self.behaviour);
        new.events = signal_names(&self.events)?;
        new.actions = signal_names(&self.actions)?;
        new.clip = optional(&self.clip);
        new.collision = self.collision;
        new.look = self.look.clone();
        new.tags = split_tags(&self.tags);
        new.model_settings = self.model_settings.clone();
        if new.declaration.path != self.old.declaration.path {
            // Importing the old model's kit again must not take this one away.
            new.model_settings.source = None;
        }
        new.scale = optional_number("The scale", &self.scale)?;
        new.properties = self.properties.iter().map(PropertyRow::spec).collect::<Result<_, _>>()?;
        // Somebody else's change to the type may have been taken in since the form was opened.
        let current = project.object_type(&self.old.declaration.name).unwrap_or(&self.old);
        let to = Box::new(with_changes(current.clone(), &self.old, new)?);
        Ok(Command::Types(TypeEdit::Change { from: current.declaration.clone(), to }))
    }
}

fn field(ui: &mut egui::Ui, text: &mut String, name: &str, hint: &str, width: f32) {
    let edit =
        TextEdit::singleline(text).hint_text(egui::RichText::new(hint).italics()).align(egui::Align2::LEFT_CENTER);
    ui.add_sized([width, ui.spacing().interact_size.y], edit).accessible_name(name);
}

fn split_names(text: &str) -> impl Iterator<Item = &str> {
    text.split([';', ' ']).filter(|name| !name.is_empty())
}

/// Reads a list of events or actions.
fn signal_names(text: &str) -> Result<Vec<String>, FormError> {
    let names = text.split([',', ';']).map(str::trim).filter(|name| !name.is_empty()).map(str::to_owned);
    names.map(|name| if is_signal_name(&name) { Ok(name) } else { Err(FormError::NotAWord(name)) }).collect()
}

fn number_text(value: Option<f64>) -> String {
    value.map(|value| number::write(value, DecimalMark::Point)).unwrap_or_default()
}

fn optional_number(what: &str, text: &str) -> Result<Option<f64>, FormError> {
    let text = text.trim();
    if text.is_empty() {
        return Ok(None);
    }
    match Formula::parse(text) {
        Some(formula) => Ok(Some(formula.apply(0.0))),
        None => Err(FormError::NotANumber { what: what.to_owned(), text: text.to_owned() }),
    }
}
