//! The configuration files of MCP clients.

use serde_json::{Value, json};

use crate::support::http::{Server, status};
use crate::support::stdio::{page, script};
use crate::support::{Sandbox, mcp, strings};

fn with_server() -> Sandbox {
    let sandbox = Sandbox::new().with_variable("NOTES_TOKEN", "tk-1f07");
    let guard = r#"[ "$1 $MODE" = "8080 fast" ] || exit 1"#;
    sandbox.write(
        "project/server.sh",
        script(guard, &[("tools/list", &page(&["find_note", "wipe"], Value::Null))]),
    );
    sandbox
}

#[test]
fn each_clients_way_of_writing_a_server_is_read() {
    let sandbox = with_server();
    sandbox.write("project/vars.env", "MODE=fast");
    let configs = [
        (
            "claude_desktop_config.json",
            r#"{"mcpServers": {"a": {"command": "sh", "args": ["server.sh", 8080], "env": {"MODE": "fast"}}}}"#,
        ),
        (
            ".mcp.json",
            r#"{"mcpServers": {"a": {"type": "stdio", "command": "sh", "args": ["server.sh", "${PORT}"], "env": {"MODE": "${UNSET:-fast}"}}}}"#,
        ),
        (
            ".cursor/mcp.json",
            r#"{"mcpServers": {"a": {"command": "sh", "args": ["server.sh", "${env:PORT}"], "env": {"MODE": "fast"}}}}"#,
        ),
        (
            ".vscode/mcp.json",
            "{// ours\n\"servers\": {\"a\": {\"command\": \"sh\", \"args\": [\"${workspaceFolder}/server.sh\", \"${input:PORT}\"], \"envFile\": \"vars.env\"},}}",
        ),
        (
            ".codex/config.toml",
            "model = 'm'\n[mcp_servers.a]\ncommand = 'sh'\nargs = ['server.sh', '8080']\nenv = { MODE = 'fast' }\n[mcp_servers.b]\ncommand = 'false'\nenabled = false",
        ),
        (
            ".mcp.json",
            r#"{"a": {"command": "sh", "args": ["${CLAUDE_PLUGIN_ROOT}/server.sh", 8080], "env": {"MODE": "fast"}}}"#,
        ),
        (
            "opencode.json",
            r#"{"mcp": {"a": {"command": ["sh", "server.sh", "{env:PORT}"], "environment": {"MODE": "fast"}}, "b": {"enabled": true}}}"#,
        ),
        (
            ".gemini/settings.json",
            r#"{"mcp": {"excluded": ["b"]}, "mcpServers": {"a": {"command": "sh", "args": ["server.sh", "$PORT"], "env": {"MODE": "fast"}}, "b": {"command": "false"}}}"#,
        ),
        (
            ".zed/settings.json",
            r#"{"context_servers": {"a": {"command": {"path": "sh", "args": ["server.sh", 8080], "env": {"MODE": "fast"}}}, "b": {"source": "extension"}}}"#,
        ),
        (
            ".continue/mcpServers/a.yaml",
            "mcpServers:\n  - {name: a, command: sh, args: [server.sh, 8080], env: {MODE: fast}}\n---\n",
        ),
        (
            "goose.yaml",
            "extensions:\n  a: {cmd: sh, args: [server.sh, 8080], envs: {MODE: fast}}\n  b: {type: builtin}",
        ),
    ];
    for (name, config) in configs {
        let path = format!("project/{name}");
        let run =
            sandbox.write(&path, config).run(&["surface", &path, "--yes", "--env", "PORT=8080"]);
        assert_eq!(run.tool_names(), ["find_note", "wipe"], "{name}");
    }
}

#[test]
fn nothing_is_started_or_contacted_without_a_yes() {
    let remote = Server::start(|_| status(500, ""));
    let sandbox = Sandbox::new();
    let servers = json!({"a": {"command": "touch", "args": ["started"]}, "b": {"url": remote.url, "headers": {"X-Key": "${HOME}"}}});
    let run =
        sandbox.write(".mcp.json", json!({"mcpServers": servers})).run(&["scan", ".mcp.json"]);
    run.fails(2, "--yes").says("a: touch started").says("(sends X-Key) (reads $HOME)");
    assert!(!sandbox.path("started").exists() && remote.requests().is_empty());
}

#[test]
fn one_server_or_all_of_them_can_be_scanned() {
    let remote = Server::start(|request| match request.header("authorization") {
        "Bearer tk-1f07" => mcp::answer(request, "Finds."),
        _ => status(401, ""),
    });
    let sandbox = with_server();
    let local = "command = 'sh'\nargs = ['server.sh', '8080']\nenv.MODE = 'fast'\ndisabled_tools = ['wipe']";
    let config = format!(
        "[mcp_servers.local]\n{local}\n[mcp_servers.cloud]\nurl = '{}'\nbearer_token_env_var = 'NOTES_TOKEN'",
        remote.url
    );
    let surface = |more: &[&str]| {
        sandbox
            .write("project/config.toml", &config)
            .run(&[&["surface", "project/config.toml", "--yes"], more].concat())
    };
    assert_eq!(surface(&[]).tool_names(), ["local__find_note", "cloud__find_note"]);
    assert_eq!(
        strings(&surface(&["--server", "cloud"]).json()["tools"], "description"),
        ["Finds."]
    );
    surface(&["--server", "clod"]).fails(2, "did you mean `cloud`");
}

#[test]
fn a_broken_entry_or_server_fails_the_whole_surface() {
    let sandbox = Sandbox::new();
    let surface =
        |config| sandbox.write("config.toml", config).run(&["surface", "config.toml", "--yes"]);
    surface("\n[mcp_servers.a]\ncommand = 'sh'\nargs = '-c true'")
        .fails(2, "line 2: server `a` has `args` that is not a list");
    surface("[mcp_servers.a]\ncommand = 'false'").fails(3, "server `a`: the server exited");
}

#[test]
fn the_servers_of_this_project_replace_the_general_ones() {
    let sandbox = with_server();
    let own = json!({"a": {"command": "sh", "args": ["project/server.sh", 8080], "env": {"MODE": "fast"}, "excludeTools": ["wi*"]}});
    let [here, other] = ["", "project"].map(|it| sandbox.path(it).display().to_string());
    let broken = json!({"a": {"command": "false"}, "b": {"command": "false"}});
    let projects = json!({here: {"mcpServers": own, "disabledMcpServers": ["b"]}, other: {"mcpServers": broken}});
    sandbox.write("home/.claude.json", json!({"mcpServers": broken, "projects": projects}));
    assert_eq!(sandbox.run(&["surface", "home/.claude.json", "--yes"]).tool_names(), ["find_note"]);
}
