//! Where shapes are in the world, as lines to draw and to click on.

use editor_edit::commands::shapes::{Spill, generated_root, inspect};
use editor_edit::shape::{self, Curve, Kind, Shape};
use engine_level::prelude::*;
use engine_map::ObjectId;
use glam::{DVec2, DVec3, Vec3Swizzles};

use crate::document::Document;
use crate::tools::input::ToolContext;
use crate::tools::output::GroundLine;

/// Shapes that lie further from the camera have no outline unless they are selected, so their ground need not be read.
const SHOWN_WITHIN: f64 = 800.0;
/// How many selected shapes have one.
const MOST_SELECTED: usize = 64;
/// How many points from a line the pointer still takes it.
const GRAB_RADIUS: f64 = 8.0;
/// The radius of the ring around a lake's point.
const RING: f64 = 2.0;

pub struct Outline {
    pub shape: Shape,
    pub curve: Curve,
    /// A point for each station of the curve, or for a lake a ring.
    pub line: Vec<DVec3>,
    /// Where each of the shape's points is.
    pub points: Vec<DVec3>,
    pub spill: Option<Spill>,
    pub is_selected: bool,
}

/// The outlines of a document, which are made again only when that has changed.
#[derive(Default)]
pub struct Outlines {
    all: Vec<Outline>,
    /// The version of the document and its view, and the place of the camera, that they were made for.
    made_for: Option<([u64; 2], Option<DVec2>)>,
}

impl Outline {
    fn of(document: &Document, shape: Shape, is_selected: bool) -> Self {
        let inspection = if is_selected { inspect(document.shown(), &shape.uid) } else { Default::default() };
        let draped = |points: Vec<DVec2>| GroundLine::draped(document, shape.zone, points).points;
        let has_heights = inspection.course.is_some();
        let curve = inspection.course.unwrap_or_else(|| shape.curve());
        let mut line = match shape.kind {
            Kind::Lake => draped(shape.points.iter().flat_map(|point| ring(point.at)).collect()),
            _ if has_heights => curve.stations.iter().map(|station| station.at.extend(station.height).xzy()).collect(),
            _ => draped(curve.stations.iter().map(|station| station.at).collect()),
        };
        if let Some(level) = inspection.level {
            line.iter_mut().for_each(|point| point.y = level);
        }
        let on_the_line = |at: DVec2| {
            let distance = |point: &&DVec3| point.xz().distance_squared(at);
            let nearest = line.iter().min_by(|left, right| distance(left).total_cmp(&distance(right)));
            at.extend(nearest.map_or(0.0, |point| point.y)).xzy()
        };
        let points = shape.points.iter().map(|point| on_the_line(point.at)).collect();
        Self { shape, curve, line, points, spill: inspection.spill, is_selected }
    }

    fn covers(&self, point: DVec2) -> bool {
        let is_on = |segment: shape::Segment| {
            let (distance, station) = segment.nearest(point);
            distance <= station.half_width
        };
        match self.shape.kind {
            Kind::Road | Kind::River => self.curve.segments().any(is_on),
            Kind::Area => self.curve.encloses(point),
            Kind::Lake | Kind::Line | Kind::Route => false,
        }
    }
}

fn ring(centre: DVec2) -> impl Iterator<Item = DVec2> {
    (0..=16).map(move |step| centre + DVec2::from_angle(f64::from(step) / 16.0 * std::f64::consts::TAU) * RING)
}

impl Outlines {
    pub fn all(&self) -> &[Outline] {
        &self.all
    }

