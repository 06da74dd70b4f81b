//! `AGENT undo` and `AGENT redo`.

use super::{call, command};
use crate::tools;

command! {
    UNDO, Building, Commands, "help-undo", ["AGENT 撤销", "AGENT undo"],
    |chat, caller, typed| call(chat, caller, tools::typed_undo(false, typed.argument))
}

command! {
    REDO, Building, Commands, "help-redo", ["AGENT 重做", "AGENT redo"],
    |chat, caller, typed| call(chat, caller, tools::typed_undo(true, typed.argument))
}
