//! A host that integrates each resource's load gets the exact integral, whatever its steps.

use std::{cell::RefCell, ops::Range, rc::Rc};

use super::{Action, Host, RUNS, Story, begin};
use crate::{
    scenario::{ResourceId, TaskId},
    sim::{Phase, Simulation},
    testing::seeds,
};

/// What is held of a resource over a span, by the plan as it stands.
fn exact_integral(simulation: &Simulation, resource: ResourceId, span: &Range<f64>) -> f64 {
    let timeline = &simulation.state().timeline;
    let on_clock = |time| timeline.scenario().epoch.sum_to_f64(time);
    let mut integral = 0.0;
    for task in timeline.scenario().task_ids() {
        let Some(run) = timeline.placement(task) else {
            continue;
        };
        for hold in timeline
            .requirements(task)
            .filter(|it| it.resource == resource)
        {
            let from = on_clock(run.start.minus(hold.setup)).max(span.start);
            let to = on_clock(run.end.plus(hold.teardown)).min(span.end);
            integral += hold.demand.to_f64() * (to - from).max(0.0);
        }
    }
    integral
}

/// Each setup that has been announced, until its task starts or it is cancelled.
type Setups = Rc<RefCell<Vec<(TaskId, ResourceId)>>>;

fn listen(simulation: &Simulation, setups: &Setups) {
    let [begun, cancelled, started] = [(); 3].map(|()| Rc::clone(setups));
    let setup = simulation.on_task_setup(move |_, task, resource| {
        begun.borrow_mut().push((task, resource));
        Ok(())
    });
    let teardown = simulation.on_task_teardown(move |simulation, task, resource| {
        use Phase::*;
        if !matches!(simulation.phase(task), Finished | EndedEarly | Failed) {
            let place = cancelled
                .borrow()
                .iter()
                .position(|it| *it == (task, resource));
            cancelled.borrow_mut().remove(place.unwrap());
        }
        Ok(())
    });
    setup.and(teardown).unwrap();
    simulation.on_task_start(move |_, task| {
        started.borrow_mut().retain(|setup| setup.0 != task);
        Ok(())
    });
}

/// The setups that are under way in the middle of a step, by the plan.
fn setups_within(simulation: &Simulation, step: &Range<f64>) -> Vec<(TaskId, ResourceId)> {
    let timeline = &simulation.state().timeline;
    let on_clock = |time| timeline.scenario().epoch.sum_to_f64(time);
    let middle = step.start.midpoint(step.end);
    let mut setups = Vec::new();
    for task in timeline.scenario().task_ids() {
        let run = timeline.placement(task);
        for (hold, run) in timeline.holds(task).zip(run.iter().cycle()) {
            if (on_clock(run.start.minus(hold.setup))..on_clock(run.start)).contains(&middle) {
                setups.push((task, hold.resource));
            }
        }
    }
    setups.sort_unstable();
    setups.dedup();
    setups
}

/// One host has no handlers. The other hears of setups and teardowns, and is often restarted.
/// Gives the number of steps that were taken during a setup.
fn integrate(seed: u64) -> usize {
    let mut host = Host::new(seed);
    let mut story = Story(host.toy.to_string());
    let (mut plain, mut listener) = (begin(&story.0), begin(&story.0));
    let setups = Setups::default();
    listen(&listener, &setups);
    // An edge that is due at once may be a nanosecond from its exact time, and a double is coarse.
    let slack = 1e-8 + 16.0 * f64::EPSILON * plain.now();
    let mut during_setups = 0;
    for _ in 0..60 {
        let dt = [0.1, 0.5, 50.0][host.below(3)] + host.span(3);
        let step = plain.next_step(dt, f64::INFINITY).unwrap().unwrap();
        listener.advance_to(step.start).unwrap();
        story.0 += &format!("seed {seed}: {step:?}\n");
        for resource in plain.scenario().resource_ids() {
            let found = plain.resource_load(resource) * (step.end - step.start);
            let exact = exact_integral(&plain, resource, &step);
            assert!(
                (found - exact).abs() <= slack,
                "{resource:?}: {found} for {exact}"
            );
        }
        if step.end - step.start > slack {
            let mut announced = setups.borrow().clone();
            announced.sort_unstable();
            announced.dedup();
            assert_eq!(announced, setups_within(&plain, &step));
            during_setups += usize::from(!announced.is_empty());
        }
        plain.advance_to(step.end).unwrap();
        listener.advance_to(step.end).unwrap();
        let action = Action::pick(&mut host, &plain);
        if !matches!(
            action,
            Action::Step | Action::Advance(_) | Action::HostStep(_) | Action::Emit(_)
        ) {
            story.0 += &format!("{action:?}\n");
            let applied = [&mut plain, &mut listener].map(|it| action.apply(it).is_ok());
            assert_eq!(applied[0], applied[1]);
        }
        if host.below(8) == 0 {
            listener = Simulation::unpack(&listener.pack().unwrap()).unwrap();
            listen(&listener, &setups);
        }
    }
    assert!(plain.trace().records().eq(listener.trace().records()));
    assert_eq!(plain.schedule_digest(), listener.schedule_digest());
    during_setups
}

#[test]
fn load_integrates_exactly_at_any_step_under_any_disturbance() {
    assert!(seeds(RUNS).map(integrate).sum::<usize>() > 200);
}
