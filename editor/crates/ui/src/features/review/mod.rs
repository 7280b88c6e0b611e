//! The review of a shared play-test: the guests' notes and everybody's paths, in a panel and in the viewport.
//!
//! Hosting hands both to [`Review`], which outlasts the game. The session's `review` module holds what they are.

mod acceptance;
mod note_list;
mod path_list;
mod paths;
mod picture_view;
mod pins;
mod thumbnails;

use std::rc::Rc;

use editor_edit::wording::counted;
use editor_session::Event;
use editor_session::document::Document;
use editor_session::review::{Note, NoteId, Notes, Remark, Trails};
use eframe::egui::{self, Key};
use engine_base::space::facing;
use engine_runtime::PlayerId;
use glam::DVec3;

use crate::dock::{Layout, Tab};
use crate::overlay_painter::OverlayPainter;
use crate::widgets;
use crate::workbench::keys::shift;
use crate::workbench::{Action, Feature, Group, Overlay, PanelContext, Registry, Request, Requests, Workbench};
use acceptance::{Acceptance, accept};
use note_list::NoteList;
use pins::Pins;

pub use paths::paint_trail;

pub fn register(registry: &mut Registry) {
    registry.add_actions(&[SHOW_NOTES, NEXT_NOTE, DISCARD_DONE, SHOW_PATHS, CLEAR_PATHS]);
    registry.add_feature::<Review>();
    registry.on_event(|workbench, event| {
        if let Event::DocumentReplaced = event {
            open_notes(workbench);
        }
    });
    registry.on_update(|workbench| {
        let (review, session) = workbench.feature_and_session::<Review>();
        review.notes.follow(session.data_folder(), session.document());
        acceptance::follow_history(review, session.document());
        let problems = review.notes.take_problems();
        workbench.notices.warn_of(problems);
    });
}

const SHOW_NOTES: Action =
    Action::new(Group::Play, "ShowNotes", "Show the guests' notes", |workbench| show_page(workbench, Page::Notes))
        .found_by("feedback comments");

const NEXT_NOTE: Action = Action::new(Group::Play, "NextNote", "Go to the next guest's note", go_to_next_note)
    .keys(&[shift(Key::F7)])
    .enabled_when(|workbench| workbench.feature::<Review>().notes.waiting() > 0);

const DISCARD_DONE: Action =
    Action::new(Group::Play, "DiscardDoneNotes", "Discard the notes that are ticked off", |workbench| {
        let done = workbench.feature::<Review>().notes.all().iter().filter(|note| note.is_done);
        let ids: Vec<_> = done.map(|note| note.id).collect();
        discard(workbench, &ids);
    })
    .enabled_when(|workbench| workbench.feature::<Review>().notes.all().iter().any(|note| note.is_done));

const SHOW_PATHS: Action =
    Action::new(Group::Play, "ShowPaths", "Show the players' paths", |workbench| show_page(workbench, Page::Paths))
        .found_by("trails telemetry");

const CLEAR_PATHS: Action = Action::new(Group::Play, "ClearPaths", "Clear the players' paths", |workbench| {
    workbench.feature_mut::<Review>().trails = Rc::default();
})
.enabled_when(|workbench| workbench.feature::<Review>().trails.has_any());

pub const MENU: &[&[Action]] = &[&[SHOW_NOTES, NEXT_NOTE, SHOW_PATHS]];

#[derive(Clone, Copy, Default, PartialEq)]
enum Page {
    #[default]
    Notes,
    Paths,
}

#[derive(Default)]
pub struct Review {
    pub trails: Rc<Trails<PlayerId>>,
    notes: Notes,
    acceptances: Vec<Acceptance>,
    list: NoteList,
    page: Page,
}

impl Feature for Review {
    fn tab(&self, _: &Document) -> Option<Tab> {
        Some(Tab::Review)
    }

    fn show_panel(&mut self, ui: &mut egui::Ui, context: &mut PanelContext<'_>) {
        ui.horizontal(|ui| {
            let notes = match self.notes.waiting() {
                0 => "Notes".to_owned(),
                waiting => format!("Notes ({waiting})"),
            };
            ui.selectable_value(&mut self.page, Page::Notes, notes);
            ui.selectable_value(&mut self.page, Page::Paths, "Paths");
            let (text, action) = match self.page {
                Page::Notes => ("Discard ticked", DISCARD_DONE),
                Page::Paths => ("Clear", CLEAR_PATHS),
            };
            widgets::row_from_right(ui, |ui| {
                let button = ui.add_enabled(context.controls.is_enabled(action), egui::Button::new(text));
                if button.on_hover_text(action.label()).clicked() {
                    context.requests.push(action);
                }
            });
        });
        match self.page {
            Page::Notes => self.list.show(ui, &self.notes, context),
            Page::Paths => path_list::show(ui, &self.trails, context.requests),
        }
    }

