//! The shape tool's part of the Land panel: what to draw, in which style, and the order in which shapes apply.

use editor_edit::commands::Command;
use editor_edit::commands::shapes::{RemoveStyle, ReorderShapes};
use editor_edit::shape::{Kind, Shape};
use editor_edit::wording::object_name;
use editor_session::document::{Document, SelectionChange};
use editor_session::tools::Toolbox;
use editor_session::tools::shape::ShapeTool;
use eframe::egui::{self, RichText};
use egui_material_icons::{MaterialIcon, icons};
use engine_map::Name;

use crate::features::camera::FRAME;
use crate::tiles::choose_mode;
use crate::widgets::{self, ROW_HEIGHT};
use crate::workbench::Requests;

pub fn icon_of(kind: Kind) -> MaterialIcon {
    describe(Some(kind)).0
}

fn describe(mode: Option<Kind>) -> (MaterialIcon, &'static str, &'static str) {
    match mode {
        None => (icons::ICON_CONVERSION_PATH, "Edit", "Select a shape, and drag its points"),
        Some(Kind::Road) => (icons::ICON_ROAD, "Road", "Levels, paints and clears its way"),
        Some(Kind::River) => (icons::ICON_WAVES, "River", "Carves a bed. Start at its source"),
        Some(Kind::Lake) => (icons::ICON_WATER, "Lake", "Fills the hollow around a point"),
        Some(Kind::Area) => (icons::ICON_FOREST, "Area", "A wood, a field, a clearing or a plot"),
        Some(Kind::Line) => (icons::ICON_FENCE, "Line", "A wall, a fence or an avenue"),
        Some(Kind::Route) => (icons::ICON_ROUTE, "Route", "The way of a patrol or a moving platform"),
    }
}

pub fn show_panel(ui: &mut egui::Ui, document: &Document, toolbox: &Toolbox, requests: &mut Requests) {
    let Some(tool) = toolbox.active::<ShapeTool>() else { return };
    let mut armed = tool.armed;
    let mut style = tool.style.clone();
    let mut draws_yards = tool.draws_yards;
    let modes: Vec<_> = std::iter::once(None).chain(Kind::ALL.map(Some)).collect();
    choose_mode(ui, 4, &modes, &mut armed, describe);
    if let Some(kind) = armed {
        show_styles(ui, document, kind, &mut style, &mut draws_yards, requests);
    }
    if armed != tool.armed || style != tool.style || draws_yards != tool.draws_yards {
        requests.run(move |workbench| {
            workbench.use_tool::<ShapeTool>(|tool| {
                tool.armed = armed;
                tool.style = style;
                tool.draws_yards = draws_yards;
            });
        });
    }
    let shapes = document.shapes_in_order();
    let (earthworks, others) = shapes.split_at(shapes.partition_point(Shape::changes_ground));
    for (heading, shapes) in [("First the ground, in this order", earthworks), ("Then the objects", others)] {
        if !shapes.is_empty() {
            ui.separator();
            ui.weak(heading);
            (0..shapes.len()).for_each(|index| show_row(ui, document, shapes, index, requests));
        }
    }
}

fn show_styles(
    ui: &mut egui::Ui,
    document: &Document,
    kind: Kind,
    chosen: &mut Option<Name>,
    draws_yards: &mut bool,
    requests: &mut Requests,
) {
    let styles: Vec<_> = kind.styles(&document.level().project).collect();
    let is_plain = styles.iter().all(|style| Some(&style.name) != chosen.as_ref());
    if kind == Kind::Area {
        for (is_yard, text, tooltip) in [
            (false, "A wood", "Planted with the types of the scatter brush"),
            (true, "A yard", "Level and paved, with nothing planted"),
        ] {
            if ui.radio(is_plain && *draws_yards == is_yard, text).on_hover_text(tooltip).clicked() {
                *chosen = None;
                *draws_yards = is_yard;
            }
        }
    } else if styles.is_empty() {
        ui.weak("Its options are in the inspector once it is drawn, and can be saved there as a style.");
    } else if ui.radio(is_plain, "No style").clicked() {
        *chosen = None;
    }
    for name in styles.into_iter().map(|style| &style.name) {
        widgets::row_from_right(ui, |ui| {
            if widgets::icon_button(ui, icons::ICON_DELETE, &format!("Remove the style {name}")).clicked() {
                requests.push(Command::new(RemoveStyle(name.clone())));
            }
            widgets::rest_of_row(ui, |ui| ui.radio_value(chosen, Some(name.clone()), name.as_str()));
        });
    }
}

fn show_row(ui: &mut egui::Ui, document: &Document, shapes: &[Shape], index: usize, requests: &mut Requests) {
    let shape = &shapes[index];
    if !ui.is_rect_visible(egui::Rect::from_min_size(ui.cursor().min, egui::Vec2::splat(ROW_HEIGHT))) {
        ui.allocate_space(egui::Vec2::splat(ROW_HEIGHT));
        return;
    }
    let title = document.level().map.object(shape.id).map(|object| object_name(&object)).unwrap_or_default();
    let is_selected = document.selection().contains(&shape.id);
    let row = widgets::list_row(ui, is_selected, || format!("{title} in the order"));
    let neighbours = [
        (index + 1, icons::ICON_ARROW_DOWNWARD, "Apply later"),
        (index.wrapping_sub(1), icons::ICON_ARROW_UPWARD, "Apply earlier"),
    ];
    let room = widgets::row_buttons(ui, row.rect, |ui| {
        for (place, icon, name) in neighbours.into_iter().filter(|_| is_selected) {
            if let Some(other) = shapes.get(place)
                && widgets::icon_button(ui, icon, name).clicked()
            {
                requests.push(Command::new(ReorderShapes {
                    target: shape.id,
                    other: other.id,
                    goes_after: place > index,
                }));
            }
        }
    });
    let left = widgets::row_text(ui, room, 4.0, icon_of(shape.kind).rich_text()).width() + 8.0;
    let text = if shape.faults.is_empty() {
        RichText::new(title)
    } else {
        RichText::new(title).color(ui.visuals().error_fg_color)
    };
    widgets::row_text(ui, room, left, text);
    if row.clicked() {
        let is_added = ui.input(|input| input.modifiers.command);
        requests.push(if is_added { SelectionChange::Toggle(shape.id) } else { SelectionChange::Only(vec![shape.id]) });
        requests.run(|workbench| workbench.use_tool::<ShapeTool>(|tool| tool.armed = None));
    }
    if row.double_clicked() {
        requests.push(FRAME);
    }
}
