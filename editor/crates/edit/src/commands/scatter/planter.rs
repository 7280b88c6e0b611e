//! Decides whether an object may stand somewhere, draws its type and pose, and lists it in its zone.

use std::collections::{BTreeMap, HashMap};
use std::f64::consts::TAU;

use engine_assets::{AssetError, Raster};
use engine_base::space::{Bounds, Footprint, Transform};
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::terrain::noise::luck;
use engine_level::terrain::{Ground, UnknownGround, paint};
use engine_map::{Change, Draft, EditError, Name, Zone, ZoneId};
use glam::{DVec2, DVec3, I64Vec2, Vec3Swizzles};

use super::crowd::Crowd;
use super::obstacles::Obstacles;
use super::{Habitat, Mix, salted};
use crate::commands::plots::{Plot, Plots, around};
use crate::commands::refusal::require;
use crate::commands::{Outcome, location_range, tidy};
use crate::wording::counted;

/// Ground with more than this of a texture counts as painted with it.
const PAINTED: f32 = 0.2;
/// How closely the margin around an origin is searched for such ground.
const MARGIN_STEP: f64 = 0.8;
const WIDEST_MARGIN: f64 = 20.0;
const SAME_SPOT: f64 = 0.01;

struct Soil {
    ground: Ground,
    paint: Option<std::sync::Arc<Raster>>,
}

pub struct Planter<'a> {
    pub level: &'a Level,
    pub mix: &'a Mix,
    pub warnings: Vec<String>,
    /// With the channels to keep off. A row has none.
    habitat: Option<(&'a Habitat, Vec<usize>)>,
    /// The spacing around each origin.
    crowd: Crowd<()>,
    obstacles: Obstacles,
    soils: HashMap<ZoneId, Result<Soil, UnknownGround>>,
    planted: BTreeMap<ZoneId, Vec<(Name, Change)>>,
}

impl<'a> Planter<'a> {
    pub fn new(level: &'a Level, mix: &'a Mix) -> Self {
        Self {
            level,
            mix,
            warnings: Vec::new(),
            habitat: None,
            crowd: Crowd::new(1.0),
            obstacles: Obstacles::default(),
            soils: HashMap::new(),
            planted: BTreeMap::new(),
        }
    }

    pub fn settle_in(&mut self, habitat: &'a Habitat) -> Result<(), EditError> {
        require(habitat.density > 0.0 && habitat.density.is_finite(), "the density must be more than 0")?;
        require((0.0..=1e6).contains(&habitat.spacing), "the spacing must be 0 or more")?;
        require((0.0..=WIDEST_MARGIN).contains(&habitat.margin), "the margin must be from 0 to 20")?;
        require(habitat.slope[0] <= habitat.slope[1], "the slope goes from the least to the greatest")?;
        require(
            habitat.height.is_none_or(|[low, high]| low <= high),
            "the height goes from the lowest to the highest",
        )?;
        let channels =
            habitat.keep_off.iter().map(|name| self.level.project.ground_channel(name).map_err(EditError::new));
        (self.habitat, self.crowd) =
            (Some((habitat, channels.collect::<Result<_, _>>()?)), Crowd::new(habitat.spacing));
        Ok(())
    }

    /// Gets to know the zones in and around an area, and gives them.
    pub fn take_in(&mut self, plots: &Plots, area: Footprint) -> Vec<Plot> {
        let spacing = self.habitat.as_ref().map(|(habitat, _)| habitat.spacing);
        let near: Vec<_> = plots.under(around([area.min, area.max], spacing.unwrap_or(0.0))).cloned().collect();
        for Plot { zone, .. } in &near {
            if self.soils.contains_key(&zone.id()) {
                continue;
            }
            self.soils.insert(zone.id(), self.soil_of(zone));
            let Some(spacing) = spacing else { continue };
            for object in zone.objects().filter(|object| !object.is_terrain()) {
                self.crowd.add(object.world_transform().pos.xz(), spacing.max(SAME_SPOT), ());
            }
        }
        near
    }

