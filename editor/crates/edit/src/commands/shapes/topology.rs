//! Splits a shape in two, joins two into one, and turns one round.

use engine_map::syntax::relation::UID;
use engine_map::{EditError, ObjectId, Uid};

use super::drafting::{draft_shape, existing_shape, other_properties, point_properties};
use crate::commands::edit::{Edit, Planner};
use crate::commands::objects::targets::describe;
use crate::commands::refusal::require;
use crate::commands::relations::references::removal;
use crate::commands::relations::references::{of_properties, set_in, single};
use crate::shape::catalogue::{CLOSED, CURVED, WIDTH};
use crate::shape::{Corner, Point, Shape, rank_points};

fn require_ends(shape: &Shape) -> Result<(), EditError> {
    require(shape.kind.has_ends(), "only a road, a river, a line or a route can be split, joined or reversed")?;
    require(!shape.points.is_empty(), "its points must be put right first: see the Problems panel, or `check`")
}

/// The same line from its other end, with no ranks. A bridge belongs to the point that it now starts at.
fn reversed(points: &[Point]) -> Vec<Point> {
    let with_bridge = |index: usize| {
        let is_bridge = points[(index + points.len() - 1) % points.len()].is_bridge;
        Point { rank: 0.0, is_bridge, ..points[index] }
    };
    (0..points.len()).rev().map(with_bridge).collect()
}

/// Cuts a shape at one of its points, which both parts then have. A closed shape is opened there instead.
#[derive(Clone, Debug, PartialEq)]
pub struct SplitShape {
    pub target: ObjectId,
    /// The index of the point.
    pub point: usize,
    /// The id of the second part.
    pub uid: Option<Uid>,
}

impl Edit for SplitShape {
    fn plan(&self, planner: &mut Planner<'_>) -> Result<String, EditError> {
        let level = planner.level;
        let (shape, object) = existing_shape(level, self.target)?;
        require_ends(&shape)?;
        let points = &shape.points;
        require(self.point < points.len(), &format!("it has only {} points, which count from 0", points.len()))?;
        let mut properties = Vec::new();
        let mut own = points[..=self.point].to_vec();
        if shape.is_closed() {
            own = points[self.point..]
                .iter()
                .copied()
                .chain(own.iter().map(|point| Point { rank: 0.0, ..*point }))
                .collect();
            rank_points(&mut own);
            properties.push(removal(CLOSED.property));
        } else {
            require(0 < self.point && self.point + 1 < points.len(), "it cannot be split at an end")?;
            let mut others = other_properties(&object);
            set_in(&mut others, single(UID, Some(planner.ids.wanted_or_fresh(self.uid.as_ref())?)));
            planner.outcome.added = vec![draft_shape(planner, shape.kind, shape.zone, &points[self.point..], others)?];
        }
        properties.extend(point_properties(&object, &own, level));
        planner.draft.change([(self.target, of_properties(properties))])?;
        Ok(format!("Split {}", describe(&level.map, &[self.target])))
    }

    fn targets(&self) -> Vec<ObjectId> {
        vec![self.target]
    }
}

/// Adds the points of one shape to another of its kind, at their nearest ends. The first keeps its options.
#[derive(Clone, Debug, PartialEq)]
pub struct JoinShapes {
    pub target: ObjectId,
    pub other: ObjectId,
}

impl Edit for JoinShapes {
    fn plan(&self, planner: &mut Planner<'_>) -> Result<String, EditError> {
        let level = planner.level;
        let (shape, object) = existing_shape(level, self.target)?;
        let (other, _) = existing_shape(level, self.other)?;
        require(shape.id != other.id && shape.kind == other.kind, "joining takes two shapes of one kind")?;
        for own in [&shape, &other] {
            require_ends(own)?;
            require(!own.is_closed(), "a closed shape has no ends to join")?;
        }
        // Its points keep the width and the corners that its own options gave them.
        let differs = |option| shape.options.get(option) != other.options.get(option);
        let corner = if other.options.flag(&CURVED) { Corner::Smooth } else { Corner::Sharp };
        let adopted = |point: &Point| Point {
            rank: 0.0,
            width: point.width.or(differs(&WIDTH).then(|| other.options.number(&WIDTH))),
            corner: point.corner.or(differs(&CURVED).then_some(corner)),
            ..*point
        };
        let forwards: Vec<_> = other.points.iter().map(adopted).collect();
        let backwards = reversed(&forwards);
        let own = &shape.points;
        let orders = [[own, &forwards], [&forwards, own], [own, &backwards], [&backwards, own]];
        let gap = |[first, second]: &[&Vec<Point>; 2]| first[first.len() - 1].at.distance(second[0].at);
        let [first, second] =
            orders.into_iter().min_by(|left, right| gap(left).total_cmp(&gap(right))).unwrap_or(orders[0]);

        let mut points = first.clone();
        let shared = points.pop_if(|last| last.at.distance(second[0].at) < 1.0);
        points.extend(second);
        if let Some(shared) = shared.filter(|shared| shared.rank > 0.0) {
            points[first.len() - 1] = Point { is_bridge: second[0].is_bridge, ..shared };
        }
        rank_points(&mut points);
        planner.draft.change([(self.target, of_properties(point_properties(&object, &points, level)))])?;
        planner.draft.remove(&[self.other])?;
        planner.outcome.added = vec![self.target];
        Ok(format!("Join two {}s", shape.kind.word()))
    }

    fn targets(&self) -> Vec<ObjectId> {
        vec![self.target, self.other]
    }
}

/// Has a shape run the other way, which makes a river flow the other way.
#[derive(Clone, Debug, PartialEq)]
pub struct ReverseShape(pub ObjectId);

impl Edit for ReverseShape {
    fn plan(&self, planner: &mut Planner<'_>) -> Result<String, EditError> {
        let level = planner.level;
        let (shape, object) = existing_shape(level, self.0)?;
        require_ends(&shape)?;
        let ranked = |(point, old): (Point, &Point)| Point { rank: old.rank, ..point };
        let points: Vec<_> = reversed(&shape.points).into_iter().zip(&shape.points).map(ranked).collect();
        planner.draft.change([(self.0, of_properties(point_properties(&object, &points, level)))])?;
        Ok(format!("Reverse {}", describe(&level.map, &[self.0])))
    }

    fn targets(&self) -> Vec<ObjectId> {
        vec![self.0]
    }
}
