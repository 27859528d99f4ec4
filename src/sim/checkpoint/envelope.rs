//! What surrounds a checkpoint's contents: a magic number, a version, two lengths and a checksum.

use std::{
    fs::File,
    io::{self, Read, Write},
    path::Path,
};

use super::CheckpointError;
use crate::snapshot::Snapshot;

const MAGIC: &[u8; 8] = b"CUESIMCP";
const HEADER_BYTES: usize = 28;
const CHECKSUM_BYTES: usize = 4;

pub(super) struct Envelope<'a> {
    pub version: u32,
    pub body: &'a [u8],
    pub host_data: &'a [u8],
}

impl<'a> Envelope<'a> {
    pub fn new(body: &'a [u8], host_data: &'a [u8]) -> Self {
        Self {
            version: Snapshot::VERSION,
            body,
            host_data,
        }
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let [body, data] = [self.body, self.host_data].map(|it| (it.len() as u64).to_le_bytes());
        let header = [MAGIC.as_slice(), &self.version.to_le_bytes(), &body, &data].concat();
        let mut checksum = crc32fast::Hasher::new();
        for part in [&header, self.body, self.host_data] {
            checksum.update(part);
            out.write_all(part)?;
        }
        out.write_all(&checksum.finalize().to_le_bytes())
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let size = HEADER_BYTES + self.body.len() + self.host_data.len() + CHECKSUM_BYTES;
        let mut bytes = Vec::with_capacity(size);
        self.write(&mut bytes).expect("a vector takes all");
        bytes
    }

    pub fn open(bytes: &'a [u8]) -> Result<Self, CheckpointError> {
        let (version, body, whole) = header(bytes)?;
        if (bytes.len() as u64) < whole {
            return Err(CheckpointError::Cut);
        }
        let (covered, checksum) = bytes.split_at(bytes.len() - CHECKSUM_BYTES);
        if bytes.len() as u64 > whole || crc32fast::hash(covered).to_le_bytes() != checksum {
            return Err(CheckpointError::Damaged);
        }
        let (body, host_data) = covered[HEADER_BYTES..].split_at(body as usize);
        Ok(Self {
            version,
            body,
            host_data,
        })
    }
}

/// The version, and the lengths of the body and of the whole, as the header states them.
fn header(bytes: &[u8]) -> Result<(u32, u64, u64), CheckpointError> {
    if !MAGIC.starts_with(&bytes[..bytes.len().min(MAGIC.len())]) {
        return Err(CheckpointError::Foreign);
    }
    let number = |from: usize, to: usize| -> Result<u64, CheckpointError> {
        let digits = bytes.get(from..to).ok_or(CheckpointError::Cut)?;
        Ok((digits.iter().rev()).fold(0, |sum, &digit| sum << 8 | u64::from(digit)))
    };
    let version = match number(8, 12)? as u32 {
        0 => return Err(CheckpointError::Damaged),
        known @ ..=Snapshot::VERSION => known,
        newer => return Err(CheckpointError::Newer(newer)),
    };
    let (body, data) = (number(12, 20)?, number(20, HEADER_BYTES)?);
    let frame = (HEADER_BYTES + CHECKSUM_BYTES) as u64;
    Ok((
        version,
        body,
        body.saturating_add(data).saturating_add(frame),
    ))
}

/// As much of a file as `open` needs to judge it, so that a wrong one is refused at once.
pub(super) fn read(path: &Path) -> io::Result<Vec<u8>> {
    let (file, mut bytes) = (File::open(path)?, Vec::new());
    (&file).take(HEADER_BYTES as u64).read_to_end(&mut bytes)?;
    if let Ok((.., whole)) = header(&bytes) {
        file.take(whole).read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}
