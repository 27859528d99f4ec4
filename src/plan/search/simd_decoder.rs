//! The SIMD decoder: serial schedule generation for a plain project (RCPSP), which has fixed
//! durations, precedences, and resources of constant capacity.
//!
//! Where times and amounts are small multiples of some unit, free capacity is kept as a byte for
//! each unit of time, and 16 of those are compared at once. A list is placed backward from the
//! finish, and then forward in the order that this gave.

use std::hint::select_unpredictable;

use wide::u8x16;

use super::decoder::Decoder;
use super::workers::Workers;
use crate::plan::constraint::{Constraints, Link};
use crate::plan::grid::common_divisor;
use crate::plan::lists::Lists;
use crate::plan::objective::{Score, Tally};
use crate::plan::problem::{Mode, Problem};
use crate::plan::slot::Slot;
use crate::plan::time::{FOREVER, Span, Ticks};

/// Units of time in a block, and resources in a group.
const BLOCK: usize = 16;
const GROUP: usize = 4;
/// A look at the table takes in this many blocks, for a bit each in a word.
const WINDOW: usize = 4;
/// The longest run, in units. Half of a look is left for its start.
const LONGEST: usize = WINDOW * BLOCK / 2;
const MOST_GROUPS: usize = 8;
const FARTHEST: usize = 1 << 15;

type Group = [u8x16; GROUP];

/// Precedences toward one task, a few at a time so that the loop over them is predictable.
#[derive(Clone, Copy)]
struct Bundle {
    tasks: [u16; 4],
    lags: [u16; 4],
}

struct Shape {
    length: usize,
    /// Shifting and and-ing by each in turn leaves the bits at which `length` ones begin.
    shifts: [u8; 5],
}

/// A plain problem in small numbers.
pub(super) struct PlainProject<'p> {
    problem: &'p Problem,
    unit: Ticks,
    horizon: usize,
    /// Every schedule places every task.
    tally: Tally,
    shapes: Vec<Shape>,
    capacities: Vec<Group>,
    /// For each task, as many as there are `capacities`.
    demands: Vec<Group>,
    /// Predecessors, and successors.
    links: [Lists<Bundle>; 2],
}

impl<'p> PlainProject<'p> {
    /// `None` unless the problem is plain and its numbers are small.
    pub fn of(problem: &'p Problem) -> Option<Self> {
        let count = problem.tasks.len();
        // Every rule is named here, so that a new one cannot be passed over.
        let Constraints {
            cumulative,
            reservoir,
            temporal,
            sequence,
            flow,
        } = &problem.constraints;
        let links = temporal.predecessors.all();
        let fixed = |task: usize| {
            let Mode {
                origin: _,
                shortest,
                longest,
                last_start,
                first_end,
            } = problem.modes[task];
            (shortest, last_start, first_end) == (longest, FOREVER, 0)
                && problem.windows[task] == [Span::ALWAYS]
        };
        let plain = count < FARTHEST
            && problem.packs_on_step()
            && problem.resources().len() <= GROUP * MOST_GROUPS
            && (0..count).all(|task| problem.modes_of(task) == (task..task + 1) && fixed(task))
            && reservoir.changes.total() == 0
            && sequence.lanes().is_empty()
            && flow.stores().is_empty()
            && !problem.has_preferences()
            && (links.clone()).all(|link| link.is_precedence() && link.max_lag == FOREVER)
            && (cumulative.needs.all()).all(|n| n.setup + n.teardown == 0 && n.amount > 0);
        plain.then_some(())?;
        let lengths = problem.modes.iter().map(|mode| mode.longest);
        let spans = lengths.chain(links.map(|link| link.lag));
        let unit = spans.clone().fold(0, common_divisor).max(1);
        let horizon = usize::try_from(spans.sum::<Ticks>() / unit).ok();
        let mut plain = Self {
            problem,
            unit,
            horizon: horizon.filter(|&horizon| horizon < FARTHEST)?,
            tally: Tally::default(),
            shapes: Vec::new(),
            capacities: Vec::new(),
            demands: Vec::new(),
            links: Default::default(),
        };
        plain.add_amounts()?;
        for task in 0..count {
            plain.add_task(task)?;
        }
        Some(plain)
    }

