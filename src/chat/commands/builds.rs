//! `AGENT builds`: what stands in this world.

use super::{call, command};
use crate::tools;

command! {
    BUILDS, Building, Commands, "help-builds", ["AGENT 建筑", "AGENT builds"],
    |chat, caller, typed| call(chat, caller, tools::typed_builds(typed.argument))
}
