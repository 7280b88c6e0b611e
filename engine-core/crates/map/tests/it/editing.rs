use engine_base::space::Transform;
use engine_map::prelude::*;
use engine_map::{Change, Declaration, Draft, EditError, Map, MeshKind};
use engine_testing::MEADOW;
use glam::DVec3;

use crate::support::{edited, id};

fn text_after(text: &str, edit: impl FnOnce(&Map, &mut Draft<'_>) -> Result<(), EditError>) -> String {
    String::from_utf8(edited(text, edit).unwrap()).unwrap()
}

fn changed(text: &str, index: usize, change: Change) -> String {
    text_after(text, |map, draft| draft.change([(id(map, 0, index), change)]))
}

fn placed(text: &str, zone: u32, name: &str) -> String {
    let new = (name.into(), Change::to(Transform::at(DVec3::new(0.1 + 0.2, -0.0, 1e-7))));
    text_after(text, |map, draft| draft.add(map.zone_numbered(zone).unwrap().id(), &[new]).map(drop))
}

#[test]
fn only_the_changed_number_is_written() {
    let text = MEADOW.replace("-1.5; 0; 2.25;", "-1.500 ;0.000; 2.250 // note");
    assert_eq!(changed(&text, 1, Change::to(Transform::at([7.0, 0.0, 2.25].into()))), text.replace("-1.500", "7"));
}

#[test]
fn a_new_property_goes_in_order_and_in_the_style_of_its_object() {
    let turn = Change { rotate: [None, Some(0.5), None], ..Change::default() };
    assert_eq!(changed(MEADOW, 2, turn.clone()), MEADOW.replace("    Scale", "    Rotate = 0; 0.5; 0;\n    Scale"));
    let one_line = MEADOW.replace("\n    Pos = -1.5; 0; 2.25;\n  ", " Pos = -1.5; 0; 2.25 ");
    assert_eq!(changed(&one_line, 1, turn), one_line.replace("2.25 ", "2.25; Rotate = 0; 0.5; 0; "));
}

#[test]
fn text_that_looks_like_an_id_is_changed_into_quotes() {
    let text = MEADOW.replace("-1.5; 0; 2.25;", "-1.5; 0; 2.25; Links = @gate; '@home';");
    let change = Change::property("Links", vec![engine_map::marked_as_text("@home")]);
    assert_eq!(changed(&text, 1, change), text.replace("@gate; ", ""));
}

#[test]
fn a_default_scale_is_not_removed() {
    let change = Change { scale: [Some(1.0); 3], ..Change::default() };
    assert_eq!(changed(MEADOW, 2, change), MEADOW.replace("-2; 1; 1", "1; 1; 1"));
}

#[test]
fn a_new_object_follows_indentation_line_ends_decimal_mark_and_declared_case() {
    let style = |text: &str| text.replace("  ", "\t").replace('\n', "\r\n").replace(".5", ",5").replace(".25", ",25");
    let expected = MEADOW.replace("[\\zone 1]", "  [tree\\]\n    Pos = 0,3; 0; 0;\n  [\\tree]\n[\\zone 1]");
    assert_eq!(placed(&style(MEADOW), 1, "TREE"), style(&expected));
}

#[test]
fn typed_text_stays_one_value() {
    for typed in ["a; b", "[\\mill]", "// no", "'", "\"x\"", " padded ", "", "X = 1", "end/", "back\\"] {
        let map = Map::read(changed(MEADOW, 1, Change::property("Note", vec![typed.to_owned()]))).unwrap();
        assert_eq!(map.zones()[0].object(1).unwrap().property("Note").unwrap(), [typed]);
        assert_eq!(map.damage().count(), 0, "{typed}");
    }
}

#[test]
fn what_a_map_cannot_hold_is_refused_with_the_reason() {
    let old_file = encoding_rs::WINDOWS_1251.encode(MEADOW).0.into_owned();
    let cases = [
        (1, Change::property("Note", vec!["two\nlines".into()]), "line break"),
        (1, Change::property("Note", vec!["水".into()]), "windows-1251, which has no `水`"),
        (1, Change::property("two words", vec!["x".into()]), "cannot name a property"),
        (1, Change { pos: [Some(f64::NAN), None, None], ..Change::default() }, "cannot hold"),
        (0, Change::property("Neighbors", vec!["1".into()]), "needs 4 numbers"),
    ];
    for (index, change, reason) in cases {
        let refusal = edited(old_file.clone(), |map, draft| draft.change([(id(map, 0, index), change)])).unwrap_err();
        assert!(refusal.to_string().contains(reason), "{refusal}");
    }
}

#[test]
fn a_removal_that_would_hand_stray_text_to_another_object_is_refused() {
    let text = MEADOW.replace("  [\\tree]\n", "").replace("[\\mill]", "[\\mill]\nPos = 9; 9; 9;");
    let refusal = edited(text, |map, draft| draft.remove(&[id(map, 0, 2)])).unwrap_err();
    assert!(refusal.to_string().contains("damaged text in zone 0"), "{refusal}");
}

#[test]
fn a_type_new_to_a_location_is_declared_there() {
    let text = MEADOW.replace("Pos = 64", "Location = coast; Pos = 64");
    let block = "[zone 1\\]\n  [zoneobjects\\]\n    animmesh mill 'Media\\mill.x';\n  [\\zoneobjects]\n  [nanoterra";
    assert!(placed(&text, 1, "mill").contains(block));
}

#[test]
fn a_late_declaration_moves_up_to_its_new_first_user() {
    let text = MEADOW.replace("[zone 1\\]\n", "[zone 1\\]\n[zoneobjects\\]\nmesh well 'w.x';\n[\\zoneobjects]\n");
    let map = Map::read(placed(&text, 0, "well")).unwrap();
    assert_eq!(map.zones().iter().map(|zone| zone.declarations().len()).collect::<Vec<_>>(), [3, 0]);
}

#[test]
fn starting_a_location_declares_what_it_had_borrowed() {
    let text = text_after(&placed(MEADOW, 1, "tree"), |map, draft| {
        draft.change([(id(map, 1, 0), Change::property("Location", vec!["coast".into()]))])
    });
    let tree = Declaration { kind: MeshKind::Static, name: "tree".into(), path: "Media\\tree.x".into() };
    assert_eq!(Map::read(text).unwrap().zones()[1].declarations(), [tree]);
}

#[test]
fn no_edit_moves_a_boundary_as_a_side_effect() {
    let locations = |text: String| Map::read(text).unwrap().locations().all().len();
    let redeclaring = MEADOW.replace("[zone 1\\]\n", "[zone 1\\]\n[zoneobjects\\] mesh tree t.x [\\zoneobjects]\n");
    assert_eq!(locations(placed(&redeclaring, 1, "mill")), 2);

    let borrowing = redeclaring.replace("[\\zone 1]", "[mill\\] [\\mill]\n[\\zone 1]");
    assert_eq!(locations(text_after(&borrowing, |map, draft| draft.remove(&[id(map, 1, 1)]))), 1);

    let unlinked = borrowing.replace("-1; 1; -1", "-1; -1; -1").replace("Neighbors = 0", "Neighbors = -1");
    let link = Change::property("Neighbors", ["-1", "-1", "1", "-1"].map(String::from).into());
    assert!(changed(&unlinked, 0, link).contains("Location = location2;"));
}

#[test]
fn an_object_moved_to_another_zone_keeps_its_comments_and_its_place_in_the_world() {
    let text = MEADOW.replace("2.25;", "2.250; // by the gate");
    let moved = text_after(&text, |map, draft| draft.move_to_zone(&[id(map, 0, 1)], map.zones()[1].id()));
    assert!(
        moved.ends_with("  [tree\\]\n    Pos = -65.5; 0; 2.250; // by the gate\n  [\\tree]\n[\\zone 1]\n"),
        "{moved}"
    );
    assert_eq!(moved.len(), text.len() + 1);
}

#[test]
fn a_zone_cannot_lose_its_terrain() {
    let unlink = Change { properties: vec![("Neighbors".into(), None)], ..Change::default() };
    let refusal = edited(MEADOW.replace("nanoterra", "ground"), |map, draft| draft.change([(id(map, 1, 0), unlink)]));
    assert!(refusal.unwrap_err().to_string().starts_with("zone 1 would lose its terrain"));
}

#[test]
fn text_added_to_a_utf16_file_cut_in_mid_character_reads_back() {
    let text = format!("\u{feff}{}", &MEADOW[..MEADOW.find("; 0; 2.25").unwrap()]);
    let bytes: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).chain([b';']).collect();
    let saved =
        edited(bytes, |map, draft| draft.change([(id(map, 0, 1), Change::property("Age", vec!["9".into()]))])).unwrap();
    assert_eq!(saved.last(), Some(&b';'));
    assert_eq!(Map::read(saved).unwrap().zones()[0].object(1).unwrap().property("Age").unwrap(), ["9"]);
}

#[test]
fn numbers_are_written_as_exact_formatting_would_round_them() {
    use engine_map::syntax::number::{DecimalMark, write};
    let numbers =
        (-2000..2000).flat_map(|step| [1e-7, 5e-7, 1e-3, 0.37, 100.0, 1e9].map(|unit| f64::from(step) * unit));
    for number in numbers {
        let exact = format!("{number:.6}");
        let exact = exact.trim_end_matches('0').trim_end_matches('.').replace('.', ",");
        assert_eq!(write(number, DecimalMark::Comma), if exact == "-0" { "0" } else { &exact });
    }
}
