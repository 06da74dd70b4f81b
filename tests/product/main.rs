//! The binary, tried from outside: between the simulated game and a scripted model.

mod access;
mod adapters;
mod addon;
mod api;
mod bodies;
mod build;
mod chaos;
mod chat;
mod class;
mod cli;
#[cfg(all(unix, feature = "postgres", feature = "redis"))]
mod cluster;
mod companions;
#[cfg(unix)]
mod dedicated;
mod eval;
mod kept;
mod limits;
mod link;
mod mcp;
mod memory;
mod models;
mod money;
mod observe;
mod orders;
mod places;
mod policy;
mod providers;
mod reference;
mod scripts;
mod secrets;
mod settings;
mod store;
mod support;
mod tools;
mod trial;
mod workspace;
