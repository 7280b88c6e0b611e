//! What the three programs share: reading arguments, writing output, and the files that are built into them.

mod man_pages;
pub mod manual;
pub mod program;
pub mod sample;

/// The programs' allocator. Opening a large map is mostly taking memory, which mimalloc does in large pages and
/// without locks.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;
