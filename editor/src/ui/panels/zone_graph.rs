//! The zones as they lie in the world, seen from above, with their links.

use eframe::egui::{self, Align2, Color32, Pos2, Rect, Stroke, StrokeKind};
use egui_material_icons::icons;
use engine_core::map::{Map, ZoneId};
use engine_core::scene::{Camera, ZoneScene};
use engine_core::space::{Footprint, Side};
use engine_core::terrain::DEFAULT_SIZE;
use glam::{DVec2, Vec3Swizzles};

use crate::counted;
use crate::document::Document;
use crate::tools::Intent;
use crate::ui::{Request, Requests, theme, widgets};

const LOCATION_COLOURS: [Color32; 5] = [
    Color32::from_rgb(62, 104, 72),
    Color32::from_rgb(60, 92, 128),
    Color32::from_rgb(122, 92, 56),
    Color32::from_rgb(102, 72, 120),
    Color32::from_rgb(52, 110, 112),
];
/// Zones are drawn this much smaller than they are, to leave room for the links between them.
const SHRINK: f32 = 0.8;
/// In points. A smaller zone is drawn this large, with no number or links.
const SMALLEST: f32 = 4.0;
/// Up to this many zones, each is drawn large enough to show its number, however far out the view is.
const FEW_ZONES: usize = 32;
const SMALLEST_OF_FEW: f32 = 18.0;

#[derive(Default)]
pub struct ZoneGraph {
    /// The part of the world in view once the user has panned or zoomed. Until then, the current location.
    chosen: Option<Footprint>,
    seen_current: Option<ZoneId>,
}

/// Between the world's X and Z and the panel.
struct Chart {
    rect: Rect,
    centre: DVec2,
    points_per_unit: f64,
    smallest_tile: f32,
}

impl Chart {
    fn fitting(area: Footprint, rect: Rect, zones: usize) -> Self {
        let room = DVec2::new(rect.width().into(), rect.height().into()).max(DVec2::ONE);
        Self {
            rect,
            smallest_tile: if zones <= FEW_ZONES { SMALLEST_OF_FEW } else { SMALLEST },
            centre: area.centre(),
            points_per_unit: (room / area.size().max(DVec2::splat(1e-3))).min_element(),
        }
    }

    fn to_panel(&self, at: DVec2) -> Pos2 {
        let offset = ((at - self.centre) * self.points_per_unit).as_vec2();
        self.rect.center() + egui::vec2(offset.x, -offset.y)
    }

    fn to_world(&self, at: Pos2) -> DVec2 {
        let offset = at - self.rect.center();
        self.centre + DVec2::new(offset.x.into(), (-offset.y).into()) / self.points_per_unit
    }

    fn tile(&self, zone: &ZoneScene) -> Rect {
        let footprint = footprint_of(zone);
        let whole = Rect::from_two_pos(self.to_panel(footprint.min), self.to_panel(footprint.max));
        Rect::from_center_size(whole.center(), (whole.size() * SHRINK).max(egui::Vec2::splat(self.smallest_tile)))
    }
}

impl ZoneGraph {
    pub fn show(&mut self, ui: &mut egui::Ui, document: &Document, camera: &Camera, requests: &mut Requests) {
        let (map, zones) = (&document.shown().map, document.scene().zones());
        let Some(current) = document.current_zone().and_then(|zone| document.zone_scene(zone.id())) else {
            return widgets::empty_state(ui, "This map has no zones");
        };
        if self.seen_current.replace(current.zone.id()) != Some(current.zone.id()) {
            self.chosen.take_if(|area| !area.contains(footprint_of(current).centre()));
        }
        let rect = ui.available_rect_before_wrap();
        let background = ui.allocate_rect(rect, egui::Sense::DRAG);
        let location = map.location_of(current.zone.id()).map(|location| location.zones()).unwrap_or_default();
        let mut chart = Chart::fitting(self.chosen.unwrap_or_else(|| around(&zones[location])), rect, zones.len());
        self.pan_and_zoom(ui, &background, &mut chart);

        let painter = ui.painter_at(rect);
        painter.rect_filled(rect, 0.0, ui.visuals().extreme_bg_color);
        let tiles = zones.iter().enumerate().map(|(index, zone)| (index, zone, chart.tile(zone)));
        let tiles: Vec<_> = tiles.filter(|(.., tile)| tile.intersects(rect)).collect();
        let out_of_view = zones.len() - tiles.len();
        for (_, zone, tile) in tiles.iter().filter(|(.., tile)| tile.width() > SMALLEST) {
            paint_links(&painter, &chart, document, zone, *tile);
        }
        for (index, zone, tile) in tiles {
            let response = show_tile(ui, &painter, map, (index, zone), tile);
            if response.clicked() {
                requests.push(Intent::MakeCurrent(zone.zone.id()));
            }
            if response.double_clicked() {
                requests.push(Request::FlyTo(zone.zone.id()));
            }
        }
        painter.rect_stroke(chart.tile(current), 3.0, Stroke::new(2.0, theme::ACCENT), StrokeKind::Outside);
        paint_camera(&painter, &chart, camera);

        let layout = egui::Layout::right_to_left(egui::Align::Min);
        let mut corner = ui.new_child(egui::UiBuilder::new().max_rect(rect.shrink(2.0)).layout(layout));
        if widgets::icon_button(&mut corner, icons::ICON_FIT_SCREEN, "Show every zone").clicked() {
            self.chosen = Some(around(zones));
        }
        if out_of_view > 0 {
            corner.weak(format!("{out_of_view} out of view"));
        }
    }

