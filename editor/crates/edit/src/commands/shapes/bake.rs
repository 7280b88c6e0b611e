//! Turns shapes into ordinary ground and objects.

use engine_level::prelude::*;
use engine_map::syntax::generated::GENERATED_BY;
use engine_map::syntax::relation::is_named_cleared;
use engine_map::{EditError, ObjectId};

use super::clearing::Clearable;
use super::clearing::Clearing;
use super::dirty::Dirty;
use super::drafting::existing_shape;
use super::region::Region;
use super::site::require_known;
use super::stack::Stack;
use super::zone_laying::Laying;
use crate::commands::edit::{Edit, Intention, Planner};
use crate::commands::geometry::around;
use crate::commands::land::UnderShapes;
use crate::commands::objects::targets::describe;
use crate::commands::refusal::require;
use crate::commands::relations::references::of_properties;
use crate::commands::relations::references::removal;
use crate::shape::Kind;
use crate::wording::counted;

#[derive(Debug, thiserror::Error)]
#[error("the baked ground is now beneath {}, which may have shifted where they meet: bake them together to keep all as it is", counted(*.0, "other shape"))]
struct MayShift(usize);

/// Makes what some shapes have done a part of the ground beneath the others, and removes them.
#[derive(Clone, Debug, PartialEq)]
pub struct BakeShapes(pub Vec<ObjectId>);

impl Edit for BakeShapes {
    fn plan(&self, planner: &mut Planner<'_>) -> Result<String, EditError> {
        let level = planner.level;
        let stack = Stack::of(level);
        let is_a_route =
            stack.entries.iter().any(|own| own.shape.kind == Kind::Route && self.0.contains(&own.shape.id));
        require(!is_a_route, "a route makes nothing, so there is nothing to bake")?;
        let counts = &|index: usize| self.0.contains(&stack.entries[index].shape.id);
        let mut region = Region::empty(stack.world());
        for part in (0..stack.entries.len()).filter(|index| counts(*index)).flat_map(|index| &stack.extent(index).parts)
        {
            region.add(*part);
        }
        let zones = stack.sites.iter().flat_map(|site| &site.zones).filter(|own| region.touches(own.placed.footprint));
        let zones = zones.map(|own| own.placed.zone.id()).collect();
        let dirty = Dirty { ground: region.clone(), objects: region, zones, shapes: Default::default() };

        // Each image gets these shapes alone, as its lifted ground. The others are laid on that again afterwards.
        let (mut set, _) =
            Laying { stack: &stack, dirty: &dirty, counts, before: None, files: None, is_lifting: false }.canvases()?;
        for canvas in &mut set.canvases {
            canvas.under_shapes = UnderShapes::Lifted;
            canvas.is_remade = true;
        }
        set.plan(planner)?;
        require_known(&stack.sites)?;

        let mut gone = self.0.clone();
        let cleared = Clearing { stack: &stack, counts }.survey(level, &dirty.objects);
        let stays_cleared = |own: &&Clearable<'_>| own.is_in_the_way && is_named_cleared(own.object.type_name());
        gone.extend(cleared.iter().filter(stays_cleared).map(|own| own.object.id()));
        for &target in &self.0 {
            let (shape, _) = existing_shape(level, target)?;
            let members = level.map.relations().generated.get(&shape.uid);
            planner.draft.change(members.map(|id| (id, of_properties(vec![removal(GENERATED_BY)]))))?;
        }
        planner.draft.remove(&gone)?;
        let shifted = count_shifted(&stack, counts);
        if shifted > 0 {
            planner.warn(MayShift(shifted));
        }
        planner.outcome.intention = Intention::InBulk;
        Ok(format!("Bake {}", describe(&level.map, &self.0)))
    }

    fn activity(&self) -> String {
        "Baking".to_owned()
    }

    fn targets(&self) -> Vec<ObjectId> {
        self.0.clone()
    }
}

/// How many other shapes meet those that are baked. Baked ground is beneath them all, whatever its place in the order was.
fn count_shifted(stack: &Stack, is_baked: impl Fn(usize) -> bool) -> usize {
    let lays_ground = |index: &usize| stack.entries[*index].shape.changes_ground() && !stack.entries[*index].is_sea();
    let (baked, others): (Vec<_>, Vec<_>) =
        (0..stack.entries.len()).filter(lays_ground).partition(|index| is_baked(*index));
    let runs_into = |own: usize, other: usize| {
        let Some(earthwork) = stack.earthwork(other) else { return false };
        stack.entries[own]
            .curve()
            .stations
            .iter()
            .any(|station| earthwork.patch(around([station.at], 0.0), 0.0).is_some())
    };
    others.into_iter().filter(|&other| baked.iter().any(|&own| runs_into(own, other) || runs_into(other, own))).count()
}
