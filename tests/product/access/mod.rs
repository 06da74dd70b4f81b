//! Who gets in.

mod approvals;
mod listener;
mod logins;
mod routes;
