//! A genetic search over lists of tasks: the search for an earlier finish.
//!
//! A child keeps the busiest stretch of one parent, and takes the order of the rest from the other.
//! Survivors have to lie some distance apart, which shrinks to nothing over an era. Each era is
//! longer than the last, with more survivors, since the search does not know how long it will run.

use std::cmp::Reverse;

use super::crew::Crew;
use super::decode::{Decoder, Serial};
use super::dice::Dice;
use super::lanes::{Lanes, Plain};
use crate::plan::problem::{Problem, Score, Slot, Span, Ticks};
use crate::plan::schedule::Schedule;

/// How many jobs breed a generation.
const JOBS: usize = 4;

struct Member {
    score: Score,
    /// In the order of their starts.
    list: Vec<u32>,
    /// By task, on a coarse scale.
    starts: Vec<i16>,
}

/// What the jobs of a generation share.
struct Stock<'p> {
    problem: &'p Problem,
    members: Vec<Member>,
    /// By task, the longest path from its start to the finish.
    tails: Vec<Ticks>,
    /// By task, its use of the resources, of which the scarcer count more.
    loads: Vec<f32>,
    /// Starts are compared without this many of their lowest bits.
    blur: u32,
}

pub(super) struct Evolution<'p> {
    stock: Stock<'p>,
    plain: Option<Plain<'p>>,
    /// Children in this era so far, and in all.
    born: usize,
    era: usize,
    /// How far apart survivors lie when the era begins.
    spread: f64,
}

impl<'p> Evolution<'p> {
    pub fn new(best: &Schedule<'p>) -> Self {
        let problem = best.problem;
        let finish = best.finish().max(1);
        Self {
            stock: Stock {
                problem,
                members: Vec::new(),
                tails: tails(problem),
                loads: loads(problem, finish),
                blur: finish.ilog2().saturating_sub(12),
            },
            plain: Plain::of(problem),
            born: 0,
            era: 512,
            spread: 0.0,
        }
    }

    /// Whether the problem has a fast decoder, and no rules that call for annealing.
    pub fn is_plain(&self) -> bool {
        self.plain.is_some()
    }

    /// Improves `best` if it can. `None`, with `best` as it was, if time ran out.
    pub fn round(&mut self, best: &mut Schedule, crew: &Crew, dice: &mut Dice) -> Option<()> {
        let plain = self.plain.take();
        let (problem, record) = (self.stock.problem, best.score());
        let count = problem.tasks.len();
        let found = crew.gather(|| match &plain {
            Some(plain) => {
                let decoders = [(); JOBS].map(|()| Lanes::new(plain));
                self.breed(
                    decoders,
                    (count * count / 8).min(40_000 / count),
                    record,
                    crew,
                    dice,
                )
            }
            None => {
                let decoders = [(); JOBS].map(|()| Serial::new(problem));
                self.breed(decoders, (count / 2).min(8_000 / count), record, crew, dice)
            }
        });
        self.plain = plain;
        if let Some(slots) = found? {
            best.adopt(&slots);
        }
        Some(())
    }

