//! The commands of `map-tool`.

#[cfg(target_os = "linux")]
use editor_testing::pictures::differing;
use editor_testing::{Project, YARD, in_repository, on_slope};
use serde_json::json;

use crate::support::tool::{edit, run, run_with};

#[test]
fn the_samples_check_clean() {
    for sample in ["samples/valley/valley.map", "samples/scene2008/scene2.map"] {
        let checked = run_with(&Project::new(""), &["check", in_repository(sample).to_str().unwrap(), "--json"], &[]);
        assert_eq!((checked.code, checked.json()), (0, json!({ "problems": [] })), "{sample}");
    }
}

#[test]
fn check_reports_each_error_once_at_its_line() {
    let cases = [
        ("v 0 0 0\nf 1 1 1".to_owned(), "no-zones", 1),
        (YARD.replace("  [well\\]", "<<<<<<< ours\n=======\n>>>>>>> theirs\n  [well\\]"), "syntax", 12),
        (YARD.replace("zone 1", "zone 0").replace("-1; 1; -1", "-1; 0; -1"), "duplicate-zone", 21),
        (format!("{YARD}[zone 2\\]\n[\\zone 2]"), "terrain-missing", 28),
        (YARD.replace("[zone 1\\]", "[zone 1\\] [rock\\] [\\rock]"), "terrain-not-first", 22),
        (YARD.replace("Pos = 0; 0; 24;", ""), "terrain-without-pos", 22),
        (YARD.replace("-1; 1; -1", "-1; 9; -1"), "unknown-neighbor", 9),
        (YARD.replace("mesh rock", "mesh stone"), "undeclared-mesh", 15),
        (
            YARD.replace("mesh rock", "mesh stone")
                .replace("[zone 1\\]", "[zone 1\\] [zoneobjects\\] mesh rock Models/rock.x [\\zoneobjects]"),
            "declared-late",
            15,
        ),
        (YARD.replace("rock.x", "lost.x"), "missing-file", 5),
        (YARD.replace("rock.x", "tiles.png"), "bad-file", 5),
        (YARD.replace("Pos = 0; 0; 24;", "Pos = 0; 0; 24; LimTex = Models/rock.x;"), "bad-file", 23),
    ];
    for (text, code, line) in cases {
        let checked = run(&Project::new(&text), "check yard.map --json");
        let found: Vec<_> = checked.json()["problems"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|problem| problem["severity"] == "error")
            .map(|problem| json!([problem["code"], problem["line"]]))
            .collect();
        assert_eq!((checked.code, found), (1, vec![json!([code, line])]));
    }
}

#[test]
fn check_shows_the_source_line() {
    let report = run(&Project::new(&YARD.replace("6; 0; 5", "6; O; 5")), "check yard.map").output;
    let expected = "yard.map:16:14: error[bad-value]: `O` is not a finite number\n    16 |     Pos = 6; O; 5;\n       |              ^\n";
    assert_eq!(report, expected);
}

#[test]
fn a_drag_over_a_border_changes_zone_and_keeps_its_place_in_the_world() {
    let project = Project::new(YARD);
    assert_eq!(edit(&project, &[json!({ "op": "translate", "zone": 0, "index": 1, "by": [0, 0, 20.5] })]).code, 0);
    let well = &run(&project, "dump yard.map").json()["zones"][1]["objects"][1];
    assert_eq!((&well["pos"], &well["world"][14]), (&json!([-6.0, 0.0, -1.5]), &json!(22.5)));
}

#[test]
fn a_script_applies_whole_or_not_at_all() {
    let project = Project::new(YARD);
    let add = json!({ "op": "add", "zone": 1, "type": "oak" });
    let refused = edit(&project, &[add.clone(), json!({ "op": "remove", "zone": 0, "index": 9 })]);
    assert_eq!((refused.code, project.text()), (2, YARD.into()));
    assert!(refused.messages.contains("script:2: zone 0 has no index 9"), "{}", refused.messages);
    assert_eq!(edit(&project, &[add, json!({ "op": "undo" }), json!({ "op": "redo" })]).code, 0);
    assert!(project.text().contains("mesh oak 'Models\\oak.glb';"));
}

