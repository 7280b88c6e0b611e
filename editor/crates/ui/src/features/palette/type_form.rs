//! The form that edits one type's entry in `project.toml`, as one step of the history.

use editor_edit::commands::{Command, TypeEdit};
use editor_session::document::Document;
use eframe::egui::{self, ComboBox, TextEdit};
use egui_material_icons::icons;
use engine_assets::LoadMode;
use engine_map::project::{Collision, ObjectType, Project, PropertyKind, PropertySpec, PropertyValue};
use engine_map::syntax::number::{self, DecimalMark};
use engine_map::{Declaration, MeshKind, Name};
use engine_runtime::prelude::*;

use super::model_chooser;
use crate::file_chooser::Purpose;
use crate::formula::Formula;
use crate::widgets;
use crate::workspace::{Popup, Request, Requests, Workspace};

/// Its fields are text until it is accepted, so that half-typed values do no harm.
#[derive(PartialEq)]
pub struct TypeForm {
    old: ObjectType,
    name: String,
    former_names: String,
    model: String,
    is_animated: bool,
    category: String,
    collision: Collision,
    behaviour: String,
    scale: String,
    clip: String,
    properties: Vec<PropertyRow>,
    error: String,
}

#[derive(PartialEq)]
struct PropertyRow {
    name: String,
    /// The name that it had when the form was opened, unless it is new.
    old_name: Option<String>,
    /// `None` if it has none, and so needs no field for them.
    former_names: Option<String>,
    /// Only which kind it is counts.
    kind: PropertyKind,
    range: [String; 2],
    choices: String,
    default: String,
}

impl TypeForm {
    pub fn new(old: ObjectType) -> Self {
        Self {
            name: old.declaration.name.to_string(),
            former_names: old.former_names.iter().map(Name::as_str).collect::<Vec<_>>().join("; "),
            model: old.declaration.path.clone(),
            is_animated: old.declaration.kind == MeshKind::Animated,
            category: old.category.clone().unwrap_or_default(),
            collision: old.collision,
            behaviour: old.behaviour.clone().unwrap_or_default(),
            scale: shown(old.scale),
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

    fn show(&mut self, ctx: &egui::Context, workspace: &Workspace, requests: &mut Requests) -> bool {
        let document = workspace.document();
        // Escape first leaves a field or a list, and only then drops the whole form.
        let was_busy = ctx.any_popup_open() || ctx.memory(|memory| memory.focused().is_some());
        let was_busy = ctx
            .data_mut(|data| std::mem::replace(data.get_temp_mut_or_default(egui::Id::unique("form busy")), was_busy));
        let modal = widgets::modal(ctx, "type form").show(ctx, |ui| {
            ui.set_width(600.0);
            ui.heading(format!("The type {}", self.old.declaration.name));
            egui::ScrollArea::vertical().max_height(ui.content_rect().height() - 190.0).show(ui, |ui| {
                egui::Grid::new("fields").num_columns(2).show(ui, |ui| self.show_fields(ui, document, requests));
                ui.separator();
                self.show_properties(ui);
            });
            widgets::error_label(ui, &self.error);
            let entered =
                ui.input(|input| input.key_pressed(egui::Key::Enter)) && ui.memory(|memory| memory.focused().is_none());
            widgets::dialog_buttons(ui, &["Apply", "Cancel"]).or((entered && was_busy).then_some(0))
        });
        match modal.inner {
            Some(0) => {
                match self.command(&document.level().project) {
                    Ok(command) => requests.run(|workspace| apply(workspace, command)),
                    Err(error) => self.error = error,
                }
                true
            }
            other => other.is_none() && (was_busy || !ctx.input(|input| input.key_pressed(egui::Key::Escape))),
        }
    }
}

/// Makes the form's edit. The form stays open to show a refusal.
fn apply(workspace: &mut Workspace, command: Command) {
    workspace.try_edit(command, |workspace, outcome| match (outcome, workspace.popup_mut::<TypeForm>()) {
        (Ok(_), _) => {
            workspace.popup = None;
            // The ghost may be of a name or a model that the type no longer has.
            workspace.toolbox.activate_default();
        }
        (Err(refusal), Some(form)) => form.error = refusal.to_string(),
        (Err(refusal), None) => workspace.report_refusal(&refusal),
    });
}

fn choose_model(workspace: &mut Workspace) {
    model_chooser::choose(workspace, Purpose::Model, None, "", |workspace, file| {
        if let Some(brought) = model_chooser::bring(workspace, &file)
            && let Some(form) = workspace.popup_mut::<TypeForm>()
        {
            form.model = brought.path;
            form.is_animated = brought.kind == MeshKind::Animated;
        }
    });
}

impl TypeForm {
    fn show_fields(&mut self, ui: &mut egui::Ui, document: &Document, requests: &mut Requests) {
        let level = document.level();
        let row = |ui: &mut egui::Ui, label: &str, text: &mut String, hint: &str| {
            ui.label(label);
            field(ui, text, (&format!("Type's {}", label.to_lowercase()), hint), 380.0);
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
            field(ui, &mut self.model, ("Type's model", ""), 380.0);
            if ui.button("Choose…").clicked() {
                requests.push(Request::immediate(choose_model));
            }
        });
        ui.end_row();
        ui.label("");
        match level.assets.ask_model(self.model.trim(), LoadMode::Background) {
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
        ui.end_row();
        row(ui, "Scale", &mut self.scale, "of new objects, such as 0.01 for a model in centimetres");
        row(ui, "Category", &mut self.category, "its heading in the palette");
        ui.label("Collision");
        ui.horizontal(|ui| Collision::ALL.map(|it| ui.radio_value(&mut self.collision, it, it.word())));
        ui.end_row();
        ui.label("Behaviour");
        ui.horizontal(|ui| {
            field(ui, &mut self.behaviour, ("Type's behaviour", "what a game makes it do"), 200.0);
            ui.menu_button("Stock…", |ui| {
                for name in engine_runtime::STOCK_BEHAVIOURS {
                    if ui.button(*name).clicked() {
                        self.behaviour = (*name).to_owned();
                    }
                }
            });
        });
        ui.end_row();
        ui.label("Animation");
        ui.horizontal(|ui| {
            ui.checkbox(&mut self.is_animated, "Animated");
            ui.add_enabled_ui(self.is_animated, |ui| {
                field(ui, &mut self.clip, ("Type's clip", "the clip, if not the first"), 200.0)
            });
        });
        ui.end_row();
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
                    field(ui, former_names, (&format!("Former names of {which}"), "none"), 200.0);
                });
            }
            stays
        });
    }

    fn command(&self, project: &Project) -> Result<Command, String> {
        let optional = |text: &str| Some(text.trim().to_owned()).filter(|text| !text.is_empty());
        let (mut new, kind) = (self.old.clone(), if self.is_animated { MeshKind::Animated } else { MeshKind::Static });
        new.declaration = Declaration { kind, name: Name::new(self.name.trim()), path: self.model.trim().to_owned() };
        new.former_names = names(&self.former_names).map(Name::new).collect();
        [new.category, new.behaviour, new.clip] =
            [&self.category, &self.behaviour, &self.clip].map(|text| optional(text));
        (new.collision, new.scale) = (self.collision, optional_number("The scale", &self.scale)?);
        new.properties = self.properties.iter().map(PropertyRow::spec).collect::<Result<_, _>>()?;
        // Somebody else's change to the type may have been taken in since the form was opened.
        let current = project.object_type(&self.old.declaration.name).unwrap_or(&self.old);
        let to = Box::new(with_changes(current.clone(), &self.old, new)?);
        Ok(Command::Types(TypeEdit::Change { from: current.declaration.clone(), to }))
    }
}

