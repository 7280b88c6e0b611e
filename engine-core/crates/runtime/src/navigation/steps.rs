//! The ways that lead from one polygon to others: within its tile, to the next tile or zone, and through the air.

use engine_base::space::Side;
use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};

use super::column::STEP;
use super::grid::{Grid, TILE, TileKey};
use super::mesh::{NavMesh, PolyId};
use super::tile::{Border, Edge, Hop, Label, Poly, Tile, Traversal, axis_along, cells_along};
use crate::physics::entrance;
use crate::wiring::Mark;

#[derive(Clone)]
pub struct Step {
    pub to: PolyId,
    pub crossing: Crossing,
}

#[derive(Clone)]
pub enum Crossing {
    /// The two share a stretch of edge, whose ends are left and right as one goes.
    Portal([DVec3; 2]),
    Hop {
        traversal: Traversal,
        from: DVec3,
        to: DVec3,
        marks: Label,
    },
}

impl Crossing {
    pub fn traversal(&self) -> Traversal {
        match self {
            Self::Portal(_) => Traversal::Walk,
            Self::Hop { traversal, .. } => *traversal,
        }
    }

    /// What it passes through between the two polygons.
    pub fn marks(&self) -> &[Mark] {
        match self {
            Self::Portal(_) => &[],
            Self::Hop { marks, .. } => marks,
        }
    }

    /// About where it ends.
    pub fn end(&self) -> DVec3 {
        match self {
            Self::Portal([left, right]) => left.midpoint(*right),
            Self::Hop { to, .. } => *to,
        }
    }
}

/// The steps from some polygons, as far as the tiles that there are can tell.
#[derive(Default)]
pub struct Steps {
    pub all: Vec<Step>,
    /// The tiles that more may lead into.
    pub missing: Vec<TileKey>,
}

impl NavMesh {
    /// The steps from a polygon, for which it builds the tiles that they lead into.
    pub fn steps(&mut self, id: PolyId) -> Vec<Step> {
        loop {
            let mut steps = Steps::default();
            self.add_steps(id, true, &mut steps);
            if steps.missing.is_empty() {
                return steps.all;
            }
            self.build(steps.missing);
        }
    }

    /// Adds the steps from a polygon, with or without those that stay on its island.
    pub(super) fn add_steps(&self, id: PolyId, within_island: bool, steps: &mut Steps) {
        let (tile, poly) = self.tile_and_poly(id);
        for link in &tile.links[poly.links.start as usize..poly.links.end as usize] {
            if within_island || tile.polys[link.to as usize].island != poly.island {
                steps.all.push(Step { to: PolyId { poly: link.to, ..id }, crossing: portal(tile, poly, &link.edge) });
            }
        }
        for border in &tile.borders[poly.borders.start as usize..poly.borders.end as usize] {
            let beyond = cells_along(tile.cells_of(poly), border.edge.side)[0] + border.edge.side.outward().as_ivec2();
            if tile.grid.has(beyond) {
                self.add_into_tile(tile, border, tile.grid.key_of(beyond), steps);
            } else {
                self.add_into_zone(tile, border, steps);
            }
        }
        for hop in self.hops_of(self.island_of(id)).iter().filter(|hop| hop.poly == id.poly) {
            if let Some(to) = self.landing(tile, hop, &mut steps.missing) {
                let Hop { traversal, from, .. } = *hop;
                steps.all.push(Step {
                    to,
                    crossing: Crossing::Hop { traversal, from, to: hop.to, marks: hop.marks.clone() },
                });
            }
        }
    }

    fn built(&self, key: TileKey, missing: &mut Vec<TileKey>) -> Option<(u32, &Tile)> {
        let Some(index) = self.indices.get(&key) else {
            missing.push(key);
            return None;
        };
        index.map(|index| (index, &*self.tiles[index as usize]))
    }

    fn add_into_tile(&self, tile: &Tile, border: &Border, key: TileKey, steps: &mut Steps) {
        let Some((index, next)) = self.built(key, &mut steps.missing) else { return };
        for other in next.borders.iter().filter(|other| meet(tile, border, next, other)) {
            let along = [border.edge.along[0].max(other.edge.along[0]), border.edge.along[1].min(other.edge.along[1])];
            if along[0] <= along[1] {
                let crossing = portal(tile, &tile.polys[border.poly as usize], &Edge { along, ..border.edge });
                steps.all.push(Step { to: PolyId { tile: index, poly: other.poly }, crossing });
            }
        }
    }

