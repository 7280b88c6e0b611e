//! Going through the pieces of a kit that are like the one in hand, or like the selected ones.

use editor_edit::commands::Command;
use editor_edit::palette::like_pieces;
use editor_session::tools::Placeable;
use editor_session::tools::place::PlaceTool;
use eframe::egui::Key;
use engine_map::Name;

use crate::workbench::keys::{plain, shift};
use crate::workbench::{Action, Group, Registry, Workbench};

pub fn register(registry: &mut Registry) {
    registry.add_actions(&[NEXT_PIECE, PREVIOUS_PIECE]);
}

pub const NEXT_PIECE: Action =
    Action::new(Group::Tools, "NextPiece", "The next like piece", |workbench| cycle(workbench, 1))
        .found_by("variant cycle")
        .keys(&[plain(Key::N)])
        .enabled_when(has_piece)
        .keeps_gesture_when(|_| true);

pub const PREVIOUS_PIECE: Action =
    Action::new(Group::Tools, "PreviousPiece", "The previous like piece", |workbench| cycle(workbench, -1))
        .found_by("variant cycle")
        .keys(&[shift(Key::N)])
        .enabled_when(has_piece)
        .keeps_gesture_when(|_| true);

fn has_piece(workbench: &Workbench) -> bool {
    workbench.toolbox.active::<PlaceTool>().is_some()
        || (workbench.has_selection() && !workbench.toolbox.is_mid_gesture())
}

fn cycle(workbench: &mut Workbench, step: isize) {
    let document = workbench.document();
    let in_hand = workbench.toolbox.active::<PlaceTool>().and_then(PlaceTool::item).map(|item| Name::new(item.name()));
    let selected = || Some(document.selected_objects().first()?.type_name().clone());
    let Some(name) = in_hand.or_else(selected) else { return };
    let pieces = like_pieces(document.level(), document.current_zone().map(|zone| zone.id()), &name);
    let Some(place) = pieces.iter().position(|piece| piece.name == *document.level().project.current_name(&name))
    else {
        return workbench.notices.warn(format!("There are no pieces like {name}"));
    };
    let model = pieces[(place as isize + step).rem_euclid(pieces.len() as isize) as usize].clone();

    if let Some(tool) = workbench.toolbox.active_mut::<PlaceTool>() {
        tool.pick(Placeable::Type(model));
    } else {
        let targets = workbench.document().selected_ids();
        workbench.edit(Command::Replace { targets, type_name: model.name.clone(), model: Some(model) });
    }
}
