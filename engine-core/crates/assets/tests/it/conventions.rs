//! Levels of detail, colliders, packs and parts, as the names of nodes make them.

use std::sync::Arc;

use engine_assets::Model;
use engine_assets::conventions::{Marked, unmarked};
use engine_assets::prelude::*;
use engine_assets::rig::{Moment, Pace};
use engine_base::space::{Facing, Fit, Origin, Ray, UpAxis};
use engine_testing::assert_near;
use engine_testing::gltf::{Gltf, box_corners};
use glam::DVec3;
use serde_json::json;

use crate::support::load;

/// The height and the number of boxes of each level.
fn levels(model: &Arc<Model>) -> Vec<(f64, usize)> {
    let all = std::iter::once(model).chain(&model.contents.lods);
    all.map(|level| (level.bounds().max.y, level.triangle_count() / 12)).collect()
}

fn levels_of(names: &[&str]) -> Vec<(f64, usize)> {
    let boxes: Vec<_> = names.iter().zip(1_u8..).map(|(name, height)| (*name, 1.0, f32::from(height))).collect();
    levels(&load(&Gltf::of_boxes(&boxes)))
}

#[test]
fn each_level_of_detail_is_a_model_of_its_own() {
    assert_eq!(levels_of(&["Rock_LOD2", "rock_lod0", "Rock_LOD1.001"]), [(2.0, 1), (3.0, 1), (1.0, 1)]);
    assert_eq!(levels_of(&["Rock", "Rock_LOD1"]), [(1.0, 1), (2.0, 1)], "a plain name is level 0");
    assert_eq!(levels_of(&["Rock_LOD1", "Rock_LOD2"]), [(1.0, 1), (2.0, 1)], "the finest is drawn from near");
    assert_eq!(levels_of(&["Plinth", "LOD0", "LOD1"]), [(2.0, 2), (3.0, 2)], "what has no levels is in all");
    assert_eq!(levels_of(&["Leaves_LOD0", "Trunk_LOD0", "Trunk_LOD1"]), [(2.0, 2), (3.0, 2)]);
    assert_eq!(levels_of(&["Leaves_LOD0", "Trunk_LOD0", "Billboard_LOD1"]), [(2.0, 2), (3.0, 1)]);
    assert_eq!(levels_of(&["Old_lodge", "Lodestone", "stone_col", "wall-column"]), [(4.0, 4)]);
}

#[test]
fn colliders_of_godot_and_unreal_are_solid_in_place_of_what_is_drawn() {
    for name in
        ["a-colonly", "a-convcolonly.001", "a_colonly", "UCX_a_01", "UBX_a", "USP_a", "ucp_a", "a-col", "a-convcol"]
    {
        let model = load(&Gltf::of_boxes(&[("a", 2.0, 5.0), (name, 6.0, 1.0)]));
        assert_eq!(model.triangle_count(), if name.ends_with("col") { 24 } else { 12 }, "{name}");
        assert_near(model.solid().bounds().max, [3.0, 1.0, 3.0]);
        assert_eq!(Marked::of(&unmarked(name)).role, None);
    }
}

#[test]
fn only_a_convex_collider_fills_the_gap_between_two_posts() {
    let posts =
        [box_corners([-3.0, 0.0, -1.0], [-2.0, 3.0, 1.0]), box_corners([2.0, 0.0, -1.0], [3.0, 3.0, 1.0])].concat();
    for (name, is_filled) in [("gate-convcolonly", true), ("gate-colonly", false), ("UCX_gate", false)] {
        let mut file = Gltf::of_boxes(&[("gate", 1.0, 1.0)]);
        file.node(name, &posts);
        let through = Ray { origin: DVec3::new(0.0, 2.0, -5.0), direction: DVec3::Z };
        assert_eq!(load(&file).solid().cast(&through).is_some(), is_filled, "{name}");
    }
}

#[test]
fn a_piece_of_a_pack_takes_its_own_levels_and_colliders_to_its_nodes_origin() {
    let names = ["Keg_LOD0", "Keg_LOD1", "UCX_Keg_01", "Bench", "Bench"];
    let mut file = Gltf::of_boxes(&[0, 1, 2, 3, 4].map(|index| (names[index], 2.0, 1.0 + index as f32)));
    for (node, x) in [10, 10, 10, 20, 30].into_iter().enumerate() {
        file.document["nodes"][node]["translation"] = json!([x, 0, 0]);
    }
    file.push("nodes", json!({"name": "RootNode", "children": [0, 1, 2, 3, 4], "scale": [2, 2, 2]}));
    let pack = load(&file);
    assert_eq!(pack.pieces().iter().map(|piece| &piece.name).collect::<Vec<_>>(), ["Keg", "Bench", "Bench_3"]);
    let piece = |name: &str| pack.fitted(&Fit { node: Some(name.to_owned()), ..Fit::default() });
    let [keg, bench] = ["keg", "Bench"].map(|name| piece(name).unwrap());
    assert_eq!((levels(&keg), levels(&bench)), (vec![(2.0, 1), (4.0, 1)], vec![(8.0, 1)]));
    assert_near(keg.solid().bounds().max, [2.0, 6.0, 2.0]);
    assert_near(bench.solid().bounds().max, [2.0, 8.0, 2.0]);
    assert!(Arc::ptr_eq(&keg, &piece("keg").unwrap()) && piece("Stool").is_err());
}