    /// The next zone has cells of its own and may lie anywhere, so each cell of the edge is followed by itself.
    fn add_into_zone(&self, tile: &Tile, border: &Border, steps: &mut Steps) {
        let map = &self.level().map;
        let side = border.edge.side;
        let neighbor = map.zone(tile.grid.zone).and_then(|zone| map.neighbor(zone, side));
        let Some(grid) = neighbor.and_then(|zone| Grid::of(self.level(), zone)) else { return };
        let poly = &tile.polys[border.poly as usize];
        let mut stretches: Vec<(PolyId, [u8; 2])> = Vec::new();
        for along in border.edge.along[0]..=border.edge.along[1] {
            let cell = grid.nearest_cell(across(tile, poly, side, along, &grid).1);
            let Some((index, next)) = self.built(grid.key_of(cell), &mut steps.missing) else { continue };
            let place = (cell[axis_along(side)] % TILE) as u8;
            let is_there = |other: &&Border| (other.edge.along[0]..=other.edge.along[1]).contains(&place);
            for other in next.borders.iter().filter(is_there).filter(|other| meet(tile, border, next, other)) {
                let to = PolyId { tile: index, poly: other.poly };
                match stretches.iter_mut().find(|(known, stretch)| *known == to && stretch[1] + 1 == along) {
                    Some((_, stretch)) => stretch[1] = along,
                    None => stretches.push((to, [along; 2])),
                }
            }
        }
        for (to, along) in stretches {
            let (from, beyond) = across(tile, poly, side, along[0].midpoint(along[1]), &grid);
            let crossing = if from.distance(beyond) < 0.5 {
                portal(tile, poly, &Edge { along, ..border.edge })
            } else {
                let from = from.extend(tile.base + f64::from(border.edge.heights[0])).xzy();
                Crossing::Hop {
                    traversal: Traversal::Wrap(side),
                    from,
                    to: self.rough_spot(to, beyond, 0.0).at,
                    marks: Label::default(),
                }
            };
            steps.all.push(Step { to, crossing });
        }
    }

    fn landing(&self, tile: &Tile, hop: &Hop, missing: &mut Vec<TileKey>) -> Option<PolyId> {
        let grid = if hop.landing.zone == tile.grid.zone { tile.grid } else { self.grid(hop.landing.zone)? };
        let cell = grid.nearest_cell(hop.to.xz());
        let (index, tile) = self.built(grid.key_of(cell), missing)?;
        // Another zone's cells may lie a little aside from those by which the hop was found.
        let mut around = [IVec2::ZERO, IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y].into_iter();
        let poly = around.find_map(|by| tile.poly_at(cell + by, hop.to.y, hop.landing.surface, &hop.landing.label))?;
        Some(PolyId { tile: index, poly })
    }
}

/// Whether two edges at the sides of tiles face each other at about one height.
fn meet(tile: &Tile, border: &Border, next: &Tile, other: &Border) -> bool {
    if other.edge.side != border.edge.side.opposite() {
        return false;
    }
    let [own, theirs] =
        [(tile, border), (next, other)].map(|(tile, border)| border.edge.heights.map(|own| tile.base + f64::from(own)));
    let gap = (own[0] - theirs[1]).max(theirs[0] - own[1]);
    gap <= f64::from(STEP)
        || tile.polys[border.poly as usize].surface.always_joins(next.polys[other.poly as usize].surface)
}

/// The middle of a cell at a zone's side, and where one who walks out from there comes into the next zone.
fn across(tile: &Tile, poly: &Poly, side: Side, along: u8, next: &Grid) -> (DVec2, DVec2) {
    let mut cell = cells_along(tile.cells_of(poly), side)[0];
    cell[axis_along(side)] = tile.key[axis_along(side)] * TILE + i32::from(along);
    let from = tile.grid.centre(cell);
    (from, entrance(tile.grid.footprint, next.footprint, side, from))
}

fn portal(tile: &Tile, poly: &Poly, edge: &Edge) -> Crossing {
    let axis = axis_along(edge.side);
    let outward = edge.side.outward();
    let line = cells_along(tile.cells_of(poly), edge.side)[0] + outward.as_ivec2().max(IVec2::ZERO);
    let height = tile.base + f64::from(edge.heights[0].midpoint(edge.heights[1]));
    let mut ends = [i32::from(edge.along[0]), i32::from(edge.along[1]) + 1].map(|along| {
        let mut corner = line;
        corner[axis] = tile.key[axis] * TILE + along;
        tile.grid.corner(corner).extend(height).xzy()
    });
    if outward.perp_dot((ends[0] - ends[1]).xz()) < 0.0 {
        ends.reverse();
    }
    Crossing::Portal(ends)
}
