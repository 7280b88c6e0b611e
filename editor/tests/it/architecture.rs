//! The rules of the code's shape that the compiler does not keep: no modules in an import cycle, and no egui in the
//! session.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use editor_testing::in_repository;
use serde_json::Value;
use syn::punctuated::Punctuated;
use syn::visit::{self, Visit};
use syn::{Expr, Item, Token, UseTree};

#[test]
fn no_sibling_modules_import_each_other_in_a_cycle() {
    let roots = crate_roots();
    assert!(roots.iter().any(|root| root.ends_with("session/src/lib.rs")), "{roots:?}");
    let mut report = String::new();
    for root in roots {
        for import in Crate::read(&root).imports_in_cycles() {
            report += &format!("{}: {import}\n", root.display());
        }
    }
    assert!(report.is_empty(), "these imports form cycles:\n{report}");
}

#[test]
fn a_cycle_is_found_through_a_re_export_a_child_and_a_macro_but_not_through_a_test() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("b")).unwrap();
    let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
    let cycles = || Crate::read(&folder.path().join("lib.rs")).imports_in_cycles();
    write("lib.rs", "mod a; mod b; mod c; mod outside; pub use b::{inner::B as Renamed};");
    write("a.rs", "use other::other; use crate::Renamed;");
    write("b/mod.rs", "pub mod inner;");
    write("b/inner.rs", r#"fn f() { println!("{}", super::super::c::C); }"#);
    write("outside.rs", "use crate::{a, b, c};");
    write("c.rs", "#[cfg(test)] mod tests { use crate::a::*; }");
    assert_eq!(cycles(), [""; 0]);
    write("c.rs", "use crate::a::*;");
    assert_eq!(cycles(), ["a -> b (Renamed)", "b -> c (C)", "c -> a (a)"]);
}

#[test]
fn the_session_and_its_tests_do_not_depend_on_egui() {
    let toolkits_of = |package: &str| {
        let tree = cargo(&["tree", "--package", package, "--edges", "normal,build,dev", "--prefix", "none"]);
        ["egui", "eframe"].map(|toolkit| tree.lines().any(|line| line.split(' ').next() == Some(toolkit)))
    };
    assert_eq!(toolkits_of("editor-session"), [false; 2], "`cargo tree -p editor-session -i egui` shows how");
    assert_eq!(toolkits_of("editor-ui"), [true; 2]);
}

fn cargo(arguments: &[&str]) -> String {
    let mut command = Command::new(env!("CARGO"));
    let done = command.args(arguments).arg("--frozen").current_dir(in_repository("")).output().unwrap();
    assert!(done.status.success(), "{}", String::from_utf8_lossy(&done.stderr));
    String::from_utf8(done.stdout).unwrap()
}

/// The root file of each library and program in the workspace.
fn crate_roots() -> Vec<PathBuf> {
    let metadata: Value = serde_json::from_str(&cargo(&["metadata", "--no-deps", "--format-version", "1"])).unwrap();
    let mut roots = Vec::new();
    for package in metadata["packages"].as_array().unwrap() {
        for target in package["targets"].as_array().unwrap() {
            if target["kind"][0] == "lib" || target["kind"][0] == "bin" {
                roots.push(target["src_path"].as_str().unwrap().into());
            }
        }
    }
    roots
}

/// The parts of a path. A module is known by its path from the crate's root.
type Segments = Vec<String>;

/// What each module of a crate names, apart from its tests.
#[derive(Default)]
struct Crate {
    modules: BTreeMap<Segments, Module>,
}

#[derive(Default)]
struct Module {
    /// Every path in its `use` lines and its code, as written.
    paths: BTreeSet<Segments>,
    /// The path that each name from a `use` line stands for.
    imports: BTreeMap<String, Segments>,
}

impl Crate {
    fn read(root: &Path) -> Self {
        let mut read = Self::default();
        read.add_module(Vec::new(), &items_in(root), root.parent().unwrap());
        read
    }

    /// Adds a module and all those inside it, whose files are in `folder`.
    fn add_module(&mut self, path: Segments, items: &[Item], folder: &Path) {
        let mut module = Module::default();
        for item in items {
            let Item::Mod(child) = item else {
                module.visit_item(item);
                continue;
            };
            if child.attrs.iter().any(is_cfg_test) {
                continue;
            }
            let name = child.ident.to_string();
            let child_folder = folder.join(&name);
            let child_items = match &child.content {
                Some((_, items)) => items.clone(),
                None if child_folder.join("mod.rs").exists() => items_in(&child_folder.join("mod.rs")),
                None => items_in(&child_folder.with_extension("rs")),
            };
            self.add_module(joined(&path, name), &child_items, &child_folder);
        }
        self.modules.insert(path, module);
    }

