mod deduced;
mod generated;
mod lli;
