//! Comparing the map with other versions of it, going back to them, and settling the conflicts of a merge.

mod changes;
mod conflicts;
mod markers;

use editor_edit::wording::counted;
use editor_session::Event;
use editor_session::document::ExternalChange;

use super::files;
use crate::dock::Tab;
use crate::workbench::{Registry, Workbench};
use changes::Changes;

pub use changes::compare_menu;

pub fn register(registry: &mut Registry) {
    registry.add_actions(&changes::COMPARISONS);
    registry.add_feature::<Changes>();
    registry.add_feature::<conflicts::Conflicts>();
    registry.on_search(changes::earlier_saves_to_search);
    registry.on_update(changes::keep_comparing);
    registry.on_event(|workbench, event| {
        if let Event::ExternalChange(change) = event {
            report_external_change(workbench, change);
        }
    });
}

fn report_external_change(workbench: &mut Workbench, change: &ExternalChange) {
    const SHOW: &str = "Show what changed";
    let name = workbench.document().file_name();
    let text = if change.is_from_git {
        format!("Git has left {name} unmerged")
    } else if change.is_merged {
        format!("Merged what changed on disk: {}", change.summary)
    } else {
        format!("Reloaded {name}: {}", change.summary)
    };
    workbench.feature_mut::<Changes>().before_external_change = Some(change.before.clone());
    let notices = &mut workbench.notices;
    notices.withdraw_offers();
    notices.warn_of(&change.notes);
    if change.conflicts > 0 {
        let text = format!("{text}. Settle {}", counted(change.conflicts, "conflict"));
        notices.warn_and_offer(text, SHOW, changes::WITH_BEFORE_EXTERNAL_CHANGE);
        workbench.layout.reveal(Tab::Conflicts);
    } else if change.is_from_git {
        notices.offer(format!("{text}, but it has no conflicts"), files::MARK_SETTLED.label(), files::MARK_SETTLED);
    } else {
        notices.offer(text, SHOW, changes::WITH_BEFORE_EXTERNAL_CHANGE);
    }
}
