//! The commands that only read, each as lines of text.

use anyhow::{Result, ensure};
use jiff::Timestamp;
use turnpike_protocol::{AccountId, MatchId, http::Role};
use uuid::Uuid;

use crate::{
    administration::{matches, operations},
    model::{
        ServerInfo,
        host_api::{AccountDetails, AccountKind, AuditEntry, AuditQuery, Sample},
    },
    players::sanctions::time_until,
    store::Store,
    support::{limits::PAGE, now_ms},
};

const ROWS_MAX: u32 = *PAGE.end();

/// Pads every column but the last.
fn table<const N: usize>(
    heading: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> String {
    let rows = Vec::from_iter([heading.map(String::from)].into_iter().chain(rows));
    let widths: [_; N] = std::array::from_fn(|at| {
        rows.iter().map(|row| row[at].chars().count()).fold(0, usize::max)
    });
    let line = |row: &[String; N]| {
        let cells = row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}  "));
        String::from_iter(cells).trim_end().replace(char::is_control, " ")
    };
    Vec::from_iter(rows.iter().map(line)).join("\n")
}

fn utc(ms: u64) -> String {
    Timestamp::from_millisecond(ms.cast_signed()).unwrap_or_default().strftime("%F %R").to_string()
}

fn joined(parts: impl IntoIterator<Item = impl Into<String>>) -> String {
    Vec::from_iter(parts.into_iter().map(Into::into)).join(", ")
}

pub(super) async fn status(store: &Store) -> Result<String> {
    let servers = operations::servers(store).await?;
    let rows = servers.iter().filter_map(|server| {
        let last = server.samples.last()?;
        let total =
            |count: fn(&Sample) -> u64| server.samples.iter().map(count).sum::<u64>().to_string();
        let state = if !server.is_up {
            "stopped"
        } else if last.is_draining {
            "draining"
        } else {
            "up"
        };
        let problem =
            last.config_problem.iter().map(|why| format!("with its config refused: {why}"));
        let state = joined([state.into()].into_iter().chain(problem));
        let (matches, sockets) = (last.matches.to_string(), last.sockets.to_string());
        Some([
            server.name.clone(),
            matches,
            sockets,
            total(|it| it.turns),
            total(|it| it.late_turns),
            total(|it| it.errors),
            state,
        ])
    });
    let heading = ["SERVER", "MATCHES", "SOCKETS", "TURNS", "LATE", "ERRORS", "STATE"];
    Ok(table(heading, rows) + "\nTurns and errors are those of the last hour.")
}

pub(super) async fn unfinished_matches(store: &Store) -> Result<String> {
    let (mut rows, mut before) = (Vec::new(), None);
    loop {
        let page = matches::unfinished(store, before, ROWS_MAX).await?;
        let Some((last, _)) = page.last() else { break };
        before = Some(last.id);
        rows.extend(page.into_iter().map(|(row, since_ms)| {
            let turn = if row.started { (row.turns_played + 1).to_string() } else { "open".into() };
            let waited = time_until(now_ms() + now_ms().saturating_sub(since_ms));
            let awaited =
                joined(row.waiting.iter().filter_map(|&seat| Some(&row.player(seat)?.name)));
            let awaited =
                if awaited.is_empty() { awaited } else { format!("{awaited} ({waited})") };
            let players = row.players.iter().filter(|it| !it.is_removed).map(|it| &it.name);
            let players = joined(players);
            [row.code, row.settings.game, turn, players, awaited]
        }));
    }
    Ok(table(["CODE", "GAME", "TURN", "PLAYERS", "WAITS FOR"], rows))
}

pub(super) async fn servers(store: &Store) -> Result<String> {
    let mut all = Vec::from_iter(store.live_servers().await?.into_values());
    ensure!(!all.is_empty(), "no server with --nats-url is running on {}", store.place);
    all.sort_by(|one, other| one.name.cmp(&other.name));
    let width = all.iter().map(|info| info.name.chars().count()).fold(4, usize::max);
    let line = |ServerInfo { name, version, matches, sockets, is_draining, has_nats, .. }| {
        let troubles = [(is_draining, "draining"), (!has_nats, "no NATS")];
        let state = Vec::from_iter(troubles.iter().filter(|each| each.0).map(|each| each.1));
        let state = if state.is_empty() { "up".into() } else { state.join(", ") };
        format!("\n{name:width$}  {version:8}  {matches:>7}  {sockets:>7}  {state}")
    };
    let head = format!("{:width$}  VERSION   MATCHES  SOCKETS  STATE", "NAME");
    Ok(head + &String::from_iter(all.into_iter().map(line)))
}

