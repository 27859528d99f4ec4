use std::rc::Rc;

use cuesim::{
    plan::Planner,
    random::Streams,
    scenario::Scenario,
    sim::{Context, EngineError, Error, Level, Message, Notice, RunError, Simulation, Stop},
};
use rand::distr::{Alphanumeric, SampleString};

use super::{Stage, Tested};

struct Ping(u32);

/// Uses the simulation when it is dropped.
struct Observant(Context);

impl Drop for Observant {
    fn drop(&mut self) {
        self.0.observe("dropped", 1.0).unwrap();
    }
}

#[test]
fn events_arrive_in_order_with_their_values() -> Tested {
    let mut stage = Stage::new();
    let (site, story) = (stage.site, stage.story.clone());
    stage.sim.set_handler(site, move |sim, event| {
        match event.downcast::<Ping>() {
            Ok(ping) => {
                story.tell(ping.payload.0);
                sim.emit(Message::to(site).key(9), 0.0)?;
            }
            Err(other) => {
                assert!(other.payload.is::<()>() && other.source == sim.component());
                story.tell(other.key);
            }
        }
        Ok(())
    })?;
    stage.sim.emit(Message::to(site).with(Ping(1)), 2.0)?;
    stage.sim.emit_at(Message::to(site).with(Ping(2)), 2.0)?;
    stage.expect("1@2 2@2 9@2 9@2");
    Ok(())
}

#[test]
fn handler_may_replace_and_remove_itself() -> Tested {
    let mut stage = Stage::new();
    let (site, story) = (stage.site, stage.story.clone());
    stage.sim.set_handler(site, move |sim, _| {
        let later = story.clone();
        sim.set_handler(site, move |sim, _| {
            sim.remove_handler(site)?;
            later.tell("second");
            Ok(())
        })?;
        story.tell("first");
        Ok(())
    })?;
    for time in [1.0, 2.0, 3.0] {
        stage.sim.emit(Message::to(site), time)?;
    }
    stage.expect("first@1 second@2");
    assert_eq!((stage.sim.executed(), stage.sim.unhandled()), (3, 1));
    Ok(())
}

#[test]
fn cancelled_events_are_given_back_and_move_no_clock() -> Tested {
    let Stage { mut sim, site, .. } = Stage::new();
    let first = sim.emit(Message::to(site).with(Observant(sim.clone())), 1.0)?;
    for number in [4, 3, 2] {
        sim.emit(Message::to(site).with(Ping(number)), number.into())?;
    }
    assert_eq!([sim.cancel(first)?, sim.cancel(first)?], [true, false]);
    assert_eq!(sim.trace().len(), 1);
    let cancelled = sim.cancel_if(|event| matches!(event.payload.downcast_ref(), Some(Ping(3..))));
    let times: Vec<_> = cancelled.iter().map(|event| event.time).collect();
    assert_eq!((times, sim.next_time()), (vec![3.0, 4.0], Some(2.0)));

    let process = sim.spawn(site, async |_| Ok(()))?;
    let mut notices = Vec::new();
    sim.for_each_pending(|event| notices.push(event.payload.downcast_ref().copied()));
    assert_eq!(notices, [Some(Notice::Wake(process)), None]);
    assert_eq!(sim.run()?.time, 2.0);
    Ok(())
}

#[test]
fn failure_comes_back_as_itself_and_the_run_resumes() -> Tested {
    let Stage { mut sim, site, .. } = Stage::new();
    sim.set_handler(site, move |sim, event| {
        sim.emit(Message::to(site), -event.key as f64)?;
        sim.stop();
        Ok(())
    })?;
    sim.emit(Message::to(site).key(1), 1.0)?;
    sim.emit(Message::to(site), 2.0)?;
    let error = sim.run().unwrap_err();
    assert_eq!(
        error.to_string(),
        "the handler of component \"site\" failed at time 1: the delay -1.0 is negative"
    );
    let RunError::Failed { cause, outcome, .. } = error else {
        panic!("{error}");
    };
    let cause = cause.downcast_ref();
    assert!(matches!(
        cause,
        Some(Error::Engine(EngineError::Number { .. }))
    ));
    assert_eq!((outcome.executed, outcome.pending), (1, 1));
    assert_eq!(sim.run()?.reason, Stop::Requested);
    assert!(matches!(sim.advance_to(0.0), Err(RunError::Refused(_))));
    Ok(())
}

