//! Colours for map text.

use eframe::egui::text::LayoutJob;
use eframe::egui::{self, Color32, Stroke, TextFormat};
use engine_base::lines::{self, Span};
use engine_map::syntax::number;
use engine_map::syntax::scanner::Scanner;

use crate::theme;

/// `marked` gets a tint behind it, and what is `damaged` a line under it.
pub fn job(ui: &egui::Ui, text: &str, marked: &[Span], damaged: &[Span]) -> LayoutJob {
    let visuals = ui.visuals();
    let mut colours = vec![visuals.text_color(); text.len()];
    tokens(ui, text).into_iter().for_each(|(span, colour)| colours[span].fill(colour));
    let style =
        |at: usize| (colours[at], marked.iter().any(|it| it.contains(&at)), damaged.iter().any(|it| it.contains(&at)));
    let (mut job, mut start) = (LayoutJob::default(), 0);
    while start < text.len() {
        let (color, is_marked, is_damaged) = style(start);
        let end = text[start..]
            .char_indices()
            .map(|(at, _)| start + at)
            .find(|at| style(*at) != style(start))
            .unwrap_or(text.len());
        let format = TextFormat {
            font_id: egui::TextStyle::Monospace.resolve(ui.style()),
            color,
            background: if is_marked { theme::ACCENT.gamma_multiply(0.16) } else { Color32::TRANSPARENT },
            underline: if is_damaged { Stroke::new(1.5, visuals.error_fg_color) } else { Stroke::NONE },
            ..TextFormat::default()
        };
        job.append(&text[start..end], 0.0, format);
        start = end;
    }
    job
}

fn tokens(ui: &egui::Ui, text: &str) -> Vec<(Span, Color32)> {
    let (numeric, quoted, tagged) = (theme::axis_text(ui, 1), ui.visuals().warn_fg_color, theme::axis_text(ui, 2));
    let (mut scanner, mut found) = (Scanner::new(text, 0), Vec::new());
    while scanner.at < text.len() {
        scanner.skip_spaces();
        let start = scanner.at;
        if scanner.rest().starts_with("//") {
            scanner.at = lines::end(text, start);
            found.push((start..scanner.at, ui.visuals().weak_text_color()));
        } else if scanner.peek() == Some(b'[') {
            found.push((scanner.tag().span, tagged));
        } else if let Some(name) = scanner.property_name() {
            found.push((name, ui.visuals().strong_text_color()));
        } else if let Some(keyword) = ["mesh ", "animmesh "]
            .into_iter()
            .find(|it| scanner.rest().get(..it.len()).is_some_and(|own| own.eq_ignore_ascii_case(it)))
        {
            found.push((start..start + keyword.len(), ui.visuals().strong_text_color()));
            scanner.at += keyword.len();
            scanner.skip_spaces();
            found.push((scanner.name(), tagged));
        } else {
            let value = scanner.value();
            let colour =
                if number::parse(&value.text(text)).is_some() { Some(numeric) } else { value.quote.map(|_| quoted) };
            found.extend(colour.map(|colour| (value.span, colour)));
            // What is left is a semicolon or a line break.
            scanner.at += usize::from(scanner.at == start && start < text.len());
        }
    }
    found
}