#[test]
fn a_drag_does_not_overwrite_a_damaged_position() {
    let project = Project::new(&YARD.replace("6; 0; 5", "6, 0, 5"));
    let refused = edit(&project, &[json!({ "op": "translate", "zone": 0, "index": 2, "by": [1, 0, 0] })]);
    assert!(refused.messages.contains("damaged on line 16"), "{}", refused.messages);
    edit(&project, &[json!({ "op": "set", "zone": 0, "index": 2, "pos": [6, 0, 5] })]);
    assert_eq!(project.text(), YARD);
}

#[test]
fn walk_says_whether_the_player_arrived() {
    let project = Project::new(YARD);
    let across = run(&project, "walk yard.map --from -1,-2 --to 3,30");
    let blocked = run(&project, "walk yard.map --from 0,0 --to -40,0");
    assert_eq!(
        (across.code, across.json()),
        (0, json!({ "arrived": true, "position": [3.0, 0.0, 30.0], "zone": 1, "loaded_zones": [0, 1] }))
    );
    assert_eq!((blocked.code, &blocked.json()["arrived"]), (1, &json!(false)));
    assert_eq!(run(&project, "walk yard.map --from 99,0 --to 0,0").code, 2);
}

#[test]
fn model_describes_a_skinned_model() {
    let described = run(&Project::new(""), "model Models/windmill.x").json();
    assert_eq!(
        json!([described["clips"], described["skinned"], described["textures"][0]]),
        json!([1, true, "stones.png"])
    );
}

#[test]
fn render_draws_only_what_is_in_view() {
    let project = Project::new(YARD);
    let instances = |camera| {
        run(&project, &format!("render yard.map -o a.png --size 64x48 --quality low {camera}")).json()["instances"]
            .clone()
    };
    assert_eq!([instances("--zone 0"), instances("--eye 0,9,-40 --target 0,9,-99")], [4, 0]);
    assert_eq!(image::image_dimensions(project.folder.path().join("a.png")).unwrap(), (64, 48));
}

#[cfg(target_os = "linux")]
#[test]
fn render_gives_the_same_picture_on_gl_and_says_what_to_install_with_no_driver() {
    let project = Project::new(&YARD.replace("mesh well 'Models\\well.x'", "animmesh well 'Models\\windmill.x'"));
    let render = |backend| {
        run_with(&project, &["render", "yard.map", "-o", backend, "--size", "160x120"], &[("WGPU_BACKEND", backend)])
    };
    let [vulkan, gl] = ["vulkan", "gl"].map(|backend| {
        let done = render(backend);
        assert_eq!(done.code, 0, "{}", done.messages);
        image::load_from_memory(&std::fs::read(project.folder.path().join(backend)).unwrap()).unwrap().into_rgba8()
    });
    assert!(differing(&vulkan, &gl) < 160 * 120 / 20);
    assert!(render("metal").messages.contains("apt install mesa-vulkan-drivers"));
}

#[cfg(target_os = "linux")]
#[test]
fn lamps_water_and_fog_look_alike_on_gl_and_follow_the_hour_that_is_asked_for() {
    let project = Project::new(&on_slope(YARD));
    let ops = [
        json!({"op": "set_environment", "zone": 0, "preset": "mist"}),
        json!({"op": "add", "zone": 0, "type": "water", "pos": [0, -1, 0], "scale": [24, 1, 24]}),
        json!({"op": "add", "zone": 0, "type": "light", "pos": [3, 4, 2], "properties": {"AtNight": true}}),
    ];
    assert_eq!(edit(&project, &ops).code, 0);
    for quality in ["low", "high"] {
        let render = |backend, hour| {
            let line = format!("render yard.map -o a.png --size 160x120 --zone 0 --quality {quality} --hour {hour}");
            let done = run_with(&project, &Vec::from_iter(line.split(' ')), &[("WGPU_BACKEND", backend)]);
            (image::open(project.folder.path().join("a.png")).unwrap().into_rgba8(), done.json()["lamps"].clone())
        };
        let [(vulkan, lamps), (gl, _), (noon, lamps_at_noon)] =
            [("vulkan", 23), ("gl", 23), ("vulkan", 12)].map(|(backend, hour)| render(backend, hour));
        assert_eq!([lamps, lamps_at_noon], [1, 0]);
        assert!(differing(&vulkan, &gl) < 160 * 120 / 20 && differing(&vulkan, &noon) > 160 * 120 / 2, "{quality}");
    }
}

