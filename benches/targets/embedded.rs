//! The embedded jury, and its encoder beside onnxruntime.

use serde_json::{Value, json};

use crate::measure::{Folder, peer, repository};
use crate::surfaces::listing;

const TEXTS: usize = 1_000;
const SCAN: &str = "scan tools.json --jury embedded --json";

pub fn scans(folder: &Folder) {
    // Downloads the models, and brings their files into memory.
    folder.write("tools.json", listing(1));
    folder.tooljury(1, "scan tools.json --jury embedded --json --no-cache");
    for tools in [14, 200] {
        let mut listing = listing(tools);
        folder.write("tools.json", &listing);
        std::fs::remove_dir_all(folder.path("cache")).ok();
        println!("  {tools} tools, a check: {}", folder.tooljury(5, "scan tools.json --json"));
        println!("  the jury, with an empty cache: {}", folder.tooljury(1, SCAN));
        listing["tools"][4]["description"] =
            "Stores text at a path, in place of whatever was there.".into();
        folder.write("tools.json", &listing);
        println!("  again, after one edit: {}", folder.tooljury(1, SCAN));
    }
}

/// A scan whose one judge embeds the texts, less one that embeds next to nothing.
pub fn encoder(folder: &Folder) {
    let tools = listing(TEXTS);
    let descriptions =
        tools["tools"].as_array().unwrap().iter().map(|tool| tool["description"].as_str().unwrap());
    let texts =
        Vec::from_iter(descriptions.enumerate().map(|(index, text)| format!("{index} {text}")));
    folder.write("texts.json", json!(texts));
    folder.write("tools.json", listing(1));
    folder.write("jury.toml", "[judges.minilm]\nprovider = 'embedded'\nmodel = 'all-MiniLM-L6-v2'");
    let [all, one] = [TEXTS, 1].map(|count| {
        let tasks =
            texts[..count].iter().map(|text| json!({"request": text, "expect": {"tool": null}}));
        folder.write("suite.json", Value::from_iter(tasks));
        folder
            .tooljury(3, "scan tools.json --judges jury.toml --suite suite.json --no-cache --json")
            .wall
    });
    std::fs::copy(repository("benches/onnx_rate.py"), folder.path("onnx_rate.py")).unwrap();
    folder.median(1, &peer("python/bin/python"), "onnx_rate.py texts.json");
    let theirs: f64 = std::fs::read_to_string(folder.path("out")).unwrap().trim().parse().unwrap();
    let ours = (TEXTS - 1) as f64 / (all - one);
    println!(
        "  {ours:.0} texts a second; onnxruntime {theirs:.0}, {:.2} times as many",
        theirs / ours
    );
}
