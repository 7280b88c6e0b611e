//! Decides whether an object may stand somewhere, draws its type and pose, and lists it in its zone.

use std::collections::{BTreeMap, HashMap};
use std::f64::consts::TAU;

use engine_core::Level;
use engine_core::assets::{Patience, Raster};
use engine_core::map::{Change, Draft, EditError, Name, ZoneId};
use engine_core::project::Collision;
use engine_core::space::{Bounds, Footprint, Transform};
use engine_core::terrain::noise::luck;
use engine_core::terrain::{Ground, paint};
use glam::{DVec2, DVec3, I64Vec2, Vec3Swizzles};

use super::crowd::Crowd;
use super::{Habitat, Mix, salted};
use crate::counted;
use crate::edit::plots::{Plot, Plots, around};
use crate::edit::refusal::require;
use crate::edit::{Outcome, tidy};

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
    crowd: Crowd,
    /// `None` where its files are lost.
    soils: HashMap<ZoneId, Option<Soil>>,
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
            let paint = self.level.ground_tex(zone, Patience::Wait);
            self.soils
                .insert(zone.id(), self.level.sure_ground(zone, Patience::Wait).map(|ground| Soil { ground, paint }));
            let Some(spacing) = spacing else { continue };
            let bulks: HashMap<_, _> =
                zone.object_types().iter().map(|name| (name, self.bulk(zone.id(), name))).collect();
            for object in zone.objects().filter(|object| !object.is_terrain()) {
                let Transform { pos, scale, .. } = object.world_transform();
                let bulk = bulks.get(object.type_name()).copied().flatten().unwrap_or_default() * scale.xz().abs();
                self.crowd.add(pos.xz(), spacing.max(bulk.max_element()).max(SAME_SPOT));
            }
        }
        near
    }

    /// How far a solid type that is not in the mix reaches from its origin, so that no tree grows through a house.
    fn bulk(&self, zone: ZoneId, name: &Name) -> Option<DVec2> {
        let is_solid = self.level.project.object_type(name).is_none_or(|listed| listed.collision != Collision::None);
        let bounds =
            (is_solid && self.mix.types.iter().all(|(own, _)| own != name)).then(|| self.bounds_of(zone, name))??;
        Some(bounds.min.abs().max(bounds.max.abs()).xz())
    }

    /// The box around a type's model.
    pub fn bounds_of(&self, zone: ZoneId, name: &Name) -> Option<Bounds> {
        let level = self.level;
        let listed = || level.project.object_type(name).map(|it| &it.declaration);
        let elsewhere = || level.map.locations().all().iter().find_map(|location| location.declaration(name));
        let model =
            level.assets.model(&level.map.declaration(zone, name).or_else(listed).or_else(elsewhere)?.path).ok()?;
        Some(model.bounds()).filter(|bounds| !bounds.is_empty())
    }

    pub fn usual_scale(&self, name: &Name) -> f64 {
        self.level.project.object_type(name).and_then(|listed| listed.scale).unwrap_or(1.0)
    }

    /// The zone under a point, and the point on its ground, counted from its centre.
    pub fn footing<'p>(&self, plots: &'p [Plot], point: DVec2) -> Option<(&'p Plot, DVec3)> {
        let plot = plots.iter().find(|plot| plot.footprint.contains(point))?;
        let ground = &self.soils.get(&plot.zone.id())?.as_ref()?.ground;
        let at = (point - plot.zone.centre().xz()).map(tidy).clamp(ground.footprint.min, ground.footprint.max);
        Some((plot, at.extend(tidy(ground.height(at)?)).xzy()))
    }

    /// Plants one at a point if the habitat allows, and says whether it did.
    pub fn sow(&mut self, plots: &[Plot], cell: I64Vec2, point: DVec2) -> bool {
        let Some((plot, pos)) = self.footing(plots, point).filter(|(plot, pos)| self.suits(plot, *pos)) else {
            return false;
        };
        self.crowd
            .add((plot.zone.centre() + pos).xz(), self.habitat.as_ref().map_or(0.0, |(habitat, _)| habitat.spacing));
        self.plant(plot.zone.id(), cell, Transform::at(pos));
        true
    }

    fn suits(&self, plot: &Plot, pos: DVec3) -> bool {
        let (Some((habitat, channels)), Some(Some(Soil { ground, paint }))) =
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
            && self.crowd.has_room_at(in_world.xz())
            && ground.up(pos.xz()).is_some_and(|up| (gentlest..=steepest).contains(&up.y.min(1.0).acos().to_degrees()))
            && (channels.is_empty() || !paint.as_deref().is_some_and(is_painted))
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
        let lost =
            self.soils.iter().filter(|(_, soil)| soil.is_none()).filter_map(|(zone, _)| self.level.map.zone(*zone));
        let mut warnings: Vec<_> = lost
            .map(|zone| format!("the ground of {} cannot be loaded, so nothing was placed there", zone.title()))
            .collect();
        warnings.sort();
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
