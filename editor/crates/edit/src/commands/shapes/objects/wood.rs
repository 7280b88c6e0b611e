//! What areas scatter: those of their candidates that the ground, the other shapes and the ordinary objects allow.

use std::collections::BTreeMap;

use engine_base::progress::Stage;
use engine_base::space::Transform;
use engine_level::terrain::noise::{layered, smoothstep};
use engine_level::terrain::paint::Paint;
use engine_map::EditError;
use glam::{DVec2, I64Vec2, Vec3Swizzles};
use rayon::prelude::*;

use super::candidates::{Candidate, Candidates};
use super::rows;
use super::surroundings::Surroundings;
use super::wanted::{Context, Occupant, Wanted};
use crate::commands::edit::Precision;
use crate::commands::geometry::with_margin;
use crate::commands::scatter::{CircleGrid, Habitat, Mix, Purpose, Soil};
use crate::commands::shapes::earthwork::Outline;
use crate::commands::shapes::region::{Region, TILE, clipped, footprint_of, tile_of};
use crate::commands::shapes::site::{Foothold, Site};
use crate::commands::shapes::stack::{Entry, Local, area_within};
use crate::shape::catalogue as option;
use crate::shape::{Kind, Shape};

/// With more candidates than this, a preview would take many frames, and shows only the outline.
const MOST_PREVIEWED: f64 = 40_000.0;
/// How far a trunk stays from the edge of a road or a river, besides the margin.
const VERGE: f64 = 1.2;

/// The objects that each area wants in a region, by its index in the stack.
pub struct Growth {
    pub region: Region,
    pub plants: Vec<(usize, Vec<Wanted>)>,
}

/// Grows the areas wherever a change in `changed` can be felt. `laid` has the rows that are known already.
pub fn grow(
    context: &Context<'_>,
    changed: &Region,
    mut laid: BTreeMap<usize, Vec<Occupant>>,
    precision: Precision,
) -> Result<Growth, EditError> {
    let stack = context.stack;
    let is_area =
        |index: &usize| stack.entries[*index].shape.kind == Kind::Area && stack.entries[*index].shape.faults.is_empty();
    let areas: Vec<_> = (0..stack.entries.len()).filter(is_area).collect();
    let number = |index: &usize, option| stack.entries[*index].shape.options.number(option);
    let widest = |areas: &[usize], option| areas.iter().map(|index| number(index, option)).fold(0.0, f64::max);
    if changed.is_empty() || areas.is_empty() {
        return Ok(Growth { region: changed.clone(), plants: Vec::new() });
    }
    // A change is felt as far as an area keeps from things, and then as far as the next keeps from that area's objects.
    let spacing = areas.iter().map(|index| spacing_of(context, &stack.entries[*index].shape)).fold(0.0, f64::max);
    let mut region = changed
        .grown(spacing.max(widest(&areas, &option::MARGIN) + VERGE) + if areas.len() > 1 { spacing } else { 0.0 });
    let with_neighbours = |region: &Region| if areas.len() > 1 { region.grown(spacing) } else { region.clone() };
    let mut counted: Vec<_> = areas
        .iter()
        .copied()
        .filter(|index| stack.entries[*index].shape.options.given_number(&option::COUNT).is_some())
        .collect();
    let mut known = with_neighbours(&region);
    // An area that has a count makes up anywhere for what it loses.
    while let Some(place) = counted.iter().position(|index| stack.may_reach_region(*index, &known)) {
        region.add(with_margin(stack.reach(counted.swap_remove(place)).0, spacing));
        known = with_neighbours(&region);
    }
    let areas: Vec<_> = areas.into_iter().filter(|index| stack.may_reach_region(*index, &known)).collect();
    let tiles =
        |index: usize| known.tiles_in(clipped(stack.reach(index).0, context.sites[stack.entries[index].site].bounds));
    let candidates: f64 = areas
        .iter()
        .map(|index| tiles(*index).len() as f64 * TILE * TILE * number(index, &option::DENSITY) / 100.0)
        .sum();
    if areas.is_empty() || (precision == Precision::Preview && candidates > MOST_PREVIEWED) {
        return Ok(Growth { region, plants: Vec::new() });
    }

    let mut occupied: Vec<_> = context.sites.iter().map(|_| Vec::new()).collect();
    for (index, entry) in stack.entries.iter().enumerate() {
        if matches!(entry.shape.kind, Kind::Road | Kind::Line)
            && entry.shape.faults.is_empty()
            && stack.may_reach_region(index, &known)
        {
            let occupants = match laid.remove(&index) {
                Some(occupants) => occupants,
                None => {
                    let pieces = rows::lay(context, stack, index)?;
                    pieces
                        .iter()
                        .filter(|own| !entry.shape.omitted.contains(&own.slot))
                        .map(Wanted::as_occupant)
                        .collect()
                }
            };
            occupied[entry.site].extend(occupants.into_iter().map(|own| (own, false)));
        }
    }
    let mut plants = Vec::new();
    for (place, &index) in areas.iter().enumerate() {
        let entry = &stack.entries[index];
        let grower = Grower::new(context, index, &known);
        let (free, mut wanted) = grower.grow(&tiles(index), &occupied[entry.site], place + 1 < areas.len())?;
        occupied[entry.site].extend(free.into_iter().map(|own| (own, true)));
        wanted.retain(|own| region.contains(own.at) && !entry.shape.omitted.contains(&own.slot));
        plants.push((index, wanted));
    }
    Ok(Growth { region, plants })
}

