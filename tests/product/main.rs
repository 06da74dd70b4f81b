//! The binary, tried from outside: between the simulated game and a scripted model.

mod chat;
mod cli;
mod link;
mod providers;
mod support;
