//! Turns shapes into ordinary ground and objects.

use engine_level::prelude::*;
use engine_map::syntax::generated::GENERATED_BY;
use engine_map::syntax::relation::is_named_cleared;
use engine_map::{EditError, ObjectId};

use super::clearing::Clearing;
use super::dirt::Dirt;
use super::edits::existing_shape;
use super::ground::Laying;
use super::region::Region;
use super::site::require_known;
use super::stack::Stack;
use crate::commands::edit::{Edit, Intention, Planner};
use crate::commands::land::UnderShapes;
use crate::commands::objects::targets::describe;
use crate::commands::relations::references::{of_properties, single};

/// Makes what some shapes have done a part of the ground beneath the others, and removes them.
#[derive(Clone, Debug, PartialEq)]
pub struct BakeShapes(pub Vec<ObjectId>);

impl Edit for BakeShapes {
    fn plan(&self, planner: &mut Planner<'_>) -> Result<String, EditError> {
        let level = planner.level;
        let stack = Stack::of(level);
        let counts = &|index: usize| self.0.contains(&stack.entries[index].shape.id);
        let mut region = Region::empty(stack.world());
        for part in (0..stack.entries.len()).filter(|index| counts(*index)).flat_map(|index| &stack.reach(index).1) {
            region.add(*part);
        }
        let zones = stack.sites.iter().flat_map(|site| &site.zones).filter(|own| region.touches(own.placed.footprint));
        let zones = zones.map(|own| own.placed.zone.id()).collect();
        let dirt = Dirt { ground: region.clone(), objects: region, zones, shapes: Default::default() };

        // Each image gets these shapes alone, as its lifted ground. The others are laid on that again afterwards.
        let (mut set, _) =
            Laying { stack: &stack, dirt: &dirt, counts, before: None, files: None, is_lifting: false }.canvases()?;
        for canvas in &mut set.canvases {
            canvas.under_shapes = UnderShapes::Lifted;
            canvas.is_remade = true;
        }
        set.plan(planner)?;
        require_known(&stack.sites)?;

        let mut gone = self.0.clone();
        let cleared = Clearing { stack: &stack, counts }.survey(level, &dirt.objects);
        gone.extend(
            cleared
                .iter()
                .filter(|(object, _, is_in_the_way)| *is_in_the_way && is_named_cleared(object.type_name()))
                .map(|(object, ..)| object.id()),
        );
        for &target in &self.0 {
            let (shape, _) = existing_shape(level, target)?;
            let members = level.map.relations().generated.get(&shape.uid);
            planner.draft.change(members.map(|id| (id, of_properties(vec![single(GENERATED_BY, None::<&str>)]))))?;
        }
        planner.draft.remove(&gone)?;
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
