//! A save of several files, made to fail and to crash at each operation in turn.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use engine_assets::{LoadMode, Raster};
use engine_level::Level;
use engine_level::images::Images;
use engine_level::prelude::*;
use engine_level::store::{self, Disk, IfChanged, Known, Operation, Places, StoreError};
use engine_map::Map;
use engine_map::project::Project;
use engine_testing::write;

const OLD_MAP: &str = "[zone 0\\]\n[nanoterra\\]\nPos = 0; 0; 0;\nLimTex = old.png;\n[\\nanoterra]\n[\\zone 0]\n";

fn grey(value: u16) -> Arc<Raster> {
    Arc::new(Raster::filled([3, 3].into(), image::ColorType::Rgb16, [value, 0, 0, u16::MAX]))
}

/// All that a save covers, as a program that opens the map sees it.
#[derive(Debug, PartialEq)]
struct State(String, Vec<u8>, Vec<Option<u16>>);

fn state(level: &Level) -> State {
    let paths = level.map.zones().iter().flat_map(|zone| zone.terrain().unwrap().images());
    let reds = paths.map(|path| Some(level.image(path, LoadMode::Wait)?.ok()?.get([0, 0].into())[0]));
    State(String::from_utf8(level.map.to_bytes()).unwrap(), level.project.source.clone(), reds.collect())
}

/// An edit of the map, its project and its image, with a new image in a new folder.
struct Case {
    folder: tempfile::TempDir,
    map: PathBuf,
    old: Level,
    new: Level,
    states: [State; 2],
}

impl Case {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let map = write(folder.path(), "root/maps/a.map", OLD_MAP);
        let project = write(folder.path(), "root/project.toml", "# old\n");
        fs::write(folder.path().join("root/old.png"), grey(1).encode().unwrap()).unwrap();
        let old = store::open(&map, None).unwrap();
        let mut new = old.clone();
        new.map = Map::read(OLD_MAP.replace("old.png;", "old.png;\nGroundTex = new\\paint.png;")).unwrap();
        new.project = Arc::new(Project::from_bytes(project, b"# new\n".to_vec()));
        new.images.replace("old.png", Some(grey(2)));
        new.images.replace("new\\paint.png", Some(grey(3)));
        Self { states: [state(&old), state(&new)], folder, map, old, new }
    }

    fn save(&self, disk: Disk<'_>) -> Result<Option<StoreError>, StoreError> {
        let mut images = Images::default();
        images.replace("old.png", Some(grey(1)));
        let known = Known {
            map: Some(&self.old.map),
            project: &self.old.project.source,
            images: &images,
            prefabs: &Default::default(),
            may_overwrite: false,
        };
        store::save_level(&self.new, &Places::of(&self.new, &self.map), known, disk)
    }

    fn read(&self) -> State {
        state(&store::open(&self.map, None).unwrap())
    }

    fn files(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        fn walk(path: &Path) -> Vec<(PathBuf, Vec<u8>)> {
            match path.read_dir() {
                Ok(entries) => entries.flat_map(|entry| walk(&entry.unwrap().path())).collect(),
                Err(_) => vec![(path.to_owned(), fs::read(path).unwrap())],
            }
        }
        walk(self.folder.path()).into_iter().collect()
    }

    fn root(&self, name: &str) -> PathBuf {
        self.folder.path().join("root").join(name)
    }

    /// Cut short just after its commit point.
    fn interrupted() -> Self {
        let case = Self::new();
        let renames = Cell::new(0);
        let gate = |operation, _: &Path| {
            renames.set(renames.get() + usize::from(operation == Operation::Rename));
            if renames.get() > 1 { Err(ErrorKind::Other.into()) } else { Ok(()) }
        };
        assert!(case.save(Disk(&gate)).unwrap().is_some());
        case
    }
}