pub(super) async fn accounts(
    store: &Store,
    search: Option<&str>,
    only: Option<AccountKind>,
) -> Result<String> {
    let row =
        |AccountDetails { account, created_ms, external_id, invitation, ban, silence, .. }| {
            let kinds = [
                (account.guest, "guest"),
                (account.bot, "bot"),
                (account.role == Role::Moderator, "moderator"),
                (account.role == Role::Host, "host"),
            ];
            let kinds =
                kinds.into_iter().filter(|(is_so, _)| *is_so).map(|(_, kind)| kind.to_owned());
            let facts = [
                account.login.map(|it| format!("logs in as {it}")),
                external_id.map(|it| format!("external id {it}")),
                invitation.map(|it| format!("invitation {it}")),
                silence.map(|it| format!("silenced{}", it.in_words())),
                ban.map(|it| format!("banned{}", it.in_words())),
            ];
            [account.name, utc(created_ms), joined(kinds.chain(facts.into_iter().flatten()))]
        };
    let accounts = store.list_accounts(search, only, Uuid::max(), ROWS_MAX).await?;
    Ok(table(["NAME", "MADE (UTC)", "ABOUT"], accounts.into_iter().map(row)))
}

pub(super) async fn invitations(store: &Store) -> Result<String> {
    let rows = store.invitations("", Uuid::max(), ROWS_MAX).await?.into_iter().map(|(_, it)| {
        [
            it.code,
            format!("{} of {}", it.used, it.uses),
            time_until(it.expires_ms),
            it.note.unwrap_or_default(),
        ]
    });
    Ok(table(["CODE", "USED", "EXPIRES IN", "NOTE"], rows))
}

pub(super) async fn chat(store: &Store, place: Option<MatchId>) -> Result<String> {
    let lines = store.chat(place, None, false, ROWS_MAX).await?;
    Ok(table(
        ["LINE", "NAME", "TEXT"],
        lines.into_iter().map(|it| [it.line.to_string(), it.name, it.text]),
    ))
}

pub(super) async fn reports(store: &Store) -> Result<String> {
    let reports =
        store.reports(Role::Host, Uuid::max(), ROWS_MAX).await?.into_iter().map(|report| {
            let place =
                report.match_code.map_or("the lobby".into(), |code| format!("the match {code}"));
            let what = report
                .line
                .map_or("the name".into(), |line| format!("the line {line}, in {place}"));
            let reason = report.reason.map(|it| format!("\n  Reason: {it}")).unwrap_or_default();
            let (id, reporter, name, text) =
                (report.id, report.reporter, report.player.name, report.text);
            format!("Report {id}\n  {reporter} reports {name} for {what}:\n  > {text}{reason}")
        });
    let reports = Vec::from_iter(reports);
    Ok(if reports.is_empty() { "No report is open.".into() } else { reports.join("\n") })
}

pub(super) async fn audit_log(store: &Store, account: Option<AccountId>) -> Result<String> {
    let row = |AuditEntry { at_ms, source, actor, action, player, detail, .. }| {
        let by = actor.map_or(format!("({source})"), |actor| actor.name);
        [utc(at_ms), by, action, player.map(|it| it.name).unwrap_or_default(), detail]
    };
    let entries = store
        .audit_log(&AuditQuery { account, ..Default::default() }, Uuid::max(), ROWS_MAX)
        .await?;
    Ok(table(
        ["WHEN (UTC)", "BY", "ACTION", "PLAYER", "DETAIL"],
        entries.into_iter().rev().map(row),
    ))
}

pub(super) async fn webhooks(store: &Store) -> Result<String> {
    let failed = store.failed_webhooks(ROWS_MAX).await?;
    let rows = failed.deliveries.into_iter().map(|it| {
        let next = it.next_try_ms.map_or("given up".into(), time_until);
        [it.webhook, it.event, it.match_code, it.tries.to_string(), next, it.error]
    });
    let heading = ["WEBHOOK", "EVENT", "MATCH", "TRIES", "NEXT IN", "ERROR"];
    Ok(format!("{}\nFailing in all: {}", table(heading, rows), failed.count))
}
