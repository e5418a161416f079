//! What a player brings to a seat.

use turnpike_engine::host::Rules;
use turnpike_protocol::{AccountId, Code, Failure, Json, http::Join};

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
    let party = |json: Json, source| {
        let announced = rules.announce(&json).map_err(failed)?;
        Ok::<_, Failure>(Some(Party { json, rules_version: rules.version(), announced, source }))
    };
    match entry {
        None if !rules.has_homes() => Ok((None, Vec::new())),
        Some(entry) if !rules.has_homes() => {
            let others = tx.parties(row.id, rules).await?.into_values().collect::<Vec<_>>();
            let admitted = rules.admit(options, entry, &others).map_err(invalid)?;
            Ok((party(admitted, Source::Chosen)?, Vec::new()))
        }
        _ if row.settings.seed_chosen => {
            let why = "A match with a chosen seed uses stock characters, and nothing is at stake.";
            match entry {
                Some(_) => Err(Failure::new(Code::InvalidEntry, why)),
                None => Ok((None, vec![why.into()])),
            }
        }
        _ => {
            let entry = entry.clone().unwrap_or_else(Json::empty_object);
            let stay = homes::lock(tx, account, rules).await?;
            let departure = stay.enter(options, &entry).map_err(invalid)?;
            tx.save_home(account, rules, &departure.home).await?;
            Ok((party(departure.party, Source::Home(rules.name()))?, departure.stakes))
        }
    }
}
