//! The columns of a zone's cells, each worked out when it is first asked for.
//!
//! Triangles are gathered by the **plot**, a square of cells. A survey lasts for the building of one tile, and its
//! jumps may lead it into the plots around that.

use std::ops::Range;

use engine_base::space::Footprint;
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::water::WaterSurface;
use engine_map::{ObjectId, ZoneId};
use foldhash::HashMap;
use glam::{DVec2, DVec3, IVec2, Vec2, Vec3Swizzles};

use super::column::{Contents, HEIGHT, Owner, Span, Support};
use super::facet::Facet;
use super::fixture::FixtureKind;
use super::footing::{Footing, Land, Summary};
use super::grid::{CELL, Grid, TILE, cells_in};
use super::scenery::{Scenery, column_over};
use super::tile::{Label, Surface};
use crate::physics::{Obstacles, solid_triangles, spots_of_feet};
use crate::stature::{BODY_HEIGHT, BODY_RADIUS, CHEST_HEIGHT, FEET_WIDTH, JUMP_HEIGHT, SWIMMING_DEPTH};
use crate::volume::Volume;
use crate::wiring::{Contact, Mark, REACH, is_in_sight};

/// How many cells a side a plot has, and a bin of its triangles.
const PLOT: i32 = TILE / 2;
const BIN: i32 = 4;
const BINS: i32 = PLOT / BIN;
/// The physics lets a body sink this little way into a wall, so a gap of just its width is open.
const RADIUS: f32 = BODY_RADIUS as f32 - 0.01;
/// No spot of the feet is further than this from their middle.
const FEET_RADIUS: f32 = FEET_WIDTH as f32 / 2.0 + 0.01;

/// How high a jump is taken to go, which is a little less than it does.
pub const SAFE_JUMP_HEIGHT: f32 = (JUMP_HEIGHT - 0.05) as f32;
/// How far around a cell anything can bear on it.
pub const INFLUENCE: f64 = REACH + CELL;

#[derive(Clone, Copy, PartialEq)]
pub struct Floor {
    /// It counts from the zone's centre.
    pub height: f32,
    /// The index of its label in the survey's list.
    pub label: u32,
    pub surface: Surface,
}

#[derive(Clone)]
pub struct Column {
    pub footing: Footing,
    pub ground: f32,
    /// Indices into the survey's lists.
    pub floors: Range<u32>,
    pub spans: Range<u32>,
}

enum Sensing {
    Sensor,
    Hazard,
    /// It holds what could be in the way.
    Usable(Obstacles),
}

struct Plot {
    origin: DVec3,
    summary: Summary,
    facets: Vec<(Facet, Owner)>,
    /// The indices of the facets that come near each bin. It is empty if there are none.
    bins: Vec<Vec<u32>>,
    sensors: Vec<(ObjectId, Volume, Sensing)>,
    waters: Vec<WaterSurface>,
    /// Its one surface, if it is the same all over and has nothing on it.
    plain_surface: Option<Surface>,
    columns: Vec<Option<Column>>,
}

pub struct Survey<'a> {
    pub grid: Grid,
    /// The height of the zone's centre in the world.
    pub base: f64,
    scenery: &'a Scenery,
    land: Land<'a>,
    plots: Vec<Plot>,
    plot_indices: HashMap<IVec2, usize>,
    /// The plot that was asked for last, which is nearly always the next one too.
    last_plot: Option<(IVec2, usize)>,
    pub floors: Vec<Floor>,
    pub spans: Vec<Span>,
    /// The labels that its floors have. The first has no marks.
    pub labels: Vec<Label>,
    label_indices: HashMap<Label, u32>,
    /// The first and last of the cells that it has looked at.
    seen: [IVec2; 2],
    contents: Contents,
    marks: Vec<Mark>,
}

