//! Merges TOML tables key by key, and arrays of tables entry by entry.
//!
//! A `path` is the dotted name of a table or key, such as `types.rock.code`, and is the subject of its conflicts.

use engine_map::project::FILE_NAME;
use toml_edit::{ArrayOfTables, Item, Table, Value};

use super::comments::merge_decor;
use super::ground_keys;
use super::types::{self, FORMER_NAMES, NEXT_CODE, SOURCE};
use crate::compare::Subject;
use crate::compare::merge::conflict::Conflict;
use crate::compare::merge::resolver::ConflictResolver;
use crate::compare::merge::sides::{BASE, OURS, THEIRS};
use crate::compare::sequence::merged_order;

/// Merges their table into ours.
pub fn merge_table(resolver: &ConflictResolver<'_>, path: &str, base: &Table, ours: &mut Table, theirs: &Table) {
    *ours.decor_mut() = merge_decor([Some(base.decor()), Some(ours.decor()), Some(theirs.decor())]);
    let no_table = Table::new();
    let no_entries = ArrayOfTables::new();
    let removed = base.iter().filter(|(name, _)| !theirs.contains_key(name));
    for (name, _) in theirs.iter().chain(removed) {
        if path.is_empty() && ground_keys::LISTS.contains(&name) {
            continue;
        }
        let path = if path.is_empty() { name.to_owned() } else { format!("{path}.{name}") };
        let base_item = base.get(name);
        match (ours.get_mut(name), theirs.get(name)) {
            (Some(Item::Table(our_table)), Some(Item::Table(their_table))) => {
                let base_table = base_item.and_then(Item::as_table).unwrap_or(&no_table);
                merge_table(resolver, &path, base_table, our_table, their_table);
            }
            (Some(Item::ArrayOfTables(our_entries)), their_item @ (Some(Item::ArrayOfTables(_)) | None)) => {
                let [base_entries, their_entries] =
                    [base_item, their_item].map(|item| item.and_then(Item::as_array_of_tables).unwrap_or(&no_entries));
                let lists = [base_entries, &*our_entries, their_entries];
                *our_entries = merge_entries(resolver, &path, lists, &ListPolicy::by_name(lists));
            }
            // Former names that we changed are joined with theirs once the entry's own name is merged.
            (Some(our_item), Some(_))
                if name == FORMER_NAMES && Some(normalized(our_item)) != base_item.map(normalized) => {}
            // Two designers may keep one kit in different folders. That is only a hint for the next import, and no conflict.
            (Some(our_item), Some(_)) if name == SOURCE && Some(normalized(our_item)) != base_item.map(normalized) => {}
            (Some(our_item), Some(their_item)) if path == NEXT_CODE => {
                if their_item.as_integer() > our_item.as_integer() {
                    *our_item = their_item.clone();
                }
            }
            _ => merge_key(resolver, &path, name, base, ours, theirs),
        }
    }
}

/// Gives our table one side's item for a key, with the merged comments.
pub fn merge_key(
    resolver: &ConflictResolver<'_>,
    path: &str,
    name: &str,
    base: &Table,
    ours: &mut Table,
    theirs: &Table,
) {
    let tables = [base, ours, theirs];
    let key_decor = merge_decor(tables.map(|table| Some(table.key(name)?.leaf_decor())));
    let value_decor = merge_decor(tables.map(|table| Some(table.get(name)?.as_value()?.decor())));
    let side = choose_item(resolver, path, tables.map(|table| table.get(name)));
    let Some((key, item)) = tables[side].get_key_value(name) else {
        ours.remove(name);
        return;
    };
    let key = key.clone().with_leaf_decor(key_decor);
    let mut item = item.clone();
    if let Some(value) = item.as_value_mut() {
        *value.decor_mut() = value_decor;
    }
    if side == THEIRS {
        forget_positions(&mut item);
    }
    ours.insert_formatted(&key, item);
}

/// The side to take an item from whole.
fn choose_item(resolver: &ConflictResolver<'_>, path: &str, items: [Option<&Item>; 3]) -> usize {
    let subject = Subject::Setting(path.to_owned());
    let values = items.map(|item| item.map(normalized));
    // A comment in a table is work too, which removing the table would lose.
    let is_added_or_removed = items.iter().any(Option::is_none);
    let commented_text = |side: usize| {
        let text = items[side]?.as_table()?.to_string();
        (is_added_or_removed && text.contains('#')).then_some(text)
    };
    let compared = [BASE, OURS, THEIRS].map(|side| (&values[side], commented_text(side)));
    if let Some(side) = resolver.choose_trivially(&subject, &compared) {
        return side;
    }
    let descriptions = [OURS, THEIRS].map(|side| match &values[side] {
        Some(value) => format!("made it {value}"),
        None => "removed it".to_owned(),
    });
    resolver.report(Conflict::new(subject, format!("{path} in {FILE_NAME}"), descriptions))
}

