//! The tool that places a type or a prefab under the pointer.

use std::f64::consts::TAU;

use editor_edit::commands::tidy;
use glam::DVec2;

use super::input::{CLICK_SLOP, Pointer, ToolContext};
use super::options::ToolOptions;
use super::output::{Intent, ToolOutput};
use super::placement::{Placeable, Placement};
use super::tool::{Gesture, Tool};

#[derive(Clone, Copy)]
enum State {
    Idle,
    /// The press has fixed where the thing goes, and moving sideways turns it from the yaw that it had.
    Aiming {
        from: DVec2,
        placement: Placement,
        start_yaw: f64,
    },
    /// It is being dragged out of the palette.
    Carrying,
    /// The press was on nothing, and nothing happens until the button is released.
    Missed,
}

pub struct PlaceTool {
    item: Option<Placeable>,
    state: State,
    /// The turn that the user has given the ghost.
    yaw: f64,
    /// The random parts of the next placement, from 0 to 1. They are drawn beforehand, so that the ghost shows them.
    random_yaw: f64,
    random_scale: f64,
}

impl Default for PlaceTool {
    fn default() -> Self {
        Self { item: None, state: State::Idle, yaw: 0.0, random_yaw: fastrand::f64(), random_scale: fastrand::f64() }
    }
}

impl Tool for PlaceTool {
    fn update(&mut self, context: &ToolContext<'_>, pointer: &Pointer, output: &mut ToolOutput) {
        let under = |at| Placement::under(context, at, pointer.ctrl);
        if let (State::Idle | State::Missed, Some(at)) = (self.state, pointer.pressed_at) {
            self.state = match under(at) {
                Some(placement) => State::Aiming { from: at, placement, start_yaw: self.yaw },
                None => State::Missed,
            };
        }
        match self.state {
            State::Aiming { from, placement, start_yaw } => {
                self.aim(context, pointer, from, start_yaw, output);
                if pointer.is_down {
                    return self.show_ghost(context, placement, output);
                }
                self.place(context, placement, output);
            }
            State::Carrying if !pointer.is_down => {
                if let Some(placement) = pointer.hover().and_then(under) {
                    self.place(context, placement, output);
                }
                output.is_done = true;
                return;
            }
            State::Carrying | State::Idle | State::Missed => {}
        }
        if !pointer.is_down {
            self.state = State::Idle;
        }
        if let Some(placement) = pointer.hover().and_then(under) {
            self.show_ghost(context, placement, output);
        }
    }

    fn gesture(&self) -> Gesture {
        match self.state {
            State::Idle => Gesture::None,
            State::Aiming { .. } => Gesture::Dragging,
            State::Carrying => Gesture::Carrying,
            State::Missed => Gesture::Cancelled,
        }
    }

    fn cancel(&mut self) {
        self.state = State::Idle;
    }
}

impl PlaceTool {
    /// What a click places.
    pub fn item(&self) -> Option<&Placeable> {
        self.item.as_ref()
    }

    /// Has each click place this.
    pub fn pick(&mut self, item: Placeable) {
        self.item = Some(item);
    }

    /// Places one of this where the button, which is down, is released.
    pub fn carry(&mut self, item: Placeable) {
        self.item = Some(item);
        self.state = State::Carrying;
    }

    pub fn turn_ghost(&mut self, radians: f64) {
        self.yaw += radians;
    }

    /// Turns the ghost by a degree for each point that the pointer has moved sideways.
    fn aim(
        &mut self,
        context: &ToolContext<'_>,
        pointer: &Pointer,
        from: DVec2,
        start_yaw: f64,
        output: &mut ToolOutput,
    ) {
        let Some(to) = pointer.position else { return };
        let degrees = from.x - to.x;
        if degrees.abs() > CLICK_SLOP || self.yaw != start_yaw {
            self.yaw = context.options.snapping(pointer.ctrl).angle.angle(start_yaw + degrees.to_radians());
            output.read_out = Some(format!("{:.0}°", self.yaw.to_degrees().rem_euclid(360.0)));
        }
    }

    fn turned_and_scaled(&self, mut placement: Placement, options: &ToolOptions) -> Placement {
        let extra_yaw = if options.random_yaw { tidy(self.random_yaw * TAU) } else { 0.0 };
        placement.landing.yaw = (self.yaw + extra_yaw).rem_euclid(TAU);
        if options.random_scale {
            let [least, most] = options.scale_range;
            placement.landing.scale = tidy(least + (most - least) * self.random_scale).max(0.001);
        }
        placement
    }

    fn show_ghost(&self, context: &ToolContext<'_>, placement: Placement, output: &mut ToolOutput) {
        if let Some(item) = &self.item {
            let placement = self.turned_and_scaled(placement, context.options);
            output.ghost = item.ghost(context.document.level(), context.options, placement);
        }
    }

    fn place(&mut self, context: &ToolContext<'_>, placement: Placement, output: &mut ToolOutput) {
        let Some(item) = &self.item else { return };
        let level = context.document.level();
        let placement = self.turned_and_scaled(placement, context.options);
        if let Err(unknown) = placement.require_ground(level) {
            output.refusal = Some(format!("Nothing was placed: {unknown}"));
            return;
        }
        output.intents.extend(item.command(level, context.options, placement).map(Intent::Edit));
        self.random_yaw = fastrand::f64();
        self.random_scale = fastrand::f64();
    }
}
