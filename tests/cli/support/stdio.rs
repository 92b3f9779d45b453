//! Scripted stdio MCP servers.

use serde_json::{Value, json};

use super::{Run, Sandbox};

/// A shell command that answers the request in hand.
pub fn result(result: Value) -> String {
    format!(r#"printf '{{"jsonrpc":"2.0","id":%s,"result":%s}}\n' "$id" '{result}'"#)
}

pub fn error(code: i32, message: &str) -> String {
    format!(
        r#"printf '{{"jsonrpc":"2.0","id":%s,"error":{{"code":{code},"message":"%s"}}}}\n' "$id" "{message}""#
    )
}

pub fn page(names: &[&str], cursor: Value) -> String {
    let tool = |name: &&str| json!({"name": name, "description": format!("Does {name}."), "inputSchema": {"type": "object"}});
    result(json!({"tools": Vec::from_iter(names.iter().map(tool)), "nextCursor": cursor}))
}

/// A server that runs `prelude`, then for each line the action of the first rule whose text the
/// line holds. It shakes hands unless a rule says otherwise, and logs each line to `received`.
pub fn script(prelude: &str, rules: &[(&str, &str)]) -> String {
    let handshake = result(
        json!({"protocolVersion": "2025-06-18", "serverInfo": {"name": "scripted", "version": "1.0"}}),
    );
    let unknown = error(-32601, "Method not found");
    let defaults =
        [("notifications/", ":"), ("\"initialize\"", &handshake), ("\"method\"", &unknown)];
    let arms: String = rules
        .iter()
        .chain(&defaults)
        .map(|(text, action)| format!("*'{text}'*) {action};;\n"))
        .collect();
    format!(
        "{prelude}\nwhile read -r line; do printf '%s\\n' \"$line\" >> received\n\
         id=${{line#*'\"id\":'}}; id=${{id%%,*}}\ncase $line in\n{arms}esac\ndone\n"
    )
}

impl Sandbox {
    pub fn run_with_server(&self, arguments: &[&str], script: &str) -> Run {
        self.write("server.sh", script).run(&[arguments, &["--", "sh", "server.sh"]].concat())
    }

    /// Whether the process whose id stands in that file is still running.
    /// An executable shell script.
    pub fn program(&self, name: &str, script: &str) -> &Self {
        self.write(name, format!("#!/bin/sh\n{script}\n"));
        std::fs::set_permissions(
            self.path(name),
            std::os::unix::fs::PermissionsExt::from_mode(0o755),
        )
        .unwrap();
        self
    }

    pub fn is_running(&self, id_file: &str) -> bool {
        let state = Run::of(std::process::Command::new("ps").args([
            "-o",
            "stat=",
            "-p",
            self.read(id_file).trim(),
        ]));
        !state.stdout.trim().is_empty() && !state.stdout.trim().starts_with('Z')
    }
}