impl<'a> Survey<'a> {
    pub fn new(level: &'a Level, scenery: &'a Scenery, grid: Grid) -> Option<Self> {
        let zone = level.map.zone(grid.zone)?;
        Some(Self {
            grid,
            base: zone.centre().y,
            scenery,
            land: Land::new(level, zone)?,
            plots: Vec::new(),
            plot_indices: HashMap::default(),
            last_plot: None,
            floors: Vec::new(),
            spans: Vec::new(),
            labels: vec![Label::default()],
            label_indices: HashMap::default(),
            seen: [IVec2::MAX, IVec2::MIN],
            contents: Contents::default(),
            marks: Vec::new(),
        })
    }

    /// The part of the world whose change could change what it has found, together with a tile.
    pub fn area_seen(&self, tile: IVec2) -> Footprint {
        let [first, last] = self.grid.cells_of(tile);
        self.grid.area([first.min(self.seen[0]), last.max(self.seen[1])]).grown(INFLUENCE)
    }

    /// The one surface of a tile, if all of that and what borders it is firm ground or deep water with nothing on it.
    pub fn plain_surface(&mut self, tile: IVec2) -> Option<Surface> {
        let mut surfaces = cells_in(self.grid.cells_of(tile).map(|cell| cell / PLOT)).map(|key| {
            let index = self.plot(key);
            self.plots[index].plain_surface
        });
        let first = surfaces.next()??;
        surfaces.all(|other| other == Some(first)).then_some(first)
    }

    pub fn point(&self, cell: IVec2, height: f32) -> DVec3 {
        self.grid.centre(cell).extend(self.base + f64::from(height)).xzy()
    }

    pub fn zone_at(&mut self, cell: IVec2) -> Option<ZoneId> {
        self.land.zone_id_at(self.grid.centre(cell))
    }

    pub fn downhill(&mut self, cell: IVec2) -> Option<Vec2> {
        self.land.normal(self.grid.centre(cell))?.xz().as_vec2().try_normalize()
    }

    pub fn floors_of(&self, column: &Column) -> &[Floor] {
        &self.floors[column.floors.start as usize..column.floors.end as usize]
    }

    pub fn spans_of(&self, column: &Column) -> &[Span] {
        &self.spans[column.spans.start as usize..column.spans.end as usize]
    }

    pub fn label(&self, floor: &Floor) -> &Label {
        &self.labels[floor.label as usize]
    }

    #[inline]
    pub fn column(&mut self, cell: IVec2) -> Column {
        let key = cell.div_euclid(IVec2::splat(PLOT));
        let plot = self.plot(key);
        let in_plot = cell - key * PLOT;
        let index = (in_plot.y * PLOT + in_plot.x) as usize;
        if let Some(Some(known)) = self.plots[plot].columns.get(index) {
            return known.clone();
        }
        let column = self.work_out(plot, cell, in_plot);
        let columns = &mut self.plots[plot].columns;
        columns.resize((PLOT * PLOT) as usize, None);
        columns[index] = Some(column.clone());
        column
    }

    /// Adds the marks of the sensors and hazards that a body touches in a cell, with its feet between two heights.
    pub fn add_touched(&mut self, cell: IVec2, [low, high]: [f32; 2], marks: &mut Vec<Mark>) {
        let plot = self.plot(cell.div_euclid(IVec2::splat(PLOT)));
        let [from, to] = [low, high + HEIGHT].map(|height| self.point(cell, height));
        for (object, volume, sensing) in &self.plots[plot].sensors {
            let contact = match sensing {
                Sensing::Sensor => Contact::Inside,
                Sensing::Hazard => Contact::Deadly,
                Sensing::Usable(_) => continue,
            };
            let mark = Mark { object: *object, contact };
            if !marks.contains(&mark) && volume.meets_line(from, to) {
                marks.push(mark);
            }
        }
    }

    #[inline]
    fn plot(&mut self, key: IVec2) -> usize {
        if let Some((_, index)) = self.last_plot.filter(|(last, _)| *last == key) {
            return index;
        }
        let index = self.plot_indices.get(&key).copied().unwrap_or_else(|| {
            self.plots.push(self.gather(key));
            self.plot_indices.insert(key, self.plots.len() - 1);
            self.plots.len() - 1
        });
        self.last_plot = Some((key, index));
        index
    }