    /// Makes those of the selected shapes, and with an `eye` those of all the others around it.
    pub fn update(&mut self, document: &Document, eye: Option<DVec2>) {
        let versions = [document.version(), document.view_version()];
        let has_stayed =
            |old: Option<DVec2>| old.zip(eye).is_none_or(|(old, new)| old.distance(new) < SHOWN_WITHIN / 4.0);
        if self.made_for.is_some_and(|(known, old)| known == versions && has_stayed(old)) {
            return;
        }
        self.made_for = Some((versions, eye));
        let level = document.shown();
        // The others hardly change while one is dragged, and there may be hundreds.
        let is_previewing = !std::ptr::eq(level, document.level());
        let mut kept = std::mem::take(&mut self.all);
        let is_as_it_was =
            |id| level.map.object(id).map(|own| own.text()) == document.level().map.object(id).map(|own| own.text());
        kept.retain(|outline| is_previewing && !outline.is_selected && is_as_it_was(outline.shape.id));
        let mut selected = 0;
        // With no eye, this runs after every edit and must not look at every object.
        let objects = match eye {
            None if !is_previewing => level.map.objects(document.selected_shapes().iter().map(|shape| shape.id)),
            None | Some(_) => shape::objects(level).collect(),
        };
        for object in objects {
            let is_selected = document.is_shown_selected(object.id()) && selected < MOST_SELECTED;
            selected += usize::from(is_selected);
            if !is_selected && let Some(index) = kept.iter().position(|outline| outline.shape.id == object.id()) {
                self.all.push(kept.swap_remove(index));
            } else if (is_selected || (eye.is_some() && document.is_free(&object)))
                && let Some(shape) = Shape::read(level, &object)
                && (is_selected
                    || shape.points.iter().any(|point| eye.is_some_and(|eye| eye.distance(point.at) < SHOWN_WITHIN)))
            {
                self.all.push(Outline::of(document, shape, is_selected));
            }
        }
    }

    /// The shape whose line is under a point of the viewport.
    pub fn pick_by_line(&self, context: &ToolContext<'_>, at: DVec2) -> Option<ObjectId> {
        let by_line = self
            .all
            .iter()
            .filter_map(|outline| Some((context.projection.nearest_on(&outline.line, at)?.0, outline.shape.id)));
        let near = by_line.filter(|(distance, _)| *distance <= GRAB_RADIUS);
        near.min_by(|left, right| left.0.total_cmp(&right.0)).map(|(_, id)| id)
    }

    /// The lines of the shapes that are not selected. All are faint but that of the `hovered` one.
    pub fn ground_lines(&self, hovered: Option<ObjectId>) -> impl Iterator<Item = GroundLine> {
        let others = self.all.iter().filter(|outline| !outline.is_selected);
        others.map(move |own| GroundLine { points: own.line.clone(), is_faint: hovered != Some(own.shape.id) })
    }

    /// The shape under a point of the viewport: by its line, by an object that it has made, or by the ground that it covers.
    pub fn pick(&self, context: &ToolContext<'_>, at: DVec2) -> Option<ObjectId> {
        if let Some(id) = self.pick_by_line(context, at) {
            return Some(id);
        }
        let document = context.document;
        let map = &document.shown().map;
        let hit = document.scene().pick(&context.projection.ray(at), context.time)?;
        let maker = hit.object.and_then(|id| map.holder(generated_root(map, &map.object(id)?)?.maker()?));
        let covering = self.all.iter().filter(|outline| outline.covers(hit.point.xz()));
        let topmost = covering.max_by_key(|outline| outline.shape.kind).map(|outline| outline.shape.id);
        maker.filter(|shape| document.is_free(shape)).map(|shape| shape.id()).or(topmost)
    }

    /// The place that a point of a shape snaps to, so that it meets another of its kind: a point of that, or else its line.
    pub fn junction(&self, context: &ToolContext<'_>, kind: Kind, at: DVec2, except: &[ObjectId]) -> Option<DVec3> {
        let others = || {
            self.all.iter().filter(|outline| {
                !outline.is_selected
                    && outline.shape.kind == kind
                    && kind.has_ends()
                    && !except.contains(&outline.shape.id)
            })
        };
        let is_under =
            |point: &DVec3| context.projection.project(*point).is_some_and(|own| own.distance(at) <= GRAB_RADIUS);
        let on_a_line = || {
            others()
                .filter_map(|outline| context.projection.nearest_on(&outline.line, at))
                .find(|(distance, _)| *distance <= GRAB_RADIUS)
        };
        others().flat_map(|outline| outline.points.iter().copied()).find(is_under).or_else(|| Some(on_a_line()?.1))
    }
}
