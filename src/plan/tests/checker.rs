//! The checker: what it accepts, what it says of the rest, and what it excuses in a run.

use super::scenario;
use crate::plan::check::{self, Entry};
use crate::plan::survey::Surveys;
use crate::plan::{Excursion, Placement};
use crate::scenario::{OptionId, Scenario};
use crate::testing::{Broken, Generator, Rule, Run, SECOND, Toy, UNIT, seeds, toy::PLACES};

/// Words such as `0..5`, or `-` for a task that is not placed. One that has started ends in `!`, and
/// one that has failed in `x`. A task that has options takes its first.
fn entries(scenario: &Scenario, runs: &str) -> Vec<Option<Entry>> {
    let entry = |(word, task): (&str, &crate::scenario::Task)| {
        let (start, end) = word.trim_end_matches(['!', 'x']).split_once("..")?;
        Some(Entry {
            placement: Placement {
                option: (!task.options.is_empty()).then_some(OptionId(0)),
                start: start.parse().unwrap(),
                end: end.parse().unwrap(),
            },
            has_started: word.ends_with(['!', 'x']),
            has_failed: word.ends_with('x'),
        })
    };
    runs.split(' ').zip(&scenario.tasks).map(entry).collect()
}

/// Each case is some runs, and their faults on one line.
fn assert_faults(text: &str, cases: &[(&str, &str)]) {
    let scenario = scenario(text);
    for &(runs, expected) in cases {
        let grids = Surveys::of(&scenario).grids();
        let faults = check::faults_in_run(&scenario, &grids, &entries(&scenario, runs));
        let messages = Vec::from_iter(faults.iter().map(ToString::to_string));
        assert_eq!(messages.join("; "), expected, "{runs}");
    }
}

fn excursions(scenario: &Scenario, placements: &[Option<Placement>]) -> Vec<Excursion> {
    check::excursions(scenario, &Surveys::of(scenario).grids(), placements)
}

#[test]
fn a_level_may_come_exactly_to_its_floor_and_no_further() {
    let text = "store cell capacity 100 initial 27 floor 20
        task a duration 100 min 1\n flow a cell -420/h
        task b duration 1\n option b o\n option_change b o cell 1 at end";
    let hair = "task a takes cell to 20 at 60.00000000000000001, outside 20 to 100 from 60 on";
    let drained = "task a takes cell to 16.5 at 90, outside 20 to 100 from 60 on";
    let just_before = "task a takes cell to 19.3 at 66, outside 20 to 100 from 60 on";
    assert_faults(
        text,
        &[
            ("0..60 -", ""),
            ("0.00000000000000001..60.00000000000000001 -", ""),
            ("0..60.00000000000000001 -", hair),
            ("0..90 -", drained),
            ("0..66 59..60", ""),
            ("0..66 65..66", just_before),
            ("0..90! -", ""),
            ("0..60x -", ""),
        ],
    );
}

#[test]
fn a_failed_task_has_flowed_and_makes_no_change_at_its_end() {
    let text = "store disk capacity 10 initial 10\n task send duration 9
        flow send disk -1\n change send disk -1 at end
        task shoot duration 0\n change shoot disk 5 at start";
    let full = "task shoot takes disk to 11 at 20, outside 0 to 10";
    let cases = [
        ("0..4! 20..20", ""),
        ("0..5x 20..20", ""),
        ("0..4x 20..20", full),
    ];
    assert_faults(text, &cases);
}

#[test]
fn what_a_clamp_has_lost_is_not_there_later() {
    let text = "store cell capacity 10 initial 10 clamp top
        task charge duration 5\n flow charge cell 1\n task use duration 12\n flow use cell -1";
    let empty = "task use takes cell to -2 at 17, outside 0 to 10 from 15 on";
    assert_faults(text, &[("0..5 3..15", ""), ("0..5 5..17", empty)]);
}

#[test]
fn a_load_keeps_to_the_least_capacity_in_force() {
    let text = "resource r capacity 1\n resource_capacity r 3 0 20\n resource_capacity r 1 10 12
        task a duration 5\n require a r 2";
    let falls =
        |at| format!("task a holds r at {at}, when its capacity falls to 1 under a load of 2");
    assert_faults(
        text,
        &[
            ("5..10", ""),
            ("12..17", ""),
            ("6..11", &falls(10)),
            ("16..21", &falls(20)),
            (
                "11..16",
                "task a takes the load on r to 2 at 11; its capacity is 1",
            ),
            ("6..11!", ""),
        ],
    );
}

#[test]
fn a_change_of_state_waits_for_every_earlier_hold() {
    let text = "resource oven capacity 9 initial cold
        transition oven * * 3\n transition oven hot * 0\n transition oven * warm 7
        task a duration 10\n require a oven 1 in hot\n task b duration 1\n require b oven 1 in hot
        task c duration 0\n require c oven 0 in warm";
    let early = "task a needs oven in hot from 2, but it begins in cold, and the change from cold takes 3, until 3";
    let inside = "task c needs oven in warm from 8, but a holds it in hot until 13";
    assert_faults(
        text,
        &[
            ("3..13 4..5 13..13", ""),
            ("2..12 - -", early),
            ("3..13 4..5 8..8", inside),
            ("3..13x 4..5! 8..8", inside),
            ("2..13! 4..5 8..8!", ""),
        ],
    );
}

