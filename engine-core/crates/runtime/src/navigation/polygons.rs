//! Merges the floors of a tile into rectangles, and finds how those join.

use std::sync::OnceLock;

use engine_base::space::Side;
use glam::{IVec2, U8Vec2};

use super::column::STEP;
use super::footing::Footing;
use super::grid::{TILE, cells_in};
use super::survey::{Column, Floor, Survey};
use super::tile::{Border, Edge, Island, Link, Poly, Surface, Tile, axis_along, cells_along};

/// The floors of one polygon on an object differ in height by no more than this.
const MOST_UNEVEN: f32 = 0.3;
/// How much the floors may differ along one edge at a tile's side, where it may meet an object.
const MOST_UNEVEN_BORDER: f32 = 0.1;
const UNCLAIMED: u32 = u32::MAX;

/// Whether the player can step from a floor to one in the next cell.
pub fn joins(from: &Floor, from_column: &Column, to: &Floor, to_column: &Column) -> bool {
    let is_in_cave = |floor: &Floor, column: &Column| floor.height < column.ground - STEP;
    let has_hole = from_column.footing == Footing::Hole || to_column.footing == Footing::Hole;
    from.surface.always_joins(to.surface)
        || ((from.height - to.height).abs() <= STEP
            && (has_hole || is_in_cave(from, from_column) == is_in_cave(to, to_column)))
}

/// The tile at a place of the survey's grid, with none of its hops.
pub fn build(survey: &mut Survey<'_>, key: IVec2) -> Tile {
    let mut tile = Tile {
        grid: survey.grid,
        key,
        base: survey.base,
        polys: Vec::new(),
        islands: Vec::new(),
        links: Vec::new(),
        borders: Vec::new(),
    };
    if let Some(surface) = survey.plain_surface(key) {
        fill_plain(survey, surface, &mut tile);
    } else {
        let bounds = survey.grid.cells_of(key);
        let columns = cells_in(bounds).map(|cell| survey.column(cell)).collect();
        let mut merger =
            Merger { bounds, columns, owners: vec![UNCLAIMED; survey.floors.len()], survey, rectangles: Vec::new() };
        merger.claim_all();
        merger.fill(&mut tile);
    }
    tile
}

fn fill_plain(survey: &mut Survey<'_>, surface: Surface, tile: &mut Tile) {
    let bounds = survey.grid.cells_of(tile.key);
    let mut height_at = |cell| {
        let column = survey.column(cell);
        survey.floors_of(&column).first().map_or(column.ground, |floor| floor.height)
    };
    let last = (bounds[1] - bounds[0]).as_u8vec2();
    for side in Side::ALL {
        let ends = cells_along(bounds, side).map(&mut height_at);
        let heights = [ends[0].min(ends[1]), ends[0].max(ends[1])];
        tile.borders.push(Border { edge: Edge { side, along: [0, last[axis_along(side)]], heights }, poly: 0 });
    }
    let height = tile.base + f64::from(height_at((bounds[0] + bounds[1]) / 2));
    let cells = [U8Vec2::ZERO, last];
    tile.polys = vec![Poly { cells, height, surface, island: 0, links: 0..0, borders: 0..4 }];
    tile.islands = vec![Island { label: survey.labels[0].clone(), polys: 0..1, hops: OnceLock::new() }];
}

struct Rectangle {
    cells: [IVec2; 2],
    first: Floor,
    heights: [f32; 2],
}

struct Merger<'s, 'a> {
    survey: &'s Survey<'a>,
    bounds: [IVec2; 2],
    columns: Vec<Column>,
    /// The rectangle that each of the survey's floors is in.
    owners: Vec<u32>,
    rectangles: Vec<Rectangle>,
}

impl Merger<'_, '_> {
    fn column(&self, cell: IVec2) -> Option<&Column> {
        let [first, last] = self.bounds;
        let is_inside = cell.cmpge(first).all() && cell.cmple(last).all();
        is_inside.then(|| &self.columns[((cell.y - first.y) * (last.x - first.x + 1) + cell.x - first.x) as usize])
    }

    /// The floors of a cell, each with its index in the survey.
    fn floors(&self, cell: IVec2) -> impl Iterator<Item = (usize, &Floor)> {
        let indices = self.column(cell).map_or(0..0, |column| column.floors.clone());
        indices.map(|index| (index as usize, &self.survey.floors[index as usize]))
    }

    fn claim_all(&mut self) {
        let mut strip = Vec::new();
        for (column, cell) in cells_in(self.bounds).enumerate() {
            for index in self.columns[column].floors.clone().map(|index| index as usize) {
                if self.owners[index] != UNCLAIMED {
                    continue;
                }
                let first = self.survey.floors[index];
                let mut rectangle = Rectangle { cells: [cell; 2], first, heights: [first.height; 2] };
                self.owners[index] = self.rectangles.len() as u32;
                // Growing both ways in turn gives squares rather than slivers.
                let mut open_sides = vec![Side::Right, Side::Top];
                while !open_sides.is_empty() {
                    open_sides.retain(|side| self.grow(&mut rectangle, *side, &mut strip));
                }
                self.rectangles.push(rectangle);
            }
        }
    }