/// A type with only the fields changed in which `new` differs from `old`.
fn with_changes(mut current: ObjectType, old: &ObjectType, new: ObjectType) -> Result<ObjectType, String> {
    fn carry<T: PartialEq>(field: &str, current: &mut T, old: &T, new: T) -> Result<(), String> {
        if new != *old && *current != *old && *current != new {
            return Err(format!("Somebody else has changed the {field} meanwhile. Open the form again to see that"));
        }
        if new != *old {
            *current = new;
        }
        Ok(())
    }
    // Names are equal in any letter case, and a new spelling is a change too.
    let mut name = current.declaration.name.to_string();
    carry("name", &mut name, &old.declaration.name.to_string(), new.declaration.name.to_string())?;
    current.declaration.name = Name::new(&name);
    carry("model", &mut current.declaration.path, &old.declaration.path, new.declaration.path)?;
    carry("animation", &mut current.declaration.kind, &old.declaration.kind, new.declaration.kind)?;
    carry("former names", &mut current.former_names, &old.former_names, new.former_names)?;
    carry("category", &mut current.category, &old.category, new.category)?;
    carry("collision", &mut current.collision, &old.collision, new.collision)?;
    carry("behaviour", &mut current.behaviour, &old.behaviour, new.behaviour)?;
    carry("scale", &mut current.scale, &old.scale, new.scale)?;
    carry("clip", &mut current.clip, &old.clip, new.clip)?;
    carry("properties", &mut current.properties, &old.properties, new.properties)?;
    Ok(current)
}

