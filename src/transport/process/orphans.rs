//! Ending the daemons that a program leaves behind.
//!
//! A daemon leaves its session, and Linux hands it to this process when its parent has gone. Nothing
//! then says which program started it, so it is ended as soon as no running one can have.

use crate::base::locked;
use std::path::Path;
use std::sync::Mutex;

use process_wrap::tokio::{ChildWrapper, CommandWrap};
use rustix::process::{
    Pid, Signal, WaitOptions, getpid, kill_process, set_child_subreaper, waitpid,
};

const MOST_GENERATIONS: usize = 1000;

static CHILDREN: Mutex<Children> =
    Mutex::new(Children { running: Vec::new(), earlier: Vec::new() });

struct Children {
    /// The first process of each tree.
    running: Vec<Process>,
    /// Those that were there before any tree, and are not ours to end.
    earlier: Vec<Process>,
}

/// While it lasts, one program's orphans come to this process. Dropping it ends them.
pub struct Adoption(Process);

impl Adoption {
    /// The command has to start a session of its own.
    pub fn start(mut command: CommandWrap) -> std::io::Result<(Box<dyn ChildWrapper>, Self)> {
        // Held until the child is listed, or a tree that ends meanwhile would take it for an orphan.
        let mut children = locked(&CHILDREN);
        if children.running.is_empty() {
            children.earlier = children_in_other_sessions();
            set_child_subreaper(Some(getpid())).ok();
        }
        let child = command.spawn().inspect_err(|_| children.stop_adopting_if_idle())?;
        let id = child.id().unwrap_or_default().cast_signed();
        let started = Process::read(format!("/proc/{id}").as_ref()).map_or(0, |it| it.started);
        let first = Process { id, parent: getpid().as_raw_pid(), session: id, started };
        children.running.push(first);
        Ok((child, Self(first)))
    }
}

/// Whatever `start` detaches goes to init, whichever trees are running.
pub fn unadopted<T>(start: impl FnOnce() -> T) -> T {
    let children = locked(&CHILDREN);
    if children.running.is_empty() {
        return start();
    }
    set_child_subreaper(None).ok();
    let started = start();
    // The process in between has closed its files by now, and still has to end.
    std::thread::sleep(std::time::Duration::from_millis(50));
    set_child_subreaper(Some(getpid())).ok();
    started
}

impl Drop for Adoption {
    fn drop(&mut self) {
        let mut children = locked(&CHILDREN);
        children.running.retain(|first| *first != self.0);
        for _ in 0..MOST_GENERATIONS {
            let left = children_in_other_sessions().into_iter();
            let left = left.filter(|it| it.session == self.0.session || children.is_unclaimed(it));
            let ended = Vec::from_iter(
                left.filter_map(|it| Pid::from_raw(it.id))
                    .filter(|id| kill_process(*id, Signal::KILL).is_ok()),
            );
            if ended.is_empty() {
                break;
            }
            for id in ended {
                waitpid(Some(id), WaitOptions::empty()).ok();
            }
        }
        children.stop_adopting_if_idle();
    }
}

impl Children {
    fn is_unclaimed(&self, orphan: &Process) -> bool {
        !self.earlier.iter().any(|child| child.id == orphan.id)
            && self.running.iter().all(|first| first.started > orphan.started)
    }

    fn stop_adopting_if_idle(&self) {
        if self.running.is_empty() {
            set_child_subreaper(None).ok();
        }
    }
}

#[derive(Clone, Copy, PartialEq, Debug)]
struct Process {
    id: i32,
    parent: i32,
    /// 0 in a container or under a bare init, which rustix's `getsid` takes to be impossible.
    session: i32,
    /// In clock ticks since the machine started.
    started: u64,
}

impl Process {
    fn read(folder: &Path) -> Option<Self> {
        Self::parse(&String::from_utf8_lossy(&std::fs::read(folder.join("stat")).ok()?))
    }

    fn parse(stat: &str) -> Option<Self> {
        // The name in parentheses may hold anything.
        let (id, after_name) = (stat.split_once(" (")?.0, stat.rsplit_once(')')?.1);
        let field = |at| after_name.split_whitespace().nth(at);
        let [id, parent, session] = [id, field(1)?, field(3)?].map(|it| it.parse().ok());
        Some(Self {
            id: id?,
            parent: parent?,
            session: session?,
            started: field(19)?.parse().ok()?,
        })
    }
}

fn children_in_other_sessions() -> Vec<Process> {
    // In the /proc of another PID namespace, the same numbers name other processes.
    let is_ours = |own: &Process| own.id == getpid().as_raw_pid();
    let Some(own) = Process::read("/proc/self".as_ref()).filter(is_ours) else {
        return Vec::new();
    };
    let folders = std::fs::read_dir("/proc").into_iter().flatten().flatten();
    folders
        .filter_map(|folder| Process::read(&folder.path()))
        .filter(|process| process.parent == own.id && process.session != own.session)
        .collect()
}

#[cfg(test)]
mod tests {
    use tokio::io::{AsyncBufReadExt, BufReader};

    use super::*;
    use crate::transport::process::Tree;

    #[test]
    fn a_process_may_have_any_name_and_no_session() {
        assert_eq!(
            Process::parse("41 (a) S 9 (b) R 7 41 0 0 -1 4194560 1 0 0 0 0 0 0 0 20 0 1 0 5000 9"),
            Some(Process { id: 41, parent: 7, session: 0, started: 5000 })
        );
    }

    /// A program that has left a daemon behind, with the /proc folders of both.
    async fn start() -> (Tree, [String; 2]) {
        let script = "echo $$ $(setsid sh -c 'echo $$; exec sleep 60 >&-' &); exec sleep 60";
        let command = CommandWrap::with_new("sh", |it| {
            it.args(["-c", script]).stdout(std::process::Stdio::piped());
        });
        let mut tree = Tree::in_own_session(command).unwrap();
        let mut lines = BufReader::new(tree.child.stdout().take().unwrap()).lines();
        let line = lines.next_line().await.unwrap().unwrap();
        // The next program has to start in a later clock tick.
        tokio::time::sleep(std::time::Duration::from_millis(30)).await;
        (tree, <[_; 2]>::from(line.split_once(' ').unwrap()).map(|id| format!("/proc/{id}")))
    }

    #[tokio::test]
    async fn of_several_trees_each_ends_alone_and_no_daemon_outlives_the_last() {
        let ((first, a), (second, b), (third, c)) = (start().await, start().await, start().await);
        let alive = || [&a, &b, &c].map(|it| it.each_ref().map(|it| Path::new(it).exists()));
        drop(first);
        assert_eq!(alive(), [[false, false], [true, true], [true, true]]);
        drop(third);
        assert_eq!(alive(), [[false, false], [true, true], [false, true]]);
        drop(second);
        assert_eq!(alive(), [[false; 2]; 3]);
    }
}
