//! `#login`. A door that needs a login takes the line before it comes here.

use super::{Response, command};
use crate::model::text;

command! {
    LOGIN, Permissions, Commands, "help-login", ["#登录", "#login"],
    |_, _, _| Ok(Response::info(text!("login-already")))
}
