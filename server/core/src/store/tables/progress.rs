//! A match's state and open turn. Loading raises its epoch, and every write names the epoch and
//! the turn that it expects, so a write that was given up on can never land afterwards.

use turnpike_engine::host::Versioned;
use turnpike_protocol::{AccountId, Json, MatchId, MatchStatus, Outcome};

use super::{listing::brief_options, notices::Notice, servers};
use crate::{
    model::{
        Capabilities, Claim, FORMAT, MatchRow, MatchSetup, MatchStart, Next, OpenTurn,
        Requirements, ServerId, Snapshot, Write, WriteResult, webhooks,
    },
    store::{Error, Result, Row, Statement, Store, Tx, sql},
    support::now_ms,
};

/// The columns that describe the open turn. They are null once the match is over.
#[derive(Default)]
pub(crate) struct OpenColumns {
    pub(crate) turn: Option<Json>,
    pub(crate) wake_ms: Option<u64>,
    pub(crate) waiting: Option<Json>,
}

impl Write {
    pub(crate) fn open_columns(&self) -> OpenColumns {
        let Next::Open { turn, wake_ms, waiting } = &self.next else {
            return OpenColumns::default();
        };
        let turn = Json::of(turn);
        OpenColumns { turn: Some(turn), wake_ms: Some(*wake_ms), waiting: Some(Json::of(waiting)) }
    }

    /// Whether it opens a turn that waits for a player. An instant turn only goes on with the same wait.
    pub(crate) fn begins_a_wait(&self) -> bool {
        let Next::Open { turn, waiting, .. } = &self.next else { return false };
        self.played.is_some() && turn.first_turn.is_none() && !waiting.is_empty()
    }

    pub(crate) async fn apply(&self, tx: &mut Tx) -> Result<WriteResult> {
        let Some(settled) = self.lock_and_check_settlement(tx).await? else {
            return Ok(WriteResult::Outdated);
        };
        let OpenColumns { turn: open_turn, wake_ms, waiting } = self.open_columns();
        let update = sql!(
            "UPDATE progress SET open_turn = $4, wake_ms = $5, state = COALESCE($6, state),
                 turns_played = COALESCE($7, turns_played), rules_version = COALESCE($8, rules_version),
                 waiting = $9, orders_version = $10, format = $11
             WHERE match_id = $1 AND epoch = $2 AND turns_played = $3",
            self.id,
            self.epoch,
            self.turns_played,
            open_turn.as_ref(),
            wake_ms,
            self.played.as_ref().map(|(_, state)| state),
            self.played.as_ref().map(|(record, _)| record.turn),
            self.played.as_ref().map(|_| self.rules_version),
            waiting.as_ref(),
            self.rules_version,
            FORMAT,
        );
        if !tx.change(update).await? {
            return Ok(WriteResult::Fenced);
        }
        if let Some((record, _)) = &self.played {
            tx.add_turn(self.id, self.rules_version, record).await?;
            if self.begins_a_wait() {
                tx.queue_webhooks(webhooks::MATCH_TURN, self.id, record.turn + 1, waiting.as_ref())
                    .await?;
            }
        }
        if let Some(settlement) = &self.settlement {
            for home in settlement.homes.iter().filter(|home| settled.contains(&home.account)) {
                tx.save_home(home).await?;
            }
            if let Some(world) = &settlement.world {
                tx.save_world(world).await?;
            }
            for result in settlement.results.iter().filter(|each| settled.contains(&each.account)) {
                tx.add_result(self.id, result).await?;
            }
            for (account, feat) in &settlement.records {
                tx.add_record(self.id, self.rules_version, *account, feat).await?;
            }
        }
        if let Next::Over(outcome, _) = &self.next {
            tx.end_match(self.id, outcome).await?;
        }
        Ok(WriteResult::Stored)
    }

    /// Returns the accounts that have not been deleted, or `None` if the settlement is out of date.
    async fn lock_and_check_settlement(&self, tx: &mut Tx) -> Result<Option<Vec<AccountId>>> {
        let mut locked = Vec::new();
        let Some(settlement) = &self.settlement else { return Ok(Some(locked)) };
        for &account in &settlement.accounts {
            locked.extend(tx.lock_account(account).await?.then_some(account));
        }
        for home in settlement.homes.iter().filter(|home| locked.contains(&home.account)) {
            if !tx.is_current(home).await? {
                return Ok(None);
            }
        }
        for result in settlement.results.iter().filter(|each| locked.contains(&each.account)) {
            if !tx.is_skill_current(result).await? {
                return Ok(None);
            }
        }
        match &settlement.world {
            Some(world) if !tx.lock_world(world).await? => Ok(None),
            _ => Ok(Some(locked)),
        }
    }
}

fn setup_of(id: MatchId) -> Statement<'static> {
    let select =
        "SELECT rules_version, entrants, scene FROM matches WHERE id = $1 AND scene IS NOT NULL";
    sql!(select, id)
}

