//! cuesim plans tasks on resources and plays them as events into a host program. It is also a
//! general discrete-event simulator. This is its Rust API; C, C++ and Fortran use `cuesim.h`.
//!
//! # Playing a plan
//!
//! A [`Scenario`](scenario::Scenario) says what could be done, a [`Planner`](plan::Planner) decides
//! when, and a [`Simulation`](sim::Simulation) delivers each task's start and end. A host with a
//! time loop of its own asks where each step should end, so that no load changes within one.
//!
//! ```
//! use cuesim::{plan::Planner, scenario::Scenario, sim::Simulation};
//!
//! let scenario = Scenario::parse(
//!     "resource antenna capacity 1
//!      window antenna 25 100
//!      task downlink duration 20
//!      require downlink antenna 1",
//! )?;
//! let plan = Planner::default().plan(scenario)?;
//!
//! let mut sim = Simulation::with_plan(&plan, 0)?;
//! sim.on_task_start(|sim, task| {
//!     println!("{} starts at {}", sim.scenario().task_name(task), sim.now());
//!     Ok(())
//! });
//! let mut joules = 0.0;
//! while let Some(step) = sim.next_step(10.0, 60.0)? {
//!     let watts = 5.0 * sim.running_tasks().len() as f64;
//!     joules += watts * (step.end - step.start);
//!     sim.advance_to(step.end)?;
//! }
//! assert_eq!(joules, 100.0);
//! # Ok::<(), cuesim::sim::Failure>(())
//! ```
//!
//! # Modelling
//!
//! With or without a plan, components send each other typed events, and processes wait for time,
//! events, pools and queues. Each acts through a [`Context`](sim::Context).
//!
//! ```
//! use cuesim::sim::Simulation;
//!
//! let mut sim = Simulation::new(42);
//! let bank = sim.add_component("bank")?;
//! let tellers = sim.add_pool("tellers", 2)?;
//! sim.spawn(bank, async move |sim| {
//!     let gaps = sim.stream("gaps");
//!     loop {
//!         sim.sleep(gaps.exponential(4.0)?).await?;
//!         sim.spawn(bank, async move |sim| {
//!             let _teller = sim.acquire(tellers, 1).await?;
//!             Ok(sim.sleep(6.0).await?)
//!         })?;
//!     }
//! })?;
//! sim.advance_to(50_000.0)?;
//! let busy = sim.pool_usage(tellers)?.mean_level;
//! assert!((busy - 1.5).abs() < 0.05);
//! # Ok::<(), cuesim::sim::Failure>(())
//! ```
//!
//! A run leaves a [`trace`] and [`tables`], draws from seeded [`random`] streams, and can be repeated
//! on many threads as an [`experiment`]. One long run gives [`statistics`] of its own.
//!
//! # Order
//!
//! 1. Events are delivered by time, and within an instant in the order they were scheduled. So one
//!    that is emitted with no delay goes behind all that are already due.
//! 2. A process's start, its wake-ups and its timeouts are events like any other: the same order,
//!    counts and limits. One handler or process runs at a time, until it returns or waits.
//! 3. A plan's events are scheduled first. Within an instant, tasks end before others start.
//! 4. An event goes to the longest-waiting wait that it matches, else to its target's handler, else
//!    it is recorded as a warning. Pools and queues serve by priority, then by arrival.
//! 5. An event can be cancelled until it is delivered, and then moves no clock. A wait that loses or
//!    times out is withdrawn whole, and takes nothing later.
//! 6. The clock never goes back. Any mix of the ways to run gives the same events.
//! 7. With one version of the library, the same scenario, seed and effort give the same plan, events,
//!    random numbers and trace: on every run, in every language, on any number of threads.

pub mod diff;
mod engine;
mod event;
pub mod experiment;
mod ffi;
mod hint;
pub mod plan;
mod process;
pub mod random;
mod replace;
mod report;
pub mod scenario;
pub mod sim;
mod snapshot;
mod spreadsheet;
pub mod statistics;
pub mod tables;
#[cfg(test)]
mod testing;
pub mod trace;

// For the command. It is no part of the API.
#[doc(hidden)]
pub use replace::replace_file;

#[cfg(doctest)]
#[doc = include_str!("../docs/rust.md")]
struct Manual;
