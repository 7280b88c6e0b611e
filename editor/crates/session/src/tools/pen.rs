//! Drawing a path for objects to stand along: corner by corner with clicks, or freehand in one drag.

use editor_edit::commands::Command;
use editor_edit::commands::scatter::{Row, Spread};
use engine_map::ZoneId;
use glam::{DVec2, Vec3Swizzles};

use super::brushwork::draped;
use super::{Feedback, Intent, Pointer, Situation};

/// In points of the screen: how near the last corner a click finishes, and how far a freehand line goes between corners.
const NEAR: f64 = 8.0;
const FREEHAND_STEP: f64 = 24.0;

#[derive(Default)]
pub struct Pen {
    zone: Option<ZoneId>,
    points: Vec<DVec2>,
    /// Where on the screen the last corner was made, while the button is down.
    held_at: Option<DVec2>,
    is_freehand: bool,
    pub should_finish: bool,
    shown: Option<Command>,
    /// What finishing it now would do. `shown` also has the stretch that follows the pointer.
    so_far: Option<Command>,
}

impl Pen {
    pub fn is_drawing(&self) -> bool {
        !self.points.is_empty()
    }

    /// `None` until it has two corners.
    pub fn so_far(&self) -> Option<&Command> {
        self.so_far.as_ref()
    }

    pub fn take_back_corner(&mut self) {
        self.points.pop();
    }

    pub fn update(
        &mut self,
        situation: &Situation<'_>,
        pointer: &Pointer,
        feedback: &mut Feedback,
        intents: &mut Vec<Intent>,
    ) {
        let grid = situation.options.snapping(pointer.ctrl).grid;
        let ground = |at| {
            let hit = situation.document.scene().pick_ground(&situation.lens.ray(at))?;
            Some((hit.zone, hit.point.xz().map(|it| grid.nearest(it).unwrap_or(it))))
        };
        if let Some((at, (zone, point))) = pointer.pressed_at.and_then(|at| Some((at, ground(at)?))) {
            let last = draped(situation, zone, self.points.last().copied(), true).points.pop();
            match last.and_then(|last| situation.lens.project(last)).is_some_and(|last| last.distance(at) <= NEAR)
                || self.points.last() == Some(&point)
            {
                true => self.should_finish = self.points.len() > 1,
                false => self.points.push(point),
            }
            (self.zone, self.held_at) = (self.zone.or(Some(zone)), Some(at));
        }
        let ahead = pointer.position.filter(|_| pointer.is_over || self.held_at.is_some()).and_then(ground);
        if let (Some(last), Some(now), Some((_, point))) = (self.held_at, pointer.position, ahead)
            && (last.distance(now) >= FREEHAND_STEP
                || (self.is_freehand && !pointer.is_down && last.distance(now) > NEAR))
        {
            self.points.push(point);
            (self.held_at, self.is_freehand) = (Some(now), true);
        }
        if !pointer.is_down {
            (self.held_at, self.should_finish) = (None, self.should_finish || self.is_freehand);
        }
        let Some(zone) = self.zone.filter(|_| self.is_drawing()) else {
            intents.extend(std::mem::take(self).shown.map(|_| Intent::CancelPreview));
            return;
        };
        let points = self.points.iter().copied().chain(ahead.filter(|_| !self.should_finish).map(|(_, point)| point));
        let row_along = |points| {
            let row = situation.options.land.row(zone, points);
            Row { is_curved: row.is_curved || self.is_freehand, ..row }
        };
        let row = row_along(points.collect());
        let clicked = (self.points.len() > 1).then(|| Spread::Along(row_along(self.points.clone())));
        self.so_far = clicked.and_then(|it| situation.options.land.scatter(situation.document.level(), it).ok());
        let line = row.line();
        let finely =
            line.windows(2).flat_map(|ends| (0..=8).map(move |step| ends[0].lerp(ends[1], f64::from(step) / 8.0)));
        feedback.ground_lines.push(draped(situation, zone, finely, true));
        feedback.read_out =
            Some(format!("{:.1} long", line.windows(2).map(|ends| ends[0].distance(ends[1])).sum::<f64>().abs()));
        match situation.options.land.scatter(situation.document.level(), Spread::Along(row)) {
            Ok(command) if !self.should_finish => {
                intents.extend((self.shown.as_ref() != Some(&command)).then(|| Intent::Preview(command.clone())));
                self.shown = Some(command);
            }
            outcome => {
                *self = Self::default();
                feedback.complaint = outcome.as_ref().err().map(ToString::to_string);
                intents.push(outcome.map_or(Intent::CancelPreview, Intent::Edit));
            }
        }
    }
}
