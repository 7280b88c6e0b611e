use std::fs;

use engine_base::space::RotationOrder;
use engine_level::prelude::*;
use engine_level::store;
#[cfg(unix)]
use engine_map::Map;
use engine_testing::{MEADOW, write};

#[test]
fn the_root_is_the_project_else_where_most_paths_resolve() {
    let folder = tempfile::tempdir().unwrap();
    let map = write(folder.path(), "игра 1/maps/a.map", MEADOW);
    let root = || store::open(&map, None).unwrap().assets.root().to_owned();
    assert_eq!(root(), folder.path().join("игра 1/maps"));
    write(folder.path(), "игра 1/media/TREE.X", "");
    assert_eq!(root(), folder.path().join("игра 1"));
    write(folder.path(), "project.toml", "");
    assert_eq!(root(), folder.path());
}

#[test]
fn a_mistake_in_the_project_has_a_line_and_spoils_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    write(
        folder.path(),
        "project.toml",
        "\u{feff}rotation_order = 'XYZ'\r\ncode_page = 'klingon'\r\ncodepage = 1\r\n[[types]]\r\nname = 'a'\r\nmodel = 'a.x'\r\nclip = 3",
    );
    let project = store::open(&write(folder.path(), "a.map", MEADOW), None).unwrap().project;
    assert_eq!(project.rotation_order, RotationOrder::Xyz);
    assert_eq!(
        project.mistakes.iter().map(|mistake| (mistake.line, mistake.column)).collect::<Vec<_>>(),
        [(2, 13), (3, 1), (7, 8)]
    );
    assert_eq!(project.types.len(), 1);
}

#[test]
fn a_failed_save_leaves_the_old_file_and_no_litter() {
    let folder = tempfile::tempdir().unwrap();
    let path = write(folder.path(), "a.map", "old");
    let full_disk =
        |out: &mut dyn std::io::Write| out.write_all(b"half").and(Err(std::io::ErrorKind::StorageFull.into()));
    assert!(store::replace_file(&path, full_disk).is_err());
    assert_eq!((fs::read(&path).unwrap(), fs::read_dir(folder.path()).unwrap().count()), (b"old".to_vec(), 1));
}

#[cfg(unix)]
#[test]
fn saving_follows_a_link_keeps_permissions_and_respects_read_only() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = tempfile::tempdir().unwrap();
    let real = write(folder.path(), "real.map", "old");
    let link = folder.path().join("link.map");
    symlink(&real, &link).unwrap();
    fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
    store::save(&Map::read(MEADOW).unwrap(), &link).unwrap();
    assert!(link.is_symlink());
    assert_eq!(
        (fs::read_to_string(&real).unwrap(), real.metadata().unwrap().permissions().mode() & 0o777),
        (MEADOW.into(), 0o640)
    );

    fs::set_permissions(&real, fs::Permissions::from_mode(0o440)).unwrap();
    let refusal = store::save(&Map::read("").unwrap(), &link).unwrap_err().to_string();
    assert!(refusal.ends_with("link.map: the file is read-only"), "{refusal}");
}

#[test]
fn types_have_codes_and_typed_properties_and_each_mistake_costs_only_its_own() {
    use engine_map::project::{Collision, Project, PropertyValue};
    let project = Project::parse(
        "[[types]]\nname = 'NanoTerra'\n\
         [[types]]\nname = 'lamp'\ncode = 1\nmodel = 'lamp.x'\ncollision = 'Box'\n\
         [[types.properties]]\nname = 'Glow'\nkind = 'color'\ndefault = [255, 128, 0]\n\
         [[types.properties]]\nname = 'Power'\nkind = 'number'\nmin = 2\nmax = 9.5\ndefault = 12\n\
         [[types.properties]]\nname = 'Pos'\nkind = 'text'\n",
    );
    assert_eq!(project.mistakes.iter().map(|mistake| mistake.line).collect::<Vec<_>>(), [5, 17, 19]);
    let [terrain, lamp] = &project.types[..] else { panic!("{:?}", project.types) };
    assert_eq!((terrain.code, lamp.code, lamp.collision), (Some(1), None, Collision::Box));
    let map = engine_map::Map::read("[zone 0\\] [lamp\\] power = 2,5; Glow = red; [\\lamp]").unwrap();
    let values = ["Power", "Glow"].map(|name| lamp.value(&map.zones()[0].object(0).unwrap(), name).unwrap());
    assert_eq!(values, [PropertyValue::Number(2.5), PropertyValue::Colour([255, 128, 0])]);
}
