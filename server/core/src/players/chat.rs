//! Storing a line of chat, in the lobby or in a match.

use turnpike_protocol::{Code, Failure, MatchId, http::Account, socket::Chat, world::Remark};
use uuid::Uuid;

use super::Players;
use crate::{
    model::{Address, text},
    store::{RequestKey, Tx},
};

/// Reads the account again, as it may have been silenced or renamed since its socket opened.
async fn lock_speaker(tx: &mut Tx, speaker: &Account) -> Result<Account, Failure> {
    let stored = tx.read_active_account(speaker.id).await?;
    stored.check_not_silenced().map(|()| stored.account)
}

pub(crate) async fn say_in_lobby(
    players: &Players,
    speaker: &Account,
    remark: &Remark,
    key: &RequestKey,
) -> Result<(), Failure> {
    let (text, line) = (text::chat(&remark.text)?, Uuid::now_v7());
    let mut tx = players.store.begin().await?;
    let speaker = &lock_speaker(&mut tx, speaker).await?;
    if tx.claim_key(key, remark, line).await?.is_none() {
        tx.add_chat(None, speaker, line, text).await?;
    }
    Ok(tx.commit().await?)
}

/// Stores the line. The match's room then sends it out.
pub(crate) async fn say_in_match(
    players: &Players,
    id: MatchId,
    speaker: &Account,
    address: Address,
    typed: &str,
) -> Result<Chat, Failure> {
    let text = text::chat(typed)?;
    players.admission.storage.charge_chat(address, text.len())?;
    let mut tx = players.store.begin().await?;
    let speaker = &lock_speaker(&mut tx, speaker).await?;
    if tx.is_removed_from(id, speaker.id).await? {
        return Err(Failure::new(Code::Forbidden, "You have been removed from this match."));
    }
    let line = tx.add_chat(Some(id), speaker, Uuid::now_v7(), text).await?;
    Ok(tx.commit().await.map(|()| line)?)
}
