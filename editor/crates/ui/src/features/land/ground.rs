//! The actions on the current zone's ground as a whole.

use editor_edit::commands::scatter::Spread;
use editor_edit::commands::{Command, LandEdit, zones_of_location};
use engine_map::ZoneId;

use super::erosion_form::ErosionForm;
use super::grid_form::GridForm;
use super::height_range_form::HeightRangeForm;
use super::{heightmap_form, mask_form, texture_import};
use crate::workbench::{Action, Group, Registry, Workbench};

pub fn register(registry: &mut Registry) {
    registry.add_actions(&[
        BLOCK_SLOPES,
        BLOCK_SLOPES_OF_LOCATION,
        FILL_ZONE,
        ERODE,
        IMPORT_HEIGHTMAP,
        EXPORT_HEIGHTMAP,
        IMPORT_MASK,
        texture_import::ADD_GROUND_TEXTURE,
        CHANGE_HEIGHT_RANGE,
        BAKE_LIM_TEX,
        MAKE_SCULPTABLE,
        ADD_GRID,
    ]);
}

pub const BLOCK_SLOPES: Action =
    Action::new(Group::Land, "BlockSlopes", "Block the zone's steep slopes", |workbench| {
        workbench.in_current_zone(|workbench, zone| block_slopes(workbench, vec![zone]));
    })
    .enabled_when(has_ground);

pub const BLOCK_SLOPES_OF_LOCATION: Action =
    Action::new(Group::Land, "BlockSlopesOfLocation", "Block the location's steep slopes", |workbench| {
        workbench.in_current_zone(|workbench, zone| {
            block_slopes(workbench, zones_of_location(&workbench.document().level().map, zone));
        });
    })
    .enabled_when(has_ground);

pub const FILL_ZONE: Action =
    Action::new(Group::Land, "FillZone", "Fill the zone with the scattered types", |workbench| {
        workbench.in_current_zone(fill);
    })
    .found_by("foliage forest populate")
    .enabled_when(has_ground);

pub const IMPORT_HEIGHTMAP: Action =
    Action::new(Group::Land, "ImportHeightmap", "Import a heightmap…", heightmap_form::import)
        .found_by("terrain raw")
        .enabled_when(is_sculptable);

pub const IMPORT_MASK: Action = Action::new(Group::Land, "ImportMask", "Import a mask as paint…", mask_form::import)
    .found_by("splatmap weightmap")
    .enabled_when(is_sculptable);

pub const EXPORT_HEIGHTMAP: Action =
    Action::new(Group::Land, "ExportHeightmap", "Export a heightmap…", heightmap_form::export)
        .found_by("terrain raw")
        .enabled_when(has_ground);

pub const CHANGE_HEIGHT_RANGE: Action =
    Action::new(Group::Land, "ChangeHeightRange", "Change HeightRange…", |workbench| {
        workbench.in_current_zone(|workbench, zone| {
            workbench.open_popup(HeightRangeForm::popup(workbench.document(), zone))
        });
    })
    .found_by("terrain maximum height range")
    .enabled_when(is_sculptable);

pub const ERODE: Action = Action::new(Group::Land, "Erode", "Erode the ground…", |workbench| {
    workbench.in_current_zone(|workbench, zone| workbench.open_popup(ErosionForm::popup(zone)));
})
.found_by("erosion hydraulic thermal terrain")
.enabled_when(is_sculptable);

pub const BAKE_LIM_TEX: Action =
    Action::new(Group::Land, "BakeLimTex", "Bake the LimTex from the model", |workbench| {
        workbench.in_current_zone(|workbench, zone| workbench.edit(Command::Land(LandEdit::Bake(zone))));
    })
    .enabled_when(is_modelled);

pub const MAKE_SCULPTABLE: Action =
    Action::new(Group::Land, "MakeSculptable", "Make the zone sculptable", |workbench| {
        workbench.in_current_zone(|workbench, zone| workbench.edit(Command::Land(LandEdit::Convert(zone))));
    })
    .enabled_when(is_modelled);

pub const ADD_GRID: Action = Action::new(Group::Land, "AddGrid", "Add a grid of zones…", |workbench| {
    workbench.open_popup(GridForm::for_new_location(workbench.document().level()));
})
.found_by("terrain landscape location new");

fn has_ground(workbench: &Workbench) -> bool {
    workbench.document().current_zone().is_some_and(|zone| zone.terrain().is_some())
}

/// Whether the current zone's ground is a model, as in 2008, and not built from its LimTex.
fn is_modelled(workbench: &Workbench) -> bool {
    let Some(zone) = workbench.document().current_zone() else { return false };
    let map = &workbench.document().level().map;
    zone.terrain().is_some_and(|terrain| map.declaration(zone.id(), &terrain.type_name).is_some())
}

fn is_sculptable(workbench: &Workbench) -> bool {
    has_ground(workbench) && !is_modelled(workbench)
}

fn block_slopes(workbench: &mut Workbench, zones: Vec<ZoneId>) {
    let degrees = workbench.settings.tools.land.steepest;
    workbench.edit(Command::Land(LandEdit::BlockSlopes { zones, degrees, frees_the_rest: false }));
}

fn fill(workbench: &mut Workbench, zone: ZoneId) {
    let level = workbench.document().level();
    let options = &workbench.settings.tools.land;
    match options.scatter(level, Spread::Fill(vec![zone], options.habitat_in(level))) {
        Ok(command) => workbench.edit(command),
        Err(refusal) => workbench.notices.error(refusal),
    }
}
