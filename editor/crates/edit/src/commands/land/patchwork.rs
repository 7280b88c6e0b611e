//! The sheets of all the zones that one edit reaches, and turning them into a plan.

use std::collections::HashMap;
use std::sync::Arc;

use engine_base::space::{Footprint, Side};
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::{Change, Draft, EditError, Map, ZoneId};
use glam::DVec2;

use super::riders::{Rider, Riders};
use super::sheet::{Hindrance, Layer, Sheet};
use super::{Care, LandEdit, weld};
use crate::commands::plots::{Plot, Plots, around, distance_to};
use crate::commands::{Command, Offer, Outcome};

pub struct Patchwork {
    pub level: Level,
    pub sheets: Vec<Sheet>,
    /// The zones that it reached and cannot edit.
    pub fixed: Vec<(Plot, Hindrance)>,
    layer: Layer,
    riders: HashMap<ZoneId, Riders>,
    pub care: Care,
    /// The map as it was last sketched.
    sketched: Option<Map>,
}

impl Patchwork {
    pub fn new(level: &Level, layer: Layer) -> Self {
        Self {
            level: level.clone(),
            sheets: Vec::new(),
            fixed: Vec::new(),
            layer,
            riders: HashMap::new(),
            care: Care::Exact,
            sketched: None,
        }
    }

    /// With a sheet for each of these zones, or else refused.
    pub fn of(level: &Level, layer: Layer, zones: &[ZoneId]) -> Result<Self, EditError> {
        let mut patchwork = Self::new(level, layer);
        zones.iter().try_for_each(|zone| Plot::of(level, *zone).map(|plot| patchwork.open(&plot)))?;
        match patchwork.fixed.first() {
            Some((plot, hindrance)) => Err(EditError::new(reason(plot, hindrance))),
            None if zones.is_empty() => Err(EditError::new("it needs at least one zone")),
            None => Ok(patchwork),
        }
    }

    pub fn open_under(&mut self, plots: &Plots, area: Footprint) {
        plots.under(area).for_each(|plot| self.open(plot));
    }

    fn open(&mut self, plot: &Plot) {
        let mut known =
            self.sheets.iter().map(|sheet| &sheet.zone).chain(self.fixed.iter().map(|(plot, _)| &plot.zone));
        if !known.any(|zone| zone.id() == plot.zone.id()) {
            match Sheet::open(&self.level, plot, self.layer) {
                Ok(sheet) => self.sheets.push(sheet),
                Err(hindrance) => self.fixed.push((plot.clone(), hindrance)),
            }
        }
    }

    /// Where there is no sheet, that of the nearest.
    pub fn wanted_height(&self, point: DVec2) -> Option<f64> {
        let distance = |sheet: &Sheet| distance_to(&sheet.lattice.footprint, point);
        let nearest = self.sheets.iter().min_by(|left, right| distance(left).total_cmp(&distance(right)))?;
        Some(nearest.lattice.height_at(&nearest.wanted, point))
    }

    pub fn weld(&mut self, is_forced: &dyn Fn(ZoneId, Side, ZoneId) -> bool) {
        weld::weld(&mut self.sheets, (&self.level.map, self.care), is_forced);
    }

