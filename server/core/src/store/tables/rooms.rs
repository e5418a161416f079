//! Changes to waiting rooms. One that needs a game's code is worked out first, as an [`Edit`], and is
//! stored only if the room has not changed meanwhile.

use std::collections::{BTreeMap, BTreeSet};

use turnpike_protocol::{AccountId, Json, MatchId, Outcome};

use super::{listing::brief_options, seats::Party};
use crate::{
    model::{Address, FORMAT, Heat, HomeChange, MatchRow, MatchStart, Player},
    store::{Result, Tx, sql},
    support::{limits, now_ms},
};

/// What a waiting room is to become.
pub(crate) struct Edit {
    pub(crate) row: MatchRow,
    /// The players that the store has. Absent for a new match.
    stored: Option<Vec<Player>>,
    /// Those who are taking a seat, or taking their own again.
    pub(crate) arrivals: BTreeSet<AccountId>,
    /// Must hold the party of everyone who arrives or changes seat.
    pub(crate) parties: BTreeMap<AccountId, Party>,
    pub(crate) homes: Vec<HomeChange>,
    pub(crate) transition: Transition,
    /// That of a new match.
    pub(crate) alias: Option<String>,
}

pub(crate) enum Transition {
    Waits,
    Starts(Box<MatchStart>),
    Expires,
}

impl Edit {
    pub(crate) fn of_new(row: MatchRow) -> Self {
        let (arrivals, parties, homes, alias) = Default::default();
        Self { row, stored: None, arrivals, parties, homes, transition: Transition::Waits, alias }
    }

    pub(crate) fn of(row: MatchRow) -> Self {
        Self { stored: Some(row.players.clone()), ..Self::of_new(row) }
    }

    pub(crate) fn is_new(&self) -> bool {
        self.stored.is_none()
    }

    fn stays_put(&self, player: &Player, among: &[Player]) -> bool {
        !self.arrivals.contains(&player.account)
            && among.iter().any(|each| (each.seat, each.account) == (player.seat, player.account))
    }
}

impl Tx {
    /// False if the room or a home has changed meanwhile, or a new match's code, alias or heat is taken.
    /// The transaction must then be dropped. The arrivals' accounts must be locked.
    pub(crate) async fn apply(&mut self, edit: &Edit) -> Result<bool> {
        let (row, stored) = (&edit.row, edit.stored.as_deref().unwrap_or_default());
        if !(if edit.is_new() { self.add_match(edit).await? } else { self.revise(row).await? }) {
            return Ok(false);
        }
        for change in &edit.homes {
            if !self.save_home(change).await? {
                return Ok(false);
            }
        }
        for player in stored.iter().filter(|player| !edit.stays_put(player, &row.players)) {
            self.remove_player(row.id, player.account).await?;
        }
        for player in row.players.iter().filter(|player| !edit.stays_put(player, stored)) {
            self.add_player(row, player, edit.parties.get(&player.account)).await?;
        }
        match &edit.transition {
            Transition::Waits => {}
            Transition::Expires => {
                self.call_off(row.id, &Outcome::new(Outcome::EXPIRED, Vec::new())).await?
            }
            Transition::Starts(start) => {
                self.start_match(row, start).await?;
                let is_live = row.settings.turn_ms.is_none_or(|ms| ms <= limits::LIVE_TURN_MS_MAX);
                for account in BTreeSet::from_iter(row.accounts().filter(|_| is_live)) {
                    self.leave_queues(account).await?;
                }
            }
        }
        Ok(true)
    }

