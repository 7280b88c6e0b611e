//! Merges `project.toml` by type and key, keeping its comments.

use editor_edit::commands::{project_bytes, retyped};
use engine_base::encoding::Codec;
use engine_base::lines;
use engine_map::project::FILE_NAME;
use engine_map::syntax::name::same_word;
use engine_map::syntax::splice;
use toml_edit::{Array, ArrayOfTables, Decor, DocumentMut, Item, RawString, Table, Value};

use super::judge::{BASE, Conflict, Judge, OURS, THEIRS};
use crate::compare::Subject;
use crate::compare::sequence::merged_order;

const TYPES: &str = "types";
const GROUND_TEXTURES: &str = "ground_textures";
const NAME: &str = "name";
const FORMER_NAMES: &str = "former_names";
const CODE: &str = "code";
const NEXT_CODE: &str = "next_code";

pub fn merge(judge: &Judge<'_>, files: [&[u8]; 3]) -> Vec<u8> {
    let whole = Subject::Setting(String::new());
    if let Some(side) = judge.uncontested(&whole, &files) {
        return files[side].to_vec();
    }
    let texts = files.map(|bytes| Codec::decode(bytes.to_vec(), None));
    let parsed = texts.each_ref().map(|(_, text)| lines::with_breaks(text, "\n").parse::<DocumentMut>().ok());
    let [Some(base), Some(mut ours), Some(mut theirs)] = parsed else {
        let title = format!("all of {FILE_NAME}, since one version is not valid TOML");
        return files[judge.report(Conflict::new(whole, title, ["changed it".into(), "changed it".into()]))].to_vec();
    };
    part_codes(judge, &base, &ours, &mut theirs);
    let trailing = [&base, &ours, &theirs].map(|it| it.trailing().as_str().unwrap_or_default());
    ours.set_trailing(comment(trailing));
    let known = [shared_codes(&ours), shared_codes(&theirs)].concat();
    merge_table(judge, "", &base, &mut ours, &theirs);
    if let Some(code) = shared_codes(&ours).into_iter().find(|code| !known.contains(code)) {
        let title = format!("all of {FILE_NAME}, since two types would have the code {code}");
        return files
            [judge.report(Conflict::new(whole, title, ["gave it to one".into(), "gave it to another".into()]))]
        .to_vec();
    }
    let (codec, old) = &texts[OURS];
    let mut text = splice::apply(old, retyped(old, &ours.to_string(), |_| None));
    let breaks = texts.each_ref().map(|(_, text)| lines::break_near(text, 0));
    if let Some(line_break) = breaks[THEIRS].filter(|_| judge.spelling(&whole, breaks) == THEIRS) {
        text = lines::with_breaks(&text, line_break);
    }
    project_bytes(codec, text)
}

