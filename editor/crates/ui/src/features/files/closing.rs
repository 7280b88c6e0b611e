//! Putting the open map away, to open another or to quit, without losing any of it.

use std::rc::Rc;

use editor_session::settings::WindowShape;
use eframe::egui::{self, Key};

use super::saving::{self, AfterSave};
use super::unsaved::has_unsaved_work;
use crate::features::{export, package, play, source};
use crate::workbench::keys::ctrl;
use crate::workbench::{Action, Feature, Group, Phase, Question, Workbench};

pub const QUIT: Action = Action::new(Group::File, "Quit", "Quit", |workbench| {
    play::ask_before_quitting(workbench, |workbench| close(workbench, Next::Quit));
})
.found_by("exit close")
.keys(&[ctrl(Key::Q)])
.global();

/// What to do once the map may be closed. It is shared, since a question has several answers that lead to it.
#[derive(Clone)]
enum Next {
    Quit,
    Run(Rc<dyn Fn(&mut Workbench)>),
}

/// A request to close the map that is waiting for a save, an export or a package.
#[derive(Default)]
pub struct Closing(Option<Next>);

impl Feature for Closing {
    fn reset(&mut self) {
        self.0 = None;
    }
}

/// Goes on to `next`, which puts another map in this one's place, once the user has dealt with any unsaved work.
pub fn close_then(workbench: &mut Workbench, next: impl FnOnce(&mut Workbench) + Clone + 'static) {
    let next = Next::Run(Rc::new(move |workbench| next.clone()(workbench)));
    play::ask_before_another_map(workbench, |workbench| close(workbench, next));
}

fn close(workbench: &mut Workbench, next: Next) {
    play::stop_playing(workbench);
    workbench.cancel_gesture();
    if workbench.popup.as_mut().is_some_and(|popup| !popup.allows_closing()) {
        return;
    }
    let is_writing = export::is_exporting(workbench) || package::is_packaging(workbench);
    let must_wait = workbench.session.is_saving() || (matches!(next, Next::Quit) && is_writing);
    cancel_closing(workbench);
    if must_wait {
        workbench.feature_mut::<Closing>().0 = Some(next);
    } else if has_unsaved_work(workbench) {
        ask_about_unsaved_work(workbench, next);
    } else {
        go_on(workbench, next);
    }
}

/// Forgets any request to close the map that is waiting.
pub fn cancel_closing(workbench: &mut Workbench) {
    workbench.feature_mut::<Closing>().0 = None;
}

/// Tries again to close the map, once the save that it was waiting for has ended.
pub fn resume_closing(workbench: &mut Workbench) {
    if workbench.session.is_saving() {
        return;
    }
    // After a failure there is a dialog that says why, and the map stays open.
    if let Some(next) = workbench.feature_mut::<Closing>().0.take()
        && workbench.dialog.is_none()
    {
        close(workbench, next);
    }
}

fn ask_about_unsaved_work(workbench: &mut Workbench, next: Next) {
    let title = format!("Save the changes to {}?", workbench.document().file_name());
    let text = match source::typed_text(workbench) {
        Some(_) => "They will be lost otherwise. The text in the Source panel cannot be saved as it is.",
        None => "They will be lost otherwise.",
    };
    let after_saving = next.clone();
    let close_again: AfterSave = Some(Rc::new(move |workbench| close(workbench, after_saving.clone())));
    let question = Question::new(title, text)
        .button("Save", |workbench| saving::save(workbench, close_again))
        .button("Don't save", |workbench| go_on(workbench, next))
        .dismiss("Cancel");
    workbench.ask(question);
}

fn go_on(workbench: &mut Workbench, next: Next) {
    match next {
        Next::Run(run) => run(workbench),
        Next::Quit => {
            workbench.phase = Phase::Quitting;
            workbench.settings.window = window_shape(&workbench.ctx, workbench.settings.window);
            workbench.session.discard_autosave();
            workbench.ctx.send_viewport_cmd(egui::ViewportCommand::Close);
        }
    }
}

/// The window's shape, to open with next time. A maximized window keeps the size that it goes back to.
fn window_shape(ctx: &egui::Context, before: WindowShape) -> WindowShape {
    let maximized = ctx.input(|input| input.viewport().maximized == Some(true));
    let size = if maximized { before.size } else { (ctx.viewport_rect().size() * ctx.zoom_factor()).round().into() };
    WindowShape { size, maximized }
}
