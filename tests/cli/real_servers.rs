//! Servers built on the official SDKs. `.ci/run` installs them.

use std::os::unix::fs::PermissionsExt;

use crate::support::running::Running;
use crate::support::{Sandbox, repository, strings};

const NEWEST_TYPESCRIPT: &str = "@modelcontextprotocol/sdk";

fn notes(sdk: &str, mode: &str) -> Vec<String> {
    let file = |name: &str| repository("tests/servers").join(name).to_str().unwrap().to_owned();
    match sdk {
        "python" => vec!["python".into(), file("notes.py"), mode.into()],
        _ => vec!["node".into(), file("notes.js"), sdk.into(), mode.into()],
    }
}

fn node_program(name: &str) -> String {
    repository("tests/node_modules/.bin").join(name).to_str().unwrap().into()
}

#[test]
#[ignore = "needs the packages of tests/package.json, and downloads the embedded models"]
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

#[test]
#[ignore = "needs the packages of tests/package.json and tests/requirements.txt"]
fn every_transport_and_revision_is_listed_and_no_tool_is_called() {
    let cases = [
        ("sdk-2024", "stdio", "2024-11-05"),
        ("sdk-2024", "sse", "2024-11-05"),
        ("sdk-2025", "stdio", "2025-03-26"),
        ("sdk-2025", "http", "2025-03-26"),
        (NEWEST_TYPESCRIPT, "stdio", "2025-11-25"),
        (NEWEST_TYPESCRIPT, "sse", "2025-11-25"),
        (NEWEST_TYPESCRIPT, "http", "2025-11-25"),
        ("python", "stdio", "2026-07-28"),
        ("python", "http", "2026-07-28"),
        ("python", "sse", "2025-11-25"),
    ];
    for (sdk, mode, revision) in cases {
        let (sandbox, command) = (Sandbox::new(), notes(sdk, mode));
        let server = (mode != "stdio").then(|| Running::start(&sandbox, &command));
        let source = server
            .as_ref()
            .map_or([vec!["--".into()], command].concat(), |server| vec![server.url.clone()]);
        let arguments = ["scan", "--jury", "lexical", "--json"]
            .into_iter()
            .chain(source.iter().map(String::as_str));
        let surface = sandbox.run(&Vec::from_iter(arguments)).exits(0).json()["surface"].take();

        assert_eq!(strings(&surface["tools"], "name"), ["find_note", "save_note"], "{sdk} {mode}");
        let found = ["name", "kind", "revision"]
            .map(|field| surface["sources"][0][field].as_str().unwrap());
        assert_eq!(found, ["notes", &format!("mcp-{mode}"), revision], "{sdk}");
        assert!(!sandbox.path("called").exists());
        if sdk != "python" {
            let received = sandbox.read("methods").replace("server/discover\n", "");
            assert_eq!(received, "initialize\nnotifications/initialized\ntools/list\ntools/list\n");
        }
    }
}

fn behind_oauth() -> (Sandbox, Running) {
    let sandbox = Sandbox::new().with_variable("BROWSER", "./browser");
    sandbox.write("browser", "#!/bin/sh\nexec node -e 'fetch(process.argv[1])' \"$1\"");
    std::fs::set_permissions(sandbox.path("browser"), PermissionsExt::from_mode(0o755)).unwrap();
    let server = Running::start(&sandbox, &notes(NEWEST_TYPESCRIPT, "oauth"));
    (sandbox, server)
}

#[test]
#[ignore = "needs the packages of tests/package.json"]
fn a_browser_sign_in_is_stored_reused_refreshed_and_forgotten() {
    let (sandbox, server) = behind_oauth();
    let surface = |more: &[&str]| sandbox.run(&[&["surface", &server.url], more].concat());
    surface(&[]).fails(3, "add --login");
    let first = surface(&["--login"]);
    assert_eq!(first.tool_names().len(), 2);
    assert!(!format!("{first:?}").contains("marker"));
    let stored = std::fs::read_dir(sandbox.path("home/config/tooljury/tokens"))
        .unwrap()
        .next()
        .unwrap()
        .unwrap();
    assert_eq!(stored.metadata().unwrap().permissions().mode() & 0o777, 0o600);

    surface(&[]).exits(0);
    assert_eq!(sandbox.read("grants"), "code\n");
    sandbox.write("expired", "");
    surface(&[]).exits(0);
    assert_eq!(sandbox.read("grants"), "code\nrefresh\n");
    sandbox.run(&["logout", &server.url]).says("Deleted 1 sign-in");
    surface(&[]).exits(3);
}

#[test]
#[ignore = "needs the packages of tests/package.json"]
fn an_answer_from_another_issuer_is_not_redeemed() {
    let (sandbox, server) = behind_oauth();
    sandbox
        .write("mix-up", "")
        .run(&["surface", &server.url, "--login"])
        .fails(3, "another issuer");
    assert!(!sandbox.path("grants").exists());
}

#[test]
#[ignore = "needs the packages of tests/package.json"]
fn client_credentials_need_no_browser_and_store_nothing() {
    let (sandbox, server) = behind_oauth();
    let surface = |secret: &str| {
        sandbox.run(&[
            "surface",
            &server.url,
            "--oauth-client-id",
            "ci",
            "--env",
            &format!("TOOLJURY_OAUTH_CLIENT_SECRET={secret}"),
        ])
    };
    assert_eq!(surface("secret-marker").tool_names().len(), 2);
    surface("wrong-marker").fails(3, "invalid_client: not [redacted]");
    assert!(!sandbox.contents_besides(&[]).contains("marker"));
}