    fn pan_and_zoom(&mut self, ui: &egui::Ui, background: &egui::Response, chart: &mut Chart) {
        let pointer = ui.input(|input| input.pointer.hover_pos()).filter(|_| background.contains_pointer());
        let zoom =
            pointer.map_or(1.0, |_| ui.input(|input| (input.smooth_scroll_delta.y / 250.0).exp() * input.zoom_delta()));
        if zoom == 1.0 && background.drag_delta() == egui::Vec2::ZERO {
            return;
        }
        let fixed = pointer.unwrap_or(chart.rect.center());
        let under_pointer = chart.to_world(fixed - background.drag_delta());
        chart.points_per_unit = (chart.points_per_unit * f64::from(zoom)).clamp(1e-5, 1e3);
        chart.centre += under_pointer - chart.to_world(fixed);
        self.chosen = Some(Footprint {
            min: chart.to_world(chart.rect.left_bottom()),
            max: chart.to_world(chart.rect.right_top()),
        });
    }
}

fn footprint_of(zone: &ZoneScene) -> Footprint {
    zone.ground
        .as_ref()
        .map_or(Footprint::centred(DEFAULT_SIZE), |ground| ground.footprint)
        .moved(zone.zone.centre().xz())
}

/// With a margin.
fn around(zones: &[std::sync::Arc<ZoneScene>]) -> Footprint {
    let all = zones
        .iter()
        .map(|zone| footprint_of(zone))
        .reduce(|all, it| Footprint { min: all.min.min(it.min), max: all.max.max(it.max) });
    all.map_or(Footprint::centred(DEFAULT_SIZE), |all| Footprint::centred(all.size() * 1.12).moved(all.centre()))
}

fn show_tile(
    ui: &egui::Ui,
    painter: &egui::Painter,
    map: &Map,
    (index, scene): (usize, &ZoneScene),
    tile: Rect,
) -> egui::Response {
    let (zone, location) = (&scene.zone, map.locations().index_of_zone(index));
    let response = ui.interact(
        tile.intersect(painter.clip_rect()),
        egui::Id::unique(("zone tile", zone.id())),
        egui::Sense::CLICK,
    );
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, zone.title()));
    let is_linked = Side::ALL.into_iter().any(|side| map.neighbor(zone, side).is_some());
    let brightness = if is_linked || map.locations().all()[location].zones().len() == 1 { 1.0 } else { 0.55 };
    let fill = LOCATION_COLOURS[location % LOCATION_COLOURS.len()].gamma_multiply(brightness);
    painter.rect_filled(tile, 3.0, if response.hovered() { fill.lerp_to_gamma(Color32::WHITE, 0.15) } else { fill });
    if tile.size().min_elem() > 16.0 {
        let number = zone.number().map_or("?".to_owned(), |number| number.to_string());
        let size = (tile.width() / (number.len() as f32 * 0.6 + 0.6)).min(15.0).floor();
        painter.text(tile.center(), Align2::CENTER_CENTER, number, egui::FontId::proportional(size), Color32::WHITE);
    }
    response.on_hover_ui(|ui| {
        let named =
            map.locations().all()[location].name().map_or_else(|| format!("location {}", location + 1), str::to_owned);
        ui.label(format!("{} of {named}, {}", zone.title(), counted(zone.object_count(), "object")));
        ui.weak("Click: make current  ·  Double click: fly there");
    })
}

/// A link that is not returned is an arrow, and one to no zone is a red stub.
fn paint_links(painter: &egui::Painter, chart: &Chart, document: &Document, scene: &ZoneScene, tile: Rect) {
    let (map, zone) = (&document.shown().map, &scene.zone);
    let port = |tile: Rect, side: Side| {
        [tile.left_center(), tile.center_top(), tile.right_center(), tile.center_bottom()][side as usize]
    };
    let visuals = &painter.ctx().global_style().visuals;
    let width = (tile.width() / 14.0).clamp(1.0, 3.0);
    for side in Side::ALL.into_iter().filter(|side| zone.terrain().is_some_and(|it| it.neighbors[*side as usize] != -1))
    {
        let from = port(tile, side);
        let Some(other) = map.neighbor(zone, side).and_then(|other| document.zone_scene(other.id())) else {
            painter
                .line_segment([from, from + (from - tile.center()) * 0.25], Stroke::new(width, visuals.error_fg_color));
            continue;
        };
        let to = port(chart.tile(other), side.opposite());
        if map.neighbor(&other.zone, side.opposite()).is_some_and(|back| back.id() == zone.id()) {
            painter.line_segment([from, to], Stroke::new(width, visuals.text_color()));
        } else {
            painter.arrow(from, to - from, Stroke::new(width.min(2.0), visuals.warn_fg_color));
        }
    }
}

fn paint_camera(painter: &egui::Painter, chart: &Chart, camera: &Camera) {
    let (at, heading) = (chart.to_panel(camera.eye.xz()), (camera.rotation * glam::DVec3::X).xz().perp().as_vec2());
    let ahead = egui::vec2(heading.x, -heading.y) * 7.0;
    let corners = vec![at + ahead, at - ahead + ahead.rot90() * 0.7, at - ahead - ahead.rot90() * 0.7];
    painter.add(egui::Shape::convex_polygon(corners, Color32::WHITE, Stroke::new(1.0, Color32::BLACK)));
}
