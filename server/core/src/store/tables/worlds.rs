//! Each game's shared world.

use turnpike_engine::host::Versioned;
use turnpike_protocol::Json;

use crate::{
    model::{FORMAT, WorldChange},
    store::{Result, Store, Tx, check_format, sql},
};

impl Store {
    /// The world, unless no player has changed it yet, and the count of its changes.
    pub(crate) async fn world(&self, game: &str) -> Result<(Option<Versioned>, u64)> {
        let select = "SELECT changes, format, rules_version, world FROM worlds WHERE game = $1";
        let Some(row) = self.db.read(sql!(select, game)).await?.pop() else { return Ok((None, 0)) };
        check_format(row.number("format")?)?;
        let rules_version = row.number("rules_version")?;
        let world =
            row.json::<Option<Json>>("world")?.map(|json| Versioned { json, rules_version });
        Ok((world, row.number("changes")?))
    }
}

impl Tx {
    /// Locks the world, and returns whether it is still the one that the change was made from. Any
    /// accounts must be locked first.
    pub(crate) async fn lock_world(&mut self, change: &WorldChange) -> Result<bool> {
        let lock = "INSERT INTO worlds (game, format, rules_version) VALUES ($1, $2, $3)
                    ON CONFLICT (game) DO UPDATE SET changes = worlds.changes RETURNING changes";
        let row = self.read_one(sql!(lock, change.game, FORMAT, change.rules_version)).await?;
        Ok(row.number::<u64>("changes")? == change.changes)
    }

    /// The world must be locked.
    pub(crate) async fn save_world(&mut self, change: &WorldChange) -> Result<()> {
        let save = "UPDATE worlds SET changes = changes + 1, format = $2, rules_version = $3, world = $4 WHERE game = $1";
        let &WorldChange { game, rules_version, ref world, .. } = change;
        self.change(sql!(save, game, FORMAT, rules_version, world)).await.map(drop)
    }
}
