//! The README and `docs`: their commands run, their examples are read, their links lead somewhere, and their tables
//! leave nothing out.

use std::fs;

use editor_testing::in_repository;
use editor_ui::shortcut_text;
use engine_level::prelude::*;
use engine_map::Map;
use engine_map::project::Project;

use crate::support::driver::Driver;
use crate::support::manual::{Page, is_retaking};
use crate::support::tool::subcommands;

#[cfg(target_os = "linux")]
#[test]
fn its_commands_run() {
    // The tutorial's need the map that it builds.
    for page in Page::all().iter().filter(|page| !page.path.ends_with("tutorial.md")) {
        page.run_commands(tempfile::tempdir().unwrap().path());
    }
}

#[test]
fn its_examples_are_read_without_a_mistake() {
    let assert_reads = |text: &str| assert_eq!(Map::read(text).unwrap().damage().count(), 0, "{text}");
    for Page { path, blocks, .. } in Page::all() {
        for (kind, text) in &blocks {
            match kind.as_str() {
                "map" => assert_reads(text),
                "properties" => {
                    assert_reads(&format!("[zone 0\\] [nanoterra\\] Pos = 0; 0; 0;\n{text}[\\nanoterra] [\\zone 0]"))
                }
                "prefab" => assert_eq!(editor_edit::commands::Fragment::parse(text).unwrap().objects().len(), 1),
                "toml" => assert_eq!(Project::parse(text).mistakes, [], "{text}"),
                "jsonl" => {
                    let mut level =
                        engine_level::store::open(&in_repository("samples/valley/valley.map"), None).unwrap();
                    let warnings = editor_session::script::run(&mut level, text).unwrap();
                    assert!(warnings.is_empty(), "{warnings:?}");
                }
                // They are doctests of engine-core.
                "rust" | "rust,no_run" => assert!(path.ends_with("games.md")),
                "sh" | "output" | "text" | "toml Cargo.toml" => {}
                other => panic!("{}: nothing checks a block of `{other}`", path.display()),
            }
        }
    }
}

#[test]
fn its_links_lead_somewhere_and_the_readme_leads_to_every_page() {
    let pages = Page::all();
    let readme = Page::read(in_repository("README.md"));
    for page in &pages {
        for link in page.links.iter().filter(|link| !link.starts_with("https:")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let file = if file.is_empty() { page.path.clone() } else { page.path.with_file_name(file) };
            let is_there =
                file.is_file() && (anchor.is_empty() || Page::read(file).anchors.iter().any(|known| known == anchor));
            assert!(is_there, "{}: {link}", page.path.display());
        }
        let name = page.path.file_name().unwrap().display().to_string();
        assert!(name == "README.md" || readme.links.contains(&format!("docs/{name}")), "{name}");
    }
}

#[test]
fn it_names_every_command_op_problem_and_setting() {
    let assert_names = |page: &str, before: &str, names: Vec<String>| {
        let text = Page::named(page).text;
        assert!(names.len() > 10, "{names:?}");
        let is_named = |name: &&String| ['`', '\n'].iter().any(|end| text.contains(&format!("{before}{name}{end}")));
        assert_eq!(names.iter().find(|name| !is_named(name)), None, "in {page}.md");
    };
    assert_names("command-line", "### ", subcommands());
    assert_names("command-line", "`", editor_session::script::op_names().map(str::to_owned).collect());
    assert_names("format", "`", editor_edit::check::codes().map(str::to_owned).collect());
    let options = editor_edit::shape::Kind::ALL.into_iter().flat_map(|kind| kind.options());
    assert_names("shapes", "`", options.map(|option| option.key.to_owned()).collect());
    let settings = serde_json::to_value(editor_session::settings::Settings::default()).unwrap();
    assert_names("editor", "`", settings.as_object().unwrap().keys().cloned().collect());
}

#[test]
fn its_list_of_keys_is_the_editor_s() {
    let ctx = eframe::egui::Context::default();
    ctx.set_os(eframe::egui::os::OperatingSystem::Nix);
    let mut text = "# Keys\n\nThese are the usual shortcuts. F1 shows them with the mouse's, and [changes them](editor.md#keys). \
        See also the\n[camera](editor.md#camera) and the [play-test](play.md#controls).\n\n| Group | Action | Keys |\n|---|---|---|\n"
        .to_owned();
    for action in editor_ui::all_actions().iter().filter(|action| !action.usual_shortcuts(ctx.os()).is_empty()) {
        let keys: Vec<_> = action
            .usual_shortcuts(ctx.os())
            .iter()
            .map(|shortcut| format!("`{}`", shortcut_text(&ctx, shortcut)))
            .collect();
        text += &format!("| {} | {} | {} |\n", action.group().title(), action.label(), keys.join(" or "));
    }
    if is_retaking() {
        fs::write(in_repository("docs/keys.md"), &text).unwrap();
    }
    assert_eq!(Page::named("keys").text.replace("\r\n", "\n"), text, "set RETAKE_MANUAL to write it");
}

#[test]
fn the_help_menu_writes_it_as_web_pages_whose_links_work() {
    let home = tempfile::tempdir().unwrap();
    let config = home.path().join("Мои настройки #1");
    let mut driver = Driver::launch(None, Some(&config));
    driver.menu(&["Help", "Manual"]);
    let folder = config.join("kept/manual");
    assert!(driver.shows("%20%231/kept/manual/README.html"));
    let pages = Page::all().into_iter().map(|page| folder.join(page.path.strip_prefix(in_repository("")).unwrap()));
    let mut followed = 0;
    for page in pages.map(|path| path.with_extension("html")) {
        let html = fs::read_to_string(&page).unwrap();
        let links = [" href=\"", " src=\""].into_iter().flat_map(|start| html.split(start).skip(1));
        for link in links.map(|rest| rest.split('"').next().unwrap()).filter(|link| !link.starts_with("https:")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = fs::read(if file.is_empty() { page.clone() } else { page.with_file_name(file) });
            let has_anchor = |bytes| String::from_utf8_lossy(bytes).contains(&format!(" id=\"{anchor}\""));
            assert!(
                target.as_ref().is_ok_and(|path| anchor.is_empty() || has_anchor(path)),
                "{}: {link}",
                page.display()
            );
            followed += 1;
        }
    }
    assert!(followed > 100 && fs::read_to_string(folder.join("docs/keys.html")).unwrap().contains("<table>"));
}