fn setup(row: &Row) -> Result<MatchSetup> {
    let scene = Versioned { json: row.json("scene")?, rules_version: row.number("rules_version")? };
    Ok(MatchSetup { entrants: row.json("entrants")?, scene })
}

impl Tx {
    /// Turns a locked waiting room into a running match.
    pub(crate) async fn start_match(&mut self, row: &MatchRow, start: &MatchStart) -> Result<()> {
        let MatchSetup { entrants, scene: Versioned { json: scene, rules_version } } = &start.setup;
        let (id, rules_version, entrants) = (row.id, *rules_version, Json::of(entrants));
        let brief = brief_options(&row.settings.options);
        self.change(sql!(
            "UPDATE matches SET status = 'running', seats = $2, rules_version = $3, entrants = $4,
                 scene = $5, started_ms = $6, options = $7, brief_options = $8, script = $9 WHERE id = $1",
            id,
            row.settings.seats,
            rules_version,
            &entrants,
            scene,
            now_ms(),
            &row.settings.options,
            brief.as_ref(),
            start.script,
        ))
        .await?;
        let Some(progress) = self.raise_epoch(id).await? else { return Ok(()) };
        let played = Some((start.first_turn.clone(), start.state.clone()));
        let (epoch, next) = (progress.number("epoch")?, start.next.clone());
        let write =
            Write { id, epoch, turns_played: 0, rules_version, played, next, settlement: None };
        let waiting = write.open_columns().waiting;
        self.queue_webhooks(webhooks::MATCH_STARTED, id, 1, waiting.as_ref()).await?;
        write.apply(self).await.map(drop)
    }

    /// Ends a locked waiting room.
    pub(crate) async fn call_off(&mut self, id: MatchId, outcome: &Outcome) -> Result<()> {
        let clear = "UPDATE progress SET wake_ms = NULL, open_turn = NULL, waiting = NULL WHERE match_id = $1";
        self.change(sql!(clear, id)).await?;
        self.end_match(id, outcome).await
    }

    /// Ends a match from outside its room, and settles nothing. False if it was over already.
    pub(crate) async fn stop_match(&mut self, id: MatchId) -> Result<bool> {
        // Lock in the same order as other writers: the lobby locks `matches` before `progress`.
        if self.match_by_id(id).await?.is_some_and(|row| row.status == MatchStatus::Open) {
            self.lock_match(id).await?;
        }
        // No turn of the room's can land after this, so what is read next stays true.
        self.raise_epoch(id).await?;
        if self.lock_match(id).await?.is_none_or(|row| row.status == MatchStatus::Over) {
            return Ok(false);
        }
        self.call_off(id, &Outcome::new(Outcome::STOPPED, Vec::new())).await?;
        self.add_notice(Notice::MatchChanged(id)).await.map(|()| true)
    }

    async fn end_match(&mut self, id: MatchId, outcome: &Outcome) -> Result<()> {
        let end = "UPDATE matches SET status = 'over', outcome = $2, ended_ms = $3, creator_address = NULL, alias = NULL
                   WHERE id = $1";
        self.change(sql!(end, id, &Json::of(outcome), now_ms())).await?;
        self.queue_ending(id).await?;
        self.queue_webhooks(webhooks::MATCH_OVER, id, 0, None).await?;
        self.change(sql!("DELETE FROM removals WHERE match_id = $1", id)).await?;
        let free =
            "UPDATE seats SET away_from = NULL, address = NULL, until_ms = $2 WHERE match_id = $1";
        self.change(sql!(free, id, now_ms())).await.map(drop)
    }

    /// Raises the epoch of a match that is not running, so that a stale room can detect the change.
    /// Returns the server that ran it last. Only a cluster needs this.
    pub(crate) async fn mark_changed(&mut self, id: MatchId) -> Result<Option<ServerId>> {
        self.raise_epoch(id).await?.map_or(Ok(None), |progress| servers::server(&progress, "owner"))
    }

    async fn raise_epoch(&mut self, id: MatchId) -> Result<Option<Row>> {
        let raise =
            sql!("UPDATE progress SET epoch = epoch + 1 WHERE match_id = $1 RETURNING *", id);
        Ok(self.read(raise).await?.pop())
    }
}

/// The most matches that one sweep takes. The rest wait for the next.
const DUE_MAX: u32 = 5000;

/// A match whose deadline, start or expiry is due.
pub(crate) struct DueMatch {
    pub(crate) id: MatchId,
    pub(crate) started: bool,
    pub(crate) wake_ms: u64,
    /// Set only in a cluster, for a match that no server runs.
    pub(crate) requirements: Option<Requirements>,
}

