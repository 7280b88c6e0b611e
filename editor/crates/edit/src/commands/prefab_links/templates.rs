//! Reading linked prefabs, each once, with the prefabs that are nested in them.

use std::sync::{Arc, Mutex, MutexGuard};
use std::thread::{self, ThreadId};

use engine_base::lfs;
use engine_base::sync::lock;
use engine_level::Level;
use engine_level::prefabs::{PrefabFile, Prefabs, written_path};
use engine_level::prelude::*;
use engine_map::project::Project;
use engine_map::syntax::relation::{PARENT, UID};
use engine_map::{EditError, Locator, Map, Name, Object, ObjectId, Uid};
use foldhash::{HashMap, HashSet};

use super::instance::Instance;
use super::template::{Template, is_own_instance, root_key};
use super::update::{Host, Update, write_updates};
use crate::commands::map_edit::edit_map;
use crate::commands::map_edit::edit_map_in_project;
use crate::commands::relations::placing::same_zone;
use crate::commands::relations::references::{of_properties, single};

/// Why a prefab cannot be used as a linked one.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum TemplateError {
    #[error("there is no prefab `{0}`: {file} is missing", file = written_path(.0.as_str()))]
    Missing(Name),
    #[error("{} cannot be read: {cause}", written_path(name.as_str()))]
    Unreadable { name: Name, cause: String },
    #[error("{} is damaged on line {line}: {fault}", written_path(name.as_str()))]
    Damaged { name: Name, line: usize, fault: String },
    /// It may be a prefab of release 0.1.0, which holds only loose objects.
    #[error("{} is not a linked prefab: it has no group with the id @prefab", written_path(.0.as_str()))]
    NotLinked(Name),
    #[error("the prefab `{0}` would hold itself")]
    Cycle(Name),
}

impl From<TemplateError> for EditError {
    fn from(error: TemplateError) -> Self {
        Self::new(error)
    }
}

/// The templates of one state of a project.
pub struct Templates {
    prefabs: Prefabs,
    pub project: Arc<Project>,
    cache: Mutex<Cache>,
}

#[derive(Default)]
struct Cache {
    read: HashMap<Name, Result<Arc<Template>, TemplateError>>,
    /// A thread that asks for a prefab which it is still reading has found a cycle.
    being_read: HashSet<(ThreadId, Name)>,
}

impl Templates {
    pub fn new(prefabs: Prefabs, project: Arc<Project>) -> Self {
        Self { prefabs, project, cache: Mutex::default() }
    }

    pub fn of(level: &Level) -> Self {
        Self::new(level.prefabs.clone(), level.project.clone())
    }

    /// Whether these are the templates of a level as it is.
    pub fn are_of(&self, level: &Level) -> bool {
        self.prefabs.is_same(&level.prefabs) && Arc::ptr_eq(&self.project, &level.project)
    }

    pub fn get(&self, name: &Name) -> Result<Arc<Template>, TemplateError> {
        if let Some(known) = self.cache().read.get(name) {
            return known.clone();
        }
        let reading = (thread::current().id(), name.clone());
        if !self.cache().being_read.insert(reading.clone()) {
            return Err(TemplateError::Cycle(name.clone()));
        }
        let template = self.read(name).map(Arc::new);
        let mut cache = self.cache();
        cache.being_read.remove(&reading);
        cache.read.insert(name.clone(), template.clone());
        template
    }

    fn cache(&self) -> MutexGuard<'_, Cache> {
        lock(&self.cache)
    }

    /// The template of the prefab that an instance names.
    pub fn of_instance(&self, instance: &Object<'_>) -> Result<Arc<Template>, EditError> {
        let name = instance
            .prefab()
            .ok_or_else(|| EditError::new(format!("this {} is not an instance of a prefab", instance.type_name())))?;
        Ok(self.get(name)?)
    }

    fn read(&self, name: &Name) -> Result<Template, TemplateError> {
        let unreadable =
            |cause: &dyn ToString| TemplateError::Unreadable { name: name.clone(), cause: cause.to_string() };
        let (name, bytes) = match self.prefabs.get(name) {
            None => return Err(TemplateError::Missing(name.clone())),
            Some((_, PrefabFile::Unreadable(cause))) => return Err(unreadable(cause)),
            Some((_, PrefabFile::Bytes(bytes))) if lfs::is_pointer(bytes) => return Err(unreadable(&lfs::NOT_FETCHED)),
            Some((name, PrefabFile::Bytes(bytes))) => (name, bytes),
        };
        let mut map = Map::read(bytes.to_vec()).map_err(|cause| unreadable(&cause))?;
        let root = map.holder(&root_key()).ok_or_else(|| TemplateError::NotLinked(name.clone()))?.id();
        if let Some((span, fault)) = map.damage().next() {
            let line = Locator::new(&map).place(&span).map_or(0, |place| place.line);
            return Err(TemplateError::Damaged { name: name.clone(), line, fault: fault.message(map.text_at(&span)) });
        }
        adopt_strays(&mut map, root).map_err(|cause| unreadable(&cause))?;
        self.update_nested(&mut map, name)?;
        Template::of(name.clone(), map, root, &self.project).ok_or_else(|| unreadable(&"its groups hold each other"))
    }

    /// Brings the instances in a prefab's file up to date. One whose own prefab cannot be read stays as it is.
    fn update_nested(&self, map: &mut Map, name: &Name) -> Result<(), TemplateError> {
        let instances = &map.relations().instances;
        let mut roots = map.objects(instances.keys().flat_map(|inner| instances.get(inner)));
        let mut with_templates = Vec::new();
        roots.retain(|root| root.uid() != Some(&root_key()));
        for root in roots {
            match root.prefab().map(|inner| self.get(inner)) {
                Some(Err(cycle @ TemplateError::Cycle(_))) => return Err(cycle),
                Some(Ok(template)) if is_own_instance(&root) => with_templates.push((root, template)),
                Some(_) | None => {}
            }
        }
        let update = |(root, template): &(Object<'_>, Arc<Template>)| {
            Update::plan(&Instance::of(map, root.id())?, template, &self.project, Host::Prefab)
        };
        let updates: Vec<_> = with_templates.iter().filter_map(update).collect();
        if updates.is_empty() {
            return Ok(());
        }
        edit_map_in_project(map, &self.project, |draft| write_updates(draft, updates, &self.project, &same_zone))
            .map_err(|cause| TemplateError::Unreadable { name: name.clone(), cause: cause.to_string() })
    }
}

/// Gives each object that was typed into a prefab's file what it lacks: an id of its own, and a parent.
fn adopt_strays(map: &mut Map, root: ObjectId) -> Result<(), EditError> {
    let mut taken = HashSet::default();
    let mut changes = Vec::new();
    for object in map.zones().iter().flat_map(|zone| zone.objects()).filter(|object| !object.is_terrain()) {
        let mut properties = Vec::new();
        let mut key = object.uid().cloned().unwrap_or_else(|| {
            Uid::derived(&[object.type_name().folded(), &format!("{:?}", object.transform().pos.to_array())])
        });
        while !taken.insert(key.clone()) {
            key = key.joined(&key);
        }
        if object.uid() != Some(&key) {
            properties.push(single(UID, Some(key)));
        }
        if object.id() != root && map.parent_of(&object).is_none() {
            properties.push(single(PARENT, Some(root_key())));
        }
        if !properties.is_empty() {
            changes.push((object.id(), of_properties(properties)));
        }
    }
    if changes.is_empty() { Ok(()) } else { edit_map(map, |draft| draft.change(changes)) }
}