    async fn add_match(&mut self, Edit { row, alias, .. }: &Edit) -> Result<bool> {
        let (settings, address) = (&row.settings, row.address.as_ref().map(Json::of));
        let (seating, brief) = (Json::of(&row.seating), brief_options(&settings.options));
        let insert = sql!(
            "INSERT INTO matches (id, code, game, creator_id, created_ms, status, seats, bots,
                                  options, seed, seed_chosen, turn_ms, min_turn_ms, private,
                                  creator_address, event, event_ms, heat, rated, seating, brief_options, alias, league)
             VALUES ($1, $2, $3, $4, $5, 'open', $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19, $20, $21, $22)
             ON CONFLICT DO NOTHING",
            row.id,
            row.code.as_str(),
            settings.game.as_str(),
            row.creator,
            row.created_ms,
            settings.seats,
            settings.bots,
            &settings.options,
            settings.seed.as_bytes(),
            settings.seed_chosen,
            settings.turn_ms,
            settings.min_turn_ms,
            settings.private,
            address.as_ref(),
            row.heat.as_ref().map(|heat| heat.occasion.name.as_str()),
            row.heat.as_ref().map(|heat| heat.occasion.starts_ms),
            row.heat.as_ref().map(|heat| heat.number),
            settings.rated,
            &seating,
            brief.as_ref(),
            alias.as_deref(),
            row.heat.as_ref().and_then(|heat| heat.league.as_deref()),
        );
        let expires_ms = match &row.heat {
            Some(heat) => heat.occasion.starts_ms,
            None => row.created_ms + limits::WAITING_ROOM_MS.max(settings.turn_ms.unwrap_or(0)),
        };
        let progress = "INSERT INTO progress (match_id, format, rules_version, wake_ms) VALUES ($1, $2, 0, $3)";
        Ok(self.change(insert).await?
            && self.change(sql!(progress, row.id, FORMAT, expires_ms)).await?)
    }

    /// Locks a waiting room and stores its creator and seating, unless it has changed since it was read.
    pub(crate) async fn revise(&mut self, row: &MatchRow) -> Result<bool> {
        let revise = "UPDATE matches SET revision = revision + 1, creator_id = $3, seating = $4
                      WHERE id = $1 AND revision = $2 AND status = 'open'";
        self.change(sql!(revise, row.id, row.revision, row.creator, &Json::of(&row.seating))).await
    }

    /// Stores a heat's new time, league and options. False if the room has changed since it was read.
    pub(crate) async fn reschedule(&mut self, row: &MatchRow, heat: &Heat) -> Result<bool> {
        let update = "UPDATE matches SET revision = revision + 1, event_ms = $3, league = $4, options = $5, brief_options = $6,
                          turn_ms = $7, event = $8, heat = CASE WHEN event_ms = $3 AND event = $8 THEN heat ELSE
                              (SELECT COALESCE(max(heat) + 1, 0) FROM matches other WHERE other.event = $8 AND other.event_ms = $3) END
                      WHERE id = $1 AND revision = $2 AND status = 'open'";
        let (starts_ms, options) = (heat.occasion.starts_ms, &row.settings.options);
        let (league, brief) = (heat.league.as_deref(), brief_options(options));
        let update = sql!(
            update,
            row.id,
            row.revision,
            starts_ms,
            league,
            options,
            brief.as_ref(),
            row.settings.turn_ms,
            &*heat.occasion.name
        );
        let wake = sql!("UPDATE progress SET wake_ms = $2 WHERE match_id = $1", row.id, starts_ms);
        Ok(self.change(update).await? && self.change(wake).await?)
    }

    /// Takes an account out of a locked waiting room. A creator's room passes to another player, and
    /// is called off if there is none.
    pub(crate) async fn leave_room(&mut self, row: &MatchRow, account: AccountId) -> Result<()> {
        self.remove_player(row.id, account).await?;
        if row.creator != Some(account) {
            return self.revise(row).await.map(drop);
        }
        let Some(heir) = row.accounts().find(|&other| other != account) else {
            return self.call_off(row.id, &Outcome::new(Outcome::CANCELLED, Vec::new())).await;
        };
        self.revise(&MatchRow { creator: Some(heir), ..row.clone() }).await.map(drop)
    }

    /// Keeps an account out of a room, and with an address, new guests from there too.
    pub(crate) async fn record_removal(
        &mut self,
        id: MatchId,
        account: AccountId,
        address: Option<Address>,
    ) -> Result<()> {
        let insert = "INSERT INTO removals (match_id, account_id, address, removed_ms) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING";
        let address = address.as_ref().map(Json::of);
        self.change(sql!(insert, id, account, address.as_ref(), now_ms())).await.map(drop)
    }

    pub(crate) async fn was_removed(
        &mut self,
        id: MatchId,
        account: AccountId,
        address: Address,
    ) -> Result<bool> {
        let select =
            "SELECT 1 FROM removals WHERE match_id = $1 AND (account_id = $2 OR address = $3)";
        Ok(!self.read(sql!(select, id, account, &Json::of(&address))).await?.is_empty())
    }

    /// Links a finished match to its rematch, and adds news for the other players, once, unless
    /// they muted its creator. False if someone else has made a rematch since `ended` was read.
    pub(crate) async fn set_rematch(&mut self, ended: &MatchRow, next: &MatchRow) -> Result<bool> {
        let link = "UPDATE matches SET rematch_id = $2 WHERE id = $1 AND rematch_id IS NOT DISTINCT FROM $3";
        let invite = "UPDATE seats SET rematch_ms = $3 WHERE match_id = $1 AND account_id <> $2 AND rematch_ms IS NULL
                      AND account_id NOT IN (SELECT account_id FROM mutes WHERE muted_id = $2)";
        let is_linked = self.change(sql!(link, ended.id, next.id, ended.rematch)).await?;
        if is_linked {
            self.change(sql!(invite, ended.id, next.creator, now_ms())).await?;
        }
        Ok(is_linked)
    }
}
