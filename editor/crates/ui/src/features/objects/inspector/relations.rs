//! How the selected object stands to others: its group, its shape, its layer, its prefab with the overrides, and what refers to it.

use editor_edit::commands::Command;
use editor_edit::commands::prefab_links::listing::{Override, overrides_of};
use editor_edit::commands::prefab_links::values::{TYPE, is_prefab_link};
use editor_edit::commands::prefabs::{RevertPrefab, RevertScope};
use editor_edit::shape::{Kind, is_own_property};
use editor_edit::wording::{counted, object_name, wire_in};
use editor_session::document::{Document, SelectionChange};
use eframe::egui::{self, RichText};
use egui_material_icons::icons;
use engine_level::prelude::*;
use engine_map::Object;
use engine_map::syntax::generated::GENERATED_BY;
use engine_map::syntax::name::same_word;
use engine_map::syntax::relation::{LAYER, ORIGIN, PARENT, PREFAB, UID, is_named_group};

use crate::features::groups::{self, layers};
use crate::features::palette::SAVE_PREFAB;
use crate::workbench::{Controls, Requests};
use crate::{theme, widgets};

/// The most overrides that are listed. More would bury the rest of the panel.
const MOST_LISTED: usize = 12;

/// Whether this part of the inspector stands for a property, so that it is not also shown as text.
pub fn stands_for(object: &Object<'_>, property: &str) -> bool {
    let Some(relation) = object.relation() else { return false };
    let is = |name: &str| same_word(name, property);
    (is(GENERATED_BY) && relation.maker.is_some())
        || Kind::named(object.type_name()).is_some_and(|kind| relation.uid.is_some() && is_own_property(kind, property))
        || wire_in(object, property).is_some()
        || (is(UID) && relation.uid.is_some())
        || (is(PARENT) && relation.parent.is_some())
        || (is(LAYER) && relation.layer.is_some())
        || (is(PREFAB) && relation.prefab.is_some())
        || (is(ORIGIN) && is_named_group(object.type_name()))
        || (is_prefab_link(property) && (relation.is_piece || relation.prefab.is_some()))
}

/// What can be done with a group, in place of the line that names a model.
pub fn show_group(ui: &mut egui::Ui, group: &Object<'_>, controls: &Controls, requests: &mut Requests) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        controls.button(ui, groups::OPEN, icons::ICON_FOLDER_OPEN, "Open", requests);
        controls.button(ui, groups::SET_PIVOT, icons::ICON_MY_LOCATION, "Pivot", requests);
        controls.button(ui, groups::RENAME, icons::ICON_EDIT, "", requests);
        controls.button(ui, groups::UNGROUP, icons::ICON_FOLDER_OFF, "", requests);
        if group.prefab().is_none() {
            controls.button(ui, SAVE_PREFAB, icons::ICON_DEPLOYED_CODE, "", requests);
        }
    });
}

pub fn show(ui: &mut egui::Ui, document: &Document, object: Object<'_>, controls: &Controls, requests: &mut Requests) {
    let map = &document.shown().map;
    let Some(relation) = object.relation() else { return };
    let is_referred_to = relation.uid.as_ref().is_some_and(|uid| map.relations().referrers.contains(uid));
    let is_tied = relation.parent.is_some() || relation.layer.is_some() || relation.maker.is_some() || is_referred_to;
    if !is_tied && relation.prefab.is_none() {
        return;
    }
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        if let Some(group) = map.parent_of(&object)
            && link(ui, "In", object_name(&group))
        {
            requests.push(SelectionChange::Only(vec![group.id()]));
        }
        if let Some(shape) = relation.maker.as_ref().and_then(|maker| map.holder(maker))
            && link(ui, "Made by", object_name(&shape))
        {
            requests.push(SelectionChange::Only(vec![shape.id()]));
        }
        if let Some(layer) = &relation.layer
            && link(ui, "On", layer.to_string())
        {
            requests.push(layers::MOVE_TO_LAYER);
        }
        if let Some(uid) = &relation.uid
            && map.relations().referrers.contains(uid)
            && link(ui, &format!("{uid} is used by"), counted(map.relations().referrers.count(uid), "object"))
        {
            requests.push(SelectionChange::Only(map.relations().referrers.get(uid).collect()));
        }
    });
    if let Some((instance, overrides)) = overrides_of(map, object) {
        show_instance(ui, document, &instance, &overrides, controls, requests);
    }
}

/// A word and a button after it. True if that was clicked.
fn link(ui: &mut egui::Ui, word: &str, text: String) -> bool {
    ui.weak(word);
    ui.small_button(text).clicked()
}

fn show_instance(
    ui: &mut egui::Ui,
    document: &Document,
    instance: &Object<'_>,
    overrides: &[Override],
    controls: &Controls,
    requests: &mut Requests,
) {
    widgets::row_from_right(ui, |ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        controls.button(ui, groups::UNLINK, icons::ICON_LINK_OFF, "", requests);
        controls.button(ui, groups::REVERT, icons::ICON_HISTORY, "", requests);
        controls.button(ui, groups::APPLY, icons::ICON_PUBLISH, "Apply", requests);
        let prefab = instance.prefab().map(ToString::to_string).unwrap_or_default();
        widgets::rest_of_row(ui, |ui| {
            widgets::truncated_label(ui, RichText::new(format!("Prefab {prefab}")).color(theme::PREFAB))
        });
    });
    let name_of = |id| document.shown().map.object(id).map(|piece| object_name(&piece)).unwrap_or_default();
    for (index, one) in overrides.iter().take(MOST_LISTED).enumerate() {
        let (text, target, scope) = match one {
            Override::Field(id, field) => {
                let what = if field == TYPE { "type" } else { field };
                (format!("{}: its own {what}", name_of(*id)), *id, RevertScope::Field(field.clone()))
            }
            Override::Added(id) => (format!("{}: added", name_of(*id)), *id, RevertScope::All),
            Override::Removed(count) => {
                (format!("{} removed", counted(*count, "piece")), instance.id(), RevertScope::RemovedPieces)
            }
        };
        ui.push_id(index, |ui| {
            widgets::row_from_right(ui, |ui| {
                if widgets::icon_button(ui, icons::ICON_UNDO, &format!("Revert {text}")).clicked() {
                    requests.push(Command::new(RevertPrefab { targets: vec![target], scope }));
                }
                let label =
                    egui::Label::new(RichText::new(text).color(theme::ACCENT)).truncate().sense(egui::Sense::click());
                if widgets::rest_of_row(ui, |ui| ui.add(label)).clicked() {
                    requests.push(SelectionChange::Only(vec![target]));
                }
            })
        });
    }
    if overrides.len() > MOST_LISTED {
        ui.weak(format!("and {}", counted(overrides.len() - MOST_LISTED, "more override")));
    }
}
