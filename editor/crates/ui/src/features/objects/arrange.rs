//! Dropping, aligning and distributing the selection, and changing its place in the draw list.

use editor_edit::commands::{About, Command, Edge, Motion, middle_of};
use editor_session::document::Document;
use eframe::egui::Key;
use engine_map::{Object, Zone};
use glam::DQuat;

use crate::workbench::keys::{alt, ctrl, plain, shift};
use crate::workbench::{Action, Group, Registry, Workbench};

pub fn register(registry: &mut Registry) {
    registry.add_actions(&[DROP, DROP_TO_GROUND, ALIGN_TO_SLOPE]);
    registry.add_actions(MIRROR);
    registry.add_actions(&ALIGN.concat());
    registry.add_actions(DISTRIBUTE);
    registry.add_actions(DRAW_ORDER);
}

pub const DROP: Action = Action::new(Group::Arrange, "DropToGround", "Drop onto what is below", |workbench| {
    arrange(workbench, Motion::DropToSurface);
})
.found_by("snap floor surface")
.keys(&[plain(Key::End), plain(Key::PageDown)])
.mac_keys(&[alt(Key::D), plain(Key::End), plain(Key::PageDown)])
.enabled_when(Workbench::has_selection);

pub const DROP_TO_GROUND: Action = Action::new(Group::Arrange, "DropThrough", "Drop to the ground", |workbench| {
    arrange(workbench, Motion::DropToGround);
})
.found_by("snap floor terrain")
.keys(&[ctrl(Key::End)])
.mac_keys(&[alt(Key::G), ctrl(Key::End)])
.enabled_when(Workbench::has_selection);

pub const ALIGN_TO_SLOPE: Action = Action::new(Group::Arrange, "AlignToSlope", "Align to the slope", |workbench| {
    arrange(workbench, Motion::AlignToSlope);
})
.found_by("normal surface tilt")
.keys(&[shift(Key::End), shift(Key::PageDown)])
.mac_keys(&[alt(Key::T), shift(Key::End), shift(Key::PageDown)])
.enabled_when(Workbench::has_selection);

/// One group of actions for each axis.
pub const ALIGN: &[&[Action]] = &[
    &[
        align("AlignMinX", "Align X to the least", |workbench| align_to(workbench, 0, Edge::Min)),
        align("AlignMiddleX", "Align X to the middle", |workbench| align_to(workbench, 0, Edge::Middle)),
        align("AlignMaxX", "Align X to the greatest", |workbench| align_to(workbench, 0, Edge::Max)),
    ],
    &[
        align("AlignMinY", "Align Y to the lowest", |workbench| align_to(workbench, 1, Edge::Min)),
        align("AlignMiddleY", "Align Y to the middle", |workbench| align_to(workbench, 1, Edge::Middle)),
        align("AlignMaxY", "Align Y to the highest", |workbench| align_to(workbench, 1, Edge::Max)),
    ],
    &[
        align("AlignMinZ", "Align Z to the least", |workbench| align_to(workbench, 2, Edge::Min)),
        align("AlignMiddleZ", "Align Z to the middle", |workbench| align_to(workbench, 2, Edge::Middle)),
        align("AlignMaxZ", "Align Z to the greatest", |workbench| align_to(workbench, 2, Edge::Max)),
    ],
];

pub const DISTRIBUTE: &[Action] = &[
    distribute("DistributeLine", "Distribute between the ends", |workbench| distribute_along(workbench, None))
        .found_by("space evenly"),
    distribute("DistributeX", "Distribute along X", |workbench| distribute_along(workbench, Some(0))),
    distribute("DistributeY", "Distribute along Y", |workbench| distribute_along(workbench, Some(1))),
    distribute("DistributeZ", "Distribute along Z", |workbench| distribute_along(workbench, Some(2))),
];

pub const MIRROR: &[Action] = &[
    on_selection("MirrorX", "Mirror along X", |workbench| mirror(workbench, 0)).found_by("flip"),
    on_selection("MirrorY", "Mirror along Y", |workbench| mirror(workbench, 1)).found_by("flip"),
    on_selection("MirrorZ", "Mirror along Z", |workbench| mirror(workbench, 2)).found_by("flip"),
];

pub const DRAW_ORDER: &[Action] = &[
    on_selection("ListFirst", "List first, after the terrain", |workbench| reorder(workbench, ListPlace::First)),
    on_selection("ListEarlier", "List earlier", |workbench| reorder(workbench, ListPlace::Earlier)),
    on_selection("ListLater", "List later", |workbench| reorder(workbench, ListPlace::Later)),
    on_selection("ListLast", "List last", |workbench| reorder(workbench, ListPlace::Last)),
];

const fn align(name: &'static str, label: &'static str, run: fn(&mut Workbench)) -> Action {
    Action::new(Group::Arrange, name, label, run).enabled_when(|workbench| workbench.document().selection().len() >= 2)
}

const fn distribute(name: &'static str, label: &'static str, run: fn(&mut Workbench)) -> Action {
    Action::new(Group::Arrange, name, label, run).enabled_when(|workbench| workbench.document().selection().len() >= 3)
}

const fn on_selection(name: &'static str, label: &'static str, run: fn(&mut Workbench)) -> Action {
    Action::new(Group::Arrange, name, label, run).enabled_when(Workbench::has_selection)
}

fn arrange(workbench: &mut Workbench, motion: Motion) {
    workbench.edit(Command::Arrange(workbench.document().selected_ids(), motion));
}

fn mirror(workbench: &mut Workbench, axis: usize) {
    let objects = workbench.document().selected_objects();
    let options = &workbench.settings.tools;
    let about = if objects.len() > 1 && !options.own_origins {
        About::Point(middle_of(&objects), DQuat::IDENTITY)
    } else if options.local_axes {
        About::EachWithOwnAxes
    } else {
        About::EachWithWorldAxes
    };
    arrange(workbench, Motion::Mirror { axis, about });
}

fn align_to(workbench: &mut Workbench, axis: usize, to: Edge) {
    arrange(workbench, Motion::Align { axis, to });
}

fn distribute_along(workbench: &mut Workbench, axis: Option<usize>) {
    arrange(workbench, Motion::Distribute { axis });
}

#[derive(Clone, Copy)]
enum ListPlace {
    First,
    Earlier,
    Later,
    Last,
}

fn reorder(workbench: &mut Workbench, place: ListPlace) {
    let document = workbench.document();
    if let Some(command) = document.current_zone().and_then(|zone| reordering(document, zone, place)) {
        workbench.edit(command);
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
