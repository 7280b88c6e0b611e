//! What can be done with the selected shapes, and with the chosen point of one.

use editor_edit::commands::Command;
use editor_edit::commands::shapes::{
    BakeShapes, JoinShapes, Reshape, RestoreOmitted, ReverseShape, SaveStyle, SplitShape,
};
use editor_edit::shape::catalogue::CURVED;
use editor_edit::shape::{Corner, Kind, Shape};
use editor_session::document::Document;
use editor_session::tools::shape::{ShapeTool, selected_shape};
use editor_session::workspace::Workspace;
use eframe::egui::Key;
use egui_material_icons::icons;
use engine_level::prelude::*;
use engine_map::{Name, ObjectId};

use crate::dock::Tab;
use crate::workbench::keys::{plain, shift};
use crate::workbench::{Action, Group, Prompt, ToolButton, Workbench};

pub const SHAPE: ToolButton = ToolButton {
    action: Action::new(Group::Land, "ShapeTool", "Draw and edit shapes", use_tool)
        .found_by("spline curve points")
        .keys(&[plain(Key::D)])
        .on_when(|workbench| workbench.toolbox.active::<ShapeTool>().is_some()),
    icon: icons::ICON_ROUTE,
    name: "Shape",
    workspaces: &[Workspace::Land, Workspace::Build, Workspace::Gameplay],
};

/// They are in the order of [`Kind::ALL`].
pub const DRAW: &[Action] = &[
    draw_action::<0>("DrawRoad", "Draw a road").found_by("add spline path track bridge"),
    draw_action::<1>("DrawRiver", "Draw a river").found_by("add spline water stream"),
    draw_action::<2>("DrawLake", "Draw a lake").found_by("add water sea ocean pond"),
    draw_action::<3>("DrawArea", "Draw an area").found_by("add wood forest meadow field biome yard plot"),
    draw_action::<4>("DrawLine", "Draw a line of objects").found_by("add spline wall fence avenue"),
    draw_action::<5>("DrawRoute", "Draw a route").found_by("add patrol path waypoints guard"),
];

const fn draw_action<const INDEX: usize>(name: &'static str, label: &'static str) -> Action {
    Action::new(Group::Land, name, label, |workbench| {
        workbench.use_tool::<ShapeTool>(|tool| tool.armed = Some(Kind::ALL[INDEX]));
        workbench.layout.reveal(Tab::Land);
    })
}

pub const SHARPEN: Action = Action::new(Group::Land, "ToggleSharpCorner", "Sharp corner at the point", toggle_corner)
    .keys(&[shift(Key::D)])
    .enabled_when(|workbench| chosen_point(workbench).is_some_and(|(shape, _)| shape.kind != Kind::Lake))
    .on_when(|workbench| {
        chosen_point(workbench).is_some_and(|(shape, index)| {
            shape.kind != Kind::Lake && shape.points[index].is_sharp(shape.options.flag(&CURVED))
        })
    });

pub const SPLIT: Action = Action::new(Group::Land, "SplitShape", "Split the shape at the point", |workbench| {
    if let Some((shape, point)) = chosen_point(workbench) {
        workbench.edit(Command::new(SplitShape { target: shape.id, point, uid: None }));
    }
})
.enabled_when(|workbench| chosen_point(workbench).is_some_and(|(shape, _)| shape.kind.has_ends()));

pub const JOIN: Action = Action::new(Group::Land, "JoinShapes", "Join the two shapes", |workbench| {
    if let [target, other] = selected_shapes(workbench.document())[..] {
        workbench.edit(Command::new(JoinShapes { target, other }));
    }
})
.enabled_when(|workbench| selected_shapes(workbench.document()).len() == 2);

pub const REVERSE: Action = Action::new(Group::Land, "ReverseShape", "Reverse the shape", |workbench| {
    if let Some(shape) = selected_shape(workbench.document()) {
        workbench.edit(Command::new(ReverseShape(shape.id)));
    }
})
.enabled_when(|workbench| selected_shape(workbench.document()).is_some_and(|shape| shape.kind.has_ends()));

pub const SAVE_STYLE: Action = Action::new(Group::Land, "SaveStyle", "Save the shape's style…", ask_for_style_name)
    .enabled_when(|workbench| selected_shape(workbench.document()).is_some());

pub const FILL_GAPS: Action = Action::new(Group::Land, "FillGaps", "Fill the gaps made by hand", |workbench| {
    workbench.edit(Command::new(RestoreOmitted(selected_shapes(workbench.document()))));
})
.enabled_when(|workbench| selected_shape(workbench.document()).is_some_and(|shape| !shape.omitted.is_empty()));

pub const BAKE: Action = Action::new(Group::Land, "BakeShapes", "Bake the shapes", |workbench| {
    workbench.edit(Command::new(BakeShapes(selected_shapes(workbench.document()))));
})
.found_by("apply convert")
.enabled_when(|workbench| !selected_shapes(workbench.document()).is_empty());

fn selected_shapes(document: &Document) -> Vec<ObjectId> {
    document.selected_shapes().iter().map(|shape| shape.id).collect()
}

fn chosen_point(workbench: &Workbench) -> Option<(Shape, usize)> {
    workbench.toolbox.active::<ShapeTool>()?.chosen_point(workbench.document())
}

/// Starts with the points of what is there, or in a map that has no shapes with a road.
fn use_tool(workbench: &mut Workbench) {
    let is_first = workbench.document().shapes_in_order().is_empty();
    workbench.use_tool::<ShapeTool>(|tool| tool.armed = is_first.then_some(Kind::Road));
    workbench.layout.reveal(Tab::Land);
}

fn toggle_corner(workbench: &mut Workbench) {
    let Some((Shape { id, mut points, options, .. }, index)) = chosen_point(workbench) else { return };
    let point = &mut points[index];
    let is_curved = options.flag(&CURVED);
    let against_the_rest = if is_curved { Corner::Sharp } else { Corner::Smooth };
    point.corner = (point.is_sharp(is_curved) != is_curved).then_some(against_the_rest);
    workbench.edit(Command::new(Reshape { target: id, points }));
}

fn ask_for_style_name(workbench: &mut Workbench) {
    let Some(source) = selected_shape(workbench.document()).map(|shape| shape.id) else { return };
    let prompt = Prompt::new("Save the style", "Save", move |_, name| {
        Ok(Some(Command::new(SaveStyle { source, name: Name::new(name) })))
    });
    let warning = |document: &Document, name: &str| {
        let styles = document.level().project.styles();
        styles.iter().any(|style| style.name == Name::new(name)).then_some("It replaces the style of that name")
    };
    workbench.open_popup(prompt.field("Its name", "").warn_of_replacing(warning));
}
