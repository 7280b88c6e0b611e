//! The tool that places a type or a prefab under the pointer: one with a click, or a run of them with Shift and a drag.

use std::f64::consts::{FRAC_PI_2, TAU};

use editor_edit::commands::{Command, Landing, Survey, tidy};
use engine_map::{Object, ObjectId};
use glam::{DVec2, Vec3Swizzles};

use super::input::{CLICK_SLOP, ToolContext};
use super::options::ToolOptions;
use super::output::{Intent, ToolOutput};
use super::placeable::Placeable;
use super::placement::Placement;
use super::pointer::Pointer;
use super::run::tiles;
use super::snapping::{self, Guide};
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
    /// The press has fixed the first piece of a run.
    Tiling(Placement),
    /// It is being dragged out of the palette.
    Carrying,
    /// The press was on nothing, and nothing happens until the button is released.
    Missed,
}

/// What a click would do.
enum Aim {
    Place(Placement, Guide),
    /// It would put the piece in the place of a like one.
    Replace(ObjectId),
}

pub struct PlaceTool {
    item: Option<Placeable>,
    state: State,
    /// The turn that the user has given the ghost.
    yaw: f64,
    /// Whether the ghost was last shown joined to another piece, and so can only turn by right angles.
    is_joined: bool,
    /// The random parts of the next placement, from 0 to 1. They are drawn beforehand, so that the ghost shows them.
    random_yaw: f64,
    random_scale: f64,
}

impl Default for PlaceTool {
    fn default() -> Self {
        Self {
            item: None,
            state: State::Idle,
            yaw: 0.0,
            is_joined: false,
            random_yaw: fastrand::f64(),
            random_scale: fastrand::f64(),
        }
    }
}

impl Tool for PlaceTool {
    fn update(&mut self, context: &ToolContext<'_>, pointer: &Pointer, output: &mut ToolOutput) {
        let Some(item) = &self.item.clone() else { return };
        if let (State::Idle | State::Missed, Some(at)) = (self.state, pointer.pressed_at) {
            self.state = match Placement::under(context, at, pointer.ctrl) {
                Some(placement) if pointer.shift && item.can_be_tiled() => {
                    State::Tiling(self.joined(context, item, placement, pointer).0)
                }
                Some(placement) => State::Aiming { from: at, placement, start_yaw: self.yaw },
                None => State::Missed,
            };
        }
        let hovered = || Placement::under(context, pointer.hover()?, pointer.ctrl);
        match self.state {
            State::Aiming { from, placement, start_yaw } => {
                self.turn_by_drag(context, pointer, from, start_yaw, output);
                let aim = self.aim(context, item, placement, pointer);
                if pointer.is_down {
                    return show(context, item, &aim, output);
                }
                self.carry_out(context, item, aim, output);
            }
            State::Tiling(first) => {
                let placements = tiles(context, item, first, pointer, output);
                if pointer.is_down {
                    output.ghost = item.ghost(context.document.level(), context.options, &placements);
                    return;
                }
                self.place(context, item, &placements, output);
            }
            State::Carrying if !pointer.is_down => {
                if let Some(placement) = hovered() {
                    let aim = self.aim(context, item, placement, pointer);
                    self.carry_out(context, item, aim, output);
                }
                output.is_done = true;
                return;
            }
            State::Carrying | State::Idle | State::Missed => {}
        }
        if !pointer.is_down {
            self.state = State::Idle;
        }
        if let Some(placement) = hovered() {
            show(context, item, &self.aim(context, item, placement, pointer), output);
        }
    }

