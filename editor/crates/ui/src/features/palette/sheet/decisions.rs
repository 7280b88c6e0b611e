//! What the designer has decided in the sheet. It is kept apart from the proposals, which can then be made afresh.

use std::collections::HashMap;

use editor_exchange::import::{Choices, Proposal, Standing};
use engine_base::space::{Facing, Origin, UpAxis};
use engine_map::Name;
use engine_map::project::Collision;

use crate::features::palette::fit_fields::split_tags;

/// What has been set for one model or piece. The rest stays as it is proposed.
#[derive(Clone, Default)]
pub struct Settings {
    pub is_left_out: bool,
    pub name: Option<String>,
    pub category: Option<String>,
    pub tags: Option<String>,
    pub scale: Option<f64>,
    pub up: Option<UpAxis>,
    pub facing: Option<Facing>,
    pub origin: Option<Origin>,
    pub collision: Option<Collision>,
}

/// A model's index in the kit, and the node of it that is taken.
type Key = (usize, Option<String>);

#[derive(Default)]
pub struct Decisions {
    pub choices: Choices,
    settings: HashMap<Key, Settings>,
}

fn key(proposal: &Proposal) -> Key {
    (proposal.model, proposal.object_type.model_settings.fit.node.clone())
}

impl Decisions {
    /// A piece starts with what was set for its whole pack, apart from the name.
    pub fn settings_of(&self, proposal: &Proposal) -> Settings {
        let of_pack = || Some(Settings { name: None, ..self.settings.get(&(proposal.model, None))?.clone() });
        self.settings.get(&key(proposal)).cloned().or_else(of_pack).unwrap_or_default()
    }

    pub fn change(&mut self, proposal: &Proposal, change: impl FnOnce(&mut Settings)) {
        let mut settings = self.settings_of(proposal);
        change(&mut settings);
        self.settings.insert(key(proposal), settings);
    }

    pub fn takes(&self, proposal: &Proposal) -> bool {
        !self.settings_of(proposal).is_left_out
    }

    pub fn applied_to(&self, proposal: &Proposal) -> Proposal {
        let Settings { name, category, tags, scale, up, facing, origin, collision, .. } = self.settings_of(proposal);
        let mut decided = proposal.clone();
        let new = &mut decided.object_type;
        if let Some(name) = name.filter(|name| proposal.standing == Standing::New && !name.trim().is_empty()) {
            new.declaration.name = Name::new(name.trim());
        }
        if let Some(category) = category {
            new.category = Some(category.trim().to_owned()).filter(|category| !category.is_empty());
        }
        if let Some(tags) = tags {
            new.tags = split_tags(&tags);
        }
        new.scale = scale.or(new.scale);
        new.collision = collision.unwrap_or(new.collision);
        let fit = &mut new.model_settings.fit;
        fit.up = up.unwrap_or(fit.up);
        fit.facing = facing.unwrap_or(fit.facing);
        fit.origin = origin.unwrap_or(fit.origin);
        decided
    }
}
