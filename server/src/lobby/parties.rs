//! What a player brings to a seat.

use turnpike_engine::host::{Rules, Versioned};
use turnpike_protocol::{Code, Json, Seat};

use super::{Requester, Result};
use crate::{
    app::App,
    homes::Home,
    pool::Bill,
    room::{failed, refused},
    store::{
        homes::HomeChange,
        matches::{MatchRow, Player, Standing},
        rooms::Edit,
        seats::Party,
    },
};

/// A player who is ready to sit down. Nothing of it has been stored.
#[derive(Clone)]
pub(super) struct Arrival {
    player: Player,
    pub(super) party: Option<Party>,
    home: Option<HomeChange>,
    pub(super) stakes: Vec<String>,
}

/// Makes up a player's party for a match, in place of any that they have in it.
pub(super) async fn bring(
    app: &App,
    bill: Bill,
    row: &MatchRow,
    who: &Requester,
    entry: Option<Json>,
) -> Result<Arrival> {
    let (rules, options) = (app.rules(&row.settings.game)?, row.settings.options.clone());
    let player = Player {
        seat: Seat(0),
        account: who.id,
        name: who.name.clone(),
        announced: None,
        address: app.quotas.tracked(who.address),
        standing: Standing::Good,
    };
    let mut arrival =
        Arrival { player, party: None, home: None, stakes: vec!["Nothing is at stake.".into()] };
    let home = match rules.has_homes() && !row.settings.seed_chosen {
        true => Some(Home::read(&app.store, who.id, rules).await?.recall_from(row.id)),
        false if entry.is_none() => return Ok(arrival),
        false => None,
    };
    let entry = entry.unwrap_or_else(Json::empty_object);
    let bringing = app.rules_pool.run(bill, move || {
        let invalid = |error| refused(Code::InvalidEntry, error);
        let json = match home {
            Some(home) => {
                let (stay, change) = home.visit().map_err(failed)?;
                let departure = stay.enter(&options, &entry).map_err(invalid)?;
                arrival.home = Some(HomeChange { home: departure.home, ..change });
                arrival.stakes = departure.stakes;
                departure.party
            }
            None => rules.choose(&options, &entry).map_err(invalid)?,
        };
        arrival.player.announced = rules.announce(&json).map_err(failed)?;
        let stored = Versioned { json, rules_version: rules.version() };
        arrival.party = Some(Party { stored, is_from_home: arrival.home.is_some() });
        Ok(arrival)
    });
    bringing.await
}

/// Runs the game's code, which refuses a party that clashes with those of the other players.
pub(super) fn admit(rules: Rules, row: &MatchRow, player: &Player) -> Result<()> {
    let Some(announced) = &player.announced else { return Ok(()) };
    let others = row.players.iter().filter(|other| other.account != player.account);
    let others = Vec::from_iter(others.filter_map(|other| other.announced.clone()));
    rules.admit(announced, &others).map_err(|error| refused(Code::InvalidEntry, error))
}

impl Arrival {
    /// Adds the player to an edit, unless the game refuses their party.
    pub(super) async fn sit(self, app: &App, mut edit: Edit, seat: Seat) -> Result<Edit> {
        let (rules, player) = (app.rules(&edit.row.settings.game)?, Player { seat, ..self.player });
        if player.announced.is_some() {
            let (row, player) = (edit.row.clone(), player.clone());
            app.rules_pool
                .run(super::start::bill(app, &row), move || admit(rules, &row, &player))
                .await?;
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