/// Runs something with the operations in a range failing, and says whether it got that far.
fn failing<T>(range: impl std::ops::RangeBounds<usize>, run: impl FnOnce(Disk<'_>) -> T) -> (T, bool) {
    let count = Cell::new(0);
    let has_failed = Cell::new(false);
    let gate = |_, _: &Path| {
        let fails = range.contains(&count.replace(count.get() + 1));
        has_failed.set(has_failed.get() || fails);
        if fails { Err(ErrorKind::StorageFull.into()) } else { Ok(()) }
    };
    (run(Disk(&gate)), has_failed.get())
}

#[test]
fn a_failure_at_any_operation_leaves_the_old_files_or_commits_all_the_new() {
    let mut outcomes = [0, 0];
    for step in 0.. {
        let case = Case::new();
        let before = case.files();
        let (result, has_failed) = failing(step..=step, |disk| case.save(disk));
        match &result {
            Err(error) => assert!(case.files() == before && error.to_string().contains("storage"), "{step}: {error}"),
            Ok(error) => assert_eq!((&case.read(), error.is_some()), (&case.states[1], has_failed), "{step}"),
        }
        outcomes[usize::from(result.is_ok())] += 1;
        assert!(case.save(Disk::REAL).unwrap().is_none());
        assert_eq!((&case.read(), case.files().len()), (&case.states[1], 4), "{step}");
        if !has_failed {
            break;
        }
    }
    assert!(outcomes[0] > 15 && outcomes[1] > 8, "{outcomes:?}");
}

#[test]
fn after_a_crash_at_any_point_opening_gives_the_whole_old_save_or_the_whole_new_one() {
    let mut has_committed = false;
    'crashes: for first in 0.. {
        for second in 0.. {
            let case = Case::new();
            if !failing(first.., |disk| case.save(disk)).1 {
                break 'crashes;
            }
            let left = case.files();
            let seen = case.read();
            assert!(case.files() == left, "a reader repairs nothing");
            has_committed |= seen == case.states[1];
            assert_eq!(seen, case.states[usize::from(has_committed)], "{first}");
            let (_, has_crashed) =
                failing(second.., |disk| store::finish_save(&case.map, None, IfChanged::Refuse, disk));
            assert_eq!(case.read(), seen, "{first}, then {second}");
            assert_eq!(state(&store::open_to_edit(&case.map, None).unwrap()), seen, "{first}, then {second}");
            assert!(!store::is_interrupted(&case.map) && case.read() == seen);
            if !has_crashed {
                break;
            }
        }
    }
    assert!(has_committed);
}

/// A power cut keeps only what was synced.
#[test]
fn everything_is_synced_before_the_commit_and_again_before_the_manifest_goes() {
    let case = Case::new();
    let log = RefCell::new(Vec::new());
    let gate = |operation, path: &Path| {
        log.borrow_mut().push((operation, path.to_owned()));
        Ok(())
    };
    case.save(Disk(&gate)).unwrap();
    let mut unsynced = Vec::<PathBuf>::new();
    let mut renames = 0;
    for (operation, path) in log.take() {
        let is_manifest = path.ends_with(".a.map.saving");
        renames += usize::from(operation == Operation::Rename);
        // The manifest's own temporary name need not last.
        unsynced
            .retain(|pending| !(is_manifest && operation == Operation::Rename && Some(&**pending) == path.parent()));
        assert!(
            unsynced.is_empty() || !(is_manifest || (operation, renames) == (Operation::Rename, 2)),
            "{unsynced:?} at {path:?}"
        );
        match operation {
            Operation::Write => unsynced.push(path),
            Operation::Sync | Operation::SyncFolder => unsynced.retain(|pending| *pending != path),
            _ => unsynced.push(path.parent().unwrap().to_owned()),
        }
    }
    assert_eq!((unsynced, renames), (Vec::new(), 5));
}

#[test]
fn an_interrupted_save_asks_if_a_file_has_changed_since_and_loses_neither_version() {
    for (choice, kept, project) in [
        (IfChanged::Finish, "project.toml.changed", "# new\n"),
        (IfChanged::Abandon, "project.toml.unsaved", "# hers\n"),
    ] {
        let case = Case::interrupted();
        fs::write(case.root("project.toml"), "# hers\n").unwrap();
        let refusal = store::open_to_edit(&case.map, None).err().unwrap().to_string();
        assert!(refusal.contains("project.toml has changed since") && case.read().0 == OLD_MAP, "{refusal}");
        store::finish_save(&case.map, None, choice, Disk::REAL).unwrap();
        let mut both = ["project.toml", kept].map(|name| fs::read_to_string(case.root(name)).unwrap());
        assert_eq!((&*both[0], case.read().0 == OLD_MAP), (project, choice == IfChanged::Abandon));
        both.sort();
        assert_eq!(both, ["# hers\n", "# new\n"]);
    }
}

#[cfg(unix)]
#[test]
fn no_path_in_a_manifest_or_a_map_leads_a_write_out_of_the_root() {
    for path in ["../paint.png", "out/paint.png", "new/../../paint.png"] {
        let mut case = Case::interrupted();
        std::os::unix::fs::symlink(case.folder.path(), case.root("out")).unwrap();
        let outside = |case: &Case| {
            case.folder
                .path()
                .read_dir()
                .unwrap()
                .map(|entry| entry.unwrap().file_name())
                .collect::<std::collections::BTreeSet<_>>()
        };
        let waiting = case.root("new").read_dir().unwrap().next().unwrap().unwrap();
        fs::copy(waiting.path(), case.folder.path().join(waiting.file_name())).unwrap();
        let manifest = case.root("maps/.a.map.saving");
        let before = outside(&case);
        let text = fs::read_to_string(&manifest).unwrap();
        fs::write(&manifest, text.replace("new\\paint.png", path)).unwrap();
        let refusal = store::finish_save(&case.map, None, IfChanged::Finish, Disk::REAL).unwrap_err().to_string();
        assert!(refusal.contains("outside the root"), "{refusal}");
        store::finish_save(&case.map, None, IfChanged::Abandon, Disk::REAL).unwrap();
        case.new.map = Map::read(OLD_MAP.replace("old.png", path)).unwrap();
        case.new.images.replace(path, Some(grey(4)));
        assert!(
            case.save(Disk::REAL).unwrap_err().to_string().contains("outside the root") && outside(&case) == before
        );
    }
}

