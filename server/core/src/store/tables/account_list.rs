//! Accounts, as moderators see them.

use turnpike_protocol::AccountId;
use uuid::Uuid;

use super::accounts::{StoredAccount, account_columns, stored_account};
use crate::{
    model::{
        Name,
        host_api::{AccountDetails, AccountKind},
        outside_logins::HOST_ISSUER,
    },
    store::{Result, Row, Store, sql},
    support::now_ms,
};

macro_rules! details_where {
    ($condition:literal) => {
        concat!(
            "SELECT ",
            account_columns!(),
            ", created_ms, seen_ms, invitation, subject
             FROM accounts LEFT JOIN identities ON account_id = id AND issuer = $1
             WHERE standing <> 'deleted' AND ",
            $condition
        )
    };
}

fn details(row: &Row) -> Result<AccountDetails> {
    let StoredAccount { account, ban, silence, .. } = stored_account(row)?;
    Ok(AccountDetails {
        account,
        created_ms: row.number("created_ms")?,
        seen_ms: row.number("seen_ms")?,
        external_id: row.get("subject")?,
        invitation: row.get("invitation")?,
        ban,
        silence,
    })
}

impl Store {
    pub(crate) async fn account_details(&self, id: AccountId) -> Result<Option<AccountDetails>> {
        let found = self.db.read(sql!(details_where!("id = $2"), HOST_ISSUER, id)).await?;
        found.first().map(details).transpose()
    }

    /// The newest first.
    pub(crate) async fn list_accounts(
        &self,
        search: Option<&str>,
        only: Option<AccountKind>,
        before: Uuid,
        limit: u32,
    ) -> Result<Vec<AccountDetails>> {
        // Comparing with `replace` finds a part without giving `%` and `_` a meaning, as LIKE would.
        let select = details_where!(
            "id < $2 AND ($4 = '' OR replace(name_key, $5, '') <> name_key OR replace(login_key, $5, '') <> login_key
                          OR subject = $4 OR invitation = upper($4))
             AND CASE $6 WHEN 'banned' THEN standing = 'banned' WHEN 'silenced' THEN silenced_until_ms > $7
                         WHEN 'staff' THEN role <> 'player' WHEN 'bots' THEN is_bot ELSE true END
             ORDER BY id DESC LIMIT $3"
        );
        let search = search.unwrap_or_default().replace(char::is_control, " ");
        let search = search.trim();
        let key = Name::new(search).map(|name| name.key).unwrap_or_default();
        let only: Option<String> = turnpike_protocol::Json::of(&only).read()?;
        let select =
            sql!(select, HOST_ISSUER, before, limit, search, &*key, only.as_deref(), now_ms());
        self.db.read(select).await?.iter().map(details).collect()
    }
}
