//! Where a merge found two changes to one thing. The designer takes ours or theirs for each.

use editor_edit::wording::counted;
use editor_session::document::{Choice, ConflictId, Document, MergeSource, SelectionChange};
use eframe::egui::{self, RichText};
use egui_material_icons::icons;
use engine_assets::LoadMode;

use super::markers::{Marker, Markers};
use crate::dock::{Layout, Tab};
use crate::features::{camera, files};
use crate::theme;
use crate::widgets::{self, ROW_HEIGHT};
use crate::workbench::{Feature, Overlay, PanelContext, Request, Requests};

#[derive(Default)]
pub struct Conflicts {
    /// A marker for each conflict, with the version of the document that they were made for.
    markers: Option<(u64, Markers)>,
    chosen: Option<usize>,
}

impl Feature for Conflicts {
    fn tab(&self, _: &Document) -> Option<Tab> {
        Some(Tab::Conflicts)
    }

    fn show_panel(&mut self, ui: &mut egui::Ui, context: &mut PanelContext<'_>) {
        self.show(ui, context.document, context.requests);
    }

    fn overlay(&mut self, document: &Document, layout: &Layout) -> Option<Box<dyn Overlay>> {
        if layout.is_in_front(Tab::Conflicts) { Some(Box::new(self.markers(document))) } else { None }
    }

    fn reset(&mut self) {
        *self = Self::default();
    }
}

impl Conflicts {
    fn markers(&mut self, document: &Document) -> Markers {
        let marker = |choice: Choice<'_>| {
            let colour = if choice.takes_theirs.is_some() { theme::ADDED } else { theme::CONFLICT };
            let labels = if choice.conflict.keeps_both() { ["This zone", "And this"] } else { ["Ours", "Theirs"] };
            // The side that the map does not have is drawn as a ghost.
            let absent = usize::from(choice.takes_theirs != Some(true));
            (Marker { figures: choice.conflict.figures.clone(), colour, labels }, absent)
        };
        self.markers.take_if(|(version, _)| *version != document.version());
        let fresh = || {
            (
                document.version(),
                Markers::new(document.level(), document.conflicts().map(marker).collect(), LoadMode::Background),
            )
        };
        Markers { chosen: self.chosen, ..self.markers.get_or_insert_with(fresh).1.clone() }
    }

    fn show(&mut self, ui: &mut egui::Ui, document: &Document, requests: &mut Requests) {
        let choices: Vec<_> = document.conflicts().collect();
        if choices.is_empty() {
            return widgets::empty_state(ui, "No conflicts");
        }
        show_header(ui, &choices, document.unsettled_conflicts(), requests);
        let markers = self.markers(document);
        ui.spacing_mut().item_spacing.y = 0.0;
        egui::ScrollArea::vertical().auto_shrink(false).show_rows(
            ui,
            3.0 * ROW_HEIGHT,
            choices.len(),
            |ui, in_view| {
                for index in in_view {
                    let is_chosen = self.chosen == Some(index);
                    let is_clicked =
                        ui.push_id(index, |ui| show_choice(ui, &choices[index], is_chosen, requests)).inner;
                    if is_clicked {
                        self.chosen = Some(index);
                        let object =
                            choices[index].conflict.object.filter(|id| document.level().map.object(*id).is_some());
                        requests.push(SelectionChange::Only(object.into_iter().collect()));
                        if let Some(bounds) = markers.all[index].bounds() {
                            requests.push(camera::frame(bounds));
                        }
                    }
                }
            },
        );
    }
}