#[test]
fn scripts_arrange_duplicate_and_replace_as_the_tools_do() {
    let project = Project::new(&on_slope(YARD));
    let both = json!([[0, 1], [0, 2]]);
    let done = edit(
        &project,
        &[
            json!({"op": "drop", "objects": both}),
            json!({"op": "align", "zone": 0, "index": [1, 2], "axis": "z", "to": "min"}),
            json!({"op": "scale", "objects": both, "by": [0.5, 0.5, 0.5]}),
            json!({"op": "slide", "zone": 0, "index": 1, "by": [-1, 0]}),
            json!({"op": "duplicate", "zone": 0, "index": 1, "by": [0, 0, -2]}),
            json!({"op": "turn", "zone": 0, "index": 3, "by": std::f64::consts::FRAC_PI_2}),
            json!({"op": "repeat", "count": 2}),
            json!({"op": "replace", "zone": 0, "index": 5, "type": "oak"}),
            json!({"op": "reorder", "zone": 0, "index": 5, "after": 0}),
            json!({"op": "paste", "zone": 0, "text": "[pine\\] [\\pine]", "pos": [8, 2, 8]}),
        ],
    );
    assert_eq!((done.code, done.messages), (0, String::new()));
    let dumped = run(&project, "dump yard.map").json();
    let placed: Vec<_> = dumped["zones"][0]["objects"]
        .as_array()
        .unwrap()
        .iter()
        .map(|object| format!("{} {}", object["type"], object["pos"]))
        .collect();
    let expected = [
        "\"oak\" [-6.0,-1.5,2.0]",
        "\"well\" [-4.0,-1.0,2.0]",
        "\"rock\" [3.0,0.75,2.0]",
        "\"well\" [-4.0,-1.0,0.0]",
        "\"well\" [-6.0,-1.5,0.0]",
        "\"pine\" [8.0,2.0,8.0]",
    ];
    assert_eq!(placed[1..], expected);
}

#[test]
fn scripts_edit_types_in_either_spelling_of_a_list_and_all_or_nothing() {
    let project = Project::new(YARD);
    let inline = "types = [\n  { name = 'rock', code = 9, model = 'Models/rock.x' }, # ours\n]\n";
    project.write("project.toml", inline);
    let hardness = json!({"name": "Hardness", "kind": "choice", "choices": ["soft", "it's \"hard\""]});
    let script = [
        json!({"op": "add_types", "files": ["Models/oak.glb"]}),
        json!({"op": "set_type", "type": "rock", "keys": {"collision": "box", "properties": [hardness]}}),
        json!({"op": "relink", "type": "well", "model": "Models/barn.x"}),
        json!({"op": "set", "zone": 0, "index": 2, "properties": {"Hardness": "firm"}}),
        json!({"op": "set_type", "type": "oak", "keys": {"scale": -1}}),
    ];
    let refused = edit(&project, &script);
    assert!(
        refused.code == 2 && refused.messages.contains("script:5: `scale` must be a number of more than 0"),
        "{}",
        refused.messages
    );
    assert_eq!((project.read("project.toml"), project.text()), (inline.into(), YARD.into()));
    assert_eq!(edit(&project, &script[..4]).code, 0);
    assert!(project.read("project.toml").contains("# ours") && project.text().contains("mesh well 'Models/barn.x';"));
    let checked = run(&project, "check yard.map");
    assert!(
        checked
            .output
            .contains("error[bad-property]: Hardness of this rock must be one of soft, it's \"hard\", not `firm`"),
        "{}",
        checked.output
    );
}

