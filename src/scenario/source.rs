//! From a file's bytes to lines of text, however an editor saved them.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs::UTF_8;

use super::error::{Fault, ReadError};
use super::limits;

/// The text of a file in UTF-8, or in UTF-16 with a byte-order mark. The mark is dropped.
pub(crate) fn read_text(path: &Path) -> Result<String, ReadError> {
    let bytes = read_bytes(path).map_err(|cause| ReadError::Io {
        path: path.to_owned(),
        cause,
    })?;
    let (text, encoding, malformed) = UTF_8.decode(&bytes);
    let Some(at) = text.find(|c| c == '\0' || (malformed && c == char::REPLACEMENT_CHARACTER))
    else {
        return Ok(text.into_owned());
    };
    let cause = if text[at..].starts_with('\0') {
        "a zero byte, so this is not text, or is UTF-16 with no byte-order mark".to_owned()
    } else {
        format!("this is not {} text", encoding.name())
    };
    let fault = Fault::new(at..at, format!("{cause}; save the file as UTF-8"));
    Err(ReadError::locate(Some(path), &text, vec![fault]))
}

fn read_bytes(path: &Path) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    let stated = usize::try_from(file.metadata()?.len()).unwrap_or(usize::MAX);
    check_size(stated)?;
    // A pipe states no size.
    let mut bytes = Vec::with_capacity(stated);
    file.take(limits::FILE_BYTES as u64 + 1)
        .read_to_end(&mut bytes)?;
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
        let end = rest.bytes().position(|byte| matches!(byte, b'\n' | b'\r'));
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