    /// Adds a row of cells at one side, if each has a floor that fits. `strip` is only a buffer.
    fn grow(&mut self, rectangle: &mut Rectangle, side: Side, strip: &mut Vec<usize>) -> bool {
        let outward = side.outward().as_ivec2();
        let [mut low, mut high] = rectangle.heights;
        strip.clear();
        for cell in cells_in(cells_along(rectangle.cells, side).map(|cell| cell + outward)) {
            let fits = |(index, floor): &(usize, &Floor)| {
                let is_level = high.max(floor.height) - low.min(floor.height) <= MOST_UNEVEN;
                self.owners[*index] == UNCLAIMED
                    && (floor.label, floor.surface) == (rectangle.first.label, rectangle.first.surface)
                    && (floor.surface != Surface::Object || is_level)
            };
            let Some((index, floor)) = self.floors(cell).find(fits) else { return false };
            [low, high] = [low.min(floor.height), high.max(floor.height)];
            strip.push(index);
        }
        for index in strip {
            self.owners[*index] = self.rectangles.len() as u32;
        }
        rectangle.cells[1] += outward;
        rectangle.heights = [low, high];
        true
    }

    /// The links of a rectangle to others, by their indices, and its edges at the tile's sides.
    fn edges_of(&self, index: usize) -> (Vec<Link>, Vec<Edge>) {
        let mut links: Vec<Link> = Vec::new();
        let mut borders: Vec<Edge> = Vec::new();
        for side in Side::ALL {
            for cell in cells_in(cells_along(self.rectangles[index].cells, side)) {
                let own = self.floors(cell).find(|(floor, _)| self.owners[*floor] == index as u32);
                let (Some((_, floor)), Some(column)) = (own, self.column(cell)) else { continue };
                let along = (cell[axis_along(side)] % TILE) as u8;
                let edge = Edge { side, along: [along; 2], heights: [floor.height; 2] };
                let beyond = cell + side.outward().as_ivec2();
                let Some(next_column) = self.column(beyond) else {
                    let stays_even = |last: &&mut Edge| {
                        column.spans.is_empty()
                            || last.heights[1].max(floor.height) - last.heights[0].min(floor.height)
                                <= MOST_UNEVEN_BORDER
                    };
                    if !borders.last_mut().filter(stays_even).is_some_and(|last| extend(last, &edge)) {
                        borders.push(edge);
                    }
                    continue;
                };
                for (next, _) in self.floors(beyond).filter(|(_, next)| joins(floor, column, next, next_column)) {
                    let to = self.owners[next];
                    let last = links.iter_mut().rfind(|link| link.to == to);
                    if !last.is_some_and(|link| extend(&mut link.edge, &edge)) {
                        links.push(Link { edge, to });
                    }
                }
            }
        }
        (links, borders)
    }

    /// Lists the rectangles as the tile's polygons, island by island.
    fn fill(&self, tile: &mut Tile) {
        let mut edges: Vec<_> = (0..self.rectangles.len()).map(|index| self.edges_of(index)).collect();
        let mut new_indices = vec![UNCLAIMED; edges.len()];
        let mut order = Vec::new();
        for seed in 0..edges.len() {
            if new_indices[seed] != UNCLAIMED {
                continue;
            }
            let label = self.rectangles[seed].first.label;
            let start = order.len();
            new_indices[seed] = start as u32;
            order.push((seed, tile.islands.len()));
            let mut next = start;
            while let Some(&(index, island)) = order.get(next) {
                for to in edges[index].0.iter().map(|link| link.to as usize) {
                    if new_indices[to] == UNCLAIMED && self.rectangles[to].first.label == label {
                        new_indices[to] = order.len() as u32;
                        order.push((to, island));
                    }
                }
                next += 1;
            }
            let label = self.survey.labels[label as usize].clone();
            tile.islands.push(Island { label, polys: start as u32..order.len() as u32, hops: OnceLock::new() });
        }
        for (index, island) in order {
            let (links, borders) = std::mem::take(&mut edges[index]);
            let Rectangle { cells, first, heights } = &self.rectangles[index];
            let [first_link, first_border] = [tile.links.len(), tile.borders.len()].map(|count| count as u32);
            tile.links.extend(links.into_iter().map(|link| Link { to: new_indices[link.to as usize], ..link }));
            tile.borders.extend(borders.into_iter().map(|edge| Border { edge, poly: new_indices[index] }));
            tile.polys.push(Poly {
                cells: cells.map(|cell| (cell - self.bounds[0]).as_u8vec2()),
                height: tile.base + f64::from(heights[0].midpoint(heights[1])),
                surface: first.surface,
                island: island as u32,
                links: first_link..tile.links.len() as u32,
                borders: first_border..tile.borders.len() as u32,
            });
        }
        tile.polys.shrink_to_fit();
        tile.links.shrink_to_fit();
    }
}

/// Adds the edge of one cell to the end of another, if it comes next.
fn extend(edge: &mut Edge, next: &Edge) -> bool {
    let is_next = edge.side == next.side && edge.along[1] + 1 == next.along[0];
    if is_next {
        edge.along[1] = next.along[1];
        edge.heights = [edge.heights[0].min(next.heights[0]), edge.heights[1].max(next.heights[1])];
    }
    is_next
}
