//! Going through the pieces of a kit that are like the one in hand, or like the selected ones.

use editor_edit::commands::Command;
use editor_edit::palette::like_pieces;
use editor_session::tools::Placeable;
use editor_session::tools::place::PlaceTool;
use eframe::egui::Key;
use engine_map::Name;

use crate::workspace::keys::{plain, shift};
use crate::workspace::{Action, Group, Registry, Workspace};

pub fn register(registry: &mut Registry) {
    registry.add_actions(&[NEXT_PIECE, PREVIOUS_PIECE]);
}

pub const NEXT_PIECE: Action =
    Action::new(Group::Tools, "NextPiece", "The next like piece", |workspace| cycle(workspace, 1))
        .keys(&[plain(Key::N)])
        .enabled_when(has_piece)
        .keeps_gesture_when(|_| true);

pub const PREVIOUS_PIECE: Action =
    Action::new(Group::Tools, "PreviousPiece", "The previous like piece", |workspace| cycle(workspace, -1))
        .keys(&[shift(Key::N)])
        .enabled_when(has_piece)
        .keeps_gesture_when(|_| true);

fn has_piece(workspace: &Workspace) -> bool {
    workspace.toolbox.active::<PlaceTool>().is_some()
        || (workspace.has_selection() && !workspace.toolbox.is_mid_gesture())
}

fn cycle(workspace: &mut Workspace, step: isize) {
    let document = workspace.document();
    let in_hand = workspace.toolbox.active::<PlaceTool>().and_then(PlaceTool::item).map(|item| Name::new(item.name()));
    let selected = || Some(document.selected_objects().first()?.type_name().clone());
    let Some(name) = in_hand.or_else(selected) else { return };
    let pieces = like_pieces(document.level(), document.current_zone().map(|zone| zone.id()), &name);
    let Some(place) = pieces.iter().position(|piece| piece.name == *document.level().project.current_name(&name))
    else {
        return workspace.notices.warn(format!("There are no pieces like {name}"));
    };
    let model = pieces[(place as isize + step).rem_euclid(pieces.len() as isize) as usize].clone();

    if let Some(tool) = workspace.toolbox.active_mut::<PlaceTool>() {
        tool.pick(Placeable::Type(model));
    } else {
        let targets = workspace.document().selected_ids();
        workspace.edit(Command::Replace { targets, type_name: model.name.clone(), model: Some(model) });
    }
}
