//! Tests against the real kernel and real programs. They sit inside the crate to pose as older kernels.

mod files;
mod filter;
mod fixture;
mod processes;
mod profile;
mod reads;
mod refusals;
mod sockets;
mod terminal;
