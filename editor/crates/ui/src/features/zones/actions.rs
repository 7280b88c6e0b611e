//! Adding, duplicating, renumbering, deleting and linking zones.

use anyhow::Context;
use editor_edit::commands::{Command, Survey, ZoneEdit};
use engine_base::space::Side;
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::{Zone, ZoneId};
use glam::{DVec2, DVec3};

use crate::workbench::{Action, Group, Note, Prompt, Registry, Workbench};

/// How many of its own sizes away a duplicate of a zone may be put.
const FURTHEST_DUPLICATE: u32 = 64;

pub fn register(registry: &mut Registry) {
    registry.add_actions(&[ADDING, CHANGING, LINKING].concat());
}

pub const ADDING: &[Action] = &[
    Action::new(Group::Zone, "AddZoneLeft", "Add a zone to the left", |workbench| add_zone(workbench, Side::Left))
        .enabled_when(|workbench| has_free_side(workbench, Side::Left)),
    Action::new(Group::Zone, "AddZoneTop", "Add a zone at the top", |workbench| add_zone(workbench, Side::Top))
        .enabled_when(|workbench| has_free_side(workbench, Side::Top)),
    Action::new(Group::Zone, "AddZoneRight", "Add a zone to the right", |workbench| add_zone(workbench, Side::Right))
        .enabled_when(|workbench| has_free_side(workbench, Side::Right)),
    Action::new(Group::Zone, "AddZoneBottom", "Add a zone at the bottom", |workbench| {
        add_zone(workbench, Side::Bottom)
    })
    .enabled_when(|workbench| has_free_side(workbench, Side::Bottom)),
];

pub const CHANGING: &[Action] = &[
    zone_action("DuplicateZone", "Duplicate the zone", |workbench| workbench.in_current_zone(duplicate)),
    zone_action("RenumberZone", "Renumber the zone…", ask_for_number),
    zone_action("DeleteZone", "Delete the zone", |workbench| edit_current(workbench, ZoneEdit::Remove))
        .enabled_when(has_several_zones),
];

pub const LINKING: &[Action] = &[
    zone_action("LinkZone", "Link it with all that it touches", |workbench| {
        edit_current(workbench, |zone| ZoneEdit::LinkTouching(Some(zone)));
    }),
    zone_action("LinkAll", "Link everything that touches", |workbench| {
        workbench.edit(Command::Zones(ZoneEdit::LinkTouching(None)))
    }),
    zone_action("UnlinkZone", "Unlink it, as a backdrop", |workbench| {
        edit_current(workbench, |zone| ZoneEdit::Unlink(zone, None))
    }),
];

/// An action that needs a current zone.
pub const fn zone_action(name: &'static str, label: &'static str, run: fn(&mut Workbench)) -> Action {
    Action::new(Group::Zone, name, label, run).enabled_when(|workbench| workbench.document().current_zone().is_some())
}

pub fn has_several_zones(workbench: &Workbench) -> bool {
    workbench.document().level().map.zones().len() > 1
}

fn has_free_side(workbench: &Workbench, side: Side) -> bool {
    let document = workbench.document();
    document.current_zone().is_some_and(|zone| document.level().map.neighbor(zone, side).is_none())
}

fn edit_current(workbench: &mut Workbench, edit: impl FnOnce(ZoneId) -> ZoneEdit) {
    workbench.in_current_zone(|workbench, zone| workbench.edit(Command::Zones(edit(zone))));
}

fn add_zone(workbench: &mut Workbench, side: Side) {
    edit_current(workbench, |beside| ZoneEdit::Add { beside, side, is_backdrop: false });
}

fn duplicate(workbench: &mut Workbench, zone: ZoneId) {
    let level = workbench.document().level();
    if let Some(offset) = level.map.zone(zone).and_then(|zone| nearest_free_offset(level, zone)) {
        workbench.edit(Command::Zones(ZoneEdit::Duplicate(zone, DVec3::new(offset.x, 0.0, offset.y))));
    }
}

/// How far to move a copy of a zone along X or Z, so that it overlaps no other.
fn nearest_free_offset(level: &Level, zone: &Zone) -> Option<DVec2> {
    let survey = Survey::new(level);
    let Some(own) = survey.footprint(zone) else { return Some(Side::Right.outward()) };
    let taken: Vec<_> = level.map.zones().iter().filter_map(|zone| survey.footprint(zone)).collect();
    for distance in 1..=FURTHEST_DUPLICATE {
        for side in [Side::Right, Side::Top, Side::Left, Side::Bottom] {
            let offset = side.outward() * f64::from(distance) * own.size();
            if !taken.iter().any(|footprint| footprint.overlaps(&own.moved(offset))) {
                return Some(offset);
            }
        }
    }
    None
}

fn ask_for_number(workbench: &mut Workbench) {
    let Some(zone) = workbench.document().current_zone() else { return };
    let id = zone.id();
    let prompt = Prompt::new(format!("Renumber {}", zone.title()), "Renumber", move |_, answer| {
        let number = answer.parse().ok().context("Give a whole number, of 0 or more")?;
        Ok(Some(Command::Zones(ZoneEdit::Renumber(id, Some(number)))))
    });
    let free = workbench.document().level().map.next_zone_number().map(|number| number.to_string());
    let note = Note::Warning(format!("Links and portals will follow, but {}.", ZoneEdit::RENUMBERING));
    workbench.open_popup(prompt.field("Its number", free.unwrap_or_default()).note(note));
}
