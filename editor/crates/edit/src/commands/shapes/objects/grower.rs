//! What one area scatters: those of its candidates that the ground, the other shapes and the ordinary objects allow.

use engine_base::prelude::*;
use engine_base::progress::Stage;
use engine_base::space::Transform;
use engine_level::terrain::noise::{layered, smoothstep};
use engine_level::terrain::paint::Paint;
use engine_map::EditError;
use glam::{DVec2, I64Vec2, Vec3Swizzles};
use rayon::prelude::*;

use super::candidates::{Candidate, Candidates};
use super::surroundings::Surroundings;
use super::wanted::{Context, Occupant, Wanted};
use crate::commands::geometry::clipped;
use crate::commands::geometry::extent_from_origin;
use crate::commands::scatter::{CircleGrid, Habitat, Mix, Purpose, Soil};
use crate::commands::shapes::earthwork::Outline;
use crate::commands::shapes::region::{Region, footprint_of, tile_of};
use crate::commands::shapes::site::{GroundPoint, Site};
use crate::commands::shapes::size_limits::area_within;
use crate::commands::shapes::stack::{Entry, LocalShapes};
use crate::shape::Shape;
use crate::shape::catalogue as option;

/// How far a trunk stays from the edge of a road or a river, besides the margin.
pub const VERGE: f64 = 1.2;

/// The ground of a site that the objects of other shapes take up.
#[derive(Default)]
pub struct Taken {
    pub by_rows: Vec<Occupant>,
    /// An area keeps its own spacing from these too.
    pub by_earlier_areas: Vec<Occupant>,
}

/// A candidate that all but the other shapes' objects allow.
struct Plant<'a> {
    candidate: Candidate,
    on_ground: GroundPoint<'a>,
}

pub struct Grower<'a> {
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
pub fn spacing_of(context: &Context<'_>, shape: &Shape) -> f64 {
    const WIDEST: f64 = 100.0;
    let mix = context.mix(shape, &option::TYPES);
    let prefabs = mix.types.iter().filter(|(name, _)| context.models.is_prefab(name));
    // A model that cannot be read is among the map's problems.
    let bounds = prefabs.filter_map(|(name, _)| context.models.bounds_of(shape.zone, name).ok()?);
    let widths = bounds.map(|own| 2.0 * extent_from_origin(own).xz().length() * mix.variety.scale[1]);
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
    pub fn new(context: &'a Context<'a>, index: usize, region: &Region) -> Self {
        let entry = &context.stack.entries[index];
        let options = &entry.shape.options;
        let site = &context.sites[entry.site];
        let mix = context.mix(&entry.shape, &option::TYPES);
        let habitat = habitat_of(context, &entry.shape);
        let area = clipped(context.stack.extent(index).bounds, region.bounds());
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

    /// Gives the places that later areas keep from, if any are to come, and the objects.
    ///
    /// A later area keeps from the plants that an earlier one has lost to a third as well. Otherwise one change could be
    /// passed on from area to area, for any distance.
    pub fn grow(
        &self,
        tiles: &[I64Vec2],
        others: &Taken,
        has_followers: bool,
    ) -> Result<(Vec<Occupant>, Vec<Wanted>), EditError> {
        const MOST_ROUNDS: usize = 6;
        let Habitat { mut density, spacing, count, .. } = self.habitat;
        if self.mix.types.is_empty() {
            return Ok(Default::default());
        }
        let mut taken = CircleGrid::new(spacing);
        let near = self.context.stack.extent(self.index).bounds.grown(100.0);
        for (occupants, least_radius) in [(&others.by_rows, 0.0), (&others.by_earlier_areas, spacing)] {
            for own in occupants.iter().filter(|own| own.radius > 0.0 && near.contains(own.at)) {
                taken.add(own.at, own.radius.max(least_radius), ());
            }
        }
        let has_room = |plant: &Plant<'_>| taken.covering(plant.on_ground.in_world().xz()).next().is_none();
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
            |plant: &Plant<'_>| Occupant { at: plant.on_ground.in_world().xz(), radius: (spacing / 2.0).max(0.01) };
        let free = if has_followers { plants.iter().map(occupant).collect() } else { Vec::new() };
        let placed = plants.par_iter().with_min_len(1024).filter(|plant| has_room(plant));
        Ok((free, placed.filter_map(|plant| self.wanted(plant)).collect()))
    }

    fn wanted(&self, Plant { candidate, on_ground }: &Plant<'_>) -> Option<Wanted> {
        let (name, transform) =
            self.mix.draw(self.context.level, self.mix.seed, candidate.cell, Transform::at(on_ground.pos))?;
        // Its place names its slot, so a gap means nothing once the seed or the density is another.
        let place = (candidate.point * 10.0).round().as_i64vec2();
        Some(self.context.wanted(format!("{}:{}", place.x, place.y), &on_ground.zone.placed.zone, name, transform))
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
        let area = footprint_of(tile).grown(0.01);
        let Some(outline) = Outline::near(self.entry.curve(), area, self.edge) else { return Vec::new() };
        let stack = self.context.stack;
        let local = stack.local(self.entry.site, stack.entries.len(), area, self.habitat.margin + VERGE);
        let plant = |candidate: Candidate| {
            if candidates.random(candidate.cell, Purpose::Thinning) >= self.thickness(&outline, candidate.point) {
                return None;
            }
            let on_ground =
                self.site.ground_point(candidate.point).filter(|own| tile_of(own.in_world().xz()) == tile)?;
            (self.allows(&on_ground, &local) && candidates.survives(candidate))
                .then_some(Plant { candidate, on_ground })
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

    fn allows(&self, on_ground: &GroundPoint<'_>, local: &LocalShapes<'_>) -> bool {
        let in_world = on_ground.in_world();
        let point = in_world.xz();
        let margin = self.habitat.margin + VERGE;
        let no_paint = Paint::default();
        let needs_paint = !self.avoided_textures.is_empty() && on_ground.ground.surface.is_none();
        let Some(paint) = (if needs_paint { self.site.paint(on_ground.zone) } else { Some(&no_paint) }) else {
            return false;
        };
        let soil = Soil { ground: on_ground.ground, paint, avoided_textures: &self.avoided_textures };
        let is_wet = || local.is_water_at(point, in_world.y, margin) || self.surroundings.have_water_over(in_world);
        // A road or a river that has been baked has left only its paving.
        let is_excluded = (self.keeps_off_roads && local.is_road_at(point, margin))
            || (self.keeps_off_water && is_wet())
            || (self.keeps_off_roads && self.keeps_off_water && on_ground.ground.is_paved(on_ground.pos.xz()))
            || local.patches.iter().any(|(index, patch)| *index != self.index && patch.is_clearing_at(point));
        !is_excluded
            && self.habitat.suits(soil, on_ground.pos.xz(), in_world.y)
            && self.surroundings.leave_room_at(in_world)
    }
}
