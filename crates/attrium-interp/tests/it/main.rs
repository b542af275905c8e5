mod deduced;
mod effects;
mod fixtures;
mod generated;
mod lli;
mod misreadings;
mod teeth;

/// The search spends much of its time allocating.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;
