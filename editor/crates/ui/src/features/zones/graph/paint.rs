//! How zones, links and the camera look in the zone graph.

use editor_edit::check::Tally;
use editor_session::document::Document;
use eframe::egui::{self, Align2, Color32, FontId, Painter, Pos2, Rect, Shape, Stroke, StrokeKind};
use engine_base::space::Side;
use engine_level::prelude::*;
use engine_level::scene::{Camera, ZoneScene};
use engine_map::Zone;
use glam::Vec3Swizzles;

use super::chart::{Chart, footprint_of, outward, port};
use crate::theme;

/// A tile smaller than this shows only its number.
pub const DETAILED: f32 = 44.0;
/// On a tile smaller than this, a shade behind the number would hide the tile's colour.
const SHADED: f32 = 30.0;
/// A tile smaller than this shows no number.
pub const NUMBERED: f32 = 16.0;

pub struct TileStyle {
    pub colour: Color32,
    pub is_backdrop: bool,
    pub is_hovered: bool,
    pub tally: Tally,
}

/// What goes over a zone's picture.
pub fn tile(painter: &Painter, tile: Rect, zone: &Zone, style: &TileStyle) {
    let side = tile.size().min_elem();
    let stroke = Stroke::new(
        (side / 16.0).min(2.5),
        if style.is_hovered { style.colour.lerp_to_gamma(Color32::WHITE, 0.4) } else { style.colour },
    );
    if style.is_backdrop {
        painter.rect_filled(tile, 0.0, Color32::from_black_alpha(110));
        let corners = [tile.left_top(), tile.right_top(), tile.right_bottom(), tile.left_bottom(), tile.left_top()];
        painter.extend(Shape::dashed_line(&corners, stroke, (side / 8.0).max(2.0), (side / 12.0).max(2.0)));
    } else {
        painter.rect_stroke(tile, 0.0, stroke, StrokeKind::Inside);
    }
    tile_labels(painter, tile, zone, style);
}

/// Paints a zone's number, its object count and its problems, as far as the tile has room for them.
fn tile_labels(painter: &Painter, tile: Rect, zone: &Zone, style: &TileStyle) {
    let side = tile.size().min_elem();
    let number = zone.number().map_or("?".to_owned(), |number| number.to_string());
    let visuals = &painter.ctx().global_style().visuals;
    let (count, alarm) = match style.tally {
        Tally { errors: 0, warnings, .. } => (warnings, theme::WARNING_PLATE),
        Tally { errors, warnings, .. } => (errors + warnings, theme::ERROR_PLATE),
    };
    if side < DETAILED {
        if side > NUMBERED {
            let size = (side / (number.len() as f32 * 0.6 + 0.6)).min(12.0).floor();
            let shade = Color32::from_black_alpha(if side >= SHADED { 130 } else { 0 });
            plate(painter, tile.center(), Align2::CENTER_CENTER, number, size, shade);
        }
        if count > 0 {
            painter.circle(
                tile.right_top(),
                (side / 5.0).clamp(2.0, 4.0),
                alarm,
                Stroke::new(1.0, visuals.extreme_bg_color),
            );
        }
        return;
    }
    plate(painter, tile.left_top(), Align2::LEFT_TOP, number, 13.0, style.colour);
    let shade = Color32::from_black_alpha(150);
    plate(painter, tile.right_bottom(), Align2::RIGHT_BOTTOM, zone.object_count().to_string(), 10.5, shade);
    if style.is_backdrop && side > 60.0 {
        plate(painter, tile.center(), Align2::CENTER_CENTER, "backdrop".to_owned(), 10.5, shade);
    }
    if count > 0 {
        plate(painter, tile.right_top(), Align2::RIGHT_TOP, format!("! {count}"), 11.0, alarm);
    }
}

/// Paints white text on a filled, rounded rectangle.
pub fn plate(painter: &Painter, at: Pos2, anchor: Align2, text: String, size: f32, fill: Color32) {
    let galley = painter.layout_no_wrap(text, FontId::proportional(size), Color32::WHITE);
    let rect = anchor.anchor_size(at, galley.size() + egui::vec2(7.0, 1.0));
    painter.rect_filled(rect, 2.0, fill);
    painter.galley(rect.min + egui::vec2(3.5, 0.5), galley, Color32::WHITE);
}

