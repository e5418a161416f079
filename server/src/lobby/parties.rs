//! What a player brings to a seat.

use turnpike_engine::host::Rules;
use turnpike_protocol::{AccountId, Code, Json, http::Join};

use super::Result;
use crate::{
    homes,
    room::{failed, refused},
    store::{
        Tx,
        matches::MatchRow,
        seats::{Party, Source},
    },
};

/// Makes up a party for a player who has none in the match, and says what is at stake.
pub(super) async fn bring(
    tx: &mut Tx,
    rules: Rules,
    row: &MatchRow,
    account: AccountId,
    Join { entry, .. }: &Join,
) -> Result<(Option<Party>, Vec<String>)> {
    let (options, invalid) = (&row.settings.options, |error| refused(Code::InvalidEntry, error));
    let (json, source, stakes) = if rules.has_homes() && !row.settings.seed_chosen {
        let entry = entry.clone().unwrap_or_else(Json::empty_object);
        let departure =
            homes::lock(tx, account, rules).await?.enter(options, &entry).map_err(invalid)?;
        tx.save_home(account, rules, &departure.home).await?;
        (departure.party, Source::Home(rules.name()), departure.stakes)
    } else {
        let stakes = vec!["Nothing is at stake.".into()];
        let Some(entry) = entry else { return Ok((None, stakes)) };
        (rules.choose(options, entry).map_err(invalid)?, Source::Chosen, stakes)
    };
    let announced = rules.announce(&json).map_err(failed)?;
    if let Some(announced) = &announced {
        let others = row.players.iter().filter(|player| player.account != account);
        let others: Vec<_> = others.filter_map(|player| player.announced.clone()).collect();
        rules.admit(announced, &others).map_err(invalid)?;
    }
    Ok((Some(Party { json, rules_version: rules.version(), announced, source }), stakes))
}
