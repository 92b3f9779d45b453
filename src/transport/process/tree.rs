//! Ending a program with all that it started.

use std::io::Result;
use std::process::ExitStatus;
use std::time::Duration;

use process_wrap::tokio::{ChildWrapper, CommandWrap};

/// Dropping it ends the whole tree, on every way out. Any number may run at once.
pub struct Tree {
    pub child: Box<dyn ChildWrapper>,
    #[cfg(target_os = "linux")]
    _orphans: Option<super::orphans::Adoption>,
}

impl Tree {
    /// It keeps the user's terminal. A daemon that it starts, such as a browser for a sign-in, stays.
    pub fn in_this_session(mut command: CommandWrap) -> Result<Self> {
        #[cfg(unix)]
        command.wrap(process_wrap::tokio::ProcessGroup::leader());
        Self::start(command)
    }

    /// It has no terminal to prompt on. On Linux, the daemons that it starts end too.
    pub fn in_own_session(mut command: CommandWrap) -> Result<Self> {
        #[cfg(unix)]
        command.wrap(process_wrap::tokio::ProcessSession);
        #[cfg(target_os = "linux")]
        return super::orphans::Adoption::start(command)
            .map(|(child, adoption)| Self { child, _orphans: Some(adoption) });
        #[cfg(not(target_os = "linux"))]
        Self::start(command)
    }

    fn start(mut command: CommandWrap) -> Result<Self> {
        #[cfg(windows)]
        command.wrap(process_wrap::tokio::JobObject);
        Ok(Self {
            child: command.spawn()?,
            #[cfg(target_os = "linux")]
            _orphans: None,
        })
    }

    /// The end of the program itself. A wrapper's `wait` would be for all of its group.
    pub async fn exit(&mut self) -> Option<ExitStatus> {
        loop {
            match self.child.inner_mut().try_wait() {
                Ok(None) => tokio::time::sleep(Duration::from_millis(2)).await,
                ended => return ended.ok().flatten(),
            }
        }
    }
}

impl Drop for Tree {
    fn drop(&mut self) {
        self.child.start_kill().ok();
    }
}
