//! A question with a one-line answer. It stays, with the reason, until the answer will do.

use editor_edit::commands::{Command, Fragment, ZoneEdit};
use editor_edit::prefabs::{self, Prefab};
use editor_edit::wording::counted;
use eframe::egui::{self, Key};
use engine_level::prelude::*;
use engine_map::syntax::name::same_word;
use engine_map::{Map, ZoneId};

use crate::dock::Tab;
use crate::formula::Formula;
use crate::{Editor, Request, Requests, widgets};

#[derive(Clone, Debug)]
pub enum Question {
    PrefabName,
    DeletePrefab(Prefab),
    RepeatCount,
    BookmarkName(usize),
    ZoneNumber(ZoneId),
    /// Of the location that this zone starts, or is to start.
    LocationName(ZoneId),
    /// For this zone alone.
    NewLocation(ZoneId),
}

pub struct Prompt {
    question: Question,
    answer: String,
    trouble: String,
    wants_focus: bool,
}

impl Prompt {
    pub fn new(question: Question, editor: &Editor) -> Self {
        let map = &editor.document.level().map;
        let answer = match &question {
            Question::RepeatCount => "10".to_owned(),
            Question::BookmarkName(index) => {
                editor.viewport.bookmarks.get(*index).map(|it| it.name.clone()).unwrap_or_default()
            }
            Question::ZoneNumber(_) => map.next_zone_number().map(|number| number.to_string()).unwrap_or_default(),
            Question::LocationName(zone) => {
                map.zone(*zone).and_then(|zone| zone.terrain()?.location.clone()).unwrap_or_default()
            }
            Question::PrefabName | Question::DeletePrefab(_) | Question::NewLocation(_) => String::new(),
        };
        Self { question, answer, trouble: String::new(), wants_focus: true }
    }

    /// False once it has been closed.
    pub fn show(&mut self, ctx: &egui::Context, editor: &mut Editor, requests: &mut Requests) -> bool {
        let is_taken = editor.document.prefabs().iter().any(|prefab| same_word(&prefab.name, self.answer.trim()));
        let (title, hint, verb) = match &self.question {
            Question::PrefabName => {
                ("Save the selection as a prefab", Some("Its name"), if is_taken { "Replace" } else { "Save" })
            }
            Question::DeletePrefab(_) => ("Delete the prefab?", None, "Delete"),
            Question::RepeatCount => ("Repeat the last duplicate", Some("How many more"), "Repeat"),
            Question::BookmarkName(_) => ("Rename the bookmark", Some("Its name"), "Rename"),
            Question::ZoneNumber(_) => ("Renumber the zone", Some("Its number"), "Renumber"),
            Question::LocationName(_) | Question::NewLocation(_) => ("Name the location", Some("Its name"), "OK"),
        };
        let modal = widgets::modal(ctx, "prompt").show(ctx, |ui| {
            ui.set_width(380.0);
            ui.heading(
                match &self.question {
                    Question::ZoneNumber(zone) => {
                        editor.document.level().map.zone(*zone).map(|it| format!("Renumber {}", it.title()))
                    }
                    _ => None,
                }
                .as_deref()
                .unwrap_or(title),
            );
            if let Some(hint) = hint {
                let field = widgets::wide_field(ui, &mut self.answer, hint);
                if std::mem::take(&mut self.wants_focus) {
                    widgets::focus_and_select_all(ui, field.id, &self.answer);
                }
            }
            match &self.question {
                _ if !self.trouble.is_empty() => widgets::trouble(ui, &self.trouble),
                Question::PrefabName if is_taken => {
                    ui.colored_label(ui.visuals().warn_fg_color, "There is a prefab of this name already")
                }
                Question::DeletePrefab(it) => {
                    ui.label(format!("{} goes for good. Objects placed from it stay.", it.file.display()))
                }
                Question::RepeatCount => ui.weak("How many more copies to add"),
                Question::ZoneNumber(_) => ui.colored_label(
                    ui.visuals().warn_fg_color,
                    format!("Links and portals will follow, but {}.", ZoneEdit::RENUMBERING),
                ),
                Question::LocationName(zone) => ui.weak(followers(&editor.document.level().map, *zone)),
                _ => ui.label(""),
            };
            widgets::dialog_buttons(ui, &[verb, "Cancel"])
                .or(ui.input(|input| input.key_pressed(Key::Enter)).then_some(0))
        });
        match modal.inner {
            Some(0) => {
                match self.accept(editor) {
                    Ok(None) => return false,
                    Ok(Some(command)) => requests.push(Request::Accept(command)),
                    Err(trouble) => self.complain(trouble),
                }
                true
            }
            other => other.is_none() && !modal.should_close(),
        }
    }

    pub(super) fn complain(&mut self, trouble: String) {
        (self.trouble, self.wants_focus) = (trouble, true);
    }

    /// Gives the edit to make, where the answer is one.
    fn accept(&self, editor: &mut Editor) -> Result<Option<Command>, String> {
        let (answer, document) = (self.answer.trim(), &mut editor.document);
        match &self.question {
            Question::PrefabName => {
                let text =
                    Fragment::write(document.level(), &document.selected_objects()).map_err(|it| it.to_string())?;
                prefabs::save(document.level().assets.root(), answer, &text).map_err(|error| format!("{error:#}"))?;
                editor.notices.warn_of(Fragment::warning(document.level(), &document.selected_objects()));
                document.note_new_file();
                editor.layout.reveal(Tab::Palette);
                editor.panels.palette.reveal(answer);
                document.reload_prefabs().map(|()| None)
            }
            Question::DeletePrefab(Prefab { file, .. }) => {
                std::fs::remove_file(file).map_err(|error| format!("cannot delete {}: {error}", file.display()))?;
                editor.toolbox.stop_placing();
                document.reload_prefabs().map(|()| None)
            }
            Question::RepeatCount => {
                let count = Formula::parse(answer).map(|it| it.apply(0.0)).filter(|it| it.fract() == 0.0 && *it >= 1.0);
                Ok(document.repeat(count.ok_or("Give a whole number, of 1 or more")? as usize))
            }
            &Question::ZoneNumber(zone) => {
                let number = answer.parse().map_err(|_| "Give a whole number, of 0 or more")?;
                Ok(Some(Command::Zones(ZoneEdit::Renumber(zone, Some(number)))))
            }
            &Question::LocationName(zone) => Ok(Some(Command::Zones(ZoneEdit::StartLocation(zone, answer.to_owned())))),
            &Question::NewLocation(zone) => Ok(Some(Command::Zones(ZoneEdit::Secede(zone, answer.to_owned())))),
            Question::BookmarkName(_) if answer.is_empty() => Err("A bookmark needs a name".to_owned()),
            Question::BookmarkName(index) => {
                editor.viewport.bookmarks.get_mut(*index).into_iter().for_each(|it| it.name = answer.to_owned());
                Ok(None)
            }
        }
    }
}

/// A location is a run of the file, so those after its first zone belong to it.
fn followers(map: &Map, zone: ZoneId) -> String {
    const MOST_NAMED: usize = 12;
    let run = map
        .zone_index(zone)
        .zip(map.location_of(zone))
        .map(|(first, location)| &map.zones()[first..location.zones().end]);
    let run = run.unwrap_or_default();
    let numbers: Vec<_> = run.iter().take(MOST_NAMED).filter_map(|zone| Some(zone.number()?.to_string())).collect();
    format!(
        "It will hold {}: {}{}",
        counted(run.len(), "zone"),
        numbers.join(", "),
        if run.len() > MOST_NAMED { ", …" } else { "" }
    )
}
