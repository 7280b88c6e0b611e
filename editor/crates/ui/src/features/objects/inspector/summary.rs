//! What the selected objects have in common.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use editor_edit::commands::{OBJECTS_A_TASK, Revision};
use editor_session::document::{Document, Selection};
use engine_assets::LoadMode;
use engine_base::space::{Bounds, Transform};
use engine_level::Level;
use engine_level::prelude::*;
use engine_level::scene::described_properties;
use engine_map::look::{Settings, TINT, Tint};
use engine_map::project::{Project, PropertySpec, PropertyValue};
use engine_map::syntax::name::same_word;
use engine_map::syntax::number::{self, DecimalMark};
use engine_map::syntax::properties::TRANSFORM;
use engine_map::syntax::relation::NAME;
use engine_map::{Name, Object};
use engine_runtime::stock_of;
use rayon::prelude::*;

use super::entry::Vector;
use super::specs;

/// The transform's numbers as text, and `None` where the objects differ.
#[derive(Clone)]
pub struct Numbers {
    pub version: u64,
    pub vectors: [[Option<String>; 3]; 3],
    pub whole_scale: Option<String>,
}

/// The selection's types and properties. The transform is kept apart, in [`Numbers`], as a drag changes it every frame.
pub struct Summary {
    /// The last is the generation of the assets, since a model that has loaded may bring lights.
    made_from: (Selection, Revision, Arc<Project>, u64),
    /// Each type with its number of objects, the commonest first.
    pub types: Vec<(Name, usize)>,
    pub typed: Vec<TypedRow>,
    pub plain: Vec<PlainRow>,
}

/// A property that the types of some of the objects describe.
pub struct TypedRow {
    pub spec: PropertySpec,
    pub holders: Selection,
    /// The value that the holders share, or `None` where they differ.
    pub value: Option<PropertyValue>,
    /// Whether any holder has it in the map, rather than by default.
    pub is_written: bool,
    /// The first text that the type does not allow, and why.
    pub fault: Option<(String, String)>,
    /// What a stock behaviour takes it to mean.
    pub hint: Option<&'static str>,
}

/// A property that the objects' types do not describe, and which is therefore edited as text.
pub struct PlainRow {
    pub name: String,
    pub holders: Selection,
    /// Each value that the holders share, or `None` where they differ.
    pub values: Vec<Option<String>>,
}

impl Numbers {
    pub fn of(document: &Document) -> Self {
        let objects = document.selected_objects();
        let text = |number: f64| number::write(number, DecimalMark::Point);
        // The four spans are those of the position, the rotation, the scale and the scale without its sign.
        let around = |object: &Object<'_>| {
            let Transform { pos, rotate, scale } = object.transform();
            [pos, rotate, scale, scale.abs()].map(|vector| Bounds { min: vector, max: vector })
        };
        let widen = |all: [Bounds; 4], more: [Bounds; 4]| std::array::from_fn(|at| all[at].union(more[at]));
        let spans = objects.par_iter().with_min_len(OBJECTS_A_TASK).map(around).reduce(|| [Bounds::EMPTY; 4], widen);
        let least = Transform { pos: spans[0].min, rotate: spans[1].min, scale: spans[2].min };
        let cell = |vector: Vector, axis| match &objects[..] {
            [only] if is_unreadable(only, TRANSFORM[vector as usize], axis) => Some("?".to_owned()),
            _ if spans[vector as usize].min[axis] != spans[vector as usize].max[axis] => None,
            // Radians with four decimals are only good to a hundredth of a degree.
            _ if vector == Vector::Rotation => Some(text((vector.shown(&least, axis) * 100.0).round() / 100.0)),
            _ => Some(text(vector.shown(&least, axis))),
        };
        let size = spans[3].min.min_element();
        Self {
            version: document.selection_version(),
            vectors: Vector::ALL.map(|vector| std::array::from_fn(|axis| cell(vector, axis))),
            whole_scale: (size == spans[3].max.max_element()).then(|| text(size)),
        }
    }
}

impl Summary {
    pub fn is_current(&self, document: &Document) -> bool {
        let (selection, revision, project, assets) = &self.made_from;
        Arc::ptr_eq(selection, document.selection())
            && *revision == document.history().revision()
            && Arc::ptr_eq(project, &document.level().project)
            && *assets == document.level().assets.generation()
    }

