use std::collections::BTreeMap;

use rand_xoshiro::{
    Xoshiro256PlusPlus,
    rand_core::{Rng, SeedableRng},
};

use super::*;

fn push(queue: &mut Queue, seconds: f64) -> EventId {
    assert!(queue.reserve());
    queue.push(Time::new(seconds).unwrap(), Event::default())
}

fn pop(queue: &mut Queue) -> Option<(Time, EventId)> {
    queue.peek().inspect(|&(_, id)| drop(queue.take_peeked(id)))
}

fn delay(shape: u64, random: &mut Xoshiro256PlusPlus) -> f64 {
    let unit = (random.next_u64() >> 11) as f64 / (1_u64 << 53) as f64;
    match shape {
        0 => unit,
        1 => (unit * 10.0).floor(),
        2 => 0.0,
        3 => 10_f64.powf(unit * 12.0 - 6.0),
        4 if unit < 0.5 => 0.0,
        5 if unit < 0.001 => 1e200,
        6 => 1000.0 + unit * 1e-9,
        _ => unit * 100.0,
    }
}

/// Phases of growth, draining and cancelling are long enough to split, rebase and sweep.
#[test]
fn queue_agrees_with_an_ordered_map() {
    for seed in 0..24 {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let (mut queue, mut oracle) = (Queue::default(), BTreeMap::new());
        let (mut now, mut issued) = (0.0, Vec::new());
        for _phase in 0..16 {
            let [shape, pushes, pops, cancels] = [8, 8, 6, 6].map(|n| random.next_u64() % n);
            for _ in 0..random.next_u64() % 3000 {
                let action = random.next_u64() % (pushes + pops + cancels + 1);
                let first = oracle.first_key_value().map(|(&(time, _), &id)| (time, id));
                if action < pushes {
                    let time = now + delay(shape, &mut random);
                    let key = (Time::new(time).unwrap(), issued.len());
                    oracle.insert(key, push(&mut queue, time));
                    issued.push((key, oracle[&key]));
                } else if action < pushes + pops {
                    assert_eq!(pop(&mut queue), first);
                    now = oracle
                        .pop_first()
                        .map_or(now, |((time, _), _)| time.seconds());
                } else if action < pushes + pops + cancels && !issued.is_empty() {
                    let back = random.next_u64() as usize % issued.len().min(2 * oracle.len() + 1);
                    let (key, id) = issued[issued.len() - 1 - back];
                    assert_eq!(queue.cancel(id).is_some(), oracle.remove(&key).is_some());
                } else {
                    assert_eq!(queue.peek(), first);
                }
                assert_eq!(queue.len(), oracle.len());
            }
            assert!(
                queue
                    .pending()
                    .map(|pending| pending.id)
                    .eq(oracle.values().copied())
            );
        }
    }
}

#[test]
fn endless_cancelling_does_not_grow_the_queue() {
    let mut queue = Queue::default();
    let kept = push(&mut queue, 1e6);
    for round in 0..100_000 {
        let id = push(&mut queue, f64::from(round));
        queue.cancel(id).unwrap();
        assert!(queue.entries() < 300);
    }
    assert_eq!(pop(&mut queue).unwrap().1, kept);
}

#[test]
fn slot_retires_before_its_ids_would_repeat() {
    let mut queue = Queue::default();
    let first = push(&mut queue, 1.0);
    pop(&mut queue);
    queue.slots.age_to_last_generation();
    let last = push(&mut queue, 1.0);
    pop(&mut queue);
    let next = push(&mut queue, 1.0);
    assert_eq!(
        [first.0, last.0, next.0],
        [1, i64::from(i32::MAX) << 32 | 1, 2]
    );
}

#[test]
fn made_up_ids_name_nothing() {
    let mut queue = Queue::default();
    let id = push(&mut queue, 1.0);
    queue.cancel(id).unwrap();
    let next_generation = 1 << 32 | 1;
    for id in [
        0,
        -1,
        2,
        next_generation,
        i64::MIN | next_generation,
        i64::MAX,
    ] {
        assert!(queue.cancel(EventId(id)).is_none());
    }
}

#[test]
fn only_zero_to_1e300_is_a_time() {
    assert_eq!(Time::new(-0.0), Ok(Time::ZERO));
    assert_eq!(Time::new(1e300), Ok(Time::MAX));
    assert_eq!(Time::new(1.1e300), Err(TimeError::TooLarge));
    assert_eq!(Time::new(f64::NEG_INFINITY), Err(TimeError::Negative));
    assert_eq!(Time::new(-f64::NAN), Err(TimeError::NotANumber));
    assert_eq!(Time::MAX.after(Time::MAX), None);
}
