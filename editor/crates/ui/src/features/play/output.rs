//! What a program that the editor launched has written, and how it ended.

use std::collections::VecDeque;

use editor_session::document::Document;
use editor_session::launch::{Launched, Report};
use eframe::egui::{self, RichText};

use crate::dock::Tab;
use crate::widgets;
use crate::workbench::{Feature, PanelContext};

const MOST_LINES: usize = 5000;

#[derive(Clone, Copy, PartialEq)]
enum Stream {
    Editor,
    Output,
    ErrorOutput,
}

#[derive(Default)]
pub struct Output {
    running: Option<Launched>,
    was_stopped: bool,
    lines: VecDeque<(Stream, String)>,
}

impl Feature for Output {
    fn tab(&self, _: &Document) -> Option<Tab> {
        Some(Tab::Output)
    }

    fn show_panel(&mut self, ui: &mut egui::Ui, _: &mut PanelContext<'_>) {
        self.show(ui);
    }
}

impl Output {
    pub fn is_running(&self) -> bool {
        self.running.is_some()
    }

    /// Ends whatever ran before.
    pub fn watch(&mut self, launched: Launched) {
        *self = Self { running: Some(launched), ..Self::default() };
    }

    pub fn stop(&mut self) {
        if let Some(running) = &mut self.running {
            running.stop();
        }
        self.was_stopped = true;
    }

    /// Takes in what has been reported. Gives a message if the program has just failed.
    pub fn catch_up(&mut self) -> Option<String> {
        let mut failure = None;
        for report in self.running.as_ref().map(Launched::take_reports).unwrap_or_default() {
            let line = match report {
                Report::Started(command) => (Stream::Editor, command),
                Report::Output(line) => (Stream::Output, line),
                Report::ErrorOutput(line) => (Stream::ErrorOutput, line),
                Report::Ended(outcome) => {
                    self.running = None;
                    failure = match outcome {
                        Ok(status) if status.success() || self.was_stopped => None,
                        Ok(status) => Some(format!("The game failed ({status})")),
                        Err(error) => Some(format!("The game did not start: {error:#}")),
                    };
                    let ending = if self.was_stopped { "It was stopped" } else { "It has ended" };
                    (Stream::Editor, failure.clone().unwrap_or_else(|| ending.to_owned()))
                }
            };
            self.lines.push_back(line);
        }
        self.lines.drain(..self.lines.len().saturating_sub(MOST_LINES));
        failure
    }

    fn show(&mut self, ui: &mut egui::Ui) {
        widgets::row_from_right(ui, |ui| {
            if ui.button("Clear").clicked() {
                self.lines.clear();
            }
            if ui.button("Copy").accessible_name("Copy the output").clicked() {
                ui.copy_text(self.lines.iter().flat_map(|(_, line)| [line, "\n"]).collect());
            }
            if ui.add_enabled(self.is_running(), egui::Button::new("End the program")).clicked() {
                self.stop();
            }
            widgets::rest_of_row(ui, |ui| ui.weak(if self.is_running() { "Running" } else { "Nothing is running" }));
        });
        self.show_lines(ui);
    }

    fn show_lines(&self, ui: &mut egui::Ui) {
        ui.spacing_mut().item_spacing.y = 0.0;
        let height = ui.text_style_height(&egui::TextStyle::Monospace);
        egui::ScrollArea::both().auto_shrink(false).stick_to_bottom(true).show_rows(
            ui,
            height,
            self.lines.len(),
            |ui, rows| {
                for (stream, line) in self.lines.range(rows) {
                    let colour = match stream {
                        Stream::Editor => ui.visuals().weak_text_color(),
                        Stream::Output => ui.visuals().text_color(),
                        Stream::ErrorOutput => ui.visuals().warn_fg_color,
                    };
                    ui.add(egui::Label::new(RichText::new(line).monospace().color(colour)).extend().selectable(true));
                }
            },
        );
    }
}
