//! The questions, failures and file choosers that stop the editor until they are answered.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use eframe::egui;

use super::Workbench;
use super::request::Callback;
use crate::file_chooser::{Choice, Chooser, Purpose};
use crate::widgets;

type OnChoice = Box<dyn FnOnce(&mut Workbench, PathBuf)>;

pub enum Dialog {
    Question(Question),
    File(Box<Chooser>, OnChoice),
}

/// Some text with buttons under it. Enter chooses the first, and Escape the last.
pub struct Question {
    title: String,
    text: String,
    buttons: Vec<(&'static str, Callback)>,
}

impl Question {
    pub fn new(title: impl Into<String>, text: impl Into<String>) -> Self {
        Self { title: title.into(), text: text.into(), buttons: Vec::new() }
    }

    pub fn button(mut self, label: &'static str, on_click: impl FnOnce(&mut Workbench) + 'static) -> Self {
        self.buttons.push((label, Box::new(on_click)));
        self
    }

    /// Adds a button that only closes the dialog.
    pub fn dismiss(self, label: &'static str) -> Self {
        self.button(label, |_| {})
    }

    /// Draws it, and gives the place of the button that was chosen.
    fn show(&self, ctx: &egui::Context) -> Option<usize> {
        let labels: Vec<_> = self.buttons.iter().map(|(label, _)| *label).collect();
        let modal = widgets::modal(ctx, &self.title).show(ctx, |ui| {
            ui.set_width(440.0);
            ui.heading(&self.title);
            let text = egui::Label::new(widgets::prose(&self.text)).selectable(true);
            egui::ScrollArea::vertical().max_height(400.0).show(ui, |ui| ui.add(text));
            widgets::dialog_buttons(ui, &labels)
        });
        if modal.inner.is_some() {
            modal.inner
        } else if ctx.input(|input| input.key_pressed(egui::Key::Enter)) {
            Some(0)
        } else if ctx.input(|input| input.key_pressed(egui::Key::Escape)) {
            labels.len().checked_sub(1)
        } else {
            None
        }
    }
}

impl Workbench {
    pub fn ask(&mut self, question: Question) {
        self.dialog = Some(Dialog::Question(question));
    }

    /// Shows a message that has to be acknowledged. An error is shown with its causes.
    pub fn alert(&mut self, title: &str, message: impl Display) {
        self.ask(Question::new(title, format!("{message:#}")).dismiss("OK"));
    }

    /// Has the user choose a file or a folder, starting near another. `name` is as for [`Purpose::title`].
    pub fn choose_file_near(
        &mut self,
        purpose: Purpose,
        near: Option<PathBuf>,
        name: &str,
        on_choice: impl FnOnce(&mut Self, PathBuf) + 'static,
    ) {
        let chooser = Chooser::start(&self.ctx, purpose, near.as_deref(), name, self.settings.own_file_chooser);
        self.dialog = Some(Dialog::File(Box::new(chooser), Box::new(on_choice)));
    }

    /// Has the user choose a file to import, export or compare with, starting where the last such was.
    pub fn choose_file(&mut self, purpose: Purpose, name: &str, on_choice: impl FnOnce(&mut Self, PathBuf) + 'static) {
        let near = self.last_folder.as_deref().or(self.users_root()).map(Path::to_owned);
        self.choose_file_near(purpose, near, name, |workbench, file| {
            workbench.last_folder = file.parent().map(Path::to_owned);
            on_choice(workbench, file);
        });
    }

    /// Draws the dialog. Once it has been answered, gives what is to be done about that.
    pub fn show_dialog(&mut self) -> Option<Callback> {
        match self.dialog.take()? {
            Dialog::Question(mut question) => match question.show(&self.ctx) {
                Some(place) => return Some(question.buttons.swap_remove(place).1),
                None => self.dialog = Some(Dialog::Question(question)),
            },
            Dialog::File(mut chooser, on_choice) => match chooser.show(&self.ctx) {
                Choice::Made(path) => return Some(Box::new(move |workbench| on_choice(workbench, path))),
                Choice::Cancelled => self.ctx.request_repaint(),
                Choice::Pending => self.dialog = Some(Dialog::File(chooser, on_choice)),
            },
        }
        None
    }
}
