//! Objects along a shape: the pieces of a line, and the lamps, fences and bridges of a road.
//!
//! A row is cut into **runs** at its points, and each run is filled exactly, with its pieces stretched a little. So moving
//! a point lays only the runs beside it again.

mod bridges;
mod run;

use engine_base::space::Transform;
use engine_level::water::WaterSurface;
use engine_map::prelude::*;
use engine_map::{EditError, Name};
use glam::{DVec2, DVec3, Vec3Swizzles};

use super::surroundings::baked_water_in;
use super::wanted::{Context, Wanted};
use crate::commands::geometry::around;
use crate::commands::refusal::require;
use crate::commands::scatter::polyline::{self};
use crate::commands::scatter::{Mix, ModelFit};
use crate::commands::shapes::earthwork::Earthwork;
use crate::commands::shapes::site::{GroundPoint, Site};
use crate::commands::shapes::stack::Stack;
use crate::palette::usual_scale;
use crate::shape::catalogue as option;
use crate::shape::{Curve, Kind, Point, Shape, Station};

use run::Run;

const MOST_PIECES: f64 = 100_000.0;
/// A run goes on past smooth points until it has room for this many pieces, which limits how far they are stretched.
const FEWEST_A_RUN: f64 = 4.0;
/// The width of a gate that has no type.
const GAP: f64 = 3.0;
/// The cosine of the least turn that counts as a corner.
const STRAIGHT: f64 = 0.985;

/// Something that is laid along a shape.
struct Row {
    /// The letter that its slots start with.
    letter: char,
    mix: Mix,
    /// With none, its pieces stand end to end.
    spacing: Option<f64>,
    /// 1 for the left, -1 for the right, and 0 for the shape's own line.
    side: f64,
    /// How far it is from the shape's edge.
    offset: f64,
}

/// A corner of a row's line.
#[derive(Clone, Copy)]
struct Node {
    at: DVec2,
    station: Station,
    direction: DVec2,
    /// Whether the row turns here at a sharp point.
    is_corner: bool,
}

struct RowLayer<'a> {
    context: &'a Context<'a>,
    stack: &'a Stack,
    index: usize,
    shape: &'a Shape,
    site: &'a Site,
    curve: &'a Curve,
    baked_water: Vec<WaterSurface>,
    pieces: Vec<Wanted>,
}

/// All the pieces of the shape at an index of a stack, in order.
pub fn lay(context: &Context<'_>, stack: &Stack, index: usize) -> Result<Vec<Wanted>, EditError> {
    let entry = &stack.entries[index];
    let shape = &entry.shape;
    let options = &entry.shape.options;
    let row =
        |letter, types, spacing, side, offset| Row { letter, mix: context.mix(shape, types), spacing, side, offset };
    let mut rows = Vec::new();
    let curve = match stack.earthwork(index) {
        Some(Earthwork::Road(road)) => {
            let verge = options.number(&option::VERGE);
            // Fences stand behind the lamps.
            let behind = if options.types(&option::LAMPS, context.level).is_empty() { 0.0 } else { 0.6 };
            let sides: &[f64] = match options.name(&option::SIDE) {
                Some("left") => &[1.0],
                Some("right") => &[-1.0],
                Some(_) | None => &[1.0, -1.0],
            };
            for &side in sides {
                rows.push(row('f', &option::FENCES, None, side, verge + behind));
                let spacing = options.given_number(&option::LAMP_SPACING);
                rows.push(row('l', &option::LAMPS, spacing, side, verge));
            }
            &road.curve
        }
        _ if shape.kind == Kind::Line => {
            let offset = options.number(&option::OFFSET);
            let sides: &[f64] = if offset > 0.0 { &[1.0, -1.0] } else { &[0.0] };
            let spacing = options.given_number(&option::INTERVAL);
            rows.extend(sides.iter().map(|side| row('p', &option::TYPES, spacing, *side, offset)));
            entry.curve()
        }
        _ => return Ok(Vec::new()),
    };
    let site = &context.sites[entry.site];
    let baked_water = site.zones.iter().flat_map(|own| baked_water_in(context.level, &own.placed.zone)).collect();
    let mut layer = RowLayer { context, stack, index, shape, site, curve, baked_water, pieces: Vec::new() };
    for row in rows.iter().filter(|row| !row.mix.types.is_empty()) {
        layer.lay_row(row)?;
    }
    layer.lay_bridges()?;
    Ok(layer.pieces)
}

