//! The Source panel. Text that is typed there becomes an edit before any other request is carried out.

mod excerpt;
mod highlight;
mod panel;

use editor_edit::typed_text::TypedText;
use eframe::egui::Key;
use engine_map::TextSpan;

use crate::dock::Tab;
use crate::workspace::keys::ctrl;
use crate::workspace::{Action, Group, Registry, Request, Workspace};
use panel::Source;

pub fn register(registry: &mut Registry) {
    registry.add_actions(&[SHOW_SOURCE]);
    registry.add_feature::<Source>();
    registry.on_commit_typing(commit_text);
}

const SHOW_SOURCE: Action =
    Action::new(Group::Window, "ShowSource", "Show the source", |workspace| workspace.layout.reveal(Tab::Source))
        .keys(&[ctrl(Key::U)]);

/// What has been typed and is not in the map.
pub fn typed_text(workspace: &Workspace) -> Option<TypedText> {
    workspace.feature::<Source>().typed()
}

/// Whether the panel has been typed in, so that the map should not change under it.
pub fn is_being_typed_in(workspace: &Workspace) -> bool {
    workspace.feature::<Source>().is_being_typed_in()
}

/// Shows text that was typed in an earlier window.
pub fn restore(workspace: &mut Workspace, text: TypedText) {
    workspace.feature_mut::<Source>().restore(text);
    workspace.layout.reveal(Tab::Source);
}

/// Asks for the panel to show a place, until the selection changes.
pub fn show_span(span: TextSpan) -> Request {
    let run = move |workspace: &mut Workspace| {
        let (source, session) = workspace.feature_and_session::<Source>();
        source.show_span(session.document(), span);
        workspace.layout.reveal(Tab::Source);
    };
    Request::AtText { run: Box::new(run), is_edit: false }
}

/// True if the map changed. Text that is refused stays in the panel.
fn commit_text(workspace: &mut Workspace) -> bool {
    let Some(text) = typed_text(workspace) else { return false };
    let command = text.command(&workspace.document().level().map);
    match command.and_then(|command| workspace.session.edit_now(&command)) {
        Ok(_) => {
            workspace.feature_mut::<Source>().drop_typed();
            true
        }
        Err(refusal) => {
            workspace.notices.error(format!("The Source panel's text is not in the map: {refusal}"));
            false
        }
    }
}