    fn gather(&self, key: IVec2) -> Plot {
        let area = self.grid.area([key * PLOT, key * PLOT + PLOT - 1]);
        let origin = area.min.extend(self.base).xzy();
        let near = column_over(area.grown(BODY_RADIUS + CELL));
        let mut facets = Vec::new();
        let mut add_solid = |batch: &_, matrix, owner: Owner| {
            solid_triangles(batch, matrix, &near, |corners| {
                facets
                    .extend(Facet::new(corners.map(|corner| (corner - origin).as_vec3())).map(|facet| (facet, owner)));
            });
        };
        for (batch, matrix) in self.scenery.batches(near) {
            add_solid(batch, matrix, None);
        }
        let mut sensors = Vec::new();
        for fixture in self.scenery.fixtures.near(near) {
            let object = fixture.object;
            match &fixture.kind {
                FixtureKind::Solid { batch, matrix, end, .. } => {
                    add_solid(batch, *matrix, end.map(|end| (object, end)))
                }
                FixtureKind::Sensor(volume) => sensors.push((object, *volume, Sensing::Sensor)),
                FixtureKind::Hazard(volume) => sensors.push((object, *volume, Sensing::Hazard)),
                FixtureKind::Usable(body) => {
                    let in_the_way = self.scenery.obstacles_but(Some(object), fixture.bounds);
                    sensors.push((object, *body, Sensing::Usable(in_the_way)));
                }
            }
        }
        let summary = self.land.summary(area.grown(1.0));
        let mut waters = self.scenery.waters_within(area.grown(CELL));
        if let Some([lowest, _]) = summary.heights {
            waters.retain(|water| water.bounds().max.y - SWIMMING_DEPTH > lowest - 0.5);
        }
        let is_bare = facets.is_empty() && sensors.is_empty() && summary.is_firm_all_over();
        let plain_surface = match &waters[..] {
            [] if is_bare => Some(Surface::Ground),
            [water] if is_bare && is_deep_all_over(water, area.grown(CELL), summary) => Some(Surface::Water),
            _ => None,
        };
        let bins = bins_of(&facets, self.grid.cell_size.as_vec2());
        Plot { origin, summary, facets, bins, sensors, waters, plain_surface, columns: Vec::new() }
    }

    fn work_out(&mut self, plot: usize, cell: IVec2, in_plot: IVec2) -> Column {
        self.seen = [self.seen[0].min(cell), self.seen[1].max(cell)];
        let plot = &self.plots[plot];
        let point = self.grid.centre(cell);
        let (footing, ground) = self.land.footing(point, plot.summary);
        let ground = (ground - self.base) as f32;
        let [first_floor, first_span] = [self.floors.len(), self.spans.len()].map(|index| index as u32);
        if footing == Footing::Void {
            return Column { footing, ground, floors: first_floor..first_floor, spans: first_span..first_span };
        }
        self.contents.clear();
        plot.add_facets(in_plot, point, &mut self.contents);
        let water = plot.waters.iter().filter_map(|water| water.height_at(point)).reduce(f64::max);
        let swimming_level = water.map(|level| (level - SWIMMING_DEPTH - self.base) as f32);
        self.contents.add_land(footing, ground, swimming_level, self.scenery.has_holes);

        self.contents.floors(&mut self.marks, |support, marks| {
            let Support { height, surface, .. } = *support;
            let above = self.contents.spans.iter().filter(|span| span.owner.is_none() && span.low >= height + HEIGHT);
            let headroom = above.map(|span| span.low - height - HEIGHT).fold(SAFE_JUMP_HEIGHT, f32::min);
            plot.add_sensed(point.extend(self.base + f64::from(height)).xzy(), headroom.into(), marks);
            marks.sort_unstable();
            marks.dedup();
            let label = match self.label_indices.get(&marks[..]) {
                _ if marks.is_empty() => 0,
                Some(known) => *known,
                None => {
                    self.labels.push(marks[..].into());
                    self.label_indices.insert(marks[..].into(), self.labels.len() as u32 - 1);
                    self.labels.len() as u32 - 1
                }
            };
            self.floors.push(Floor { height, label, surface });
        });
        self.spans.extend(&self.contents.spans);
        Column {
            footing,
            ground,
            floors: first_floor..self.floors.len() as u32,
            spans: first_span..self.spans.len() as u32,
        }
    }
}

