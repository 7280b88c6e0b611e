//! What becomes of a hosted game when the designer quits, or opens another map.
//!
//! The question comes first, but its answer is carried out last. So the game goes on if they cancel the question about
//! unsaved work or the file chooser, or if the other map does not open.

use editor_edit::wording::counted;

use super::super::{StartAt, is_hosting, start_play};
use super::{collect_notes, end, guest_count, start_again};
use crate::workbench::{Feature, Question, Workbench};

/// What the designer has said should happen once another map is open.
#[derive(Default)]
pub struct Plan {
    takes_guests_along: bool,
}

impl Feature for Plan {}

fn title(workbench: &Workbench) -> String {
    format!("You are hosting {}", counted(guest_count(workbench), "guest"))
}

/// Goes on to `quit`, at once unless a game is hosted.
pub fn ask_before_quitting(workbench: &mut Workbench, quit: fn(&mut Workbench)) {
    if !is_hosting(workbench) {
        return quit(workbench);
    }
    let text = "Quitting ends the game for everyone. The notes are kept, but not the paths.";
    workbench.ask(Question::new(title(workbench), text).button("End the game and quit", quit).dismiss("Cancel"));
}

/// Goes on to `open`, at once unless a game is hosted.
pub fn ask_before_another_map(workbench: &mut Workbench, open: impl FnOnce(&mut Workbench) + Clone + 'static) {
    if !is_hosting(workbench) {
        return open(workbench);
    }
    let answer = |takes_guests_along| {
        let open = open.clone();
        move |workbench: &mut Workbench| {
            *workbench.feature_mut::<Plan>() = Plan { takes_guests_along };
            open(workbench);
        }
    };
    let text = "If they come along, they are sent the next map and the files that it uses. \
        This map's notes are kept for it, and the paths are not.";
    let question = Question::new(title(workbench), text)
        .button("End the game and go on", answer(false))
        .button("Take the guests along", answer(true))
        .dismiss("Cancel");
    workbench.ask(question);
}

/// Carries out the answer, now that another map is open. That map is never shared unless the designer has said so.
pub fn follow_to_another_map(workbench: &mut Workbench) {
    let plan = std::mem::take(workbench.feature_mut::<Plan>());
    if !is_hosting(workbench) {
        return;
    }
    // The review is still that of the last map, since its feature hears of the change after this one.
    collect_notes(workbench);
    workbench.notices.withdraw_offers();
    if plan.takes_guests_along
        && let Some(play) = start_play(workbench, StartAt::Level)
    {
        start_again(workbench, play);
    } else {
        end(workbench);
        workbench.notices.info("The hosted game has ended");
    }
}