#[test]
fn a_file_that_is_read_only_or_somebody_else_s_stops_the_whole_save() {
    for name in ["maps/a.map", "project.toml", "old.png"] {
        let case = Case::new();
        let file = case.root(name);
        let before = case.files();
        let mut permissions = file.metadata().unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(&file, permissions).unwrap();
        let refusal = case.save(Disk::REAL).unwrap_err().to_string();
        assert!(refusal.ends_with(&format!("{name}: the file is read-only")) && case.files() == before, "{refusal}");

        let case = Case::new();
        fs::write(case.root(name), if name == "old.png" { grey(9).encode().unwrap() } else { b"# hers".to_vec() })
            .unwrap();
        let before = case.files();
        assert!(
            matches!(case.save(Disk::REAL), Err(StoreError::Changed { path }) if path.ends_with(name))
                && case.files() == before
        );
    }
}

#[test]
fn an_image_that_cannot_be_read_is_only_overwritten_by_agreement_which_covers_no_other_file() {
    let case = Case::new();
    fs::write(case.root("old.png"), "version https://git-lfs.github.com/spec/v1\n").unwrap();
    fs::write(&case.map, OLD_MAP.replace("0; 0; 0", "1; 0; 0")).unwrap();
    let before = case.files();
    let images = Images::default();
    let known = Known {
        map: Some(&case.old.map),
        project: &case.old.project.source,
        images: &images,
        prefabs: &Default::default(),
        may_overwrite: false,
    };
    let places = Places::of(&case.new, &case.map);
    let mut agreed = Vec::new();
    assert!(matches!(case.save(Disk::REAL), Err(StoreError::Changed { path }) if path.ends_with("old.png")));
    for name in ["old.png", "a.map"] {
        let refusal = store::save_level_over(&case.new, &places, known, &agreed, Disk::REAL);
        let Err(StoreError::Changed { path }) = refusal else { panic!("{name} was overwritten") };
        assert!(path.ends_with(name) && case.files() == before);
        agreed.push(path);
    }
    store::save_level_over(&case.new, &places, known, &agreed, Disk::REAL).unwrap();
    assert_eq!(case.read(), case.states[1]);
}

#[cfg(unix)]
#[test]
fn a_file_system_that_cannot_sync_or_set_permissions_still_saves() {
    use rustix::io::Errno;
    let lacking = [Errno::NOTSUP, Errno::OPNOTSUPP, Errno::NOSYS, Errno::INVAL, Errno::NOTTY];
    let all = [Operation::Sync, Operation::SyncFolder, Operation::SetAccess];
    let cases = lacking.map(|code| (code, &all[..])).into_iter();
    for (code, operations) in cases.chain([(Errno::PERM, &all[2..]), (Errno::ACCESS, &all[1..])]) {
        let case = Case::new();
        let gate = |operation, _: &Path| if operations.contains(&operation) { Err(code.into()) } else { Ok(()) };
        assert!(case.save(Disk(&gate)).unwrap().is_none(), "{code}");
        assert_eq!(case.read(), case.states[1]);
    }
    let gate = |operation, _: &Path| if operation == Operation::Sync { Err(Errno::IO.into()) } else { Ok(()) };
    assert!(Case::new().save(Disk(&gate)).is_err(), "a sync that fails has lost the bytes");
}

