//! The Source panel. Text that is typed there becomes an edit before any other request is carried out.

mod excerpt;
mod highlight;
mod panel;

use editor_edit::typed_text::TypedText;
use eframe::egui::Key;
use engine_map::TextSpan;

use crate::dock::Tab;
use crate::workbench::keys::ctrl;
use crate::workbench::{Action, Group, Registry, Request, Workbench};
use panel::Source;

pub fn register(registry: &mut Registry) {
    registry.add_actions(&[SHOW_SOURCE]);
    registry.add_feature::<Source>();
    registry.on_commit_typing(commit_text);
}

const SHOW_SOURCE: Action =
    Action::new(Group::Window, "ShowSource", "Show the source", |workbench| workbench.layout.reveal(Tab::Source))
        .found_by("text code")
        .keys(&[ctrl(Key::U)]);

/// What has been typed and is not in the map.
pub fn typed_text(workbench: &Workbench) -> Option<TypedText> {
    workbench.feature::<Source>().typed()
}

/// Whether the panel has been typed in, so that the map should not change under it.
pub fn is_being_typed_in(workbench: &Workbench) -> bool {
    workbench.feature::<Source>().is_being_typed_in()
}

/// Shows text that was typed in an earlier window.
pub fn restore(workbench: &mut Workbench, text: TypedText) {
    workbench.feature_mut::<Source>().restore(text);
    workbench.layout.reveal(Tab::Source);
}

/// Asks for the panel to show a place, until the selection changes.
pub fn show_span(span: TextSpan) -> Request {
    let run = move |workbench: &mut Workbench| {
        let (source, session) = workbench.feature_and_session::<Source>();
        source.show_span(session.document(), span);
        workbench.layout.reveal(Tab::Source);
    };
    Request::AtText { run: Box::new(run), is_edit: false }
}

/// True if the map changed. Text that is refused stays in the panel.
fn commit_text(workbench: &mut Workbench) -> bool {
    let Some(text) = typed_text(workbench) else { return false };
    let command = text.command(&workbench.document().level().map);
    match command.and_then(|command| workbench.session.edit_now(&command)) {
        Ok(_) => {
            workbench.feature_mut::<Source>().drop_typed();
            true
        }
        Err(refusal) => {
            workbench.notices.error(format!("The Source panel's text is not in the map: {refusal}"));
            false
        }
    }
}
