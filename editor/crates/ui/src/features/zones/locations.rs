//! Starting, naming and merging locations, and moving a zone between them.

use editor_edit::commands::{Command, ZoneEdit};
use editor_edit::wording::{counted, location_title};
use engine_level::prelude::*;
use engine_map::{Map, ZoneId};

use super::actions::{has_several_zones, zone_action};
use crate::workbench::{Action, Note, Picker, PickerItem, Prompt, Registry, Request, Workbench};

pub fn register(registry: &mut Registry) {
    registry.add_actions(ACTIONS);
}

pub const ACTIONS: &[Action] = &[START, RENAME, MOVE_ZONE, MERGE];

const START: Action =
    zone_action("StartLocation", "Start a location here…", |workbench| workbench.in_current_zone(ask_for_name))
        .enabled_when(|workbench| {
            let document = workbench.document();
            document
                .current_zone()
                .is_some_and(|zone| first_of_location(&document.level().map, zone.id()) != Some(zone.id()))
        });

pub const RENAME: Action = zone_action("RenameLocation", "Rename the location…", |workbench| {
    workbench.in_current_zone(|workbench, zone| {
        if let Some(first) = first_of_location(&workbench.document().level().map, zone) {
            ask_for_name(workbench, first);
        }
    });
});

const MOVE_ZONE: Action = zone_action("MoveToLocation", "Move the zone to another location…", |workbench| {
    workbench.in_current_zone(|workbench, zone| {
        let mut items =
            other_locations(&workbench.document().level().map, zone, |there| ZoneEdit::Join(vec![zone], there));
        let new_location = Request::run(move |workbench| ask_for_new_location(workbench, zone));
        items.push(PickerItem::new("A new location…", "", new_location));
        workbench.open_popup(Picker::new("Move the zone to", items));
    });
})
.enabled_when(has_several_zones);

const MERGE: Action = zone_action("MergeLocation", "Merge the location into another…", |workbench| {
    workbench.in_current_zone(|workbench, zone| {
        let map = &workbench.document().level().map;
        let items = other_locations(map, zone, |there| ZoneEdit::merge(map, zone, there));
        workbench.open_popup(Picker::new("Merge the location into", items));
    });
})
.enabled_when(|workbench| workbench.document().level().map.locations().all().len() > 1);

fn first_of_location(map: &Map, zone: ZoneId) -> Option<ZoneId> {
    Some(map.zones()[map.location_of(zone)?.zones().start].id())
}

/// An item for each location that a zone is not in. `edit` is given that location's first zone.
fn other_locations(map: &Map, zone: ZoneId, edit: impl Fn(ZoneId) -> ZoneEdit) -> Vec<PickerItem> {
    let own = map.zone_index(zone).map(|index| map.locations().index_of_zone(index));
    let mut items = Vec::new();
    for (index, location) in map.locations().all().iter().enumerate() {
        if Some(index) != own {
            let first = map.zones()[location.zones().start].id();
            items.push(PickerItem::new(
                location_title(map, index),
                counted(location.zones().len(), "zone"),
                edit(first),
            ));
        }
    }
    items
}

/// Asks for the name of the location that a zone starts, or is to start.
fn ask_for_name(workbench: &mut Workbench, first: ZoneId) {
    let map = &workbench.document().level().map;
    let name = map.zone(first).and_then(|zone| zone.terrain()?.location.clone()).unwrap_or_default();
    let prompt = Prompt::new("Name the location", "OK", move |_, name| {
        Ok(Some(Command::Zones(ZoneEdit::StartLocation(first, name.to_owned()))))
    });
    workbench.open_popup(prompt.field("Its name", name).note(Note::Weak(describe_members(map, first))));
}

/// Asks for the name of a location that is to hold this zone alone.
fn ask_for_new_location(workbench: &mut Workbench, zone: ZoneId) {
    let prompt = Prompt::new("Name the location", "OK", move |_, name| {
        Ok(Some(Command::Zones(ZoneEdit::Secede(zone, name.to_owned()))))
    });
    workbench.open_popup(prompt.field("Its name", ""));
}

/// A location is a run of the file, so the zones after its first belong to it.
fn describe_members(map: &Map, first: ZoneId) -> String {
    const MOST_NAMED: usize = 12;
    let zones = match (map.zone_index(first), map.location_of(first)) {
        (Some(start), Some(location)) => &map.zones()[start..location.zones().end],
        _ => &[],
    };
    let numbers: Vec<_> = zones.iter().take(MOST_NAMED).filter_map(|zone| Some(zone.number()?.to_string())).collect();
    let more = if zones.len() > MOST_NAMED { ", …" } else { "" };
    format!("It will hold {}: {}{more}", counted(zones.len(), "zone"), numbers.join(", "))
}