impl PropertyRow {
    fn new(spec: &PropertySpec) -> Self {
        let (range, choices) = match &spec.kind {
            PropertyKind::Number { min, max } => ([shown(*min), shown(*max)], String::new()),
            PropertyKind::Choice(choices) => (Default::default(), choices.join("; ")),
            _ => Default::default(),
        };
        let default = if spec.name.is_empty() { String::new() } else { spec.default.written(DecimalMark::Point) };
        let old_name = Some(spec.name.clone()).filter(|name| !name.is_empty());
        let former_names = (!spec.former_names.is_empty()).then(|| spec.former_names.join("; "));
        Self { name: spec.name.clone(), old_name, former_names, kind: spec.kind.clone(), range, choices, default }
    }

    /// False if it is to go.
    fn show(&mut self, ui: &mut egui::Ui, which: &str) -> bool {
        field(ui, &mut self.name, (&format!("Name of {which}"), "Name"), 130.0);
        let kinds = ComboBox::from_id_salt(which).width(80.0).selected_text(self.kind.word()).show_ui(ui, |ui| {
            for kind in PropertyKind::ALL {
                if ui.selectable_label(kind.word() == self.kind.word(), kind.word()).clicked() {
                    (self.kind, self.default) = (kind, String::new());
                }
            }
        });
        kinds.response.accessible_name(format!("Kind of {which}"));
        let default = (&*format!("Default of {which}"), "default");
        let value = self.kind.read(std::slice::from_ref(&self.default));
        match self.kind {
            PropertyKind::Number { .. } => {
                field(ui, &mut self.default, default, 90.0);
                for (text, (word, end)) in self.range.iter_mut().zip([("from", "least"), ("to", "greatest")]) {
                    ui.weak(word);
                    field(ui, text, (&format!("The {end} of {which}"), "any"), 62.0);
                }
            }
            PropertyKind::Choice(_) => {
                field(ui, &mut self.default, default, 90.0);
                field(ui, &mut self.choices, (&format!("Choices of {which}"), "oak; iron; stone"), 186.0);
            }
            PropertyKind::Flag => {
                let mut flag = value == Ok(PropertyValue::Flag(true));
                ui.checkbox(&mut flag, "on by default");
                self.default = flag.to_string();
            }
            PropertyKind::Colour => {
                let mut colour = if let Ok(PropertyValue::Colour(colour)) = value { colour } else { [255; 3] };
                ui.color_edit_button_srgb(&mut colour);
                self.default = PropertyValue::Colour(colour).written(DecimalMark::Point);
            }
            _ => field(ui, &mut self.default, default, 282.0),
        }
        !widgets::icon_button(ui, icons::ICON_DELETE, &format!("Remove {which}")).clicked()
    }

    fn spec(&self) -> Result<PropertySpec, String> {
        let name = Some(self.name.trim()).filter(|name| !name.is_empty()).ok_or("Each property needs a name")?;
        let limit = |index: usize| optional_number(&format!("Each limit of {name}"), &self.range[index]);
        let kind = match &self.kind {
            PropertyKind::Number { .. } => PropertyKind::Number { min: limit(0)?, max: limit(1)? },
            PropertyKind::Choice(old) if old.join("; ") == self.choices => self.kind.clone(),
            PropertyKind::Choice(_) => {
                let mark = if self.choices.contains(';') { ';' } else { ',' };
                PropertyKind::Choice(
                    self.choices.split(mark).map(str::trim).filter(|it| !it.is_empty()).map(Into::into).collect(),
                )
            }
            other => other.clone(),
        };
        let mut spec = PropertySpec::new(self.old_name.as_deref().unwrap_or(name).to_owned(), kind);
        spec.former_names = self.former_names.iter().flat_map(|text| names(text)).map(str::to_owned).collect();
        spec.rename(name);
        if !self.default.is_empty() {
            spec.default = spec
                .kind
                .read(std::slice::from_ref(&self.default))
                .map_err(|rule| format!("The default of {name} {rule}"))?;
        }
        Ok(spec)
    }
}

fn field(ui: &mut egui::Ui, text: &mut String, (name, hint): (&str, &str), width: f32) {
    let edit =
        TextEdit::singleline(text).hint_text(egui::RichText::new(hint).italics()).align(egui::Align2::LEFT_CENTER);
    ui.add_sized([width, ui.spacing().interact_size.y], edit).accessible_name(name);
}

fn names(text: &str) -> impl Iterator<Item = &str> {
    text.split([';', ' ']).filter(|name| !name.is_empty())
}

fn shown(value: Option<f64>) -> String {
    value.map(|value| number::write(value, DecimalMark::Point)).unwrap_or_default()
}

fn optional_number(what: &str, text: &str) -> Result<Option<f64>, String> {
    let read = |text| {
        Formula::parse(text).map(|it| it.apply(0.0)).ok_or_else(|| format!("{what} must be a number, not `{text}`"))
    };
    Some(text.trim()).filter(|text| !text.is_empty()).map(read).transpose()
}
