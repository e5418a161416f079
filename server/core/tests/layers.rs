//! Holds the modules to the layers that docs/contributors/architecture.md draws.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

use syn::{Item, UseTree, visit::Visit};

/// From the top. A layer may import only those in later rows.
const LAYERS: &[&[&str]] = &[
    &["cli"],
    &["net", "cluster"],
    &["maintenance"],
    &["administration"],
    &["lobby"],
    &["matches"],
    &["players"],
    &["admission"],
    &["store", "room"],
    &["model"],
    &["support"],
];

/// A name, and the only layers that may use it.
const CONFINED: &[(&str, &[&str])] = &[
    ("axum", &["cli", "net"]),
    ("tokio_tungstenite", &["net"]),
    ("async_nats", &["cluster"]),
    ("sqlx", &["store"]),
    ("skillratings", &["players"]),
];

/// A layer, and a name that it may not use. The room does no IO, and the store runs no game's code.
const BARRED: &[(&str, &str)] =
    &[("room", "tokio"), ("store", "Rules"), ("store", "Position"), ("store", "Step")];

type Name = Vec<String>;

/// Every path that a module names, outside its tests.
#[derive(Default)]
struct Paths(Vec<Name>);

impl Paths {
    fn add_tree(&mut self, mut prefix: Name, tree: &UseTree) {
        match tree {
            UseTree::Path(path) => {
                prefix.push(path.ident.to_string());
                self.add_tree(prefix, &path.tree);
            }
            UseTree::Group(group) => {
                group.items.iter().for_each(|item| self.add_tree(prefix.clone(), item))
            }
            UseTree::Name(syn::UseName { ident })
            | UseTree::Rename(syn::UseRename { ident, .. }) => {
                self.0.push([prefix, vec![ident.to_string()]].concat());
            }
            UseTree::Glob(_) => self.0.push(prefix),
        }
    }
}

impl Visit<'_> for Paths {
    fn visit_item(&mut self, item: &Item) {
        match item {
            Item::Use(import) => self.add_tree(Vec::new(), &import.tree),
            Item::Mod(module) if module.ident == "tests" => {}
            other => syn::visit::visit_item(self, other),
        }
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.0.push(path.segments.iter().map(|each| each.ident.to_string()).collect());
        syn::visit::visit_path(self, path);
    }
}

fn read_sources(folder: &Path, module: &[String], sources: &mut BTreeMap<Name, String>) {
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        let stem = path.file_stem().unwrap().to_str().unwrap();
        let inner = [module, &[stem.to_owned()]].concat();
        match stem {
            "tests" | "lib" => {}
            _ if path.is_dir() => read_sources(&path, &inner, sources),
            "mod" => _ = sources.insert(module.into(), std::fs::read_to_string(path).unwrap()),
            _ => _ = sources.insert(inner, std::fs::read_to_string(path).unwrap()),
        }
    }
}

/// A path from the crate's root, if it starts with `crate`, `super` or `self`.
fn resolve(module: &[String], path: &[String]) -> Option<Name> {
    match path[0].as_str() {
        "crate" => Some(path[1..].into()),
        "self" => Some([module, &path[1..]].concat()),
        "super" => {
            let ups = path.iter().take_while(|part| *part == "super").count();
            Some([&module[..module.len() - ups], &path[ups..]].concat())
        }
        _ => None,
    }
}

fn faults(sources: &BTreeMap<Name, String>) -> BTreeSet<String> {
    let row = |layer: &str| LAYERS.iter().position(|row| row.contains(&layer));
    let (mut faults, mut imports) = (BTreeSet::new(), BTreeSet::new());
    for (module, source) in sources {
        let (layer, place, mut paths) = (module[0].as_str(), module.join("::"), Paths::default());
        faults.extend(row(layer).is_none().then(|| format!("{layer} is not a listed layer")));
        paths.visit_file(&syn::parse_file(source).unwrap());
        for path in paths.0 {
            for name in &path {
                let is_confined =
                    CONFINED.iter().any(|(own, to)| own == name && !to.contains(&layer));
                if is_confined || BARRED.contains(&(layer, name)) {
                    faults.insert(format!("{place} uses {name}"));
                }
            }
            let Some(target) = resolve(module, &path) else { continue };
            // The two modules, with one parent, that the import goes between.
            let Some(fork) = module.iter().zip(&target).position(|(own, other)| own != other)
            else {
                continue;
            };
            if fork == 0 && row(&target[0]) <= row(layer) {
                faults.insert(format!("{place} imports {}, which is not below it", target[0]));
            } else if sources.contains_key(&target[..=fork]) {
                imports.insert((module[..=fork].join("::"), target[..=fork].join("::")));
            }
        }
    }
    // What is left once the modules that import nothing, or that nothing imports, are peeled off.
    let mut count = usize::MAX;
    while std::mem::replace(&mut count, imports.len()) != count {
        let (importers, imported): (BTreeSet<_>, BTreeSet<_>) = imports.iter().cloned().unzip();
        imports.retain(|(from, to)| imported.contains(from) && importers.contains(to));
    }
    faults.extend(imports.iter().map(|(from, to)| format!("{from} imports {to} in a cycle")));
    faults
}

#[test]
fn no_import_goes_up_or_round() {
    let mut sources = BTreeMap::new();
    read_sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), &[], &mut sources);
    assert!(LAYERS.concat().iter().all(|&layer| sources.contains_key(&vec![layer.to_owned()])));
    assert_eq!(faults(&sources), BTreeSet::new());
}

#[test]
fn each_kind_of_fault_is_found() {
    let sources = [
        ("room", "use crate::{model::Row, store::Tx};"),
        ("store", "fn run(_: host::Rules) { crate::lobby::start(); }"),
        ("net::a", "use super::b::B;"),
        ("net::b", "use crate::net::a;"),
        ("net::c", "use super::a;"),
    ];
    let sources =
        sources.map(|(name, text)| (name.split("::").map(String::from).collect(), text.into()));
    let expected = [
        "net::a imports net::b in a cycle",
        "net::b imports net::a in a cycle",
        "room imports store, which is not below it",
        "store imports lobby, which is not below it",
        "store uses Rules",
    ];
    assert_eq!(Vec::from_iter(faults(&sources.into())), expected);
}