    fn add_amounts(&mut self) -> Option<()> {
        let problem = self.problem;
        let groups = problem.resources().len().div_ceil(GROUP);
        self.capacities = vec![Group::default(); groups];
        self.demands = vec![Group::default(); groups * problem.tasks.len()];
        for (resource, profile) in problem.resources().iter().enumerate() {
            let (group, lane) = (resource / GROUP, resource % GROUP);
            let (span, capacity) = profile.pieces(Span::ALWAYS).next()?;
            let needs = (0..problem.tasks.len()).filter_map(|task| {
                let need = problem.needs(task).iter().find(|n| n.resource == resource);
                Some((task, need?.amount)).filter(|_| problem.modes[task].longest > 0)
            });
            let amounts = needs.clone().map(|(_, amount)| amount);
            (span == Span::ALWAYS && amounts.clone().all(|a| a <= capacity)).then_some(())?;
            let unit = amounts.fold(0, common_divisor);
            let bytes = |amount: i64| u8::try_from(amount / unit).ok().map(u8x16::splat);
            for (task, amount) in needs {
                self.capacities[group][lane] = bytes(capacity)?;
                self.demands[task * groups + group][lane] = bytes(amount)?;
            }
        }
        Some(())
    }

    fn add_task(&mut self, task: usize) -> Option<()> {
        let (problem, unit) = (self.problem, self.unit);
        let length = (problem.modes[task].longest / unit) as usize;
        let mut covered = 1;
        let shifts = [(); 5].map(|()| {
            let shift = covered.min(length.saturating_sub(covered));
            covered += shift;
            shift as u8
        });
        (length <= LONGEST).then(|| self.shapes.push(Shape { length, shifts }))?;
        let reward = &problem.tasks[task].reward;
        self.tally.count(reward, reward.weight);
        // A short bundle repeats its links.
        let bundle = |links: &[Link]| Bundle {
            tasks: std::array::from_fn(|i| links[i % links.len()].task as u16),
            lags: std::array::from_fn(|i| (links[i % links.len()].lag / unit) as u16),
        };
        self.links[0].push(problem.predecessors(task).chunks(4).map(bundle));
        self.links[1].push(problem.successors(task).chunks(4).map(bundle));
        Some(())
    }
}

pub(super) struct SimdDecoder<'p> {
    plain: &'p PlainProject<'p>,
    /// What is free, block after block, each with all its groups.
    table: Vec<Group>,
    ends: Vec<u16>,
    /// The greatest of `ends`.
    finish: usize,
    placements: u64,
    counts: Vec<u16>,
    spare: Vec<u32>,
}

impl<'p> SimdDecoder<'p> {
    pub fn new(plain: &'p PlainProject) -> Self {
        Self {
            plain,
            table: plain.capacities.repeat(plain.horizon / BLOCK + 2 * WINDOW),
            ends: vec![0; plain.shapes.len()],
            finish: 0,
            placements: 0,
            counts: Vec::new(),
            spare: vec![0; plain.shapes.len()],
        }
    }

    /// Starts each task in turn as early as it can, with time running forward or backward.
    #[inline(always)]
    fn place(&mut self, list: &[u32], links: &Lists<Bundle>, groups: usize) {
        let plain = self.plain;
        for block in 0..=self.finish / BLOCK {
            self.table[block * groups..][..groups].copy_from_slice(&plain.capacities[..groups]);
        }
        let (table, ends, mut finish) = (&mut self.table[..], &mut self.ends[..], 0);
        for &task in list {
            let (task, mut ready) = (task as usize, 0);
            for bundle in &links[task] {
                for (&other, lag) in bundle.tasks.iter().zip(bundle.lags) {
                    let after = usize::from(ends[usize::from(other)] + lag);
                    ready = select_unpredictable(after > ready, after, ready);
                }
            }
            let shape = &plain.shapes[task];
            let demands = &plain.demands[task * groups..][..groups];
            let (mut block, mut skipped) = (ready / BLOCK, ready % BLOCK);
            let start = loop {
                let window = &table[block * groups..][..WINDOW * groups];
                let mut free = room(window, demands) >> skipped;
                for shift in shape.shifts {
                    free &= free >> shift;
                }
                if free != 0 {
                    break block * BLOCK + skipped + free.trailing_zeros() as usize;
                }
                (block, skipped) = (block + WINDOW / 2, 0);
            };
            let end = start + shape.length;
            hold(
                &mut table[start / BLOCK * groups..],
                demands,
                start % BLOCK,
                shape.length,
            );
            (ends[task], finish) = (end as u16, finish.max(end));
        }
        self.finish = finish;
    }

    fn pass(&mut self, list: &[u32], backward: bool) {
        let links = &self.plain.links[usize::from(backward)];
        match self.plain.capacities.len() {
            // The usual case, compiled without its loops.
            1 => self.place(list, links, 1),
            groups => self.place(list, links, groups),
        }
    }