/// A candidate that all but the other shapes' objects allow.
struct Plant<'a> {
    candidate: Candidate,
    foothold: Foothold<'a>,
}

struct Grower<'a> {
    context: &'a Context<'a>,
    index: usize,
    entry: &'a Entry,
    site: &'a Site,
    mix: Mix,
    habitat: Habitat,
    avoided_textures: Vec<usize>,
    surroundings: Surroundings,
    edge: f64,
    clumping: f64,
    clump_size: f64,
    keeps_off_roads: bool,
    keeps_off_water: bool,
}

/// An area's spacing, or more if its prefabs would otherwise stand in each other.
fn spacing_of(context: &Context<'_>, shape: &Shape) -> f64 {
    const WIDEST: f64 = 100.0;
    let mix = context.mix(shape, &option::TYPES);
    let prefabs = mix.types.iter().filter(|(name, _)| context.models.is_prefab(name));
    // A model that cannot be read is among the map's problems.
    let bounds = prefabs.filter_map(|(name, _)| context.models.bounds_of(shape.zone, name).ok()?);
    let widths = bounds.map(|own| 2.0 * own.min.abs().max(own.max.abs()).xz().length() * mix.variety.scale[1]);
    widths.fold(shape.options.number(&option::SPACING), f64::max).min(WIDEST)
}

fn habitat_of(context: &Context<'_>, shape: &Shape) -> Habitat {
    let options = &shape.options;
    Habitat {
        density: options.number(&option::DENSITY),
        spacing: spacing_of(context, shape),
        slope: options.span(&option::SLOPE).unwrap_or([0.0, 90.0]),
        height: options.span(&option::HEIGHT),
        keep_off_blocked: options.flag(&option::KEEP_OFF_BLOCKED),
        keep_off: options.names(&option::KEEP_OFF).to_vec(),
        margin: options.number(&option::MARGIN),
        count: options.given_number(&option::COUNT).map(|count| count as usize),
    }
}

impl<'a> Grower<'a> {
    fn new(context: &'a Context<'a>, index: usize, region: &Region) -> Self {
        let entry = &context.stack.entries[index];
        let options = &entry.shape.options;
        let site = &context.sites[entry.site];
        let mix = context.mix(&entry.shape, &option::TYPES);
        let habitat = habitat_of(context, &entry.shape);
        let area = clipped(context.stack.reach(index).0, region.bounds());
        Self {
            context,
            index,
            entry,
            site,
            avoided_textures: habitat
                .keep_off
                .iter()
                .filter_map(|name| context.level.project.ground.find_texture(name))
                .collect(),
            surroundings: Surroundings::of(context.level, site, region, area, &mix.types, habitat.spacing),
            mix,
            habitat,
            edge: options.number(&option::EDGE),
            clumping: options.number(&option::CLUMPING),
            clump_size: options.number(&option::CLUMP_SIZE),
            keeps_off_roads: options.flag(&option::KEEP_OFF_ROADS),
            keeps_off_water: options.flag(&option::KEEP_OFF_WATER),
        }
    }

    /// Gives the places that later areas keep from, if any are to come, and the objects. Each of `others` says whether it
    /// is an earlier area's, from which this one keeps its own spacing too.
    ///
    /// A later area keeps from the plants that an earlier one has lost to a third as well. Otherwise one change could be
    /// passed on from area to area, for any distance.
    fn grow(
        &self,
        tiles: &[I64Vec2],
        others: &[(Occupant, bool)],
        has_followers: bool,
    ) -> Result<(Vec<Occupant>, Vec<Wanted>), EditError> {
        const MOST_ROUNDS: usize = 6;
        let Habitat { mut density, spacing, count, .. } = self.habitat;
        if self.mix.types.is_empty() {
            return Ok(Default::default());
        }
        let mut taken = CircleGrid::new(spacing);
        let near = with_margin(self.context.stack.reach(self.index).0, 100.0);
        for (Occupant { at, radius }, is_plant) in
            others.iter().filter(|(own, _)| own.radius > 0.0 && near.contains(own.at))
        {
            taken.add(*at, if *is_plant { radius.max(spacing) } else { *radius }, ());
        }
        let has_room = |plant: &Plant<'_>| taken.covering(plant.foothold.in_world().xz()).next().is_none();
        if let Some(count) = count {
            density = (count as f64 * 150.0 / area_within(&self.entry.shape, self.site.bounds).max(1.0)).max(0.01);
        }
        let mut plants = self.plants(tiles, density)?;
        if let Some(count) = count {
            for _ in 0..MOST_ROUNDS {
                if plants.iter().filter(|plant| has_room(plant)).count() < count && density * spacing * spacing < 400.0
                {
                    density *= 2.0;
                    plants = self.plants(tiles, density)?;
                }
            }
            plants.retain(has_room);
            plants.sort_by(|left, right| right.candidate.priority.total_cmp(&left.candidate.priority));
            plants.truncate(count);
        }
        let occupant =
            |plant: &Plant<'_>| Occupant { at: plant.foothold.in_world().xz(), radius: (spacing / 2.0).max(0.01) };
        let free = if has_followers { plants.iter().map(occupant).collect() } else { Vec::new() };
        Ok((
            free,
            plants
                .par_iter()
                .with_min_len(1024)
                .filter(|plant| has_room(plant))
                .filter_map(|plant| self.wanted(plant))
                .collect(),
        ))
    }

