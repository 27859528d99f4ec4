//! Handles are tokens of kind, index and generation. They look like pointers, and are never
//! dereferenced, so a null, freed or wrong one is an error like any other.

use std::{
    ptr,
    sync::{Arc, PoisonError, RwLock},
};

use super::status::*;

const KIND_BITS: u32 = 4;
const INDEX_BITS: u32 = 24;
const KIND_NAMES: [&str; 5] = ["a scenario", "a planner", "a plan", "an engine", "a study"];

/// Odd, so that no aligned pointer passes for a handle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Scenario = 1,
    Planner = 3,
    Plan = 5,
    Engine = 7,
    Study = 9,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Token(pub usize);

impl Token {
    #[inline(always)]
    pub fn index(self) -> usize {
        self.0 >> KIND_BITS & ((1 << INDEX_BITS) - 1)
    }

    pub fn into_handle<H>(self) -> *mut H {
        ptr::without_provenance_mut(self.0)
    }

    /// Why this token names no live object of the `wanted` kind.
    #[cold]
    pub fn refusal(self, wanted: Kind) -> Failure {
        let (found, wanted) = (self.0 % (1 << KIND_BITS), KIND_NAMES[wanted as usize / 2]);
        let cause = match KIND_NAMES.get(found / 2).filter(|_| found % 2 == 1) {
            _ if self.0 == 0 => "is null".to_owned(),
            Some(&kind) if kind == wanted => "has been freed".to_owned(),
            Some(kind) => format!("is that of {kind}"),
            None => "is not one that cuesim gave out".to_owned(),
        };
        Failure::new(
            CUESIM_ERROR_HANDLE,
            format_args!("the handle of {wanted} {cause}"),
        )
    }
}

/// Gives out the tokens of one kind, each once. Indices are reused under a new generation.
#[derive(Debug)]
pub(crate) struct TokenAllocator {
    kind: Kind,
    most: usize,
    issued: usize,
    spare: Vec<Token>,
}

impl TokenAllocator {
    pub const fn new(kind: Kind, most: usize) -> Self {
        Self {
            kind,
            most,
            issued: 0,
            spare: Vec::new(),
        }
    }

    pub fn issue(&mut self) -> Fallible<Token> {
        if let Some(token) = self.spare.pop() {
            return Ok(token);
        }
        if self.issued == self.most {
            let cause = format!("{} handles of this kind are alive: free some", self.most);
            return Err(Failure::new(CUESIM_ERROR_EXHAUSTED, cause));
        }
        self.issued += 1;
        Ok(Token((self.issued - 1) << KIND_BITS | self.kind as usize))
    }

    pub fn retire(&mut self, token: Token) {
        self.spare.extend(
            token
                .0
                .checked_add(1 << (KIND_BITS + INDEX_BITS))
                .map(Token),
        );
    }
}

/// The live objects `T` behind handles `*H`, for every kind that threads may share.
pub(crate) struct Registry<H, T> {
    table: RwLock<Table<T>>,
    handle: std::marker::PhantomData<fn() -> H>,
}

struct Table<T> {
    tokens: TokenAllocator,
    objects: Vec<Option<(Token, Arc<RwLock<T>>)>>,
}

impl<T> Table<T> {
    fn get(&self, token: Token) -> Fallible<Arc<RwLock<T>>> {
        match self.objects.get(token.index()) {
            Some(Some((live, object))) if *live == token => Ok(Arc::clone(object)),
            _ => Err(token.refusal(self.tokens.kind)),
        }
    }
}

impl<H, T> Registry<H, T> {
    pub const fn new(kind: Kind) -> Self {
        let table = Table {
            tokens: TokenAllocator::new(kind, 1 << INDEX_BITS),
            objects: Vec::new(),
        };
        Self {
            table: RwLock::new(table),
            handle: std::marker::PhantomData,
        }
    }

    pub fn add(&self, object: T) -> Fallible<*mut H> {
        let mut table = self.table.write().unwrap_or_else(PoisonError::into_inner);
        let token = table.tokens.issue()?;
        if token.index() == table.objects.len() {
            table.objects.push(None);
        }
        table.objects[token.index()] = Some((token, Arc::new(RwLock::new(object))));
        Ok(token.into_handle())
    }

    /// `look` must not call the host, which might change the object from the callback.
    pub fn read<R>(&self, handle: *const H, look: impl FnOnce(&T) -> Fallible<R>) -> Fallible<R> {
        look(&*self.get(handle)?.read().map_err(|_| poisoned())?)
    }

    pub fn write<R>(
        &self,
        handle: *mut H,
        edit: impl FnOnce(&mut T) -> Fallible<R>,
    ) -> Fallible<R> {
        edit(&mut *self.get(handle)?.write().map_err(|_| poisoned())?)
    }

    pub fn cloned(&self, handle: *const H) -> Fallible<T>
    where
        T: Clone,
    {
        self.read(handle, |object| Ok(object.clone()))
    }

    /// For a handle that may be NULL.
    pub fn cloned_or_none(&self, handle: *const H) -> Fallible<Option<T>>
    where
        T: Clone,
    {
        (!handle.is_null()).then(|| self.cloned(handle)).transpose()
    }

    /// Does nothing with NULL. A call that another thread is in keeps the object until it returns.
    pub fn free(&self, handle: *mut H) -> Fallible {
        if handle.is_null() {
            return Ok(());
        }
        let token = Token(handle.addr());
        let mut table = self.table.write().unwrap_or_else(PoisonError::into_inner);
        let object = table.get(token)?;
        table.objects[token.index()] = None;
        table.tokens.retire(token);
        drop((table, object));
        Ok(())
    }

    fn get(&self, handle: *const H) -> Fallible<Arc<RwLock<T>>> {
        self.table
            .read()
            .unwrap_or_else(PoisonError::into_inner)
            .get(Token(handle.addr()))
    }
}

pub(crate) fn poisoned() -> Failure {
    Failure::new(
        CUESIM_ERROR_INTERNAL,
        "after an internal error this object can only be freed",
    )
}
