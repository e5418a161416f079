//! Passwords, which are kept as Argon2id hashes. Each call takes a core for some 20 ms.

use argon2::{Argon2, PasswordHasher, PasswordVerifier, password_hash::phc::PasswordHash};
use sha2::{Digest, Sha256};
use turnpike_protocol::{Code, Failure};
use unicode_normalization::UnicodeNormalization;

use crate::support::limits::PASSWORD_CHARS;

/// Keyboards differ in how they encode the same accented letter.
fn normalised(typed: &str) -> String {
    typed.nfc().collect()
}

pub(crate) fn hash(typed: &str) -> Result<String, Failure> {
    let password = normalised(typed);
    if !PASSWORD_CHARS.contains(&password.chars().count()) {
        let (least, most) = PASSWORD_CHARS.into_inner();
        let why = format!("A password has {least} to {most} characters.");
        return Err(Failure::new(Code::InvalidPassword, why));
    }
    let hashed = Argon2::default().hash_password(password.as_bytes()).map(|hash| hash.to_string());
    hashed.map_err(|cause| Failure::new(Code::Internal, format!("Hashing failed: {cause}.")))
}

pub(crate) fn is_right(typed: &str, hash: &str) -> bool {
    let check =
        |hash| Argon2::default().verify_password(normalised(typed).as_bytes(), &hash).is_ok();
    PasswordHash::new(hash).is_ok_and(check)
}

/// What a device shows to prove that it has logged in before. The hash's salt makes it unguessable,
/// and a new password makes another.
pub(crate) fn device_secret(hash: &str) -> String {
    hex::encode(Sha256::new().chain_update("device").chain_update(hash).finalize())
}

pub(crate) fn is_device_secret(shown: &str, hash: &str) -> bool {
    // Comparing digests keeps the timing independent of the secret.
    Sha256::digest(shown) == Sha256::digest(device_secret(hash))
}
