//! From a file's bytes to lines of text, however an editor saved them.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};

use super::error::{Fault, ReadError};
use super::limits;

/// A file that is not text shows it within this many bytes, and is read no further.
const OPENING_BYTES: u64 = 4096;

/// The text of a file in UTF-8, or in UTF-16 with a byte-order mark. The mark is dropped.
pub(crate) fn read_text(path: &Path) -> Result<String, ReadError> {
    text_of(path, read_bytes(path))
}

/// The same for a file that is open already.
pub(crate) fn read_text_from(path: &Path, source: impl Read) -> Result<String, ReadError> {
    text_of(path, read_rest(source, Vec::new()))
}

fn text_of(path: &Path, bytes: io::Result<Vec<u8>>) -> Result<String, ReadError> {
    let bytes = bytes.map_err(|cause| ReadError::Io {
        path: path.to_owned(),
        cause,
    })?;
    let (encoding, mark) = Encoding::for_bom(&bytes).unwrap_or((UTF_8, 0));
    let (text, malformed) = decode(encoding, bytes, mark);
    let (at, cause) = match text.find('\0') {
        Some(at) => (
            at,
            "a zero byte, so this is not text, or is UTF-16 with no byte-order mark".to_owned(),
        ),
        None if malformed => (text.len(), format!("this is not {} text", encoding.name())),
        None => return Ok(text),
    };
    let fault = Fault::new(at..at, format!("{cause}; save the file as UTF-8"));
    Err(ReadError::locate(Some(path), &text, vec![fault]))
}

/// The text after the byte-order mark and before the first malformed byte, and whether there is one.
fn decode(encoding: &'static Encoding, mut bytes: Vec<u8>, mark: usize) -> (String, bool) {
    bytes.drain(..mark);
    if encoding == UTF_8 {
        let (valid, size) = (Encoding::utf8_valid_up_to(&bytes), bytes.len());
        bytes.truncate(valid);
        return (String::from_utf8(bytes).unwrap_or_default(), valid < size);
    }
    let (text, malformed) = encoding.decode_without_bom_handling(&bytes);
    let mut text = text.into_owned();
    if malformed && let Some(at) = text.find(char::REPLACEMENT_CHARACTER) {
        text.truncate(at);
    }
    (text, malformed)
}

fn read_bytes(path: &Path) -> io::Result<Vec<u8>> {
    let (file, mut bytes) = (File::open(path)?, Vec::new());
    let stated = usize::try_from(file.metadata()?.len()).unwrap_or(usize::MAX);
    check_size(stated)?;
    (&file).take(OPENING_BYTES).read_to_end(&mut bytes)?;
    if bytes.contains(&0) && Encoding::for_bom(&bytes).is_none() {
        return Ok(bytes);
    }
    bytes.try_reserve_exact(stated)?;
    read_rest(file, bytes)
}

fn read_rest(source: impl Read, mut bytes: Vec<u8>) -> io::Result<Vec<u8>> {
    // A pipe states no size.
    let room = limits::FILE_BYTES + 1 - bytes.len();
    source.take(room as u64).read_to_end(&mut bytes)?;
    check_size(bytes.len())?;
    Ok(bytes)
}

pub(super) fn check_size(bytes: usize) -> io::Result<()> {
    if bytes <= limits::FILE_BYTES {
        return Ok(());
    }
    let cause = format!(
        "it is larger than the limit of {} MiB",
        limits::FILE_BYTES >> 20
    );
    Err(io::Error::new(io::ErrorKind::FileTooLarge, cause))
}

/// Each line and its offset in the text. LF, CRLF and CR end a line; the last may be empty.
pub(super) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut next = Some(0);
    std::iter::from_fn(move || {
        let offset = next?;
        let rest = &text[offset..];
        let end = memchr::memchr2(b'\n', b'\r', rest.as_bytes());
        next = end.map(|end| {
            offset
                + end
                + if rest[end..].starts_with("\r\n") {
                    2
                } else {
                    1
                }
        });
        Some((offset, &rest[..end.unwrap_or(rest.len())]))
    })
}
