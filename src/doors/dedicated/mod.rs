//! The door for a Bedrock Dedicated Server. Our pack is in its world, and talks to us through the
//! server's console, or from a rented host over HTTP.

pub mod console;
mod link;
mod packs;
mod rented;
mod servers;
mod session;
pub mod setup;
mod world;

pub use packs::{ConsoleKeys, for_rented_server};
pub use rented::PackRequest;
pub use servers::Servers;
