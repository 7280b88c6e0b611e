//! The frame that the land's forms share: some fields, a refusal, and two buttons.

use anyhow::Result;
use editor_edit::commands::{Command, LandEdit};
use eframe::egui;
use engine_level::Level;

use crate::widgets::{self, Answer};
use crate::workbench::{Popup, Request, Requests, Workbench};

/// A few fields whose values make one request.
pub trait Form {
    /// The heading, and the label of the button that accepts.
    fn title_and_verb(&self) -> (&'static str, &'static str);

    fn show_fields(&mut self, ui: &mut egui::Ui, level: &Level);

    /// What the values ask for, or why they will not do.
    fn request(&self, level: &Level) -> Result<Request>;
}

/// A form as a popup, which stays open until its values will do.
pub struct FormPopup<F> {
    form: F,
    refusal: Option<String>,
}

impl<F: Form> FormPopup<F> {
    pub fn new(form: F) -> Self {
        Self { form, refusal: None }
    }
}

impl<F: Form + 'static> Popup for FormPopup<F> {
    fn show(&mut self, ctx: &egui::Context, workbench: &Workbench, requests: &mut Requests) -> bool {
        let level = workbench.document().level();
        let (title, verb) = self.form.title_and_verb();
        let answer = widgets::form(ctx, title, verb, 380.0, |ui| {
            self.form.show_fields(ui, level);
            if let Some(refusal) = &self.refusal {
                widgets::error_label(ui, refusal);
            }
        });
        if answer != Answer::Accepted {
            return answer == Answer::Open;
        }
        match self.form.request(level) {
            Ok(request) => {
                requests.push(request);
                false
            }
            Err(refusal) => {
                self.refusal = Some(refusal.to_string());
                true
            }
        }
    }
}

/// Asks for an edit, once planning it has shown that it would not be refused.
pub fn checked_edit(level: &Level, edit: LandEdit) -> Result<Request> {
    let command = Command::Land(edit);
    command.plan(level)?;
    Ok(command.into())
}
