//! Putting the open map away, to open another or to quit, without losing any of it.

use std::rc::Rc;

use editor_session::settings::WindowShape;
use eframe::egui::{self, Key};

use super::saving::{self, AfterSave};
use super::unsaved::has_unsaved_work;
use crate::features::{export, play, source};
use crate::workspace::keys::ctrl;
use crate::workspace::{Action, Feature, Group, Phase, Question, Workspace};

pub const QUIT: Action = Action::new(Group::File, "Quit", "Quit", |workspace| {
    play::ask_before_quitting(workspace, |workspace| close(workspace, Next::Quit));
})
.keys(&[ctrl(Key::Q)])
.global();

/// What to do once the map may be closed. It is shared, since a question has several answers that lead to it.
#[derive(Clone)]
enum Next {
    Quit,
    Run(Rc<dyn Fn(&mut Workspace)>),
}

/// A request to close the map that is waiting for a save or an export.
#[derive(Default)]
pub struct Closing(Option<Next>);

impl Feature for Closing {
    fn reset(&mut self) {
        self.0 = None;
    }
}

/// Goes on to `next`, which puts another map in this one's place, once the user has dealt with any unsaved work.
pub fn close_then(workspace: &mut Workspace, next: impl FnOnce(&mut Workspace) + Clone + 'static) {
    let next = Next::Run(Rc::new(move |workspace| next.clone()(workspace)));
    play::ask_before_another_map(workspace, |workspace| close(workspace, next));
}

fn close(workspace: &mut Workspace, next: Next) {
    play::stop_playing(workspace);
    workspace.cancel_gesture();
    if workspace.popup.as_mut().is_some_and(|popup| !popup.allows_closing()) {
        return;
    }
    let must_wait = workspace.session.is_saving() || (matches!(next, Next::Quit) && export::is_exporting(workspace));
    cancel_closing(workspace);
    if must_wait {
        workspace.feature_mut::<Closing>().0 = Some(next);
    } else if has_unsaved_work(workspace) {
        ask_about_unsaved_work(workspace, next);
    } else {
        go_on(workspace, next);
    }
}

/// Forgets any request to close the map that is waiting.
pub fn cancel_closing(workspace: &mut Workspace) {
    workspace.feature_mut::<Closing>().0 = None;
}

/// Tries again to close the map, once the save that it was waiting for has ended.
pub fn resume_closing(workspace: &mut Workspace) {
    if workspace.session.is_saving() {
        return;
    }
    // After a failure there is a dialog that says why, and the map stays open.
    if let Some(next) = workspace.feature_mut::<Closing>().0.take()
        && workspace.dialog.is_none()
    {
        close(workspace, next);
    }
}

fn ask_about_unsaved_work(workspace: &mut Workspace, next: Next) {
    let title = format!("Save the changes to {}?", workspace.document().file_name());
    let text = match source::typed_text(workspace) {
        Some(_) => "They will be lost otherwise. The text in the Source panel cannot be saved as it is.",
        None => "They will be lost otherwise.",
    };
    let after_saving = next.clone();
    let close_again: AfterSave = Some(Rc::new(move |workspace| close(workspace, after_saving.clone())));
    let question = Question::new(title, text)
        .button("Save", |workspace| saving::save(workspace, close_again))
        .button("Don't save", |workspace| go_on(workspace, next))
        .dismiss("Cancel");
    workspace.ask(question);
}

fn go_on(workspace: &mut Workspace, next: Next) {
    match next {
        Next::Run(run) => run(workspace),
        Next::Quit => {
            workspace.phase = Phase::Quitting;
            workspace.settings.window = window_shape(&workspace.ctx, workspace.settings.window);
            workspace.session.discard_autosave();
            workspace.ctx.send_viewport_cmd(egui::ViewportCommand::Close);
        }
    }
}

/// The window's shape, to open with next time. A maximized window keeps the size that it goes back to.
fn window_shape(ctx: &egui::Context, before: WindowShape) -> WindowShape {
    let maximized = ctx.input(|input| input.viewport().maximized == Some(true));
    let size = if maximized { before.size } else { (ctx.viewport_rect().size() * ctx.zoom_factor()).round().into() };
    WindowShape { size, maximized }
}
