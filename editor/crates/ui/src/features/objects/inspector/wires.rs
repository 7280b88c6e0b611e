//! The wires of the selected object: its outputs, which start from it, and its inputs, which end in it.
//!
//! Each is a row that leads to the object at its other end. One at a time is open, with a form for all that it says.

use std::sync::Arc;

use editor_edit::commands::Command;
use editor_edit::commands::wiring::Disconnect;
use editor_edit::wording::{counted, short_name};
use editor_session::document::{Document, Link, Selection};
use editor_session::tools::eyedropper::Purpose;
use eframe::egui::{self, RichText};
use egui_material_icons::icons;
use engine_assets::LoadMode;
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::syntax::name::same_word;
use engine_map::syntax::number::{self, DecimalMark};
use engine_map::wire::{Wire, wires_of};
use engine_map::{Name, Object, ObjectId};
use engine_runtime::Vocabulary;

use super::entry::{Entered, Entry, Field};
use super::typing::{Room, Typing};
use super::wire_entry::{WireEntry, WireField};
use crate::features::{go_to, wiring};
use crate::widgets;
use crate::workbench::Requests;

/// The most inputs that are listed. More would bury the rest of the panel.
const MOST_INPUTS: usize = 30;
const LABEL_WIDTH: f32 = 48.0;

#[derive(Default)]
pub struct Wires {
    /// The object that was last shown, and how many outputs it had.
    shown: Option<(ObjectId, usize)>,
    /// The source and the property of the wire that is open.
    open: Option<(ObjectId, String)>,
    /// The row that was clicked in the last frame. A frame with no row open would be short, and lose the panel's scroll.
    clicked: Option<(ObjectId, String)>,
}

/// One wire of the list.
struct Row<'a> {
    source: Object<'a>,
    property: &'a str,
    wire: &'a Wire,
    target: Option<Object<'a>>,
    /// Whether it is listed at its source.
    is_output: bool,
}

impl Wires {
    /// While the Wire tool is in use, as `is_wiring` says, the wires of each newly selected object scroll into view.
    pub fn show(
        &mut self,
        ui: &mut egui::Ui,
        document: &Document,
        object: Object<'_>,
        is_wiring: bool,
        typing: &mut Typing,
        requests: &mut Requests,
    ) {
        let level = document.shown();
        let outputs = wires_of(&object);
        let mut inputs = Link::all_to(level, &object, MOST_INPUTS);
        inputs.retain(|link| link.wire.is_some() && link.source != object.id());
        let events = Vocabulary::of(level, &object, LoadMode::Background).events;
        // Any model can be used by the player, but plain scenery is spared the heading.
        let has_own_events = events.iter().any(|event| event != "used");
        let is_another = self.shown.is_none_or(|(id, _)| id != object.id());
        let has_new_wire = !is_another && self.shown.is_some_and(|(_, count)| count < outputs.len());
        if let Some(clicked) = self.clicked.take() {
            self.open = Some(clicked).filter(|clicked| self.open.as_ref() != Some(clicked));
        }
        if is_another || has_new_wire {
            // The newest wire is the one most likely to need a change.
            self.open = outputs.last().map(|newest| (object.id(), newest.property.clone()));
        }
        self.shown = Some((object.id(), outputs.len()));

        let top = ui.cursor().top();
        if has_own_events || !outputs.is_empty() {
            ui.separator();
            widgets::row_from_right(ui, |ui| {
                if ui
                    .small_button("Add a wire")
                    .on_hover_text("Then click its target, or its row in the outliner")
                    .clicked()
                {
                    requests.push(wiring::choose_for(Purpose::NewWire { source: object.id() }));
                }
                widgets::rest_of_row(ui, |ui| {
                    ui.strong("Outputs").on_hover_text("The wires that start from its events")
                });
            });
        }
        for output in &outputs {
            let property = &output.property;
            if let Ok(wire) = &output.wire {
                let target = level.map.holder(&wire.target);
                self.show_row(
                    ui,
                    level,
                    &Row { source: object, property, wire, target, is_output: true },
                    typing,
                    requests,
                );
            } else if let Err(fault) = &output.wire {
                widgets::error_label(ui, &format!("{property} is no wire: {fault}"));
            }
        }
        if !inputs.is_empty() {
            ui.separator();
            ui.strong("Inputs").on_hover_text("The wires that end in its actions");
        }
        for Link { source, property, wire, .. } in inputs.iter().take(MOST_INPUTS) {
            if let Some((source, wire)) = level.map.object(*source).zip(wire.as_ref()) {
                let row = Row { source, property, wire, target: Some(object), is_output: false };
                self.show_row(ui, level, &row, typing, requests);
            }
        }
        let referrers = object.uid().map_or(0, |uid| level.map.relations().referrers.count(uid));
        if !inputs.is_empty() && referrers.max(inputs.len()) > MOST_INPUTS {
            ui.weak(format!("These are the first, of those from {}", counted(referrers, "object")));
        }
        if has_own_events || !outputs.is_empty() || !inputs.is_empty() {
            let end = ui.separator().rect;
            if has_new_wire || (is_another && is_wiring) {
                ui.scroll_to_rect(end.with_min_y(top), None);
            }
        }
    }

    fn show_row(
        &mut self,
        ui: &mut egui::Ui,
        level: &Level,
        row: &Row<'_>,
        typing: &mut Typing,
        requests: &mut Requests,
    ) {
        let key = (row.source.id(), row.property.to_owned());
        let is_open = self.open.as_ref() == Some(&key);
        ui.push_id(&key, |ui| {
            if row.show_heading(ui, level, is_open, requests) {
                self.clicked = Some(key.clone());
                ui.ctx().request_repaint();
            }
            if is_open {
                ui.indent("form", |ui| row.show_form(ui, level, typing, requests));
            }
        });
    }
}

