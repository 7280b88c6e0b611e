//! A new shape whose points are being clicked one by one.

use editor_edit::commands::Command;
use editor_edit::commands::shapes::{AddShape, OptionChange, options_of_style};
use editor_edit::shape::catalogue::{CLEARING, CLOSED, FLATTEN, TEXTURE, TYPES};
use editor_edit::shape::{Kind, Point, Value};
use engine_level::Level;
use engine_level::scene::Scene;
use engine_map::project::Pattern;
use engine_map::{EditError, Name};
use glam::{DVec2, DVec3, Vec3Swizzles};

use super::outline::Outlines;
use crate::tools::input::ToolContext;
use crate::tools::output::{GroundLine, HandleKind, Intent, ShapeHandle, ToolOutput};
use crate::tools::pointer::Pointer;

/// A click within this many points of the last point finishes the shape, and of the first closes it.
const NEAR: f64 = 9.0;

pub struct Drawing {
    /// The edit, but for its points.
    template: AddShape,
    points: Vec<DVec3>,
    /// The scene before the first click, whose ground the points are laid on.
    scene: Scene,
    pub should_finish: bool,
    /// The edit that is being previewed, which includes the stretch that follows the pointer.
    previewed: Option<Command>,
    /// The edit that the points alone make, once there are enough.
    pub so_far: Option<Command>,
}

impl Drawing {
    /// `None` if there is no ground at the press. With no style, an area or a line has the types of the brush or the path.
    pub fn start(
        context: &ToolContext<'_>,
        kind: Kind,
        style: Option<&Name>,
        is_yard: bool,
        at: DVec2,
    ) -> Result<Option<Self>, EditError> {
        let level = context.document.level();
        let Some(hit) = context.surface_at(at) else { return Ok(None) };
        let style = kind.styles(&level.project).find(|own| Some(&own.name) == style);
        let land = &context.options.land;
        let options = match (style, kind) {
            (Some(style), _) => options_of_style(style, kind)?,
            (None, Kind::Area) if is_yard => options_of_yard(level),
            (None, Kind::Area) => vec![(&TYPES, Some(Value::Mix(land.scattered.types_in(level))))],
            (None, Kind::Line) => vec![(&TYPES, Some(Value::Mix(land.lined_up.types_in(level))))],
            (None, Kind::Road | Kind::River | Kind::Lake | Kind::Route) => Vec::new(),
        };
        let template = AddShape { kind, zone: hit.zone, points: Vec::new(), options, uid: None, name: None };
        let scene = context.document.scene().clone();
        Ok(Some(Self { template, points: Vec::new(), scene, should_finish: false, previewed: None, so_far: None }))
    }

    /// Whether it has ended in an edit.
    pub fn is_made(&self) -> bool {
        self.so_far.is_some()
    }

    pub fn remove_last_point(&mut self) {
        self.points.pop();
    }

    /// Takes one frame of the pointer, and says whether the drawing has ended.
    pub fn update(
        &mut self,
        context: &ToolContext<'_>,
        pointer: &Pointer,
        outlines: &Outlines,
        output: &mut ToolOutput,
    ) -> bool {
        if let Some(at) = pointer.pressed_at {
            self.press(context, pointer, outlines, at);
        }
        self.so_far = self.command(&self.points);
        if self.should_finish
            && let Some(command) = &self.so_far
        {
            output.intents.push(Intent::Edit(command.clone()));
            return true;
        }
        self.should_finish = false;

        let mut points = self.points.clone();
        let hover = pointer.hover().filter(|at| self.clicked_near(context, *at).is_none());
        points.extend(hover.and_then(|at| self.aim(context, pointer, outlines, at)));
        output.snap_points.extend(hover.and_then(|at| outlines.junction(context, self.template.kind, at, &[])));
        let command = self.command(&points).filter(|_| !self.points.is_empty());
        if command != self.previewed {
            output.intents.push(command.clone().map_or(Intent::CancelPreview, Intent::Preview));
            self.previewed = command;
        }
        if self.previewed.is_none() {
            output.ground_lines.push(GroundLine { points: points.clone(), is_faint: false });
        }
        let handle = |(index, at): (usize, &DVec3)| ShapeHandle {
            kind: HandleKind::Point { is_sharp: false },
            index,
            at: *at,
            anchor: *at,
            is_active: false,
        };
        output.shape_handles.extend(self.points.iter().enumerate().map(handle));
        output.read_out =
            Some(format!("{:.1} long", points.windows(2).map(|ends| ends[0].distance(ends[1])).sum::<f64>().abs()));
        self.points.is_empty()
    }

    fn press(&mut self, context: &ToolContext<'_>, pointer: &Pointer, outlines: &Outlines, at: DVec2) {
        let kind = self.template.kind;
        match self.clicked_near(context, at) {
            Some(0) if self.points.len() > 2 => {
                self.template.options.extend(kind.option(CLOSED.key).map(|option| (option, Some(Value::Flag(true)))));
                self.should_finish = true;
            }
            Some(_) => self.should_finish = true,
            None => {
                let point = self
                    .aim(context, pointer, outlines, at)
                    .filter(|point| self.points.last().is_none_or(|last| last.xz() != point.xz()));
                self.points.extend(point);
                self.should_finish = kind == Kind::Lake;
            }
        }
    }

    /// The index of the last point or the first, if that shows at a point of the viewport.
    fn clicked_near(&self, context: &ToolContext<'_>, at: DVec2) -> Option<usize> {
        let is_near =
            |index: &usize| context.projection.project(self.points[*index]).is_some_and(|own| own.distance(at) <= NEAR);
        [self.points.len().checked_sub(1)?, 0].into_iter().find(is_near)
    }

    /// Where a click would lay a point.
    fn aim(&self, context: &ToolContext<'_>, pointer: &Pointer, outlines: &Outlines, at: DVec2) -> Option<DVec3> {
        let grid = context.options.snapping(pointer.ctrl).grid;
        let snapped = |value: f64| grid.or_twentieth(value);
        let on_the_ground = || {
            self.scene.pick_surface(&context.projection.ray(at)).map(|hit| hit.point.map(snapped).with_y(hit.point.y))
        };
        outlines.junction(context, self.template.kind, at, &[]).or_else(on_the_ground)
    }

    /// The edit that makes a shape of some points, if there are enough.
    fn command(&self, places: &[DVec3]) -> Option<Command> {
        let mut points: Vec<_> = places.iter().map(|at| Point::from(at.xz())).collect();
        points.dedup_by(|next, last| next.is_at(last));
        (points.len() >= self.template.kind.fewest_points())
            .then(|| Command::new(AddShape { points, ..self.template.clone() }))
    }
}

/// A yard is level, keeps the woods out, and has cobbles if the project has those, or else the texture of roads.
fn options_of_yard(level: &Level) -> Vec<OptionChange> {
    let pavings = [Pattern::Cobbles, Pattern::Road].map(Pattern::name);
    let paving = pavings.into_iter().find(|name| level.project.ground.find_texture(name).is_some());
    vec![
        (&FLATTEN, Some(Value::Flag(true))),
        (&CLEARING, Some(Value::Flag(true))),
        (&TEXTURE, paving.map(|name| Value::Names(vec![name.to_owned()]))),
    ]
}
