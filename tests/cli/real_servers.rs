//! Servers built on the official SDKs. `.ci/run` installs them.

use crate::support::{Sandbox, repository};

fn node_program(name: &str) -> String {
    repository("tests/servers/node_modules/.bin").join(name).to_str().unwrap().into()
}

#[test]
#[ignore = "needs the npm packages of tests/servers, and downloads the embedded models"]
fn the_filesystem_server_gives_the_same_report_twice() {
    let server = node_program("mcp-server-filesystem");
    let reports = [Sandbox::new(), Sandbox::new()].map(|sandbox| {
        let mut report = sandbox.run(&["scan", "--json", "--", &server, "."]).exits(0).json();
        report["created_at"].take();
        report
    });
    assert_eq!(reports[0]["score"]["tools"].as_array().unwrap().len(), 14);
    assert_eq!(reports[0], reports[1]);
}
