//! The order of the folders in `src/`, which is that of the table in docs/architecture.md.

use regex::Regex;

use crate::support::repository;

fn order() -> Vec<String> {
    let page = std::fs::read_to_string(repository("docs/architecture.md")).unwrap();
    let rows = Regex::new(r"(?m)^\| `([\w/]+?)(?:/|\.rs)`").unwrap();
    rows.captures_iter(&page).map(|row| row[1].into()).collect()
}

/// The paths from the crate's root that a file names, with slashes between their parts.
fn imports(module: &str, code: &str) -> Vec<String> {
    let paths =
        Regex::new(r"\b(crate::|(?:super::)+)((?:\w+::)*)(?:\{([^;]*)\}|(\w+|\*))").unwrap();
    let nested = Regex::new(r"\{[^{}]*\}").unwrap();
    let mut found = Vec::new();
    for path in paths.captures_iter(code) {
        let mut start = Vec::from_iter(module.split('/').filter(|_| &path[1] != "crate::"));
        start.truncate(start.len().saturating_sub(path[1].matches("super").count()));
        let items = nested.replace_all(path.get(3).or(path.get(4)).unwrap().as_str(), "");
        for item in items.split(',').map(str::trim).filter(|item| !item.is_empty()) {
            let rest = format!("{}{item}", &path[2]).replace("::", "/");
            found.push([&start[..], &[&*rest]].concat().join("/"));
        }
    }
    found
}

fn wrong_imports(order: &[String], module: &str, code: &str) -> Vec<String> {
    let is_in = |path: &str, folder: &str| format!("{path}/").starts_with(&format!("{folder}/"));
    let place = |path: &str| order.iter().position(|folder| is_in(path, folder));
    let own = place(module).unwrap_or_else(|| panic!("docs/architecture.md lacks {module}"));
    // The opt-in commands stand side by side, so none may use another.
    let is_sibling = |path: &str| is_in(module, "opt_in") && is_in(path, "opt_in");
    let is_allowed =
        |path: &str| place(path).is_some_and(|it| it == own || (it < own && !is_sibling(path)));
    // In a test module, `super` is the file itself.
    let (code, tests) = code.split_once("\nmod tests {").unwrap_or((code, ""));
    let all = [imports(module, code), imports(&format!("{module}/tests"), tests)].concat();
    all.into_iter()
        .filter(|path| !is_allowed(path))
        .map(|it| format!("{module} uses {it}"))
        .collect()
}

#[test]
fn no_folder_imports_a_later_one() {
    let (order, root, mut wrong, mut files) = (order(), repository("src"), Vec::new(), 0);
    for file in glob::glob(&format!("{}/**/*.rs", root.display())).unwrap().flatten() {
        let name = file.strip_prefix(&root).unwrap().with_extension("");
        let name = name.to_string_lossy().replace('\\', "/");
        if !["lib", "main", "opt_in/mod"].contains(&&*name) {
            let code = std::fs::read_to_string(&file).unwrap();
            wrong.extend(wrong_imports(&order, name.trim_end_matches("/mod"), &code));
            files += 1;
        }
    }
    assert!(files > 100 && wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_wrong_import_is_found_however_it_is_written() {
    for (module, code) in [
        ("score/tally", "use crate::report::Report;"),
        ("score/tally", "use crate::{base::{Error, text}, render};"),
        ("score/tally", "fn f() { super::super::cli::run_cli(); }"),
        ("score", "use super::scan::Scan;"),
        ("score", "use crate::Judge;"),
        ("opt_in/pact/sheet", "use crate::opt_in::probe::Evidence;"),
    ] {
        assert_eq!(wrong_imports(&order(), module, code).len(), 1, "{code}");
    }
}
