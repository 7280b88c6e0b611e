//! After a save, what was shown is on disk, and nobody else's work has gone.

use std::fs;

use editor_edit::commands::{Command, TypeEdit};
use editor_session::document::Destination;
use editor_session::save::SaveWarning;
use editor_testing::ground::{lim_texes, raising};
use editor_testing::{Project, YARD, copy_folder};
use engine_level::Level;
use engine_level::prelude::*;
use engine_map::Name;

use crate::driven;
use crate::fixtures::saving::{ELSEWHERE, HILL, hills, hilly, opened};
use crate::fixtures::{open, sculpt};
use crate::support::reload_from_disk;

fn into(project: &Project, copies_assets: bool) -> Destination {
    let root = project.folder.path();
    Destination { new_root: Some(root.to_owned()), copies_assets, ..Destination::at(&root.join("copy.map")) }
}

#[test]
fn files_that_were_deleted_are_put_back_whether_or_not_that_was_noticed() {
    for is_noticed in [false, true] {
        let project = hilly(HILL);
        let mut document = open(&project);
        let types = project.read("project.toml");
        for name in ["0.png", "project.toml"] {
            fs::remove_file(project.folder.path().join(name)).unwrap();
        }
        if is_noticed {
            reload_from_disk(&mut document);
            assert!(document.has_unsaved_work());
        }
        document.save_to(&project.map).unwrap();
        assert_eq!((hills(&project.level()), project.read("project.toml")), ([true, false], types));
        reload_from_disk(&mut document);
        assert!(!document.has_unsaved_work());
    }
}

#[test]
fn a_model_that_is_only_in_memory_is_named_by_the_save() {
    let project = Project::new(YARD);
    let mut session = driven::start(&project);
    fs::remove_file(project.folder.path().join("Models/rock.x")).unwrap();
    let warnings = driven::save(&mut session, Destination::at(&project.map));
    assert!(matches!(&warnings[..], [SaveWarning::AssetLost { .. }]));
    assert!(warnings[0].to_string().contains("rock.x is no longer on disk"));
}

#[test]
fn an_image_that_a_colleague_has_just_replaced_is_taken_in_and_not_put_back() {
    let project = hilly(HILL);
    let theirs = hilly(ELSEWHERE);
    let mut document = open(&project);
    fs::copy(theirs.folder.path().join("0.png"), project.folder.path().join("0.png")).unwrap();
    assert!(document.save_to(&project.map).unwrap_err().to_string().contains("0.png: it has changed on disk"));
    reload_from_disk(&mut document);
    document.save_to(&project.map).unwrap();
    assert_eq!([hills(document.level()), hills(&project.level())], [[false, true]; 2]);
}

#[test]
fn a_project_inside_this_one_with_its_own_images_does_not_share_them() {
    let project = hilly(HILL);
    let inner = hilly(HILL);
    copy_folder(inner.folder.path(), &project.folder.path().join("inner"));
    #[cfg(unix)]
    std::os::unix::fs::symlink("/", project.folder.path().join("disk")).unwrap();
    let mut document = open(&project);
    sculpt(&mut document, ELSEWHERE);
    assert_eq!(document.save_to(&project.map).unwrap(), [""; 0]);
}

#[test]
fn a_map_that_is_saved_into_another_project_keeps_its_ground_and_so_does_that_project() {
    for (copies_assets, is_sculpted) in [(true, false), (false, false), (true, true)] {
        let ours = hilly(HILL);
        let theirs = hilly(ELSEWHERE);
        let to = into(&theirs, copies_assets);
        let mut session = driven::start(&ours);
        if is_sculpted {
            session.edit_now(&raising(session.document().level(), &[[-6.0, -26.0]; 3], 1.0)).unwrap();
        }
        let shown = lim_texes(session.document().level());
        driven::save(&mut session, to.clone());
        let document = session.document();
        assert!(lim_texes(&opened(&to.path)) == shown && lim_texes(document.level()) == shown);
        assert!(!document.has_unsaved_work());
        assert_eq!(document.level().map.to_bytes(), fs::read(&to.path).unwrap());

        // Undoing the new paths must not show the other project's ground, nor write over it.
        driven::go_to_step(&mut session, 0);
        assert_eq!(hills(session.document().level()), [true, false]);
        driven::save(&mut session, Destination::at(&to.path));
        assert!(lim_texes(&opened(&to.path)) == lim_texes(&ours.level()));
        assert_eq!(hills(&theirs.level()), [false, true]);
    }
}

#[test]
fn a_copied_model_keeps_its_own_texture_wherever_it_names_that_from() {
    const MODEL: &str = "xof 0303txt 0032\nMesh { 3; 0;0;0;, 0;1;0;, 1;0;0;; 1; 3;0,1,2;;\n\
        MeshMaterialList { 1; 1; 0;; Material { 1;1;1;1;; 1; 0;0;0;; 0;0;0;; \
        TextureFilename { \"Skins/moss.png\"; } } } }\n";
    for texture in ["Models/Skins/moss.png", "Skins/moss.png"] {
        let [(ours, own), (theirs, other)] = [0, 255].map(|red| {
            let project = Project::new(YARD);
            project.write("Models/rock.x", MODEL);
            let file = project.write(texture, "");
            image::RgbaImage::from_pixel(1, 1, [red, 0, 0, 255].into()).save(&file).unwrap();
            (project, fs::read(file).unwrap())
        });
        let to = into(&theirs, true);
        driven::save(&mut driven::start(&ours), to.clone());
        let skin = |level: Level| {
            let declared = level.map.declaration(level.map.zones()[0].id(), &Name::new("rock")).unwrap();
            fs::read(&level.assets.files_of_model(&declared.path).unwrap()[1]).unwrap()
        };
        assert_eq!([skin(opened(&to.path)), skin(theirs.level())], [own, other], "{texture}");
    }
}

#[test]
fn undoing_an_edit_of_a_type_after_save_as_leaves_the_other_project_its_own_file() {
    let ours = Project::new(YARD);
    let theirs = Project::new(YARD);
    theirs.write("project.toml", format!("# Hers\n{}", theirs.read("project.toml")));
    let to = into(&theirs, true);
    let mut session = driven::start(&ours);
    session.edit_now(&Command::Types(TypeEdit::Remove(Name::new("oak")))).unwrap();
    driven::save(&mut session, to.clone());
    driven::go_to_step(&mut session, 0);
    driven::save(&mut session, Destination::at(&to.path));
    assert!(theirs.read("project.toml").starts_with("# Hers"));
}

#[test]
fn a_map_that_is_still_a_git_lfs_pointer_keeps_the_ground_that_it_may_share() {
    let project = hilly(HILL);
    let text = project.text();
    let other = project.write("other.map", "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 12\n");
    let mut document = open(&project);
    sculpt(&mut document, ELSEWHERE);
    assert!(document.save_to(&project.map).unwrap()[0].contains("Git LFS pointer"));
    sculpt(&mut document, ELSEWHERE);
    assert_eq!(document.save_to(&project.map).unwrap(), [""; 0]);
    project.write("other.map", text);
    assert_eq!(hills(&opened(&other)), [true, false]);
}
