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
    use std::path::Path;

    use rustix::process::{
        Pid, Signal, WaitOptions, getpid, kill_process, set_child_subreaper, waitpid,
    };

    const MOST_GENERATIONS: usize = 1000;

    /// The children that were there before, which are not ours to end.
    pub struct Orphans(Vec<Pid>);

    impl Orphans {
        pub fn adopt() -> Self {
            set_child_subreaper(Some(getpid())).ok();
            Self(children_in_other_sessions())
        }
    }

    impl Drop for Orphans {
        fn drop(&mut self) {
            for _ in 0..MOST_GENERATIONS {
                let ended = Vec::from_iter(
                    children_in_other_sessions()
                        .into_iter()
                        .filter(|child| !self.0.contains(child))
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

    #[derive(PartialEq, Debug)]
    struct Process {
        id: i32,
        parent: i32,
        /// 0 in a container or under a bare init, which rustix's `getsid` takes to be impossible.
        session: i32,
    }

    impl Process {
        fn read(folder: &Path) -> Option<Self> {
            Self::parse(&String::from_utf8_lossy(&std::fs::read(folder.join("stat")).ok()?))
        }

        fn parse(stat: &str) -> Option<Self> {
            // The name in parentheses may hold anything.
            let (id, after_name) = (stat.split_once(" (")?.0, stat.rsplit_once(')')?.1);
            let field = |at| after_name.split_whitespace().nth(at)?.parse().ok();
            Some(Self { id: id.parse().ok()?, parent: field(1)?, session: field(3)? })
        }
    }

    fn children_in_other_sessions() -> Vec<Pid> {
        // In the /proc of another PID namespace, the same numbers name other processes.
        let is_ours = |own: &Process| own.id == getpid().as_raw_pid();
        let Some(own) = Process::read("/proc/self".as_ref()).filter(is_ours) else {
            return Vec::new();
        };
        let folders = std::fs::read_dir("/proc").into_iter().flatten().flatten();
        folders
            .filter_map(|folder| Process::read(&folder.path()))
            .filter(|process| process.parent == own.id && process.session != own.session)
            .filter_map(|process| Pid::from_raw(process.id))
            .collect()
    }

    #[cfg(test)]
    mod tests {
        use super::Process;

        #[test]
        fn a_process_may_have_any_name_and_no_session() {
            assert_eq!(
                Process::parse("41 (a) S 9 (b) R 7 41 0 0 -1 4194560"),
                Some(Process { id: 41, parent: 7, session: 0 })
            );
        }
    }
}