    /// The module that defines what a path names, through any re-exports. `None` if that is outside the crate.
    fn owner(&self, written_in: &[String], path: &[String]) -> Option<Segments> {
        let mut module = written_in.to_vec();
        for (index, segment) in path.iter().enumerate() {
            let child = joined(&module, segment.clone());
            match segment.as_str() {
                "crate" => module.clear(),
                "super" => drop(module.pop()),
                "self" => {}
                _ if self.modules.contains_key(&child) => module = child,
                _ => {
                    // In `use log::log`, the first `log` is a crate, and not the name that the line imports.
                    return match self.modules[&module].imports.get(segment) {
                        Some(import) if import[0] == *segment => None,
                        Some(import) => self.owner(&module, &[import, &path[index + 1..]].concat()),
                        None if index == 0 => None,
                        None => Some(module),
                    };
                }
            }
        }
        Some(module)
    }

    /// For each module, the names that it takes from each of its siblings. What is inside a module counts as part of it.
    fn sibling_imports(&self) -> Graph {
        let mut graph = Graph::new();
        for (user, module) in &self.modules {
            for path in &module.paths {
                let Some(owner) = self.owner(user, path) else { continue };
                let Some(fork) = user.iter().zip(&owner).position(|(one, other)| one != other) else { continue };
                let siblings = graph.entry(user[..=fork].join("::")).or_default();
                siblings.entry(owner[..=fork].join("::")).or_default().insert(path.last().unwrap().clone());
            }
        }
        graph
    }

    /// Describes each import from a sibling that leads back to the importer.
    fn imports_in_cycles(&self) -> Vec<String> {
        let graph = self.sibling_imports();
        let mut found = Vec::new();
        for (user, siblings) in &graph {
            for (sibling, names) in siblings {
                if reachable(&graph, sibling).contains(user.as_str()) {
                    found.push(format!("{user} -> {sibling} ({})", Vec::from_iter(names.clone()).join(", ")));
                }
            }
        }
        found
    }
}

/// The names that a module imports, by that module and then by the sibling that has them.
type Graph = BTreeMap<String, BTreeMap<String, BTreeSet<String>>>;

fn reachable<'a>(graph: &'a Graph, start: &'a str) -> BTreeSet<&'a str> {
    let mut seen = BTreeSet::new();
    let mut pending = vec![start];
    while let Some(module) = pending.pop() {
        if seen.insert(module)
            && let Some(siblings) = graph.get(module)
        {
            pending.extend(siblings.keys().map(String::as_str));
        }
    }
    seen
}

impl Module {
    fn add_use(&mut self, prefix: &[String], tree: &UseTree) {
        match tree {
            UseTree::Path(path) => self.add_use(&joined(prefix, path.ident.to_string()), &path.tree),
            UseTree::Group(group) => {
                for tree in &group.items {
                    self.add_use(prefix, tree);
                }
            }
            UseTree::Glob(_) => drop(self.paths.insert(prefix.to_vec())),
            UseTree::Name(used) => self.add_import(prefix, &used.ident, None),
            UseTree::Rename(used) => self.add_import(prefix, &used.ident, Some(&used.rename)),
        }
    }

    fn add_import(&mut self, prefix: &[String], last: &syn::Ident, alias: Option<&syn::Ident>) {
        let path = if last == "self" { prefix.to_vec() } else { joined(prefix, last.to_string()) };
        let name = match alias {
            Some(alias) => alias.to_string(),
            None => path.last().unwrap().clone(),
        };
        self.paths.insert(path.clone());
        self.imports.insert(name, path);
    }
}

impl Visit<'_> for Module {
    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.add_use(&[], &item.tree);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        // A lone name is a local one, or else has its `use` line.
        if path.segments.len() > 1 {
            self.paths.insert(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        }
        visit::visit_path(self, path);
    }

    /// Looks inside the macros that take a list of expressions. The bodies of others are not parsed.
    fn visit_macro(&mut self, call: &syn::Macro) {
        if let Ok(arguments) = call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated) {
            for argument in &arguments {
                self.visit_expr(argument);
            }
        }
        visit::visit_macro(self, call);
    }
}

fn items_in(file: &Path) -> Vec<Item> {
    let text = fs::read_to_string(file).unwrap_or_else(|error| panic!("{}: {error}", file.display()));
    syn::parse_file(&text).unwrap_or_else(|error| panic!("{}: {error}", file.display())).items
}

fn is_cfg_test(attribute: &syn::Attribute) -> bool {
    attribute.path().is_ident("cfg") && attribute.parse_args::<syn::Ident>().is_ok_and(|word| word == "test")
}

fn joined(path: &[String], last: String) -> Segments {
    let mut longer = path.to_vec();
    longer.push(last);
    longer
}
