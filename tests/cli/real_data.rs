//! Other people's real listings, which are not part of this repository.
//! TOOLJURY_TEST_DATA names the folder that holds them.

use std::path::PathBuf;

use serde_json::{Value, json};

use crate::support::http::Server;
use crate::support::vendors::{ADAPTERS, Say, answer, judge, with_jury};
use crate::support::{Run, Sandbox, assert_conforms, strings};

fn root() -> PathBuf {
    std::env::var_os("TOOLJURY_TEST_DATA").expect("TOOLJURY_TEST_DATA is set").into()
}

/// Each source with the number of tools that the folder's SOURCES.md gives for it.
fn sources() -> Vec<(String, usize)> {
    let root = root();
    let index = std::fs::read_to_string(root.join("SOURCES.md")).unwrap();
    let mut sources = Vec::new();
    for folder in ["mcp/", "openapi/", "a2a/", "functions/"] {
        let section = index.split("\n## ").find(|section| section.starts_with(folder)).unwrap();
        for cells in section.lines().map(|line| Vec::from_iter(line.split('|').map(str::trim))) {
            let Some(count) = cells.get(4).and_then(|count| count.parse().ok()) else { continue };
            let main_file = cells[5].split("root `").nth(1).and_then(|rest| rest.split('`').next());
            sources.push((
                format!("{}/{folder}{}{}", root.display(), cells[1], main_file.unwrap_or_default()),
                count,
            ));
        }
    }
    assert!(sources.len() > 50);
    sources
}

fn assert_drawn_arguments_fit(report: &Value) {
    let gaps = report["suite"].get("gaps").map(|gaps| strings(gaps, "tool")).unwrap_or_default();
    let tasks = report["suite"]["tasks"].as_array().unwrap();
    for tool in report["surface"]["tools"].as_array().unwrap() {
        let validator =
            jsonschema::options().should_validate_formats(true).build(&tool["inputSchema"]);
        for task in tasks.iter().filter(|task| task["expect"]["tool"] == tool["name"]) {
            match (task["expect"].get("arguments"), &validator) {
                (None, _) => assert!(gaps.iter().any(|gap| tool["name"] == *gap), "{task}"),
                (Some(drawn), Ok(validator)) => assert!(validator.is_valid(drawn), "{task}"),
                (Some(_), Err(_)) => {}
            }
        }
    }
}

#[test]
#[ignore = "needs TOOLJURY_TEST_DATA"]
fn damage_lowers_the_lexical_score_of_real_surfaces() {
    let sources = sources().into_iter().filter(|(source, count)| {
        (5..=32).contains(count)
            && source.contains("/mcp/")
            && !source.contains("amap")
            && !source.contains("chatwork")
    });
    let sandbox = Sandbox::new();
    let study = Run::of(
        sandbox
            .command(&["validity", "--jury", "lexical", "--json"])
            .args(sources.map(|(source, _)| source)),
    );
    crate::validity::assert_valid(&study.exits(0).json());
}

#[test]
#[ignore = "needs TOOLJURY_TEST_DATA"]
fn every_source_gets_a_report_and_its_snapshot_the_same_hash() {
    for (source, count) in sources() {
        let sandbox = Sandbox::new();
        let scan = sandbox.run(&["scan", &source, "--jury", "lexical", "--json"]);
        if count == 0 {
            scan.fails(2, "has no operations");
            continue;
        }
        let report = scan.exits(0).json();
        assert_conforms(&report);
        let tools = report["score"]["tools"].as_array().unwrap();
        let all = sandbox.run(&["surface", &source]).json();
        assert_eq!(
            (all["tools"].as_array().unwrap().len(), tools.len()),
            (count, for_models(&all).len()),
            "{source}"
        );
        assert!(tools.iter().all(|tool| tool["tasks"].as_u64() >= Some(3)), "{source}");
        assert!(report["suite"]["tasks"].as_array().unwrap().len() >= 60, "{source}");
        assert_drawn_arguments_fit(&report);
        let mut sorted = report.clone();
        sorted.sort_all_objects();
        sandbox.write("report.json", sorted).run(&["verify", "report.json"]).exits(0);

        sandbox.run(&["surface", &source, "--out", "snapshot.json"]).exits(0);
        assert_eq!(
            sandbox.run(&["lint", "snapshot.json", "--json"]).json()["surface"]["hash"],
            report["surface"]["hash"]
        );
    }
}

#[test]
#[ignore = "needs TOOLJURY_TEST_DATA"]
fn every_tool_of_every_source_is_accepted_by_every_strict_server() {
    let server = Server::unrecorded(|request| answer(request, |_| Say::Text("No.")));
    for (source, _) in sources().into_iter().filter(|(_, count)| *count > 0) {
        let names = for_models(&Sandbox::new().run(&["surface", &source]).json());
        // Small windows keep the requests small. Every tool is in one, since every tool has a task.
        let judges = ADAPTERS.iter().enumerate().map(|(index, adapter)| {
            judge(&format!("j{index}"), &server, &format!("{adapter}\nmax_tools = 8"))
        });
        let tasks = names.iter().map(|name| (name.clone(), json!({"tool": name})));
        with_jury(&judges.collect::<String>(), tasks).scan_suite(&[&source, "--no-cache"]).exits(0);
        // And once at each provider's own limits.
        for adapter in ADAPTERS {
            with_jury(&judge("a", &server, adapter), [("Hi".into(), json!({"tool": names[0]}))])
                .scan_suite(&[&source, "--no-cache"])
                .exits(0);
        }
    }
}

