//! Dedicated servers. No real one runs here: a shell script or a stand-in under Node has its console.

mod every_door;
mod playing;
mod process;
mod rented;
mod rig;
mod setup;