    fn wanted(&self, Plant { candidate, foothold }: &Plant<'_>) -> Option<Wanted> {
        let (name, transform) =
            self.mix.draw(self.context.level, self.mix.seed, candidate.cell, Transform::at(foothold.pos))?;
        // Its place names its slot, so a gap means nothing once the seed or the density is another.
        let place = (candidate.point * 10.0).round().as_i64vec2();
        Some(self.context.wanted(format!("{}:{}", place.x, place.y), &foothold.zone.placed.zone, name, transform))
    }

    fn plants(&self, tiles: &[I64Vec2], density: f64) -> Result<Vec<Plant<'a>>, EditError> {
        const TILES_A_TASK: usize = 16;
        let candidates = Candidates::new(self.mix.seed, density, self.habitat.spacing);
        let stage = Stage::begin("Scattering", tiles.len());
        let of_tiles = |tiles: &[I64Vec2]| {
            stage.advance(tiles.len())?;
            Ok(tiles.iter().flat_map(|tile| self.plants_of_tile(*tile, &candidates)).collect::<Vec<_>>())
        };
        let all: Result<Vec<_>, EditError> = tiles.par_chunks(TILES_A_TASK).map(of_tiles).collect();
        Ok(all?.into_iter().flatten().collect())
    }

    fn plants_of_tile(&self, tile: I64Vec2, candidates: &Candidates) -> Vec<Plant<'a>> {
        // Rounding may take a candidate over the tile's edge.
        let area = with_margin(footprint_of(tile), 0.01);
        let Some(outline) = Outline::near(self.entry.curve(), area, self.edge) else { return Vec::new() };
        let stack = self.context.stack;
        let local = stack.local(self.entry.site, stack.entries.len(), area, self.habitat.margin + VERGE);
        let plant = |candidate: Candidate| {
            if candidates.random(candidate.cell, Purpose::Thinning) >= self.thickness(&outline, candidate.point) {
                return None;
            }
            let foothold = self.site.foothold(candidate.point).filter(|own| tile_of(own.in_world().xz()) == tile)?;
            (self.allows(&foothold, &local) && candidates.survives(candidate)).then_some(Plant { candidate, foothold })
        };
        candidates.in_area(area).filter_map(plant).collect()
    }

    /// The share of the candidates that are taken at a point.
    fn thickness(&self, outline: &Outline<'_>, point: DVec2) -> f64 {
        let inside = smoothstep(-outline.signed_distance(point), 0.0, self.edge.max(1e-9));
        if self.clumping == 0.0 || inside == 0.0 {
            return inside;
        }
        let clump = smoothstep(layered(point / self.clump_size, 2, Purpose::Clumps.salt(self.mix.seed)), 0.4, 0.6);
        inside * (1.0 - self.clumping * (1.0 - clump))
    }

    fn allows(&self, foothold: &Foothold<'_>, local: &Local<'_>) -> bool {
        let in_world = foothold.in_world();
        let (point, margin) = (in_world.xz(), self.habitat.margin + VERGE);
        let no_paint = Paint::default();
        let needs_paint = !self.avoided_textures.is_empty() && foothold.ground.surface.is_none();
        let Some(paint) = (if needs_paint { self.site.paint(foothold.zone) } else { Some(&no_paint) }) else {
            return false;
        };
        let soil = Soil { ground: foothold.ground, paint, avoided_textures: &self.avoided_textures };
        let is_wet = || local.is_water_at(point, in_world.y, margin) || self.surroundings.have_water_over(in_world);
        // A road or a river that has been baked has left only its paving.
        let is_excluded = (self.keeps_off_roads && local.is_road_at(point, margin))
            || (self.keeps_off_water && is_wet())
            || (self.keeps_off_roads && self.keeps_off_water && foothold.ground.is_paved(foothold.pos.xz()))
            || local.0.iter().any(|(index, patch)| *index != self.index && patch.is_clearing_at(point));
        !is_excluded
            && self.habitat.suits(soil, foothold.pos.xz(), in_world.y)
            && self.surroundings.leave_room_at(in_world)
    }
}
