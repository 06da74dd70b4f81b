//! What we know of the game itself: blocks, ids, command syntax and chat formatting.

pub mod block;
pub mod chat;
pub mod commands;
pub mod ids;
pub mod mend;
pub mod syntax;
pub mod template;
