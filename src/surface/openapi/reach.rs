//! Which other files a description may pull in.
//!
//! A description may be a stranger's, and what it refers to ends up in a report and before the judges.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::time::Duration;

use url::Url;

use crate::base::{About, Document, Error, Result, Secrets, files};
use crate::transport::http;
use crate::transport::remote::Remote;

const FLAG: &str = "if you trust the document, add --allow-external-refs";
/// A description that sits in a folder of such a name belongs to the project one level up.
const SPEC_FOLDERS: [&str; 8] =
    ["api", "apis", "docs", "openapi", "spec", "specs", "src", "swagger"];

/// Where a document was read from.
pub enum Home<'a> {
    File(&'a Path),
    Web(&'a Remote, Url),
}

pub struct Reach<'a> {
    home: Home<'a>,
    is_unlimited: bool,
    /// Takes the place of the project's folder.
    root: Option<&'a Path>,
    timeout: Duration,
    /// One client for all the files on the document's own host, made when the first is wanted.
    own_host: OnceCell<Result<Remote>>,
}

impl<'a> Reach<'a> {
    pub fn new(home: Home<'a>, is_unlimited: bool, timeout: Duration) -> Self {
        Self { home, is_unlimited, root: None, timeout, own_host: OnceCell::new() }
    }

    pub fn within(root: &'a Path, file: &'a Path) -> Self {
        Self { root: Some(root), ..Self::new(Home::File(file), false, Duration::ZERO) }
    }

    pub(super) fn address(&self) -> Result<Url> {
        match &self.home {
            Home::Web(_, url) => Ok(url.clone()),
            Home::File(path) => {
                let full = path.canonicalize().or_else(|_| std::path::absolute(path)).ok();
                full.and_then(|full| Url::from_file_path(full).ok())
                    .ok_or_else(|| Error::input("its folder cannot be found"))
            }
        }
    }

    /// `None` when there is no such file.
    pub(super) async fn load(&self, address: &Url, secrets: &Secrets) -> Result<Option<Document>> {
        match (address.scheme(), &self.home) {
            ("file", Home::File(_)) => self.open(address),
            ("http" | "https", _) => self.fetch(address, secrets).await.map(Some),
            ("file", Home::Web(..)) => Err(Error::input(
                "refers to a file on this machine, which a document from the web may never do",
            )),
            _ => Ok(None),
        }
    }

    fn open(&self, address: &Url) -> Result<Option<Document>> {
        let Ok(named) = address.to_file_path() else { return Ok(None) };
        // With links resolved, so that one inside the project cannot lead out of it.
        let path = named.canonicalize().unwrap_or(named);
        if self.root.is_some_and(|root| !path.starts_with(root)) {
            return Err(Error::input("refers to a file outside the root"));
        }
        let project = self.address()?.to_file_path().map(|file| project_folder(&file));
        let project = self.root.map_or(project.unwrap_or_default(), PathBuf::from);
        if !self.is_unlimited && !path.starts_with(&project) {
            let name = files::publishable_name(&path);
            let project = project.display();
            let cause =
                format!("refers to `{name}`, which is outside its project folder {project}");
            return Err(Error::input(cause).fix(FLAG));
        }
        path.is_file().then(|| Document::read(&path)).transpose()
    }

    async fn fetch(&self, address: &Url, secrets: &Secrets) -> Result<Document> {
        let host = http::host(address);
        let remote = match &self.home {
            Home::Web(remote, root) if root.origin() == address.origin() => {
                self.own_host.get_or_init(|| (*remote).clone().staying_on_its_host()).clone()?
            }
            _ if self.is_unlimited => {
                Remote::new(address.as_str(), &[], self.timeout, &mut Secrets::default())?
            }
            _ => {
                return Err(
                    Error::input(format!("refers to a document on another host, {host}")).fix(FLAG)
                );
            }
        };
        // It has no name that could be published, so its findings get no location.
        let fetched = remote.fetch(address, String::new(), secrets).await;
        fetched.about(format!("a document that it refers to on {host}"))
    }
}

/// The repository that holds the file or, outside one, the file's own folder.
fn project_folder(file: &Path) -> PathBuf {
    let own = files::folder_of(file);
    let home = std::env::home_dir();
    let is_project = |folder: &&Path| folder.parent().is_some() && Some(*folder) != home.as_deref();
    let repository =
        own.ancestors().take_while(is_project).find(|folder| folder.join(".git").exists());
    let above = own
        .parent()
        .filter(|parent| is_project(parent) && SPEC_FOLDERS.iter().any(|name| own.ends_with(name)));
    repository.or(above).unwrap_or(own).into()
}
