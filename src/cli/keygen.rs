use std::path::PathBuf;

use crate::base::files::{self, Readers};
use crate::base::{Console, Error, Exit, Result};
use crate::report::envelope;

/// Make an Ed25519 key pair for `sign`
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tooljury keygen --out key.pem    # and key.pub.pem, to publish")]
pub struct Args {
    /// Where to save the private key, which only you may read
    #[arg(long, short, value_name = "FILE")]
    out: PathBuf,
}

pub fn run(args: Args, console: &Console) -> Result<Exit> {
    let public_path = args.out.with_extension("pub.pem");
    if let Some(taken) = [&args.out, &public_path].into_iter().find(|path| path.exists()) {
        return Err(Error::input("exists already")
            .about(taken.display())
            .fix("name another file: a lost key cannot be made again"));
    }
    let [private, public] = envelope::new_keys();
    files::write(&args.out, private.as_bytes(), Readers::Owner)?;
    files::write(&public_path, public.as_bytes(), Readers::Anyone)?;
    console.note(format!(
        "Keep {} to yourself, and publish {}",
        args.out.display(),
        public_path.display()
    ));
    Ok(Exit::Done)
}
