//! Small random scenarios that use every kind of rule.

use crate::random::Streams;

const RESOURCES: usize = 3;

pub(super) struct Dice {
    streams: Streams,
    /// Whether the host's times are whole, and so often tie, or have all the digits of a double.
    whole: bool,
}

impl Dice {
    pub fn new(seed: i64) -> Self {
        Self {
            streams: Streams::new(seed),
            whole: seed % 2 == 0,
        }
    }

    pub fn below(&mut self, bound: usize) -> usize {
        (self.streams.default_stream().unit() * bound as f64) as usize
    }

    fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == 0
    }

    /// A length of time for the host to use.
    pub fn span(&mut self, most: usize) -> f64 {
        let span = self.streams.default_stream().unit() * most as f64;
        if self.whole { span.round() } else { span }
    }

    pub fn scenario(&mut self) -> String {
        let epoch = ["0", "0.1", "1500000000"][self.below(3)];
        let mut text = format!("epoch {epoch}\nstore s capacity 6 initial 3\n");
        for resource in 0..RESOURCES {
            text += &format!("resource r{resource} capacity {}\n", resource + 1);
            if self.one_in(3) {
                let start = self.below(30);
                text += &format!("outage r{resource} {start} {}\n", start + 3);
            }
            if self.one_in(4) {
                let gap = 5 + self.below(20);
                text += &format!("window r{resource} 0 {gap}\n");
                text += &format!("window r{resource} {} inf\n", gap + 2);
            }
        }
        for task in 0..4 + self.below(10) {
            text += &self.task(task);
        }
        text
    }

    pub fn task(&mut self, number: usize) -> String {
        let (task, length) = (format!("t{number}"), self.below(8));
        let fraction = match self.below(24) {
            0..4 => ".1",
            4 => ".000000125",
            5 => ".3333333333333335",
            _ => "",
        };
        let elastic = if length > 2 && self.one_in(4) {
            " min 2"
        } else {
            ""
        };
        let mut lines = vec![format!("task {task} duration {length}{fraction}{elastic}")];
        lines.push(format!("task_mandatory {task} {}", self.one_in(6)));
        let resource = self.below(RESOURCES);
        for next in 0..[1, 1, 1, 2, 0][self.below(5)] {
            let hold = self.hold((resource + next) % RESOURCES);
            lines.push(format!("require {task} {hold}"));
        }
        if self.one_in(2) {
            let start = self.below(20);
            let end = start + length + 1 + self.below(20);
            lines.push(format!("task_window {task} {start} {end}"));
        }
        for option in 0..self.below(4) / 3 * 2 {
            lines.push(format!("option {task} o{option}"));
            let resource = self.below(RESOURCES);
            let hold = self.hold(resource);
            lines.push(format!("option_require {task} o{option} {hold}"));
            if self.one_in(3) {
                let start = self.below(20);
                let end = start + 12;
                lines.push(format!("option_window {task} o{option} {start} {end}"));
            }
        }
        for edge in ["start", "end"] {
            if self.one_in(2) {
                let amount = self.below(7) as i64 - 3;
                lines.push(format!("change {task} s {amount} at {edge}"));
            }
        }
        if number > 0 && self.one_in(2) {
            let (before, lag) = (self.below(number), self.below(3) / 2);
            let most = if self.one_in(3) { " max_lag 5" } else { "" };
            lines.push(format!("precedence t{before} {task} lag {lag}{most}"));
        }
        lines.join("\n") + "\n"
    }

    fn hold(&mut self, resource: usize) -> String {
        let demand = 1 + self.below(resource + 1);
        let [setup, teardown] = [(); 2].map(|()| self.below(4) / 3 * 2);
        format!("r{resource} {demand} setup {setup} teardown {teardown}")
    }
}
