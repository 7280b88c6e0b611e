//! Small windows that hold the keyboard until they are answered.

mod keys;
mod land_form;
mod picker;
mod picture_form;
mod prompt;
mod type_form;

use std::sync::Arc;

use editor_edit::commands::Command;
use eframe::egui;

use super::apply::ModelUse;
use super::notices::Tone;
use super::{Editor, Requests};

pub use keys::KeysDialog;
pub use land_form::LandForm;
pub use picker::Picker;
pub use picture_form::PictureForm;
pub use prompt::{Prompt, Question};
pub use type_form::TypeForm;

pub enum Popup {
    Picker(Picker),
    Prompt(Prompt),
    Type(Box<TypeForm>),
    Keys(KeysDialog),
    Land(LandForm),
    Picture(PictureForm),
}

impl Editor {
    /// Makes the edit that the popup asks for. That stays open to show a refusal.
    pub(super) fn accept(&mut self, command: Command) {
        self.attempt(command, |editor, outcome| match (outcome, &mut editor.popup) {
            (Err(refusal), Some(Popup::Prompt(prompt))) => prompt.complain(refusal.to_string()),
            (Err(refusal), Some(Popup::Type(form))) => form.trouble = refusal.to_string(),
            (Err(refusal), _) => editor.notices.add(Tone::Error, format!("Not changed: {refusal}")),
            (Ok(()), popup) => {
                // The ghost may be of a name or a model that the type no longer has.
                if let Some(Popup::Type(_)) = popup.take() {
                    editor.toolbox.stop_placing();
                }
            }
        });
    }

    pub(super) fn show_popup(&mut self, ctx: &egui::Context, requests: &mut Requests) {
        let Some(mut popup) = self.popup.take() else { return };
        let stays = match &mut popup {
            Popup::Picker(picker) => picker.show(ctx, requests),
            Popup::Prompt(prompt) => prompt.show(ctx, self, requests),
            Popup::Land(form) => form.show(ctx, self.document.level(), requests),
            Popup::Picture(form) => form.show(ctx, &self.document, requests),
            Popup::Type(form) => {
                let stays = form.show(ctx, &self.document, requests);
                if form.take_wish_for_model() {
                    self.choose_model(ctx, ModelUse::Form, false);
                }
                stays
            }
            Popup::Keys(dialog) => {
                let mut keymap = (*self.keymap).clone();
                let stays = dialog.show(ctx, &mut keymap);
                if keymap != *self.keymap {
                    (self.settings.keys, self.keymap) = (keymap.to_settings(), Arc::new(keymap));
                }
                stays
            }
        };
        self.popup = stays.then_some(popup);
        if !stays {
            ctx.request_repaint();
        }
    }
}
