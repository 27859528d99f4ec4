//! Finished replications as bytes, so that several programs can share one study.
//!
//! The bytes name their study, and are refused by any other. Merging them twice changes nothing.
//!
//! They are a stored format, which every later release must open: [`Format1`] in postcard's wire
//! format, and then its CRC-32, little-endian. Format 2 has a [`Design2`] between them, and is only
//! for a study that needs one. The types here are those layouts and must not change. A new layout
//! takes a new name, and types of its own.

use serde::{Deserialize, Serialize};

use super::{Error, Study, fingerprint::fingerprint, table::Ending};

/// The name of format 1, after the release that brought it. It does not follow the crate's version.
const FORMAT_1: &str = "0.1.0";
const FORMAT_2: &str = "0.2.0";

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

#[derive(Default, PartialEq, Serialize, Deserialize)]
struct Design2 {
    /// Each design point's name, and the fingerprint of any plan of its own.
    points: Vec<(String, Option<u32>)>,
    /// The digest of the simulation that the replications branch from, if they do.
    start: Option<u64>,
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
        let (mut packed, design) = self.identity();
        let table = self.table();
        let endings = table.endings(1..=packed.replications);
        packed.endings = endings.map(|(number, it)| (number, it.into())).collect();
        let mut bytes = postcard::to_stdvec(&packed).expect("a vector takes any study");
        if packed.format == FORMAT_2 {
            bytes = postcard::to_extend(&design, bytes).expect("a vector takes any design");
        }
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// Takes in the replications that a study of the same plan, seed, size and design has packed,
    /// in this release or an earlier one. Those that have begun here stay as they are.
    pub fn merge(&self, bytes: &[u8]) -> Result<(), Error> {
        let ((theirs, their_design), (ours, our_design)) = (decode(bytes)?, self.identity());
        let marks = [
            (theirs.seed == ours.seed, "seed"),
            (their_design.points == our_design.points, "design"),
            (their_design.start == our_design.start, "starting state"),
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
    fn identity(&self) -> (Format1<'static>, Design2) {
        let design = self.table().design().clone();
        // The name of an only point tells it from no other.
        let points_matter = design.point_count() > 1 || design.has_own_plans();
        let points = design.points.iter().filter(|_| points_matter);
        let points = points.map(|(name, plan)| (name.clone(), plan.as_ref().map(fingerprint)));
        let stored = Design2 {
            points: points.collect(),
            start: design.start.as_ref().map(|it| it.digest),
        };
        let is_plain = stored == Design2::default();
        let head = Format1 {
            format: if is_plain { FORMAT_1 } else { FORMAT_2 },
            seed: self.seed,
            replications: design.replications(),
            plan: self.plan.as_ref().map(fingerprint),
            endings: Vec::new(),
        };
        (head, stored)
    }
}

fn decode(bytes: &[u8]) -> Result<(Format1<'_>, Design2), Error> {
    let (body, _) = (bytes.split_last_chunk())
        .filter(|(body, checksum)| crc32fast::hash(body).to_le_bytes() == **checksum)
        .ok_or(Error::Damaged)?;
    let decoded = match postcard::take_from_bytes(body).map_err(|_| Error::Damaged)? {
        (FORMAT_1, _) => postcard::from_bytes(body).map(|it| (it, Design2::default())),
        (FORMAT_2, _) => postcard::from_bytes(body),
        _ => return Err(Error::Foreign("version of cuesim")),
    };
    decoded.map_err(|_| Error::Damaged)
}
