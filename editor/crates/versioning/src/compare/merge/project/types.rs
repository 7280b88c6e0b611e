//! The names and codes of the `[[types]]` in a merge of `project.toml`.

use std::collections::HashSet;

use engine_map::syntax::name::same_word;
use toml_edit::{Array, ArrayOfTables, Item, Table, Value};

use crate::compare::merge::conflict::MergeNote;
use crate::compare::merge::resolver::ConflictResolver;

pub const FORMER_NAMES: &str = "former_names";
pub const NEXT_CODE: &str = "next_code";
pub const SOURCE: &str = "source";
const TYPES: &str = "types";
pub const NAME: &str = "name";
const CODE: &str = "code";

/// An entry's name in lower case.
pub fn name_of(entry: &Table) -> Option<String> {
    entry.get(NAME)?.as_str().map(str::to_lowercase)
}

fn former_names_of(entry: &Table) -> impl Iterator<Item = &str> {
    entry.get(FORMER_NAMES).and_then(Item::as_array).into_iter().flatten().filter_map(Value::as_str)
}

fn code_of(entry: &Table) -> Option<i64> {
    entry.get(CODE)?.as_integer()
}

fn types_of(project: &Table) -> impl Iterator<Item = &Table> {
    project.get(TYPES).and_then(Item::as_array_of_tables).into_iter().flatten()
}

/// The codes that more than one type has.
pub fn repeated_codes(project: &Table) -> Vec<i64> {
    let mut seen = HashSet::new();
    types_of(project).filter_map(code_of).filter(|code| !seen.insert(*code)).collect()
}

/// The highest code that a project has given out, which may be that of a type that it has removed since.
fn highest_code(project: &Table) -> Option<i64> {
    let last_given = project.get(NEXT_CODE).and_then(Item::as_integer).map(|next| next.saturating_sub(1));
    types_of(project).filter_map(code_of).chain(last_given).max()
}

/// Gives each new type of theirs another code, where we have given its own to another type.
pub fn give_free_codes(resolver: &ConflictResolver<'_>, base: &Table, ours: &Table, theirs: &mut Table) {
    let mut highest = highest_code(ours).max(highest_code(theirs)).unwrap_or(1);
    let [base_names, our_names] = [base, ours].map(|project| types_of(project).map(name_of).collect::<Vec<_>>());
    let [base_codes, our_codes] = [base, ours].map(|project| types_of(project).filter_map(code_of).collect::<Vec<_>>());
    let Some(their_types) = theirs.get_mut(TYPES).and_then(Item::as_array_of_tables_mut) else { return };
    for entry in their_types.iter_mut() {
        let Some(code) = code_of(entry) else { continue };
        let name = name_of(entry);
        let is_new = !base_names.contains(&name) && !base_codes.contains(&code) && !our_names.contains(&name);
        if is_new
            && our_codes.contains(&code)
            && let Some(value) = entry.get_mut(CODE).and_then(Item::as_value_mut)
        {
            highest = highest.saturating_add(1);
            let decor = value.decor().clone();
            *value = highest.into();
            *value.decor_mut() = decor;
            resolver.note(MergeNote::TypeCodeChanged { name: name.unwrap_or_default(), old: code, new: highest });
        }
    }
}

/// The name that an entry has in the base's list, or else its own. A renamed entry is known by a former name, or by its
/// code, which a new name does not change.
pub fn name_in_base(entry: &Table, base: &ArrayOfTables) -> Option<String> {
    let name = name_of(entry);
    if base.iter().any(|old| name_of(old) == name) {
        return name;
    }
    let was_called =
        |new: &Table, old: &Table| former_names_of(new).any(|former| Some(former.to_lowercase()) == name_of(old));
    let is_same = |old: &&Table| {
        was_called(entry, old) || was_called(old, entry) || (code_of(old).is_some() && code_of(old) == code_of(entry))
    };
    name_of(base.iter().find(is_same).unwrap_or(entry))
}

/// Adds to a merged entry's former names each name that a side has newly used for it, even one that lost a conflict.
pub fn join_former_names(merged: &mut Table, base: &Table, ours: &Table, theirs: &Table) {
    let names_of = |entry: &Table| -> Vec<String> {
        former_names_of(entry).chain(entry.get(NAME).and_then(Item::as_str)).map(str::to_owned).collect()
    };
    let known = [names_of(base), names_of(merged)].concat();
    let mut missing = Vec::<String>::new();
    for name in [names_of(ours), names_of(theirs)].concat() {
        if !known.iter().chain(&missing).any(|other| same_word(other, &name)) {
            missing.push(name);
        }
    }
    if !missing.is_empty()
        && let Some(names) = merged.entry(FORMER_NAMES).or_insert(toml_edit::value(Array::new())).as_array_mut()
    {
        names.extend(missing);
    }
}