/// A link that is not answered is an amber arrow, one to a zone that lies elsewhere a dashed arc, and one to no
/// zone a red stub.
pub fn links(painter: &Painter, chart: &Chart, document: &Document, scene: &ZoneScene) {
    let map = &document.shown().map;
    let zone = &scene.zone;
    let own = footprint_of(scene);
    let tile = chart.tile(own);
    let visuals = &painter.ctx().global_style().visuals;
    let width = (tile.width() / 18.0).clamp(1.0, 3.0);
    for side in Side::ALL {
        if zone.terrain().is_none_or(|terrain| terrain.neighbors[side as usize] == -1) {
            continue;
        }
        let from = port(tile, side);
        let Some(other) = map.neighbor(zone, side).and_then(|other| document.zone_scene(other.id())) else {
            painter.line_segment(
                [from, from + outward(side) * tile.width() * 0.16],
                Stroke::new(width, visuals.error_fg_color),
            );
            continue;
        };
        let theirs = footprint_of(other);
        let is_answered = map.neighbor(&other.zone, side.opposite()).is_some_and(|back| back.id() == zone.id());
        let to = port(chart.tile(theirs), side.opposite());
        let touches = own.touches(&theirs, side);
        let colour = if is_answered && touches {
            visuals.text_color()
        } else if is_answered && own.wraps_to(&theirs, side) {
            theme::WRAP_LINK
        } else {
            visuals.warn_fg_color
        };
        if touches {
            painter.line_segment([from, to], Stroke::new(width, colour));
        } else if !is_answered || (side as u8) < 2 {
            // The path goes around the tiles. Of two links that answer each other, only one draws it.
            let out = outward(side) * tile.width() * 0.12;
            let aside = outward(side).abs().yx() * tile.size() * 0.6;
            let path = [from, from + out, from + out + aside, to - out + aside, to - out, to]
                .map(|at| chart.rect.expand(2000.0).clamp(at));
            painter.extend(Shape::dashed_line(&path, Stroke::new(width.min(2.0), colour), 5.0, 3.0));
        }
        if !is_answered {
            let back = outward(side) * (tile.width() * 0.14).clamp(4.0, 11.0);
            painter.add(Shape::convex_polygon(
                vec![to, to - back + back.rot90() * 0.7, to - back - back.rot90() * 0.7],
                colour,
                Stroke::NONE,
            ));
        }
    }
}

pub fn free_port(painter: &Painter, at: Pos2, is_hovered: bool) {
    let (radius, ink) = if is_hovered { (8.0, Color32::BLACK) } else { (5.0, Color32::WHITE) };
    painter.circle(
        at,
        radius,
        if is_hovered { theme::ACCENT } else { Color32::from_gray(70) },
        Stroke::new(1.0, Color32::from_gray(200)),
    );
    for arm in [egui::Vec2::X, egui::Vec2::Y].map(|way| way * radius * 0.55) {
        painter.line_segment([at - arm, at + arm], Stroke::new(1.2, ink));
    }
}

/// Paints the camera as an arrow, which stays at the panel's edge while the camera is beyond it.
pub fn camera(painter: &Painter, chart: &Chart, camera: &Camera) {
    let at = chart.rect.shrink(8.0).clamp(chart.to_panel(camera.eye.xz()));
    let heading = (camera.rotation * glam::DVec3::X).xz().perp().as_vec2();
    let ahead = egui::vec2(heading.x, -heading.y) * 7.0;
    let corners = vec![at + ahead, at - ahead + ahead.rot90() * 0.7, at - ahead - ahead.rot90() * 0.7];
    // The arrow is see-through, since it is often over the current zone's number.
    painter.add(Shape::convex_polygon(
        corners,
        Color32::from_white_alpha(110),
        Stroke::new(1.0, Color32::from_black_alpha(170)),
    ));
}
