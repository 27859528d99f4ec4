//! Finished replications as bytes, so that several programs can share one study.
//!
//! The bytes name their study, and are refused by any other. Merging them twice changes nothing.
//!
//! They are a stored format, which every later release must open: [`Format1`] in postcard's wire
//! format, and then its CRC-32, little-endian. The types here are that layout and must not change.
//! A new layout takes a new name, and types of its own.

use serde::{Deserialize, Serialize};

use super::{Error, Study, fingerprint::fingerprint, table::Ending};

/// The name of format 1, after the release that brought it. It does not follow the crate's version.
const FORMAT_1: &str = "0.1.0";

#[derive(Serialize, Deserialize)]
struct Format1<'a> {
    /// Every format begins with its name.
    format: &'a str,
    seed: i64,
    replications: u64,
    /// The plan's fingerprint, if the study has a plan.
    plan: Option<u32>,
    /// Each finished replication, with its number.
    endings: Vec<(u64, Ending1<'a>)>,
}

#[derive(Serialize, Deserialize)]
enum Ending1<'a> {
    /// The results, sorted by name.
    Succeeded(Vec<(&'a str, f64)>),
    Failed(&'a str),
}

impl<'a> From<&'a Ending> for Ending1<'a> {
    fn from(ending: &'a Ending) -> Self {
        match ending {
            Ending::Succeeded(results) => Self::Succeeded(
                results
                    .iter()
                    .map(|(name, value)| (&**name, *value))
                    .collect(),
            ),
            Ending::Failed(cause) => Self::Failed(cause),
        }
    }
}

impl From<Ending1<'_>> for Ending {
    fn from(ending: Ending1) -> Self {
        match ending {
            Ending1::Succeeded(results) => Self::Succeeded(
                results
                    .iter()
                    .map(|&(name, value)| (name.into(), value))
                    .collect(),
            ),
            Ending1::Failed(cause) => Self::Failed(cause.into()),
        }
    }
}

impl Study {
    /// The finished replications, for [`merge`](Self::merge) in this release or any later one.
    pub fn pack(&self) -> Vec<u8> {
        let mut packed = self.identity();
        let table = self.table();
        let endings = table.endings(1..=packed.replications);
        packed.endings = endings.map(|(number, it)| (number, it.into())).collect();
        let mut bytes = postcard::to_stdvec(&packed).expect("a vector takes any study");
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// Takes in the replications that a study of the same plan, seed and size has packed, in this
    /// release or an earlier one. Those that have begun here stay as they are.
    pub fn merge(&self, bytes: &[u8]) -> Result<(), Error> {
        let (theirs, ours) = (decode(bytes)?, self.identity());
        let marks = [
            (theirs.seed == ours.seed, "seed"),
            (theirs.replications == ours.replications, "size"),
            (theirs.plan == ours.plan, "plan"),
        ];
        if let Some((_, mark)) = marks.into_iter().find(|(agrees, _)| !agrees) {
            return Err(Error::Foreign(mark));
        }
        let mut table = self.table();
        for &(number, _) in &theirs.endings {
            table.checked(number..=number)?;
        }
        for (number, ending) in theirs.endings {
            table.adopt(number, ending.into());
        }
        Ok(())
    }

    /// What names this study, with no replications.
    fn identity(&self) -> Format1<'static> {
        Format1 {
            format: FORMAT_1,
            seed: self.seed,
            replications: self.counts().replications,
            plan: self.plan.as_ref().map(fingerprint),
            endings: Vec::new(),
        }
    }
}

fn decode(bytes: &[u8]) -> Result<Format1<'_>, Error> {
    let (body, _) = (bytes.split_last_chunk())
        .filter(|(body, checksum)| crc32fast::hash(body).to_le_bytes() == **checksum)
        .ok_or(Error::Damaged)?;
    match postcard::take_from_bytes(body).map_err(|_| Error::Damaged)? {
        (FORMAT_1, _) => postcard::from_bytes(body).map_err(|_| Error::Damaged),
        _ => Err(Error::Foreign("version of cuesim")),
    }
}
