//! The scripts' sources. None is ever deleted, so that a saved replay can always be verified.

use turnpike_engine::host::Script;

use crate::store::{Result, Store, sql};

impl Store {
    pub(crate) async fn save_script(
        &self,
        Script { hash, file, source, .. }: &Script,
    ) -> Result<()> {
        let insert =
            "INSERT INTO scripts (hash, file, source) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING";
        self.change(sql!(insert, hash.as_str(), file.as_str(), source.as_bytes())).await
    }

    /// Its file's name, and its source.
    pub(crate) async fn script(&self, hash: &str) -> Result<Option<(String, Vec<u8>)>> {
        let rows =
            self.db.read(sql!("SELECT file, source FROM scripts WHERE hash = $1", hash)).await?;
        rows.first().map(|row| Ok((row.get("file")?, row.get("source")?))).transpose()
    }
}
