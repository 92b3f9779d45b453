"""Checks report.dsse.json with securesystemslib, and signs its statement with a key of its own."""

import json
from pathlib import Path

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from securesystemslib.dsse import Envelope
from securesystemslib.signer import CryptoSigner, SSlibKey

envelope = Envelope.from_dict(json.loads(Path("report.dsse.json").read_text()))
public = serialization.load_pem_public_key(Path("key.pub.pem").read_bytes())
key = SSlibKey.from_crypto(public, keyid=next(iter(envelope.signatures)))
assert envelope.verify([key], 1)
private = serialization.load_pem_private_key(Path("key.pem").read_bytes(), None)
assert private.public_key() == public
assert json.loads(envelope.payload)["predicate"] == json.loads(Path("report.json").read_text())

own_key = Ed25519PrivateKey.generate()
theirs = Envelope(envelope.payload, envelope.payload_type, {})
theirs.sign(CryptoSigner(own_key))
Path("theirs.dsse.json").write_text(json.dumps(theirs.to_dict()))
Path("theirs.pub.pem").write_bytes(
    own_key.public_key().public_bytes(
        serialization.Encoding.PEM, serialization.PublicFormat.SubjectPublicKeyInfo
    )
)
