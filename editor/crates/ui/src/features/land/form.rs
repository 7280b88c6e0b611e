//! The frame that the land's forms share: some fields, a refusal, and two buttons.

use anyhow::Result;
use editor_edit::commands::{Command, LandEdit};
use eframe::egui::{self, Key};
use engine_level::Level;

use crate::widgets;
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
        // The Enter that ends a number does not answer the form.
        let was_typing = ctx.text_edit_focused();
        let modal = widgets::modal(ctx, "land form").show(ctx, |ui| {
            ui.set_width(380.0);
            ui.heading(title);
            self.form.show_fields(ui, level);
            if let Some(refusal) = &self.refusal {
                widgets::error_label(ui, refusal);
            }
            widgets::dialog_buttons(ui, &[verb, "Cancel"])
        });
        let is_entered = modal.inner.is_none() && !was_typing && ctx.input(|input| input.key_pressed(Key::Enter));
        if modal.inner != Some(0) && !is_entered {
            return modal.inner.is_none() && !modal.should_close();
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
