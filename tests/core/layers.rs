//! The source keeps the order of its layers, and no two of its files import each other.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// A module's path from the crate's root.
type Module = Vec<String>;

/// Each module's code, without comments.
fn read_modules(folder: &Path, module: &Module, found: &mut BTreeMap<Module, String>) {
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_stem().unwrap().to_str().unwrap();
        let inner = [&module[..], &[name.into()]].concat();
        if path.is_dir() {
            read_modules(&path, &inner, found);
        } else if !module.is_empty() {
            let text = std::fs::read_to_string(&path).unwrap();
            let code = text.lines().filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n");
            found.insert(if name == "mod" { module.clone() } else { inner }, code);
        }
    }
}

/// Every path in some code, with each `a::{b, c}` spelt out.
fn paths(code: &str) -> Vec<Module> {
    let mut found = Vec::new();
    let mut groups = Vec::<Module>::new();
    let mut path = Module::new();
    let mut rest = code;
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    while let Some(first) = rest.chars().next() {
        let length = if is_word(first) { rest.find(|it| !is_word(it)).unwrap_or(rest.len()) } else { first.len_utf8() };
        let token;
        (token, rest) = rest.split_at(length);
        if is_word(first) {
            path.push(token.into());
            if let Some(after) = rest.strip_prefix("::{") {
                groups.push(path.clone());
                rest = after;
            } else if let Some(after) = rest.strip_prefix("::") {
                rest = after;
            } else {
                found.push(std::mem::replace(&mut path, groups.last().cloned().unwrap_or_default()));
            }
        } else if first == '}' || groups.is_empty() {
            groups.pop();
            path = groups.last().cloned().unwrap_or_default();
        }
    }
    found
}

/// The module that defines what a path in `from` names. A name that a module only passes on counts as its origin's.
fn resolve(modules: &BTreeMap<Module, String>, from: &Module, path: &[String]) -> Option<Module> {
    let mut at = from.clone();
    for (place, word) in path.iter().enumerate() {
        let inner = [&at[..], std::slice::from_ref(word)].concat();
        match word.as_str() {
            "crate" => at.clear(),
            "super" => _ = at.pop(),
            "self" => {}
            _ if modules.contains_key(&inner) && path.len() > 1 => at = inner,
            _ if place == 0 => return None,
            _ => {
                let is_passed_on = |used: &Module| {
                    used.len() > 1 && used.last() == Some(word) && !["crate", "super"].contains(&&*used[0])
                };
                let uses = modules.get(&at)?.split(';').filter(|statement| statement.contains("use ") && at != *from);
                let origin = uses.flat_map(paths).find(is_passed_on);
                return origin.and_then(|origin| resolve(modules, &at, &origin)).or(Some(at));
            }
        }
    }
    Some(at)
}

fn imports() -> BTreeSet<(Module, Module)> {
    let mut modules = BTreeMap::new();
    read_modules(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), &Module::new(), &mut modules);
    let of = |(from, code): (&Module, &String)| {
        let targets = paths(code).into_iter().filter_map(|path| resolve(&modules, from, &path));
        Vec::from_iter(targets.filter(|to| to != from && !to.is_empty()).map(|to| (from.clone(), to)))
    };
    modules.iter().flat_map(of).collect()
}

#[test]
fn each_layer_leans_only_on_those_before_it() {
    let rows = include_str!("../../src/lib.rs").lines().filter_map(|line| line.strip_prefix("//! | [`"));
    let order: Vec<&str> = rows.filter_map(|row| row.split('`').next()).collect();
    let place =
        |module: &Module| order.iter().position(|layer| *layer == module[0]).expect("the front page lists every layer");
    let imports = imports();
    let is_upward = |(from, to): &&(Module, Module)| place(to) > place(from);
    assert!(
        imports
            .contains(&(["check", "record"].map(String::from).into(), ["format", "weapon"].map(String::from).into()))
    );
    assert_eq!(imports.iter().find(is_upward), None);
}

/// A module may share types with its own parts. The window is left out, because each of its panels is both drawn by
/// `App` and given it.
#[test]
fn no_two_files_import_each_other() {
    let imports = imports();
    let is_mutual = |(from, to): &&(Module, Module)| {
        from < to && !to.starts_with(from) && from[0] != "ui" && imports.contains(&(to.clone(), from.clone()))
    };
    let pairs = imports.iter().filter(is_mutual).map(|(from, to)| format!("{} and {}", from.join("/"), to.join("/")));
    assert_eq!(Vec::from_iter(pairs), [""; 0]);
}