    fn overlay(&mut self, _: &Document, _: &Layout) -> Option<Box<dyn Overlay>> {
        if self.notes.all().is_empty() && self.trails.all().is_empty() {
            return None;
        }
        Some(Box::new(Findings { trails: self.trails.clone(), pins: Pins::of(&self.notes, self.list.chosen) }))
    }
}

/// All that the review shows in the viewport.
struct Findings {
    trails: Rc<Trails<PlayerId>>,
    pins: Pins,
}

impl Overlay for Findings {
    fn paint(&self, painter: &OverlayPainter) {
        paths::paint_all(painter, &self.trails);
        self.pins.paint(painter);
    }

    fn add_buttons(&self, ui: &egui::Ui, painter: &OverlayPainter, requests: &mut Requests) {
        if let Some(id) = self.pins.clicked(ui, painter) {
            requests.run(move |workbench| show_note(workbench, id));
        }
    }
}

/// Puts the last map's review away, and takes up the notes that were kept for this one.
fn open_notes(workbench: &mut Workbench) {
    let (review, session) = workbench.feature_and_session::<Review>();
    *review = Review { notes: Notes::open(session.data_folder(), session.document()), ..Review::default() };
    let waiting = review.notes.waiting();
    if waiting > 0 {
        let text = format!("This map has {} from a play-test", counted(waiting, "open note"));
        workbench.notices.offer(text, "Show them", SHOW_NOTES);
    }
}

/// Keeps a note that has arrived, and tells the designer.
pub fn receive_note(workbench: &mut Workbench, remark: Remark, picture: Vec<u8>) {
    let Some(note) = workbench.feature_mut::<Review>().notes.add(remark, picture) else { return };
    let id = note.id;
    // It leaves out the text, so that a guest's newest notice replaces their last.
    let text = match &note.picture_fault {
        Some(fault) => format!("{} left a note. Its picture is left out: {fault}", note.remark.author),
        None => format!("{} left a note", note.remark.author),
    };
    workbench.notices.offer(text, "Go to the note", Request::run(move |workbench| go_to_note(workbench, id)));
}

/// Shows what a game that has just ended leaves to go through, if anything.
pub fn show_findings(workbench: &mut Workbench) {
    let review = workbench.feature::<Review>();
    if review.notes.waiting() > 0 {
        show_page(workbench, Page::Notes);
    } else if review.trails.has_any() {
        show_page(workbench, Page::Paths);
    }
}

fn show_page(workbench: &mut Workbench, page: Page) {
    workbench.feature_mut::<Review>().page = page;
    workbench.layout.reveal(Tab::Review);
}

fn show_note(workbench: &mut Workbench, id: NoteId) {
    workbench.feature_mut::<Review>().list.choose(id);
    show_page(workbench, Page::Notes);
}

/// Chooses a note in the list, and looks at its spot as its author did.
fn go_to_note(workbench: &mut Workbench, id: NoteId) {
    let Some(remark) = workbench.feature::<Review>().notes.get(id).map(|note| note.remark.clone()) else { return };
    show_note(workbench, id);
    if let Some(zone) =
        remark.zone.and_then(|number| Some(workbench.document().level().map.zone_numbered(number)?.id()))
    {
        workbench.session.make_current(zone);
    }
    let ahead = facing(remark.yaw, remark.pitch) * DVec3::Z * remark.eye.distance(remark.at).max(2.0);
    workbench.camera.look_in_perspective(remark.eye, remark.eye + ahead);
    workbench.layout.reveal(Tab::Viewport);
}

/// Goes to the first note after the chosen one that is not ticked off, and from the last to the first.
fn go_to_next_note(workbench: &mut Workbench) {
    let review = workbench.feature::<Review>();
    let all = review.notes.all();
    let next = all.iter().position(|note| Some(note.id) == review.list.chosen).map_or(0, |chosen| chosen + 1);
    if let Some(id) = all[next..].iter().chain(all).find(|note| !note.is_done).map(|note| note.id) {
        go_to_note(workbench, id);
    }
}

/// Discards notes, and offers to bring them back, since this is no step of the map's history.
fn discard(workbench: &mut Workbench, ids: &[NoteId]) {
    let notes = &mut workbench.feature_mut::<Review>().notes;
    let discarded: Vec<Note> = ids.iter().filter_map(|id| notes.discard(*id)).collect();
    let text = match &discarded[..] {
        [] => return,
        [note] => format!("Discarded a note from {}", note.remark.author),
        _ => format!("Discarded {}", counted(discarded.len(), "note")),
    };
    let restore = Request::run(move |workbench| {
        for note in discarded {
            workbench.feature_mut::<Review>().notes.restore(note);
        }
    });
    workbench.notices.offer(text, "Bring back", restore);
}