#[test]
fn a_move_takes_its_time_to_within_a_microsecond() {
    let text = "resource arm capacity 2\n motion arm speed 2 acceleration 1 settle 1
        task a duration 1\n require a arm 1\n position a arm 0
        task b duration 1\n require b arm 1\n position b arm 6 8
        task c duration 1\n require c arm 1 setup 1\n position c arm 0";
    let far =
        "task b needs arm from 8.99999, but a holds it until 1, and the move from there takes 8";
    assert_faults(
        text,
        &[
            ("0..1 8.9999995..9.9999995 -", ""),
            ("0..1x 8.99999..9.99999 -", far),
            ("0..1! 2..3! -", ""),
            ("0..1 - 2..3", ""),
            (
                "0..1 - 1..2",
                "task c needs arm from 0, but a holds it until 1",
            ),
        ],
    );
}

#[test]
fn a_link_binds_its_edges_while_either_task_waits() {
    let text = "task a duration 5\n task b duration 2
        spacing a b from start to end lag -3 max_lag -1";
    let early = "task b ends at 2, not at most 3 before a starts at 6";
    assert_faults(
        text,
        &[
            ("5..10 0..2", ""),
            ("- 0..2", ""),
            ("6..11 0..2", early),
            (
                "2..7 0..2",
                "task b ends at 2, not at least 1 before a starts at 2",
            ),
            ("6..11 0..2!", early),
            ("6..11! 0..2!", ""),
            ("6..11 0..2x", ""),
        ],
    );
}

#[test]
fn a_driven_store_is_at_no_fault_but_its_excursions_are_found() {
    let text = "horizon 30\n store tank capacity 10 initial 5 floor 1\n store_flow tank -3 0 4
        task fill duration 6\n flow fill tank 3";
    assert_faults(text, &[("10..16", "")]);
    let scenario = scenario(text);
    let placements = [entries(&scenario, "10..16")[0].map(|it| it.placement)];
    let found = excursions(&scenario, &placements).into_iter();
    let found = Vec::from_iter(found.map(|it| format!("{} {} {}", it.from, it.to, it.worst)));
    assert_eq!(found, ["1.333 12.667 -7", "15.666 30 11"]);
}

#[test]
fn the_checker_and_the_oracle_agree_on_every_rule() {
    let (mut accepted, mut alone) = (0, [0; 5]);
    for seed in seeds(112) {
        let toy = match seed % 2 {
            0 => Toy::with_rules(seed, 5, &[Rule::ALL[seed as usize / 2 % Rule::ALL.len()]]),
            _ => Toy::physical(seed, 5),
        };
        let toy = toy.roomy();
        let (mut random, scenario) = (Generator::new(seed), scenario(&toy.to_string()));
        let choices = Vec::from_iter((0..toy.tasks.len()).map(|task| toy.runs(task)));
        // A random walk among the valid plans, which tries their neighbours.
        let mut valid = vec![None; choices.len()];
        for _ in 0..30 {
            let (mut runs, task) = (valid.clone(), random.below(choices.len()));
            let nudge = [0, 0, 0, 0, SECOND / 4, -SECOND / 1000][random.below(6)];
            let choice = choices[task].get(random.below(choices[task].len() + 1));
            runs[task] = choice.map(|run| Run {
                start: run.start + nudge,
                end: run.end + nudge,
                ..*run
            });
            let placements = Vec::from_iter(runs.iter().map(|run| run.map(Run::placement)));
            let faults = check::faults(&scenario, &placements);
            assert_eq!(
                faults.is_empty(),
                toy.allows(&runs),
                "{toy}{runs:?}{faults:?}"
            );
            match toy.broken(&runs)[..] {
                [Broken::Capacity(_)] => alone[0] += 1,
                [Broken::Timing(..)] => alone[1] += 1,
                [Broken::State(_)] => alone[2] += 1,
                [Broken::Motion(_)] => alone[3] += 1,
                [Broken::Store(1..)] => alone[4] += 1,
                _ => {}
            }
            let found = excursions(&scenario, &placements);
            for (index, store) in toy.stores.iter().enumerate() {
                let worst = found.iter().filter(|it| it.store.index() == index);
                let worst = worst.map(|it| it.worst.to_wide_grid(PLACES).unwrap());
                let [floor, top] = [store.floor, store.capacity].map(|it| i128::from(it) * UNIT);
                let [least, most] = toy.extremes(index, &runs);
                assert_eq!(
                    worst.clone().fold(floor, i128::min),
                    least.min(floor),
                    "{toy}"
                );
                assert_eq!(worst.fold(top, i128::max), most.max(top), "{toy}");
            }
            if faults.is_empty() {
                (valid, accepted) = (runs, accepted + 1);
            }
        }
    }
    assert!(
        accepted > 1000 && alone.iter().all(|&it| it > 10),
        "{accepted} {alone:?}"
    );
}
