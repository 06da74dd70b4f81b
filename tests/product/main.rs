//! The binary, tried from outside: between the simulated game and a scripted model.

mod adapters;
mod addon;
mod api;
mod bodies;
mod build;
mod chaos;
mod chat;
mod cli;
#[cfg(all(unix, feature = "postgres", feature = "redis"))]
mod cluster;
mod companions;
mod eval;
mod limits;
mod link;
mod memory;
mod observe;
mod policy;
mod providers;
mod scripts;
mod store;
mod support;
mod tools;
mod workspace;