#[test]
fn ways_of_running_mix() -> Tested {
    let Stage { mut sim, site, .. } = Stage::new();
    for time in 1..=8 {
        sim.emit(Message::to(site), time.into())?;
    }
    assert_eq!((sim.step()?.time, sim.run_events(2)?.time), (1.0, 3.0));
    assert_eq!((sim.advance_by(1.5)?.executed, sim.now()), (1, 4.5));
    let mut ends = Vec::new();
    while let Some(step) = sim.next_step(0.75, 6.0)? {
        ends.push(sim.advance_to(step.end)?.time);
    }
    assert_eq!(ends, [5.0, 5.75, 6.0]);
    sim.set_time_limit(7.0)?;
    assert_eq!(sim.run()?.reason, Stop::TimeLimit);
    sim.set_time_limit(f64::INFINITY)?;
    sim.set_event_limit(7);
    assert_eq!(sim.run()?.reason, Stop::EventLimit);
    Ok(())
}

#[test]
fn tasks_reach_handlers_and_processes() -> Tested {
    let scenario = Scenario::parse("task t duration 5\ntask_window t 2 9")?;
    let task = scenario.find_task("t").unwrap();
    let mut sim = Simulation::with_plan(&Planner::default().plan(scenario)?, 0)?;
    let story = super::Story(sim.clone(), Rc::default());
    let (starts, ends, waits) = (story.clone(), story.clone(), story.clone());
    sim.on_task_start(move |sim, task| {
        assert_eq!(sim.running_tasks(), [task]);
        starts.tell(sim.scenario().task_name(task));
        Ok(())
    });
    sim.on_task_end(move |sim, task| {
        ends.tell(format_args!("{:?}", sim.phase(task)));
        Ok(())
    });
    sim.spawn(sim.add_component("site")?, async move |sim| {
        let made_early = sim.task_started(task);
        sim.task_ended(task).await?;
        made_early.await?;
        waits.tell("both");
        Ok(())
    })?;
    sim.run()?;
    assert_eq!(story.told(), "t@2 Finished@7 both@7");
    Ok(())
}

#[test]
fn log_names_types_as_rust_does() -> Tested {
    let Stage { mut sim, site, .. } = Stage::new();
    let (sender, lines) = std::sync::mpsc::channel();
    sim.set_logger(Level::Delivery, move |_, line| {
        sender.send(line.to_owned()).unwrap();
    });
    sim.set_handler(site, |sim, _| {
        sim.log(Level::Info, "got it");
        Ok(())
    })?;
    sim.set_type_name::<u8>("byte")?;
    sim.emit(Message::to(site).with(vec![Ping(1)]), 1.5)?;
    sim.emit(Message::to(site).with(1_u8).source(site), 2.0)?;
    sim.run()?;
    let lines: Vec<_> = lines.try_iter().collect();
    assert_eq!(
        lines[0],
        "[1.5 delivery site] type Vec<Ping> from the host, key 0"
    );
    assert_eq!(lines[1], "[1.5 info site] got it");
    assert_eq!(lines[2], "[2 delivery site] type byte from site, key 0");
    Ok(())
}

#[test]
fn streams_are_the_seeds_and_serve_the_rand_crate() -> Tested {
    let (sim, mut twin) = (Simulation::new(7), Streams::new(7));
    let word = |sim: &Simulation| Alphanumeric.sample_string(&mut sim.stream("names"), 12);
    assert_eq!(word(&sim), word(&Simulation::new(7)));
    assert_ne!(word(&sim), word(&sim));
    assert_eq!(sim.random().unit(), twin.default_stream().unit());
    assert_eq!(
        sim.stream("a").gamma(2.0, 3.0)?,
        twin.named("a").gamma(2.0, 3.0)?
    );
    Ok(())
}

fn never_runs<T>(_captured: &(Observant, Rc<()>)) -> T {
    panic!("this is there only to be dropped")
}

#[test]
fn dropping_the_simulation_breaks_every_cycle() -> Tested {
    let Stage {
        mut sim,
        site,
        pool,
        ..
    } = Stage::new();
    let token = Rc::new(());
    let cycle = || (Observant(sim.clone()), Rc::clone(&token));
    let (handler, task, logger, unstarted) = (cycle(), cycle(), cycle(), cycle());
    let (put, foreign) = (cycle(), cycle());
    sim.set_handler(site, move |_, _| never_runs(&handler))?;
    sim.on_task_end(move |_, _| never_runs(&task));
    sim.set_logger(Level::Error, move |_, _| never_runs(&logger));
    sim.emit(Message::to(site).with(cycle()), 9.0)?;
    let queue = sim.add_queue("cycles", Some(1))?;
    assert!(sim.try_put(queue, cycle(), 0)?.is_none());
    sim.spawn(site, async move |sim| {
        let _held = sim.acquire(pool, 1).await?;
        Ok(sim.put(queue, put).await?)
    })?;
    sim.spawn(site, async move |_| {
        let _kept = foreign;
        std::future::pending().await
    })?;
    sim.advance_to(1.0)?;
    sim.spawn(site, async move |_| never_runs(&unstarted))?;
    assert_eq!(Rc::strong_count(&token), 9);
    drop(sim);
    assert_eq!(Rc::strong_count(&token), 1);
    Ok(())
}