    /// Objects ride with the heights of sculptable ground.
    pub fn plan(&mut self, draft: &mut Draft<'_>, label: String) -> Result<Outcome, EditError> {
        let (mut outcome, mut changes) = (Outcome { label, ..Outcome::default() }, Vec::new());
        let sketched = self.sketched.as_ref().filter(|_| self.care == Care::Sketch);
        sketched.into_iter().for_each(|map| draft.resume(map));
        let changed: Vec<_> = (self.sheets.iter_mut().enumerate())
            .filter_map(|(place, sheet)| sheet.has_changed().then(|| (place, sheet.touched.take())))
            .collect();
        let height = |point: DVec2| {
            let mut sheets = changed.iter().map(|(place, _)| &self.sheets[*place]);
            sheets.find(|it| it.lattice.footprint.contains(point)).map(|it| it.lattice.height_at(&it.image, point))
        };
        for &(place, touched) in &changed {
            let sheet = &self.sheets[place];
            let touched =
                touched.map(|pixels| around(pixels.map(|it| sheet.lattice.point(it)), sheet.lattice.cell().length()));
            let may_move =
                |rider: &&Rider| sketched.is_none() || touched.is_some_and(|area| area.contains(rider.point));
            let (path, change) = sheet.destination(&self.level);
            outcome.images.push((path, Arc::new(sheet.image.clone())));
            changes.extend(
                sheet.zone.terrain().filter(|_| change != Change::default()).map(|terrain| (terrain.id, change)),
            );
            if self.layer == Layer::Heights {
                let riders = self.riders.entry(sheet.zone.id()).or_insert_with(|| Riders::of(&self.level, sheet));
                changes.extend(riders.all.iter().filter(may_move).filter_map(|rider| {
                    let (change, has_moved) = rider.follow(sheet, self.level.project.rotation_order, height);
                    // A sketch carries on from the last, in which it may have moved.
                    (has_moved || sketched.is_some()).then_some((rider.id, change))
                }));
                let new: Vec<_> = riders.warnings.iter().filter(|it| !outcome.warnings.contains(it)).cloned().collect();
                outcome.warnings.extend(new);
            }
        }
        draft.change(changes)?;
        self.sketched = Some(draft.map().clone());
        outcome.offers.extend(self.offer_to_widen());
        Ok(outcome)
    }

    /// Refuses an edit that has reached only ground that cannot be edited, if some of that is unknown.
    pub fn require_known_ground(&self) -> Result<(), EditError> {
        match self.fixed.iter().find(|(_, hindrance)| matches!(hindrance, Hindrance::Unknown(_))) {
            Some((plot, hindrance)) if self.sheets.is_empty() => Err(EditError::new(reason(plot, hindrance))),
            _ => Ok(()),
        }
    }

    /// Says which zones were passed over.
    pub fn tell_of_fixed(&self, outcome: &mut Outcome) {
        for (plot, hindrance) in &self.fixed {
            let (warning, command) = (reason(plot, hindrance), Command::Land(LandEdit::Convert(plot.zone.id())));
            match hindrance {
                Hindrance::Modelled => {
                    outcome.offers.push(Offer { warning, button: "Make it sculptable".to_owned(), command })
                }
                Hindrance::Unknown(_) => outcome.warnings.push(warning),
            }
        }
    }

    fn offer_to_widen(&self) -> Option<Offer> {
        let full: Vec<_> = self.sheets.iter().filter(|sheet| sheet.overflows.contains(&true)).collect();
        let wider = |sheet: &&Sheet| {
            let [low, high] = sheet.lattice.limits().map(|it| it - sheet.zone.centre().y);
            let more = sheet.overflows.map(|is_full| if is_full { (high - low).max(16.0) } else { 0.0 });
            (sheet.zone.id(), [(low - more[0]).floor(), (high + more[1]).ceil()])
        };
        let titles: Vec<_> = full.iter().map(|sheet| sheet.zone.title()).collect();
        let is_deep = full.iter().all(|sheet| sheet.image.is_deep());
        Some(Offer {
            warning: format!(
                "the ground has reached the {} of HeightRange in {}",
                if full.first()?.overflows[1] { "top" } else { "bottom" },
                titles.join(", ")
            ),
            button: if is_deep { "Widen it" } else { "Widen it, in a new 16-bit PNG" }.to_owned(),
            command: Command::Land(LandEdit::HeightRange(full.iter().map(wider).collect())),
        })
    }
}

fn reason(plot: &Plot, hindrance: &Hindrance) -> String {
    match hindrance {
        Hindrance::Modelled => {
            format!("the ground of {} is a model, which cannot be sculpted or painted", plot.zone.title())
        }
        Hindrance::Unknown(cause) => format!("{} cannot be edited, because {cause}", plot.zone.title()),
    }
}