impl RowLayer<'_> {
    fn fit(&self, name: &Name) -> Result<ModelFit, EditError> {
        let bounds = self.context.models.bounds_of(self.shape.zone, name);
        let bounds = bounds.map_err(|cause| EditError::new(format!("the length of a `{name}` is unknown: {cause}")))?;
        Ok(ModelFit::of(bounds, usual_scale(self.context.level, name)))
    }

    fn fits<'m>(&self, mix: &'m Mix) -> Result<Vec<(&'m Name, ModelFit)>, EditError> {
        mix.types.iter().map(|(name, _)| Ok((name, self.fit(name)?))).collect()
    }

    fn point_of(&self, node: &Node) -> &Point {
        &self.curve.points[node.station.stretch]
    }

    /// The line of a row. A straight stretch has only its ends, or the inside of a sharp corner would fold over.
    fn nodes(&self, row: &Row) -> Vec<Node> {
        let curve = self.curve;
        let is_bent = |index: usize| {
            let [before, own, after] = [index - 1, index, index + 1].map(|index| curve.stations[index]);
            (own.at - before.at).perp_dot(after.at - own.at).abs() > 1e-6 || before.half_width != after.half_width
        };
        let node = |index: usize| {
            let station = curve.stations[index];
            let direction = curve.direction(index);
            let ahead = curve.stations.get(index + 1).or(curve.is_closed.then(|| &curve.stations[1]));
            let straightness = ahead.map_or(1.0, |next| direction.dot((next.at - station.at).normalize_or(direction)));
            let at =
                station.at + direction.perp() * row.side * (station.half_width + row.offset) / straightness.max(0.5);
            let is_corner =
                station.is_point && curve.sharp[station.stretch] && 2.0 * straightness.powi(2) - 1.0 < STRAIGHT;
            Node { at, station, direction, is_corner }
        };
        (0..curve.stations.len()).filter(|index| curve.stations[*index].is_point || is_bent(*index)).map(node).collect()
    }

    fn lay_row(&mut self, row: &Row) -> Result<(), EditError> {
        let fits = self.fits(&row.mix)?;
        let step = row.spacing.unwrap_or(fits[0].1.length).max(0.01);
        let nodes = self.nodes(row);
        let line: Vec<_> = nodes.iter().map(|node| node.at).collect();
        require(polyline::length(&line) / step <= MOST_PIECES, "a row would have more than 100,000 objects")?;
        let gates = self.context.mix(self.shape, &option::GATE);
        let gate_width = gates.types.first().map_or(Ok(GAP), |(name, _)| self.fit(name).map(|fit| fit.length))?;
        let corners = self.context.mix(self.shape, &option::CORNER);
        let corner_fit = corners.types.first().map(|(name, _)| self.fit(name)).transpose()?;
        let arm = corner_fit.filter(|_| row.spacing.is_none()).and_then(|fit| fit.arm()).unwrap_or(0.0);
        let last = nodes.len() - 1;

        let mut start = 0;
        for end in (1..=last).filter(|end| nodes[*end].station.is_point) {
            let [from, to] = [nodes[start], nodes[end]];
            let length = polyline::length(&line[start..=end]);
            let is_gate = |node: &Node| self.point_of(node).is_gate;
            let is_broken = is_gate(&to) || to.station.is_bridge != from.station.is_bridge;
            if end < last && !to.is_corner && !is_broken && length < FEWEST_A_RUN * step {
                continue;
            }
            let [first, cut] = [from, to].map(|node| match (is_gate(&node), node.is_corner) {
                (true, _) => gate_width / 2.0,
                (false, true) => arm,
                (false, false) => 0.0,
            });
            let run = Run {
                row,
                fits: &fits,
                line: &line[start..=end],
                span: [first, length - cut],
                point: *self.point_of(&from),
            };
            let is_open_end = |index: usize| !self.curve.is_closed && (index == 0 || index == last);
            let [is_first, is_last] = [start, end].map(is_open_end);
            let has_post = self.lay_post(row, &from, is_first)?;
            let has_last_post = is_last && self.lay_post(row, &to, true)?;
            match row.spacing {
                _ if from.station.is_bridge => {}
                Some(_) => self.lay_at_intervals(&run, step, has_post, (is_last && !has_last_post) || is_broken),
                None => self.lay_end_to_end(&run, step),
            }
            start = end;
        }
        Ok(())
    }

    /// Places the gate, the end or the corner at a point, and says whether that stands in for the row's own piece there.
    fn lay_post(&mut self, row: &Row, node: &Node, is_end: bool) -> Result<bool, EditError> {
        let point = *self.point_of(node);
        let (letter, types) = match (point.is_gate, is_end, node.is_corner) {
            (true, ..) => ('g', &option::GATE),
            (false, true, _) => ('e', &option::END),
            (false, false, true) => ('c', &option::CORNER),
            (false, false, false) => return Ok(false),
        };
        let row = Row { letter, mix: self.context.mix(self.shape, types), spacing: None, ..*row };
        let fits = self.fits(&row.mix)?;
        let run = Run { row: &row, fits: &fits, line: &[], span: [0.0; 2], point };
        if point.is_gate {
            let half = fits.first().map_or(0.0, |(_, fit)| fit.length / 2.0);
            self.place_between(&run, 0, [-half, half].map(|along| node.at + node.direction * along), false);
        } else {
            // A post is square to the stretch that it starts, and a piece with two arms opens to the inside of the turn.
            let next = self.curve.points.get(node.station.stretch + 1).unwrap_or(&self.curve.points[0]);
            let ahead = (next.at - point.at).normalize_or(node.direction);
            let inside = ahead.reject_from(node.direction);
            self.place_standing(&run, 0, node.at, |fit, pos| match fit.arm() {
                Some(_) if !is_end => fit.in_corner(pos, inside),
                Some(_) | None => fit.upright(pos, if is_end { node.direction } else { ahead }),
            });
        }
        Ok(!fits.is_empty() && !point.is_gate)
    }

    fn lay_end_to_end(&mut self, run: &Run<'_>, step: f64) {
        let ends = run.places(step);
        if run.span[1] - run.span[0] > step / 4.0 {
            for (number, ends) in ends.windows(2).enumerate() {
                self.place_between(run, number, [ends[0].point, ends[1].point], true);
            }
        }
    }

    fn lay_at_intervals(&mut self, run: &Run<'_>, step: f64, skips_first: bool, has_last: bool) {
        let mut places = run.places(step);
        places.truncate(places.len().saturating_sub(usize::from(!has_last)));
        for (number, place) in places.into_iter().enumerate().skip(usize::from(skips_first)) {
            // The two sides of a road mirror each other, so that lamps with arms reach over it.
            let way = if self.shape.kind == Kind::Road { run.row.side } else { 1.0 };
            self.place_standing(run, number, place.point, |fit, pos| fit.upright(pos, place.direction * way));
        }
    }

    /// Whether a piece may stand at a point of the ground.
    fn has_room(&self, on_ground: &GroundPoint<'_>) -> bool {
        let in_world = on_ground.in_world();
        let point = in_world.xz();
        let site = self.stack.entries[self.index].site;
        let local = self.stack.local(site, self.stack.entries.len(), around([point], 0.0), 0.5);
        if self.shape.kind == Kind::Road {
            let is_dry = local.spot(point, in_world.y).is_on_road() || !local.is_water_at(point, in_world.y, 0.0);
            return is_dry && !local.is_road_at(point, 0.1);
        }
        let [keeps_off_roads, keeps_off_water] =
            [&option::KEEP_OFF_ROADS, &option::KEEP_OFF_WATER].map(|own| self.shape.options.flag(own));
        let is_wet = || {
            local.is_water_at(point, in_world.y, 0.0)
                || self.baked_water.iter().any(|own| own.height_at(point).is_some_and(|level| in_world.y < level))
        };
        // A road or a river that has been baked has left only its paving.
        !((keeps_off_roads && local.is_road_at(point, 0.5))
            || (keeps_off_water && is_wet())
            || (keeps_off_roads && keeps_off_water && on_ground.ground.is_paved(on_ground.pos.xz())))
    }

    fn place_standing(
        &mut self,
        run: &Run<'_>,
        number: usize,
        point: DVec2,
        pose: impl Fn(&ModelFit, DVec3) -> Transform,
    ) {
        let Some(on_ground) = self.site.ground_point(point).filter(|own| self.has_room(own)) else { return };
        let piece = run.piece(self.context, number, &on_ground.zone.placed.zone, |fit| pose(fit, on_ground.pos));
        self.pieces.extend(piece.map(|piece| Wanted { radius: 2.0, ..piece }));
    }

    fn place_between(&mut self, run: &Run<'_>, number: usize, [from, to]: [DVec2; 2], needs_room: bool) {
        let middle = from.midpoint(to);
        let Some(on_ground) = self.site.ground_point(middle).filter(|own| !needs_room || self.has_room(own)) else {
            return;
        };
        let height = |end| self.site.ground_point(end).map(|own| own.in_world().y);
        let rise = height(to).zip(height(from)).filter(|_| needs_room).map_or(0.0, |(to, from)| to - from);
        let order = self.context.level.project.rotation_order;
        let piece = run.piece(self.context, number, &on_ground.zone.placed.zone, |fit| {
            fit.spanning(on_ground.pos, to - from, rise, order)
        });
        self.pieces.extend(piece.map(|piece| Wanted { radius: from.distance(to) / 2.0 + 0.6, ..piece }));
    }
}
