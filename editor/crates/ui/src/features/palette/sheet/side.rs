//! The sheet's side: one model beside a person, and the settings of the selected rows or of all.

use editor_edit::wording::counted;
use editor_exchange::import::Standing;
use eframe::egui::{self, TextEdit};
use engine_level::prelude::*;
use engine_map::project::{Collision, ObjectType};

use super::{Context, Rows, Settings};
use crate::features::palette::fit_fields::{Choice, choice};
use crate::features::palette::tile::paint_portrait;
use crate::widgets;

/// The scales of the units that models are often made in.
const UNITS: [(&str, f64); 3] = [("m", 1.0), ("cm", 0.01), ("in", 0.0254)];

pub fn show(ui: &mut egui::Ui, rows: &mut Rows, context: &mut Context<'_>) {
    let targets = rows.targets();
    let Some(&first) = targets.first() else { return };
    show_picture(ui, rows, if targets.contains(&rows.anchor) { rows.anchor } else { first }, context);
    ui.add_space(4.0);
    ui.horizontal(|ui| {
        ui.strong(match targets[..] {
            [only] => format!("For {}", rows.decided[only].object_type.declaration.name),
            _ if !rows.selected.is_empty() => format!("For the {} selected", targets.len()),
            _ if targets.len() < rows.proposed.len() => format!("For the {} listed", targets.len()),
            _ => format!("For all {}", targets.len()),
        });
        if !rows.selected.is_empty() && rows.proposed.len() > 1 && ui.small_button("Select none").clicked() {
            rows.selected.clear();
        }
    });
    let mut fields = Fields { rows, targets: &targets };
    if targets.len() == 1 && fields.rows.proposed[first].standing == Standing::New {
        fields.text(ui, "Name", |listed| listed.declaration.name.to_string(), |settings| &mut settings.name);
    } else {
        // The row stays, so that selecting a model moves no field from under the pointer.
        widgets::labelled(ui, "Name", |ui| ui.weak("Select one new type to rename it"));
    }
    fields.text(
        ui,
        "Category",
        |listed| listed.category.clone().unwrap_or_default(),
        |settings| &mut settings.category,
    );
    fields.text(ui, "Tags", |listed| listed.tags.join(", "), |settings| &mut settings.tags);
    fields.scale(ui);
    fields.choice(ui, |listed| listed.model_settings.fit.up, |settings| &mut settings.up);
    fields.choice(ui, |listed| listed.model_settings.fit.facing, |settings| &mut settings.facing);
    fields.choice(ui, |listed| listed.model_settings.fit.origin, |settings| &mut settings.origin);
    fields.collision(ui);
    show_choices(ui, rows, &targets, context);
}

fn show_picture(ui: &mut egui::Ui, rows: &Rows, row: usize, context: &mut Context<'_>) {
    let decided = &rows.decided[row];
    let side = ui.available_width().min(ui.available_height() - 290.0).max(120.0);
    let (frame, response) = ui.allocate_exact_size(egui::vec2(ui.available_width(), side), egui::Sense::hover());
    ui.painter().rect_filled(frame, 5.0, ui.visuals().widgets.inactive.bg_fill);
    let subject = context.subject(decided).beside_figure(decided.object_type.scale.unwrap_or(1.0));
    paint_portrait(
        ui,
        egui::Rect::from_center_size(frame.center(), egui::Vec2::splat(side)),
        context.portraits.get(&subject).as_ref(),
    );
    let model = &context.kit.models[decided.model];
    let mut lines = vec![model.file.display().to_string(), counted(model.triangles, "triangle")];
    lines.extend(model.warnings.iter().map(ToString::to_string));
    response.on_hover_text(context.kit.in_users_terms(lines.join("\n")));
}

