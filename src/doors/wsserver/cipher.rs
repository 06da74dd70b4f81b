//! The game's encryption: ECDH on P-384, then one AES-256-CFB8 stream in each direction.

use aes::{Aes256, cipher::KeyIvInit};
use base64::{
    Engine,
    engine::general_purpose::{STANDARD, STANDARD_NO_PAD},
};
use p384::{
    PublicKey,
    ecdh::EphemeralSecret,
    elliptic_curve::Generate,
    pkcs8::{DecodePublicKey, EncodePublicKey},
};
use sha2::{Digest, Sha256};

/// One side's half of a key exchange.
pub struct KeyPair(EphemeralSecret);

impl KeyPair {
    pub fn generate() -> Self {
        Self(EphemeralSecret::generate())
    }

    pub fn public_key(&self) -> String {
        let der = self.0.public_key().to_public_key_der().expect("a curve point has a DER form");
        STANDARD.encode(der.as_bytes())
    }

    /// `None` if the other side's key or the salt is malformed.
    pub fn agree(&self, their_key: &str, salt: &str) -> Option<Cipher> {
        let decode = |text: &str| STANDARD_NO_PAD.decode(text.trim_end_matches('=')).ok();
        let theirs = PublicKey::from_public_key_der(&decode(their_key)?).ok()?;
        Cipher::new(&decode(salt)?, self.0.diffie_hellman(&theirs).raw_secret_bytes())
    }
}

pub fn random_salt() -> String {
    STANDARD.encode(rand::random::<[u8; 16]>())
}

/// The two cipher streams. They run on across frames, so each frame must pass once and in order.
pub struct Cipher {
    outgoing: cfb8::Encryptor<Aes256>,
    incoming: cfb8::Decryptor<Aes256>,
}

impl Cipher {
    fn new(salt: &[u8], secret: &[u8]) -> Option<Self> {
        let key = Sha256::new().chain_update(salt).chain_update(secret).finalize();
        Some(Self {
            outgoing: KeyIvInit::new_from_slices(&key, &key[..16]).ok()?,
            incoming: KeyIvInit::new_from_slices(&key, &key[..16]).ok()?,
        })
    }

    pub fn encrypt(&mut self, mut bytes: Vec<u8>) -> Vec<u8> {
        self.outgoing.encrypt(&mut bytes);
        bytes
    }

    pub fn decrypt(&mut self, mut bytes: Vec<u8>) -> Vec<u8> {
        self.incoming.decrypt(&mut bytes);
        bytes
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_stream_continues_across_frames() {
        let bytes: Vec<u8> = (0..0x40).collect();
        let mut cipher = Cipher::new(&bytes[..16], &bytes[16..]).unwrap();
        assert_eq!(
            cipher.encrypt(br#"{"a":1}"#.into()),
            [0x03, 0xc8, 0x3e, 0x01, 0x7b, 0x22, 0xe1]
        );
        assert_eq!(
            cipher.encrypt(br#"{"a":1}"#.into()),
            [0x9a, 0x5d, 0x67, 0xf2, 0x55, 0xe8, 0x99]
        );
    }

    #[test]
    fn a_key_is_120_bytes_and_a_bad_one_is_refused() {
        let pair = KeyPair::generate();
        assert_eq!(STANDARD.decode(pair.public_key()).unwrap().len(), 120);
        assert!(pair.agree("AAAA", &random_salt()).is_none());
    }
}