    /// Breeds at least `children`, and returns the slots of the best if it beats `record`.
    fn breed<D: Decoder + Send>(
        &mut self,
        mut decoders: [D; JOBS],
        children: usize,
        mut record: Score,
        crew: &Crew,
        dice: &mut Dice,
    ) -> Option<Option<Vec<Option<Slot>>>> {
        let (mut found, mut born) = (None, 0);
        while born <= children {
            let size = (libm::sqrt(self.era as f64) * 0.4) as usize;
            let each = ((size as f64 * 0.5) as usize)
                .min(children)
                .div_ceil(JOBS)
                .max(1);
            let (stock, founding) = (
                &self.stock,
                self.born < size && (1.0 < 100.0 || self.spread == 0.0),
            );
            let jobs = decoders.iter_mut().map(|d| (d, dice.fork())).collect();
            let broods = crew.map(jobs, |(decoder, mut dice)| {
                let (mut brood, mut record, mut found) = (Vec::new(), record, None);
                crew.in_time()?;
                for _ in 0..each {
                    let mut list = match founding {
                        true => stock.founder(&mut dice),
                        false => stock.child(&mut dice),
                    };
                    let score = decoder.decode(&mut list, &|| crew.in_time())?;
                    if score > record {
                        let slots = (0..list.len()).map(|task| decoder.slot(task));
                        (record, found) = (score, Some(slots.collect()));
                    }
                    brood.push(stock.member(score, list, decoder));
                }
                Some((brood, record, found))
            });
            for brood in broods {
                let (brood, score, slots) = brood?;
                if score > record {
                    (record, found) = (score, slots);
                }
                (born, self.born) = (born + brood.len(), self.born + brood.len());
                self.stock.members.extend(brood);
            }
            self.select(size, founding);
        }
        Some(found)
    }

    fn select(&mut self, size: usize, founding: bool) {
        let members = &mut self.stock.members;
        if founding {
            let pairs = members.windows(2).map(|pair| distance(&pair[0], &pair[1]));
            self.spread = 0.5 * pairs.map(f64::from).sum::<f64>() / members.len() as f64;
            return;
        }
        let left = 1.0 - (self.born as f64 / self.era as f64).min(1.0);
        let least = (self.spread * libm::pow(left, 1.0)) as u32 + 1;
        // Of equals, the younger survives, which lets the search drift along a plateau.
        members.reverse();
        members.sort_by_key(|member| Reverse(member.score));
        let mut kept = 0;
        for place in 0..members.len() {
            let apart = |other: &Member| distance(other, &members[place]) >= least;
            if kept < size && members[..kept].iter().all(apart) {
                members[kept..=place].rotate_right(1);
                kept += 1;
            }
        }
        members.truncate(kept.max(4));
        members.reverse();
        if self.born >= self.era {
            let keep = 1;
            members.drain(..members.len().saturating_sub(keep));
            (self.born, self.era) = (0, (self.era as f64 * 2.0) as usize);
        }
    }
}

fn distance(a: &Member, b: &Member) -> u32 {
    let gaps = a.starts.iter().zip(&b.starts);
    gaps.fold(0, |sum, (a, b)| sum.wrapping_add(u32::from(a.abs_diff(*b))))
}

