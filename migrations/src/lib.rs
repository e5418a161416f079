//! The server's schema, for each of its databases. The server applies it when it starts.
//!
//! A released migration is never edited: its checksum is in every database that ran it. 0.1.0 has only the first.

/// Version, description and SQL.
pub type Migration = (i64, &'static str, &'static str);

pub const POSTGRES: &[Migration] = &[
    (1, "initial", include_str!("../postgres/0001_initial.sql")),
    (2, "fair play", include_str!("../postgres/0002_fair_play.sql")),
];
pub const SQLITE: &[Migration] = &[
    (1, "initial", include_str!("../sqlite/0001_initial.sql")),
    (2, "fair play", include_str!("../sqlite/0002_fair_play.sql")),
];
