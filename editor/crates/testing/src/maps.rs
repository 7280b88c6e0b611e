//! The texts of the maps that most tests start from.

use std::collections::BTreeSet;

/// Where the well of [`YARD`] stands.
pub const WELL: [f64; 3] = [-6.0, 0.0, 2.0];
/// Where the rock of [`YARD`] stands.
pub const ROCK: [f64; 3] = [6.0, 0.0, 5.0];

/// The yard with more objects at the end of its first zone, from index 3 on.
pub fn yard_with(objects: &[(&str, [f64; 3])]) -> String {
    let mut added = String::new();
    for (name, [x, y, z]) in objects {
        added += &format!("  [{name}\\]\n    Pos = {x}; {y}; {z};\n  [\\{name}]\n");
    }
    YARD.replace("[\\zone 0]", &(added + "[\\zone 0]"))
}

/// Makes the yard's first zone rise by 1 in 4 along X, through 0 at its middle. The well stands on that, and the rock is
/// 1 above it.
pub fn on_slope(text: &str) -> String {
    (text.replacen("Size = 24; 24;", "Size = 24; 24; LimTex = slope.png; HeightRange = -3; 3;", 1))
        .replace("-6.00; 0.00;", "-6.00; -1.5;")
        .replace("6; 0; 5", "6; 2.5; 5")
}

/// Two flat zones with a well and a mirrored rock.
pub const YARD: &str = "\
// The yard
[zone 0\\]
  [zoneobjects\\]
    mesh well 'Models\\well.x';
    mesh rock 'Models\\rock.x';
  [\\zoneobjects]
  [nanoterra\\]
    Pos = 0; 0; 0;
    Neighbors = -1; 1; -1; -1;
    Size = 24; 24;
  [\\nanoterra]
  [well\\]
    Pos = -6.00; 0.00; 2.00; // keep
  [\\well]
  [rock\\]
    Pos = 6; 0; 5;
    Rotate = 0; 3.1416; 0;
    Scale = -2; 2; 2;
  [\\rock]
[\\zone 0]
[zone 1\\]
  [nanoterra\\]
    Pos = 0; 0; 24;
    Neighbors = -1; -1; -1; 0;
    Size = 24; 24;
  [\\nanoterra]
[\\zone 1]
";

/// Zones of 200 units in a row along X, with stock trees, rocks and houses all over them.
pub fn forest(zones: u32, per_zone: usize) -> String {
    const MODELS: [&str; 6] = ["oak.glb", "pine.x", "birch.glb", "pine.x", "rock.x", "cottage.glb"];
    let type_name = |file: &'static str| file.split('.').next().unwrap();
    let mut rng = fastrand::Rng::with_seed(1);
    let mut text = String::new();
    for zone in 0..zones {
        text += &format!("[zone {zone}\\]\n");
        if zone == 0 {
            text += "  [zoneobjects\\]\n";
            for file in BTreeSet::from(MODELS) {
                text += &format!("    mesh {} 'Models\\{file}';\n", type_name(file));
            }
            text += "  [\\zoneobjects]\n";
        }
        let left = i64::from(zone) - 1;
        let right = if zone + 1 < zones { i64::from(zone) + 1 } else { -1 };
        text += &format!(
            "  [nanoterra\\] Pos = {}; 0; 0; Neighbors = {left}; -1; {right}; -1; Size = 200; 200; [\\nanoterra]\n",
            zone * 200
        );
        for _ in 0..per_zone {
            let name = type_name(MODELS[rng.usize(..16) / 3]);
            let [x, z, turn] = [0; 3].map(|_| rng.f64() * 198.0 - 99.0);
            text +=
                &format!("  [{name}\\]\n    Pos = {x:.2}; 0; {z:.2};\n    Rotate = 0; {turn:.3}; 0;\n  [\\{name}]\n");
        }
        text += &format!("[\\zone {zone}]\n");
    }
    text
}
