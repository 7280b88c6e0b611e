//! Dragging a zone to another place, and dragging a link from one zone to another.

use std::sync::Arc;

use editor_edit::commands::{ZoneEdit, tidy};
use editor_session::document::Document;
use eframe::egui::{self, Align2, Color32, Pos2, Stroke, StrokeKind};
use engine_base::space::{Footprint, Side};
use engine_level::prelude::*;
use engine_level::scene::ZoneScene;
use engine_map::ZoneId;
use glam::{DVec2, Vec3Swizzles};

use super::chart::{Chart, footprint_of, port};
use super::paint;
use crate::theme;

#[derive(Clone, Copy)]
pub enum Gesture {
    /// With the point of the world that it was taken by.
    Zone(ZoneId, DVec2),
    Link(ZoneId, Side),
}

impl Gesture {
    /// Shows what a release at this point would do, and gives that.
    pub fn follow(self, painter: &egui::Painter, chart: &Chart, document: &Document, at: Pos2) -> Option<ZoneEdit> {
        let (zones, stroke) = (document.scene().zones(), Stroke::new(2.0, theme::ACCENT));
        let say = |text: &str| {
            paint::plate(
                painter,
                (at + egui::vec2(0.0, 18.0), Align2::CENTER_TOP),
                text.to_owned(),
                11.5,
                Color32::from_black_alpha(200),
            )
        };
        match self {
            Self::Zone(id, from) => {
                let (own, modifiers) =
                    (footprint_of(document.zone_scene(id)?), painter.ctx().input(|input| input.modifiers));
                let others =
                    || zones.iter().filter(|it| modifiers.shift || it.zone.id() != id).map(|it| footprint_of(it));
                let by = chart.to_world(at) - from;
                let by = if modifiers.command { by.round() } else { snapped(own, by, others()) }.map(tidy);
                let is_taken = others().any(|other| other.overlaps(&own.moved(by)));
                let colour = if is_taken { painter.ctx().global_style().visuals.error_fg_color } else { theme::ACCENT };
                painter.rect(
                    chart.tile(own.moved(by)),
                    2.0,
                    colour.gamma_multiply(0.3),
                    Stroke::new(2.0, colour),
                    StrokeKind::Middle,
                );
                say(match (is_taken && !modifiers.command, modifiers.shift) {
                    (true, _) => "A zone is there",
                    (false, true) => "Duplicate",
                    (false, false) => "Move. Shift: duplicate",
                });
                let edit = if modifiers.shift { ZoneEdit::Duplicate } else { ZoneEdit::Move };
                (by != DVec2::ZERO && (!is_taken || modifiers.command)).then(|| edit(id, by.extend(0.0).xzy()))
            }
            Self::Link(id, side) => {
                let own = document.zone_scene(id)?;
                let from = port(chart.tile(footprint_of(own)), side);
                let entrance = |zone: &ZoneScene| port(chart.tile(footprint_of(zone)), side.opposite());
                // A zone can be linked to itself, but only by its opposite port.
                let is_aimed_at = |zone: &&Arc<ZoneScene>| entrance(zone).distance(at) < 10.0;
                let under =
                    || zones.iter().rev().find(|it| it.zone.id() != id && chart.tile(footprint_of(it)).contains(at));
                let target = zones.iter().find(is_aimed_at).or_else(under);
                painter.line_segment([from, target.map_or(at, |zone| entrance(zone))], stroke);
                let is_linked = own.zone.terrain().is_some_and(|terrain| terrain.neighbors[side as usize] != -1);
                match target {
                    Some(zone) => {
                        say(&format!("Link to the {} of {}", side.opposite().name(), zone.zone.title()));
                        Some(ZoneEdit::Link { zone: id, side, to: zone.zone.id() })
                    }
                    None => (is_linked && from.distance(at) > 14.0)
                        .then_some(ZoneEdit::Unlink(id, Some(side)))
                        .inspect(|_| say("Unlink")),
                }
            }
        }
    }
}

/// On each axis, the nearest move that lines an edge up with another zone's, or that is a whole number of its own sizes.
fn snapped(own: Footprint, by: DVec2, others: impl Iterator<Item = Footprint>) -> DVec2 {
    let mut best = (by / own.size()).round() * own.size();
    for other in
        others.filter(|other| (other.centre() - own.centre() - by).abs().cmple(other.size() + own.size()).all())
    {
        for option in [other.min - own.min, other.max - own.max, other.min - own.max, other.max - own.min] {
            best = DVec2::select((option - by).abs().cmplt((best - by).abs()), option, best);
        }
    }
    best
}
