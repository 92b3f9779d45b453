//! Timing a whole process, from outside.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use wait4::Wait4;

pub struct Folder(tempfile::TempDir);

#[derive(Clone, Copy)]
pub struct Cost {
    pub wall: f64,
    pub cpu: f64,
    pub mebibytes: u64,
}

pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn peer(path: &str) -> PathBuf {
    let path = repository("target/peers").join(path);
    assert!(path.exists(), "{} is missing; run benches/install", path.display());
    path
}

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl ToString) {
        std::fs::write(self.path(name), content.to_string()).unwrap();
    }

    pub fn tooljury(&self, runs: usize, arguments: &str) -> Cost {
        self.median(
            runs,
            Path::new(env!("CARGO_BIN_EXE_tooljury")),
            &format!("--quiet {arguments}"),
        )
    }

    /// For a command that ends with 3, as one does that gets no usable reply.
    pub fn incomplete(&self, arguments: &str) -> Cost {
        self.measure(
            1,
            Path::new(env!("CARGO_BIN_EXE_tooljury")),
            &format!("--quiet {arguments}"),
            3,
        )
    }

    /// The run of median wall time. Its output is left in the file `out`.
    pub fn median(&self, runs: usize, program: &Path, arguments: &str) -> Cost {
        self.measure(runs, program, arguments, 0)
    }

    fn measure(&self, runs: usize, program: &Path, arguments: &str, exit: i32) -> Cost {
        let mut costs = Vec::from_iter((0..runs).map(|_| {
            let mut command = Command::new(program);
            command
                .args(arguments.split(' '))
                .current_dir(self.0.path())
                .env("TOOLJURY_CACHE_DIR", self.path("cache"));
            command.stdin(Stdio::null()).stdout(std::fs::File::create(self.path("out")).unwrap());
            let started = Instant::now();
            let ended = command.spawn().unwrap().wait4().unwrap();
            let (wall, used) = (started.elapsed().as_secs_f64(), ended.rusage);
            assert_eq!(ended.status.code(), Some(exit), "{command:?}");
            Cost {
                wall,
                cpu: (used.utime + used.stime).as_secs_f64(),
                mebibytes: used.maxrss >> 20,
            }
        }));
        costs.sort_by(|a, b| a.wall.total_cmp(&b.wall));
        costs[runs / 2]
    }
}

impl std::fmt::Display for Cost {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let time = |seconds: f64| {
            if seconds < 1.0 {
                format!("{:.1} ms", 1e3 * seconds)
            } else {
                format!("{seconds:.2} s")
            }
        };
        write!(f, "{} ({} of CPU, {} MiB)", time(self.wall), time(self.cpu), self.mebibytes)
    }
}