    /// A stable counting sort by a time up to the finish.
    fn sort(&mut self, list: &mut Vec<u32>, time: impl Fn(usize) -> usize) {
        let time = |task: usize| time(usize::from(self.ends[task]));
        self.counts.clear();
        self.counts.resize(self.finish + 1, 0);
        for task in 0..list.len() {
            self.counts[time(task)] += 1;
        }
        let mut before = 0;
        for count in &mut self.counts {
            before += std::mem::replace(count, before);
        }
        for &task in list.iter() {
            let place = &mut self.counts[time(task as usize)];
            self.spare[usize::from(*place)] = task;
            *place += 1;
        }
        std::mem::swap(list, &mut self.spare);
    }
}

/// A bit for each unit of time in `window` at which `demands` are free.
#[inline(always)]
fn room(window: &[Group], demands: &[Group]) -> u64 {
    let mut bits = 0;
    for block in 0..WINDOW {
        let mut lack = u8x16::default();
        for (group, demands) in demands.iter().enumerate() {
            let free = &window[block * (window.len() / WINDOW) + group];
            for (demand, &free) in demands.iter().zip(free) {
                lack |= demand.saturating_sub(free);
            }
        }
        bits |= u64::from(lack.simd_eq(u8x16::default()).to_bitmask()) << (block * BLOCK);
    }
    bits
}

/// Takes `demands` out of the first blocks of `table`, for `length` units from `offset`.
#[inline(always)]
fn hold(table: &mut [Group], demands: &[Group], offset: usize, length: usize) {
    let units = u8x16::new(std::array::from_fn(|unit| unit as u8));
    let mut elapsed = units - u8x16::splat(offset as u8);
    let length_lanes = u8x16::splat(length as u8);
    for block in 0..if length > BLOCK { 3 } else { 2 } {
        let idle = length_lanes
            .saturating_sub(elapsed)
            .simd_eq(u8x16::default());
        let groups = &mut table[block * demands.len()..][..demands.len()];
        for (free, demands) in groups.iter_mut().zip(demands) {
            for (free, demand) in free.iter_mut().zip(demands) {
                *free -= demand.saturating_sub(idle);
            }
        }
        elapsed += u8x16::splat(BLOCK as u8);
    }
}

impl Decoder for SimdDecoder<'_> {
    fn decode(&mut self, list: &mut Vec<u32>, _: &Workers) -> Option<Score> {
        self.placements += list.len() as u64;
        list.reverse();
        self.pass(list, true);
        let finish = self.finish;
        list.reverse();
        self.sort(list, |end| finish - end);
        self.pass(list, false);
        self.sort(list, |end| end);
        let finish = (self.finish as Ticks * self.plain.unit).max(self.plain.problem.floor);
        Some(Score {
            excursion: Default::default(),
            tally: self.plain.tally,
            finish: std::cmp::Reverse(finish),
        })
    }

    fn work(&self) -> u64 {
        self.placements
    }

    fn slot(&self, task: usize) -> Option<Slot> {
        let end = Ticks::from(self.ends[task]) * self.plain.unit;
        let length = self.plain.shapes[task].length as Ticks * self.plain.unit;
        Some(Slot {
            mode: task,
            run: Span::new(end - length, end),
        })
    }
}

/// No task of a serial schedule can start earlier by itself. So the general decoder, given the
/// tasks in the order of their starts, has to find the very same one.
#[test]
fn schedules_are_those_of_the_general_decoder() {
    use super::{activity_list::Breeder, decoder::SerialDecoder, rng::Rng};
    use crate::plan::{compile::Compiled, greedy::Filler, schedule::Schedule};
    use crate::testing::{Toy, seeds};

    for seed in seeds(60) {
        let toy = Toy::project(seed, 25, [3, 17, LONGEST as i64][seed as usize % 3]);
        let problem = Compiled::from_text(&toy.to_string()).problem;
        let (plain, workers) = (PlainProject::of(&problem).unwrap(), Workers::new(1, None));
        let (mut fast, mut rng) = (SimdDecoder::new(&plain), Rng::new(seed));
        for _ in 0..3 {
            let mut list = Breeder::new(&problem).founder(&mut rng);
            let score = fast.decode(&mut list, &workers).unwrap();
            let order = problem.order_by(|task| fast.slot(task).unwrap().run.from);
            let (mut schedule, mut filler) = (Schedule::new(&problem), Filler::default());
            for &task in &order {
                filler.place(&mut schedule, task, None);
                assert_eq!(schedule.slot(task), fast.slot(task), "{toy}");
            }
            assert_eq!(schedule.score(), score);
            let mut list = order.into_iter().map(|task| task as u32).collect();
            assert!(SerialDecoder::new(&problem).decode(&mut list, &workers) >= Some(score));
        }
    }
}