#[test]
fn check_fix_repairs_what_needs_no_judgement_and_says_so() {
    let floating = YARD.replace("6; 0; 5", "6; 9; 5");
    let broken =
        (floating.replace("  [\\well]\n", "").replace("-1; -1; -1; 0", "-1; -1; -1; -1").replace("[\\zone 1]\n", ""))
            .replace("    mesh rock 'Models\\rock.x';\n", "");
    let project = Project::new(&broken);
    let report = run(&project, "check yard.map").output;
    assert!(
        report.contains("= --fix: Close it with [\\well]") && report.contains("= in the editor: Seat it on the ground"),
        "{report}"
    );
    let fixed = run(&project, "check yard.map --fix");
    assert_eq!(
        (fixed.code, project.text(), fixed.output.matches(": fixed[").count()),
        (0, floating, 4),
        "{}",
        fixed.output
    );
    assert!(fixed.output.contains("warning[floating]"));
}

#[test]
fn a_new_zone_is_saved_with_its_ground_and_can_be_walked_into() {
    let project = Project::new(&on_slope(YARD));
    let script = [
        json!({"op": "add_zone", "beside": 0, "side": "right"}),
        json!({"op": "add_zone", "beside": 0, "side": "left"}),
        json!({"op": "remove_zone", "zone": 3}),
    ];
    assert_eq!(edit(&project, &script).code, 0);
    let walked = run(&project, "walk yard.map --from 0,-5 --to 14,-5").json();
    assert!(walked["zone"] == 2 && (walked["position"][1].as_f64().unwrap() - 3.0).abs() < 0.01, "{walked}");
    let files = project.folder.path().read_dir().unwrap().map(|entry| entry.unwrap().path());
    let new: Vec<_> = files.filter(|file| file.file_name().unwrap().to_string_lossy().starts_with("zone")).collect();
    assert_eq!(
        new.iter().map(|file| image::open(file).unwrap().color()).collect::<Vec<_>>(),
        [image::ColorType::Rgb16]
    );
}

#[test]
fn fix_leaves_alone_whatever_would_lose_text() {
    let well = "  [well\\]\n    Pos = 1; 0; 1;\n  [\\well]\n";
    let cases = [
        YARD.replace("[\\zone 0]", &format!("<<<<<<< a\n{well}=======\n{well}>>>>>>> b\n[\\zone 0]")),
        YARD.replace("    Scale", "    Loot = sword;\n    Loot = coin;\n    Scale"),
        YARD.replace("  [\\well]\n  [rock\\]\n", ""),
        YARD.replace("  [rock\\]\n", ""),
    ];
    for text in cases {
        let project = Project::new(&text);
        run(&project, "check yard.map --fix");
        assert_eq!(project.text(), text);
    }
}

#[test]
fn export_says_what_it_lost_and_overwrites_nothing_that_the_map_needs() {
    let text = on_slope(YARD);
    let project = Project::new(&text);
    assert_eq!(run(&project, "export yard.map -o v1/Мир.map").json()["not_carried_over"][1], "the comments");
    assert!(project.folder.path().join("v1/Мир-files/zone0.x").exists() && run(&project, "check v1/Мир.map").code == 0);
    assert_eq!(run(&project, "export yard.map -o heights.png --zone 0").json()["range"], json!([-3.0, 3.0]));
    for (output, message) in
        [("yard.map", "would overwrite"), ("slope.png", "would overwrite"), ("a.obj", "must end in")]
    {
        let refused = run(&project, &format!("export yard.map -o {output}"));
        assert!(refused.code == 2 && refused.messages.contains(message), "{}", refused.messages);
    }
    let failed = edit(&project, &[json!({"op": "export_2008", "file": "early.map"}), json!({"op": "bake", "zone": 0})]);
    assert!(failed.code == 2 && !project.folder.path().join("early.map").exists() && project.text() == text);
}

#[test]
fn tags_with_the_other_slash_are_put_right() {
    for (right, wrong) in [("[\\well]", "[/well]"), ("[\\zone 0]", "[/zone 0]"), ("[\\zoneobjects]", "[/zoneobjects]")]
    {
        let project = Project::new(&YARD.replace(right, wrong));
        let done = run(&project, "check yard.map --fix");
        assert_eq!((done.code, project.text()), (0, YARD.to_owned()), "{}", done.output);
    }
}
