//! A genetic algorithm on activity lists: the search for an earlier finish.
//!
//! Survivors have to lie some distance apart, which shrinks to nothing over an era. Each era is
//! longer than the last, with more survivors, since the search does not know how long it will run.
//! One generation is judged while the next is bred, so that no thread waits for the verdict.

use std::cmp::Reverse;

use super::activity_list::Breeder;
use super::context::round_size;
use super::decoder::{Decoder, SerialDecoder};
use super::rng::Rng;
use super::simd_decoder::{PlainProject, SimdDecoder};
use super::workers::Workers;
use crate::plan::objective::Score;
use crate::plan::schedule::Schedule;
use crate::plan::slot::Slot;

/// How many jobs breed a generation.
const JOBS: usize = 8;
/// The children of the first era, and how many times as many each later one has.
const FIRST_ERA: usize = 512;
const GROWTH: usize = 3;
/// An era has this many survivors for the square root of its children.
const SURVIVORS: f64 = 0.4;
/// They begin this far apart, as a share of the distance between founders.
const SPREAD: f64 = 0.6;
/// How many of the best live on into the next era.
const ELITE: usize = 2;
/// The fewest survivors, however close together.
const FEWEST: usize = 4;
/// A round's work with the SIMD decoder, and for each task with the general one.
const PLAIN_WORK: usize = 40_000;
const WORK_PER_TASK: u64 = 700;
/// Ends are compared to this many bits of the first plan's finish.
const BITS: u32 = 12;

struct Member {
    score: Score,
    list: Vec<u32>,
    /// By task, on a coarse scale.
    ends: Vec<i16>,
}

impl Member {
    fn distance(&self, other: &Self) -> u32 {
        let pairs = self.ends.iter().zip(&other.ends);
        pairs.fold(0, |sum, (a, b)| sum.wrapping_add(a.abs_diff(*b).into()))
    }
}

/// The best score so far, with its slots if this round found it.
type Record = (Score, Option<Vec<Option<Slot>>>);

pub(super) struct Genetic<'p> {
    population: Population<'p>,
    plain: Option<PlainProject<'p>>,
}

struct Population<'p> {
    breeder: Breeder<'p>,
    /// From the worst survivor to the best.
    members: Vec<Member>,
    /// The latest generation, which has yet to be judged.
    young: Vec<Member>,
    /// Children in this era so far, and in all.
    born: usize,
    era: usize,
    /// How far apart survivors lie when the era begins.
    spread: f64,
    /// Ends are compared without this many of their lowest bits.
    blur: u32,
}

impl<'p> Genetic<'p> {
    pub fn new(best: &Schedule<'p>) -> Self {
        Self {
            population: Population {
                breeder: Breeder::new(best.problem()),
                members: Vec::new(),
                young: Vec::new(),
                born: 0,
                era: FIRST_ERA,
                spread: 0.0,
                blur: best.finish().max(1).ilog2().saturating_sub(BITS),
            },
            plain: PlainProject::of(best.problem()),
        }
    }

    /// Whether the problem has the fast decoder, and so no rules that call for annealing.
    pub fn is_plain(&self) -> bool {
        self.plain.is_some()
    }

    /// Gives a better plan than `best`, if it finds one. `None` if time ran out.
    pub fn round(
        &mut self,
        best: &Schedule<'p>,
        workers: &Workers,
        rng: &mut Rng,
    ) -> Option<Vec<Schedule<'p>>> {
        let (problem, score) = (best.problem(), best.score());
        let (count, population) = (problem.tasks.len(), &mut self.population);
        // A small problem has few lists to try.
        let many = (PLAIN_WORK / count).min(count * count / 16) as u64 * count as u64;
        let few = WORK_PER_TASK * round_size(count) * count.min(40) as u64 / 40;
        let (_, slots) = workers.install(|| match &self.plain {
            Some(plain) => population.breed(|| SimdDecoder::new(plain), many, score, workers, rng),
            None => population.breed(|| SerialDecoder::new(problem), few, score, workers, rng),
        })?;
        Some(Vec::from_iter(
            slots.map(|slots| Schedule::with(problem, &slots)),
        ))
    }
}

