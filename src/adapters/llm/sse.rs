//! Server-sent events. Lines are split as bytes and decoded whole, so a chunk may end anywhere.

use std::mem;

/// Gives each event's data. Names are dropped, since providers repeat them in the data.
#[derive(Default)]
pub struct SseReader {
    line: Vec<u8>,
    data: Vec<String>,
    after_carriage_return: bool,
}

impl SseReader {
    /// The events that these bytes complete.
    pub fn feed(&mut self, bytes: &[u8]) -> Vec<String> {
        let mut events = Vec::new();
        for &byte in bytes {
            match (mem::replace(&mut self.after_carriage_return, byte == b'\r'), byte) {
                (true, b'\n') => {}
                (_, b'\r' | b'\n') => events.extend(self.end_line()),
                _ => self.line.push(byte),
            }
        }
        events
    }

    /// The last event, if the server closed without the blank line after it.
    pub fn finish(&mut self) -> Option<String> {
        self.end_line().or_else(|| self.end_line())
    }

    fn end_line(&mut self) -> Option<String> {
        let line = mem::take(&mut self.line);
        if line.is_empty() && !self.data.is_empty() {
            return Some(mem::take(&mut self.data).join("\n"));
        }
        let line = String::from_utf8_lossy(&line);
        let data = line.trim_start_matches('\u{feff}').strip_prefix("data:")?;
        self.data.push(data.strip_prefix(' ').unwrap_or(data).to_owned());
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(stream: &str, expected: &[&str]) {
        let mut reader = SseReader::default();
        let mut events: Vec<_> = stream.bytes().flat_map(|byte| reader.feed(&[byte])).collect();
        events.extend(reader.finish());
        assert_eq!(events, expected);
    }

    #[test]
    fn every_kind_of_line_end_is_read() {
        check("data: 甲\n\ndata:乙\r\ndata: 丙\r\n\r\ndata: 丁\r\r", &["甲", "乙\n丙", "丁"]);
    }

    #[test]
    fn comments_other_fields_and_a_byte_order_mark_are_skipped() {
        check("\u{feff}data: a\n\n: ping\n\nevent: x\nid: 1\ndata: b\n\n", &["a", "b"]);
    }

    #[test]
    fn an_unterminated_last_event_is_kept() {
        check("data: a\n\ndata: b", &["a", "b"]);
        check("data: a\n", &["a"]);
    }
}
