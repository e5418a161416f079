//! Which account an outside identity has.

use std::collections::BTreeMap;

use turnpike_protocol::{AccountId, MatchId};

use crate::{
    model::outside_logins::{HOST_ISSUER, Identity},
    store::{Result, Row, Store, Tx, sql},
};

impl Store {
    pub(crate) async fn account_of(
        &self,
        issuer: &str,
        subject: &str,
    ) -> Result<Option<AccountId>> {
        let select = "SELECT account_id FROM identities WHERE issuer = $1 AND subject = $2";
        self.db.read(sql!(select, issuer, subject)).await?.first().map(Row::account).transpose()
    }

    pub(crate) async fn external_ids(&self, id: MatchId) -> Result<BTreeMap<AccountId, String>> {
        let select = "SELECT account_id, subject FROM seats JOIN identities USING (account_id)
                      WHERE match_id = $1 AND issuer = $2";
        let pair = |row: &Row| Ok((row.account()?, row.get("subject")?));
        self.db.read(sql!(select, id, HOST_ISSUER)).await?.iter().map(pair).collect()
    }
}

impl Tx {
    /// False if the identity has an account. If another transaction is giving it one, this waits for that.
    pub(crate) async fn add_identity(
        &mut self,
        identity: &Identity,
        id: AccountId,
    ) -> Result<bool> {
        let insert = "INSERT INTO identities (issuer, subject, account_id) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING";
        self.change(sql!(insert, &*identity.issuer, &*identity.subject, id)).await
    }

    pub(crate) async fn mark_as_outside(&mut self, id: AccountId) -> Result<()> {
        self.change(sql!("UPDATE accounts SET is_outside = true WHERE id = $1", id)).await.map(drop)
    }
}
