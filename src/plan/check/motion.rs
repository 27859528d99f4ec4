//! A resource is at one position at a time, and has the time to travel to the next.

use super::fault::Fault;
use super::sheet::Sheet;
use crate::scenario::{Decimal, Metric, Motion, Resource, TaskId, Track, Waypoint};

/// Travel times are not exact. A gap may fall short of one by so many seconds, and so much of it.
const TOLERANCE: f64 = 1e-6;
const RELATIVE_TOLERANCE: f64 = 1e-13;

/// Positions that are closer than this are the same.
const SAME_PLACE: f64 = 1e-9;

type Point = [f64; 3];

/// All of one task's holds on a resource for which it has a position.
#[derive(Clone, Copy)]
struct Visit<'a> {
    from: i128,
    to: i128,
    task: TaskId,
    has_started: bool,
    track: &'a Track,
}

pub(super) fn check(sheet: &Sheet, resources: &[Resource], faults: &mut Vec<Fault>) {
    let mut by_resource = vec![Vec::<Visit>::new(); resources.len()];
    for (task, entry, run) in sheet.runs() {
        let way = sheet.way(task, entry);
        for requirement in way.requirements() {
            let Some(track) = way.track(requirement.resource) else {
                continue;
            };
            let [from, to] = sheet.with_margins(run, requirement);
            let visits = &mut by_resource[requirement.resource.index()];
            match visits.last_mut().filter(|it| it.task == task) {
                Some(visit) => (visit.from, visit.to) = (visit.from.min(from), visit.to.max(to)),
                None => visits.push(Visit {
                    from,
                    to,
                    task,
                    has_started: entry.has_started,
                    track,
                }),
            }
        }
    }
    for (resource, mut visits) in resources.iter().zip(by_resource) {
        visits.sort_by_key(|visit| (visit.from, visit.to, visit.task));
        let pairs = visits.windows(2);
        faults.extend(pairs.filter_map(|pair| broken(sheet, resource, pair[0], pair[1])));
    }
}

fn broken(sheet: &Sheet, resource: &Resource, first: Visit, second: Visit) -> Option<Fault> {
    let waiting = [second, first].into_iter().find(|it| !it.has_started)?;
    let here = position(first.track, sheet.instant(first.to));
    let there = position(second.track, sheet.instant(second.from));
    let needed = travel_time(resource.motion?, here, there);
    let gap = sheet.instant(second.from - first.to);
    let is_short = gap.to_f64() < needed * (1.0 - RELATIVE_TOLERANCE) - TOLERANCE;
    if !is_short && !gap.is_negative() {
        return None;
    }
    let (name, other) = (&resource.name, sheet.scenario.task_name(first.task));
    let (from, until) = (sheet.shown(second.from), sheet.shown(first.to));
    let mut message = format!("needs {name} from {from}, but {other} holds it until {until}");
    if needed > 0.0 {
        let shown = libm::ceil((needed - TOLERANCE) * 1e3).max(1.0) / 1e3;
        message += &format!(", and the move from there takes {shown}");
    }
    let mut fault = sheet.fault(second.task, message);
    fault.task = Some(waiting.task);
    // A task between the two may follow a moving position, at any speed.
    Some(match gap.is_negative() {
        true => fault,
        false => fault.for_lack_of_others(),
    })
}

fn position(track: &Track, time: Decimal) -> Point {
    let Track {
        resource: _,
        waypoints,
    } = track;
    let point = |waypoint: Waypoint| waypoint.coordinates.map(Decimal::to_f64);
    let passed = waypoints.partition_point(|it| it.time <= Some(time));
    let (last, next) = (
        waypoints[passed.saturating_sub(1)],
        waypoints[passed.min(waypoints.len() - 1)],
    );
    let (here, there) = (point(last), point(next));
    match last.time.zip(next.time) {
        Some((from, to)) if from < to => {
            let share = time.minus(from).to_f64() / to.minus(from).to_f64();
            [0, 1, 2].map(|axis| here[axis] + (there[axis] - here[axis]) * share)
        }
        _ => here,
    }
}

fn travel_time(motion: Motion, here: Point, there: Point) -> f64 {
    let Motion {
        speed,
        acceleration,
        settle,
        metric,
    } = motion;
    let way = match metric {
        Metric::Distance => distance(here, there),
        Metric::Angle => angle(here, there),
    };
    if way < SAME_PLACE {
        return 0.0;
    }
    let (speed, acceleration) = (speed.per_second(), acceleration.map(Decimal::to_f64));
    let moving = match acceleration {
        // It has to brake before it is at full speed.
        Some(acceleration) if way / speed <= speed / acceleration => {
            2.0 * libm::sqrt(way / acceleration)
        }
        Some(acceleration) => way / speed + speed / acceleration,
        None => way / speed,
    };
    moving + settle.to_f64()
}

fn distance(a: Point, b: Point) -> f64 {
    libm::hypot(libm::hypot(a[0] - b[0], a[1] - b[1]), a[2] - b[2])
}

/// In degrees, by Kahan's formula, which is accurate near 0 and near 180.
fn angle(a: Point, b: Point) -> f64 {
    let [u, v] = [a, b].map(|point| point.map(|it| it / distance(point, [0.0; 3])));
    (2.0 * libm::atan2(distance(u, v), distance(u, v.map(|it| -it)))).to_degrees()
}
