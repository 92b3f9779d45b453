//! Other people's real listings, which are not part of this repository.
//! TOOLJURY_TEST_DATA names the folder that holds them.

use std::path::PathBuf;

use crate::support::{Sandbox, assert_conforms};

pub fn files(folder: &str) -> Vec<PathBuf> {
    let root =
        PathBuf::from(std::env::var_os("TOOLJURY_TEST_DATA").expect("TOOLJURY_TEST_DATA is set"));
    let mut files: Vec<_> =
        std::fs::read_dir(root.join(folder)).unwrap().map(|entry| entry.unwrap().path()).collect();
    files.sort();
    assert!(!files.is_empty());
    files
}

#[test]
#[ignore = "needs TOOLJURY_TEST_DATA"]
fn every_listing_gets_a_report_with_enough_tasks() {
    for file in files("mcp") {
        let report = Sandbox::new()
            .run(&["scan", file.to_str().unwrap(), "--jury", "lexical", "--json"])
            .exits(0)
            .json();
        assert_conforms(&report);
        assert!(report["suite"]["tasks"].as_array().unwrap().len() >= 60, "{file:?}");
        assert!(
            report["score"]["tools"]
                .as_array()
                .unwrap()
                .iter()
                .all(|tool| tool["tasks"].as_u64() >= Some(3))
        );
    }
}