impl Population<'_> {
    /// Breeds generations until that has taken more than `work`.
    fn breed<D: Decoder + Send>(
        &mut self,
        decoder: impl Fn() -> D,
        work: u64,
        score: Score,
        workers: &Workers,
        rng: &mut Rng,
    ) -> Option<Record> {
        let (mut decoders, mut record) = ([(); JOBS].map(|()| decoder()), (score, None));
        let children = (work / self.breeder.tasks() as u64) as usize;
        while decoders.iter().map(D::work).sum::<u64>() <= work {
            let size = (libm::sqrt(self.era as f64) * SURVIVORS) as usize;
            let each = (size / 2).min(children).div_ceil(JOBS).max(1);
            let founding = self.born < size;
            let jobs = decoders.iter_mut().map(|d| (d, rng.fork())).collect();
            let brood =
                |(decoder, rng)| self.brood(each, founding, record.0, decoder, workers, rng);
            let (survivors, broods) = workers.join(
                || (!self.young.is_empty()).then(|| self.survivors(size)),
                || workers.map(jobs, brood),
            );
            if let Some(survivors) = survivors {
                self.keep(&survivors);
            }
            for brood in broods {
                let (brood, found) = brood?;
                if found.0 > record.0 {
                    record = found;
                }
                self.young.extend(brood);
            }
            self.born += each * JOBS;
            if founding {
                self.members.append(&mut self.young);
                self.measure_spread();
            } else if self.born >= self.era {
                self.keep(&self.survivors(ELITE)[..ELITE]);
                (self.born, self.era) = (0, self.era * GROWTH);
            }
        }
        Some(record)
    }

    fn brood(
        &self,
        count: usize,
        founding: bool,
        score: Score,
        decoder: &mut impl Decoder,
        workers: &Workers,
        mut rng: Rng,
    ) -> Option<(Vec<Member>, Record)> {
        let (mut brood, mut record) = (Vec::with_capacity(count), (score, None));
        workers.in_time()?;
        for _ in 0..count {
            let mut list = match founding {
                true => self.breeder.founder(&mut rng),
                false => self.child(&mut rng),
            };
            let score = decoder.decode(&mut list, workers)?;
            let slots = (0..list.len()).map(|task| decoder.slot(task));
            if score > record.0 {
                record = (score, Some(slots.clone().collect()));
            }
            let end = |slot: Slot| (slot.run.to >> self.blur).min(i16::MAX.into()) as i16;
            let ends = slots.map(|slot| slot.map_or(0, end)).collect();
            brood.push(Member { score, list, ends });
        }
        Some((brood, record))
    }

    /// One parent is the better of two, and the other is any.
    fn child(&self, rng: &mut Rng) -> Vec<u32> {
        let size = self.members.len();
        let first = rng.below(size).max(rng.below(size));
        let second = (first + 1 + rng.below(size - 1)) % size;
        let [father, mother] = [first, second].map(|place| &self.members[place].list[..]);
        self.breeder.child(father, mother, rng)
    }

    fn measure_spread(&mut self) {
        let pairs = self.members.windows(2);
        let total: f64 = pairs.map(|two| f64::from(two[0].distance(&two[1]))).sum();
        self.spread = SPREAD * total / self.members.len() as f64;
    }

    /// The best that lie far enough apart, up to `size`, as places among the members and the young.
    fn survivors(&self, size: usize) -> Vec<usize> {
        let left = 1.0 - (self.born as f64 / self.era as f64).min(1.0);
        let least = (self.spread * left) as u32 + 1;
        let mut all: Vec<_> = self.members.iter().chain(&self.young).enumerate().collect();
        // Of equals, the younger survives, which lets the search drift along a plateau.
        all.reverse();
        all.sort_by_key(|(_, member)| Reverse(member.score));
        let mut kept = 0;
        for place in 0..all.len() {
            let (this, member) = all[place];
            // Two that have survived together lie far enough apart already.
            let apart = |&(that, other): &(usize, &Member)| {
                this.max(that) < self.members.len() || other.distance(member) >= least
            };
            if kept < size && all[..kept].iter().all(apart) {
                all[kept..=place].rotate_right(1);
                kept += 1;
            }
        }
        all.truncate(kept.max(FEWEST));
        all.into_iter().map(|(place, _)| place).collect()
    }

    /// Drops all but these survivors, of which the best is first.
    fn keep(&mut self, survivors: &[usize]) {
        let all = self.members.drain(..).chain(self.young.drain(..));
        let mut all: Vec<_> = all.map(Some).collect();
        let kept = survivors.iter().rev().filter_map(|&it| all[it].take());
        self.members.extend(kept);
    }
}
