//! Answers the hooks of coding agents.
//!
//! A thin adapter for each client turns its payload into one [`Event`], and one [`Reply`] back into
//! its protocol. Nothing between the two knows which client is asking.

mod brief;
mod client;
mod edits;
mod event;
mod hook;
mod session;
mod stop;

use std::panic::{AssertUnwindSafe, catch_unwind};

pub use brief::brief;
pub use client::{Client, Output};
use event::{Event, Moment, Reply};
pub use session::accept;

/// Never fails: whatever goes wrong becomes a reply that says that the check did not run.
pub fn answer(client: Client, event_name: Option<&str>, payload: &[u8]) -> Output {
    let (client, event) = match client.read(event_name, payload) {
        Ok(read) => read,
        Err(cause) => return client.refuse_payload(&cause),
    };
    let reply = catch_unwind(AssertUnwindSafe(|| hook::respond(client, &event)));
    let reply =
        reply.unwrap_or_else(|_| Reply::fault(&event, client, "an internal fault; see the hook's standard error"));
    client.write(&event, &reply)
}
