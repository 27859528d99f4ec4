//! Lets one thread at a time at an engine.
//!
//! Each engine has a gate in a table that is never freed, so even a stale handle reads only valid
//! memory. A call from a handler finds the gate already its thread's, and takes no lock.

use std::{
    ptr,
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicPtr, AtomicUsize, Ordering::*},
    },
};

use super::{
    c_engine::Hosted,
    callback::cuesim_engine,
    handle::{Kind, Mint, Token},
    platform,
    status::*,
};
use crate::sim::State;

const MOST_ENGINES: usize = 1 << 18;
/// Holders that are no thread.
const NOBODY: usize = 0;
const CLOSED: usize = 1;

/// It is all zeros, so only the gates that have been used take memory.
static GATES: [Gate; MOST_ENGINES] = [const {
    Gate {
        token: AtomicUsize::new(0),
        holder: AtomicUsize::new(NOBODY),
        engine: AtomicPtr::new(ptr::null_mut()),
    }
}; MOST_ENGINES];
static GATES_USED: AtomicUsize = AtomicUsize::new(0);
static MINT: Mutex<Mint> = Mutex::new(Mint::new(Kind::Engine, MOST_ENGINES));

/// A cache line each, so that engines on different threads do not slow one another.
#[repr(align(64))]
struct Gate {
    /// 0 while there is no engine.
    token: AtomicUsize,
    /// The thread that is inside.
    holder: AtomicUsize,
    engine: AtomicPtr<Hosted>,
}

/// Makes a C engine around `state`, and gives its handle.
pub(crate) fn install(state: State) -> Fallible<*mut cuesim_engine> {
    let token = MINT
        .lock()
        .unwrap_or_else(PoisonError::into_inner)
        .issue()?;
    let gate = &GATES[token.index()];
    GATES_USED.fetch_max(token.index() + 1, Relaxed);
    gate.engine
        .store(Box::into_raw(Box::new(Hosted::new(token, state))), Relaxed);
    gate.token.store(token.0, Release);
    Ok(token.into_handle())
}

/// Whether this thread is in a call on any engine.
pub(crate) fn is_any_held() -> bool {
    let used = &GATES[..GATES_USED.load(Relaxed)];
    used.iter()
        .any(|gate| gate.holder.load(Relaxed) == platform::thread())
}

/// Shows `visit` every engine that no other thread is in.
pub(crate) fn for_each_within_reach(visit: impl Fn(&Hosted)) {
    let thread = platform::thread();
    for gate in &GATES[..GATES_USED.load(Relaxed)] {
        let outermost = match (gate.holder).compare_exchange(NOBODY, thread, Acquire, Relaxed) {
            Ok(_) => true,
            Err(holder) if holder == thread => false,
            Err(_) => continue,
        };
        let pass = Pass { gate, outermost };
        if gate.token.load(Acquire) != 0 {
            visit(pass.engine());
        }
    }
}

/// A thread's leave to use an engine.
pub(crate) struct Pass {
    gate: &'static Gate,
    /// Whether this is the thread's outermost call on the engine, which gives up the gate.
    outermost: bool,
}

impl Gate {
    #[inline(never)]
    fn lock(&self, token: Token) -> Fallible {
        let is_named = || token.0 != 0 && self.token.load(Acquire) == token.0;
        if !is_named() {
            return Err(token.refusal(Kind::Engine));
        }
        let thread = platform::thread();
        if self
            .holder
            .compare_exchange(NOBODY, thread, Acquire, Relaxed)
            .is_err()
        {
            return Err(Failure::new(
                CUESIM_ERROR_BUSY,
                "another thread is using the engine",
            ));
        }
        let admitted = match is_named() {
            // SAFETY: as in `Pass::engine`.
            true => unsafe { &*self.engine.load(Relaxed) }.admit(thread),
            false => Err(token.refusal(Kind::Engine)),
        };
        admitted.inspect_err(|_| self.holder.store(NOBODY, Release))
    }
}

impl Pass {
    /// A pass for a thread that is in a call on this engine already.
    #[inline(always)]
    pub fn held(token: Token) -> Option<Self> {
        let gate = &GATES[token.index() % MOST_ENGINES];
        let is_ours =
            gate.holder.load(Relaxed) == platform::thread() && gate.token.load(Relaxed) == token.0;
        is_ours.then(|| Self {
            gate,
            outermost: false,
        })
    }

    #[inline(always)]
    pub fn take(token: Token) -> Fallible<Self> {
        if let Some(pass) = Self::held(token) {
            return Ok(pass);
        }
        let gate = &GATES[token.index() % MOST_ENGINES];
        gate.lock(token)?;
        Ok(Self {
            gate,
            outermost: true,
        })
    }

    #[inline(always)]
    pub fn engine(&self) -> &Hosted {
        // SAFETY: the token matched while this thread held the gate, and only `remove` frees the
        // engine, which takes the outermost pass and so outlasts all others.
        unsafe { &*self.gate.engine.load(Relaxed) }
    }

    /// Fails in a call that a handler, a process or a `release` of this engine makes.
    #[inline]
    pub fn require_outermost(&self) -> Fallible {
        let cause = "the engine is running: it cannot do this from one of its own callbacks";
        self.outermost
            .then_some(())
            .ok_or_else(|| Failure::new(CUESIM_ERROR_BUSY, cause))
    }

    /// Ends the engine's processes, then frees it with the gate closed and its token already void.
    pub fn remove(self) -> Fallible {
        self.require_outermost()?;
        self.engine().end_processes();
        let token = Token(self.gate.token.swap(0, Relaxed));
        self.gate.holder.store(CLOSED, Relaxed);
        // SAFETY: the pointer is from `install`, and no other pass exists or can be taken.
        drop(unsafe { Box::from_raw(self.gate.engine.swap(ptr::null_mut(), Relaxed)) });
        drop(self);
        MINT.lock()
            .unwrap_or_else(PoisonError::into_inner)
            .retire(token);
        Ok(())
    }
}

impl Drop for Pass {
    #[inline(always)]
    fn drop(&mut self) {
        if self.outermost {
            self.gate.holder.store(NOBODY, Release);
        }
    }
}