impl Row<'_> {
    fn target_name(&self) -> String {
        self.target.map_or_else(|| format!("{} (missing)", self.wire.target), |target| short_name(&target))
    }

    /// Gives whether it was clicked, to be opened or closed.
    fn show_heading(&self, ui: &mut egui::Ui, level: &Level, is_open: bool, requests: &mut Requests) -> bool {
        let Wire { event, action, options, .. } = self.wire;
        let (other, start, end) = if self.is_output {
            (self.target, event.to_string(), format!("{action} {}", self.target_name()))
        } else {
            (Some(self.source), format!("{} {event}", short_name(&self.source)), action.to_string())
        };
        let title = format!("{start} to {end}");
        let vocabulary = |object| Vocabulary::of(level, &object, LoadMode::Background);
        let is_sound = vocabulary(self.source).has_event(event.as_str())
            && self.target.is_some_and(|target| vocabulary(target).has_action(action.as_str()));
        widgets::row_from_right(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            ui.spacing_mut().button_padding.x = 3.0;
            if widgets::icon_button(ui, icons::ICON_DELETE, &format!("Remove the wire {title}")).clicked() {
                let properties = vec![self.property.to_owned()];
                requests.push(Command::new(Disconnect { source: self.source.id(), properties }));
            }
            if let Some(other) = other
                && widgets::icon_button(ui, icons::ICON_MY_LOCATION, &format!("Go to {}", short_name(&other))).clicked()
            {
                go_to::other_end(other.id(), requests);
            }
            let row = widgets::list_row(ui, false, || format!("Wire {title}"));
            let arrow = if is_open { icons::ICON_EXPAND_MORE } else { icons::ICON_CHEVRON_RIGHT };
            widgets::row_text(ui, row.rect, 0.0, arrow.rich_text().weak());
            let text = RichText::new(format!("{start} {} {end}{options}", icons::ICON_ARROW_RIGHT_ALT.codepoint));
            widgets::row_text(
                ui,
                row.rect,
                17.0,
                if is_sound { text } else { text.color(ui.visuals().error_fg_color) },
            );
            row.on_hover_text(format!("{title}{options}")).clicked()
        })
    }

    fn show_form(&self, ui: &mut egui::Ui, level: &Level, typing: &mut Typing, requests: &mut Requests) {
        let Self { source, property, wire, target, .. } = *self;
        let targets: Selection = Arc::new([source.id()].into());
        let entry = |entry| Entry { targets: targets.clone(), entered: Entered::Wire(property.to_owned(), entry) };
        let vocabulary = |object| Vocabulary::of(level, &object, LoadMode::Background);

        if let Some(event) = choice(ui, "On", "Wire event", &wire.event, &vocabulary(source).events) {
            requests.push(entry(WireEntry::Event(event)));
        }
        widgets::labelled_within(ui, "Target", LABEL_WIDTH, |ui| {
            widgets::row_from_right(ui, |ui| {
                let purpose = || Purpose::WireTarget { source: source.id(), property: property.to_owned() };
                wiring::eyedropper_button(ui, "Choose the wire's target", purpose, requests);
                widgets::rest_of_row(ui, |ui| widgets::truncated_label(ui, self.target_name()));
            });
        });
        let actions = target.map(vocabulary).unwrap_or_default().actions;
        if let Some(action) = choice(ui, "Do", "Wire action", &wire.action, &actions) {
            requests.push(entry(WireEntry::Action(action)));
        }
        let options = &wire.options;
        let condition = options.condition.as_ref().map(ToString::to_string);
        let delay = (options.delay > 0.0).then(|| number::write(options.delay, DecimalMark::Point));
        for (label, part, text, hint) in [
            ("With", WireField::Value, &options.value, "an amount or a text"),
            ("Delay", WireField::Delay, &delay, "seconds"),
            ("Only if", WireField::Condition, &condition, "such as coin >= 5"),
        ] {
            let field = Field::Wire(source.id(), property.to_owned(), part);
            widgets::labelled_within(ui, label, LABEL_WIDTH, |ui| {
                typing.hinted_field(ui, field, text.as_deref().ok_or(hint), Room::Paragraph, &targets, requests);
            });
        }
        let mut is_once = options.is_once;
        if widgets::labelled_within(ui, "", LABEL_WIDTH, |ui| ui.checkbox(&mut is_once, "Only once")).changed() {
            requests.push(entry(WireEntry::Once(is_once)));
        }
    }
}

/// A row with a list of events or actions. Gives the one that was chosen.
fn choice(ui: &mut egui::Ui, label: &str, name: &str, current: &Name, choices: &[String]) -> Option<Name> {
    let is_current = |choice: &String| same_word(choice, current.as_str());
    let mut text = RichText::new(current.as_str());
    if !choices.iter().any(is_current) {
        text = text.color(ui.visuals().error_fg_color);
    }
    let mut chosen = None;
    widgets::labelled_within(ui, label, LABEL_WIDTH, |ui| {
        let list = egui::ComboBox::from_id_salt(name).width(ui.available_width()).truncate().selected_text(text);
        let list = list.show_ui(ui, |ui| {
            for choice in choices {
                if ui.selectable_label(is_current(choice), choice).clicked() {
                    chosen = Some(Name::new(choice));
                }
            }
        });
        list.response.accessible_name(name);
    });
    chosen
}
