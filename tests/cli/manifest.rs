//! Many surfaces in one run.

use serde_json::{Value, json};

use crate::support::bench::{Bench, FIVE};
use crate::support::{LIBRARY, Run, Sandbox, THERMOSTAT, strings};

fn scan(sandbox: &Sandbox, more: &str) -> Run {
    sandbox.run(&Vec::from_iter("scan --json".split(' ').chain(more.split(' '))))
}

fn statuses(run: &Run) -> String {
    let scans = &run.json()["scans"];
    Vec::from_iter(
        strings(scans, "name")
            .into_iter()
            .zip(strings(scans, "status"))
            .map(|(name, status)| format!("{name} {status}")),
    )
    .join(", ")
}

fn listings() -> Sandbox {
    let sandbox = Sandbox::new();
    for (name, source) in [
        ("lists/a/tools.json", LIBRARY),
        ("lists/b/tools.json", THERMOSTAT),
        ("lists/b/heat.json", THERMOSTAT),
    ] {
        sandbox.write(name, std::fs::read_to_string(source).unwrap());
    }
    sandbox
}

#[test]
fn a_run_goes_on_past_a_failure_and_the_next_does_only_what_changed() {
    let sandbox = listings();
    sandbox.write("lists/all.txt", "\u{feff}# ours\r\n*/*.json\r\n\r\ngone.json\r\n");
    let run =
        |more: &str| scan(&sandbox, &format!("--manifest lists/all.txt --jury lexical{more}"));
    let first = run("");
    first.exits(3).says("gone: lists/gone.json: no such file");
    assert_eq!(statuses(&first), "a-tools scanned, b-tools scanned, gone failed, heat scanned");
    let alone = scan(&sandbox, "lists/a/tools.json --jury lexical").json();
    assert_eq!(sandbox.json("reports/a-tools.json")["score"], alone["score"]);

    sandbox
        .write("lists/gone.json", sandbox.read("lists/a/tools.json"))
        .write("lists/b/heat.json", sandbox.read("lists/a/tools.json"));
    let mut forged = sandbox.json("reports/b-tools.json");
    forged["score"]["value"] = json!(12);
    sandbox.write("reports/b-tools.json", forged);
    assert_eq!(statuses(&run(" --dry-run")), "a-tools unchanged, b-tools due, gone due, heat due");
    assert_eq!(
        statuses(run("").exits(0)),
        "a-tools unchanged, b-tools scanned, gone scanned, heat scanned"
    );
    run(" --fail-under 99").exits(1).says("a-tools: The score");
    assert!(!statuses(&run(" --seed 1")).contains("unchanged"));
}

#[test]
fn shards_part_the_list_whether_they_are_counted_from_0_or_1() {
    let sandbox = listings();
    let scans = Value::from_iter(
        (0..12).map(|number| json!({"name": format!("n{number}"), "source": "lists/b/heat.json"})),
    );
    sandbox.write("all.json", scans);
    let shard = |index| {
        strings(
            &scan(
                &sandbox,
                &format!("--manifest all.json --jury lexical --dry-run --shard {index}/3"),
            )
            .exits(0)
            .json()["scans"],
            "name",
        )
    };
    let parts = [1, 2, 3].map(shard);
    assert_eq!(std::collections::HashSet::<_>::from_iter(parts.concat()).len(), 12);
    assert!(
        parts.concat().len() == 12
            && parts.iter().all(|part| !part.is_empty())
            && shard(0) == parts[2]
    );
    scan(&sandbox, "--manifest all.json --shard 4/3").fails(2, "I at most N");
}

#[test]
fn all_scans_share_one_budget_and_each_report_counts_its_own_share() {
    let bench = Bench::new();
    bench.set_jury(&FIVE, "price = { input = 1, output = 0 }");
    let entry =
        |name| format!("[[scans]]\nname = '{name}'\nsource = 'tools.json'\nsuite = 'suite.json'\n");
    bench.sandbox.write("all.toml", ["x", "y", "z"].map(entry).concat());
    // Each scan has 160 ballots at half a cent.
    let run = scan(
        &bench.sandbox,
        "--manifest all.toml --judges jury.toml --no-cache --max-cost 2 --jobs 1",
    );
    assert_eq!(statuses(run.exits(3)), "x scanned, y scanned, z incomplete");
    assert_eq!(bench.sandbox.json("reports/y.json")["jury"]["spent"]["requests"], 160);
    assert!(bench.server.requests().len() <= 400);
}

#[test]
fn each_source_can_be_scanned_and_ranked_in_one_command() {
    let sandbox = listings();
    scan(&sandbox, "--each lists/a/tools.json lists/b/heat.json --jury lexical --rank site")
        .exits(0);
    assert_eq!(sandbox.read("site/ranking.csv").lines().count(), 3);
    let over = scan(&sandbox, "--each lists/b/heat.json --jury lexical --out-dir lists/b");
    over.exits(3).says("would be lost");
}

#[test]
fn a_faulty_manifest_is_refused_before_anything_is_scanned() {
    let faults = [
        ("scans:\n  - source: a.json\n  - sorce: b.json", "line 3: unknown field `sorce`"),
        ("scans: [a.json]\njury: hosted", "line 2: `jury` is not known here"),
        ("version: 2", "upgrade tooljury"),
        ("- {name: ../up, source: a.json}", "cannot name a file"),
        (
            "- {name: A b, source: a.json}\n- {name: a-b, source: b.json}",
            "two scans are named `A-b`",
        ),
        ("https://one.example/key1\nhttps://one.example/key2", "two scans are named `one.example`"),
        ("- {name: x, command: [touch, ran]}", "add --yes"),
        ("none/*.json", "matches no file"),
        ("# nothing", "lists no scan"),
    ];
    for (manifest, cause) in faults {
        let sandbox = Sandbox::new();
        scan(sandbox.write("all.yaml", manifest), "--manifest all.yaml").fails(2, cause);
        assert!(!sandbox.path("reports").exists() && !sandbox.path("ran").exists());
    }
}