    /// Paint only has to be known where some of it is kept off.
    fn soil_of(&self, zone: &Zone) -> Result<Soil, UnknownGround> {
        let ground = self.level.known_ground(zone)?;
        let minds_paint = self.habitat.as_ref().is_some_and(|(_, channels)| !channels.is_empty());
        // A model is drawn without the paint.
        let paint = if minds_paint && ground.surface.is_none() { self.level.known_paint(zone)? } else { None };
        Ok(Soil { ground, paint })
    }

    /// Finds the solid objects that reach into an area: from anywhere in the location of `home`, or from a zone there.
    pub fn find_obstacles(&mut self, home: ZoneId, plots: &Plots, area: Footprint) {
        let map = &self.level.map;
        let own = location_range(map, home);
        let others = plots.under(area).map(|plot| &plot.zone);
        let others = others.filter(|zone| map.zone_index(zone.id()).is_some_and(|place| !own.contains(&place)));
        let mut obstacles = Obstacles::default();
        for zone in map.zones()[own.clone()].iter().chain(others) {
            obstacles.add_zone(self.level, zone, self.mix, area);
        }
        obstacles.warnings.append(&mut self.obstacles.warnings);
        self.obstacles = obstacles;
    }

    /// Refuses a zone that has been taken in, if its ground is unknown.
    pub fn require_soil(&self, zone: ZoneId) -> Result<(), UnknownGround> {
        self.soils.get(&zone).and_then(|soil| soil.as_ref().err()).cloned().map_or(Ok(()), Err)
    }

    /// The box around a type's model, if it has one with any triangles.
    pub fn bounds_of(&self, zone: ZoneId, name: &Name) -> Result<Option<Bounds>, AssetError> {
        let level = self.level;
        let listed = || level.project.object_type(name).map(|it| &it.declaration);
        let elsewhere = || level.map.locations().all().iter().find_map(|location| location.declaration(name));
        let Some(declared) = level.map.declaration(zone, name).or_else(listed).or_else(elsewhere) else {
            return Ok(None);
        };
        Ok(Some(level.assets.model(&declared.path)?.bounds()).filter(|bounds| !bounds.is_empty()))
    }

    pub fn usual_scale(&self, name: &Name) -> f64 {
        self.level.project.object_type(name).and_then(|listed| listed.scale).unwrap_or(1.0)
    }

