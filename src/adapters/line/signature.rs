//! Proves that a webhook comes from LINE.

use base64::{Engine, prelude::BASE64_STANDARD};
use hmac::{Hmac, KeyInit, Mac};
use secrecy::{ExposeSecret, SecretString};
use sha2::Sha256;

/// Whether `signature` is the Base64 HMAC of these very bytes, compared in constant time.
pub fn is_valid(secret: &SecretString, signature: &[u8], body: &[u8]) -> bool {
    let Ok(claimed) = BASE64_STANDARD.decode(signature) else {
        return false;
    };
    Hmac::<Sha256>::new_from_slice(secret.expose_secret().as_bytes())
        .is_ok_and(|mac| mac.chain_update(body).verify_slice(&claimed).is_ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The signature was computed with OpenSSL.
    #[test]
    fn only_the_whole_signature_of_the_exact_bytes_is_valid() {
        let body = r#"{"destination":"U00000000000000000000000000000000","events":[]}"#;
        let signature = "Rt6SDYXDhyEdtR21K8t6A4SyUVp1tcrWb2titz3O+0E=";
        let valid = |secret: &str, signature: &str, body: &str| {
            is_valid(&secret.into(), signature.as_bytes(), body.as_bytes())
        };

        assert!(valid("test-secret", signature, body));
        assert!(!valid("other-secret", signature, body));
        assert!(!valid("test-secret", signature, &format!("{body}\n")));
        for wrong in ["", "Rt6SDYXD", "not base64"] {
            assert!(!valid("test-secret", wrong, body));
        }
    }
}