#[test]
#[ignore = "needs TOOLJURY_TEST_DATA"]
fn the_lexical_thresholds_are_what_the_labelled_data_gives() {
    let [bfcl, metatool] = ["bfcl-v4", "metatool"]
        .map(|name| root().join("labelled").join(name).display().to_string());
    let fitted = Sandbox::new()
        .run(&["thresholds", "--jury", "lexical", "--bfcl", &bfcl, "--metatool", &metatool])
        .exits(0)
        .json();
    let built_in: serde_json::Value =
        include_str!("../../src/model/embedded/thresholds.json").parse().unwrap();
    assert_eq!(fitted, json!({"bm25": built_in["bm25"], "trigrams": built_in["trigrams"]}));
}

#[test]
#[ignore = "needs TOOLJURY_TEST_DATA"]
fn our_verdicts_on_ten_models_recorded_answers_are_the_published_ones() {
    let [data, answers, verdicts] = ["data", "result", "score"]
        .map(|name| format!("{}/labelled/bfcl-2024-08-11/{name}", root().display()));
    let found = Sandbox::new()
        .run(&[
            "calibrate",
            "--bfcl",
            &data,
            "--answers",
            &answers,
            "--verdicts",
            &verdicts,
            "--json",
        ])
        .exits(0)
        .json();
    assert_eq!(
        (&found["published"][0]["verdicts"], &found["published"][0]["agreed"]),
        (&json!(2000), &json!(1973))
    );
}

#[test]
#[ignore = "needs TOOLJURY_TEST_DATA"]
fn four_shards_give_the_scores_of_one_run() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "all.json",
        Value::from_iter(
            sources().into_iter().filter(|(_, tools)| *tools > 0).map(|(path, _)| path),
        ),
    );
    let scores = |more: &[&str]| {
        let run = sandbox.run(
            &[&["scan", "--manifest", "all.json", "--jury", "lexical", "--json"], more].concat(),
        );
        Vec::from_iter(
            run.exits(0).json()["scans"]
                .as_array()
                .unwrap()
                .iter()
                .map(|scan| format!("{} {}", scan["name"], scan["score"])),
        )
    };
    let [mut whole, mut parts] = [
        scores(&[]),
        ["1/4", "2/4", "3/4", "4/4"]
            .map(|shard| scores(&["--shard", shard, "--out-dir", "parts"]))
            .concat(),
    ];
    whole.sort();
    parts.sort();
    assert_eq!(whole, parts);
    let unranked = sandbox.run(&["rank", "parts", "--json"]).exits(0).json()["unranked"].take();
    assert_eq!(
        crate::support::strings(&unranked, "reason"),
        ["its rules and judges read English only"; 2]
    );
}

#[test]
#[ignore = "needs TOOLJURY_TEST_DATA"]
fn every_real_card_and_demand_is_probed_offline() {
    let sandbox = Sandbox::new();
    for (folder, form) in
        [("erc8004", "registration"), ("a2a", "agent-card"), ("x402", "payment-demand")]
    {
        let files = Vec::from_iter(std::fs::read_dir(root().join(folder)).unwrap());
        assert!(files.len() >= 5);
        for file in files.into_iter().map(|entry| entry.unwrap().path().display().to_string()) {
            let report = sandbox
                .run(&["probe", &file, "--offline", "--json", "--out", "probe.json"])
                .exits(0)
                .json();
            assert_conforms(&report);
            assert_eq!(report["evidence"]["profile"]["form"], form, "{file}");
            assert!(report["evidence"]["profile"]["services"].as_u64() > Some(0), "{file}");
            assert_eq!(report["evidence"]["endpoints"], json!([]), "{file}");
            sandbox.run(&["verify", "probe.json"]).exits(0);
        }
    }
}

#[test]
#[ignore = "needs TOOLJURY_TEST_DATA"]
fn every_published_scorecard_verifies_and_renders() {
    let files = Vec::from_iter(std::fs::read_dir(root().join("anc")).unwrap());
    assert!(files.len() >= 3);
    for file in files.into_iter().map(|entry| entry.unwrap().path().display().to_string()) {
        Sandbox::new().run(&["verify", &file]).exits(0);
        assert!(Sandbox::new().run(&["render", &file]).exits(0).stdout.contains("Made by"));
    }
}

#[test]
#[ignore = "needs TOOLJURY_TEST_DATA"]
fn maintainers_own_case_files_import_to_the_tasks_that_were_made_from_them() {
    let read = |server: &str, file: &str| -> Vec<Value> {
        let [tools, file] =
            ["tools.json", file].map(|it| format!("{}/field/{server}/{it}", root().display()));
        serde_json::from_value(
            Sandbox::new().run(&["tasks", &tools, "--import", &file]).json()["tasks"].take(),
        )
        .unwrap()
    };
    for (server, file, count) in [
        ("apify", "original.json", 92),
        ("azure", "original.json", 38),
        ("azure", "original.md", 94),
        ("azure-namespaces", "original.json", 36),
    ] {
        let (imported, suite) = (read(server, file), read(server, "suite.json"));
        assert_eq!(imported.len(), count, "{server}/{file}");
        for task in imported {
            let made = suite.iter().find(|it| it["id"] == task["id"]).unwrap();
            let before = task["messages"][0]["content"].as_str().map(|it| format!("{it}\n\n"));
            let request = before.unwrap_or_default() + task["request"].as_str().unwrap();
            assert_eq!((&json!(request), &task["expect"]), (&made["request"], &made["expect"]));
        }
    }
    assert_eq!(read("mongodb", "cases.json").len(), 225);
}

/// The names of the tools that their server does not hide from models.
fn for_models(snapshot: &Value) -> Vec<String> {
    let shown = snapshot["tools"].as_array().unwrap().iter().filter(|tool| {
        tool["_meta"]["ui"]["visibility"].as_array().is_none_or(|it| it.contains(&json!("model")))
    });
    shown.map(|tool| tool["name"].as_str().unwrap().into()).collect()
}
