//! Syntax highlighting for map text.

use eframe::egui::text::LayoutJob;
use eframe::egui::{self, Color32, Stroke, TextFormat};
use engine_base::lines::{self, Span};
use engine_map::syntax::number;
use engine_map::syntax::scanner::Scanner;

use crate::theme;

/// How one character is drawn.
#[derive(PartialEq)]
struct Style {
    colour: Color32,
    is_marked: bool,
    is_damaged: bool,
}

/// Lays out map text in colour. What is `marked` gets a tint behind it, and what is `damaged` a line under it.
pub fn layout_job(ui: &egui::Ui, text: &str, marked: &[Span], damaged: &[Span]) -> LayoutJob {
    let colours = byte_colours(ui, text);
    let style_at = |at: usize| Style {
        colour: colours[at],
        is_marked: marked.iter().any(|span| span.contains(&at)),
        is_damaged: damaged.iter().any(|span| span.contains(&at)),
    };
    let mut job = LayoutJob::default();
    let mut start = 0;
    while start < text.len() {
        let style = style_at(start);
        let mut offsets = text[start..].char_indices().map(|(offset, _)| start + offset);
        let end = offsets.find(|&at| style_at(at) != style).unwrap_or(text.len());
        job.append(&text[start..end], 0.0, style.format(ui));
        start = end;
    }
    job
}

impl Style {
    fn format(&self, ui: &egui::Ui) -> TextFormat {
        TextFormat {
            font_id: egui::TextStyle::Monospace.resolve(ui.style()),
            color: self.colour,
            background: if self.is_marked { theme::ACCENT.gamma_multiply(0.16) } else { Color32::TRANSPARENT },
            underline: if self.is_damaged { Stroke::new(1.5, ui.visuals().error_fg_color) } else { Stroke::NONE },
            ..TextFormat::default()
        }
    }
}

/// The colour of each byte of the text.
fn byte_colours(ui: &egui::Ui, text: &str) -> Vec<Color32> {
    let visuals = ui.visuals();
    let number_colour = theme::axis_text(ui, 1);
    let name_colour = theme::axis_text(ui, 2);
    let mut colours = vec![visuals.text_color(); text.len()];
    let mut scanner = Scanner::new(text, 0);
    while scanner.at < text.len() {
        scanner.skip_spaces();
        let start = scanner.at;
        if scanner.rest().starts_with("//") {
            scanner.at = lines::end(text, start);
            colours[start..scanner.at].fill(visuals.weak_text_color());
        } else if scanner.peek() == Some(b'[') {
            colours[scanner.tag().span].fill(name_colour);
        } else if let Some(name) = scanner.property_name() {
            colours[name].fill(visuals.strong_text_color());
        } else if let Some(keyword) = leading_keyword(scanner.rest()) {
            colours[start..start + keyword.len()].fill(visuals.strong_text_color());
            scanner.at += keyword.len();
            scanner.skip_spaces();
            colours[scanner.name()].fill(name_colour);
        } else {
            let value = scanner.value();
            if number::parse(&value.text(text)).is_some() {
                colours[value.span].fill(number_colour);
            } else if value.quote.is_some() {
                colours[value.span].fill(visuals.warn_fg_color);
            }
            // If no value was read, the scanner is at a semicolon or a line break.
            if scanner.at == start && start < text.len() {
                scanner.at += 1;
            }
        }
    }
    colours
}

/// The keyword of a model's declaration with the space after it, if the text starts with one.
fn leading_keyword(text: &str) -> Option<&'static str> {
    let starts_with =
        |keyword: &&str| text.get(..keyword.len()).is_some_and(|start| start.eq_ignore_ascii_case(keyword));
    ["mesh ", "animmesh "].into_iter().find(starts_with)
}
