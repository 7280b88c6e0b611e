//! Exporting the level to a file that the user chooses, while editing goes on.

mod picture_form;

use std::path::{Path, PathBuf};

use editor_exchange::export::{Export, Scope};
use editor_exchange::heightmap::Format;
use editor_session::task::{Task, TaskHandle};
use engine_base::progress::{self, Cancelled};
use engine_map::ZoneId;

use crate::background::Background;
use crate::file_chooser::Purpose;
use crate::workbench::{Action, Feature, Group, Registry, Workbench};
use picture_form::PictureForm;

pub fn register(registry: &mut Registry) {
    registry.add_actions(&[WORLD_AS_GLB, ZONE_AS_GLB, SELECTION_AS_GLB, PICTURE, OLD_FORMAT]);
    registry.add_feature::<Exporter>();
    registry.on_update(report_export);
}

pub const WORLD_AS_GLB: Action = Action::new(Group::File, "ExportGlb", "Export the world as GLB…", |workbench| {
    choose_file_for(workbench, Export::Glb(Scope::World));
})
.found_by("gltf mesh blender");

pub const ZONE_AS_GLB: Action = Action::new(Group::File, "ExportZoneGlb", "Export the zone as GLB…", |workbench| {
    if let Some(zone) = workbench.document().current_zone() {
        choose_file_for(workbench, Export::Glb(Scope::Zones(vec![zone.id()])));
    }
})
.found_by("gltf mesh")
.enabled_when(|workbench| workbench.document().current_zone().is_some());

pub const SELECTION_AS_GLB: Action =
    Action::new(Group::File, "ExportSelectionGlb", "Export the selection as GLB…", |workbench| {
        choose_file_for(workbench, Export::Glb(Scope::Objects(workbench.document().selected_ids())));
    })
    .found_by("gltf mesh")
    .enabled_when(Workbench::has_selection);

pub const PICTURE: Action = Action::new(Group::File, "ExportPicture", "Export a picture from above…", |workbench| {
    workbench.open_popup(PictureForm::default());
})
.found_by("screenshot minimap image render");

pub const OLD_FORMAT: Action =
    Action::new(Group::File, "ExportOldFormat", "Export in the format of 2008…", |workbench| {
        choose_file_for(workbench, Export::OldFormat);
    })
    .found_by("legacy");

struct Written {
    file: PathBuf,
    /// What the format could not carry over.
    losses: Vec<String>,
}

#[derive(Default)]
struct Exporter {
    work: Background<Written>,
}

impl Feature for Exporter {
    fn task(&self) -> Option<(&'static str, &TaskHandle)> {
        Some(("Exporting", self.work.handle()?))
    }
}

/// Whether an export is running, or has not been reported yet.
pub fn is_exporting(workbench: &Workbench) -> bool {
    workbench.feature::<Exporter>().work.is_pending()
}

/// Asks where to write an export, and then starts it.
pub fn choose_file_for(workbench: &mut Workbench, export: Export) {
    let (purpose, ending) = match export {
        Export::OldFormat => (Purpose::SaveOldFormat, "-2008"),
        Export::Heightmap { .. } => (Purpose::SaveHeightmap(Format::Png), "-heights"),
        Export::Glb(_) => (Purpose::SaveGlb, ""),
        Export::Picture { .. } => (Purpose::SavePicture, "-top"),
    };
    choose_file(workbench, export, purpose, ending);
}

/// Asks where to write a heightmap. A name with another extension than that of `format` gets that one's format.
pub fn choose_heightmap_file(workbench: &mut Workbench, zones: Vec<ZoneId>, range: [f64; 2], format: Format) {
    let export = Export::Heightmap { zones, range, is_float: format == Format::TiffFloat };
    choose_file(workbench, export, Purpose::SaveHeightmap(format), "-heights");
}

/// `ending` follows the map's name in the one that is suggested.
fn choose_file(workbench: &mut Workbench, export: Export, purpose: Purpose, ending: &str) {
    if is_exporting(workbench) {
        return workbench.notices.warn("The last export has not finished");
    }
    let map = PathBuf::from(workbench.document().file_name());
    let stem = map.file_stem().unwrap_or_default().display();
    let name = format!("{stem}{ending}.{}", purpose.extension_to_save().unwrap_or_default());
    workbench.choose_file(purpose, &name, move |workbench, file| start(workbench, export, file));
}

fn start(workbench: &mut Workbench, export: Export, file: PathBuf) {
    let level = workbench.document().level().clone();
    let map = workbench.document().file().map(Path::to_owned);
    let task = Task::start(workbench.session.waker(), move || {
        let exported = export.prepare(&level, map.as_deref(), &file)?;
        progress::check_cancelled()?;
        exported.write()?;
        Ok(Written { file, losses: exported.losses })
    });
    workbench.feature_mut::<Exporter>().work = Background::of(task);
}

fn report_export(workbench: &mut Workbench) {
    let has_dialog = workbench.dialog.is_some();
    match workbench.feature_mut::<Exporter>().work.take_outcome(has_dialog) {
        None => {}
        Some(Ok(Written { file, losses })) if losses.is_empty() => {
            workbench.notices.info(format!("Exported {}", file.display()));
        }
        Some(Ok(Written { file, losses })) => {
            let losses = losses.join("\n• ");
            workbench.alert("Exported", format!("{}\n\nIt could not carry over:\n• {losses}", file.display()));
        }
        Some(Err(error)) if error.is::<Cancelled>() => workbench.notices.info("The export was cancelled"),
        Some(Err(error)) => workbench.alert("Nothing was exported", error),
    }
}