fn name_of(entry: &Table) -> Option<String> {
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

fn shared_codes(project: &Table) -> Vec<i64> {
    let mut seen = std::collections::HashSet::new();
    types_of(project).filter_map(code_of).filter(|code| !seen.insert(*code)).collect()
}

/// Gives a new type of theirs another code, where we have given its own to another type.
fn part_codes(judge: &Judge<'_>, base: &Table, ours: &Table, theirs: &mut Table) {
    let entries = |table: &Table| -> Vec<_> { types_of(table).map(|it| (name_of(it), code_of(it))).collect() };
    let [old, own, other] = [base, ours, theirs].map(entries);
    let reserved =
        [ours, theirs].map(|table| table.get(NEXT_CODE).and_then(Item::as_integer).map(|next| next.saturating_sub(1)));
    let mut highest = own.iter().chain(&other).map(|(_, code)| *code).chain(reserved).flatten().max().unwrap_or(1);
    for entry in theirs.get_mut(TYPES).and_then(Item::as_array_of_tables_mut).into_iter().flat_map(|it| it.iter_mut()) {
        let (name, Some(code)) = (name_of(entry), code_of(entry)) else { continue };
        let is_new = old.iter().all(|it| it.0 != name && it.1 != Some(code)) && own.iter().all(|it| it.0 != name);
        let is_taken = own.iter().any(|it| it.1 == Some(code));
        if let Some(value) = entry.get_mut(CODE).and_then(Item::as_value_mut).filter(|_| is_new && is_taken) {
            highest = highest.saturating_add(1);
            let decor = std::mem::replace(value, highest.into()).decor().clone();
            *value.decor_mut() = decor;
            let name = name.unwrap_or_default();
            judge.note(format!("both sides gave a new type the code {code}, so their `{name}` now has {highest}"));
        }
    }
}

/// An item without its spelling.
fn meaning(item: &Item) -> String {
    let of_value = |value: &Value| meaning(&Item::Value(value.clone()));
    let list = |entries: Vec<String>| format!("[{}]", entries.join(", "));
    match item {
        Item::Value(Value::String(text)) => format!("'{}'", text.value()),
        Item::Value(Value::Integer(number)) => number.value().to_string(),
        Item::Value(Value::Float(number)) => number.value().to_string(),
        Item::Value(Value::Array(values)) => list(values.iter().map(of_value).collect()),
        Item::ArrayOfTables(tables) => list(tables.iter().map(|it| meaning(&Item::Table(it.clone()))).collect()),
        _ => match item.as_table_like() {
            Some(table) => list(table.iter().map(|(key, item)| format!("{key} = {}", meaning(item))).collect()),
            None => item.clone().into_value().map(|value| value.decorated("", "").to_string()).unwrap_or_default(),
        },
    }
}

fn side(judge: &Judge<'_>, path: &str, items: [Option<&Item>; 3]) -> usize {
    let (subject, meanings) = (Subject::Setting(path.to_owned()), items.map(|item| item.map(meaning)));
    // A comment in a table is work too, which removing the table would lose.
    let body = |side: usize| items[side]?.as_table().map(Table::to_string).filter(|text| text.contains('#'));
    let values =
        [BASE, OURS, THEIRS].map(|side| (&meanings[side], body(side).filter(|_| items.iter().any(Option::is_none))));
    judge.uncontested(&subject, &values).unwrap_or_else(|| {
        let deeds = [OURS, THEIRS]
            .map(|side| meanings[side].as_ref().map_or("removed it".to_owned(), |it| format!("made it {it}")));
        judge.report(Conflict::new(subject, format!("{path} in {FILE_NAME}"), deeds))
    })
}

/// Where both changed it, it has our lines and then their new ones.
fn comment([base, ours, theirs]: [&str; 3]) -> String {
    let is_new =
        |line: &&str| !line.trim().is_empty() && base.lines().chain(ours.lines()).all(|it| it.trim() != line.trim());
    match ours == base {
        true => theirs.to_owned(),
        false => theirs.split_inclusive('\n').filter(is_new).fold(ours.to_owned(), |all, line| all + line),
    }
}

fn merged_decor(all: [Option<&Decor>; 3]) -> Decor {
    let mut decor = Decor::default();
    let merged = |part: fn(&Decor) -> Option<&RawString>| {
        let texts = all.map(|decor| part(decor?)?.as_str());
        texts[OURS]
            .or(texts[THEIRS])
            .map(|usual| comment([texts[BASE].unwrap_or(""), usual, texts[THEIRS].unwrap_or(usual)]))
    };
    merged(Decor::prefix).into_iter().for_each(|text| decor.set_prefix(text));
    merged(Decor::suffix).into_iter().for_each(|text| decor.set_suffix(text));
    decor
}

fn merge_table(judge: &Judge<'_>, path: &str, base: &Table, ours: &mut Table, theirs: &Table) {
    *ours.decor_mut() = merged_decor([Some(base.decor()), Some(ours.decor()), Some(theirs.decor())]);
    let removed = base.iter().map(|(name, _)| name).filter(|name| !theirs.contains_key(name));
    for name in theirs.iter().map(|(name, _)| name).chain(removed) {
        let (path, was, other) = (
            if path.is_empty() { name.to_owned() } else { format!("{path}.{name}") },
            base.get(name),
            theirs.get(name),
        );
        let (no_table, no_tables) = (Table::new(), ArrayOfTables::new());
        match (ours.get_mut(name), other) {
            (Some(Item::Table(own)), Some(Item::Table(other))) => {
                merge_table(judge, &path, was.and_then(Item::as_table).unwrap_or(&no_table), own, other)
            }
            (Some(Item::ArrayOfTables(own)), Some(Item::ArrayOfTables(_)) | None) => {
                let [was, other] = [was, other].map(|it| it.and_then(Item::as_array_of_tables).unwrap_or(&no_tables));
                *own = merge_entries(judge, &path, [was, own, other]);
            }
            // Where both sides changed these, they are joined once the entry's own name is settled.
            (Some(own), Some(_)) if name == FORMER_NAMES && Some(meaning(own)) != was.map(meaning) => {}
            (Some(own), Some(other)) if path == NEXT_CODE => {
                if other.as_integer() > own.as_integer() {
                    *own = other.clone();
                }
            }
            _ => merge_key(judge, (&path, name), base, ours, theirs),
        }
    }
}

fn merge_key(judge: &Judge<'_>, (path, name): (&str, &str), base: &Table, ours: &mut Table, theirs: &Table) {
    let tables = [base, ours, theirs];
    let above = merged_decor(tables.map(|table| Some(table.key(name)?.leaf_decor())));
    let beside = merged_decor(tables.map(|table| Some(table.get(name)?.as_value()?.decor())));
    let side = side(judge, path, tables.map(|table| table.get(name)));
    let Some((key, mut item)) = tables[side].get_key_value(name).map(|(key, item)| (key.clone(), item.clone())) else {
        return drop(ours.remove(name));
    };
    item.as_value_mut().into_iter().for_each(|value| *value.decor_mut() = beside.clone());
    if side == THEIRS {
        forget_positions(&mut item);
    }
    ours.insert_formatted(&key.with_leaf_decor(above), item);
}

/// Their tables are numbered by their places in their own file.
fn forget_positions(item: &mut Item) {
    let tables = match item {
        Item::Table(table) => vec![table],
        Item::ArrayOfTables(tables) => tables.iter_mut().collect(),
        _ => Vec::new(),
    };
    for table in tables {
        table.set_position(None);
        table.iter_mut().for_each(|(_, item)| forget_positions(item));
    }
}

/// Adds to a merged entry's former names each name that a side has newly used for it, a name that lost a conflict too.
fn join_former_names(merged: &mut Table, base: &Table, sides: [&Table; 2]) {
    let names_of = |entry: &Table| -> Vec<String> {
        former_names_of(entry).chain(entry.get(NAME).and_then(Item::as_str)).map(str::to_owned).collect()
    };
    let is_among = |names: &[String], name: &str| names.iter().any(|other| same_word(other, name));
    let (old, known) = (names_of(base), names_of(merged));
    let mut missing = Vec::new();
    for name in sides.into_iter().flat_map(names_of) {
        if !is_among(&old, &name) && !is_among(&known, &name) && !is_among(&missing, &name) {
            missing.push(name);
        }
    }
    if !missing.is_empty()
        && let Some(names) = merged.entry(FORMER_NAMES).or_insert(toml_edit::value(Array::new())).as_array_mut()
    {
        names.extend(missing);
    }
}

/// An entry is known by its name, or else by a former name or by its code, which a new name does not change.
fn merge_entries(judge: &Judge<'_>, path: &str, lists: [&ArrayOfTables; 3]) -> ArrayOfTables {
    // Paint knows a ground texture only by its place, so no entry may move to make room for another.
    let is_by_place = path == GROUND_TEXTURES;
    let names = lists.map(|list| {
        let mut names = Vec::<String>::new();
        for (index, entry) in list.iter().enumerate() {
            let keeps_name = lists[BASE].iter().any(|old| name_of(old) == name_of(entry));
            let was_called =
                |new: &Table, old: &Table| former_names_of(new).any(|it| Some(it.to_lowercase()) == name_of(old));
            let is_same = |old: &&Table| {
                was_called(entry, old)
                    || was_called(old, entry)
                    || (code_of(old).is_some() && code_of(old) == code_of(entry))
            };
            let renamed = lists[BASE].iter().filter(|_| !keeps_name).find(is_same);
            let name = name_of(renamed.unwrap_or(entry)).filter(|name| !names.contains(name) && !is_by_place);
            names.push(name.unwrap_or(format!("#{}", index + 1)));
        }
        names
    });
    let keys = names.each_ref().map(|names| names.iter().map(String::as_str).collect::<Vec<_>>());
    let mut merged = ArrayOfTables::new();
    for name in merged_order(keys.each_ref().map(Vec::as_slice), |_, _| false) {
        let entries =
            [BASE, OURS, THEIRS].map(|side| lists[side].get(keys[side].iter().position(|it| *it == name)?).cloned());
        let path = format!("{path}.{name}");
        merged.extend(match entries {
            [base, Some(ours), Some(theirs)] if !is_by_place => {
                let (base, mut merged) = (base.unwrap_or_default(), ours.clone());
                merge_table(judge, &path, &base, &mut merged, &theirs);
                join_former_names(&mut merged, &base, [&ours, &theirs]);
                Some(merged)
            }
            entries => {
                let mut items = entries.map(|entry| entry.map(Item::Table));
                items[THEIRS].iter_mut().for_each(forget_positions);
                let side = side(judge, &path, items.each_ref().map(Option::as_ref));
                items[side].take().and_then(|item| item.into_table().ok())
            }
        });
    }
    merged
}
