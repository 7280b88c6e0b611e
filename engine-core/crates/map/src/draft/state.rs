//! What a draft holds.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use easy_ext::ext;

use super::warning::DraftWarning;
use crate::ids::ZoneId;
use crate::map::Map;
use crate::project::Project;
use crate::syntax::content::Declaration;
use crate::syntax::relation::has_built_in_name;
use crate::syntax::type_name::Name;

/// Edits in the making, which [`Draft::finish`] turns into a [`Patch`](crate::Patch). The map that it came from is
/// never touched. After an error, drop it, since it may hold a part of the edit.
///
/// One call for many objects is far quicker than a call for each.
pub struct Draft<'a> {
    /// The map before any of the edits.
    pub(super) base: &'a Map,
    /// The map with the edits so far. Its locations are the intended ones, with the models that they had when the list
    /// of zones last changed.
    pub(super) map: Map,
    /// Gives types their models and their former names, if the draft is a level's.
    pub(super) project: Option<&'a Project>,
    /// Models for types that are new to a location.
    pub(super) offered_models: BTreeMap<Name, Declaration>,
    /// The models that moved objects had where they came from, by the zone that they are in now.
    pub(super) carried_models: BTreeMap<(ZoneId, Name), Declaration>,
    /// Types to declare wherever they lack it, even if that mistake was there before.
    pub(super) required_types: BTreeSet<Name>,
    pub(super) membership: Membership,
    /// Whether text was typed in or merged. It must then be taken as it is, so finishing repairs nothing.
    pub(super) is_verbatim: bool,
    pub(super) declares_in_order_of_use: bool,
    pub(super) warnings: Vec<DraftWarning>,
}

impl Map {
    /// Starts a set of changes. The map stays as it is until their patch is applied.
    pub fn draft(&self) -> Draft<'_> {
        Draft {
            base: self,
            map: self.clone(),
            project: None,
            offered_models: BTreeMap::new(),
            carried_models: BTreeMap::new(),
            required_types: BTreeSet::new(),
            membership: Membership::default(),
            is_verbatim: false,
            declares_in_order_of_use: false,
            warnings: Vec::new(),
        }
    }
}

impl Draft<'_> {
    /// Names the model to declare if its type turns out to be new to a location.
    pub fn offer_model(&mut self, declaration: Declaration) {
        // The palette has a built-in type as a declaration with no path.
        if !(declaration.path.is_empty() && has_built_in_name(&declaration.name)) {
            self.offered_models.insert(declaration.name.clone(), declaration);
        }
    }

    pub(super) fn warn_once(&mut self, warning: DraftWarning) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }
}

/// Setting a draft up, and looking at it before it is finished.
#[ext(DraftExt)]
pub impl<'a> Draft<'a> {
    /// Has it take models and former names from a project.
    fn in_project(self, project: &'a Project) -> Self {
        Self { project: Some(project), ..self }
    }

    /// The map with the edits so far.
    fn map(&self) -> &Map {
        &self.map
    }

    /// Whether text was typed in or merged, and so must be taken as it is.
    fn is_verbatim(&self) -> bool {
        self.is_verbatim
    }

    /// Takes a state of the map that only differs in some objects' values as the edits so far.
    fn resume(&mut self, map: &Map) {
        self.map = map.clone();
    }
}

/// How the zones of each location are meant to differ from those in the base map.
#[derive(Default)]
pub(super) struct Membership {
    /// For a zone that is new or has moved: a zone of the base map whose location it is in, or `None` for a new one.
    pub joined: HashMap<ZoneId, Option<ZoneId>>,
    pub has_lost_zones: bool,
}

impl Membership {
    /// Puts a zone in the location that `beside` is meant to be in, or else in a new one.
    pub fn join(&mut self, zone: ZoneId, beside: Option<ZoneId>) {
        let home = beside.and_then(|beside| self.home_of(beside));
        self.joined.insert(zone, home);
    }

    /// A zone of the base map whose location this zone is meant to be in, or `None` for a new location.
    pub fn home_of(&self, zone: ZoneId) -> Option<ZoneId> {
        match self.joined.get(&zone) {
            Some(home) => *home,
            None => Some(zone),
        }
    }

    pub fn is_unchanged(&self) -> bool {
        self.joined.is_empty() && !self.has_lost_zones
    }
}
