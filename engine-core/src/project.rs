//! `project.toml`: marks the root, names the project's conventions and lists its MapObjects types.

use std::path::{Path, PathBuf};

use encoding_rs::Encoding;
use toml::de::{DeTable, DeValue};

use crate::map::{Declaration, MeshKind, Name};
use crate::space::RotationOrder;
use crate::syntax::encoding::{self, Codec};
use crate::syntax::lines;
use crate::syntax::reader::is_type_name;

/// The name of the file.
pub const FILE_NAME: &str = "project.toml";

/// A project's settings. With no `project.toml` they are the defaults.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Project {
    /// The `project.toml` that it was read from.
    pub file: Option<PathBuf>,
    /// The order in which `Rotate` turns an object.
    pub rotation_order: RotationOrder,
    /// The MapObjects types, in file order.
    pub types: Vec<ObjectType>,
    /// What is wrong with the file. The rest of it still counts.
    pub mistakes: Vec<Mistake>,
    #[doc(hidden)]
    pub code_page: Option<&'static Encoding>,
}

/// An entry of the palette.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ObjectType {
    /// Its name and model, as a map would declare them.
    pub declaration: Declaration,
    /// The palette's heading for it.
    pub category: Option<String>,
    /// The clip that its objects play, if not the model's first that moves.
    pub clip: Option<String>,
    /// The speed of its clips, for a model that gives none or a wrong one.
    pub ticks_per_second: Option<f32>,
}

/// Something wrong in `project.toml`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mistake {
    /// Counted from 1.
    pub line: usize,
    /// Counted from 1.
    pub column: usize,
    /// The cause.
    pub message: String,
    /// Only a key that means nothing here, which may be a slip or a game's own.
    pub is_unknown_key: bool,
}

impl Project {
    /// Reads the `project.toml` in a folder, if there is one. Trouble becomes a [`Mistake`].
    pub fn load(root: &Path) -> Self {
        let file = root.join(FILE_NAME);
        let project = match std::fs::read(&file) {
            Ok(bytes) => Self::parse(&Codec::decode(bytes, None).1),
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => return Self::default(),
            Err(error) => {
                let mistake =
                    Mistake { line: 1, column: 1, message: format!("cannot be read: {error}"), is_unknown_key: false };
                Self { mistakes: vec![mistake], ..Self::default() }
            }
        };
        Self { file: Some(file), ..project }
    }

    /// Reads the text of a `project.toml`.
    pub fn parse(text: &str) -> Self {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let mut reader = Reader { text: &text, project: Self::default() };
        let (table, errors) = DeTable::parse_recoverable(&text);
        // Those after the first mostly follow from it.
        if let Some(error) = errors.first() {
            reader.report(error.span().map_or(0, |span| span.start), error.message().to_owned());
        }
        reader.read_settings(table.get_ref());
        reader.project.mistakes.sort_by_key(|mistake| mistake.line);
        reader.project
    }

    /// A type by its name.
    pub fn object_type(&self, name: &Name) -> Option<&ObjectType> {
        self.types.iter().find(|object_type| object_type.declaration.name == *name)
    }
}

/// Reads key by key, so that a mistake costs only its own.
struct Reader<'a> {
    text: &'a str,
    project: Project,
}

impl Reader<'_> {
    fn read_settings(&mut self, table: &DeTable<'_>) {
        self.report_unknown_keys(table, &["code_page", "rotation_order", "types"]);
        let code_page =
            |value: &DeValue<'_>| encoding::code_page(value.as_str().or(value.as_integer().map(|it| it.as_str()))?);
        self.project.code_page =
            self.get(table, "code_page", "a code page, such as \"windows-1251\" or \"gbk\"", code_page);
        let expected = "the three axes, first turn first, such as \"zxy\"";
        self.project.rotation_order =
            self.get(table, "rotation_order", expected, |it| it.as_str()?.parse().ok()).unwrap_or_default();
        for entry in self.get(table, "types", "a list of [[types]] tables", DeValue::as_array).into_iter().flatten() {
            match entry.get_ref().as_table() {
                Some(table) => self.read_type(table, entry.span().start),
                None => self.report(entry.span().start, "each of `types` must be a table".to_owned()),
            }
        }
    }

    fn read_type(&mut self, table: &DeTable<'_>, at: usize) {
        self.report_unknown_keys(table, &["name", "model", "animated", "category", "clip", "ticks_per_second"]);
        let name = self.get(table, "name", "one plain word in quotes", |it| {
            it.as_str().filter(|it| is_type_name(it)).map(Name::new)
        });
        let [path, category, clip] = ["model", "category", "clip"]
            .map(|key| self.get(table, key, "text in quotes", |it| it.as_str().map(str::to_owned)));
        let is_animated = self.get(table, "animated", "true or false", DeValue::as_bool) == Some(true);
        let ticks_per_second = self.get(table, "ticks_per_second", "a number of more than 0", |value| {
            let digits = value.as_float().map(|it| it.as_str()).or(value.as_integer().map(|it| it.as_str()))?;
            digits.parse().ok().filter(|rate: &f32| rate.is_normal() && *rate > 0.0)
        });
        if let Some(key) = ["name", "model"].into_iter().find(|key| !table.contains_key(*key)) {
            self.report(at, format!("this type needs a `{key}`"));
        }
        let Some((name, path)) = name.zip(path) else { return };
        if self.project.object_type(&name).is_some() {
            return self.report(at, format!("the type `{name}` is listed twice"));
        }
        let declaration =
            Declaration { kind: if is_animated { MeshKind::Animated } else { MeshKind::Static }, name, path };
        self.project.types.push(ObjectType { declaration, category, clip, ticks_per_second });
    }

    /// `None` if the key is absent, or is reported for not being what is `expected`.
    fn get<'t, 'i, T>(
        &mut self,
        table: &'t DeTable<'i>,
        key: &str,
        expected: &str,
        read: impl Fn(&'t DeValue<'i>) -> Option<T>,
    ) -> Option<T> {
        let value = table.get(key)?;
        let result = read(value.get_ref());
        if result.is_none() {
            self.report(value.span().start, format!("`{key}` must be {expected}"));
        }
        result
    }

    fn report_unknown_keys(&mut self, table: &DeTable<'_>, known: &[&str]) {
        for key in table.keys().filter(|key| !known.contains(&&**key.get_ref())) {
            let message = format!("`{}` is ignored: the keys here are {}", key.get_ref(), known.join(", "));
            self.project.mistakes.push(Mistake { is_unknown_key: true, ..self.mistake(key.span().start, message) });
        }
    }

    fn report(&mut self, at: usize, message: String) {
        self.project.mistakes.push(self.mistake(at, message));
    }

    fn mistake(&self, at: usize, message: String) -> Mistake {
        let before = &self.text[..self.text.floor_char_boundary(at)];
        let column = before[lines::start(before, before.len())..].chars().count() + 1;
        Mistake { line: lines::count_breaks(before) + 1, column, message, is_unknown_key: false }
    }
}