impl Stock<'_> {
    fn member(&self, score: Score, list: Vec<u32>, decoder: &impl Decoder) -> Member {
        let start = |task| {
            decoder
                .slot(task)
                .map_or(0, |slot| slot.run.to >> self.blur)
        };
        let starts = (0..list.len()).map(|task| start(task).min(i16::MAX.into()) as i16);
        Member {
            score,
            starts: starts.collect(),
            list,
        }
    }

    /// A list in which urgent tasks tend to come first.
    fn founder(&self, dice: &mut Dice) -> Vec<u32> {
        let longest = self.tails.iter().copied().max().unwrap_or(0);
        let noise = (longest as f64 * dice.unit() * 1.0) as Ticks;
        let order = self.problem.order_by(|task| {
            self.problem.reach(task).to - self.tails[task] + dice.within(Span::new(0, noise))
        });
        order.into_iter().map(|task| task as u32).collect()
    }

    fn child(&self, dice: &mut Dice) -> Vec<u32> {
        let size = self.members.len();
        let first = dice
            .below(size)
            .max(dice.below((size as f64 * 1.0) as usize));
        let second = (first + 1 + dice.below(size - 1)) % size;
        let (father, mother) = (&self.members[first], &self.members[second]);
        let count = father.list.len();
        let length = (count as f64 * (0.1 + 0.5 * dice.unit())) as usize;
        let from = match dice.chance(0.0) {
            true => self.busiest(father, length),
            false => dice.below(count - length + 1),
        };
        // Before, within and after the stretch: where each part's next task goes.
        let mut parts = vec![0_u8; count];
        for (place, &task) in father.list.iter().enumerate() {
            parts[task as usize] = u8::from(place >= from) + u8::from(place >= from + length);
        }
        let (mut list, mut next) = (vec![0; count], [0, from, from + length]);
        for &task in &mother.list {
            let place = &mut next[usize::from(parts[task as usize])];
            list[*place] = task;
            *place += 1;
        }
        if dice.chance(0.6) {
            list[..from].copy_from_slice(&father.list[..from]);
            list[from + length..].copy_from_slice(&father.list[from + length..]);
        } else {
            list[from..][..length].copy_from_slice(&father.list[from..][..length]);
        }
        for _ in 0..dice.below(3 + 1) {
            self.shift(&mut list, dice);
        }
        list
    }

    /// Where in a member's list the `length` tasks begin that use the resources most densely.
    fn busiest(&self, member: &Member, length: usize) -> usize {
        let load = |&task: &u32| self.loads[task as usize];
        let start = |&task: &u32| f32::from(member.starts[task as usize]);
        let mut sum: f32 = member.list[..length].iter().map(load).sum();
        let mut best = (0.0, 0);
        for (from, (first, past)) in member.list.iter().zip(&member.list[length..]).enumerate() {
            let density = sum / (start(past) - start(first)).max(1.0);
            if density > best.0 {
                best = (density, from);
            }
            sum += load(past) - load(first);
        }
        best.1
    }

    /// Moves one task to anywhere between its last predecessor and its first successor.
    fn shift(&self, list: &mut [u32], dice: &mut Dice) {
        let place = dice.below(list.len());
        let task = list[place] as usize;
        if dice.chance(0.5) {
            let links = &self.problem.predecessors[task];
            let linked = |&other: &u32| links.iter().any(|link| link.task == other as usize);
            let first = list[..place].iter().rposition(linked).map_or(0, |p| p + 1);
            list[first + dice.below(place - first)..=place].rotate_right(1);
        } else {
            let links = &self.problem.successors[task];
            let linked = |&other: &u32| links.iter().any(|link| link.task == other as usize);
            let free = (list[place..].iter().position(linked)).unwrap_or(list.len() - place);
            list[place..place + free - dice.below(free - 1)].rotate_left(1);
        }
    }
}

fn tails(problem: &Problem) -> Vec<Ticks> {
    let mut tails = vec![0; problem.tasks.len()];
    for task in problem.order().into_iter().rev() {
        let after = problem.successors[task].iter();
        let after = after.map(|link| link.lag + tails[link.task]).max();
        let own = problem
            .modes_of(task)
            .map(|m| problem.modes[m].longest)
            .min();
        tails[task] = own.unwrap_or(0) + after.unwrap_or(0);
    }
    tails
}

fn loads(problem: &Problem, finish: Ticks) -> Vec<f32> {
    let available =
        |profile: &crate::plan::profile::Profile| profile.area(Span::new(0, finish)).max(1) as f64;
    let available: Vec<f64> = problem.resources.iter().map(available).collect();
    let shares = |task: usize| {
        problem.modes_of(task).take(1).flat_map(|mode| {
            let (length, available) = (problem.modes[mode].longest as f64, &available);
            (problem.needs[mode].iter()).map(move |need| {
                let share = need.amount as f64 * length / available[need.resource];
                (need.resource, share.min(1.0))
            })
        })
    };
    let mut scarcity = vec![0.0; available.len()];
    for (resource, share) in (0..problem.tasks.len()).flat_map(shares) {
        scarcity[resource] += share;
    }
    let load = |task| {
        shares(task)
            .map(|(r, share)| share * scarcity[r])
            .sum::<f64>() as f32
    };
    (0..problem.tasks.len()).map(load).collect()
}