/// The choices that change which rows there are.
fn show_choices(ui: &mut egui::Ui, rows: &mut Rows, targets: &[usize], context: &Context<'_>) {
    let proposals = || targets.iter().map(|row| &rows.proposed[*row]);
    let packs = || proposals().filter(|proposal| context.kit.models[proposal.model].pieces.len() > 1);
    let mut is_split = packs().all(|proposal| proposal.object_type.model_settings.fit.node.is_some());
    let choices = &mut rows.decisions.choices;
    if packs().next().is_some()
        && ui
            .checkbox(&mut is_split, "Split packs into their models")
            .on_hover_text("Each top-level node becomes a type")
            .changed()
    {
        choices.split.extend(packs().map(|proposal| (proposal.model, is_split)));
    }
    if choices.updates_namesakes || rows.proposed.iter().any(|proposal| proposal.has_namesake) {
        let hint = "Otherwise a model from another kit becomes a type of its own, with a number after its name";
        ui.checkbox(&mut choices.updates_namesakes, "Update the types of the same names").on_hover_text(hint);
    }
}

/// The fields of some rows at once.
struct Fields<'a> {
    rows: &'a mut Rows,
    targets: &'a [usize],
}

impl Fields<'_> {
    /// The value that all the rows have, if they agree.
    fn shared<T: PartialEq>(&self, value: impl Fn(&ObjectType) -> T) -> Option<T> {
        let mut values = self.targets.iter().map(|row| value(&self.rows.decided[*row].object_type));
        let first = values.next()?;
        values.all(|other| other == first).then_some(first)
    }

    fn text(
        &mut self,
        ui: &mut egui::Ui,
        name: &str,
        value: fn(&ObjectType) -> String,
        setting: fn(&mut Settings) -> &mut Option<String>,
    ) {
        let shared = self.shared(value);
        let hint = if shared.is_some() { "" } else { "Mixed" };
        // What was typed goes before what it means, or a comma or a space at its end would vanish.
        let typed = setting(&mut self.rows.decisions.settings_of(&self.rows.proposed[self.targets[0]])).take();
        let mut text = shared.map(|shared| typed.unwrap_or(shared)).unwrap_or_default();
        let field = TextEdit::singleline(&mut text).hint_text(hint).desired_width(f32::INFINITY);
        if widgets::labelled(ui, name, |ui| ui.add(field).accessible_name(name)).changed() {
            self.rows.change(self.targets, |settings| *setting(settings) = Some(text.clone()));
        }
    }

    fn choice<T: Choice>(
        &mut self,
        ui: &mut egui::Ui,
        value: fn(&ObjectType) -> T,
        setting: fn(&mut Settings) -> &mut Option<T>,
    ) {
        if let Some(chosen) = widgets::labelled(ui, T::NAME, |ui| choice(ui, self.shared(value))) {
            self.rows.change(self.targets, |settings| *setting(settings) = Some(chosen));
        }
    }

    fn scale(&mut self, ui: &mut egui::Ui) {
        let shared = self.shared(|listed| listed.scale.unwrap_or(1.0));
        let mut scale = shared.unwrap_or(1.0);
        let is_changed = widgets::labelled(ui, "Scale", |ui| {
            let speed = scale / 100.0;
            let number = widgets::number(&mut scale).speed(speed).range(1e-6..=1e6).max_decimals(6);
            let number = if shared.is_some() { number } else { number.custom_formatter(|_, _| "Mixed".to_owned()) };
            let mut is_changed = ui.add(number).accessible_name("Scale").changed();
            for (unit, of_unit) in UNITS {
                let button = ui
                    .selectable_label(shared == Some(of_unit), unit)
                    .on_hover_text(format!("For models made in {unit}"));
                if button.clicked() {
                    scale = of_unit;
                    is_changed = true;
                }
            }
            is_changed
        });
        if is_changed {
            self.rows.change(self.targets, |settings| settings.scale = Some(scale));
        }
    }

    fn collision(&mut self, ui: &mut egui::Ui) {
        let shared = self.shared(|listed| listed.collision);
        widgets::labelled(ui, "Collision", |ui| {
            for collision in Collision::ALL {
                if ui.radio(shared == Some(collision), collision.word()).clicked() {
                    self.rows.change(self.targets, |settings| settings.collision = Some(collision));
                }
            }
        });
    }
}
