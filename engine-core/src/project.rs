//! `project.toml`: marks the root, names the project's conventions and lists its MapObjects types.

use std::path::{Path, PathBuf};

use encoding_rs::Encoding;
use serde::Deserialize;
use toml::Spanned;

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
    /// The clip that its objects play, if not the model's first.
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
}

#[derive(Deserialize)]
struct File {
    code_page: Option<Spanned<toml::Value>>,
    rotation_order: Option<Spanned<String>>,
    #[serde(default)]
    types: Vec<TypeEntry>,
}

#[derive(Deserialize)]
struct TypeEntry {
    name: Spanned<String>,
    model: String,
    #[serde(default)]
    animated: bool,
    category: Option<String>,
    clip: Option<String>,
    ticks_per_second: Option<f32>,
}

impl Project {
    /// Reads the `project.toml` in a folder, if there is one. Trouble becomes a [`Mistake`].
    pub fn load(root: &Path) -> Self {
        let file = root.join(FILE_NAME);
        let project = match std::fs::read(&file) {
            Ok(bytes) => Self::parse(&Codec::decode(bytes, None).1),
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => return Self::default(),
            Err(error) => Self::default().with_mistake("", 0, format!("cannot be read: {error}")),
        };
        Self { file: Some(file), ..project }
    }

    /// Reads the text of a `project.toml`.
    pub fn parse(text: &str) -> Self {
        let text = &*text.replace("\r\n", "\n").replace('\r', "\n");
        let file: File = match toml::from_str(text) {
            Ok(file) => file,
            Err(error) => {
                let at = error.span().map_or(0, |span| span.start);
                return Self::default().with_mistake(text, at, error.message().to_owned());
            }
        };
        let mut project = Self::default();
        if let Some(entry) = file.code_page {
            let label = entry.get_ref().as_str().map_or_else(|| entry.get_ref().to_string(), str::to_owned);
            project.code_page = encoding::code_page(&label);
            if project.code_page.is_none() {
                let message = format!("`{label}` is not a known code page, such as \"windows-1251\" or \"gbk\"");
                project = project.with_mistake(text, entry.span().start, message);
            }
        }
        if let Some(entry) = file.rotation_order {
            match entry.get_ref().parse() {
                Ok(order) => project.rotation_order = order,
                Err(message) => project = project.with_mistake(text, entry.span().start, message),
            }
        }
        for entry in file.types {
            let (name, at) = (Name::new(entry.name.get_ref()), entry.name.span().start);
            if !is_type_name(name.as_str()) {
                project = project.with_mistake(text, at, format!("`{name}` cannot name a type: use one plain word"));
            } else if project.object_type(&name).is_some() {
                project = project.with_mistake(text, at, format!("the type `{name}` is listed twice"));
            } else if entry.ticks_per_second.is_some_and(|rate| !rate.is_normal() || rate < 0.0) {
                project = project.with_mistake(text, at, format!("`ticks_per_second` of `{name}` must be more than 0"));
            } else {
                let kind = if entry.animated { MeshKind::Animated } else { MeshKind::Static };
                let declaration = Declaration { kind, name, path: entry.model };
                let TypeEntry { category, clip, ticks_per_second, .. } = entry;
                project.types.push(ObjectType { declaration, category, clip, ticks_per_second });
            }
        }
        project
    }

    /// A type by its name.
    pub fn object_type(&self, name: &Name) -> Option<&ObjectType> {
        self.types.iter().find(|object_type| object_type.declaration.name == *name)
    }

    fn with_mistake(mut self, text: &str, at: usize, message: String) -> Self {
        let before = &text[..text.floor_char_boundary(at)];
        let column = before[lines::start(before, before.len())..].chars().count() + 1;
        self.mistakes.push(Mistake { line: lines::count_breaks(before) + 1, column, message });
        self
    }
}