    /// The zone under a point, and the point on its ground, counted from its centre.
    pub fn footing<'p>(&self, plots: &'p [Plot], point: DVec2) -> Option<(&'p Plot, DVec3)> {
        let plot = plots.iter().find(|plot| plot.footprint.contains(point))?;
        let ground = &self.soils.get(&plot.zone.id())?.as_ref().ok()?.ground;
        let at = (point - plot.zone.centre().xz()).map(tidy).clamp(ground.footprint.min, ground.footprint.max);
        Some((plot, at.extend(tidy(ground.height(at)?)).xzy()))
    }

    pub fn is_unknown_at(&self, plots: &[Plot], point: DVec2) -> bool {
        let plot = plots.iter().find(|plot| plot.footprint.contains(point));
        plot.is_some_and(|plot| self.require_soil(plot.zone.id()).is_err())
    }

    /// Plants one at a point if the habitat allows, and says whether it did.
    pub fn sow(&mut self, plots: &[Plot], cell: I64Vec2, point: DVec2) -> bool {
        let Some((plot, pos)) = self.footing(plots, point).filter(|(plot, pos)| self.suits(plot, *pos)) else {
            return false;
        };
        self.crowd.add(
            (plot.zone.centre() + pos).xz(),
            self.habitat.as_ref().map_or(0.0, |(habitat, _)| habitat.spacing),
            (),
        );
        self.plant(plot.zone.id(), cell, Transform::at(pos));
        true
    }

    fn suits(&self, plot: &Plot, pos: DVec3) -> bool {
        let (Some((habitat, channels)), Some(Ok(Soil { ground, paint }))) =
            (&self.habitat, self.soils.get(&plot.zone.id()))
        else {
            return false;
        };
        let (in_world, [gentlest, steepest]) = (plot.zone.centre() + pos, habitat.slope);
        let is_painted = |image: &Raster| {
            let rings = (habitat.margin / MARGIN_STEP).ceil() as u32;
            let ring = |ring: u32| {
                let radius = habitat.margin * f64::from(ring) / f64::from(rings);
                (0..4 * ring).map(move |step| DVec2::from_angle(TAU * f64::from(step) / f64::from(4 * ring)) * radius)
            };
            std::iter::once(DVec2::ZERO).chain((1..=rings).flat_map(ring)).any(|offset| {
                let shares = paint::shares_at(image, ground.place_on_image(pos.xz() + offset));
                channels.iter().any(|channel| shares[*channel] > PAINTED)
            })
        };
        habitat.height.is_none_or(|[low, high]| (low..=high).contains(&in_world.y))
            && !(habitat.keep_off_blocked && ground.is_blocked(pos.xz()))
            && self.crowd.covering(in_world.xz()).next().is_none()
            && ground.up(pos.xz()).is_some_and(|up| (gentlest..=steepest).contains(&up.y.min(1.0).acos().to_degrees()))
            && (channels.is_empty() || !paint.as_deref().is_some_and(is_painted))
            && !self.obstacles.cover(in_world)
    }

    /// `cell` decides its luck.
    pub fn plant(&mut self, zone: ZoneId, cell: I64Vec2, mut at: Transform) {
        let (Mix { types, variety, .. }, seed, mut purposes) = (self.mix, self.mix.own_seed(), 4..);
        let mut draw = || luck(cell, salted(seed, purposes.next().unwrap_or_default()));
        let mut left = draw() * types.iter().map(|(_, weight)| weight).sum::<f64>();
        let Some((name, _)) = types.iter().find(|(_, weight)| {
            left -= weight;
            left < 0.0
        }) else {
            return;
        };
        let (yaw, lean) = (draw() * TAU, DVec2::from_angle(draw() * TAU) * draw().sqrt() * variety.tilt.to_radians());
        at.rotate = (at.rotate + lean.extend(if variety.random_yaw { yaw } else { 0.0 }).xzy()).map(tidy);
        at.scale *= self.usual_scale(name) * tidy(variety.scale[0] + (variety.scale[1] - variety.scale[0]) * draw());
        self.planted.entry(zone).or_default().push((name.clone(), Change::to(at)));
    }

    pub fn plan(self, draft: &mut Draft<'_>, verb: &str) -> Result<Outcome, EditError> {
        self.planted.iter().try_for_each(|(zone, objects)| draft.add(*zone, objects).map(drop))?;
        let count = self.planted.values().map(Vec::len).sum();
        let mut unknown: Vec<_> = self.soils.values().filter_map(|soil| soil.as_ref().err()).collect();
        unknown.sort_by_key(|it| &it.subject);
        if let Some(&first) = unknown.first().filter(|_| unknown.len() == self.soils.len()) {
            return Err(first.clone().into());
        }
        let mut warnings: Vec<_> =
            unknown.iter().map(|it| format!("nothing was placed in one zone, because {it}")).collect();
        warnings.extend(self.obstacles.warnings);
        warnings.extend_from_slice(&self.warnings);
        if count == 0 && self.warnings.is_empty() {
            let why = if self.habitat.is_some() {
                "it is full there, or the limits on slope, height and ground rule it out"
            } else {
                "the path is too short, or off the ground"
            };
            warnings.push(format!("nothing was placed: {why}"));
        }
        Ok(Outcome { label: format!("{verb} {}", counted(count, "object")), warnings, ..Outcome::default() })
    }
}
