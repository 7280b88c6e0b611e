//! Reads the top level of `project.toml`.

use std::sync::Arc;

use engine_base::encoding;
use engine_base::prelude::*;
use engine_base::space::RotationOrder;
use toml::de::{DeTable, DeValue};

use super::table::{TableReader, non_empty_list, number, scalar, scalar_or_list};
use super::{ground, types};
use crate::project::settings::Project;
use crate::project::style::Style;
use crate::project::{Layer, keys};
use crate::syntax::relation::{SHAPES, is_named_shape};
use crate::syntax::type_name::Name;

/// Reads the text of a whole file, which has only LF for line breaks.
pub fn project(text: &str) -> Project {
    let mut reader = TableReader { text, mistakes: Vec::new() };
    let (table, errors) = DeTable::parse_recoverable(text);
    // Syntax errors after the first mostly follow from it.
    if let Some(error) = errors.first() {
        reader.report(error.span().map_or(0, |span| span.start), error.message().to_owned());
    }
    let table = table.get_ref();
    let mut project = Project::default();
    reader.report_unknown_keys(table, &keys::of_project());
    read_conventions(&mut reader, table, &mut project);
    types::read(&mut reader, table, &mut project);
    read_play(&mut reader, table, &mut project);
    read_layers(&mut reader, table, &mut project);
    read_styles(&mut reader, table, &mut project);
    project.ground = Arc::new(ground::read(&mut reader, table));
    project.mistakes = reader.mistakes;
    project.mistakes.sort_by_key(|mistake| mistake.line);
    project
}

fn read_conventions(reader: &mut TableReader<'_>, table: &DeTable<'_>, project: &mut Project) {
    let expected = "a code page, such as \"windows-1251\" or \"gbk\"";
    project.code_page = reader.get(table, "code_page", expected, |value| encoding::code_page(&scalar(value)?));

    let expected = "the three axes, first turn first, such as \"zxy\"";
    let order = reader.get(table, "rotation_order", expected, |value| RotationOrder::from_name(value.as_str()?));
    project.rotation_order = order.unwrap_or_default();

    project.ground_tolerance = reader.get(table, "ground_tolerance", "a number of 0 or more", |value| {
        number(value).filter(|tolerance| *tolerance >= 0.0)
    });
}

fn read_play(reader: &mut TableReader<'_>, table: &DeTable<'_>, project: &mut Project) {
    let Some(play) = reader.get(table, "play", "a table, in single brackets", DeValue::as_table) else { return };
    reader.report_unknown_keys(play, &keys::of_play());
    let expected = r#"a list of the program and its arguments, such as ["./game", "{map}"]"#;
    project.play_command = reader.get(play, "command", expected, non_empty_list).unwrap_or_default();
    project.player_model = reader.string(play, "player_model");
}

fn read_layers(reader: &mut TableReader<'_>, table: &DeTable<'_>, project: &mut Project) {
    for entry in reader.entries(table, "layers") {
        let table = entry.table;
        reader.report_unknown_keys(table, &keys::of_layer());
        reader.require(entry, "layer", &["name"]);
        let Some(name) = reader.string(table, "name").map(|name| Name::new(&name)) else { continue };
        if project.layers.iter().any(|earlier| earlier.name == name) {
            reader.report_key(table, "name", format!("the layer `{name}` is listed twice"));
            continue;
        }
        let colour = reader.colour(table, "colour");
        let is_editor_only = reader.flag(table, "editor_only").unwrap_or(false);
        let former_names = reader.former_names(table, name.as_str(), |_| true);
        let former_names = former_names.iter().map(|former| Name::new(former)).collect();
        project.layers.push(Layer { name, former_names, colour, is_editor_only });
    }
}

fn read_styles(reader: &mut TableReader<'_>, table: &DeTable<'_>, project: &mut Project) {
    let own_keys: Vec<_> = keys::of_style().iter().map(|key| key.name).collect();
    for entry in reader.entries(table, "styles") {
        let table = entry.table;
        reader.require(entry, "style", &own_keys);
        let expected = format!("one of {}", SHAPES.join(", "));
        let shape = reader.get(table, "shape", &expected, |value| value.as_str().map(Name::new).filter(is_named_shape));
        let Some((name, shape)) = reader.string(table, "name").map(|name| Name::new(&name)).zip(shape) else {
            continue;
        };
        if project.styles.iter().any(|earlier| earlier.name == name) {
            reader.report_key(table, "name", format!("the style `{name}` is listed twice"));
            continue;
        }
        let mut options = Vec::new();
        for key in table.keys().map(|key| &**key.get_ref()).filter(|key| !own_keys.contains(key)) {
            let values = reader.get(table, key, "a value or a list of values", scalar_or_list);
            options.extend(values.map(|values| (key.to_owned(), values)));
        }
        project.styles.push(Style { name, shape, options, line: reader.line_of(entry) });
    }
}