#[test]
fn characters_that_share_a_skeleton_are_pieces_and_the_limbs_of_one_are_not() {
    let count_pieces = |second_height: f32| {
        let mut file = Gltf::of_boxes(&[("First", 1.0, 2.0), ("Second", 1.0, second_height)]);
        file.skin("Hips");
        load(&file).pieces().len()
    };
    assert_eq!([count_pieces(1.7), count_pieces(0.4)], [2, 0]);
}

#[test]
fn a_fit_stands_a_model_up_with_its_clips() {
    let mut file = Gltf::default();
    // With Z up in the file, it is 5 high, 2 wide, and 1 deep.
    file.node("post", &box_corners([1.0, 0.0, 2.0], [3.0, 1.0, 7.0]));
    file.clip("rise", 0, "translation", [[0.0; 3], [0.0, 0.0, 4.0]]);
    let model = load(&file);
    let fitted = |facing, origin| model.fitted(&Fit { node: None, up: UpAxis::Z, facing, origin }).unwrap();
    assert_near(fitted(Facing::Front, Origin::AsItIs).bounds().min, [1.0, 2.0, 0.0]);
    assert_near(fitted(Facing::Front, Origin::Corner).bounds().max, [2.0, 5.0, 1.0]);
    // What looked along +X looks along -Z.
    assert_near(fitted(Facing::Right, Origin::AsItIs).bounds().min, [0.0, 2.0, -3.0]);
    let centred = fitted(Facing::Right, Origin::BottomCentre);
    assert_near(centred.bounds().max, [0.5, 5.0, 1.0]);
    let rest = centred.vertices[0].position;
    assert_near(
        centred.rig.posed_point(&centred.rig.pose(Moment { clip: 0, progress: 0.5 }), 0, rest) - rest,
        [0.0, 2.0, 0.0],
    );
}

#[test]
fn a_part_is_switched_off_with_what_hangs_from_it_but_never_the_last() {
    let mut file = Gltf::of_boxes(&[("Body", 1.0, 1.0), ("Sword", 1.0, 2.0), ("Tassel", 1.0, 3.0)]);
    file.document["nodes"][1]["children"] = json!([2]);
    let model = load(&file);
    assert_eq!(model.part_names(), ["Body", "Sword", "Tassel"]);
    let without =
        |names: &[&str]| levels(&model.without_parts(&names.iter().map(ToString::to_string).collect::<Vec<_>>()));
    assert_eq!(
        [without(&["tassel"]), without(&["Sword"]), without(&["Sword", "Body"])],
        [[(2.0, 2)], [(1.0, 1)], [(3.0, 3)]]
    );
}

#[test]
fn the_clips_of_a_character_are_known_by_their_names() {
    let mut file = Gltf::of_boxes(&[("Body", 1.0, 1.0)]);
    for name in ["2H_Melee_Idle", "Idle", "Drunk", "Running_Strafe_Left", "Running_A", "Walking_Backwards", "Walking_A"]
    {
        file.clip(name, 0, "translation", [[0.0; 3], [1.0; 3]]);
    }
    let model = load(&file);
    assert_eq!(Pace::ALL.map(|pace| model.rig.likely_clip(pace)), [Some(1), Some(6), Some(4)]);
}

#[test]
fn each_model_of_a_file_starts_at_its_own_finest_level() {
    assert_eq!(levels_of(&["Rock_LOD0", "Rock_LOD1", "Tree_LOD1", "Tree_LOD2"]), [(3.0, 2), (4.0, 2)]);
}

#[test]
fn a_pace_is_not_taken_from_a_clip_that_only_has_its_word() {
    assert_eq!(Pace::Idle.likeliest(["Stand_Up", "Idle_01", "Attack"].into_iter()), Some(1));
    assert_eq!(Pace::Walk.likeliest(["Sidewalk", "WalkForward"].into_iter()), Some(1));
}
