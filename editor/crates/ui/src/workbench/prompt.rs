//! A question with a one-line answer. It stays, with the reason, until the answer will do.

use std::rc::Rc;

use anyhow::Result;
use editor_edit::commands::Command;
use editor_session::document::Document;
use eframe::egui::{self, Key};

use super::Workbench;
use super::popup::Popup;
use super::request::Requests;
use crate::widgets;

/// Acts on an answer, or says why it will not do. It may give an edit, whose refusal the prompt then shows.
type Accept = Rc<dyn Fn(&mut Workbench, &str) -> Result<Option<Command>>>;

/// Gives a warning if an answer would replace something.
type ReplacementCheck = fn(&Document, &str) -> Option<&'static str>;

/// The line under a prompt's field.
pub enum Note {
    Plain(String),
    Weak(String),
    Warning(String),
}

pub struct Prompt {
    title: String,
    /// The label of the button that accepts.
    verb: &'static str,
    /// What the empty field says. With none there is no field, and the prompt only asks for a yes.
    hint: Option<&'static str>,
    note: Note,
    would_replace: ReplacementCheck,
    accept: Accept,
    answer: String,
    /// Why the last answer would not do.
    refusal: Option<String>,
    wants_focus: bool,
}

impl Prompt {
    pub fn new(
        title: impl Into<String>,
        verb: &'static str,
        accept: impl Fn(&mut Workbench, &str) -> Result<Option<Command>> + 'static,
    ) -> Self {
        Self {
            title: title.into(),
            verb,
            hint: None,
            note: Note::Plain(String::new()),
            would_replace: |_, _| None,
            accept: Rc::new(accept),
            answer: String::new(),
            refusal: None,
            wants_focus: true,
        }
    }

    pub fn field(self, hint: &'static str, first_answer: impl Into<String>) -> Self {
        Self { hint: Some(hint), answer: first_answer.into(), ..self }
    }

    pub fn note(self, note: Note) -> Self {
        Self { note, ..self }
    }

    pub fn warn_of_replacing(self, would_replace: ReplacementCheck) -> Self {
        Self { would_replace, ..self }
    }

    fn show_note(&self, ui: &mut egui::Ui, replacement: Option<&str>) {
        let warning = ui.visuals().warn_fg_color;
        match (&self.refusal, replacement, &self.note) {
            (Some(refusal), _, _) => widgets::error_label(ui, refusal),
            (None, Some(text), _) => ui.colored_label(warning, text),
            (None, None, Note::Plain(text)) => ui.label(text),
            (None, None, Note::Weak(text)) => ui.weak(text),
            (None, None, Note::Warning(text)) => ui.colored_label(warning, text),
        };
    }
}

impl Popup for Prompt {
    fn show(&mut self, ctx: &egui::Context, workbench: &Workbench, requests: &mut Requests) -> bool {
        let replacement = (self.would_replace)(workbench.document(), self.answer.trim());
        let verb = if replacement.is_some() { "Replace" } else { self.verb };
        let modal = widgets::modal(ctx, "prompt").show(ctx, |ui| {
            ui.set_width(380.0);
            ui.heading(&self.title);
            if let Some(hint) = self.hint {
                let field = widgets::wide_field(ui, &mut self.answer, hint);
                if std::mem::take(&mut self.wants_focus) {
                    widgets::focus_and_select_all(ui, field.id, &self.answer);
                }
            }
            self.show_note(ui, replacement);
            widgets::dialog_buttons(ui, &[verb, "Cancel"])
        });
        let is_entered = modal.inner.is_none() && ctx.input(|input| input.key_pressed(Key::Enter));
        if modal.inner == Some(0) || is_entered {
            let accept = self.accept.clone();
            let answer = self.answer.trim().to_owned();
            requests.run(move |workbench| submit(workbench, &accept, &answer));
            return true;
        }
        modal.inner.is_none() && !modal.should_close()
    }
}

fn submit(workbench: &mut Workbench, accept: &Accept, answer: &str) {
    match accept(workbench, answer) {
        Ok(None) => workbench.popup = None,
        Ok(Some(command)) => workbench.try_edit(command, |workbench, outcome| match outcome {
            Ok(_) => workbench.popup = None,
            Err(refusal) => refuse(workbench, refusal.to_string()),
        }),
        Err(error) => refuse(workbench, format!("{error:#}")),
    }
}

fn refuse(workbench: &mut Workbench, reason: String) {
    match workbench.popup_mut::<Prompt>() {
        Some(prompt) => {
            prompt.refusal = Some(reason);
            prompt.wants_focus = true;
        }
        None => workbench.notices.error(format!("Not changed: {reason}")),
    }
}
