//! Narrows a game's form to what the server would accept. It asks the game's own code, so a game
//! need not state its limits twice.

use serde_json::{Map, Value};
use turnpike_engine::host::{Error, LoadedHome, Rules};
use turnpike_protocol::{
    AccountId, Json,
    form::{Field, Form, FormChoices},
    http::NewMatch,
};

use super::{Lobby, Result, content::Content, dry_run, settings};
use crate::{admission::JobOwner, model::Address, players::homes::Home, support::game_fault};

/// Each count of seats up to this is tried. Above it, the counts that work are taken to have no gaps.
const SEATS_TRIED_SINGLY: u16 = 8;

/// A game's form, with the host's own files among its values.
pub(crate) fn of(lobby: &Lobby, rules: Rules) -> Form {
    let mut form = lobby.games.served().form(rules.name()).cloned().unwrap_or_default();
    lobby.config().content.add_to(rules, &mut form);
    form
}

/// A refusal means that no match can have the chosen options, as with a faulty track file.
pub(crate) async fn narrow(
    lobby: &Lobby,
    address: Address,
    account: Option<AccountId>,
    rules: Rules,
    chosen: FormChoices,
) -> Result<Form> {
    let (mut form, config) = (of(lobby, rules), lobby.config());
    let home = match account {
        _ if !rules.has_homes() => None,
        Some(account) => Some(Home::read(&lobby.store, account, rules).await?),
        None => Some(Home::unfounded(AccountId(uuid::Uuid::nil()), rules)),
    };
    let owner = JobOwner::answer(address, account.map(|account| account.0));
    let narrowing = lobby.admission.rules_pool.run(owner, move || {
        if let Some((home, _)) = home.map(Home::open).transpose().map_err(game_fault)? {
            narrow_options(&mut form.options, &home, &chosen.options, |options| {
                config.content.resolve(rules, options)
            });
        }
        narrow_settings(&mut form.settings, rules, &config.content, &chosen).map(|()| form)
    });
    narrowing.await
}

/// Drops the values that the player's home could not enter with, such as a locked level.
fn narrow_options(
    fields: &mut [Field],
    home: &LoadedHome,
    chosen: &Map<String, Value>,
    resolve: impl Fn(Json) -> Json,
) {
    let mut earlier = Map::new();
    for field in fields.iter_mut().filter(|field| field.applies(chosen)) {
        let key = field.key.clone();
        keep(field, |value| {
            let mut options = earlier.clone();
            options.extend((!value.is_null()).then(|| (key.clone(), value.clone())));
            let entered = home.enter(&resolve(Json::of(&options)), &Json::empty_object());
            !matches!(entered, Err(Error::Refused(_)))
        });
        // A game's home code trusts its options, so it gets only values that the game itself offers.
        let is_offered = |value: &&Value| field.values.iter().any(|each| each.value == **value);
        earlier.extend(chosen.get(&key).filter(is_offered).map(|value| (key, value.clone())));
    }
}

fn narrow_settings(
    fields: &mut [Field],
    rules: Rules,
    content: &Content,
    chosen: &FormChoices,
) -> Result<()> {
    let options = Json::of(&chosen.options);
    let request = |seats: u16, turn_ms| {
        let request = NewMatch::builder().game(rules.name()).seats(seats.into());
        request.maybe_turn_ms(turn_ms).options(options.clone()).build()
    };
    let try_seats = |seats| dry_run(rules, content, &request(seats, None)).map(drop);
    let (fewest, most) = rules.seats().into_inner();
    let tried_singly = most.min(SEATS_TRIED_SINGLY.max(fewest));
    let mut counts = Vec::from_iter((fewest..=tried_singly).filter(|&it| try_seats(it).is_ok()));
    let Some(&smallest) = counts.first() else { return try_seats(fewest) };
    if counts.last() == Some(&tried_singly) {
        let offered = fields.iter().filter(|field| matches!(&*field.key, "players" | "bots"));
        let offered: usize = offered.map(|field| field.values.len() - 1).sum();
        let larger = Vec::from_iter(tried_singly + 1..=most.min(offered as u16));
        counts.extend(&larger[..larger.partition_point(|&it| try_seats(it).is_ok())]);
    }

    let number = |value: &Value| value.as_u64().unwrap_or(0) as u16;
    let mut players = 0;
    for field in fields {
        match field.key.as_str() {
            "players" => {
                keep(field, |value| Some(&number(value)) <= counts.last());
                let mut offered = field.values.iter().map(|each| number(&each.value));
                let own = offered.find(|&count| Some(count) == chosen.players);
                players = own.unwrap_or(number(&field.values[field.default].value));
            }
            "bots" => keep(field, |value| counts.contains(&(players + number(value)))),
            "turn_ms" => keep(field, |value| {
                settings::check(rules, content, &request(smallest, value.as_u64())).is_ok()
            }),
            _ => {}
        }
    }
    Ok(())
}

/// If no value is acceptable, the cause lies in another field, and all are kept.
fn keep(field: &mut Field, is_accepted: impl Fn(&Value) -> bool) {
    let kept = Vec::from_iter(field.values.iter().filter(|each| is_accepted(&each.value)).cloned());
    if !kept.is_empty() {
        let default = field.values.get(field.default);
        field.default = kept.iter().position(|each| Some(each) == default).unwrap_or(0);
        field.values = kept;
    }
}
