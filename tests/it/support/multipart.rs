//! Reads a form as the services that take files do.

use regex::bytes::Regex;

use super::http::Request;

pub struct Field {
    /// Its headers.
    pub head: String,
    pub bytes: Vec<u8>,
}

pub fn field(request: &Request, name: &str) -> Option<Field> {
    let boundary =
        request.header("content-type")?.strip_prefix("multipart/form-data; boundary=")?;
    let pattern = format!(r#"(?s-u)form-data; name="{name}"(.*?)\r\n\r\n(.*?)\r\n--{boundary}"#);
    let found = Regex::new(&pattern).unwrap().captures(&request.body)?;
    Some(Field { head: String::from_utf8_lossy(&found[1]).into_owned(), bytes: found[2].to_vec() })
}
