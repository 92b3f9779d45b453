//! Progress, warnings and questions. All of it goes to standard error.

use std::io::IsTerminal;
use std::time::Duration;

use anstyle::{AnsiColor, Style};
use indicatif::{MultiProgress, ProgressBar, ProgressStyle};
use serde_json::json;

use super::{Error, Exit, text};

#[derive(Clone, Default)]
pub struct Console {
    quiet: bool,
    /// Drops warnings too.
    is_silent: bool,
    bars: MultiProgress,
    /// Stands before each message.
    subject: String,
}

impl Console {
    pub fn new(quiet: bool) -> Self {
        Self { quiet, ..Self::default() }
    }

    /// For one of many jobs that run side by side: no progress, and its name on all else.
    pub fn about(&self, subject: &str) -> Self {
        Self { quiet: true, subject: format!("{}: ", text::inert(subject)), ..self.clone() }
    }

    /// For work whose progress and warnings are not the user's concern.
    pub fn silent() -> Self {
        Self { quiet: true, is_silent: true, ..Self::default() }
    }

    /// Progress in words; `--quiet` drops it.
    pub fn note(&self, message: impl AsRef<str>) {
        if !self.quiet {
            self.say(message);
        }
    }

    /// Something that the user has to see, whatever the flags.
    pub fn say(&self, message: impl AsRef<str>) {
        self.print("", Style::new(), message.as_ref());
    }

    pub fn warn(&self, message: impl AsRef<str>) {
        if !self.is_silent {
            self.print("warning: ", AnsiColor::Yellow.on_default().bold(), message.as_ref());
        }
    }

    pub fn error(&self, error: &Error) {
        self.print("error: ", AnsiColor::Red.on_default().bold(), &error.cause);
        if let Some(fix) = &error.fix {
            self.print("  fix: ", AnsiColor::Cyan.on_default(), fix);
        }
    }

    /// On one line, for a program.
    pub fn error_as_json(&self, error: &Error) {
        let inert = |words: &str| Vec::from_iter(words.lines().map(text::inert)).join("\n");
        let kind = match error.exit {
            Exit::Incomplete => "incomplete",
            Exit::GateFailed => "check-failed",
            _ => "bad-input",
        };
        let line = json!({"error": true, "kind": kind, "message": inert(&error.cause), "fix": error.fix.as_deref().map(inert), "exit_code": error.exit as u8});
        self.say(line.to_string());
    }

    fn print(&self, prefix: &str, style: Style, message: &str) {
        use std::io::Write;
        let lines: Vec<_> = message.lines().map(text::inert).collect();
        let body = self.subject.clone() + &lines.join(&format!("\n{:1$}", "", prefix.len()));
        // A closed standard error is no reason to lose a scan.
        self.bars.suspend(|| writeln!(anstream::stderr(), "{style}{prefix}{style:#}{body}").ok());
    }

    /// A bar that counts steps, and disappears when it is dropped.
    pub fn steps(&self, label: &str, total: usize) -> ProgressBar {
        self.bar(label, total as u64, "{prefix:>24} {bar:30.cyan/dim} {pos}/{len} {elapsed}")
    }

    #[cfg(feature = "embedded-models")]
    pub fn download(&self, label: &str, bytes: u64) -> ProgressBar {
        self.bar(label, bytes, "{prefix} {bar:30.cyan/dim} {bytes}/{total_bytes} {eta}")
    }

    fn bar(&self, label: &str, total: u64, template: &str) -> ProgressBar {
        if self.quiet || self.bars.is_hidden() || crate::base::trace::is_on() {
            return ProgressBar::hidden();
        }
        let style = ProgressStyle::with_template(template).expect("the templates are fixed");
        let bar = self.bars.add(ProgressBar::new(total).with_style(style));
        bar.set_prefix(text::inert(label));
        bar.enable_steady_tick(Duration::from_millis(250));
        bar
    }

    pub fn is_interactive(&self) -> bool {
        std::io::stdin().is_terminal() && std::io::stderr().is_terminal()
    }

    /// Asks a yes-or-no question. With nobody there to answer, the answer is no.
    pub async fn confirm(&self, question: &str) -> bool {
        let answer = self.ask(&format!("{question} [y/N]")).await;
        matches!(&*answer.to_lowercase(), "y" | "yes")
    }

    /// With nobody there to answer, the answer is empty.
    pub async fn ask(&self, question: &str) -> String {
        if !self.is_interactive() {
            return String::new();
        }
        anstream::eprint!("{question} ");
        let line = tokio::task::spawn_blocking(|| std::io::stdin().lines().next()?.ok()).await;
        line.ok().flatten().unwrap_or_default().trim().into()
    }
}
