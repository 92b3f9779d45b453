//! The files of one description, and following `$ref` among them.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use percent_encoding::percent_decode_str;
use serde_json::Value;
use url::Url;

use crate::base::document::{self, SourceText, child_pointer};
use crate::base::{Document, Error, Result, files, text};
use crate::surface::tool::Anchor;

const MAX_FILES: usize = 10_000;
const MAX_REFERENCES_IN_A_ROW: usize = 64;

pub struct Documents {
    root: Url,
    /// `None` for a file that does not exist.
    files: HashMap<Url, Option<File>>,
    bytes: usize,
    wanted: RefCell<BTreeSet<Url>>,
}

pub struct File {
    address: Url,
    document: Document,
}

/// A value, and where it stands.
#[derive(Clone)]
pub struct Node<'a> {
    pub file: &'a File,
    pub pointer: String,
    pub value: &'a Value,
}

impl Documents {
    pub fn new(address: Url, document: Document) -> Self {
        let (bytes, root) = (document.text.size(), address.clone());
        let files = HashMap::from([(root.clone(), Some(File { address, document }))]);
        Self { files, root, bytes, wanted: RefCell::default() }
    }

    pub fn add(&mut self, address: Url, document: Option<Document>) -> Result<()> {
        self.bytes += document.as_ref().map_or(0, |document| document.text.size());
        if self.bytes > files::MAX_BYTES {
            return Err(files::too_large().about("together with the files that it refers to"));
        }
        if self.files.len() >= MAX_FILES {
            let cause = format!("refers to more than the limit of {MAX_FILES} files");
            return Err(Error::input(cause).fix("bundle it into one"));
        }
        self.files.insert(address.clone(), document.map(|document| File { address, document }));
        Ok(())
    }

    pub fn root(&self) -> Node<'_> {
        let file = self.files[&self.root].as_ref().expect("the root is there from the start");
        Node { file, pointer: String::new(), value: &file.document.value }
    }

    pub fn wants_more(&self) -> bool {
        !self.wanted.borrow().is_empty()
    }

    pub fn take_wanted(&self) -> BTreeSet<Url> {
        self.wanted.take()
    }

    /// What a reference in `from` leads to. A file that is not loaded yet is noted as wanted.
    pub fn resolve<'a>(&'a self, from: &'a File, reference: &str) -> Option<Node<'a>> {
        let (path, fragment) = reference.split_once('#').unwrap_or((reference, ""));
        let file = if path.is_empty() { from } else { self.file_at(from, path)? };
        let fragment = percent_decode_str(fragment).decode_utf8_lossy();
        let root = &file.document.value;
        if fragment.is_empty() || fragment.starts_with('/') {
            return Some(Node { file, value: root.pointer(&fragment)?, pointer: fragment.into() });
        }
        file.schemas().find(|schema| schema.value["$anchor"] == *fragment)
    }

    fn file_at<'a>(&'a self, from: &'a File, path: &str) -> Option<&'a File> {
        let own_name =
            from.document.value["$self"].as_str().and_then(|name| from.address.join(name).ok());
        if own_name.is_some_and(|name| name.join(path).is_ok_and(|target| target == name)) {
            return Some(from);
        }
        let address = from.address.join(path).ok()?;
        let known = self.files.get(&address);
        if known.is_none() {
            self.wanted.borrow_mut().insert(address);
        }
        known?.as_ref()
    }

    /// Follows `$ref` to the end, for parts of which nothing may be lost.
    pub fn follow<'a>(&'a self, mut node: Node<'a>) -> Result<Node<'a>> {
        for _ in 0..MAX_REFERENCES_IN_A_ROW {
            let Some(reference) = node.value["$ref"].as_str() else { return Ok(node) };
            node = self.resolve(node.file, reference).ok_or_else(|| {
                node.child("$ref")
                    .error(format!("the reference `{}` leads nowhere", shown(reference)))
                    .fix("correct it, or add what it names")
            })?;
        }
        Err(node
            .error("the references here go round in a circle")
            .fix("let one of them lead to a definition"))
    }
}

/// A reference that is a URL may hold credentials.
pub fn shown(reference: &str) -> String {
    match Url::parse(reference) {
        Ok(url) if url.has_host() => crate::transport::http::host(&url),
        _ => text::clip(reference, 120),
    }
}

impl File {
    fn schemas(&self) -> impl Iterator<Item = Node<'_>> {
        let root = Node { file: self, pointer: String::new(), value: &self.document.value };
        root.child("components").child("schemas").fields().into_iter().map(|(_, schema)| schema)
    }
}

impl<'a> Node<'a> {
    /// Null when there is no such field.
    pub fn child(&self, key: &str) -> Self {
        let pointer = child_pointer(&self.pointer, key);
        Self { file: self.file, pointer, value: &self.value[key] }
    }

    pub fn fields(&self) -> Vec<(&'a str, Self)> {
        document::fields(self.value).map(|(key, _)| (key.as_str(), self.child(key))).collect()
    }

    pub fn items(&self) -> Vec<Self> {
        let pointer = |index| format!("{}/{index}", self.pointer);
        let items = document::items(self.value).enumerate();
        items.map(|(at, value)| Self { file: self.file, pointer: pointer(at), value }).collect()
    }

    pub fn text(&self) -> &'a Arc<SourceText> {
        &self.file.document.text
    }

    pub fn anchor(&self, within: &str) -> Anchor {
        Anchor::new(within, self.text(), &self.pointer)
    }

    pub fn error(&self, cause: impl std::fmt::Display) -> Error {
        let error = self.file.document.error_at(&self.pointer, cause);
        let is_root = self.file.document.value.get("paths").is_some();
        if is_root { error } else { error.about(&self.text().name) }
    }
}
