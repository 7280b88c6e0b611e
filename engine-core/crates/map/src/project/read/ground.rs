//! Reads the ground's textures, rules and covers.

use toml::de::{DeTable, DeValue};

use super::table::{Entry, TableReader, number, scalar_or_list};
use crate::image_role::name_in_property;
use crate::project::ground::{CoverShape, GroundCover, GroundRule, GroundSettings, GroundTexture, Pattern};
use crate::project::keys;

pub fn read(reader: &mut TableReader<'_>, table: &DeTable<'_>) -> GroundSettings {
    let entries = at_most(reader, table, "ground_textures", GroundTexture::MOST);
    let goes_by_order = !entries.iter().any(|entry| entry.table.contains_key("channel"));
    let mut textures = Vec::new();
    for entry in entries {
        let texture = read_texture(reader, entry, &textures, goes_by_order);
        textures.push(texture);
    }
    let cover_entries = at_most(reader, table, "ground_covers", GroundCover::MOST);
    let mut covers = Vec::new();
    for (index, entry) in cover_entries.iter().enumerate() {
        covers.extend(read_cover(reader, *entry, index, &covers));
    }
    let mut settings = GroundSettings::completed(textures, goes_by_order, covers);
    for cover in &settings.covers {
        let Some(index) = cover.entry else { continue };
        for error in cover.on.iter().filter_map(|name| settings.texture_named(name).err()) {
            reader.report_key(cover_entries[index].table, "on", error.to_string());
        }
        // Every cover starts by keeping off two built-in textures, which a project need not have.
        let usual = GroundCover::named(&cover.name, cover.shape).keep_off;
        let own = cover.keep_off.iter().filter(|name| !usual.contains(name));
        for error in own.filter_map(|name| settings.texture_named(name).err()) {
            reader.report_key(cover_entries[index].table, "keep_off", error.to_string());
        }
    }
    for (index, entry) in at_most(reader, table, "ground_rules", GroundRule::MOST).into_iter().enumerate() {
        let rule = read_rule(reader, entry, index, &settings);
        settings.rules.extend(rule);
    }
    settings
}

fn at_most<'t, 'i>(reader: &mut TableReader<'_>, table: &'t DeTable<'i>, key: &str, most: usize) -> Vec<Entry<'t, 'i>> {
    let mut entries = reader.entries(table, key);
    if let Some(first_too_many) = entries.get(most) {
        reader.report(first_too_many.at, format!("there can be {most} {} at most", key.replace('_', " ")));
    }
    entries.truncate(most);
    entries
}

/// One with a mistake keeps its place, or those after it could change their channels.
fn read_texture(
    reader: &mut TableReader<'_>,
    entry: Entry<'_, '_>,
    earlier: &[GroundTexture],
    goes_by_order: bool,
) -> GroundTexture {
    let table = entry.table;
    let index = earlier.len();
    reader.report_unknown_keys(table, &keys::of_ground_texture());
    let channel = match goes_by_order {
        true => (index < Pattern::OF_CHANNELS.len()).then_some(index),
        false => read_channel(reader, table, earlier),
    };
    if channel.is_none() {
        reader.require(entry, "ground texture", &["name"]);
    }
    let unnamed = || channel.map_or(format!("texture{}", index + 1), |own| Pattern::OF_CHANNELS[own].name().to_owned());
    let name = reader.string(table, "name").filter(|name| !name.is_empty()).unwrap_or_else(unnamed);
    if channel.is_none() && earlier.iter().any(|other| other.name_in_property() == name_in_property(&name)) {
        reader.report_key(table, "name", format!("the ground texture `{name}` is listed twice"));
    }
    let usual = GroundTexture::named(&name, channel);
    let span =
        reader.get(table, "span", "a number of 0.01 or more", |value| number(value).filter(|span| *span >= 0.01));
    GroundTexture {
        former_names: reader.former_names(table, &name, |_| true),
        image: reader.string(table, "image"),
        normal: reader.string(table, "normal"),
        roughness: reader.string(table, "roughness"),
        height: reader.string(table, "height"),
        is_normal_flipped: reader.flag(table, "flip_normal").unwrap_or(false),
        span: span.unwrap_or(usual.span),
        is_regular: reader.flag(table, "regular").unwrap_or(false),
        entry: Some(index),
        line: reader.line_of(entry),
        ..usual
    }
}

