//! The engine lock, which lets one thread at a time use an engine.
//!
//! It is a re-entrant try-lock: another thread gets `CUESIM_ERROR_BUSY` and never blocks, and a
//! call from a handler finds that its thread holds the lock already. The locks are in a table that
//! is never freed, so even a stale handle reads only valid memory.

use std::{
    ptr,
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicPtr, AtomicUsize, Ordering::*},
    },
};

use super::{
    c_engine::CEngine,
    callback::cuesim_engine,
    handle::{Kind, Token, TokenAllocator},
    platform,
    status::*,
};
use crate::sim::State;

const MOST_ENGINES: usize = 1 << 18;
/// Values of `holder` that name no thread: the lock is free, or its engine is being freed.
const NOBODY: usize = 0;
const CLOSED: usize = 1;

/// It is all zeros, so only the locks that have been used take memory.
static LOCKS: [EngineLock; MOST_ENGINES] = [const {
    EngineLock {
        token: AtomicUsize::new(0),
        holder: AtomicUsize::new(NOBODY),
        engine: AtomicPtr::new(ptr::null_mut()),
    }
}; MOST_ENGINES];
static LOCKS_USED: AtomicUsize = AtomicUsize::new(0);
static TOKENS: Mutex<TokenAllocator> = Mutex::new(TokenAllocator::new(Kind::Engine, MOST_ENGINES));

/// A cache line each, so that engines on different threads do not slow one another.
#[repr(align(64))]
struct EngineLock {
    /// 0 while there is no engine.
    token: AtomicUsize,
    /// The thread that holds the lock.
    holder: AtomicUsize,
    engine: AtomicPtr<CEngine>,
}

/// Makes a C engine around `state`, and gives its handle.
pub(crate) fn install(state: State) -> Fallible<*mut cuesim_engine> {
    let token = TOKENS
        .lock()
        .unwrap_or_else(PoisonError::into_inner)
        .issue()?;
    let lock = &LOCKS[token.index()];
    LOCKS_USED.fetch_max(token.index() + 1, Relaxed);
    lock.engine
        .store(Box::into_raw(Box::new(CEngine::new(token, state))), Relaxed);
    lock.token.store(token.0, Release);
    Ok(token.into_handle())
}

/// Whether this thread is in a call on any engine.
pub(crate) fn is_any_held() -> bool {
    let used = &LOCKS[..LOCKS_USED.load(Relaxed)];
    used.iter()
        .any(|lock| lock.holder.load(Relaxed) == platform::thread())
}

/// Calls `visit` on every engine whose lock no other thread holds.
pub(crate) fn for_each_available(visit: impl Fn(&CEngine)) {
    let thread = platform::thread();
    for lock in &LOCKS[..LOCKS_USED.load(Relaxed)] {
        let outermost = match (lock.holder).compare_exchange(NOBODY, thread, Acquire, Relaxed) {
            Ok(_) => true,
            Err(holder) if holder == thread => false,
            Err(_) => continue,
        };
        let locked = LockGuard { lock, outermost };
        if lock.token.load(Acquire) != 0 {
            visit(locked.engine());
        }
    }
}

/// Proof that this thread holds an engine's lock.
pub(crate) struct LockGuard {
    lock: &'static EngineLock,
    /// Whether this is the thread's outermost call on the engine, which releases the lock.
    outermost: bool,
}

impl EngineLock {
    #[inline(always)]
    fn is_named(&self, token: Token) -> bool {
        token.0 != 0 && self.token.load(Acquire) == token.0
    }

    #[inline(always)]
    fn try_hold(&self, thread: usize) -> bool {
        (self
            .holder
            .compare_exchange(NOBODY, thread, Acquire, Relaxed))
        .is_ok()
    }

    #[cold]
    #[inline(never)]
    fn acquire(&self, token: Token) -> Fallible {
        if !self.is_named(token) {
            return Err(token.refusal(Kind::Engine));
        }
        let thread = platform::thread();
        if !self.try_hold(thread) {
            return Err(Failure::new(
                CUESIM_ERROR_BUSY,
                "another thread is using the engine",
            ));
        }
        let admitted = match self.is_named(token) {
            // SAFETY: as in `LockGuard::engine`.
            true => unsafe { &*self.engine.load(Relaxed) }.admit(thread),
            false => Err(token.refusal(Kind::Engine)),
        };
        admitted.inspect_err(|_| self.holder.store(NOBODY, Release))
    }
}

impl LockGuard {
    /// A guard for a thread that holds this engine's lock already.
    #[inline(always)]
    pub fn held(token: Token) -> Option<Self> {
        let lock = &LOCKS[token.index() % MOST_ENGINES];
        if lock.holder.load(Relaxed) != platform::thread() || lock.token.load(Relaxed) != token.0 {
            return None;
        }
        Some(Self {
            lock,
            outermost: false,
        })
    }

    /// As `take`, for a thread that holds the lock already or was the last to use the engine.
    #[inline(always)]
    pub fn try_take_fast(token: Token) -> Option<Self> {
        if let Some(locked) = Self::held(token) {
            return Some(locked);
        }
        let (lock, thread) = (&LOCKS[token.index() % MOST_ENGINES], platform::thread());
        if !lock.is_named(token) || !lock.try_hold(thread) {
            return None;
        }
        let locked = Self {
            lock,
            outermost: true,
        };
        (lock.is_named(token) && locked.engine().was_last_used_by(thread)).then_some(locked)
    }

    #[inline(always)]
    pub fn take(token: Token) -> Fallible<Self> {
        if let Some(locked) = Self::try_take_fast(token) {
            return Ok(locked);
        }
        let lock = &LOCKS[token.index() % MOST_ENGINES];
        lock.acquire(token)?;
        Ok(Self {
            lock,
            outermost: true,
        })
    }

    #[inline(always)]
    pub fn engine(&self) -> &CEngine {
        // SAFETY: the token matched while this thread held the lock, and only `remove` frees the
        // engine, which consumes the outermost guard and so outlasts all others.
        unsafe { &*self.lock.engine.load(Relaxed) }
    }

    /// Fails in a call that a handler, a process or a `release` of this engine makes.
    #[inline]
    pub fn require_outermost(&self) -> Fallible {
        let cause = "the engine is running: it cannot do this from one of its own callbacks";
        self.outermost
            .then_some(())
            .ok_or_else(|| Failure::new(CUESIM_ERROR_BUSY, cause))
    }

    /// Ends the engine's processes and frees it. The handle is invalid by then, so a payload's
    /// `release` cannot call back in.
    pub fn remove(self) -> Fallible {
        self.require_outermost()?;
        self.engine().end_processes();
        let token = Token(self.lock.token.swap(0, Relaxed));
        self.lock.holder.store(CLOSED, Relaxed);
        // SAFETY: the pointer is from `install`, and no other guard exists or can be taken.
        drop(unsafe { Box::from_raw(self.lock.engine.swap(ptr::null_mut(), Relaxed)) });
        drop(self);
        TOKENS
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .retire(token);
        Ok(())
    }
}

impl Drop for LockGuard {
    #[inline(always)]
    fn drop(&mut self) {
        if self.outermost {
            self.lock.holder.store(NOBODY, Release);
        }
    }
}
