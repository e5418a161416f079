//! What a player brings to a seat.

use turnpike_engine::host::{Rules, Versioned};
use turnpike_protocol::{AccountId, Code, Json, Seat};

use super::{Lobby, Requester, Result, start};
use crate::{
    admission::JobOwner,
    model::{AccountStatus, Address, HomeChange, MatchRow, Player},
    players::homes::Home,
    store::{Edit, tables::seats::Party},
    support::{game_fault, game_refusal},
};

/// A larger entry still counts, but is not offered again. Four cars with their crews take under 1 KiB.
const KEPT_ENTRY_BYTES_MAX: usize = 4096;

/// A player and their party, ready to be seated. Nothing has been stored yet.
#[derive(Clone)]
pub(super) struct Joiner {
    pub(super) player: Player,
    pub(super) party: Option<Party>,
    pub(super) home: Option<HomeChange>,
    pub(super) stakes: Vec<String>,
    pub(super) warning: Option<String>,
}

/// Builds a player's party for a match, replacing any that they already have in it.
pub(super) async fn bring(
    lobby: &Lobby,
    owner: JobOwner,
    row: &MatchRow,
    who: &Requester,
    entry: Option<Json>,
) -> Result<Joiner> {
    let player = new_player(who.id, &who.name, lobby.admission.limits.tracked(who.address));
    bring_for(lobby, owner, row, player, entry).await
}

pub(super) fn new_player(account: AccountId, name: &str, address: Option<Address>) -> Player {
    Player {
        seat: Seat(0),
        account,
        name: name.into(),
        announced: None,
        address,
        account_status: AccountStatus::Good,
        is_bot: false,
        is_removed: false,
    }
}

pub(super) async fn bring_for(
    lobby: &Lobby,
    owner: JobOwner,
    row: &MatchRow,
    player: Player,
    entry: Option<Json>,
) -> Result<Joiner> {
    let (rules, options) = (lobby.games.rules(&row.settings.game)?, row.settings.options.clone());
    let account = player.account;
    let stakes = vec!["Nothing is at stake.".into()];
    let mut joiner = Joiner { player, party: None, home: None, stakes, warning: None };
    let home = match rules.has_homes() && !row.settings.seed_chosen {
        true => Some(Home::read(&lobby.store, account, rules).await?.recall_from(row.id)),
        false if entry.is_none() => return Ok(joiner),
        false => None,
    };
    // An event makes the party from its entry again at the start.
    let kept_entry = entry
        .clone()
        .filter(|entry| row.heat.is_some() || entry.text().len() <= KEPT_ENTRY_BYTES_MAX);
    let entry = entry.unwrap_or_else(Json::empty_object);
    let bringing = lobby.admission.rules_pool.run(owner, move || {
        let invalid = |error| game_refusal(Code::InvalidEntry, error);
        let json = match home {
            Some(home) => {
                let (loaded, change) = home.open().map_err(game_fault)?;
                let departure = loaded.enter(&options, &entry).map_err(invalid)?;
                joiner.home = Some(HomeChange { home: departure.home, ..change });
                (joiner.stakes, joiner.warning) = (departure.stakes, departure.warning);
                departure.party
            }
            None => rules.choose(&options, &entry).map_err(invalid)?,
        };
        joiner.player.announced = rules.announce(&json).map_err(game_fault)?;
        let stored = Versioned { json, rules_version: rules.version() };
        joiner.party =
            Some(Party { stored, entry: kept_entry, is_from_home: joiner.home.is_some() });
        Ok(joiner)
    });
    bringing.await
}

/// Runs the game's code, which refuses a party that clashes with those of the other players.
pub(super) fn check_party(rules: Rules, row: &MatchRow, player: &Player) -> Result<()> {
    let Some(announced) = &player.announced else { return Ok(()) };
    let others = row.players.iter().filter(|other| other.account != player.account);
    let others = Vec::from_iter(others.filter_map(|other| other.announced.clone()));
    rules.admit(announced, &others).map_err(|error| game_refusal(Code::InvalidEntry, error))
}

impl Joiner {
    /// Leaves the party at home, as an event takes it from there only when it starts.
    pub(super) fn staying_at_home(mut self) -> Self {
        self.home = None;
        self.party.iter_mut().for_each(|party| party.is_from_home = false);
        self
    }

    /// Adds the player to an edit, unless the game refuses their party.
    pub(super) async fn sit(self, lobby: &Lobby, mut edit: Edit, seat: Seat) -> Result<Edit> {
        let (rules, player) =
            (lobby.games.rules(&edit.row.settings.game)?, Player { seat, ..self.player });
        if player.announced.is_some() {
            let (row, player) = (edit.row.clone(), player.clone());
            let owner = start::owner(lobby, &row);
            let check = move || check_party(rules, &row, &player);
            lobby.admission.rules_pool.run(owner, check).await?;
        }
        edit.arrivals.insert(player.account);
        edit.parties.extend(self.party.map(|party| (player.account, party)));
        edit.homes.extend(self.home);
        edit.row.seating.reserved.remove(&seat);
        edit.row.players.retain(|other| other.account != player.account);
        edit.row.players.push(player);
        edit.row.players.sort_by_key(|player| player.seat);
        Ok(edit)
    }
}
