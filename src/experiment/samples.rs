//! One result at each design point, and the paired differences between points.

use super::{Error, Estimate, Study};

/// A result's values in the successful replications that recorded it.
pub(crate) struct Samples<'a> {
    name: &'a str,
    /// For each design point, its blocks in order, each with its value.
    by_point: Vec<Vec<(u64, f64)>>,
}

impl Samples<'_> {
    /// `point` must be one of the study's, here and below.
    pub fn values(&self, point: usize) -> impl Iterator<Item = f64> {
        self.by_point[point - 1].iter().map(|&(_, value)| value)
    }

    pub fn estimate(&self, point: usize, confidence: f64) -> Result<Estimate, Error> {
        let estimate = Some(Estimate::of(self.values(point), confidence)?);
        estimate.filter(|it| it.count > 0).ok_or_else(|| {
            let name = self.name.to_owned();
            Error::NoResultAt { name, point }
        })
    }

    pub fn difference(
        &self,
        point: usize,
        baseline: usize,
        confidence: f64,
    ) -> Result<Estimate, Error> {
        let theirs = &self.by_point[baseline - 1];
        let differences = self.by_point[point - 1].iter().filter_map(|(block, ours)| {
            let place = theirs.binary_search_by_key(block, |it| it.0).ok()?;
            Some(ours - theirs[place].1)
        });
        if !differences.clone().all(f64::is_finite) {
            return Err(Error::Overflow(self.name.to_owned()));
        }
        let estimate = Some(Estimate::of(differences, confidence)?);
        estimate.filter(|it| it.count > 0).ok_or_else(|| {
            let (name, points) = (self.name.to_owned(), [point, baseline]);
            Error::NoPairs { name, points }
        })
    }
}

impl Study {
    /// A result's mean at one design point, with an interval at a `confidence` such as 0.95.
    pub fn estimate_at(
        &self,
        name: &str,
        point: usize,
        confidence: f64,
    ) -> Result<Estimate, Error> {
        self.point_name(point)?;
        self.samples(name)?.estimate(point, confidence)
    }

    /// A result at `point` less that at `baseline`, over the blocks in which both have it. The
    /// interval is paired, so the luck that the two have in common does not widen it.
    pub fn difference(
        &self,
        name: &str,
        point: usize,
        baseline: usize,
        confidence: f64,
    ) -> Result<Estimate, Error> {
        self.point_name(point).and(self.point_name(baseline))?;
        self.samples(name)?.difference(point, baseline, confidence)
    }

    pub(crate) fn samples<'a>(&self, name: &'a str) -> Result<Samples<'a>, Error> {
        let table = self.table();
        let design = table.design();
        let mut by_point = vec![Vec::new(); design.point_count()];
        for (number, value) in table.column(name)? {
            by_point[design.point_of(number) - 1].push((design.block_of(number), value));
        }
        Ok(Samples { name, by_point })
    }
}
