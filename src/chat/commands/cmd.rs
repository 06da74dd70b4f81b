//! `cmd`: a game command, with no model.

use super::{call, command};
use crate::tools;

command! {
    RUN_COMMAND, Tools, Commands, "help-cmd", ["运行命令", "cmd", "runcmd", "AGENT cmd"],
    |chat, caller, typed| call(chat, caller, tools::typed_command(typed.argument))
}
