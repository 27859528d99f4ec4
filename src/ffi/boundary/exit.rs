//! Writes the last records of streamed traces when a program ends without freeing its engines.

use super::{guard::guard, lock};

/// A destructor, which runs after the host's own exit handlers, and so after their records.
///
/// In a static link it shares one list with the host's destructors. The lowest priority runs last,
/// and a host's begin at 101.
#[used]
#[cfg_attr(
    not(target_vendor = "apple"),
    unsafe(link_section = ".fini_array.00100")
)]
#[cfg_attr(
    target_vendor = "apple",
    unsafe(link_section = "__DATA,__mod_term_func")
)]
static AT_EXIT: extern "C" fn() = close_streams;

extern "C" fn close_streams() {
    lock::for_each_available(|c_engine| {
        if let Ok(mut state) = c_engine.state.try_borrow_mut() {
            guard("exit", || {
                state.trace.flush_at_exit();
                Ok(())
            });
        }
    });
}
