//! Our figures, signatures, formats and pages, checked by other programs.

use std::process::Command;

use crate::support::bench::{Bench, MUDDLE};
use crate::support::gallery::gallery;
use crate::support::shop::Shop;
use crate::support::{LIBRARY, Run, Sandbox, binary, published_reports, repository};

fn python(sandbox: &Sandbox, script: &str, arguments: &[String]) -> Run {
    let script = repository("tests/reference").join(script);
    Run::of(Command::new("python").arg(script).args(arguments).current_dir(sandbox.path("")))
}

#[test]
#[ignore = "needs Python"]
fn a_script_written_from_the_spec_recomputes_every_published_score() {
    let bench = Bench::new();
    let mut report = bench.scan("five.json", &["--repeats", "2"]);
    let (shop, mut reports) = (Shop::new(), published_reports());
    for checkers in [&["m"][..], &["m", "lenient"], &["m", "picky", "differs-open"], &["weak"]] {
        let name = format!("{}.json", checkers.concat());
        shop.set_jury(checkers, "").scan(&name, "");
        reports.push(shop.sandbox.path(&name).display().to_string());
    }
    let old = repository("tests/released/1e58804/scan-models.json").display().to_string();
    let (_, steps) = crate::turns::through_every_adapter();
    reports.extend([old, "five.json".into(), steps.path("r.json").display().to_string()]);
    python(&bench.sandbox, "recompute.py", &reports).exits(0);
    report["score"]["interval"][0] = 1.into();
    python(bench.sandbox.write("five.json", report), "recompute.py", &["five.json".into()])
        .exits(1);
}

#[test]
#[ignore = "needs Python with tests/requirements.txt"]
fn the_statistics_are_those_of_scipy_and_krippendorff() {
    let bench = Bench::new();
    for (name, sentence) in [
        ("a.json", "It is quick."),
        ("b.json", "It needs no key."),
        ("c.json", "It works at night."),
        ("d.json", MUDDLE),
    ] {
        bench.append_to_description(sentence);
        bench.scan(name, &[]);
    }
    bench.run(&["study", "a.json", "b.json", "c.json", "d.json", "--out-dir", "."]).exits(0);
    bench
        .sandbox
        .write("comparison.json", &bench.run(&["compare", "a.json", "b.json", "--json"]).stdout);
    python(&bench.sandbox, "study_figures.py", &[]).exits(0);
}

#[test]
#[ignore = "needs Python with tests/requirements.txt"]
fn securesystemslib_accepts_our_signature_and_we_its() {
    let bench = Bench::new();
    bench.scan("report.json", &[]);
    bench.run(&["keygen", "--out", "key.pem"]).exits(0);
    bench.run(&["sign", "report.json", "--key", "key.pem"]).exits(0);
    python(&bench.sandbox, "countersign.py", &[]).exits(0);
    bench.run(&["verify", "theirs.dsse.json", "--key", "theirs.pub.pem"]).exits(0);
    bench.run(&["verify", "theirs.dsse.json", "--key", "key.pub.pem"]).exits(1);
}

#[test]
#[ignore = "needs Python with tests/requirements.txt, and the schemas that .ci/install fetches"]
fn other_parsers_accept_each_format_and_find_hostile_text_inert() {
    python(&gallery().sandbox, "formats.py", &[std::env::var("TOOLJURY_TEST_SCHEMAS").unwrap()])
        .exits(0);
}

#[test]
#[ignore = "needs Python with tests/requirements.txt"]
fn the_official_client_drives_serve() {
    let sandbox = Sandbox::new();
    sandbox.write("tools.json", std::fs::read_to_string(LIBRARY).unwrap());
    python(&sandbox, "serve_client.py", &[binary().into()]).exits(0);
}

#[test]
#[ignore = "needs Chromium, and the packages of tests/package.json"]
fn the_pages_work_in_chromium() {
    let sandbox = gallery().sandbox;
    let tool = |number| serde_json::json!({"name": format!("count_shelf{number}"), "description": format!("Tallies the books in aisle {number}.")});
    sandbox.write("many.json", serde_json::Value::from_iter((0..1000).map(tool)));
    sandbox.run(&["scan", "many.json", "--jury", "lexical", "--out", "large.json"]).exits(0);
    sandbox.run(&["render", "large.json", "--out", "large.html"]).exits(0);
    sandbox.write("card.json", crate::probe::card("https://agent.example", &[("MCP", "/mcp")]));
    sandbox.run(&["probe", "card.json", "--offline", "--out", "probe.json"]).exits(0);
    sandbox.run(&["audit", crate::support::binary(), "--out", "audit.json"]).exits(0);
    std::fs::copy(repository("results/pacts/fingerprint.json"), sandbox.path("fingerprint.json"))
        .unwrap();
    for name in ["probe", "audit", "fingerprint"] {
        sandbox
            .run(&["render", &format!("{name}.json"), "--out", &format!("{name}.html")])
            .exits(0);
    }
    let folders = Vec::from_iter(std::env::split_paths(&std::env::var_os("PATH").unwrap()));
    let places = ["chromium", "google-chrome"]
        .into_iter()
        .flat_map(|name| folders.iter().map(move |folder| folder.join(name)));
    let browser = places.into_iter().find(|path| path.is_file()).expect("Chromium is on PATH");
    Run::of(
        Command::new("node")
            .arg(repository("tests/browser/pages.js"))
            .arg(browser)
            .current_dir(sandbox.path("")),
    )
    .exits(0);
    sandbox.run(&["verify", "empty/report.json", "saved.html"]).exits(0);
}