impl Plot {
    fn add_facets(&self, in_plot: IVec2, point: DVec2, contents: &mut Contents) {
        let Some(bin) = self.bins.get((in_plot.y / BIN * BINS + in_plot.x / BIN) as usize) else { return };
        let point = (point - self.origin.xz()).as_vec2();
        if bin.is_empty() {
            return;
        }
        let feet = spots_of_feet().map(|spot| point + spot.as_vec2());
        for (facet, owner) in bin.iter().map(|index| &self.facets[*index as usize]) {
            let distance_squared = point.distance_squared(point.max(facet.min).min(facet.max));
            if distance_squared > RADIUS * RADIUS {
                continue;
            }
            let [low, high] = facet.heights();
            if !contents.has_all_of(&Span { low, high, owner: *owner }) {
                let Some([low, high]) = facet.heights_within(point, RADIUS) else { continue };
                contents.add_span(Span { low, high, owner: *owner });
            }
            if !facet.is_floor || distance_squared > FEET_RADIUS * FEET_RADIUS {
                continue;
            }
            let mut support = Support { height: f32::NEG_INFINITY, spots: 0, surface: Surface::Object, owner: *owner };
            for (bit, spot) in feet.iter().enumerate() {
                if let Some(height) = facet.height_at(*spot) {
                    support.height = support.height.max(height);
                    support.spots |= 1 << bit;
                }
            }
            if support.spots != 0 {
                contents.supports.push(support);
            }
        }
    }

    /// Adds the marks of what notices a player who stands at a point with so much room to jump, or can be used by them.
    fn add_sensed(&self, feet: DVec3, headroom: f64, marks: &mut Vec<Mark>) {
        let head = feet + DVec3::Y * BODY_HEIGHT;
        for (object, volume, sensing) in &self.sensors {
            let contact = match sensing {
                Sensing::Sensor if volume.meets_line(feet, head) => Contact::Inside,
                Sensing::Sensor if volume.meets_line(head, head + DVec3::Y * headroom) => Contact::Overhead,
                Sensing::Hazard if volume.meets_line(feet, head) => Contact::Deadly,
                Sensing::Usable(in_the_way) => {
                    let chest = feet + DVec3::Y * CHEST_HEIGHT;
                    let offset = volume.nearest(chest) - chest;
                    if offset.length() > REACH - 0.05
                        || !is_in_sight(offset, |way| in_the_way.cast(chest, way, |_| true))
                    {
                        continue;
                    }
                    Contact::Usable
                }
                Sensing::Sensor | Sensing::Hazard => continue,
            };
            marks.push(Mark { object: *object, contact });
        }
    }
}

/// Whether some water lies level over all of an area, and is nowhere shallow enough to stand in.
fn is_deep_all_over(water: &WaterSurface, area: Footprint, summary: Summary) -> bool {
    /// Gentle ground rises less than this between the samples of a summary.
    const MARGIN: f64 = 1.0;
    let Some([_, highest]) = summary.heights else { return false };
    water.level_over(area).is_some_and(|level| level - SWIMMING_DEPTH > highest + MARGIN)
}

fn bins_of(facets: &[(Facet, Owner)], cell_size: Vec2) -> Vec<Vec<u32>> {
    let mut bins = vec![Vec::new(); if facets.is_empty() { 0 } else { (BINS * BINS) as usize }];
    for (index, (facet, _)) in facets.iter().enumerate() {
        let bin_at = |point: Vec2| (point / cell_size / BIN as f32).floor().as_ivec2();
        let first = bin_at(facet.min - RADIUS).max(IVec2::ZERO);
        let last = bin_at(facet.max + RADIUS).min(IVec2::splat(BINS - 1));
        for bin in cells_in([first, last]) {
            bins[(bin.y * BINS + bin.x) as usize].push(index as u32);
        }
    }
    bins
}
