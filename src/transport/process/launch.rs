//! A command that the user named, and the environment that it gets.

use std::path::{Path, PathBuf};

use process_wrap::tokio::CommandWrap;

use crate::base::Secrets;

/// How to start a program.
pub struct Launch {
    pub program: String,
    pub arguments: Vec<String>,
    pub variables: Vec<(String, String)>,
    pub folder: Option<PathBuf>,
}

impl Launch {
    /// With all three streams piped. What it is handed becomes secret.
    pub fn command(&self, withheld: &[String], secrets: &mut Secrets) -> CommandWrap {
        secrets.add_arguments(&self.arguments);
        for (name, value) in std::env::vars_os() {
            secrets.add_inherited_variable(&name.to_string_lossy(), &value.to_string_lossy());
        }
        CommandWrap::with_new(&self.program, |command| {
            let piped = std::process::Stdio::piped;
            command.args(&self.arguments).stdin(piped()).stdout(piped()).stderr(piped());
            for name in withheld {
                command.env_remove(name);
            }
            for (name, value) in &self.variables {
                secrets.add_variable(name, value);
                command.env(name, value);
            }
            if let Some(folder) = &self.folder {
                command.current_dir(folder);
            }
        })
    }

    /// The program's file name. Its folder and arguments are the user's own business, and so is
    /// the rest of a whole command line that was quoted by mistake.
    pub fn label(&self) -> String {
        let exists = Path::new(&self.program).exists();
        let program = self.program.split(|c: char| c == '=' || (c == ' ' && !exists)).next();
        Path::new(program.unwrap_or_default())
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into()
    }
}
