//! Outages of unknown length, which the host ends.

use super::{Action, Host, begin, play, starts};
use crate::{
    scenario::{ResourceId, TaskId},
    sim::Simulation,
    testing::seeds,
};

const DISH: ResourceId = ResourceId(0);
const PASS: &str = "\
    resource dish capacity 1
    task a duration 10 \n require a dish 1
    task b duration 10 \n require b dish 1 \n precedence a b lag 10
    task c duration 10 \n require c dish 1 \n task_window c 60 99
    task d duration 10 \n precedence b d
";

impl Host {
    /// Takes a resource out, or gives one back.
    pub(super) fn propose_switch(&mut self, simulation: &Simulation) -> Action {
        let resource = ResourceId(self.below(simulation.scenario().resources.len()) as u32);
        match self.below(3) {
            0 => Action::Outage(resource, simulation.now()..f64::INFINITY),
            _ => Action::EndOutage(resource),
        }
    }
}

fn take_out(simulation: &mut Simulation, resource: ResourceId, time: f64) {
    simulation.advance_to(time).unwrap();
    let outage = simulation.declare_outage(resource, time..f64::INFINITY, "");
    outage.unwrap();
}

fn give_back(simulation: &mut Simulation, resource: ResourceId, time: f64) -> String {
    simulation.advance_to(time).unwrap();
    simulation.end_outage(resource, "").unwrap();
    starts(simulation)
}

#[test]
fn dropped_tasks_come_back_no_earlier_than_they_were_planned() {
    let mut simulation = begin(PASS);
    take_out(&mut simulation, DISH, 15.0);
    assert_eq!(starts(&simulation), "a 0");
    let starts = give_back(&mut simulation, DISH, 25.0);
    assert_eq!(starts, "a 0, b 25, c 60, d 35");
    let digest = simulation.digest();
    simulation.end_outage(DISH, "again").unwrap();
    assert_eq!(simulation.digest(), digest);
}

#[test]
fn what_the_host_dropped_or_a_failure_cost_stays_out() {
    let mut simulation = begin(PASS);
    take_out(&mut simulation, DISH, 5.0);
    simulation.drop_task(TaskId(2), "").unwrap();
    assert_eq!(give_back(&mut simulation, DISH, 6.0), "a 0");
}

#[test]
fn scenarios_own_outages_still_apply() {
    let mut simulation = begin(&format!("{PASS} outage dish 32 65"));
    take_out(&mut simulation, DISH, 15.0);
    let starts = give_back(&mut simulation, DISH, 25.0);
    assert_eq!(starts, "a 0, b 65, c 75, d 75");
}

#[test]
fn task_waits_for_the_last_of_its_resources_and_sets_up_afresh() {
    let mut simulation = begin(
        "resource dish capacity 1 \n resource bus capacity 1 \n task a duration 5
         task_window a 20 99 \n require a dish 1 \n require a bus 1 setup 8",
    );
    let bus = ResourceId(1);
    take_out(&mut simulation, bus, 1.0);
    take_out(&mut simulation, DISH, 2.0);
    assert_eq!(give_back(&mut simulation, bus, 3.0), "");
    assert_eq!(give_back(&mut simulation, DISH, 15.0), "a 23");
}

#[test]
fn run_whose_outages_end_keeps_every_rule_and_restores_exactly() {
    let mut returns = 0;
    for seed in seeds(30) {
        let mut host = [Host::new, Host::with_rules][usize::from(seed % 3 == 0)](seed);
        host.ends_outages = true;
        let has_returned = |it: &String| it.contains(" placed to ") && it.ends_with(" is back");
        returns += usize::from(play(seed, host).iter().any(has_returned));
    }
    assert!(returns > 0, "no task came back");
}