fn read_channel(reader: &mut TableReader<'_>, table: &DeTable<'_>, earlier: &[GroundTexture]) -> Option<usize> {
    let written = reader.get(table, "channel", "from 1 to 4, or 0 for none", |value| {
        number(value).filter(|channel| channel.fract() == 0.0 && (0.0..=4.0).contains(channel))
    })?;
    let channel = (written as usize).checked_sub(1)?;
    if let Some(other) = earlier.iter().find(|other| other.channel == Some(channel)) {
        reader.report_key(table, "channel", format!("`{}` has the channel {written} already", other.name));
        return None;
    }
    Some(channel)
}

fn read_rule(
    reader: &mut TableReader<'_>,
    entry: Entry<'_, '_>,
    index: usize,
    settings: &GroundSettings,
) -> Option<GroundRule> {
    let table = entry.table;
    reader.report_unknown_keys(table, &keys::of_ground_rule());
    reader.require(entry, "ground rule", &["texture"]);
    let texture = reader.string(table, "texture")?;
    if let Err(error) = settings.texture_named(&texture) {
        reader.report_key(table, "texture", error.to_string());
        return None;
    }
    let slope = reader.get(table, "slope", "two angles from 0 to 90, the lesser first", |value| {
        range(value).filter(|[least, most]| *least >= 0.0 && *most <= 90.0)
    });
    let altitude = reader.get(table, "altitude", "two heights, the lower first", range);
    let shore = reader.get(table, "shore", "a height", number);
    Some(GroundRule { texture, slope, altitude, shore, entry: Some(index) })
}

fn range(value: &DeValue<'_>) -> Option<[f64; 2]> {
    let [least, most] = &value.as_array()?[..] else { return None };
    Some([number(least.get_ref())?, number(most.get_ref())?]).filter(|[least, most]| least <= most)
}

fn read_cover(
    reader: &mut TableReader<'_>,
    entry: Entry<'_, '_>,
    index: usize,
    earlier: &[GroundCover],
) -> Option<GroundCover> {
    let table = entry.table;
    reader.report_unknown_keys(table, &keys::of_ground_cover());
    reader.require(entry, "ground cover", &["name"]);
    let name = reader.get(table, "name", "a name in quotes", |value| value.as_str().filter(|name| !name.is_empty()))?;
    if earlier.iter().any(|other| name_in_property(&other.name) == name_in_property(name)) {
        reader.report_key(table, "name", format!("the ground cover `{name}` is listed twice"));
        return None;
    }
    let expected = r#""grass", "flowers" or "pebbles""#;
    let shape = reader.get(table, "shape", expected, |value| CoverShape::of_word(value.as_str()?));
    let usual = GroundCover::named(name, shape.or(CoverShape::of_word(name)).unwrap_or(CoverShape::Grass));
    let mut within = |key: &str, [least, most]: [f64; 2]| {
        let expected = format!("a number from {least} to {most}");
        reader.get(table, key, &expected, |value| number(value).filter(|own| (least..=most).contains(own)))
    };
    let size = within("size", GroundCover::SIZES).unwrap_or(usual.size);
    let density = within("density", GroundCover::DENSITIES).unwrap_or(usual.density);
    let seed = within("seed", [0.0, u32::MAX.into()]).map_or(usual.seed, |seed| seed as u32);
    let names = "a list of the names of ground textures";
    Some(GroundCover {
        model: reader.string(table, "model"),
        colour: reader.colour(table, "colour"),
        size,
        density,
        seed,
        on: reader.get(table, "on", names, scalar_or_list).unwrap_or_default(),
        keep_off: reader.get(table, "keep_off", names, scalar_or_list).unwrap_or_else(|| usual.keep_off.clone()),
        entry: Some(index),
        line: reader.line_of(entry),
        ..usual
    })
}
