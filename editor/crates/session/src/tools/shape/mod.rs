//! The tool that draws roads, rivers, lakes, areas and lines, and changes their points.
//!
//! While it is **armed** with a kind, clicks lay the points of a new shape. Otherwise they select a shape, and choose and
//! drag its handles. It changes only the shape itself: what that generates follows in the preview as in the edit.

mod drag;
mod drawing;
mod handles;
mod outline;

use editor_edit::commands::Command;
use editor_edit::commands::shapes::Reshape;
use editor_edit::shape::{Kind, Point, Shape, rank_points};
use engine_map::{Name, ObjectId};
use glam::{DVec2, Vec3Swizzles};

use super::input::ToolContext;
use super::output::{HandleKind, Intent, ToolOutput};
use super::pointer::Pointer;
use super::tool::{Gesture, Tool};
use crate::document::{Document, SelectionChange};
use drag::HandleDrag;
use drawing::Drawing;

pub use outline::{Outline, Outlines};

#[derive(Default)]
pub struct ShapeTool {
    /// The kind of shape that the next click starts.
    pub armed: Option<Kind>,
    /// The style that new shapes of its kind get.
    pub style: Option<Name>,
    /// Whether a new area with no style is level and paved, in place of planted.
    pub draws_yards: bool,
    /// The shape and the rank of the point that was clicked last.
    chosen: Option<(ObjectId, f64)>,
    state: State,
    outlines: Outlines,
}

#[derive(Default)]
enum State {
    #[default]
    Idle,
    Drawing(Box<Drawing>),
    Dragging(Box<HandleDrag>),
}

/// The one shape that is selected, as it is shown.
pub fn selected_shape(document: &Document) -> Option<Shape> {
    let id = document.selection().first().filter(|_| document.selection().len() == 1)?;
    Shape::read(document.shown(), &document.shown().map.object(*id)?)
}

impl Tool for ShapeTool {
    fn update(&mut self, context: &ToolContext<'_>, pointer: &Pointer, output: &mut ToolOutput) {
        self.outlines.update(context.document, Some(context.projection.camera.eye.xz()));
        if matches!(self.state, State::Idle)
            && let Some(at) = pointer.pressed_at
        {
            self.press(context, pointer, at, output);
        }
        let is_over = match &mut self.state {
            State::Idle => false,
            State::Drawing(drawing) => drawing.update(context, pointer, &self.outlines, output),
            State::Dragging(drag) => {
                drag.follow(context, pointer, &self.outlines, output);
                !pointer.is_down
            }
        };
        if is_over {
            if matches!(std::mem::take(&mut self.state), State::Drawing(drawing) if drawing.is_made()) {
                self.armed = None;
            }
            output.needs_frame = true;
        }
        self.show(context, pointer, output);
    }

    fn gesture(&self) -> Gesture {
        match self.state {
            State::Idle => Gesture::None,
            State::Drawing(_) => Gesture::Drawing,
            State::Dragging(_) => Gesture::Dragging,
        }
    }

    fn cancel(&mut self) {
        self.state = State::Idle;
    }

    fn finish_drawing(&mut self) {
        if let State::Drawing(drawing) = &mut self.state {
            drawing.should_finish = true;
        }
    }

    fn remove_last_point(&mut self) {
        if let State::Drawing(drawing) = &mut self.state {
            drawing.remove_last_point();
        }
    }

    fn deletion(&self, document: &Document) -> Option<Command> {
        let (mut shape, index) = self.chosen_point(document)?;
        shape.points.remove(index);
        (shape.points.len() >= shape.kind.fewest_points())
            .then(|| Command::new(Reshape { target: shape.id, points: shape.points }))
    }

    fn drawn_so_far(&self) -> Option<&Command> {
        if let State::Drawing(drawing) = &self.state { drawing.so_far.as_ref() } else { None }
    }
}

impl ShapeTool {
    /// The selected shape, and the index of its point that was clicked last.
    pub fn chosen_point(&self, document: &Document) -> Option<(Shape, usize)> {
        let shape = selected_shape(document).filter(|_| self.armed.is_none())?;
        let index = self.chosen_index(&shape)?;
        Some((shape, index))
    }

