//! Waits for any and for all, nested at will.
//!
//! Differs: any_of_empty_list, empty_any_of, whose refusal c-tests/signals.c shows.

use cuesim::sim::{Context, Failure, Stop};
use futures::{
    FutureExt,
    future::{LocalBoxFuture, select_all, try_join_all},
};

use super::child;
use crate::{Stage, Tested};

/// A wait, which gives the delays of the leaves that it needed, in the order of their listing.
#[derive(Clone)]
enum Tree {
    After(u8),
    FailsAfter(u8),
    /// A signal that is set, with its delay as the value, after that delay from the beginning.
    Latch(u8),
    Any(Vec<Tree>),
    All(Vec<Tree>),
}
use Tree::{After, All, Any, FailsAfter, Latch};

impl Tree {
    fn wait(self, sim: &Context) -> LocalBoxFuture<'_, Result<Vec<u8>, Failure>> {
        let each = |parts: Vec<Self>| parts.into_iter().map(|part| part.wait(sim));
        async move {
            Ok(match self {
                After(delay) => sim.sleep(delay.into()).await.map(|()| vec![delay])?,
                FailsAfter(delay) => child(sim, delay.into(), Err("broken")).join().await?,
                Latch(delay) => {
                    let signal = sim.find_signal(&delay.to_string()).unwrap();
                    vec![sim.wait_signal(signal).await? as u8]
                }
                Any(parts) => select_all(each(parts)).await.0?,
                All(parts) => try_join_all(each(parts)).await?.concat(),
            })
        }
        .boxed_local()
    }
}

/// One process for each tree, which begins to wait at `start`. Latch 9 is never set.
fn stage(start: f64, trees: &[Tree]) -> Stage {
    let stage = Stage::new();
    stage.sim.add_signal("9").unwrap();
    for delay in 0..3 {
        let signal = stage.sim.add_signal(&delay.to_string()).unwrap();
        stage.spawn(async move |sim, _| {
            sim.sleep(delay as f64).await?;
            Ok(sim.set_signal(signal, delay)?)
        });
    }
    for tree in trees.iter().cloned() {
        stage.spawn(async move |sim, story| {
            sim.sleep(start).await?;
            match tree.wait(&sim).await {
                Ok(values) => story.tell(String::from_iter(values.iter().map(u8::to_string))),
                Err(cause) => story.tell(cause),
            }
            Ok(())
        });
    }
    stage
}

fn all<const N: usize>(parts: [Tree; N]) -> Tree {
    All(parts.into())
}

fn any<const N: usize>(parts: [Tree; N]) -> Tree {
    Any(parts.into())
}

/// Same: operator_and, operator_or, iand_with_and_cond, iand_with_or_cond, ior_with_or_cond,
/// ior_with_and_cond, immutable_results, result_order, all_of_expansion, all_of, all_of_generator,
/// condition_wait, condition_events, any_of, all_of_chaining, any_of_chaining, all_of_empty_list,
/// empty_all_of.
#[test]
fn all_gives_every_value_in_its_place_and_any_gives_the_first() {
    let pair = || all([After(0), After(1)]);
    for (tree, story) in [
        (all([After(0), After(1), After(2)]), "012@2"),
        (any([After(0), After(1), After(2)]), "0@0"),
        (all([all([After(1), After(2)]), After(0)]), "120@2"),
        (all([any([After(1), After(2)]), After(0)]), "10@1"),
        (any([any([After(1), After(2)]), After(0)]), "0@0"),
        (any([all([After(1), After(2)]), After(0)]), "0@0"),
        (all([After(3), After(2), After(1)]), "321@3"),
        (All((0..10).map(After).collect()), "0123456789@9"),
        (Any((0..10).map(After).collect()), "0@0"),
        (all([pair(), pair()]), "0101@1"),
        (any([any([After(2)]), any([After(1)])]), "1@1"),
        (all([]), "@0"),
    ] {
        stage(0.0, &[tree]).expect(story);
    }
}

/// Differs: operator_nested_and, operator_nested_or, nested_result_order,
/// any_of_with_triggered_events.
#[test]
fn any_gives_its_winner_alone() {
    stage(0.0, &[any([all([After(0), After(2)]), After(1)])]).expect("1@1");
    stage(0.0, &[all([any([After(0), After(1)]), After(2)])]).expect("02@2");
    stage(2.0, &[any([Latch(0), Latch(1)])]).expect("0@2");
}

/// Same: shared_and_condition, shared_or_condition, all_of_with_triggered_events,
/// all_of_chaining_intermediate_results.
#[test]
fn latches_serve_many_waits_and_late_ones() {
    let (both, either) = (all([Latch(0), Latch(1)]), any([Latch(0), Latch(1)]));
    stage(0.0, &[both.clone(), all([both.clone(), Latch(2)])]).expect("01@1 012@2");
    stage(0.0, &[either.clone(), any([either, Latch(2)])]).expect("0@0 0@0");
    stage(0.5, &[all([both.clone(), both.clone()])]).expect("0101@1");
    stage(2.0, &[both]).expect("01@2");
}

/// Same: operator_and_blocked, condition_callback_removal, condition_nested_callback_removal.
#[test]
fn only_an_undecided_wait_stays_at_its_signals() -> Tested {
    let mut blocked = stage(1.0, &[all([Latch(1), Latch(9)])]);
    assert_eq!(blocked.sim.run()?.reason, Stop::Stalled);
    for loser in [Latch(9), all([Latch(9), Latch(9)])] {
        let mut stage = stage(0.0, &[any([loser, Latch(1)])]);
        stage.expect("1@1");
        (stage.sim).broadcast(stage.sim.find_signal("9").unwrap(), 0)?;
        assert_eq!(stage.sim.next_time(), None);
    }
    Ok(())
}

/// Same: nested_cond_with_error, cond_with_error, cond_with_nested_error, wait_for_all_with_errors,
/// any_of_with_errors, cond_with_uncaught_error.
#[test]
fn failure_ends_the_whole_wait_or_else_the_run() {
    for (tree, story) in [
        (all([FailsAfter(1), After(1)]), "broken@1"),
        (any([FailsAfter(0), After(1)]), "broken@0"),
        (any([all([FailsAfter(0), After(1)]), After(1)]), "broken@0"),
        (all([After(1), FailsAfter(2), After(3)]), "broken@2"),
        (any([FailsAfter(1), After(2)]), "broken@1"),
    ] {
        stage(0.0, &[tree]).expect(story);
    }
    stage(0.0, &[any([After(1), FailsAfter(2)])]).expect_failure("broken", 2.0);
}
