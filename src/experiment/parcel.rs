//! Finished replications as bytes, so that several programs can share one study.
//!
//! A parcel names its study, and is refused by any other. Merging one twice changes nothing.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::{Error, Study, table::Ending};

#[derive(Serialize, Deserialize)]
struct Parcel<'a> {
    version: &'a str,
    seed: i64,
    replications: u64,
    plan: Option<u32>,
    endings: Vec<(u64, Cow<'a, Ending>)>,
}

impl Study {
    /// The finished replications, for [`merge`](Self::merge).
    pub fn pack(&self) -> Vec<u8> {
        let mut parcel = self.empty_parcel();
        let table = self.table();
        let endings = table.endings(1..=parcel.replications);
        parcel.endings = endings.map(|(n, end)| (n, Cow::Borrowed(end))).collect();
        let mut bytes = postcard::to_stdvec(&parcel).expect("a vector takes any parcel");
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// Takes in the replications that a study of the same plan, seed and size has packed, under
    /// the same version of the library. Those that have begun here stay as they are.
    pub fn merge(&self, bytes: &[u8]) -> Result<(), Error> {
        let (body, _) = (bytes.split_last_chunk())
            .filter(|(body, checksum)| crc32fast::hash(body).to_le_bytes() == **checksum)
            .ok_or(Error::Damaged)?;
        let theirs: Parcel = postcard::from_bytes(body).map_err(|_| Error::Damaged)?;
        let ours = self.empty_parcel();
        let marks = [
            (theirs.version == ours.version, "version of cuesim"),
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
            table.adopt(number, ending.into_owned());
        }
        Ok(())
    }

    fn empty_parcel(&self) -> Parcel<'static> {
        let plan = self.plan.as_ref().map(|plan| {
            let scenario = plan.scenario();
            let placements: Vec<_> = scenario.task_ids().map(|id| plan.placement(id)).collect();
            crc32fast::hash(format!("{scenario}{placements:?}").as_bytes())
        });
        Parcel {
            version: env!("CARGO_PKG_VERSION"),
            seed: self.seed,
            replications: self.counts().replications,
            plan,
            endings: Vec::new(),
        }
    }
}