/// An item as text that is the same however the item is spelt.
fn normalized(item: &Item) -> String {
    let list = |entries: Vec<String>| format!("[{}]", entries.join(", "));
    match item {
        Item::Value(Value::String(text)) => format!("'{}'", text.value()),
        Item::Value(Value::Integer(number)) => number.value().to_string(),
        Item::Value(Value::Float(number)) => number.value().to_string(),
        Item::Value(Value::Array(values)) => {
            list(values.iter().map(|value| normalized(&Item::Value(value.clone()))).collect())
        }
        Item::ArrayOfTables(tables) => {
            list(tables.iter().map(|table| normalized(&Item::Table(table.clone()))).collect())
        }
        _ => match item.as_table_like() {
            Some(table) => list(table.iter().map(|(key, item)| format!("{key} = {}", normalized(item))).collect()),
            None => item.clone().into_value().map(|value| value.decorated("", "").to_string()).unwrap_or_default(),
        },
    }
}

/// Clears the positions that their tables have in their own file, which mean nothing in ours.
pub fn forget_positions(item: &mut Item) {
    let tables = match item {
        Item::Table(table) => vec![table],
        Item::ArrayOfTables(tables) => tables.iter_mut().collect(),
        Item::None | Item::Value(_) => Vec::new(),
    };
    for table in tables {
        table.set_position(None);
        for (_, item) in table.iter_mut() {
            forget_positions(item);
        }
    }
}

/// How the entries of a list are told apart and merged.
pub struct ListPolicy<'a> {
    /// What each entry of each version is known by.
    pub ids: [Vec<String>; 3],
    /// Whether an entry that both sides have is merged by key, given its id and whether the base has it too.
    pub merges_keys: &'a dyn Fn(&str, bool) -> bool,
    /// Whether an entry that they moved goes where they put it, given whether we moved it too.
    pub takes_their_move: &'a dyn Fn(bool) -> bool,
}

impl ListPolicy<'_> {
    /// Entries are known by their names in the base, and keep our order.
    pub fn by_name(lists: [&ArrayOfTables; 3]) -> Self {
        let ids = lists.map(|list| entry_ids(list, |entry| types::name_in_base(entry, lists[BASE])));
        Self { ids, merges_keys: &|_, _| true, takes_their_move: &|_| false }
    }
}

/// Merges the base's array of tables, ours and theirs.
pub fn merge_entries(
    resolver: &ConflictResolver<'_>,
    path: &str,
    lists: [&ArrayOfTables; 3],
    policy: &ListPolicy<'_>,
) -> ArrayOfTables {
    let ids = policy.ids.each_ref().map(|ids| ids.iter().map(String::as_str).collect::<Vec<_>>());
    let mut merged = ArrayOfTables::new();
    for id in merged_order(ids.each_ref().map(Vec::as_slice), |_, both_moved| (policy.takes_their_move)(both_moved)) {
        let entry_in = |side: usize| lists[side].get(ids[side].iter().position(|own| *own == id)?).cloned();
        let path = format!("{path}.{id}");
        match [BASE, OURS, THEIRS].map(entry_in) {
            [base, Some(ours), Some(theirs)] if (policy.merges_keys)(id, base.is_some()) => {
                let base = base.unwrap_or_default();
                let mut entry = ours.clone();
                merge_table(resolver, &path, &base, &mut entry, &theirs);
                types::join_former_names(&mut entry, &base, &ours, &theirs);
                merged.push(entry);
            }
            entries => {
                let mut items = entries.map(|entry| entry.map(Item::Table));
                if let Some(theirs) = &mut items[THEIRS] {
                    forget_positions(theirs);
                }
                let side = choose_item(resolver, &path, items.each_ref().map(Option::as_ref));
                if let Some(Item::Table(entry)) = items[side].take() {
                    merged.push(entry);
                }
            }
        }
    }
    merged
}

/// What each entry of a list is known by: its name if no earlier one has that, or else its index, such as `#2`.
pub fn entry_ids(list: &ArrayOfTables, name_of: impl Fn(&Table) -> Option<String>) -> Vec<String> {
    let mut ids = Vec::new();
    for (index, entry) in list.iter().enumerate() {
        match name_of(entry) {
            Some(name) if !ids.contains(&name) => ids.push(name),
            _ => ids.push(format!("#{}", index + 1)),
        }
    }
    ids
}
