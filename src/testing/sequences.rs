//! The oracle's states and motion: the rules that depend on which hold follows which.

use super::oracle::{Broken, Runs, placed};
use super::toy::{ANY, Motion, Resource, SECOND, Time, Toy, Track};

/// Seconds by which a gap may fall short of a travel time.
const TOLERANCE: f64 = 1e-6;

impl Toy {
    pub(super) fn broken_states(&self, index: usize, runs: &Runs) -> Vec<Broken> {
        let (resource, mut holds, mut broken) = (&self.resources[index], Vec::new(), Vec::new());
        for (task, run) in placed(runs) {
            for (need, span) in self.all_holds(task, run) {
                let state = need.state.filter(|_| need.resource == index);
                holds.extend(state.map(|state| (span.start, span.end, task, state)));
            }
        }
        holds.sort_by_key(|&(start, end, task, _)| (start, end, task));
        for (place, &(start, _, task, new)) in holds.iter().enumerate() {
            let earlier = &holds[..place];
            let old = earlier.last().map(|it| it.3).or(resource.initial);
            if let Some(old) = old.filter(|&it| it != new) {
                let free = earlier.iter().map(|it| it.1).fold(0, Time::max);
                if start < free + transition(resource, old, new) {
                    broken.push(Broken::State(task));
                }
            }
        }
        broken
    }

    pub(super) fn broken_moves(&self, index: usize, runs: &Runs) -> Vec<Broken> {
        let (mut visits, mut broken) = (Vec::new(), Vec::new());
        for (task, run) in placed(runs) {
            let mut tracks = self.terms(task, run.option).flat_map(|it| &it.tracks);
            let holds = self
                .all_holds(task, run)
                .filter(|it| it.0.resource == index);
            let whole =
                (holds.map(|it| it.1)).reduce(|a, b| a.start.min(b.start)..a.end.max(b.end));
            let visit = whole.zip(tracks.find(|it| it.resource == index));
            visits.extend(visit.map(|(span, track)| (span, task, track)));
        }
        visits.sort_by_key(|(span, task, _)| (span.start, span.end, *task));
        for ((first, _, old), (second, task, new)) in visits.iter().zip(visits.iter().skip(1)) {
            let (here, there) = (position(old, first.end), position(new, second.start));
            let needed = travel(self.resources[index].motion.unwrap(), here, there);
            let gap = (second.start - first.end) as f64 / SECOND as f64;
            if gap < (needed - TOLERANCE).max(0.0) {
                broken.push(Broken::Motion(*task));
            }
        }
        broken
    }
}

fn transition(resource: &Resource, old: char, new: char) -> Time {
    let matching = (resource.transitions.iter())
        .filter(|it| [old, ANY].contains(&it.0) && [new, ANY].contains(&it.1));
    let most_exact = matching.min_by_key(|it| (it.0 == ANY, it.1 == ANY));
    most_exact.map_or(0, |it| it.2)
}

/// The first point, and so much of each leg as has been covered by then.
fn position(track: &Track, time: Time) -> [f64; 3] {
    let mut point = track.points[0].1.map(|it| it as f64);
    for (&(from, here), &(to, there)) in track.points.iter().zip(&track.points[1..]) {
        let share = ((time - from) as f64 / (to - from) as f64).clamp(0.0, 1.0);
        point = [0, 1, 2].map(|axis| point[axis] + share * (there[axis] - here[axis]) as f64);
    }
    point
}

fn travel(motion: Motion, a: [f64; 3], b: [f64; 3]) -> f64 {
    let length = |vector: [f64; 3]| vector.iter().map(|it| it * it).sum::<f64>().sqrt();
    let cross = [(1, 2), (2, 0), (0, 1)].map(|(i, j)| a[i] * b[j] - a[j] * b[i]);
    let way = match motion.by_angle {
        true => (length(cross).atan2((0..3).map(|it| a[it] * b[it]).sum())).to_degrees(),
        false => length([0, 1, 2].map(|it| a[it] - b[it])),
    };
    if way < 1e-9 {
        return 0.0;
    }
    let acceleration = motion.acceleration.map_or(f64::INFINITY, |it| it as f64);
    let peak = (way * acceleration).sqrt().min(motion.speed as f64);
    way / peak + peak / acceleration + motion.settle as f64 / SECOND as f64
}
