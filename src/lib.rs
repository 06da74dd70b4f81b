//! An LLM agent for Minecraft Bedrock, reached with `/wsserver`.
//!
//! The product is the `mcbe-agent` binary. The library offers its entry point, [`run`], and
//! [`sim`], a simulated game to try it with. `docs/architecture.md` maps the rest.

mod agent;
mod app;
mod broker;
mod build;
mod chat;
mod cli;
mod config;
mod doors;
mod llm;
mod locale;
mod loopback;
mod minecraft;
mod model;
mod net;
mod observe;
mod orders;
mod policy;
mod process;
mod script;
pub mod sim;
mod store;
mod tools;
mod world;

pub use cli::run;
