//! Copying and pasting objects as map text, through the system's clipboard.

use std::sync::Arc;

use editor_edit::commands::{Command, FEW_OBJECTS, Fragment};
use editor_edit::wording::counted;
use editor_session::tools::{Intent, Situation, ToolOptions, landing_at, require_ground};
use eframe::egui::{self, Event, ViewportCommand};
use glam::DVec2;

use crate::Editor;
use crate::notices::Tone;

/// Where the text that has been asked for should go.
#[derive(Clone, Copy)]
pub enum Destination {
    InPlace,
    /// A point of the viewport.
    At(DVec2),
}

impl Editor {
    pub(super) fn copy(&mut self, removes: bool) {
        let (level, ids) = (self.document.level().clone(), self.document.selected_ids());
        let is_slight = ids.len() <= FEW_OBJECTS;
        let write = move || {
            let objects = level.map.objects(ids);
            let count = objects.iter().filter(|it| !it.is_terrain()).count();
            Fragment::write(&level, &objects).map(|text| (text, count, Fragment::warning(&level, &objects)))
        };
        let end = move |editor: &mut Self, written| match written {
            Ok((text, count, warning)) => {
                editor.notices.warn_of(warning);
                editor.ctx.copy_text(text);
                match removes {
                    true => editor.edit(editor.removal()),
                    false => editor.notices.add(Tone::Info, format!("Copied {}", counted(count, "object"))),
                }
            }
            Err(refusal) => editor.notices.add(Tone::Error, format!("Not copied: {refusal}")),
        };
        if is_slight { end(self, write()) } else { self.run_job("Copying", write, end) }
    }

    /// Ctrl+V brings its text along. Any other way of pasting must ask the system, which answers some frames later.
    pub(super) fn ask_for_paste(&mut self, ctx: &egui::Context, in_place: bool) {
        const SECONDS_TO_WAIT: f64 = 2.0;
        let destination = if in_place { Destination::InPlace } else { Destination::At(self.viewport.aim()) };
        self.awaited_paste = Some((destination, ctx.input(|input| input.time) + SECONDS_TO_WAIT));
        self.take_paste(ctx);
        if self.awaited_paste.is_some() {
            ctx.send_viewport_cmd(ViewportCommand::RequestPaste);
        }
    }

    /// Pastes this frame's text, if that is awaited, and takes it from whatever else would.
    pub(crate) fn take_paste(&mut self, ctx: &egui::Context) {
        let Some((destination, deadline)) = self.awaited_paste.take() else { return };
        let take =
            |input: &mut egui::InputState| input.events.extract_if(.., |event| matches!(event, Event::Paste(_))).last();
        let Some(Event::Paste(text)) = ctx.input_mut(take) else {
            ctx.request_repaint();
            return match ctx.input(|input| input.time) < deadline {
                true => self.awaited_paste = Some((destination, deadline)),
                false => self.notices.add(Tone::Warning, "The clipboard holds no text"),
            };
        };
        self.run_job(
            "Pasting",
            move || Fragment::parse(&text),
            move |editor, parsed| match parsed {
                Ok(fragment) => editor.paste(Arc::new(fragment), destination),
                Err(cause) => editor.notices.add(Tone::Error, format!("The clipboard was not pasted: {cause}")),
            },
        );
    }

    fn paste(&mut self, fragment: Arc<Fragment>, destination: Destination) {
        // With no ghost to warn of it, a whole village must not land on top of a tree.
        let place_on_objects = self.settings.tools.place_on_objects && fragment.objects().len() == 1;
        let options = &ToolOptions { place_on_objects, ..self.settings.tools.clone() };
        let situation =
            Situation { document: &self.document, lens: self.viewport.lens(), time: self.viewport.time(), options };
        let spot = match destination {
            Destination::InPlace => self.document.current_zone().map(|zone| (zone.id(), None)),
            Destination::At(at) => landing_at(&situation, at, false).map(|(zone, landing)| (zone, Some(landing))),
        };
        if let Some((zone, Some(landing))) = spot
            && let Err(unknown) = require_ground(self.document.level(), (zone, landing))
        {
            return self.notices.add(Tone::Error, format!("Nothing was pasted: {unknown}"));
        }
        match spot {
            Some((zone, landing)) => self.intend(Intent::Edit(Command::Paste { fragment, zone, landing })),
            None => self.notices.add(Tone::Error, "Nothing was pasted: there is no ground under the cursor"),
        }
    }
}
