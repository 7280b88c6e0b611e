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

/// A link that is dragged within this many points of a port goes to that port's zone.
const PORT_SNAP_DISTANCE: f32 = 10.0;
/// A link must be dragged further than this from its port for a release over nothing to remove it.
const UNLINK_DISTANCE: f32 = 14.0;

#[derive(Clone, Copy)]
pub enum Gesture {
    /// A zone is being moved. It was grabbed at this point of the world.
    Zone(ZoneId, DVec2),
    /// A link is being drawn from this side of a zone.
    Link(ZoneId, Side),
}

impl Gesture {
    /// Shows what a release at this point would do, and gives that.
    pub fn follow(self, painter: &egui::Painter, chart: &Chart, document: &Document, at: Pos2) -> Option<ZoneEdit> {
        let drag = Drag { painter, chart, document, at };
        match self {
            Self::Zone(id, from) => drag.move_zone(id, from),
            Self::Link(id, side) => drag.link(id, side),
        }
    }
}

/// One frame of a gesture.
struct Drag<'a> {
    painter: &'a egui::Painter,
    chart: &'a Chart,
    document: &'a Document,
    /// Where the pointer is.
    at: Pos2,
}

impl Drag<'_> {
    /// Writes a hint under the pointer.
    fn say(&self, text: &str) {
        let below = self.at + egui::vec2(0.0, 18.0);
        paint::plate(self.painter, below, Align2::CENTER_TOP, text.to_owned(), 11.5, Color32::from_black_alpha(200));
    }

    fn move_zone(&self, id: ZoneId, from: DVec2) -> Option<ZoneEdit> {
        let Self { painter, chart, document, at } = *self;
        let zones = document.scene().zones();
        let own = footprint_of(document.zone_scene(id)?);
        let modifiers = painter.ctx().input(|input| input.modifiers);
        // A duplicate must also keep clear of its original.
        let others =
            || zones.iter().filter(|scene| modifiers.shift || scene.zone.id() != id).map(|scene| footprint_of(scene));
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
        self.say(match (is_taken && !modifiers.command, modifiers.shift) {
            (true, _) => "A zone is there",
            (false, true) => "Duplicate",
            (false, false) => "Move. Shift: duplicate",
        });
        let edit = if modifiers.shift { ZoneEdit::Duplicate } else { ZoneEdit::Move };
        (by != DVec2::ZERO && (!is_taken || modifiers.command)).then(|| edit(id, by.extend(0.0).xzy()))
    }

    fn link(&self, id: ZoneId, side: Side) -> Option<ZoneEdit> {
        let Self { painter, chart, document, at } = *self;
        let zones = document.scene().zones();
        let own = document.zone_scene(id)?;
        let from = port(chart.tile(footprint_of(own)), side);
        let entrance = |zone: &ZoneScene| port(chart.tile(footprint_of(zone)), side.opposite());
        // A zone can be linked to itself, but only by its opposite port.
        let is_aimed_at = |zone: &&Arc<ZoneScene>| entrance(zone).distance(at) < PORT_SNAP_DISTANCE;
        let under =
            || zones.iter().rev().find(|scene| scene.zone.id() != id && chart.tile(footprint_of(scene)).contains(at));
        let target = zones.iter().find(is_aimed_at).or_else(under);
        painter.line_segment([from, target.map_or(at, |zone| entrance(zone))], Stroke::new(2.0, theme::ACCENT));
        let is_linked = own.zone.terrain().is_some_and(|terrain| terrain.neighbors[side as usize] != -1);
        match target {
            Some(zone) => {
                self.say(&format!("Link to the {} of {}", side.opposite().name(), zone.zone.title()));
                Some(ZoneEdit::Link { zone: id, side, to: zone.zone.id() })
            }
            None if is_linked && from.distance(at) > UNLINK_DISTANCE => {
                self.say("Unlink");
                Some(ZoneEdit::Unlink(id, Some(side)))
            }
            None => None,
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
