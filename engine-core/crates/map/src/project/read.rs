//! Reads `project.toml` key by key, so that a mistake costs only its own.

use engine_base::{encoding, lines};
use foldhash::{HashMap, HashSet};
use toml::de::{DeTable, DeValue};

use super::property::{PropertyKindExt, PropertySpecExt};
use super::{
    Collision, CollisionExt, GroundTexture, Mistake, ObjectType, Project, PropertyKind, PropertySpec, TERRAIN_TYPE,
};
use crate::syntax::content::{Declaration, MeshKind};
use crate::syntax::name::{Name, NameExt, same_word};
use crate::syntax::properties::{CLIP, LIM_TEX, NEIGHBORS, TRANSFORM, WAIVE, terrain_value_count};
use crate::syntax::reader::is_type_name;
use crate::syntax::scanner::is_name;

const SETTINGS: &[&str] =
    &["code_page", "rotation_order", "ground_tolerance", "next_code", "types", "ground_textures", "play"];
const TYPE_KEYS: &[&str] = &[
    "name",
    "former_names",
    "code",
    "model",
    "former_models",
    "animated",
    "category",
    "collision",
    "behaviour",
    "scale",
    "clip",
    "ticks_per_second",
    "waive",
    "properties",
];
const PROPERTY_KEYS: &[&str] = &["name", "former_names", "kind", "default", "min", "max", "choices"];
const A_WORD: &str = "one plain word in quotes";
const A_CODE: &str = "a whole number of more than 0";

/// `text` has only LF for line breaks.
pub fn project(text: &str) -> Project {
    let mut reader =
        Reader { text, project: Project::default(), listed: HashSet::default(), codes: HashMap::default() };
    let (table, errors) = DeTable::parse_recoverable(text);
    // Those after the first mostly follow from it.
    if let Some(error) = errors.first() {
        reader.report(error.span().map_or(0, |span| span.start), error.message().to_owned());
    }
    reader.read_settings(table.get_ref());
    reader.project.mistakes.sort_by_key(|mistake| mistake.line);
    reader.project
}

struct Reader<'a> {
    text: &'a str,
    project: Project,
    /// The present name of every type, including those that are yet to be read.
    listed: HashSet<Name>,
    /// The type that has each code so far.
    codes: HashMap<u32, Name>,
}

