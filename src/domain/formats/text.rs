//! Turns a file's bytes into text.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

#[derive(Debug, thiserror::Error)]
#[error("the text is not {}; save the file as UTF-8", .0.name())]
pub struct Undecodable(&'static Encoding);

/// The text, and the encoding that it was read in. A byte order mark overrides the stated one.
pub fn decode<'b>(
    bytes: &'b [u8],
    stated: Option<&'static Encoding>,
) -> Result<(Cow<'b, str>, &'static Encoding), Undecodable> {
    let encoding = stated.unwrap_or_else(|| {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(bytes, true);
        detector.guess(None, Utf8Detection::Allow)
    });
    match encoding.decode(bytes) {
        (text, used, false) => Ok((text, used)),
        (_, used, true) => Err(Undecodable(used)),
    }
}