/// Says how many conflicts are still `open`, and offers to settle them all or to save the result.
fn show_header(ui: &mut egui::Ui, choices: &[Choice<'_>], open: usize, requests: &mut Requests) {
    let is_from_git = choices.iter().any(|choice| choice.party == MergeSource::Git);
    widgets::row_from_right(ui, |ui| {
        let (text, action) =
            if is_from_git { ("Save and add to Git", files::MARK_SETTLED) } else { ("Save the merge", files::SAVE) };
        // Answers that were given one by one stand.
        let is_partly_settled = 0 < open && open < choices.len();
        let buttons = if is_partly_settled { ["The rest theirs", "The rest ours"] } else { ["All theirs", "All ours"] };
        for (text, takes_theirs) in buttons.into_iter().zip([true, false]) {
            if ui.button(text).clicked() {
                let meant = choices.iter().filter(|choice| !is_partly_settled || choice.takes_theirs.is_none());
                requests.push(settle(meant.map(|choice| choice.id.clone()).collect(), takes_theirs));
            }
        }
        if open == 0 && ui.add(egui::Button::new(text).selected(true)).clicked() {
            requests.push(action);
        }
        let sides = if is_from_git {
            "Ours is the current branch, theirs is the incoming one"
        } else {
            "Ours is your work, theirs is the file's"
        };
        let heading =
            if open == 0 { "All settled".to_owned() } else { format!("{} to settle", counted(open, "conflict")) };
        widgets::rest_of_row(ui, |ui| {
            ui.strong(heading);
            ui.add(egui::Label::new(RichText::new(sides).weak()).truncate());
        });
    });
}

/// Shows a conflict as a row for its title and one for each side. Returns whether any was clicked.
fn show_choice(ui: &mut egui::Ui, choice: &Choice<'_>, is_chosen: bool, requests: &mut Requests) -> bool {
    let title = &choice.conflict.title;
    let row = widgets::list_row(ui, is_chosen, || format!("Conflict: {title}"));
    let icon = match choice.takes_theirs {
        Some(_) => icons::ICON_CHECK_CIRCLE.rich_text().weak(),
        None => icons::ICON_WARNING.rich_text().color(ui.visuals().warn_fg_color),
    };
    widgets::row_text(ui, row.rect, 4.0, icon);
    widgets::row_text(ui, row.rect, 22.0, RichText::new(title).strong());
    let mut is_clicked = row.clicked();
    if choice.conflict.keeps_both() {
        return show_both_kept(ui, choice, requests) || is_clicked;
    }
    for ((name, takes_theirs), description) in
        [("Ours", false), ("Theirs", true)].into_iter().zip(&choice.conflict.sides)
    {
        if answer_row(ui, name, description, choice.takes_theirs == Some(takes_theirs)) {
            is_clicked = true;
            requests.push(settle(vec![choice.id.clone()], takes_theirs));
        }
    }
    is_clicked
}

/// The map has both sides' work, so the only answer is to accept that. True if either row was clicked.
fn show_both_kept(ui: &mut egui::Ui, choice: &Choice<'_>, requests: &mut Requests) -> bool {
    let [ours, theirs] = &choice.conflict.sides;
    let story = format!("We {ours}. They {theirs}.");
    let row = widgets::list_row(ui, false, || story.clone());
    widgets::row_text(ui, row.rect, 42.0, RichText::new(&story).weak());
    let is_accepted = answer_row(ui, "Both", "keep them, and put this right by hand", choice.takes_theirs.is_some());
    if is_accepted {
        requests.push(settle(vec![choice.id.clone()], false));
    }
    is_accepted || row.on_hover_text(story).clicked()
}

/// One answer, with a radio button. True if it was clicked.
fn answer_row(ui: &mut egui::Ui, name: &str, description: &str, is_taken: bool) -> bool {
    let row = widgets::list_row(ui, false, || format!("{name}: {description}"));
    let (icon, colour) = match is_taken {
        true => (icons::ICON_RADIO_BUTTON_CHECKED, ui.visuals().strong_text_color()),
        false => (icons::ICON_RADIO_BUTTON_UNCHECKED, ui.visuals().text_color()),
    };
    widgets::row_text(ui, row.rect, 22.0, icon.rich_text().color(colour));
    widgets::row_text(ui, row.rect, 42.0, RichText::new(name).color(colour));
    widgets::row_text(ui, row.rect, 90.0, RichText::new(widgets::prose(description)).color(colour));
    row.on_hover_text(description).clicked()
}

/// Asks for theirs, or else ours, to be taken in some conflicts.
fn settle(conflicts: Vec<ConflictId>, takes_theirs: bool) -> Request {
    Request::run(move |workbench| {
        workbench.cancel_gesture();
        workbench.session.settle(conflicts, takes_theirs);
    })
}
