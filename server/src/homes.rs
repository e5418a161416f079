//! Opening an account's home in a game.

use turnpike_engine::host::{Rules, Stay};
use turnpike_protocol::{AccountId, Failure};

use crate::{app::App, clock::now_ms, room::failed, store::Tx};

/// To look at. A new home is stored at once, so that what it offers is still there to be taken.
pub(crate) async fn open(app: &App, account: AccountId, rules: Rules) -> Result<Stay, Failure> {
    if let Some(stored) = app.store.home(account, rules.name()).await? {
        return rules.visit(stored, now_ms()).map_err(failed);
    }
    let mut tx = app.store.begin().await?;
    let stay = lock(&mut tx, account, rules).await?;
    tx.save_home(account, rules, stay.stored()).await?;
    tx.commit().await?;
    Ok(stay)
}

/// To change, and save before the transaction ends.
pub(crate) async fn lock(tx: &mut Tx, account: AccountId, rules: Rules) -> Result<Stay, Failure> {
    rules.visit(tx.lock_home(account, rules.name()).await?, now_ms()).map_err(failed)
}
