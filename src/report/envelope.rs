//! A signed report: an in-toto statement with the report as its predicate, in a DSSE envelope.

use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use ed25519_dalek::pkcs8::spki::der::pem::LineEnding;
use ed25519_dalek::pkcs8::{
    DecodePrivateKey, DecodePublicKey, EncodePrivateKey, EncodePublicKey, KeypairBytes,
};
use ed25519_dalek::{Signature, Signer, SigningKey, VerifyingKey};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::kind;
use crate::base::document::{self, from_base64};
use crate::base::{About, Document, Error, Result, digest, files};

const PAYLOAD_TYPE: &str = "application/vnd.in-toto+json";
const STATEMENT_TYPE: &str = "https://in-toto.io/Statement/v1";

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Envelope {
    payload_type: String,
    payload: String,
    signatures: Vec<Seal>,
}

#[derive(Serialize, Deserialize)]
struct Seal {
    /// Only a hint: every signature is tried.
    keyid: Option<String>,
    sig: String,
}

impl Envelope {
    pub fn sign(report: &Value, key: &SigningKey) -> Self {
        let statement = json!({"_type": STATEMENT_TYPE, "subject": [subject(report)], "predicateType": predicate_type(report), "predicate": report}).to_string();
        let signature = key.sign(&signed_bytes(PAYLOAD_TYPE, statement.as_bytes()));
        let seal = Seal {
            keyid: Some(key_id(&key.verifying_key())),
            sig: STANDARD.encode(signature.to_bytes()),
        };
        Self {
            payload_type: PAYLOAD_TYPE.into(),
            payload: STANDARD.encode(statement),
            signatures: vec![seal],
        }
    }

    pub fn is_signed_by(&self, key: &VerifyingKey) -> bool {
        let Some(payload) = from_base64(&self.payload) else { return false };
        let signed = signed_bytes(&self.payload_type, &payload);
        let signatures = self
            .signatures
            .iter()
            .take(64)
            .filter_map(|seal| Signature::from_slice(&from_base64(&seal.sig)?).ok());
        signatures.into_iter().any(|signature| key.verify_strict(&signed, &signature).is_ok())
    }

    /// The report inside, whoever signed it.
    pub(super) fn report(&self) -> Result<Document> {
        let payload =
            from_base64(&self.payload).ok_or_else(|| Error::input("its payload is not base64"))?;
        let mut document = Document::parse_report(String::new(), payload).about("its payload")?;
        let statement = &document.value;
        if self.payload_type != PAYLOAD_TYPE
            || statement["_type"] != STATEMENT_TYPE
            || statement["predicateType"] != predicate_type(&statement["predicate"])
        {
            return Err(Error::input("is an envelope that holds no report")
                .fix("`tooljury sign` writes one that does"));
        }
        if statement["subject"][0]["digest"] != subject(&statement["predicate"])["digest"] {
            return Err(Error::input("its subject is not that of its report"));
        }
        document.value = document.value["predicate"].take();
        Ok(document)
    }
}

fn predicate_type(report: &Value) -> String {
    format!("urn:tooljury:{}:v1", kind::of(report))
}

/// The surface that was scanned, or else the report itself.
fn subject(report: &Value) -> Value {
    let (name, hash) = match &report["surface"]["hash"] {
        Value::Null => ("report", digest::of_json(report).into()),
        hash => ("surface", hash.clone()),
    };
    json!({"name": name, "digest": {"sha256": hash}})
}

/// DSSE's pre-authentication encoding.
fn signed_bytes(kind: &str, payload: &[u8]) -> Vec<u8> {
    [format!("DSSEv1 {} {kind} {} ", kind.len(), payload.len()).as_bytes(), payload].concat()
}

/// SHA-256 of the key's 32 bytes.
pub fn key_id(key: &VerifyingKey) -> String {
    digest::of_bytes(key.as_bytes())
}

/// A private and a public key in PEM, in the forms that OpenSSL writes.
pub fn new_keys() -> [String; 2] {
    let secret_key: [u8; 32] = rand::random();
    let private = KeypairBytes { secret_key, public_key: None }.to_pkcs8_pem(LineEnding::LF);
    let public =
        SigningKey::from_bytes(&secret_key).verifying_key().to_public_key_pem(LineEnding::LF);
    [private.expect("32 bytes encode").to_string(), public.expect("32 bytes encode")]
}

pub fn private_key(path: &Path) -> Result<SigningKey> {
    SigningKey::from_pkcs8_pem(&pem(path)?).map_err(|_| {
        let error =
            Error::input("is not an unencrypted Ed25519 private key in PEM").about(path.display());
        error.fix("make one with `tooljury keygen` or `openssl genpkey -algorithm ed25519`")
    })
}

pub fn public_key(path: &Path) -> Result<VerifyingKey> {
    let pem = pem(path)?;
    let of_private = || SigningKey::from_pkcs8_pem(&pem).map(|key| key.verifying_key());
    VerifyingKey::from_public_key_pem(&pem).or_else(|_| of_private()).map_err(|_| {
        Error::input("is not an Ed25519 public key in PEM")
            .about(path.display())
            .fix("ask the signer for the file that starts with BEGIN PUBLIC KEY")
    })
}

/// The text as a strict parser wants it, however an editor or a secret store has left it.
fn pem(path: &Path) -> Result<String> {
    let text = document::decode(files::read(path)?).about(path.display())?;
    Ok(text
        .split(['\r', '\n'])
        .map(str::trim)
        .filter(|line| !line.is_empty())
        .flat_map(|line| [line, "\n"])
        .collect())
}
