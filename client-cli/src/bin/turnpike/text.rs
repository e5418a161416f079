//! Words and numbers as the client shows them.

use std::sync::atomic::{AtomicI64, Ordering};

use turnpike::protocol::http::Role;
use turnpike::protocol::{AccountId, Match, MatchStatus, Occupant, http::Account, words::ordinal};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// Replaces control characters, so that a server or a file cannot send terminal escape codes.
pub(crate) fn printable(text: &str) -> String {
    text.replace(char::is_control, "\u{fffd}")
}

/// Pads or cuts text to a number of columns.
pub(crate) fn fit(text: &str, columns: usize) -> String {
    let mut text = printable(text);
    if text.width() > columns {
        let mut used = 1;
        let fits = |each: &char| {
            used += each.width().unwrap_or(0);
            used <= columns
        };
        text = text.chars().take_while(fits).chain(['…']).collect();
    }
    let padding = " ".repeat(columns.saturating_sub(text.width()));
    text + &padding
}

/// Formats a duration, rounded up, in its two largest units.
pub(crate) fn time_left(ms: u64) -> String {
    const DAY_MS: u64 = 86_400_000;
    // Humantime would go on to months of 30.44 days.
    if ms >= 10 * DAY_MS {
        return format!("{}days", ms.div_ceil(DAY_MS));
    }
    let whole = std::time::Duration::from_secs(ms.div_ceil(1000));
    humantime::format_duration(whole).to_string().split(' ').take(2).collect::<Vec<_>>().join(" ")
}

/// How far the server's clock is ahead of this machine's.
pub(crate) static CLOCK_OFFSET_MS: AtomicI64 = AtomicI64::new(0);

/// The time by the server's clock, since it is compared with the server's timestamps.
pub(crate) fn now_ms() -> u64 {
    let own_ms = std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64;
    own_ms.saturating_add_signed(CLOCK_OFFSET_MS.load(Ordering::Relaxed))
}

pub(crate) fn time_until(ms: u64) -> String {
    time_left(ms.saturating_sub(now_ms()))
}

/// Marks the chat of hosts and moderators. It goes before the name, where no name can start with it.
pub(crate) fn role_mark(role: Role) -> &'static str {
    match role {
        Role::Player => "",
        Role::Moderator => "[moderator] ",
        Role::Host => "[host] ",
    }
}

/// A time in this machine's time zone, and how soon it is.
pub(crate) fn start_time(ms: u64) -> String {
    let time = jiff::Timestamp::from_millisecond(ms.cast_signed()).unwrap_or_default();
    let (time, left_ms) =
        (time.to_zoned(jiff::tz::TimeZone::system()), ms.saturating_sub(now_ms()));
    match left_ms < 86_400_000 {
        true => format!("{}, in {}", time.strftime("%R"), time_left(left_ms)),
        false => time.strftime("%a %-d %b, %R").to_string(),
    }
}

/// Formats the time since a timestamp in its largest unit, such as "3h ago".
pub(crate) fn time_since(ms: u64) -> String {
    format!("{} ago", time_left(now_ms().saturating_sub(ms)).split(' ').next().unwrap_or_default())
}

pub(crate) fn summary(info: &Match) -> String {
    let event = info.event.as_ref().map(|event| event.name.clone());
    event.unwrap_or_else(|| game_summary(&info.game, &info.summary))
}

pub(crate) fn game_summary(game: &str, summary: &str) -> String {
    if summary.is_empty() { game.into() } else { format!("{game}, {summary}") }
}

pub(crate) fn match_heading() -> String {
    match_columns("CODE", "GAME", "STATUS", "PLAYERS")
}

pub(crate) fn awaits(info: &Match, player: AccountId) -> bool {
    info.seat_of(player).is_some_and(|seat| info.waiting.contains(&seat))
}

/// A match as a row of a list.
pub(crate) fn match_row(info: &Match, viewer: Option<&Account>) -> String {
    let count = |kind| info.seats.iter().filter(|seat| seat.occupant == kind).count();
    let reserved = Vec::from_iter(info.seats.iter().filter_map(|seat| seat.reserved_for));
    let is_invited = viewer.is_some_and(|viewer| reserved.contains(&viewer.id));
    let is_awaited = viewer.is_some_and(|viewer| awaits(info, viewer.id));
    let status = match (info.status, &info.outcome) {
        (MatchStatus::Open, _) if is_invited => "rematch for you".into(),
        (MatchStatus::Open, _) => format!("open, {} free", count(Occupant::Empty) - reserved.len()),
        _ if is_awaited => match info.deadline_ms {
            Some(deadline_ms) => format!("your turn, {}", time_until(deadline_ms)),
            None => format!("your turn ({})", info.turn),
        },
        (MatchStatus::Running, _) => format!("turn {}", info.turn),
        (_, Some(outcome)) if info.turn == 0 => outcome.reason.clone(),
        (MatchStatus::Over, _) => verdict(info, viewer).unwrap_or("over".into()),
    };
    let mut players: Vec<_> = (info.seats.iter().filter(|seat| seat.occupant == Occupant::Player))
        .map(|seat| match viewer {
            Some(viewer) if seat.account == Some(viewer.id) => "you".into(),
            _ => seat.name.clone().unwrap_or_default(),
        })
        .collect();
    match count(Occupant::Bot) {
        0 => {}
        1 => players.push("1 bot".into()),
        bots => players.push(format!("{bots} bots")),
    }
    match_columns(&info.code, &summary(info), &status, &players.join(", "))
}

/// How a match that is over went for its own player, if it had a winner.
fn verdict(info: &Match, viewer: Option<&Account>) -> Option<String> {
    let (standings, seat) = (&info.outcome.as_ref()?.standings, info.seat_of(viewer?.id)?);
    let own = standings.iter().find(|each| each.seat == seat)?;
    let place = format!("you came {} of {}", ordinal(own.place), standings.len());
    standings.iter().any(|each| each.won).then(|| if own.won { "you won".into() } else { place })
}

fn match_columns(code: &str, game: &str, status: &str, players: &str) -> String {
    // The code is never truncated: a private match's is longer, and useless if cut.
    format!("{:6}  {}  {}  {}", printable(code), fit(game, 26), fit(status, 20), printable(players))
}

#[cfg(test)]
mod tests {
    use turnpike::protocol::words::stopwatch;

    use super::*;

    #[test]
    fn text_is_fitted_by_columns() {
        assert_eq!(fit("李明", 6), "李明  ");
        assert_eq!(fit("李明李明", 6), "李明… ");
        assert_eq!(fit("a\u{1b}[2J", 5), "a\u{fffd}[2J");
    }

    #[test]
    fn numbers_read_naturally() {
        assert_eq!(
            [1, 2, 3, 4, 11, 12, 21, 40].map(ordinal).join(" "),
            "1st 2nd 3rd 4th 11th 12th 21st 40th"
        );
        assert_eq!(stopwatch(61_005), "1:01.005");
        assert_eq!([1, 14_001, 90_061_000].map(time_left), ["1s", "15s", "1day 1h"]);
    }
}