    fn gesture(&self) -> Gesture {
        match self.state {
            State::Idle => Gesture::None,
            State::Aiming { .. } | State::Tiling(_) => Gesture::Dragging,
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

    pub fn is_tiling(&self) -> bool {
        matches!(self.state, State::Tiling(_))
    }

    pub fn turn_ghost(&mut self, radians: f64) {
        self.yaw += if self.is_joined { FRAC_PI_2.copysign(radians) } else { radians };
    }

    /// Turns the ghost by a degree for each point that the pointer has moved sideways.
    fn turn_by_drag(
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

    fn aim(&mut self, context: &ToolContext<'_>, item: &Placeable, placement: Placement, pointer: &Pointer) -> Aim {
        if snaps_to_pieces(context, pointer)
            && !pointer.shift
            && let Some(object) = piece_to_replace(context, item, &placement)
        {
            return Aim::Replace(object.id());
        }
        let (placement, guide) = self.joined(context, item, placement, pointer);
        Aim::Place(placement, guide)
    }

    /// A placement with the ghost's turn and scale, moved to where it joins another piece if one is near.
    fn joined(
        &mut self,
        context: &ToolContext<'_>,
        item: &Placeable,
        placement: Placement,
        pointer: &Pointer,
    ) -> (Placement, Guide) {
        let level = context.document.level();
        let mut placement = self.turned_and_scaled(placement, context.options);
        if let Some(yaw) = item.yaw_on_wall(level, &placement) {
            placement.landing.yaw = tidy((placement.landing.yaw + yaw).rem_euclid(TAU));
        }
        let Landing { pos, yaw, scale, .. } = placement.landing;
        let Some(zone) = level.map.zone(placement.zone) else { return (placement, Guide::default()) };
        let piece =
            if snaps_to_pieces(context, pointer) { item.piece_box(level, context.options, zone, scale) } else { None };
        let joint = piece.and_then(|piece| {
            snapping::snap_to_piece(context.document, zone, &piece, zone.centre() + pos, yaw, |_| true)
        });
        self.is_joined = joint.is_some();
        if let Some(joint) = joint {
            let zone = Survey::new(level).zone_for(zone, joint.pos.xz());
            let landing = Landing {
                pos: snapping::exact(joint.pos - zone.centre()),
                follows_ground: false,
                yaw: joint.yaw.rem_euclid(TAU),
                scale,
            };
            return (Placement { zone: zone.id(), landing, support: None }, joint.guide);
        }
        let is_on_a_point =
            context.options.snap != pointer.ctrl || (context.options.snap_to_vertices && placement.support.is_some());
        (placement, if is_on_a_point { Guide::at(zone.centre() + pos) } else { Guide::default() })
    }

    fn carry_out(&mut self, context: &ToolContext<'_>, item: &Placeable, aim: Aim, output: &mut ToolOutput) {
        match (aim, item) {
            (Aim::Place(placement, _), _) => self.place(context, item, &[placement], output),
            (Aim::Replace(object), Placeable::Type(model)) => {
                let command = Command::Replace {
                    targets: vec![object],
                    type_name: model.name.clone(),
                    model: Some(model.clone()),
                };
                output.intents.push(Intent::Edit(command));
            }
            (Aim::Replace(_), Placeable::Prefab(..)) => {}
        }
    }

    fn place(
        &mut self,
        context: &ToolContext<'_>,
        item: &Placeable,
        placements: &[Placement],
        output: &mut ToolOutput,
    ) {
        let level = context.document.level();
        if let Err(unknown) = placements.iter().try_for_each(|placement| placement.require_ground(level)) {
            output.refusal = Some(format!("Nothing was placed: {unknown}"));
            return;
        }
        output.intents.extend(item.command(level, context.options, placements).map(Intent::Edit));
        self.random_yaw = fastrand::f64();
        self.random_scale = fastrand::f64();
    }
}

fn snaps_to_pieces(context: &ToolContext<'_>, pointer: &Pointer) -> bool {
    context.options.snap_to_pieces && !context.options.snap_to_vertices && !pointer.ctrl
}

fn piece_to_replace<'a>(context: &ToolContext<'a>, item: &Placeable, placement: &Placement) -> Option<Object<'a>> {
    let level = context.document.level();
    let (hit, _) = placement.support?;
    let object = level.map.object(hit.object?).filter(|object| context.document.is_free(object))?;
    let piece = item.piece_box(level, context.options, object.zone(), 1.0)?;
    let is_other_type = !level.project.current_name(object.type_name()).as_str().eq_ignore_ascii_case(item.name());
    // From straight above, a wall shows nothing but its top. The work height then says which storey is meant.
    let is_from_above = context.projection.ray(context.projection.size / 2.0).direction.normalize().y < -0.999;
    let foot = object.world_transform().pos;
    let is_on_work_height = context.document.work_height().is_some_and(|work| (work.height - foot.y).abs() < 0.25);
    let pointed_at = if is_from_above && is_on_work_height { foot } else { hit.point };
    (is_other_type && snapping::stands_in_for(level, &piece, object, pointed_at)).then_some(object)
}

fn show(context: &ToolContext<'_>, item: &Placeable, aim: &Aim, output: &mut ToolOutput) {
    let level = context.document.level();
    match aim {
        Aim::Place(placement, guide) => {
            output.ghost = item.ghost(level, context.options, &[*placement]);
            output.ghost_fixture = item.ghost_fixture(level, context.options, placement);
            guide.show(output);
        }
        Aim::Replace(id) => {
            output.hovered.push(*id);
            output.read_out =
                level.map.object(*id).map(|old| format!("Replace {} with {}", old.type_name(), item.name()));
        }
    }
}
