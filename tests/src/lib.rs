//! The built programs, over real sockets, on both databases. Run these with `scripts/test`, which
//! builds the programs and starts a Postgres.
#![cfg(test)]

/// Makes a test for each database from each of some `async fn(Database)`.
macro_rules! on_both_databases {
    ($($test:ident),* $(,)?) => {$(
        mod $test {
            #[tokio::test]
            async fn sqlite() {
                super::$test($crate::harness::Database::sqlite()).await;
            }

            #[tokio::test]
            async fn postgres() {
                super::$test($crate::harness::Database::postgres().await).await;
            }
        }
    )*};
}

mod absence;
mod accounts;
mod bans;
mod chat;
mod cluster;
mod community;
mod correspondence;
mod damage;
mod databases;
mod evening;
mod events;
mod fairness;
mod farming;
mod floods;
mod golden;
mod harness;
mod impostors;
mod inputs;
mod kit;
mod limits;
mod load;
mod lobby;
mod naval;
mod operating;
mod ordeal;
mod outages;
mod packed;
mod presentation;
mod privacy;
mod queue;
mod ratings;
mod recovery;
mod requests;
mod screens;
mod scripting;
mod scripts;
mod seating;
mod sockets;
mod terminal;
mod upgrades;

#[path = "../../games/dungeon/tests/end_to_end/dungeons.rs"]
mod dungeons;
#[path = "../../games/road/tests/end_to_end/gang.rs"]
mod gang;
#[path = "../../games/road/tests/end_to_end/races.rs"]
mod races;
#[path = "../../games/raid/tests/end_to_end/raids.rs"]
mod raids;
#[path = "../../games/road/tests/end_to_end/wasteland.rs"]
mod wasteland;
