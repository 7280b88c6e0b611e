//! Takes values out of TOML tables, and records what is wrong with them.

use engine_base::lines;
use toml::de::{DeTable, DeValue};

use crate::project::keys::Key;
use crate::project::mistake::Mistake;
use crate::project::property::colour;
use crate::syntax::name::same_word;

/// What the name of a type or a property must be.
pub const A_WORD: &str = "one plain word in quotes";

/// One table of a list of tables.
#[derive(Clone, Copy)]
pub struct Entry<'t, 'i> {
    pub table: &'t DeTable<'i>,
    /// Where it starts in the file.
    pub at: usize,
}

/// Reads the tables of one file.
pub struct TableReader<'a> {
    pub text: &'a str,
    pub mistakes: Vec<Mistake>,
}

impl TableReader<'_> {
    /// The tables listed under a key.
    pub fn entries<'t, 'i>(&mut self, table: &'t DeTable<'i>, key: &str) -> Vec<Entry<'t, 'i>> {
        let mut entries = Vec::new();
        let expected = "a list of tables, each in double brackets";
        let Some(list) = self.get(table, key, expected, DeValue::as_array) else { return entries };
        for item in list {
            let at = item.span().start;
            match item.get_ref().as_table() {
                Some(table) => entries.push(Entry { table, at }),
                None => self.report(at, format!("each of `{key}` must be a table")),
            }
        }
        entries
    }

    /// What `read` makes of a key's value. `None` if the key is absent, or is reported for not being what is
    /// `expected`.
    pub fn get<'t, 'i, T>(
        &mut self,
        table: &'t DeTable<'i>,
        key: &str,
        expected: &str,
        read: impl Fn(&'t DeValue<'i>) -> Option<T>,
    ) -> Option<T> {
        let result = read(table.get(key)?.get_ref());
        if result.is_none() {
            self.report_key(table, key, format!("`{key}` must be {expected}"));
        }
        result
    }

    /// The string under a key.
    pub fn string(&mut self, table: &DeTable<'_>, key: &str) -> Option<String> {
        self.get(table, key, "text in quotes", DeValue::as_str).map(str::to_owned)
    }

    pub fn flag(&mut self, table: &DeTable<'_>, key: &str) -> Option<bool> {
        self.get(table, key, "true or false", DeValue::as_bool)
    }

    pub fn colour(&mut self, table: &DeTable<'_>, key: &str) -> Option<[u8; 3]> {
        self.get(table, key, r##"a colour in quotes, such as "#ffcc88""##, |value| colour(&scalar_or_list(value)?))
    }

    /// The line on which an entry starts, from 1.
    pub fn line_of(&self, entry: Entry<'_, '_>) -> usize {
        lines::count_breaks(&self.text[..entry.at]) + 1
    }

    /// The `former_names` of a type or property, without repeats or the name that it has now.
    pub fn former_names(&mut self, table: &DeTable<'_>, own: &str, is_valid: fn(&str) -> bool) -> Vec<String> {
        let written = self.get(table, "former_names", "a list of plain words in quotes", |value| {
            scalar_list(value).filter(|names| names.iter().all(|name| is_valid(name)))
        });
        let mut names = Vec::<String>::new();
        for name in written.unwrap_or_default() {
            if !same_word(&name, own) && !names.iter().any(|earlier| same_word(earlier, &name)) {
                names.push(name);
            }
        }
        names
    }

    /// Reports the first of some keys that an entry lacks. `noun` says what the entry is.
    pub fn require(&mut self, entry: Entry<'_, '_>, noun: &str, keys: &[&str]) {
        if let Some(key) = keys.iter().find(|key| !entry.table.contains_key(**key)) {
            self.report(entry.at, format!("this {noun} needs `{key}`"));
        }
    }

    pub fn report_unknown_keys(&mut self, table: &DeTable<'_>, known: &[Key]) {
        for key in table.keys().filter(|key| known.iter().all(|own| own.name != key.get_ref())) {
            let known: Vec<_> = known.iter().map(|own| own.name).collect();
            let message = format!("`{}` is ignored: the keys here are {}", key.get_ref(), known.join(", "));
            self.mistakes.push(Mistake { is_unknown_key: true, ..self.mistake(key.span().start, message) });
        }
    }

    pub fn report_key(&mut self, table: &DeTable<'_>, key: &str, message: String) {
        self.report(table.get(key).map_or(0, |value| value.span().start), message);
    }

    pub fn report(&mut self, at: usize, message: String) {
        self.mistakes.push(self.mistake(at, message));
    }

    fn mistake(&self, at: usize, message: String) -> Mistake {
        let before = &self.text[..self.text.floor_char_boundary(at)];
        let column = before[lines::start(before, before.len())..].chars().count() + 1;
        Mistake { line: lines::count_breaks(before) + 1, column, message, is_unknown_key: false }
    }
}

/// The message for a former name that another type or property has as its own.
pub fn still_in_use(noun: &str, former: &str, current: &str) -> String {
    format!(
        "`{former}` is a former name of `{current}`, which maps and prefabs may still use, so no other {noun} can have \
         it. To free it, bring those up to date, and then remove it from the `former_names` of `{current}`"
    )
}

/// A string, number or boolean as text.
pub fn scalar(value: &DeValue<'_>) -> Option<String> {
    match value {
        DeValue::String(text) => Some(text.to_string()),
        DeValue::Integer(integer) => Some(i64::from_str_radix(integer.as_str(), integer.radix()).ok()?.to_string()),
        DeValue::Float(float) => Some(float.as_str().to_owned()),
        DeValue::Boolean(flag) => Some(flag.to_string()),
        _ => None,
    }
}

/// A list of scalars as text.
pub fn scalar_list(value: &DeValue<'_>) -> Option<Vec<String>> {
    value.as_array()?.iter().map(|item| scalar(item.get_ref())).collect()
}

/// A list of at least one scalar.
pub fn non_empty_list(value: &DeValue<'_>) -> Option<Vec<String>> {
    scalar_list(value).filter(|list| !list.is_empty())
}

/// A list of scalars, or one scalar that stands for a list of itself.
pub fn scalar_or_list(value: &DeValue<'_>) -> Option<Vec<String>> {
    scalar_list(value).or_else(|| Some(vec![scalar(value)?]))
}

/// A finite number, which may be in quotes.
pub fn number(value: &DeValue<'_>) -> Option<f64> {
    crate::syntax::number::parse(&scalar(value)?)
}
