//! Writes the last records of streamed traces when a program ends without freeing its engines.

use std::process;

use super::{guard::guard, lock};

/// A destructor, which runs after the host's own exit handlers, and so after their records.
#[used]
#[cfg_attr(not(target_vendor = "apple"), unsafe(link_section = ".fini_array"))]
#[cfg_attr(
    target_vendor = "apple",
    unsafe(link_section = "__DATA,__mod_term_func")
)]
static AT_EXIT: extern "C" fn() = close_streams;

extern "C" fn close_streams() {
    lock::for_each_available(|c_engine| {
        // A forked child leaves its parent's file alone.
        if c_engine.owner.get() == process::id()
            && let Ok(mut state) = c_engine.state.try_borrow_mut()
        {
            guard("exit", || {
                state.trace.close();
                Ok(())
            });
        }
    });
}
