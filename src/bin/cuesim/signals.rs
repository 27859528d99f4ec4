//! Turns the signals that would end the command into a request to stop its search.
//!
//! Until [`listen`] is called there is no plan to keep, and a signal ends the command as usual.
//! From then on the command goes on to write its files, however many signals come: only a second
//! Ctrl-C quits. A signal that was ignored when the command started stays ignored.

use std::ffi::c_int;
use std::sync::OnceLock;
use std::time::{Duration, Instant};
use std::{fs, process, thread};

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU};
use signal_hook::iterator::Signals;
use signal_hook::low_level::signal_name;

use crate::failure::warn;

/// What a terminal sends, and what batch systems send as a job nears its limit.
const STOP_SIGNALS: [c_int; 6] = [SIGINT, SIGTERM, SIGHUP, SIGXCPU, SIGUSR1, SIGUSR2];

/// SIGINTs this close together count as one: `timeout` signals its child and then the whole group.
const DEBOUNCE: Duration = Duration::from_millis(250);

/// What a shell reports for a program that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

static FIRST_SIGNAL: OnceLock<c_int> = OnceLock::new();

/// Catches the signals for the rest of the command's life.
pub fn listen() {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let listening = Signals::new(signals_to_catch(&status)).and_then(|signals| {
        let listener = thread::Builder::new().name("signals".into());
        listener.spawn(|| receive(signals))
    });
    if let Err(error) = listening {
        warn(&format!("a signal will not keep the best plan: {error}"));
    }
}

/// The name of the signal that asked the command to stop, if one has.
pub fn stop_request() -> Option<&'static str> {
    FIRST_SIGNAL.get().copied().and_then(signal_name)
}

fn receive(mut signals: Signals) {
    let mut ctrl_c = CtrlC::default();
    for signal in &mut signals {
        FIRST_SIGNAL.get_or_init(|| signal);
        if signal == SIGINT && ctrl_c.is_second_press(Instant::now()) {
            process::exit(INTERRUPTED);
        }
    }
}

/// Those of `STOP_SIGNALS` that Linux's `status` of the process does not list as ignored. Asking
/// `sigaction` instead would take unsafe code.
fn signals_to_catch(status: &str) -> Vec<c_int> {
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    match mask.and_then(|mask| u128::from_str_radix(mask.trim(), 16).ok()) {
        Some(ignored) => (STOP_SIGNALS.into_iter())
            .filter(|signal| ignored & (1 << (signal - 1)) == 0)
            .collect(),
        // With no way to tell, leave the others alone, so that `nohup` still works.
        None => vec![SIGINT, SIGTERM],
    }
}

#[derive(Default)]
struct CtrlC {
    first_press: Option<Instant>,
}

impl CtrlC {
    /// Notes a SIGINT that came at `now`.
    fn is_second_press(&mut self, now: Instant) -> bool {
        now - *self.first_press.get_or_insert(now) > DEBOUNCE
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sigints_in_quick_succession_are_one_press() {
        let (mut ctrl_c, start) = (CtrlC::default(), Instant::now());
        let quits = [0, 1, 200, 300].map(|ms| start + Duration::from_millis(ms));
        let quits = quits.map(|now| ctrl_c.is_second_press(now));
        assert_eq!(quits, [false, false, false, true]);
    }

    #[test]
    fn sighup_is_left_alone_where_the_system_does_not_say_what_is_ignored() {
        assert_eq!(signals_to_catch(""), [SIGINT, SIGTERM]);
    }
}
