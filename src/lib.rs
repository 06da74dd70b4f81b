//! An LLM agent for Minecraft Bedrock, reached with `/wsserver`.
//!
//! The product is the `mcbe-agent` binary. The library offers its entry point, [`run`], and
//! [`sim`], a simulated game to try it with. `docs/architecture.md` maps the rest.

mod adapter;
mod agent;
mod api;
mod bedrock;
mod body;
mod bridge;
mod broker;
mod build;
mod cli;
mod config;
mod game;
mod llm;
mod locale;
mod model;
mod net;
mod observe;
mod policy;
mod process;
mod script;
pub mod sim;
mod store;
mod tools;

pub use cli::run;