    pub fn of(document: &Document) -> Self {
        let level = document.level();
        let objects = level.map.objects(document.selection().iter().copied());
        let parts: Vec<_> = objects.par_chunks(OBJECTS_A_TASK).map(|objects| Census::of(objects, level)).collect();

        let mut typed: Vec<TypedRow> = Vec::new();
        let mut plain = Vec::new();
        let mut plain_places = BTreeMap::new();
        let has_tint = !objects.is_empty() && parts.iter().all(|part| part.can_all_be_tinted);
        for (object, specs) in parts.iter().flat_map(|part| &part.with_properties) {
            for spec in specs.iter() {
                add_typed(&mut typed, spec, object);
            }
            for property in object.properties() {
                let is_described = specs.iter().any(|spec| spec.answers_to(&property.name))
                    || (has_tint && same_word(&property.name, TINT));
                if is_described
                    || super::relations::stands_for(object, &property.name)
                    || (object.is_terrain() && engine_map::ImageRole::is_stamp(&property.name))
                {
                    continue;
                }
                let place = *plain_places.entry(property.name.to_lowercase()).or_insert_with(|| {
                    let values = property.values.iter().cloned().map(Some).collect();
                    plain.push(PlainRow { name: property.name.clone(), holders: Selection::default(), values });
                    plain.len() - 1
                });
                plain[place].add_holder(object, &property.values);
            }
        }

        for row in &mut typed {
            let first = row.holders.first().and_then(|id| level.map.object(*id));
            row.hint = first.and_then(|first| specs::hint(level, &first, &row.spec));
        }
        typed.sort_by_key(|row| row.spec.name != NAME);
        if has_tint {
            let with_properties = parts.iter().flat_map(|part| &part.with_properties).map(|(object, _)| object);
            typed.extend(tint_row(with_properties, &objects, document.selection()));
        }

        let mut counts = BTreeMap::<&Name, usize>::new();
        for (name, count) in parts.iter().flat_map(|part| &part.type_counts) {
            *counts.entry(name).or_default() += count;
        }
        let mut types: Vec<_> = counts.into_iter().map(|(name, count)| (name.clone(), count)).collect();
        types.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
        Self {
            made_from: (
                document.selection().clone(),
                document.history().revision(),
                level.project.clone(),
                level.assets.generation(),
            ),
            types,
            typed,
            plain,
        }
    }
}

impl PlainRow {
    /// Counts an object in, and blanks each value in which it differs from the holders so far.
    fn add_holder(&mut self, object: &Object<'_>, values: &[String]) {
        Arc::make_mut(&mut self.holders).insert(object.id());
        self.values.resize(self.values.len().max(values.len()), None);
        for (index, shared) in self.values.iter_mut().enumerate() {
            shared.take_if(|shared| values.get(index) != Some(shared));
        }
    }
}

/// Types that describe one name differently share the first one's widget. Each still checks its own values.
fn add_typed(rows: &mut Vec<TypedRow>, spec: &PropertySpec, object: &Object<'_>) {
    let written = spec.written(object);
    let read = written.as_ref().map(|values| spec.read(values).map_err(|rule| (values.join("; "), rule.to_string())));
    let value = read.clone().and_then(Result::ok).unwrap_or(spec.default.clone());
    match rows.iter_mut().find(|row| row.spec.name == spec.name) {
        Some(row) if row.spec.kind.word() != spec.kind.word() => {}
        Some(row) => {
            Arc::make_mut(&mut row.holders).insert(object.id());
            row.value.take_if(|shared| *shared != value);
            row.is_written |= written.is_some();
            row.fault = row.fault.take().or(read.and_then(Result::err));
        }
        None => rows.push(TypedRow {
            spec: spec.clone(),
            holders: Arc::new(BTreeSet::from([object.id()])),
            value: Some(value),
            is_written: written.is_some(),
            fault: read.and_then(Result::err),
            hint: None,
        }),
    }
}

/// The row of `Tint`, which every selected object can have. It visits only those that have properties, and one other.
fn tint_row<'a>(
    with_properties: impl Iterator<Item = &'a Object<'a>>,
    all: &'a [Object<'a>],
    selection: &Selection,
) -> Option<TypedRow> {
    let spec = Tint::NONE.specs().pop()?;
    let mut rows = Vec::new();
    for object in with_properties.chain(all.iter().find(|object| !object.has_properties())) {
        add_typed(&mut rows, &spec, object);
    }
    Some(TypedRow { holders: selection.clone(), ..rows.pop()? })
}

/// What one task finds in its share of the selection.
struct Census<'a> {
    type_counts: Vec<(&'a Name, usize)>,
    /// The objects that have properties, or whose type describes some, each with those that are described.
    with_properties: Vec<(Object<'a>, Arc<[PropertySpec]>)>,
    /// Whether each has a model, and no type has a `Tint` of its own.
    can_all_be_tinted: bool,
}

impl<'a> Census<'a> {
    fn of(objects: &[Object<'a>], level: &Level) -> Self {
        let mut types = foldhash::HashMap::default();
        let mut with_properties = Vec::new();
        let mut can_all_be_tinted = true;
        for object in objects {
            let (count, described, has_behaviour) = types.entry(object.type_name()).or_insert_with(|| {
                let specs: Arc<[_]> = described_properties(level, object, LoadMode::Background).into();
                let has_own_tint = specs.iter().any(|spec| spec.answers_to(TINT));
                can_all_be_tinted &= !object.is_terrain() && !level.is_built_in(object) && !has_own_tint;
                (0, specs, level.is_for_gameplay(object) || stock_of(level, object.type_name()).is_some())
            });
            *count += 1;
            let is_related = object.relation().is_some_and(|own| own.uid.is_some() || !own.references.is_empty());
            let is_named = object.has_properties() && object.property(NAME).is_some();
            let specs: Arc<[_]> = if *has_behaviour || is_related || is_named {
                described.iter().cloned().chain(specs::of_gameplay(level, object, described)).collect()
            } else {
                described.clone()
            };
            if !specs.is_empty() || object.has_properties() {
                with_properties.push((*object, specs));
            }
        }
        let type_counts = types.into_iter().map(|(name, (count, ..))| (name, count)).collect();
        Self { type_counts, with_properties, can_all_be_tinted }
    }
}

/// Whether the file's text for one axis is no number, so that any number typed there is a change.
fn is_unreadable(object: &Object<'_>, name: &str, axis: usize) -> bool {
    object.property(name).is_some_and(|values| values.len() != 3 || number::parse(&values[axis]).is_none())
}