impl Store {
    /// Takes a match over. One that this server may not or cannot run is left untouched.
    pub(crate) async fn claim(
        &self,
        id: MatchId,
        taker: Option<ServerId>,
        capabilities: &Capabilities,
    ) -> Result<Claim> {
        let mut tx = self.begin().await?;
        let Some(progress) = tx.raise_epoch(id).await? else { return Ok(Claim::NoSuchMatch) };
        let owned = match taker {
            Some(taker) => tx.take_ownership(id, taker, &progress).await?,
            None => Some(None),
        };
        let Some(takeover) = owned else { return Ok(Claim::Refused) };
        let Some(row) = tx.match_by_id(id).await? else { return Ok(Claim::NoSuchMatch) };
        let requirements =
            Requirements::of(row.settings.game.clone(), row.script.is_some(), &progress)?;
        if !capabilities.meet(&requirements) && taker.is_some() {
            // This server owned the waiting room, and a newer one has started the match.
            if servers::server(&progress, "owner")? == taker {
                tx.change(sql!("UPDATE progress SET owner = NULL WHERE match_id = $1", id)).await?;
                tx.commit().await?;
            }
            return Ok(Claim::Refused);
        } else if requirements.is_on_a_script && !capabilities.runs_scripts {
            return Err(Error::Unreadable(
                "its game is a script, and this program has no script engine".into(),
            ));
        } else if !capabilities.meet(&requirements) {
            let Requirements { format, game, rules_version, .. } = requirements;
            return Err(Error::Unreadable(format!(
                "it needs a newer server: format {format}, and version {rules_version} of {game:?}"
            )));
        }
        let setup = tx.read(setup_of(id)).await?.first().map(setup).transpose()?;
        let open_turn: OpenTurn = progress.json::<Option<_>>("open_turn")?.unwrap_or_default();
        let (mut last_turn, mut outages) = (None, Vec::new());
        if row.status == MatchStatus::Running {
            last_turn = tx.turn(id, row.turns_played).await?;
            let opened_ms =
                open_turn.not_before_ms.saturating_sub(row.settings.min_turn_ms.unwrap_or(0));
            outages = tx.outages_after(opened_ms).await?;
        }
        tx.commit().await?;

        let rules_version = progress.number("rules_version")?;
        let state =
            progress.json::<Option<Json>>("state")?.map(|json| Versioned { json, rules_version });
        Ok(Claim::Granted(Box::new(Snapshot {
            row,
            epoch: progress.number("epoch")?,
            play: setup.zip(state),
            open_turn,
            last_turn,
            outages,
            orders_version: requirements.rules_version,
            takeover,
        })))
    }

    pub(crate) async fn open_turn(&self, id: MatchId) -> Result<Option<OpenTurn>> {
        let select = sql!("SELECT open_turn FROM progress WHERE match_id = $1", id);
        self.db.read(select).await?.first().map_or(Ok(None), |row| row.json("open_turn"))
    }

    pub(crate) async fn setup(&self, id: MatchId) -> Result<Option<MatchSetup>> {
        self.db.read(setup_of(id)).await?.first().map(setup).transpose()
    }

    /// The longest overdue first. In a cluster, it leaves out those that other servers run.
    pub(crate) async fn due(&self, by_ms: u64, asker: Option<ServerId>) -> Result<Vec<DueMatch>> {
        let alone =
            "SELECT match_id, wake_ms, state IS NOT NULL AS started, NULL AS game FROM progress
                     WHERE wake_ms <= $1 ORDER BY wake_ms LIMIT $2";
        let shared = "SELECT match_id, wake_ms, state IS NOT NULL AS started, format, orders_version,
                          CASE WHEN owner IS DISTINCT FROM $3
                              THEN (SELECT game FROM matches WHERE id = match_id) END AS game,
                          CASE WHEN owner IS DISTINCT FROM $3
                              THEN (SELECT script FROM matches WHERE id = match_id) END AS script
                      FROM progress WHERE wake_ms <= $1
                          AND (owner IS NULL OR owner NOT IN (SELECT id FROM live_servers WHERE id <> $3))
                      ORDER BY wake_ms LIMIT $2";
        let select = match asker {
            Some(asker) => sql!(shared, by_ms, DUE_MAX, asker.0),
            None => sql!(alone, by_ms, DUE_MAX),
        };
        let due = |row: &Row| {
            Ok(DueMatch {
                id: MatchId(row.get("match_id")?),
                started: row.get("started")?,
                wake_ms: row.number("wake_ms")?,
                requirements: Requirements::if_game_is_set(row)?,
            })
        };
        self.db.read(select).await?.iter().map(due).collect()
    }

    /// Puts off a match that this server cannot run, so that it is not tried again at once.
    pub(crate) async fn postpone(&self, id: MatchId, wake_ms: u64) -> Result<()> {
        let later = "UPDATE progress SET wake_ms = $2 WHERE match_id = $1 AND wake_ms < $2";
        self.change(sql!(later, id, wake_ms)).await
    }
}
