//! The actions on the current zone's ground as a whole.

use editor_edit::commands::scatter::Spread;
use editor_edit::commands::{Command, LandEdit, zones_of_location};
use engine_map::ZoneId;

use super::erosion_form::ErosionForm;
use super::grid_form::GridForm;
use super::height_range_form::HeightRangeForm;
use super::{heightmap_form, mask_form, texture_import};
use crate::workspace::{Action, Group, Registry, Workspace};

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
    Action::new(Group::Land, "BlockSlopes", "Block the zone's steep slopes", |workspace| {
        workspace.in_current_zone(|workspace, zone| block_slopes(workspace, vec![zone]));
    })
    .enabled_when(has_ground);

pub const BLOCK_SLOPES_OF_LOCATION: Action =
    Action::new(Group::Land, "BlockSlopesOfLocation", "Block the location's steep slopes", |workspace| {
        workspace.in_current_zone(|workspace, zone| {
            block_slopes(workspace, zones_of_location(&workspace.document().level().map, zone));
        });
    })
    .enabled_when(has_ground);

pub const FILL_ZONE: Action =
    Action::new(Group::Land, "FillZone", "Fill the zone with the scattered types", |workspace| {
        workspace.in_current_zone(fill);
    })
    .enabled_when(has_ground);

pub const IMPORT_HEIGHTMAP: Action =
    Action::new(Group::Land, "ImportHeightmap", "Import a heightmap…", heightmap_form::import)
        .enabled_when(is_sculptable);

pub const IMPORT_MASK: Action =
    Action::new(Group::Land, "ImportMask", "Import a mask as paint…", mask_form::import).enabled_when(is_sculptable);

pub const EXPORT_HEIGHTMAP: Action =
    Action::new(Group::Land, "ExportHeightmap", "Export a heightmap…", heightmap_form::export).enabled_when(has_ground);

pub const CHANGE_HEIGHT_RANGE: Action =
    Action::new(Group::Land, "ChangeHeightRange", "Change HeightRange…", |workspace| {
        workspace.in_current_zone(|workspace, zone| {
            workspace.open_popup(HeightRangeForm::popup(workspace.document(), zone))
        });
    })
    .enabled_when(is_sculptable);

pub const ERODE: Action = Action::new(Group::Land, "Erode", "Erode the ground…", |workspace| {
    workspace.in_current_zone(|workspace, zone| workspace.open_popup(ErosionForm::popup(zone)));
})
.enabled_when(is_sculptable);

pub const BAKE_LIM_TEX: Action =
    Action::new(Group::Land, "BakeLimTex", "Bake the LimTex from the model", |workspace| {
        workspace.in_current_zone(|workspace, zone| workspace.edit(Command::Land(LandEdit::Bake(zone))));
    })
    .enabled_when(is_modelled);

pub const MAKE_SCULPTABLE: Action =
    Action::new(Group::Land, "MakeSculptable", "Make the zone sculptable", |workspace| {
        workspace.in_current_zone(|workspace, zone| workspace.edit(Command::Land(LandEdit::Convert(zone))));
    })
    .enabled_when(is_modelled);

pub const ADD_GRID: Action = Action::new(Group::Land, "AddGrid", "Add a grid of zones…", |workspace| {
    workspace.open_popup(GridForm::for_new_location(workspace.document().level()));
});

fn has_ground(workspace: &Workspace) -> bool {
    workspace.document().current_zone().is_some_and(|zone| zone.terrain().is_some())
}

/// Whether the current zone's ground is a model, as in 2008, and not built from its LimTex.
fn is_modelled(workspace: &Workspace) -> bool {
    let Some(zone) = workspace.document().current_zone() else { return false };
    let map = &workspace.document().level().map;
    zone.terrain().is_some_and(|terrain| map.declaration(zone.id(), &terrain.type_name).is_some())
}

fn is_sculptable(workspace: &Workspace) -> bool {
    has_ground(workspace) && !is_modelled(workspace)
}

fn block_slopes(workspace: &mut Workspace, zones: Vec<ZoneId>) {
    let degrees = workspace.settings.tools.land.steepest;
    workspace.edit(Command::Land(LandEdit::BlockSlopes { zones, degrees, frees_the_rest: false }));
}

fn fill(workspace: &mut Workspace, zone: ZoneId) {
    let level = workspace.document().level();
    let options = &workspace.settings.tools.land;
    match options.scatter(level, Spread::Fill(vec![zone], options.habitat_in(level))) {
        Ok(command) => workspace.edit(command),
        Err(refusal) => workspace.notices.error(refusal),
    }
}
