//! One run of a program, bounded in time and output, which leaves nothing running.

use std::process::ExitStatus;
use std::time::Duration;

use process_wrap::tokio::CommandWrap;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};

use super::tree::Tree;

const MOST_OUTPUT: usize = 1 << 20;
/// How long output may still come after the program's end.
const GRACE: Duration = Duration::from_millis(200);

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Ending {
    Exited(i32),
    Signalled(i32),
    TimedOut,
    Flooded,
}

pub struct Run {
    pub ending: Ending,
    pub stdout: String,
    pub stderr: String,
}

async fn collect(
    stream: Option<impl AsyncRead + Unpin>,
    bytes: &mut Vec<u8>,
) -> Result<(), Ending> {
    let Some(mut stream) = stream else { return Ok(()) };
    while stream.read_buf(bytes).await.is_ok_and(|read| read > 0) {
        if bytes.len() > MOST_OUTPUT {
            return Err(Ending::Flooded);
        }
    }
    Ok(())
}

fn ending_of(status: Option<ExitStatus>) -> Ending {
    #[cfg(unix)]
    if let Some(signal) =
        status.and_then(|status| std::os::unix::process::ExitStatusExt::signal(&status))
    {
        return Ending::Signalled(signal);
    }
    Ending::Exited(status.and_then(|status| status.code()).unwrap_or(-1))
}

impl Run {
    /// `input` is written to it if its input is piped.
    pub async fn of(
        command: CommandWrap,
        input: &[u8],
        timeout: Duration,
    ) -> std::io::Result<Self> {
        let mut tree = Tree::in_own_session(command)?;
        if let Some(mut stdin) = tree.child.stdin().take() {
            // A program need not read all of its input.
            let input = input.to_vec();
            tokio::spawn(async move { stdin.write_all(&input).await.ok() });
        }
        let (stdout, stderr) = (tree.child.stdout().take(), tree.child.stderr().take());
        let (mut out, mut err) = (Vec::new(), Vec::new());
        let ending = {
            let mut reading = std::pin::pin!(futures_util::future::try_join(
                collect(stdout, &mut out),
                collect(stderr, &mut err)
            ));
            let mut is_read = false;
            let watch = async {
                loop {
                    tokio::select! {
                        read = &mut reading, if !is_read => match read {
                            Ok(_) => is_read = true,
                            Err(flooded) => return flooded,
                        },
                        status = tree.exit() => return ending_of(status),
                    }
                }
            };
            let ending = tokio::time::timeout(timeout, watch).await.unwrap_or(Ending::TimedOut);
            drop(tree);
            match is_read || ending == Ending::Flooded {
                true => ending,
                false => tokio::time::timeout(GRACE, reading)
                    .await
                    .ok()
                    .and_then(Result::err)
                    .unwrap_or(ending),
            }
        };
        let [stdout, stderr] = [out, err].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Ok(Self { ending, stdout, stderr })
    }

    pub fn succeeded(&self) -> bool {
        self.ending == Ending::Exited(0)
    }

    pub fn output(&self) -> String {
        [&*self.stdout, &self.stderr].join("\n")
    }
}

impl std::fmt::Display for Ending {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Exited(code) => write!(f, "exited with {code}"),
            Self::Signalled(signal) => write!(f, "was ended by signal {signal}"),
            Self::TimedOut => f.write_str("did not end in time"),
            Self::Flooded => write!(f, "wrote more than {} MiB", MOST_OUTPUT >> 20),
        }
    }
}
