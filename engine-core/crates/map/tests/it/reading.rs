use engine_map::prelude::*;
use engine_map::{Locator, Map, ReadError};
use engine_testing::MEADOW;

use crate::support::meaning;

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(unit).collect()
}

#[test]
fn a_clean_map_reads_as_written() {
    let map = Map::read(MEADOW).unwrap();
    let mill = map.zones()[0].object(2).unwrap();
    assert_eq!(mill.transform().scale.to_array(), [-2.0, 1.0, 1.0]);
    assert_eq!(mill.property("TITLE").unwrap(), ["Мельница; it's old"]);
    assert_eq!(map.declaration(map.zones()[1].id(), &"Tree".into()).unwrap().path, "Media\\tree.x");
    assert_eq!((map.object_count(), map.damage().count()), (4, 0));
}

#[test]
fn every_spelling_reads_the_same_and_saves_unchanged() {
    let texts = [
        MEADOW.to_uppercase(),
        MEADOW.replace('\n', "\r\n"),
        MEADOW.replace('\n', "\r"),
        MEADOW.replace('\n', " "),
        MEADOW.replace(";\n", "\n"),
        MEADOW.replace(";\n", "; // [old\\] Pos = 9; don't\n\n"),
        MEADOW.replace("  ", "\t").replace(" = ", "\u{a0}=\u{a0}"),
        MEADOW.replace("\\]", " \\ ]").replace("[\\", "[ \\ "),
        MEADOW.replace("zone 1", "zone1"),
        MEADOW.replace("-1.5", "\u{2212}1,5").replace("2.25", "+225E-2").replace("3; 0", "3.; .0"),
        MEADOW.replace("'Media\\tree.x'", "Media\\tree.x").replace("'Media\\mill.x'", "\"Media\\mill.x\""),
        format!("Scene [draft], see [zone 3] too\n=======\n{}\u{1a}", MEADOW.trim_end()),
        format!("\u{feff}{MEADOW}"),
    ];
    let encodings = [
        encoding_rs::WINDOWS_1251.encode(MEADOW).0.into_owned(),
        utf16(&format!("\u{feff}{MEADOW}"), u16::to_le_bytes),
        utf16(&format!("\u{feff}{MEADOW}"), u16::to_be_bytes),
        utf16(MEADOW, u16::to_le_bytes),
    ];
    for (case, bytes) in texts.into_iter().map(String::into_bytes).chain(encodings).enumerate() {
        let map = Map::read(bytes.clone()).unwrap();
        assert_eq!(meaning(&map), meaning(&Map::read(MEADOW).unwrap()), "case {case}");
        assert_eq!(map.to_bytes(), bytes, "case {case}");
    }
}

#[test]
fn a_gbk_byte_that_equals_a_bracket_stays_text() {
    // The second bytes of these two are `[` and `\`.
    let text = MEADOW.replace("'Мельница; it''s old'", "乕乗");
    let bytes = encoding_rs::GBK.encode(&text).0.into_owned();
    let map = Map::read_in(bytes.clone(), Some(encoding_rs::GBK), None).unwrap();
    assert_eq!(map.zones()[0].object(2).unwrap().property("Title").unwrap(), ["乕乗"]);
    assert_eq!(map.to_bytes(), bytes);
}

#[test]
fn damage_is_placed_and_costs_no_other_object() {
    let cases = [
        ("-1.5; 0", "1O; 0", ("bad-value", 12, 11)),
        ("-1.5; 0; 2.25", "1, 2, 3", ("bad-value", 12, 5)),
        ("-1.5; 0; 2.25", "NaN; 0; 0", ("bad-value", 12, 11)),
        ("Pos = -1.5", "Pos -1.5", ("syntax", 12, 5)),
        ("  [\\tree]\n", "", ("unclosed-tag", 11, 3)),
        ("[\\tree]", "[\\tree] [\\well]", ("mismatched-tag", 13, 11)),
        ("[tree\\]", "[tree]", ("syntax", 11, 3)),
        ("[zone 1\\]", "[zone 1]", ("syntax", 20, 1)),
        ("it''s old'", "old", ("syntax", 17, 13)),
        ("-1; -1; 1; -1", "-1; -1; 1.5; -1", ("bad-value", 8, 25)),
        ("[\\zone 1]\n", "", ("unclosed-tag", 20, 1)),
    ];
    for (old, new, expected) in cases {
        let map = Map::read(MEADOW.replace(old, new)).unwrap();
        let (span, fault) = map.damage().next().unwrap();
        let place = Locator::new(&map).place(&span).unwrap();
        assert_eq!((fault.code(), place.line, place.column), expected, "{new}");
        assert_eq!(map.object_count(), 4, "{new}");
    }
}

#[test]
fn other_files_and_those_past_a_limit_are_refused_by_name() {
    let refusal = |bytes: &[u8]| Map::read(bytes).err();
    assert_eq!(refusal(b"\x89PNG\r\n"), Some(ReadError::NotAMap("a PNG image")));
    assert_eq!(refusal(b"{\n\"classname\" \"worldspawn\"\n}"), Some(ReadError::NotAMap("a Quake map")));
    assert_eq!(
        refusal(format!("\n{}\n{MEADOW}", "x".repeat((1 << 20) + 1)).as_bytes()),
        Some(ReadError::LineTooLong(2))
    );
    assert_eq!(refusal(b""), None);
}

#[test]
fn a_location_starts_by_name_or_by_declaring_again() {
    let count = |text: String| Map::read(text).unwrap().locations().all().len();
    let redeclaring = MEADOW.replace("[zone 1\\]\n", "[zone 1\\]\n[zoneobjects\\] mesh tree t.x [\\zoneobjects]\n");
    let borrowing = redeclaring.replace("[\\zone 1]", "[mill\\] [\\mill] [\\zone 1]");
    assert_eq!(count(MEADOW.into()), 1);
    assert_eq!(count(MEADOW.replace("Pos = 64", "Location = coast; Pos = 64")), 2);
    assert_eq!(count(redeclaring), 2);
    assert_eq!(count(borrowing.clone()), 1);
    assert_eq!(count(borrowing.replace("-1; 1; -1", "-1; -1; -1").replace("Neighbors = 0", "Neighbors = -1")), 2);
}

#[test]
fn a_light_of_a_type_reads_1_in_a_colour_as_full() {
    let text = "[[types]]\nname = 'torch'\nmodel = 'torch.glb'\nlights = [{ colour = [1, 1, 0] }]";
    let project = engine_map::project::Project::parse(text);
    assert_eq!(project.types[0].look.lights.as_ref().unwrap()[0].colour, [255, 255, 0]);
}
