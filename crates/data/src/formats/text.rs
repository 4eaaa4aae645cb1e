//! Bytes as UTF-8 text whose lines end in line feeds.

use std::fs::File;
use std::io::{self, Read};

use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::{DataError, Result};

/// The encoding of this name.
pub fn encoding(name: &str) -> Result<&'static Encoding> {
    let find = |name: &str| Encoding::for_label_no_replacement(name.as_bytes());
    // Python users write `latin-1`.
    let found = find(name).or_else(|| find(&name.replace(['-', '_'], "")));
    found.ok_or_else(|| DataError::UnknownEncoding(name.to_owned()))
}

/// The text of `file`. What should be UTF-8 passes unchanged, so that its flaws can be reported.
pub fn decoded(file: File, encoding: Option<&'static Encoding>) -> impl Read + 'static {
    let text = DecodeReaderBytesBuilder::new()
        .encoding(encoding.filter(|&encoding| encoding != UTF_8))
        .bom_override(true)
        .utf8_passthru(true)
        .strip_bom(true)
        .build(file);
    LineFeeds { text, after_return: false }
}

/// Turns CR and CRLF into LF, which is all that the parsers count as a line.
struct LineFeeds<R> {
    text: R,
    after_return: bool,
}

impl<R: Read> Read for LineFeeds<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let count = self.text.read(buffer)?;
            if count == 0 || !self.after_return && !buffer[..count].contains(&b'\r') {
                return Ok(count);
            }
            let mut kept = 0;
            for index in 0..count {
                let byte = buffer[index];
                buffer[kept] = if byte == b'\r' { b'\n' } else { byte };
                kept += usize::from(!(self.after_return && byte == b'\n'));
                self.after_return = byte == b'\r';
            }
            if kept > 0 {
                return Ok(kept);
            }
        }
    }
}
