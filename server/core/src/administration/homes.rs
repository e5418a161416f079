//! Reading and replacing a player's home, as it is stored.

use serde_json::{Map, Value, json};
use turnpike_engine::host::{Fault, Rules};
use turnpike_protocol::{AccountId, Code, Failure, Json};

use super::{Result, lock_target};
use crate::{
    model::{Actor, host_api::RawHome},
    players::{
        Players, grants,
        homes::{self, Home},
    },
    store::{RequestKey, Store},
};

pub(crate) async fn read(players: &Players, id: AccountId, rules: Rules) -> Result<RawHome> {
    let (_, change) = grants::open(players, id, rules).await?;
    Ok(RawHome { revision: change.changes, home: change.home })
}

/// A game may skip a field that it does not know, so a mistyped one would change nothing. It may
/// also leave out one that is empty.
fn dropped_key(sent: &Json, kept: &Json) -> Option<String> {
    let [sent, kept] =
        [sent, kept].map(|home| home.read::<Map<String, Value>>().unwrap_or_default());
    let empty = [json!(null), json!(false), json!(0), json!(""), json!([]), json!({})];
    let mut fields = sent.into_iter();
    fields
        .find(|(key, value)| !kept.contains_key(key) && !empty.contains(value))
        .map(|(key, _)| key)
}

pub(crate) async fn replace(
    (store, players): (&Store, &Players),
    actor: &Actor,
    (id, rules): (AccountId, Rules),
    new: &RawHome,
    key: &RequestKey,
) -> Result<()> {
    let _editing = homes::lock_for_editing(players, id).await;
    let home = Home::read(store, id, rules).await?.replaced_by(new.home.clone());
    let checking = grants::run(players, id, move || {
        let (loaded, change) = home.open()?;
        // A home that the game cannot show would lock its player out.
        loaded.look().and(loaded.roster()).and(loaded.reread()).map(|kept| (change, kept))
    });
    let unfit = |fault: Fault| Failure::new(Code::BadRequest, format!("home: {fault}"));
    let (change, kept) = checking.await.map_err(unfit)?;
    if let Some(key) = dropped_key(&new.home, &kept) {
        return Err(Failure::new(Code::BadRequest, format!("home: it has no field {key:?}")));
    }
    let (mut tx, _) = lock_target(store, actor, id).await?;
    if tx.claim_key(key, new, id.0).await?.is_some() {
        return Ok(());
    }
    if change.changes != new.revision || !tx.save_home(&change).await? {
        return Err(Failure::new(
            Code::Outdated,
            "The home has changed since that revision. Read it again.",
        ));
    }
    Ok(tx.commit_audited(actor, "change-home", Some(id), rules.name()).await?)
}
