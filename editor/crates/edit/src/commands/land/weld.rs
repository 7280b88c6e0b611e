//! Keeps the edges of neighbouring zones together, whatever their resolutions, ranges and depths.
//!
//! Of two edges the coarser leads, since the finer can follow it. The result depends only on what each sheet was
//! and what is wanted of it, so it can be worked out again after every dab. An edge that was open is left open.

use engine_base::space::Side;
use engine_level::prelude::*;
use engine_map::{Map, ZoneId};
use glam::UVec2;

use super::Care;
use super::sheet::Sheet;

/// Edges within this of each other are closed.
pub const SEAM: f64 = 0.1;
/// What is left of that for rounding to a file's depth, and for a corner between two of the follower's pixels.
const ROUNDING: f64 = 0.07;
const KINK: f64 = 0.025;
/// Ends this close are the same corner.
const SAME_PLACE: f64 = 0.06;

/// One side of one sheet, as a row of knots.
#[derive(Clone, Copy)]
struct Rim {
    sheet: usize,
    first_pixel: UVec2,
    way: UVec2,
    /// The X or Z of the first knot, and from one to the next.
    start: f64,
    cell: f64,
    cells: usize,
}

struct Join {
    lead: Rim,
    follower: Rim,
    /// Edges further apart than this were open.
    closed_within: f64,
}

/// The pixels of several sheets that lie in one place.
struct Corner {
    pixels: Vec<(usize, UVec2)>,
    is_forced: bool,
    /// It moves in steps of this, so that a shallow follower has a whole step for each of its cells.
    stride: f64,
}

/// `is_forced` names the edges to close even if they were open, each by a zone, its side and the zone beyond.
pub fn weld(sheets: &mut [Sheet], (map, care): (&Map, Care), is_forced: &dyn Fn(ZoneId, Side, ZoneId) -> bool) {
    let mut joins = joins(sheets, map, is_forced);
    // A corner in the middle of a longer edge gets its height from that, and must have it for its other edge.
    joins.sort_by_key(|join| join.shared_corners().count());
    weld_corners(sheets, &joins);
    joins.retain(|join| {
        care == Care::Exact || [join.lead, join.follower].iter().any(|rim| rim.is_touched(&sheets[rim.sheet]))
    });
    joins.iter().for_each(|join| join.weld(sheets));
}

fn joins(sheets: &[Sheet], map: &Map, is_forced: &dyn Fn(ZoneId, Side, ZoneId) -> bool) -> Vec<Join> {
    let mut joins = Vec::new();
    let pairs = sheets.iter().enumerate().flat_map(|own| sheets.iter().enumerate().map(move |other| (own, other)));
    for (((index, own), (other_index, other)), side) in pairs.flat_map(|pair| [(pair, Side::Right), (pair, Side::Top)])
    {
        let (here, there) = (&own.lattice.footprint, &other.lattice.footprint);
        let leads =
            |from: &Sheet, side, to: &Sheet| map.neighbor(&from.zone, side).is_some_and(|it| it.id() == to.zone.id());
        if here.touches(there, side)
            || (here.wraps_to(there, side) && (leads(own, side, other) || leads(other, side.opposite(), own)))
        {
            let mut rims = [Rim::of(own, index, side), Rim::of(other, other_index, side.opposite())];
            let rank =
                |rim: &Rim| ((rim.end() - rim.start).round(), (rim.cell * 1e3).round(), sheets[rim.sheet].step());
            if rank(&rims[0]) < rank(&rims[1]) {
                rims.reverse();
            }
            let (ids, usual) = ([own.zone.id(), other.zone.id()], SEAM.max(own.step()).max(other.step()));
            let forced = is_forced(ids[0], side, ids[1]) || is_forced(ids[1], side.opposite(), ids[0]);
            joins.push(Join {
                lead: rims[0],
                follower: rims[1],
                closed_within: if forced { f64::INFINITY } else { usual },
            });
        }
    }
    joins
}

/// Gives the corners that meet one height, which all of them can hold.
fn weld_corners(sheets: &mut [Sheet], joins: &[Join]) {
    let base =
        |sheets: &[Sheet], (sheet, at): (usize, UVec2)| sheets[sheet].lattice.height(sheets[sheet].base.get(at)[0]);
    let mut groups: Vec<Corner> = Vec::new();
    for (join, pair) in joins.iter().flat_map(|join| join.shared_corners().map(move |pair| (join, pair))) {
        if (base(sheets, pair[0]) - base(sheets, pair[1])).abs() <= join.closed_within {
            let follower = &sheets[join.follower.sheet];
            let stride = if is_shallow(follower) {
                follower.step() * (join.lead.cell / join.follower.cell).round()
            } else {
                0.0
            };
            let mut own = Corner { pixels: pair.to_vec(), is_forced: join.closed_within.is_infinite(), stride };
            for known in groups.extract_if(.., |group| pair.iter().any(|corner| group.pixels.contains(corner))) {
                own.pixels.extend(known.pixels);
                (own.is_forced, own.stride) = (own.is_forced || known.is_forced, own.stride.max(known.stride));
            }
            groups.push(own);
        }
    }
    for Corner { pixels: group, is_forced, stride } in groups {
        let members = || group.iter().map(|&(sheet, at)| (&sheets[sheet], at));
        let Some((coarsest, at)) = members().max_by(|left, right| left.0.step().total_cmp(&right.0.step())) else {
            continue;
        };
        let wanted =
            within_limits(coarsest.lattice.height(coarsest.wanted.get(at)[0]), members().map(|(sheet, _)| sheet));
        let before = coarsest.lattice.height(coarsest.base.get(at)[0]);
        let wanted =
            if stride > 0.0 && !is_forced { before + ((wanted - before) / stride).round() * stride } else { wanted };
        let is_untouched = !is_forced && coarsest.rounded(wanted) == before;
        let fits = |height: &f64| members().all(|(sheet, _)| (sheet.rounded(*height) - height).abs() <= ROUNDING / 2.0);
        let height =
            candidates(coarsest, wanted, coarsest.step().max(stride)).find(fits).unwrap_or(coarsest.rounded(wanted));
        for corner in group {
            let height = if is_untouched { base(sheets, corner) } else { height };
            sheets[corner.0].settle(corner.1, height);
        }
    }
}

