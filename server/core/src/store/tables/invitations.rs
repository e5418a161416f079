//! Invitations to sign up.

use turnpike_protocol::AccountId;
use uuid::Uuid;

use crate::{
    model::host_api::Invitation,
    store::{Result, Row, Store, Tx, sql},
    support::now_ms,
};

fn invitation(row: &Row, origin: &str) -> Result<Invitation> {
    let code: String = row.get("code")?;
    Ok(Invitation {
        link: format!("{origin}/?invitation={code}"),
        code,
        note: row.get("note")?,
        uses: row.number("uses")?,
        used: row.number("used")?,
        expires_ms: row.number("expires_ms")?,
    })
}

impl Tx {
    pub(crate) async fn add_invitation(
        &mut self,
        id: Uuid,
        code: &str,
        note: Option<&str>,
        uses: u32,
        expires_ms: u64,
    ) -> Result<()> {
        let insert = "INSERT INTO invitations (id, code, note, uses, expires_ms) VALUES ($1, $2, $3, $4, $5)";
        self.change(sql!(insert, id, code, note, uses, expires_ms)).await.map(drop)
    }

    pub(crate) async fn invitation(
        &mut self,
        id: Uuid,
        origin: &str,
    ) -> Result<Option<Invitation>> {
        let select = "SELECT code, note, uses, used, expires_ms FROM invitations WHERE id = $1";
        self.read(sql!(select, id)).await?.first().map(|row| invitation(row, origin)).transpose()
    }

    /// False if it is unknown, expired or used up.
    pub(crate) async fn use_invitation(&mut self, code: &str) -> Result<bool> {
        let update = "UPDATE invitations SET used = used + 1 WHERE code = $1 AND used < uses AND expires_ms > $2";
        self.change(sql!(update, code, now_ms())).await
    }

    /// Deletes the invitation that an account signed up with, and gives its code, if it could still be used.
    pub(crate) async fn delete_invitation_of(&mut self, id: AccountId) -> Result<Option<String>> {
        let delete =
            "DELETE FROM invitations WHERE code = (SELECT invitation FROM accounts WHERE id = $1)
                      AND used < uses AND expires_ms > $2 RETURNING code";
        self.read(sql!(delete, id, now_ms())).await?.first().map(|row| row.get("code")).transpose()
    }

    pub(crate) async fn delete_invitation(&mut self, code: &str) -> Result<bool> {
        self.change(sql!("DELETE FROM invitations WHERE code = $1", code)).await
    }
}

impl Store {
    /// Those that can still be used, newest first, each with its id.
    pub(crate) async fn invitations(
        &self,
        origin: &str,
        before: Uuid,
        limit: u32,
    ) -> Result<Vec<(Uuid, Invitation)>> {
        let select = "SELECT id, code, note, uses, used, expires_ms FROM invitations
                      WHERE id < $1 AND used < uses AND expires_ms > $2 ORDER BY id DESC LIMIT $3";
        let rows = self.db.read(sql!(select, before, now_ms(), limit)).await?;
        rows.iter().map(|row| Ok((row.get("id")?, invitation(row, origin)?))).collect()
    }
}
