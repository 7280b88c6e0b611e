//! Dropping, aligning and distributing the selection, and changing its place in the draw list.

use editor_edit::commands::{About, Command, Edge, Motion, middle_of};
use editor_session::document::Document;
use eframe::egui::Key;
use engine_map::{Object, Zone};
use glam::DQuat;

use crate::workspace::keys::{ctrl, plain, shift};
use crate::workspace::{Action, Group, Registry, Workspace};

pub fn register(registry: &mut Registry) {
    registry.add_actions(&[DROP, DROP_TO_GROUND, ALIGN_TO_SLOPE]);
    registry.add_actions(MIRROR);
    registry.add_actions(&ALIGN.concat());
    registry.add_actions(DISTRIBUTE);
    registry.add_actions(DRAW_ORDER);
}

pub const DROP: Action = Action::new(Group::Arrange, "DropToGround", "Drop onto what is below", |workspace| {
    arrange(workspace, Motion::DropToSurface);
})
.keys(&[plain(Key::End), plain(Key::PageDown)])
.enabled_when(Workspace::has_selection);

pub const DROP_TO_GROUND: Action = Action::new(Group::Arrange, "DropThrough", "Drop to the ground", |workspace| {
    arrange(workspace, Motion::DropToGround);
})
.keys(&[ctrl(Key::End)])
.enabled_when(Workspace::has_selection);

pub const ALIGN_TO_SLOPE: Action = Action::new(Group::Arrange, "AlignToSlope", "Align to the slope", |workspace| {
    arrange(workspace, Motion::AlignToSlope);
})
.keys(&[shift(Key::End), shift(Key::PageDown)])
.enabled_when(Workspace::has_selection);

/// One group of actions for each axis.
pub const ALIGN: &[&[Action]] = &[
    &[
        align("AlignMinX", "Align X to the least", |workspace| align_to(workspace, 0, Edge::Min)),
        align("AlignMiddleX", "Align X to the middle", |workspace| align_to(workspace, 0, Edge::Middle)),
        align("AlignMaxX", "Align X to the greatest", |workspace| align_to(workspace, 0, Edge::Max)),
    ],
    &[
        align("AlignMinY", "Align Y to the lowest", |workspace| align_to(workspace, 1, Edge::Min)),
        align("AlignMiddleY", "Align Y to the middle", |workspace| align_to(workspace, 1, Edge::Middle)),
        align("AlignMaxY", "Align Y to the highest", |workspace| align_to(workspace, 1, Edge::Max)),
    ],
    &[
        align("AlignMinZ", "Align Z to the least", |workspace| align_to(workspace, 2, Edge::Min)),
        align("AlignMiddleZ", "Align Z to the middle", |workspace| align_to(workspace, 2, Edge::Middle)),
        align("AlignMaxZ", "Align Z to the greatest", |workspace| align_to(workspace, 2, Edge::Max)),
    ],
];

pub const DISTRIBUTE: &[Action] = &[
    distribute("DistributeLine", "Distribute between the ends", |workspace| distribute_along(workspace, None)),
    distribute("DistributeX", "Distribute along X", |workspace| distribute_along(workspace, Some(0))),
    distribute("DistributeY", "Distribute along Y", |workspace| distribute_along(workspace, Some(1))),
    distribute("DistributeZ", "Distribute along Z", |workspace| distribute_along(workspace, Some(2))),
];

pub const MIRROR: &[Action] = &[
    on_selection("MirrorX", "Mirror along X", |workspace| mirror(workspace, 0)),
    on_selection("MirrorY", "Mirror along Y", |workspace| mirror(workspace, 1)),
    on_selection("MirrorZ", "Mirror along Z", |workspace| mirror(workspace, 2)),
];

pub const DRAW_ORDER: &[Action] = &[
    on_selection("ListFirst", "List first, after the terrain", |workspace| reorder(workspace, ListPlace::First)),
    on_selection("ListEarlier", "List earlier", |workspace| reorder(workspace, ListPlace::Earlier)),
    on_selection("ListLater", "List later", |workspace| reorder(workspace, ListPlace::Later)),
    on_selection("ListLast", "List last", |workspace| reorder(workspace, ListPlace::Last)),
];

const fn align(name: &'static str, label: &'static str, run: fn(&mut Workspace)) -> Action {
    Action::new(Group::Arrange, name, label, run).enabled_when(|workspace| workspace.document().selection().len() >= 2)
}

const fn distribute(name: &'static str, label: &'static str, run: fn(&mut Workspace)) -> Action {
    Action::new(Group::Arrange, name, label, run).enabled_when(|workspace| workspace.document().selection().len() >= 3)
}

const fn on_selection(name: &'static str, label: &'static str, run: fn(&mut Workspace)) -> Action {
    Action::new(Group::Arrange, name, label, run).enabled_when(Workspace::has_selection)
}

fn arrange(workspace: &mut Workspace, motion: Motion) {
    workspace.edit(Command::Arrange(workspace.document().selected_ids(), motion));
}

fn mirror(workspace: &mut Workspace, axis: usize) {
    let objects = workspace.document().selected_objects();
    let options = &workspace.settings.tools;
    let about = if objects.len() > 1 && !options.own_origins {
        About::Point(middle_of(&objects), DQuat::IDENTITY)
    } else if options.local_axes {
        About::EachWithOwnAxes
    } else {
        About::EachWithWorldAxes
    };
    arrange(workspace, Motion::Mirror { axis, about });
}

fn align_to(workspace: &mut Workspace, axis: usize, to: Edge) {
    arrange(workspace, Motion::Align { axis, to });
}

fn distribute_along(workspace: &mut Workspace, axis: Option<usize>) {
    arrange(workspace, Motion::Distribute { axis });
}

#[derive(Clone, Copy)]
enum ListPlace {
    First,
    Earlier,
    Later,
    Last,
}

fn reorder(workspace: &mut Workspace, place: ListPlace) {
    let document = workspace.document();
    if let Some(command) = document.current_zone().and_then(|zone| reordering(document, zone, place)) {
        workspace.edit(command);
    }
}

/// The edit that moves the part of the selection that is in a zone. `None` if it can go no further.
fn reordering(document: &Document, zone: &Zone, place: ListPlace) -> Option<Command> {
    let mut objects = document.selected_objects();
    objects.retain(|object| object.zone().id() == zone.id() && !object.is_terrain());
    let first = objects.first()?.index();
    let last = objects.last()?.index();
    let after = match place {
        ListPlace::First => zone.terrain_object(),
        ListPlace::Earlier => zone.object(first.checked_sub(2)?),
        ListPlace::Later => zone.object(last + 1),
        ListPlace::Last => zone.objects().filter(|object| !document.selection().contains(&object.id())).last(),
    };
    Some(Command::Reorder { targets: objects.iter().map(Object::id).collect(), after: after?.id() })
}