/// Whether rounding to its depth could by itself open a seam.
fn is_shallow(sheet: &Sheet) -> bool {
    sheet.step() / 2.0 > ROUNDING
}

fn within_limits<'a>(height: f64, sheets: impl IntoIterator<Item = &'a Sheet>) -> f64 {
    sheets.into_iter().map(|sheet| sheet.lattice.limits()).fold(height, |height, [low, high]| height.clamp(low, high))
}

/// Heights that a sheet can hold, the nearest first.
fn candidates(sheet: &Sheet, wanted: f64, step: f64) -> impl Iterator<Item = f64> {
    [0.0, 1.0, -1.0, 2.0, -2.0, 3.0, -3.0, 4.0, -4.0].into_iter().map(move |steps| sheet.rounded(wanted + steps * step))
}

impl Rim {
    fn of(sheet: &Sheet, index: usize, side: Side) -> Self {
        let (lattice, way) = (&sheet.lattice, side.along());
        Self {
            sheet: index,
            first_pixel: lattice.cells * side.outward().as_uvec2(),
            way: way.as_uvec2(),
            start: lattice.footprint.min.dot(way),
            cell: lattice.cell().dot(way),
            cells: lattice.cells.dot(way.as_uvec2()) as usize,
        }
    }

    fn is_touched(&self, sheet: &Sheet) -> bool {
        sheet.touched.is_some_and(|[first, last]| {
            first.cmple(self.pixel(self.cells)).all() && self.first_pixel.cmple(last).all()
        })
    }

    fn pixel(&self, knot: usize) -> UVec2 {
        self.first_pixel + self.way * knot as u32
    }

    fn at(&self, knot: usize) -> f64 {
        self.start + self.cell * knot as f64
    }

    fn end(&self) -> f64 {
        self.at(self.cells)
    }

    fn covers(&self, at: f64) -> bool {
        (self.start - SAME_PLACE..=self.end() + SAME_PLACE).contains(&at)
    }

    /// The cell that a place is in, and how far in.
    fn locate(&self, at: f64) -> (usize, f64) {
        let knots = ((at - self.start) / self.cell).clamp(0.0, self.cells as f64);
        let knots = if (knots - knots.round()).abs() < 1e-6 { knots.round() } else { knots };
        let cell = (knots as usize).min(self.cells - 1);
        (cell, knots - cell as f64)
    }

    fn sample(&self, heights: &[f64], at: f64) -> f64 {
        let (cell, share) = self.locate(at);
        heights[cell] * (1.0 - share) + heights[cell + 1] * share
    }

    /// As they were, and as they are wanted. Corners are wanted as they have been settled.
    fn heights(&self, sheet: &Sheet) -> [Vec<f64>; 2] {
        let is_corner = |knot| knot == 0 || knot == self.cells;
        let height = |image: &engine_assets::Raster, knot| sheet.lattice.height(image.get(self.pixel(knot))[0]);
        let wanted =
            (0..=self.cells).map(|knot| height(if is_corner(knot) { &sheet.image } else { &sheet.wanted }, knot));
        [(0..=self.cells).map(|knot| height(&sheet.base, knot)).collect(), wanted.collect()]
    }
}

impl Join {
    fn shared_corners(&self) -> impl Iterator<Item = [(usize, UVec2); 2]> {
        let (lead, follower) = (self.lead, self.follower);
        let ends = [(0, 0), (lead.cells, follower.cells)].into_iter();
        let shared = ends.filter(move |&(own, other)| (lead.at(own) - follower.at(other)).abs() <= SAME_PLACE);
        shared.map(move |(own, other)| [(lead.sheet, lead.pixel(own)), (follower.sheet, follower.pixel(other))])
    }

