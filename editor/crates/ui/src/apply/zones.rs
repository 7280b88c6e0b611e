//! The actions on the current zone and its location.

use editor_edit::commands::{Survey, ZoneEdit};
use eframe::egui;
use engine_base::space::Side;
use engine_level::prelude::*;
use glam::Vec3Swizzles;

use crate::actions::Action;
use crate::popups::{Picker, Popup, Question};
use crate::{Editor, Request};

impl Action {
    pub const NEW_ZONES: [Self; 4] = [Self::AddZoneLeft, Self::AddZoneTop, Self::AddZoneRight, Self::AddZoneBottom];

    fn side(self) -> Option<Side> {
        Self::NEW_ZONES.iter().position(|action| *action == self).map(|place| Side::ALL[place])
    }
}

impl Editor {
    pub(super) fn suits_zone(&self, action: Action) -> bool {
        let (map, Some(zone)) = (&self.document.level().map, self.document.current_zone()) else { return false };
        let is_first = map.location_of(zone.id()).map(|location| location.zones().start) == map.zone_index(zone.id());
        match action {
            Action::DeleteZone | Action::MoveToLocation => map.zones().len() > 1,
            Action::StartLocation => !is_first,
            Action::MergeLocation => map.locations().all().len() > 1,
            _ => action.side().is_none_or(|side| map.neighbor(zone, side).is_none()),
        }
    }

    pub(super) fn act_on_zone(&mut self, ctx: &egui::Context, action: Action) {
        let (level, Some(zone)) = (self.document.level(), self.document.current_zone()) else { return };
        let (id, first) = (
            zone.id(),
            level.map.location_of(zone.id()).map(|location| level.map.zones()[location.zones().start].id()),
        );
        let request: Option<Request> = match action {
            Action::DuplicateZone => {
                let survey = Survey::new(level);
                let own = survey.footprint(zone);
                let sides = [Side::Right, Side::Top, Side::Left, Side::Bottom];
                let steps = (1..=64).flat_map(|count| sides.map(|side| side.outward() * f64::from(count)));
                let mut places = steps.map(|step| own.map_or(step, |own| step * own.size()));
                let is_free = |by: &_| {
                    own.is_none_or(|own| {
                        !level
                            .map
                            .zones()
                            .iter()
                            .filter_map(|it| survey.footprint(it))
                            .any(|it| it.overlaps(&own.moved(*by)))
                    })
                };
                places.find(is_free).map(|by| ZoneEdit::Duplicate(id, by.extend(0.0).xzy()).into())
            }
            Action::RenumberZone => Some(Request::Ask(Question::ZoneNumber(id))),
            Action::DeleteZone => Some(ZoneEdit::Remove(id).into()),
            Action::LinkZone => Some(ZoneEdit::LinkTouching(Some(id)).into()),
            Action::LinkAll => Some(ZoneEdit::LinkTouching(None).into()),
            Action::UnlinkZone => Some(ZoneEdit::Unlink(id, None).into()),
            Action::StartLocation => Some(Request::Ask(Question::LocationName(id))),
            Action::RenameLocation => first.map(|first| Request::Ask(Question::LocationName(first))),
            Action::MoveToLocation | Action::MergeLocation => {
                return self.popup =
                    Some(Popup::Picker(Picker::of_locations(&level.map, id, action == Action::MergeLocation)));
            }
            _ => action.side().map(|side| ZoneEdit::Add { beside: id, side, is_backdrop: false }.into()),
        };
        request.into_iter().for_each(|request| self.apply(ctx, request));
    }
}