#[cfg(target_os = "linux")]
#[test]
fn a_save_keeps_each_file_s_group_and_acl() {
    use std::os::unix::fs::{MetadataExt, chown};
    let run = |program: &str, arguments: &[&str], file: &Path| {
        let output = std::process::Command::new(program).args(arguments).arg(file).output().expect("acl is installed");
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    };
    let case = Case::new();
    let files = ["maps/a.map", "old.png", "project.toml"].map(|name| case.root(name));
    // An administrator can give a file to any group, and anybody else only to one of their own.
    let own_groups = String::from_utf8(std::process::Command::new("id").arg("-G").output().unwrap().stdout).unwrap();
    let groups = own_groups.split_whitespace().map(|group| group.parse().unwrap()).chain([4321]);
    for file in &files {
        for group in groups.clone() {
            drop(chown(file, None, Some(group)));
        }
    }
    run("setfacl", &["-m", "u:1234:rw,g:2345:r,o::-"], &files[0]);
    run("setfacl", &["-m", "g:2345:rw"], &files[1]);
    // What is new in the folder would inherit this, which project.toml does not have.
    run("setfacl", &["-d", "-m", "u:3456:rw"], &case.root(""));
    let rights = || files.each_ref().map(|file| (run("getfacl", &["-n"], file), file.metadata().unwrap().gid()));
    let before = rights();
    case.save(Disk::REAL).unwrap();
    assert_eq!((&rights(), &case.read()), (&before, &case.states[1]));
    store::save(&case.old.map, &case.map).unwrap();
    assert_eq!(rights(), before);
}

#[test]
fn of_saves_that_start_together_one_goes_through_and_the_others_see_its_change() {
    let case = Case::new();
    // A crash leaves this behind.
    fs::write(case.root("maps/.saving-lock"), "").unwrap();
    let save = |number: usize| {
        let mut level = case.old.clone();
        level.map = Map::read(format!("// {number}\n{OLD_MAP}")).unwrap();
        let project = &case.old.project.source;
        let images = &case.old.images;
        let known =
            Known { map: Some(&case.old.map), project, images, prefabs: &Default::default(), may_overwrite: false };
        let gate = |_, _: &Path| {
            // The lock is in the folder itself, where another machine sees it.
            assert!(case.root("maps/.saving-lock").exists());
            std::thread::sleep(std::time::Duration::from_millis(5));
            Ok(())
        };
        store::save_level(&level, &Places::of(&level, &case.map), known, Disk(&gate))
    };
    let outcomes = std::thread::scope(|scope| {
        [0, 1, 2, 3].map(|number| scope.spawn(move || save(number))).map(|thread| thread.join().unwrap())
    });
    let refused = outcomes.iter().filter(|outcome| matches!(outcome, Err(StoreError::Changed { .. }))).count();
    assert_eq!((refused, case.files().len()), (3, 3));
}

#[test]
fn a_save_waits_for_each_file_that_is_held_for_a_moment() {
    let case = Case::new();
    let attempts = Cell::new(0);
    let gate = |operation, _: &Path| {
        if !matches!(operation, Operation::CreateFolder | Operation::Create | Operation::Rename | Operation::Remove) {
            return Ok(());
        }
        attempts.set(attempts.get() + 1);
        if attempts.get() % 3 == 0 { Ok(()) } else { Err(ErrorKind::ResourceBusy.into()) }
    };
    assert!(case.save(Disk(&gate)).unwrap().is_none());
    assert_eq!((&case.read(), case.files().len()), (&case.states[1], 4));
}

#[test]
fn a_file_that_stays_held_is_named_and_the_next_save_finishes_the_work() {
    let case = Case::new();
    let gate = |_, path: &Path| if path.ends_with("old.png") { Err(ErrorKind::ResourceBusy.into()) } else { Ok(()) };
    let trouble = case.save(Disk(&gate)).unwrap().unwrap().to_string();
    assert!(trouble.contains("old.png") && trouble.ends_with("Another program may have it open"), "{trouble}");
    assert_eq!(case.read(), case.states[1]);
    assert!(case.save(Disk::REAL).unwrap().is_none());
    assert_eq!((&case.read(), case.files().len()), (&case.states[1], 4));
}

#[test]
fn a_save_keeps_the_letter_case_of_the_files_and_folders_that_are_there() {
    let case = Case::new();
    fs::rename(case.root("old.png"), case.root("OLD.png")).unwrap();
    fs::create_dir(case.root("New")).unwrap();
    case.save(Disk::REAL).unwrap();
    let expected = ["New/paint.png", "OLD.png", "maps/a.map", "project.toml"].map(|name| case.root(name));
    assert_eq!(Vec::from_iter(case.files().into_keys()), expected);
}

#[test]
fn a_save_works_past_the_260_letters_of_a_path_on_windows() {
    let mut case = Case::new();
    let root = case.folder.path().join("a long name for a folder/".repeat(12)).join("root");
    fs::create_dir_all(root.parent().unwrap()).unwrap();
    fs::rename(case.root(""), &root).unwrap();
    case.map = root.join("maps/a.map");
    let moved = store::open(&case.map, None).unwrap();
    case.new.assets = moved.assets;
    case.new.project = Arc::new(Project::from_bytes(root.join("project.toml"), b"# new\n".to_vec()));
    assert!(case.save(Disk::REAL).unwrap().is_none());
    assert_eq!(case.read(), case.states[1]);
    store::save(&case.old.map, &case.map).unwrap();
    assert_eq!(case.read().0, OLD_MAP);
}