    fn weld(&self, sheets: &mut [Sheet]) {
        let (lead, follower, both) =
            (self.lead, self.follower, [&sheets[self.lead.sheet], &sheets[self.follower.sheet]]);
        let ([lead_base, mut heights], [follower_base, follower_wanted]) =
            (lead.heights(both[0]), follower.heights(both[1]));
        let old_gap = |at: f64| (lead.sample(&lead_base, at) - follower.sample(&follower_base, at)).abs();
        let is_closed = |at: f64| lead.covers(at) && follower.covers(at) && old_gap(at) <= self.closed_within;
        let is_forced = self.closed_within.is_infinite();
        // What was off a little may stay off by as much.
        let allowed = |at: f64, usual: f64| if is_forced { usual } else { usual.max(old_gap(at) + 1e-9) };
        let free: Vec<usize> = (1..lead.cells).filter(|knot| is_closed(lead.at(*knot))).collect();
        for &knot in &free {
            if is_forced || heights[knot] != lead_base[knot] {
                heights[knot] = within_limits(heights[knot], both);
            }
        }
        let follow = |heights: &[f64], knot: usize| {
            let (at, now) = (follower.at(knot), lead.sample(heights, follower.at(knot)));
            match is_closed(at) {
                true if is_forced || now != lead.sample(&lead_base, at) => now,
                true => follower_base[knot],
                false => follower_wanted[knot],
            }
        };
        self.ease_kinks(&mut heights, &free, &follow, &|at| allowed(at, KINK));
        if is_shallow(both[1]) {
            self.fit_to_depth(&mut heights, (&lead_base, &free), both, &|at| {
                if is_closed(at) { allowed(at, ROUNDING) } else { f64::INFINITY }
            });
        }
        heights.iter_mut().for_each(|height| *height = both[0].rounded(*height));
        free.iter().for_each(|&knot| sheets[lead.sheet].settle(lead.pixel(knot), heights[knot]));
        let corners: Vec<_> = self.shared_corners().map(|[_, (_, pixel)]| pixel).collect();
        for knot in (0..=follower.cells)
            .filter(|knot| is_closed(follower.at(*knot)) && !corners.contains(&follower.pixel(*knot)))
        {
            sheets[follower.sheet].settle(follower.pixel(knot), follow(&heights, knot));
        }
    }

    /// The follower cuts across a knot that lies between two of its own, so such a knot must not be sharp.
    fn ease_kinks(
        &self,
        heights: &mut [f64],
        free: &[usize],
        follow: &dyn Fn(&[f64], usize) -> f64,
        allowed: &dyn Fn(f64) -> f64,
    ) {
        const MOST_ROUNDS: usize = 400;
        let located = free.iter().map(|&knot| (knot, self.follower.locate(self.lead.at(knot))));
        let between: Vec<_> = located.filter(|(_, (_, share))| 0.0 < *share && *share < 1.0).collect();
        for _ in 0..MOST_ROUNDS {
            let mut is_done = true;
            for &(knot, (cell, share)) in &between {
                let cut = follow(heights, cell) * (1.0 - share) + follow(heights, cell + 1) * share;
                if (cut - heights[knot]).abs() > allowed(self.lead.at(knot)) {
                    (heights[knot], is_done) = (cut, false);
                }
            }
            if is_done {
                return;
            }
        }
    }

    /// Where the follower has few heights to choose from, finds the line nearest to the wanted one that it can hold.
    fn fit_to_depth(
        &self,
        heights: &mut [f64],
        (base, free): (&[f64], &[usize]),
        [lead, follower]: [&Sheet; 2],
        allowed: &dyn Fn(f64) -> f64,
    ) {
        const A_SEAM: f64 = 1e9;
        let mut places = vec![Vec::new(); self.lead.cells];
        for at in (0..=self.follower.cells).map(|knot| self.follower.at(knot)) {
            let (cell, share) = self.lead.locate(at);
            places[cell].push((share, allowed(at)));
        }
        let choices = |knot: usize| -> Vec<f64> {
            let (near, step) =
                (follower.rounded(heights[knot]), if lead.image.is_deep() { follower.step() } else { lead.step() });
            let is_free = free.binary_search(&knot).is_ok();
            if is_free {
                std::iter::once(lead.rounded(heights[knot]))
                    .chain(candidates(lead, near, step))
                    .chain([base[knot]])
                    .collect()
            } else {
                vec![heights[knot]]
            }
        };
        // By knot, for each choice: its height, the least cost of getting there, and the choice before on that way.
        let mut best = vec![vec![(heights[0], 0.0, 0)]];
        for knot in 1..heights.len() {
            let reach = |to: f64| {
                let ways = best[knot - 1].iter().enumerate().map(|(index, &(from, cost, _))| {
                    let between = places[knot - 1].iter().map(|(share, allowed)| (from + (to - from) * share, allowed));
                    let seams = between
                        .filter(|(height, allowed)| (follower.rounded(*height) - height).abs() > **allowed)
                        .count();
                    (to, cost + seams as f64 * A_SEAM + (to - heights[knot]).powi(2), index)
                });
                ways.min_by(|left, right| left.1.total_cmp(&right.1))
            };
            let row = choices(knot).into_iter().filter_map(reach).collect();
            best.push(row);
        }
        let mut choice = 0;
        for (height, row) in heights.iter_mut().zip(&best).rev() {
            (*height, _, choice) = row[choice];
        }
    }
}
