//! Ctrl-C and SIGTERM. A thread of its own listens, since the command's may be busy or blocked.

use std::time::Duration;

use tokio::runtime::{Builder, Runtime};
use tokio::sync::watch;

use crate::base::{Console, Error, Exit, Result};

/// How long the command has to end its servers before the process exits under it.
const GRACE: Duration = Duration::from_secs(1);

pub struct Interruption {
    _listener: Runtime,
    has_come: watch::Receiver<bool>,
}

impl Interruption {
    pub fn watch(farewell: &'static str, console: &Console) -> Result<Self> {
        let failed = |error| Error::incomplete(format!("cannot start: {error}"));
        let listener =
            Builder::new_multi_thread().worker_threads(1).enable_all().build().map_err(failed)?;
        let (console, (sender, has_come)) = (console.clone(), watch::channel(false));
        let signal = {
            let _within = listener.enter();
            signal().map_err(failed)?
        };
        listener.spawn(async move {
            signal.await;
            console.say(farewell);
            sender.send_replace(true);
            tokio::time::sleep(GRACE).await;
            std::process::exit(Exit::Interrupted as i32)
        });
        Ok(Self { _listener: listener, has_come })
    }

    /// Dropping the work ends any server that it started.
    pub async fn ends(&self, work: impl Future<Output = Result<Exit>>) -> Result<Exit> {
        let mut has_come = self.has_come.clone();
        tokio::select! {
            biased;
            _ = has_come.changed() => Ok(Exit::Interrupted),
            exit = work => if *self.has_come.borrow() { Ok(Exit::Interrupted) } else { exit },
        }
    }
}

#[cfg(unix)]
fn signal() -> std::io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut interrupt, mut terminate) =
        (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

#[cfg(windows)]
fn signal() -> std::io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move { interrupt.recv().await.unwrap_or_default() })
}
