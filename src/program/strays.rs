//! Ending a program with all that it started.

use std::process::ExitStatus;
use std::time::Duration;

use process_wrap::tokio::{ChildWrapper, CommandWrap};

/// Dropping it ends the whole tree, on every way out. Only one may exist at a time.
pub struct Tree {
    pub child: Box<dyn ChildWrapper>,
    #[cfg(target_os = "linux")]
    _orphans: linux::Orphans,
}

impl Tree {
    pub fn start(mut command: CommandWrap) -> std::io::Result<Self> {
        // A session of its own also has no terminal to prompt on.
        #[cfg(unix)]
        command.wrap(process_wrap::tokio::ProcessSession);
        #[cfg(windows)]
        command.wrap(process_wrap::tokio::JobObject);
        Ok(Self {
            #[cfg(target_os = "linux")]
            _orphans: linux::Orphans::adopt(),
            child: command.spawn()?,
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

/// A daemon leaves its process group. Linux can hand it to us when its parent has gone.
#[cfg(target_os = "linux")]
mod linux {
    use rustix::process::{
        Pid, Signal, WaitOptions, getpid, getsid, kill_process, set_child_subreaper, waitpid,
    };

    const MOST_GENERATIONS: usize = 1000;

    /// The children that were there before, which are not ours to end.
    pub struct Orphans(Vec<Pid>);

    impl Orphans {
        pub fn adopt() -> Self {
            set_child_subreaper(Some(getpid())).ok();
            Self(children())
        }
    }

    impl Drop for Orphans {
        fn drop(&mut self) {
            let is_stray = |child: &Pid| {
                !self.0.contains(child) && getsid(Some(*child)).ok() != getsid(None).ok()
            };
            for _ in 0..MOST_GENERATIONS {
                let ended = Vec::from_iter(
                    children()
                        .into_iter()
                        .filter(is_stray)
                        .filter(|stray| kill_process(*stray, Signal::KILL).is_ok()),
                );
                if ended.is_empty() {
                    break;
                }
                for stray in ended {
                    waitpid(Some(stray), WaitOptions::empty()).ok();
                }
            }
            set_child_subreaper(None).ok();
        }
    }

    fn children() -> Vec<Pid> {
        let child = |entry: std::fs::DirEntry| {
            let pid = Pid::from_raw(entry.file_name().to_str()?.parse().ok()?)?;
            let status = std::fs::read(entry.path().join("stat")).ok()?;
            // The name before the last parenthesis may hold anything.
            let parent: u32 = String::from_utf8_lossy(&status)
                .rsplit_once(')')?
                .1
                .split_whitespace()
                .nth(1)?
                .parse()
                .ok()?;
            (parent == std::process::id()).then_some(pid)
        };
        std::fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(child).collect()
    }
}
