//! Many servers on one Postgres and one NATS.

mod failures;
mod sharing;
mod starting;
