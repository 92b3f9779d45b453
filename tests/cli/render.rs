//! A report in each format.

use serde_json::{Value, json};

use crate::support::bench::{Bench, MUDDLE};
use crate::support::gallery::{EXTENSIONS, gallery};
use crate::support::{LIBRARY, Sandbox, strings};

/// Under rubric 1.0, where embedded judges' ballots count.
fn library() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("my api/tools.json", std::fs::read_to_string(LIBRARY).unwrap());
    sandbox.write(
        "tooljury-waivers.toml",
        "[[waive]]\nrule = 'name-vague'\ntool = 'process'\nreason = 'Clients use it.'",
    );
    sandbox
        .run(&["scan", "my api/tools.json", "--jury=lexical", "--rubric=1.0", "-o", "report.json"])
        .exits(0);
    sandbox
}

fn rendered(sandbox: &Sandbox, format: &str) -> String {
    sandbox.run(&["render", "report.json", "--format", format]).exits(0).stdout.clone()
}

#[test]
fn markdown_leads_with_the_grade_and_what_to_fix() {
    let bench = Bench::new();
    bench.scan("report.json", &[]);
    insta::with_settings!({filters => [(r"\d{4}-\d\d-\d\dT[\d:]+Z", "TIME")]}, {
        insta::assert_snapshot!(rendered(&bench.sandbox, "markdown"));
    });
    bench.append_to_description(MUDDLE);
    bench.scan("worse.json", &[]);
    insta::assert_snapshot!(
        "comparison",
        bench.run(&["compare", "report.json", "worse.json", "-f", "md"]).stdout
    );
}

#[test]
fn a_promised_gain_is_what_the_fix_brings() {
    let sandbox = library();
    let markdown = rendered(&sandbox, "markdown");
    let report = sandbox.json("report.json");
    let figure = |pointer: &str| report.pointer(pointer).unwrap().as_f64().unwrap();
    // A tenth of selection, which weighs 45 of the 70 that a screening measures.
    let gain = (100.0 - figure("/score/tools/8/selection")) / 10.0 * 45.0 / 70.0;
    assert!(markdown.contains(&format!("+{gain:.1} `process` was not called")), "{markdown}");

    let tools = |described: Value| json!([{"name": "count_sheep", "description": "Tallies the flock in one field.", "inputSchema": {"type": "object", "properties": {"q": {"type": "string", "description": described}}}}]);
    let score = |described: Value| {
        sandbox
            .write("one.json", tools(described))
            .run(&["scan", "one.json", "--jury", "lexical", "-o", "report.json"])
            .exits(0);
        sandbox.json("report.json")["score"]["value"].as_f64().unwrap()
    };
    let gain = score("The field's name on the map.".into()) - score("".into());
    assert!(
        rendered(&sandbox, "md")
            .contains(&format!("+{gain:.1} 1 finding of `parameter-undescribed`"))
    );
}

