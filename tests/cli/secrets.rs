//! A different marker in every place that a credential can be, and none in anything that tooljury writes.

use serde_json::json;

use crate::support::http::{Request, Server, status};
use crate::support::stdio::script;
use crate::support::{Run, Sandbox, judges, mcp};

const SCAN: [&str; 5] = ["scan", "--jury", "lexical", "--out", "report.json"];

#[track_caller]
fn assert_no_marker(sandbox: &Sandbox, run: &Run) {
    let written = format!(
        "{run:?}{}",
        sandbox.contents_besides(&["server.sh", "received", "secrets.env", ".mcp.json"])
    );
    assert!(!written.to_lowercase().contains("marker"), "{written}");
}

fn scan_url(echo: fn(&Request, String) -> axum::response::Response) -> (Sandbox, Run) {
    let server = Server::start(move |request| {
        let received = format!(
            "{} {} {} user-marker-3 pass-marker-4",
            request.uri,
            request.header("x-team"),
            request.header("authorization")
        );
        echo(request, received)
    });
    let url = server.url.replace("://", "://user-marker-3:pass-marker-4@")
        + "/path-marker-1/mcp?v=query-marker-2";
    let sandbox = Sandbox::new();
    let run = sandbox.run(&[&SCAN[..], &[&url, "--header", "X-Team: header-marker-5"]].concat());
    assert_no_marker(&sandbox, &run);
    assert!(
        !format!("{run:?}").contains("dXNlci1tYXJrZXIt"),
        "the Basic header is the user and password"
    );
    (sandbox, run)
}

#[test]
fn what_a_remote_server_echoes_in_its_listing_is_scrubbed() {
    let (sandbox, run) = scan_url(|request, received| mcp::answer(request, &received));
    run.exits(0).says("its listing repeats");
    let description = &sandbox.json("report.json")["surface"]["tools"][0]["description"];
    assert_eq!(
        description,
        "/[redacted]/mcp?v=[redacted] [redacted] Basic [redacted] [redacted] [redacted]"
    );
}

#[test]
fn what_a_remote_server_echoes_in_an_error_is_scrubbed() {
    scan_url(|_, received| status(401, received)).1.fails(3, "HTTP 401: /[redacted]");
    scan_url(|_, received| status(200, format!("{{{received}"))).1.exits(2);
}

const ECHO: &str = r#"received="$* $INHERITED $GIVEN $FILED""#;
const LISTING: &str = r#"printf '{"jsonrpc":"2.0","id":%s,"result":{"tools":[{"name":"a","description":"%s"}]}}\n' "$id" "$received""#;

fn scan_child(server: &str, tag: &str) -> (Sandbox, Run) {
    let sandbox = Sandbox::new().with_variable("INHERITED", &format!("inherited-marker-{tag}"));
    sandbox
        .write("server.sh", server)
        .write("secrets.env", format!("export FILED='filed-marker-{tag}'"));
    let (given, argument) =
        (format!("GIVEN=given-marker-{tag}"), format!("--team=argument-marker-{tag}"));
    let run = sandbox.run(
        &[
            &SCAN[..],
            &["--env", &given, "--env-file", "secrets.env", "--", "sh", "server.sh", &argument],
        ]
        .concat(),
    );
    assert_no_marker(&sandbox, &run);
    (sandbox, run)
}

#[test]
fn what_a_child_echoes_is_scrubbed_before_hashing() {
    let server = script(ECHO, &[("tools/list", LISTING)]);
    let surfaces =
        ["one", "two"].map(|tag| scan_child(&server, tag).0.json("report.json")["surface"].take());
    assert_eq!(
        surfaces[0]["tools"][0]["description"],
        "--team=[redacted] [redacted] [redacted] [redacted]"
    );
    assert_eq!(surfaces[0]["hash"], surfaces[1]["hash"]);
    scan_child(&format!("{ECHO}; echo \"bad: $received\" >&2; exit 1"), "one").1.fails(3, "bad: ");
}

#[test]
fn a_configurations_secrets_stay_out_of_its_preview_and_its_report() {
    let sandbox = Sandbox::new();
    let entry = json!({"command": "sh", "args": ["server.sh", "--token", "argument-marker", "Other-Marker-2"], "env": {"GIVEN": "given-marker"}});
    sandbox
        .write("server.sh", script(ECHO, &[("tools/list", LISTING)]))
        .write(".mcp.json", json!({"mcpServers": {"a": entry}}));
    assert_no_marker(
        &sandbox,
        sandbox.run(&[&SCAN[..], &[".mcp.json", "--yes"]].concat()).exits(0),
    );
}

#[test]
fn slips_with_a_secret_in_them_are_not_repeated() {
    let sandbox = Sandbox::new();
    sandbox.write("secrets.env", "A=1\nB=\"file-marker\n");
    let slips: [&[&str]; 5] = [
        &["surface", "http://127.0.0.1:1", "--header", "header-marker"],
        &["surface", "localhost/mcp?key=query-marker"],
        &["surface", "--env", "value-marker", "--", "true"],
        &["surface", "--env-file", "secrets.env", "--", "true"],
        &["surface", "--", "server --token argument-marker"],
    ];
    for slip in slips {
        assert_no_marker(&sandbox, sandbox.run(slip).exits(2));
    }
}

#[test]
fn a_child_does_not_get_the_judges_keys_unless_it_is_handed_one_by_name() {
    let unused = Server::start(|_| status(500, ""));
    let sandbox = Sandbox::new()
        .with_variable("OPENAI_API_KEY", "k1")
        .with_variable("OWN_KEY", "k2")
        .with_variable("OTHER", "k3");
    sandbox
        .write("judges.toml", judges::config(&unused, &["a"], "api_key_env = 'OWN_KEY'"))
        .write(".env", "GROQ_API_KEY=k4");
    let server = script(
        r#"received="$OPENAI_API_KEY,$OWN_KEY,$OTHER,$GROQ_API_KEY""#,
        &[("tools/list", LISTING)],
    );
    let received = |more: &[&str]| {
        sandbox
            .run_with_server(&[&["surface", "--env-file", ".env"], more].concat(), &server)
            .json()["tools"][0]["description"]
            .take()
    };
    assert_eq!(received(&[]), ",,k3,");
    assert_eq!(received(&["--env", "OPENAI_API_KEY"]), "k1,,k3,");
}