    fn chosen_index(&self, shape: &Shape) -> Option<usize> {
        let is_chosen = |point: &Point| shape.kind == Kind::Lake || self.chosen == Some((shape.id, point.rank));
        shape.points.iter().position(is_chosen)
    }

    /// The outline whose handles show.
    fn edited(&self, document: &Document) -> Option<&Outline> {
        let can_edit = self.armed.is_none() && document.selection().len() == 1 && !document.is_selection_locked();
        self.outlines.all().iter().find(|outline| outline.is_selected && can_edit)
    }

    fn press(&mut self, context: &ToolContext<'_>, pointer: &Pointer, at: DVec2, output: &mut ToolOutput) {
        if let Some(kind) = self.armed {
            match Drawing::start(context, kind, self.style.as_ref(), self.draws_yards, at) {
                Ok(Some(drawing)) => self.state = State::Drawing(Box::new(drawing)),
                Ok(None) => {}
                Err(refusal) => output.refusal = Some(refusal.to_string()),
            }
            return;
        }
        if let Some(outline) = self.edited(context.document) {
            let handles = handles::of(outline, self.chosen_index(&outline.shape), &context.projection);
            let mut shape = outline.shape.clone();
            let grabbed = handles::under(&handles, &context.projection, at);
            let added = grabbed
                .is_none()
                .then(|| handles::for_new_end(outline, context, at).filter(|_| pointer.shift))
                .flatten();
            if let Some(mut handle) = grabbed.or(added) {
                let is_new = handle.kind == HandleKind::Insert || added.is_some();
                if is_new {
                    handle.index += usize::from(handle.kind == HandleKind::Insert);
                    insert_point(&mut shape.points, handle.index, handle.at.xz());
                }
                self.chosen = Some((shape.id, shape.points[handle.index].rank));
                self.state = State::Dragging(Box::new(HandleDrag::new(context, shape, handle, at, is_new)));
                return;
            }
        }
        self.chosen = None;
        let change = match self.outlines.pick(context, at) {
            Some(id) if pointer.ctrl => SelectionChange::Toggle(id),
            picked => SelectionChange::Only(Vec::from_iter(picked)),
        };
        output.intents.push(Intent::ChangeSelection(change));
    }

    fn show(&self, context: &ToolContext<'_>, pointer: &Pointer, output: &mut ToolOutput) {
        let hover = pointer.hover().filter(|_| matches!(self.state, State::Idle) && self.armed.is_none());
        let mut held = if let State::Dragging(drag) = &self.state { Some(drag.handle) } else { None };
        if let Some(outline) = self.edited(context.document) {
            let chosen = self.chosen_index(&outline.shape);
            output.shape_handles = handles::of(outline, chosen, &context.projection);
            held = held.or_else(|| handles::under(&output.shape_handles, &context.projection, hover?));
            for handle in &mut output.shape_handles {
                let is_chosen = matches!(handle.kind, HandleKind::Point { .. }) && chosen == Some(handle.index);
                let is_held = matches!(self.state, State::Idle) && held.is_some_and(|held| held.at == handle.at);
                handle.is_active = is_chosen || is_held;
            }
        }
        let hovered = hover.filter(|_| held.is_none()).and_then(|at| self.outlines.pick(context, at));
        output.ground_lines.extend(self.outlines.ground_lines(hovered));
    }
}

/// Adds a point that is like the one before it, as far as its width and a bridge go.
fn insert_point(points: &mut Vec<Point>, index: usize, at: DVec2) {
    let before = index.checked_sub(1).map(|before| points[before]);
    let widths = [before, points.get(index).copied()].map(|point| point.and_then(|point| point.width));
    let width = match widths {
        [Some(from), Some(to)] => Some(from.midpoint(to)),
        [only, None] if index == points.len() => only,
        [None, only] if index == 0 => only,
        _ => None,
    };
    let is_bridge = index < points.len() && before.is_some_and(|point| point.is_bridge);
    points.insert(index, Point { width, is_bridge, ..at.into() });
    rank_points(points);
}
