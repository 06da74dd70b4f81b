//! The wire to a Bedrock game: frames, the cipher, typed commands and the link that carries them.

pub mod block;
pub mod chat;
pub mod cipher;
pub mod commands;
pub mod frame;
pub mod ids;
mod link;
pub mod mend;
mod pacer;
pub mod queries;
mod socket;
pub mod syntax;

pub use pacer::{ChatLine, Pacing, Weight};
pub use socket::{GameLink, LinkSettings, RAW_LOG, Speech};

pub const SUBPROTOCOL: &str = "com.microsoft.minecraft.wsencrypt";
