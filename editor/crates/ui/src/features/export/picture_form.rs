//! What a picture from above shows, and how large it is.

use editor_exchange::export::{Export, Scope, picture};
use eframe::egui::{self, Key};

use crate::widgets;
use crate::workspace::{Popup, Requests, Workspace};

pub struct PictureForm {
    scope: Scope,
    longest_side: f64,
}

impl Default for PictureForm {
    fn default() -> Self {
        Self { scope: Scope::World, longest_side: 2048.0 }
    }
}

impl Popup for PictureForm {
    fn show(&mut self, ctx: &egui::Context, workspace: &Workspace, requests: &mut Requests) -> bool {
        let document = workspace.document();
        let (level, was_typing) = (document.level(), ctx.text_edit_focused());
        let mut scopes = vec![("The world", Scope::World)];
        if let Some(zone) = document.current_zone().map(|zone| zone.id()) {
            let location = editor_edit::commands::zones_of_location(&level.map, zone);
            scopes.extend((location.len() > 1).then_some(("This location", Scope::Zones(location))));
            scopes.push(("This zone", Scope::Zones(vec![zone])));
        }
        let mut size = None;
        let modal = widgets::modal(ctx, "picture form").show(ctx, |ui| {
            ui.set_width(400.0);
            ui.heading("Export a picture from above");
            widgets::labelled(ui, "Of", |ui| {
                scopes.into_iter().for_each(|(name, it)| drop(ui.selectable_value(&mut self.scope, it, name)))
            });
            widgets::field(ui, "Long side", &mut self.longest_side, |it| {
                it.range(16..=picture::LONGEST_SIDE).speed(16).suffix(" px")
            });
            let area = picture::area(level, document.scene(), &self.scope);
            size = area.map(|area| picture::size_for(area, self.longest_side as u32));
            ui.weak(area.zip(size).map_or("There is no ground to draw".to_owned(), |(area, [width, height])| {
                format!("{width} × {height} pixels, for {:.0} × {:.0} units", area.size().x, area.size().y)
            }));
            widgets::dialog_buttons(ui, &["Choose the file…", "Cancel"])
        });
        let answer = modal.inner.or((!was_typing && ctx.input(|input| input.key_pressed(Key::Enter))).then_some(0));
        if let Some(size) = size.filter(|_| answer == Some(0)) {
            let export = Export::Picture { scope: self.scope.clone(), size };
            requests.run(move |workspace| super::choose_file_for(workspace, export));
        }
        answer.is_none() && !modal.should_close()
    }
}
