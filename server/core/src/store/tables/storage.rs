//! What each address's matches have stored in a day, over every server and restart.

use turnpike_protocol::Json;

use crate::{
    model::Address,
    store::{Result, Store, sql},
};

impl Store {
    /// Gives the day's total.
    pub(crate) async fn add_storage_use(
        &self,
        day: u64,
        address: Address,
        bytes: u64,
    ) -> Result<u64> {
        let add = "INSERT INTO storage_use (day, address, bytes) VALUES ($1, $2, $3)
                   ON CONFLICT (day, address) DO UPDATE SET bytes = storage_use.bytes + $3 RETURNING bytes";
        let (address, mut tx) = (Json::of(&address), self.begin().await?);
        let total = tx.read_one(sql!(add, day, &address, bytes)).await?.number("bytes")?;
        tx.commit().await.map(|()| total)
    }

    pub(crate) async fn addresses_that_stored(
        &self,
        day: u64,
        at_least: u64,
    ) -> Result<Vec<Address>> {
        let select =
            sql!("SELECT address FROM storage_use WHERE day = $1 AND bytes >= $2", day, at_least);
        self.db.read(select).await?.iter().map(|row| row.json("address")).collect()
    }
}
