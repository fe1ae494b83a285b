//! A map for millions of keys, which keeps eight bytes of each.

use sha2::{Digest, Sha256};

const SHELVES: usize = 4096;

/// A key is known by 76 bits of its hash: twelve pick a shelf, and 64 are kept there in order.
/// Two keys thus meet far more rarely than two derived ids do. Unlike a hash table, it never
/// doubles.
pub struct Fingerprints<V> {
    shelves: Vec<Vec<([u8; 8], V)>>,
}

impl<V> Default for Fingerprints<V> {
    fn default() -> Self {
        Self { shelves: std::iter::repeat_with(Vec::new).take(SHELVES).collect() }
    }
}

impl<V> Fingerprints<V> {
    /// Gives the value that the key already has, or else stores `value`.
    pub fn get_or_add(&mut self, key: impl AsRef<[u8]>, value: V) -> Option<&mut V> {
        let hash: [u8; 32] = Sha256::digest(key).into();
        let ([.., high, low], print) = (hash, *hash.first_chunk()?);
        let shelf = self.shelves.get_mut(usize::from(u16::from_be_bytes([high, low])) % SHELVES)?;
        match shelf.binary_search_by_key(&print, |(print, _)| *print) {
            Ok(at) => shelf.get_mut(at).map(|(_, value)| value),
            Err(at) => {
                if shelf.len() == shelf.capacity() {
                    shelf.reserve_exact(shelf.len() / 8 + 4);
                }
                shelf.insert(at, (print, value));
                None
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_key_keeps_its_first_value() {
        let mut map = Fingerprints::default();
        for key in 0..20_000_u32 {
            assert_eq!(map.get_or_add(key.to_be_bytes(), key), None);
        }
        for key in 0..20_000_u32 {
            assert_eq!(map.get_or_add(key.to_be_bytes(), 0).copied(), Some(key));
        }
    }
}
