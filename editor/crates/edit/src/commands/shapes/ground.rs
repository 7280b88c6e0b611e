//! Lays the shapes on the heights and the paint of a region, and records in the underlays what they have done.

use engine_base::progress::Stage;
use engine_level::prelude::*;
use engine_map::EditError;
use rayon::prelude::*;

use super::git_files::{FileFate, Files};
use super::site::SiteZone;
use super::zone_laying::{ChangedGround, Laying, ZoneLaying};
use crate::commands::edit::{Planner, Precision};
use crate::commands::land::{Canvas, CanvasSet, Layer, UnderShapes, Uneditable};
use crate::commands::underlay::underlay_path;

impl<'a> Laying<'a> {
    pub fn plan(self, planner: &mut Planner<'_>) -> Result<Vec<ChangedGround>, EditError> {
        let (mut set, changed) = self.canvases()?;
        set.precision = planner.precision;
        if planner.precision == Precision::Preview {
            for canvas in &set.canvases {
                canvas.keep_path();
            }
        }
        set.plan(planner)?;
        Ok(changed)
    }

    /// The canvases of the zones that are due, each with the shapes laid on it.
    pub fn canvases(self) -> Result<(CanvasSet, Vec<ChangedGround>), EditError> {
        let mut set = CanvasSet::new(&self.stack.level, Layer::Heights);
        let mut zones = Vec::new();
        for (site_index, site) in self.stack.sites.iter().enumerate() {
            for zone in site.zones.iter().filter(|zone| self.is_due(site_index, zone)) {
                if site.is_modelled(zone) {
                    let is_changed =
                        |(index, _): &(usize, _)| self.dirty.shapes.contains(&self.stack.entries[*index].shape.uid);
                    if self.local(site_index, zone.placed.footprint).patches.iter().any(is_changed) {
                        set.skipped
                            .push((zone.placed.clone(), Uneditable::Modelled { zone: zone.placed.zone.title() }));
                    }
                    continue;
                }
                zones.push(ZoneLaying::new(self, site_index, zone));
            }
        }
        let stage = Stage::begin("Laying the shapes", zones.len());
        let lay = |zone: &ZoneLaying<'_>| {
            stage.advance(1)?;
            zone.lay().map_err(EditError::new)
        };
        let mut changed = Vec::new();
        for laid in zones.par_iter().map(lay).collect::<Vec<_>>() {
            let (canvases, changes) = laid?;

            set.canvases.extend(canvases.into_iter().filter(|canvas| canvas.has_changed() || bears_shapes(canvas)));
            changed.extend(changes);
        }
        Ok((set, changed))
    }

    fn is_due(&self, site: usize, zone: &SiteZone) -> bool {
        let footprint = zone.placed.footprint;
        let Some(terrain) = zone.placed.zone.terrain() else { return false };
        let is_under = |index: usize| {
            let entry = &self.stack.entries[index];
            entry.site == site
                && entry.shape.changes_ground()
                && !entry.is_sea()
                && self.stack.may_reach(index, footprint)
        };
        let has_fixed_underlay = |files: Files<'_>| {
            terrain.images().any(|path| !matches!(files(&underlay_path(path)), FileFate::Fixed(None)))
        };
        (self.dirty.zones.contains(&zone.placed.zone.id()) || self.dirty.ground.touches(footprint))
            && (terrain.has_underlay()
                || (0..self.stack.entries.len()).filter(|index| (self.counts)(*index)).any(is_under)
                || self.files.is_some_and(has_fixed_underlay))
    }
}

fn bears_shapes(canvas: &Canvas) -> bool {
    matches!(&canvas.under_shapes, UnderShapes::Laid { underlay, .. } if !underlay.is_blank())
}