#[test]
fn sarif_points_at_the_line_and_keeps_its_fingerprints_when_lines_move() {
    let sandbox = library();
    let results = |sarif: &str| {
        serde_json::from_str::<Value>(sarif).unwrap()["runs"][0]["results"]
            .as_array()
            .unwrap()
            .clone()
    };
    let waived = |sarif: &str| {
        results(sarif)
            .into_iter()
            .find(|it| it["suppressions"][0]["justification"] == "Clients use it.")
            .unwrap()
    };
    let before = waived(&rendered(&sandbox, "sarif"));
    let (place, source) =
        (&before["locations"][0]["physicalLocation"], sandbox.read("my api/tools.json"));
    let line = place["region"]["startLine"].as_u64().unwrap() as usize;
    assert_eq!(place["artifactLocation"]["uri"], "my%20api/tools.json");
    assert!(source.lines().nth(line - 1).unwrap().contains(r#""name": "process""#));

    let moved = sandbox.write("my api/tools.json", format!("\n\n{source}")).run(&[
        "lint",
        "my api/tools.json",
        "--rubric=1.0",
        "-f",
        "sarif",
    ]);
    let after = waived(&moved.stdout);
    assert_eq!(after["locations"][0]["physicalLocation"]["region"]["startLine"], line + 2);
    assert_eq!(after["partialFingerprints"], before["partialFingerprints"]);
}

#[test]
fn junit_has_a_case_for_each_task_and_defect_and_csv_a_row_for_each_tool() {
    let sandbox = library();
    let (report, junit) = (sandbox.json("report.json"), rendered(&sandbox, "junit"));
    let count = |pointer: &str| report.pointer(pointer).unwrap().as_array().unwrap().len();
    assert_eq!(junit.matches("<testcase ").count(), count("/suite/tasks") + count("/defects"));
    assert!(
        junit.contains(
            r#"name="process#1"><failure message="0 of 2 kept ballots are right">Request: "#
        ),
        "{junit}"
    );
    assert!(junit.contains(r#"<skipped message="waived: Clients use it.">"#));

    let csv = rendered(&sandbox, "CSV");
    let names = Vec::from_iter(csv.lines().skip(1).map(|row| row.split(',').next().unwrap()));
    assert_eq!(names, strings(&report["score"]["tools"], "name"));
    let ballots = sandbox.run(&["render", "report.json", "--table", "ballots"]);
    assert_eq!(ballots.stdout.lines().count(), count("/ballots") + 1);
    sandbox
        .run(&["render", "report.json", "--table", "ballot"])
        .fails(2, "did you mean `ballots`?");
}

#[test]
fn a_badge_and_a_page_say_when_a_grade_is_not_to_be_trusted() {
    let sandbox = library();
    let badge = rendered(&sandbox, "badge");
    assert!(badge.contains(">tool screening<") && badge.contains(">provisional<"), "{badge}");
    let mut report = sandbox.json("report.json");
    (report["score"]["value"], report["score"]["provisional"]) = (99.into(), false.into());
    sandbox.write("report.json", report);
    for format in ["badge", "html", "markdown"] {
        assert!(rendered(&sandbox, format).contains("does not verify"), "{format}");
    }
}

#[test]
fn a_report_with_any_list_emptied_still_renders() {
    let sandbox = library();
    let report = sandbox.json("report.json");
    for list in [
        "/score/tools",
        "/score/judges",
        "/ballots",
        "/suite/tasks",
        "/defects",
        "/surface/sources",
    ] {
        let mut edited = report.clone();
        *edited.pointer_mut(list).unwrap() = json!([]);
        sandbox.write("report.json", edited);
        for format in ["html", "junit", "sarif"] {
            assert!(rendered(&sandbox, format).contains("tooljury"), "{list} {format}");
        }
    }
}

#[test]
fn no_format_passes_on_a_control_or_markup() {
    let sandbox = gallery().sandbox;
    let files = ["hostile", "lint"]
        .iter()
        .flat_map(|name| EXTENSIONS.map(|extension| format!("{name}.{extension}")));
    for file in files.chain(
        ["ballots.csv", "comparison.md", "study.html", "site/index.html", "site/ranking.csv"]
            .map(String::from),
    ) {
        let text = sandbox.read(&file);
        assert!(
            !text.contains(['\u{1b}', '\u{202e}', '\u{2066}', '\u{ffff}', '\0'])
                && (file.ends_with(".html") || !text.contains("\n# c")),
            "{file}"
        );
        if [".html", ".xml", ".svg"].iter().any(|extension| file.ends_with(extension)) {
            let text = text.replace("<img src=\"data:image/svg+xml;base64,", "a plot of ours");
            assert!(!text.contains("<img") && !text.contains("]]>"), "{file}");
        }
    }
    let messages = sandbox.json("hostile.sarif")["runs"][0]["results"].to_string();
    assert!(messages.contains(r"\\[a\\](http://e.example) `b` @all {{0}}"));
    assert!(sandbox.read("hostile.csv").contains("\n'=cmd|"));
}

#[test]
fn a_rendering_never_replaces_its_input() {
    let sandbox = library();
    sandbox.run(&["render", "report.json", "--out", "./report.json"]).fails(2, "would be lost");
    sandbox.run(&["lint", "report.json", "--out", "report.json"]).fails(2, "would be lost");
    sandbox.run(&["render", "my api/tools.json"]).fails(2, "is no agent-tool-report");
}

#[test]
fn saved_findings_render_as_fresh_ones_do() {
    let sandbox = library();
    sandbox.run(&["lint", "my api/tools.json", "--out", "report.json"]).exits(0);
    assert_eq!(
        rendered(&sandbox, "sarif"),
        sandbox.run(&["lint", "my api/tools.json", "-f", "sarif"]).stdout
    );
}

#[cfg(unix)]
#[test]
fn open_saves_a_page_beside_the_report_and_hands_it_to_the_browser() {
    use std::os::unix::fs::PermissionsExt;
    let sandbox = Sandbox::new().with_variable("BROWSER", "./browser");
    sandbox.write("browser", "#!/bin/sh\ncp \"$1\" draft && mv draft opened");
    std::fs::set_permissions(sandbox.path("browser"), std::fs::Permissions::from_mode(0o755))
        .unwrap();
    sandbox.run(&["scan", LIBRARY, "--jury", "lexical", "--open"]).exits(0);
    crate::support::eventually(|| sandbox.path("opened").exists());
    assert_eq!(sandbox.read("opened"), sandbox.run(&["render", "tooljury-report.json"]).stdout);
}