impl Reader<'_> {
    fn read_settings(&mut self, table: &DeTable<'_>) {
        self.report_unknown_keys(table, SETTINGS);
        let expected = "a code page, such as \"windows-1251\" or \"gbk\"";
        self.project.code_page = self.get(table, "code_page", expected, |it| encoding::code_page(&plain(it)?));
        let expected = "the three axes, first turn first, such as \"zxy\"";
        self.project.rotation_order =
            self.get(table, "rotation_order", expected, |it| it.as_str()?.parse().ok()).unwrap_or_default();
        self.project.ground_tolerance =
            self.get(table, "ground_tolerance", "a number of 0 or more", |it| number(it).filter(|it| *it >= 0.0));
        self.project.next_code = self.get(table, "next_code", A_CODE, code).unwrap_or_default();
        let types = self.tables(table, "types");
        self.listed =
            types.iter().filter_map(|(entry, _)| entry.get("name")?.get_ref().as_str()).map(Name::new).collect();
        for (entry, at) in types {
            self.read_type(entry, at);
        }
        if let Some(play) = self.get(table, "play", "a table, in single brackets", DeValue::as_table) {
            self.report_unknown_keys(play, &["command", "player_model"]);
            let expected = r#"a list of the program and its arguments, such as ["./game", "{map}"]"#;
            self.project.play_command = self
                .get(play, "command", expected, |it| plain_list(it).filter(|it| !it.is_empty()))
                .unwrap_or_default();
            self.project.player_model =
                self.get(play, "player_model", "text in quotes", |it| it.as_str().map(str::to_owned));
        }
        for (channel, (entry, at)) in self.tables(table, "ground_textures").into_iter().enumerate() {
            self.read_ground_texture(entry, at, channel);
        }
    }

    /// One with a mistake keeps its channel, or those after it would change their meaning.
    fn read_ground_texture(&mut self, table: &DeTable<'_>, at: usize, channel: usize) {
        if channel >= GroundTexture::COUNT {
            return self.report(at, "there can be four ground textures at most".to_owned());
        }
        self.report_unknown_keys(table, &["name", "image", "span"]);
        let [name, image] =
            ["name", "image"].map(|key| self.get(table, key, "text in quotes", |it| it.as_str().map(str::to_owned)));
        let span = self.get(table, "span", "a number of 0.01 or more", |it| number(it).filter(|it| *it >= 0.01));
        let (usual, line) = (GroundTexture::usual(channel), lines::count_breaks(&self.text[..at]) + 1);
        let (name, span) = (name.unwrap_or(usual.name), span.unwrap_or(usual.span));
        self.project.own_ground_textures.push(GroundTexture { name, image, span, line });
    }

    fn read_type(&mut self, table: &DeTable<'_>, at: usize) {
        self.report_unknown_keys(table, TYPE_KEYS);
        let name = self.get(table, "name", A_WORD, |it| it.as_str().filter(|it| is_type_name(it)).map(Name::new));
        let [path, category, behaviour, clip] = ["model", "category", "behaviour", "clip"]
            .map(|key| self.get(table, key, "text in quotes", |it| it.as_str().map(str::to_owned)));
        let [scale, ticks_per_second] = ["scale", "ticks_per_second"].map(|key| {
            self.get(table, key, "a number of more than 0", |it| {
                number(it).filter(|it| (*it as f32).is_normal() && *it > 0.0)
            })
        });
        let is_animated = self.get(table, "animated", "true or false", DeValue::as_bool) == Some(true);
        let collision = self.get(table, "collision", "\"mesh\", \"box\" or \"none\"", |it| {
            Collision::ALL.into_iter().find(|known| it.as_str().is_some_and(|word| same_word(word, known.word())))
        });
        let waive = self.get(table, "waive", "a list of codes, such as [\"floating\"]", |it| {
            plain_list(it).or_else(|| Some(vec![plain(it)?]))
        });
        let former_models = self.get(table, "former_models", "a list of paths in quotes", plain_list);
        let code = self.read_code(table, name.as_ref());
        let is_terrain = name.as_ref().is_some_and(Name::names_a_terrain);
        let properties = self.read_properties(table, is_terrain);
        self.require(table, at, "type", if is_terrain { &[] } else { &["name", "model"] });
        let Some((name, path)) = name.zip(path.or(is_terrain.then(String::new))) else { return };
        if self.project.object_type(&name).is_some() {
            return self.report(at, format!("the type `{name}` is listed twice"));
        }
        let kind = if is_animated { MeshKind::Animated } else { MeshKind::Static };
        self.codes.extend(code.map(|code| (code, name.clone())));
        let former_names = self.read_former_type_names(table, &name);
        let listed = self.project.types.push_mut(ObjectType {
            declaration: Declaration { kind, name, path },
            former_names,
            former_models: former_models.unwrap_or_default(),
            code,
            category,
            collision: collision.unwrap_or_default(),
            behaviour,
            scale,
            clip,
            ticks_per_second: ticks_per_second.map(|rate| rate as f32),
            waive: waive.unwrap_or_default(),
            properties,
        });
        self.project.index.push(listed);
    }

    /// Leaves out any that another type answers to, so that no name means two types.
    fn read_former_type_names(&mut self, table: &DeTable<'_>, own: &Name) -> Vec<Name> {
        let mut names: Vec<_> =
            self.read_former_names(table, own.as_str(), is_type_name).iter().map(|it| Name::new(it)).collect();
        names.retain(|name| {
            let message = match self.project.object_type(name) {
                _ if name.names_a_terrain() || own.names_a_terrain() => "a terrain's type cannot be renamed".to_owned(),
                Some(other) if other.declaration.name != *name => {
                    format!("`{name}` is a former name of both `{}` and `{own}`", other.declaration.name)
                }
                _ if self.listed.contains(name) => still_in_use("type", name.as_str(), own.as_str()),
                _ => return true,
            };
            self.report_key(table, "former_names", message);
            false
        });
        names
    }

    /// Without repeats, or the name that it has now.
    fn read_former_names(&mut self, table: &DeTable<'_>, own: &str, is_valid: fn(&str) -> bool) -> Vec<String> {
        let written = self.get(table, "former_names", "a list of plain words in quotes", |it| {
            plain_list(it).filter(|names| names.iter().all(|name| is_valid(name)))
        });
        let mut names = Vec::<String>::new();
        for name in written.unwrap_or_default() {
            if !same_word(&name, own) && !names.iter().any(|earlier| same_word(earlier, &name)) {
                names.push(name);
            }
        }
        names
    }

    fn read_code(&mut self, table: &DeTable<'_>, name: Option<&Name>) -> Option<u32> {
        let (terrain, terrain_code) = TERRAIN_TYPE;
        let fixed = name.filter(|name| name.folded() == terrain).map(|_| terrain_code);
        let Some(code) = self.get(table, "code", A_CODE, code) else { return fixed };
        self.project.next_code = self.project.next_code.max(code.saturating_add(1));
        let message = match self.codes.get(&code) {
            _ if fixed.is_some() != (code == terrain_code) => format!("`{terrain}`, and no other type, has code 1"),
            Some(other) => format!("code {code} belongs to `{other}` already"),
            None => return Some(code),
        };
        self.report_key(table, "code", message);
        fixed
    }

    fn read_properties(&mut self, table: &DeTable<'_>, is_terrain: bool) -> Vec<PropertySpec> {
        let (mut properties, mut entries) = (Vec::new(), Vec::new());
        for (entry, at) in self.tables(table, "properties") {
            if let Some(property) = self.read_property(entry, at, &properties) {
                properties.push(property);
                entries.push(entry);
            }
        }
        // The engine reads these by name, so they would stop working under another.
        let is_fixed = |name: &&str| {
            TRANSFORM.iter().chain(&[CLIP, WAIVE, NEIGHBORS, LIM_TEX]).any(|own| same_word(own, name))
                || (is_terrain && terrain_value_count(name).is_some())
        };
        for (place, entry) in entries.into_iter().enumerate() {
            let own = properties[place].name.clone();
            for former in std::mem::take(&mut properties[place].former_names) {
                let fixed = [own.as_str(), &former].into_iter().find(is_fixed);
                let other = properties[..place].iter().find(|other| other.answers_to(&former));
                let message = match (fixed, other) {
                    (Some(fixed), _) => {
                        format!("`{former}` cannot become `{own}`, because {fixed} has a fixed meaning")
                    }
                    _ if properties.iter().any(|other| same_word(&other.name, &former)) => {
                        still_in_use("property", &former, &own)
                    }
                    (None, Some(other)) => format!("`{former}` is a former name of both `{}` and `{own}`", other.name),
                    (None, None) => {
                        properties[place].former_names.push(former);
                        continue;
                    }
                };
                self.report_key(entry, "former_names", message);
            }
        }
        properties
    }

    fn read_property(&mut self, table: &DeTable<'_>, at: usize, earlier: &[PropertySpec]) -> Option<PropertySpec> {
        self.report_unknown_keys(table, PROPERTY_KEYS);
        self.require(table, at, "property", &["name", "kind"]);
        let name = self.get(table, "name", &format!("{A_WORD}, other than Pos, Rotate and Scale"), |it| {
            it.as_str().filter(|name| is_name(name) && !TRANSFORM.iter().any(|own| same_word(own, name)))
        });
        let kind = self.read_kind(table, at);
        let mut spec = PropertySpec::new(name?.to_owned(), kind?);
        if earlier.iter().any(|other| same_word(&other.name, &spec.name)) {
            self.report(at, format!("the property `{}` is listed twice", spec.name));
            return None;
        }
        spec.former_names = self.read_former_names(table, &spec.name, is_name);
        let default = self.get(table, "default", &spec.kind.description(), |it| {
            spec.read(&plain_list(it).or_else(|| Some(vec![plain(it)?]))?).ok()
        });
        spec.default = default.unwrap_or(spec.default);
        Some(spec)
    }

    fn read_kind(&mut self, table: &DeTable<'_>, at: usize) -> Option<PropertyKind> {
        let kind = self.get(table, "kind", "\"number\", \"text\", \"flag\", \"choice\" or \"colour\"", |it| {
            let word = it.as_str()?.to_lowercase().replace("color", "colour");
            PropertyKind::ALL.into_iter().find(|kind| kind.word() == word)
        })?;
        Some(match kind {
            PropertyKind::Number { .. } => {
                let min = self.get(table, "min", "a number", number);
                let max = self.get(table, "max", "a number, and no less than `min`", |it| {
                    number(it).filter(|max| min.is_none_or(|min| *max >= min))
                });
                PropertyKind::Number { min, max }
            }
            PropertyKind::Choice(_) => {
                self.require(table, at, "property", &["choices"]);
                let expected = "a list that is not empty, such as [\"oak\", \"iron\"]";
                PropertyKind::Choice(
                    self.get(table, "choices", expected, |it| plain_list(it).filter(|it| !it.is_empty()))?,
                )
            }
            other => other,
        })
    }

    /// The tables listed under a key, each with where it starts.
    fn tables<'t, 'i>(&mut self, table: &'t DeTable<'i>, key: &str) -> Vec<(&'t DeTable<'i>, usize)> {
        let mut tables = Vec::new();
        for entry in
            self.get(table, key, "a list of tables, each in double brackets", DeValue::as_array).into_iter().flatten()
        {
            match entry.get_ref().as_table() {
                Some(table) => tables.push((table, entry.span().start)),
                None => self.report(entry.span().start, format!("each of `{key}` must be a table")),
            }
        }
        tables
    }

    /// `None` if the key is absent, or is reported for not being what is `expected`.
    fn get<'t, 'i, T>(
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

    fn require(&mut self, table: &DeTable<'_>, at: usize, noun: &str, keys: &[&str]) {
        if let Some(key) = keys.iter().find(|key| !table.contains_key(**key)) {
            self.report(at, format!("this {noun} needs `{key}`"));
        }
    }

    fn report_unknown_keys(&mut self, table: &DeTable<'_>, known: &[&str]) {
        for key in table.keys().filter(|key| !known.contains(&&**key.get_ref())) {
            let message = format!("`{}` is ignored: the keys here are {}", key.get_ref(), known.join(", "));
            self.project.mistakes.push(Mistake { is_unknown_key: true, ..self.mistake(key.span().start, message) });
        }
    }

    fn report_key(&mut self, table: &DeTable<'_>, key: &str, message: String) {
        self.report(table.get(key).map_or(0, |value| value.span().start), message);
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

fn still_in_use(noun: &str, former: &str, current: &str) -> String {
    format!(
        "`{former}` is a former name of `{current}`, which maps and prefabs may still use, so no other {noun} can have \
         it. To free it, bring those up to date, and then remove it from the `former_names` of `{current}`"
    )
}

/// A string, number or boolean as text.
fn plain(value: &DeValue<'_>) -> Option<String> {
    match value {
        DeValue::String(text) => Some(text.to_string()),
        DeValue::Integer(it) => i64::from_str_radix(it.as_str(), it.radix()).ok().map(|it| it.to_string()),
        DeValue::Float(it) => Some(it.as_str().to_owned()),
        DeValue::Boolean(flag) => Some(flag.to_string()),
        _ => None,
    }
}

fn plain_list(value: &DeValue<'_>) -> Option<Vec<String>> {
    value.as_array()?.iter().map(|entry| plain(entry.get_ref())).collect()
}

fn number(value: &DeValue<'_>) -> Option<f64> {
    crate::syntax::number::parse(&plain(value)?)
}

fn code(value: &DeValue<'_>) -> Option<u32> {
    plain(value)?.parse().ok().filter(|code| *code > 0)
}
