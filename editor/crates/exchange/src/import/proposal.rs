//! Which type each model of a kit would become.

use std::collections::{HashMap, HashSet};

use editor_edit::palette;
use engine_base::space::{Bounds, Origin};
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::project::ObjectType;
use engine_map::{Declaration, Name};
use glam::DAffine3;

use super::kit::Kit;
use super::kit_model::KitModel;
use super::known_types::{KnownTypes, has_same_files, plain_name};
use super::naming::without_extension;

/// What decides which types a kit gives.
#[derive(Clone, Default, PartialEq)]
pub struct Choices {
    /// Whether to split some of the kit's models, by index. Any other is split if it was the last time.
    pub split: HashMap<usize, bool>,
    /// Whether a model updates the type that has its name, wherever that one came from.
    pub updates_namesakes: bool,
}

/// How a model stands to the types that the level has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    New,
    /// It is a type already, whose files differ from the kit's.
    Changed,
    Unchanged,
}

/// One type that an import would add or update.
#[derive(Clone)]
pub struct Proposal {
    /// The index of its model in the kit.
    pub model: usize,
    pub standing: Standing,
    /// The caller may change its settings, and the name of a new one. A new one has no model's path yet.
    pub object_type: ObjectType,
    /// Whether it is new, and another type has the name that it wanted.
    pub has_namesake: bool,
    /// The box around its model or its piece, before that is stood up and scaled.
    bounds: Bounds,
}

impl Proposal {
    /// The box around one of its objects as it would be placed.
    pub fn placed_bounds(&self, kit: &Kit) -> Bounds {
        let fit = self.object_type.model_settings.fit.matrix(self.bounds, kit.models[self.model].is_right_handed);
        let scale = DAffine3::from_scale(glam::DVec3::splat(self.object_type.scale.unwrap_or(1.0)));
        self.bounds.transformed(&(scale * DAffine3::from_mat4(fit.as_dmat4())))
    }
}

pub(super) fn all(level: &Level, known: &KnownTypes, kit: &Kit, choices: &Choices) -> Vec<Proposal> {
    let made_of: Vec<_> = kit.models.iter().map(|model| known.made_of(level, model)).collect();
    let with_own_model: HashSet<_> = made_of.iter().flat_map(HashMap::values).flatten().collect();
    let mut models_by_source = HashMap::<_, usize>::new();
    for model in &kit.models {
        *models_by_source.entry(without_extension(&model.source)).or_default() += 1;
    }
    let mut proposals = Vec::new();
    // The names of the proposals so far, so that no two add or update one type.
    let mut taken = HashSet::new();
    for (index, (model, earlier)) in kit.models.iter().zip(&made_of).enumerate() {
        let was_split = !earlier.is_empty() && !earlier.contains_key(&None);
        let is_split = choices.split.get(&index).copied().unwrap_or(was_split) && !model.pieces.is_empty();
        let pieces: Vec<_> = match is_split {
            true => model.pieces.iter().map(|(name, bounds)| (Some(name), *bounds)).collect(),
            false => vec![(None, model.bounds)],
        };
        let mut compared = HashMap::new();
        let mut is_same =
            |path: &str| *compared.entry(path.to_owned()).or_insert_with(|| has_same_files(level, path, model));
        for (node, bounds) in pieces {
            let wanted = node.unwrap_or(&model.name);
            let names = earlier.get(&node.map(|node| node.to_lowercase())).into_iter().flatten();
            let mut existing: Vec<_> = names.filter_map(|name| palette::editable(level, name)).collect();
            // Where models cannot be told apart by their sources, only its files say which of them a type is.
            if models_by_source[without_extension(&model.source)] > 1 && !model.is_in_project {
                existing.retain(|listed| is_same(&listed.declaration.path));
            }
            if existing.is_empty()
                && let Some(namesake) = palette::editable(level, &plain_name(wanted))
                && !with_own_model.contains(&namesake.declaration.name)
                && namesake.model_settings.fit.node.as_ref() == node
                && (choices.updates_namesakes || is_same(&namesake.declaration.path))
            {
                existing.push(namesake);
            }
            existing.retain(|listed| taken.insert(listed.declaration.name.clone()));
            if existing.is_empty() {
                let name = known.free_name(wanted, &taken);
                let has_namesake = palette::editable(level, &plain_name(wanted)).is_some();
                taken.insert(name.clone());
                proposals.push(Proposal {
                    model: index,
                    standing: Standing::New,
                    object_type: new_type(model, name, node, bounds),
                    has_namesake,
                    bounds,
                });
            }
            for object_type in existing {
                let standing =
                    if is_same(&object_type.declaration.path) { Standing::Unchanged } else { Standing::Changed };
                proposals.push(Proposal { model: index, standing, object_type, has_namesake: false, bounds });
            }
        }
    }
    proposals
}

fn new_type(model: &KitModel, name: Name, node: Option<&String>, bounds: Bounds) -> ObjectType {
    let mut new = ObjectType::new(Declaration { kind: model.kind(), name, path: String::new() });
    new.category = Some(match (node, &model.kit_name) {
        (None, _) => model.category.clone(),
        (Some(_), None) => model.name.clone(),
        (Some(_), Some(_)) => format!("{}/{}", model.category, model.name),
    });
    new.clip = model.idle_clip();
    new.model_settings.fit.node = node.cloned();
    // The pieces of an OBJ, or of a pack whose transforms were applied, all have the origin of the whole.
    let gap = glam::DVec3::ZERO.clamp(bounds.min, bounds.max).with_y(0.0).length();
    if node.is_some() && gap > bounds.min.distance(bounds.max) / 10.0 {
        new.model_settings.fit.origin = Origin::BottomCentre;
    }
    new
}
