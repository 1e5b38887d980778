//! The source keeps the order of its layers, and its files import each other in no cycle.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use petgraph::algo::tarjan_scc;
use petgraph::graph::{DiGraph, NodeIndex};

/// A module's path from the crate's root.
type Module = Vec<String>;

/// Each module's code, without its comments and its unit tests.
fn read_modules(folder: &Path, module: &Module, found: &mut BTreeMap<Module, String>) {
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_stem().unwrap().to_str().unwrap();
        let inner = [&module[..], &[name.into()]].concat();
        if path.is_dir() {
            read_modules(&path, &inner, found);
        } else if !module.is_empty() {
            let text = std::fs::read_to_string(&path).unwrap();
            let lines = text.lines().take_while(|line| *line != "mod tests {");
            let code = lines.filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n");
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

/// Whether a statement only passes on names that are defined elsewhere.
fn is_reexport(statement: &str) -> bool {
    statement.lines().any(|line| line.starts_with("pub") && line.contains(" use "))
}

/// The file that defines what a path in `from` names. A re-exported name counts as its origin's.
fn resolve(modules: &BTreeMap<Module, String>, from: &Module, path: &[String]) -> Option<Module> {
    let mut at = from.clone();
    for (index, word) in path.iter().enumerate() {
        let child = [&at[..], std::slice::from_ref(word)].concat();
        match word.as_str() {
            "crate" => at.clear(),
            "super" => _ = at.pop(),
            "self" => {}
            _ if modules.contains_key(&child) && path.len() > 1 => at = child,
            _ if index == 0 => return None,
            _ => return origin(modules, &at, word).or(Some(at)),
        }
    }
    // A path that ends at a module uses nothing yet. Its uses are found by `spelt_out`.
    None
}

/// The file that `module` takes `name` from, by name or with `*`, if it re-exports it.
fn origin(modules: &BTreeMap<Module, String>, module: &Module, name: &String) -> Option<Module> {
    let reexports = || modules[module].split(';').filter(|statement| is_reexport(statement));
    modules.get(module)?;
    if let Some(path) = reexports().flat_map(paths).find(|path| path.len() > 1 && path.last() == Some(name)) {
        return resolve(modules, module, &path);
    }
    let parts = reexports().filter_map(|statement| statement.strip_suffix("::*")?.rsplit([':', ' ']).next());
    let defines = |part: &Module| {
        let kinds = ["const", "fn", "struct", "enum", "type", "trait", "static"];
        let is_definition = |pair: &[Module]| kinds.contains(&pair[0][0].as_str()) && pair[1][0] == *name;
        modules.get(part).is_some_and(|code| paths(code).windows(2).any(is_definition))
    };
    parts.map(|part| [&module[..], &[part.into()]].concat()).find(defines)
}

/// The paths that a file uses. One that starts with an imported module, such as `ops::delete`, is given whole.
fn spelt_out(code: &str) -> Vec<Module> {
    let statements = || code.split(';').filter(|statement| !is_reexport(statement));
    let imports = statements().filter(|statement| statement.lines().any(|line| line.starts_with("use ")));
    let without_self = |path: Module| path.strip_suffix(&["self".into()]).map_or(path.clone(), Vec::from);
    let imported: Vec<Module> = imports.flat_map(paths).map(without_self).collect();
    let whole = |path: Module| match imported.iter().find(|it| path.len() > 1 && it.last() == path.first()) {
        Some(import) => [&import[..], &path[1..]].concat(),
        None => path,
    };
    statements().flat_map(paths).map(whole).collect()
}

/// Each pair of a file and another that it uses.
fn imports() -> BTreeSet<(Module, Module)> {
    let mut modules = BTreeMap::new();
    read_modules(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), &Module::new(), &mut modules);
    let of = |(from, code): (&Module, &String)| {
        let targets = spelt_out(code).into_iter().filter_map(|path| resolve(&modules, from, &path));
        Vec::from_iter(targets.filter(|to| to != from && !to.is_empty()).map(|to| (from.clone(), to)))
    };
    modules.iter().flat_map(of).collect()
}

/// Each group of files that all reach each other through `imports`.
fn cycles(imports: &BTreeSet<(Module, Module)>) -> Vec<String> {
    let mut graph = DiGraph::<String, ()>::new();
    let mut nodes = BTreeMap::new();
    for (from, to) in imports {
        let [from, to] = [from, to].map(|file| *nodes.entry(file).or_insert_with(|| graph.add_node(file.join("/"))));
        graph.add_edge(from, to, ());
    }
    let groups = tarjan_scc(&graph).into_iter().filter(|group| group.len() > 1);
    let names = |group: Vec<NodeIndex>| BTreeSet::from_iter(group.into_iter().map(|node| graph[node].as_str()));
    groups.map(|group| Vec::from_iter(names(group)).join(", ")).collect()
}

#[test]
fn each_layer_leans_only_on_those_before_it() {
    let rows = include_str!("../../src/lib.rs").lines().filter_map(|line| line.strip_prefix("//! | [`"));
    let order: Vec<&str> = rows.filter_map(|row| row.split('`').next()).collect();
    let place =
        |module: &Module| order.iter().position(|layer| *layer == module[0]).expect("the front page lists every layer");
    let imports = imports();
    let is_upward = |(from, to): &&(Module, Module)| place(to) > place(from);
    assert!(imports.contains(&(
        ["check", "record"].map(String::from).into(),
        ["format", "weapon", "drawing"].map(String::from).into()
    )));
    assert_eq!(imports.iter().find(is_upward), None);
}

/// A `mod.rs` counts like any other file, except for the names that it only re-exports.
#[test]
fn files_import_each_other_in_no_cycle() {
    assert_eq!(cycles(&imports()), [""; 0]);
}

#[test]
fn a_cycle_of_three_files_is_found() {
    let pairs = [("a", "b"), ("b", "c"), ("c", "a"), ("c", "d")];
    let imports = pairs.map(|(from, to)| (vec![from.to_owned()], vec![to.to_owned()]));
    assert_eq!(cycles(&imports.into()), ["a, b, c"]);
}
