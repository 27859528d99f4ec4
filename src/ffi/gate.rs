//! Lets one thread at a time at an engine.
//!
//! Each engine has a gate in a table that is never freed, so even a stale handle reads only valid
//! memory. A call from a handler finds the gate already its thread's, and takes no lock.

use std::{
    ptr,
    sync::{
        Mutex, OnceLock, PoisonError,
        atomic::{AtomicPtr, AtomicUsize, Ordering::*},
    },
};

use super::{
    guard::Inside,
    handle::{Kind, Mint, Token},
    hosted::Hosted,
    platform,
    status::*,
};

const PAGE: usize = 1024;
const NOBODY: usize = 0;

static PAGES: [OnceLock<Box<[Gate; PAGE]>>; PAGE] = [const { OnceLock::new() }; PAGE];
static MINT: Mutex<Mint> = Mutex::new(Mint::new(Kind::Engine, PAGE * PAGE));

/// A cache line each, so that engines on different threads do not slow one another.
#[derive(Default)]
#[repr(align(64))]
struct Gate {
    /// 0 while there is no engine.
    token: AtomicUsize,
    /// The thread that is inside.
    holder: AtomicUsize,
    engine: AtomicPtr<Hosted>,
}

/// Gives a token to the engine that `make` builds around it.
pub(super) fn install(make: impl FnOnce(Token) -> Hosted) -> Fallible<Token> {
    let token = MINT
        .lock()
        .unwrap_or_else(PoisonError::into_inner)
        .issue()?;
    let page = PAGES[token.index() / PAGE]
        .get_or_init(|| Box::new(std::array::from_fn(|_| Gate::default())));
    let gate = &page[token.index() % PAGE];
    gate.engine
        .store(Box::into_raw(Box::new(make(token))), Relaxed);
    gate.token.store(token.0, Release);
    Ok(token)
}

/// A thread's leave to use an engine.
pub(super) struct Pass {
    gate: &'static Gate,
    /// Only the thread's outermost call on the engine has this, and gives up the gate.
    outermost: Option<Inside>,
}

impl Pass {
    #[inline(always)]
    pub fn take(token: Token) -> Fallible<Self> {
        let gate = PAGES[token.index() / PAGE % PAGE]
            .get()
            .map(|page| &page[token.index() % PAGE]);
        let Some(gate) = gate.filter(|gate| token.0 != 0 && gate.token.load(Acquire) == token.0)
        else {
            return Err(token.refusal(Kind::Engine));
        };
        let thread = platform::thread();
        if gate.holder.load(Relaxed) == thread {
            return Ok(Self {
                gate,
                outermost: None,
            });
        }
        Self::lock(gate, token, thread)
    }

    #[inline(never)]
    fn lock(gate: &'static Gate, token: Token, thread: usize) -> Fallible<Self> {
        if gate
            .holder
            .compare_exchange(NOBODY, thread, Acquire, Relaxed)
            .is_err()
        {
            return Err(Failure::new(
                CUESIM_ERROR_BUSY,
                "another thread is using the engine",
            ));
        }
        if gate.token.load(Acquire) != token.0 {
            gate.holder.store(NOBODY, Release);
            return Err(token.refusal(Kind::Engine));
        }
        let outermost = Some(Inside::enter());
        let pass = Self { gate, outermost };
        pass.engine().continuations.admit(thread)?;
        Ok(pass)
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
            .as_ref()
            .map(drop)
            .ok_or_else(|| Failure::new(CUESIM_ERROR_BUSY, cause))
    }

    /// Ends the engine's processes, then frees it with the gate held and its token already void.
    pub fn remove(self) -> Fallible {
        self.require_outermost()?;
        self.engine().end_processes();
        let token = Token(self.gate.token.swap(0, Relaxed));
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
        if self.outermost.is_some() {
            self.gate.holder.store(NOBODY, Release);
        }
    }
}
