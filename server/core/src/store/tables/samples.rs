//! Each server's recent load. It is stored, so that any server can show all, and a crash loses none.

use turnpike_protocol::Json;

use crate::{
    model::host_api::Sample,
    store::{Result, Row, Store, sql},
};

impl Store {
    pub(crate) async fn add_sample(&self, server: &str, sample: &Sample) -> Result<()> {
        let insert = "INSERT INTO samples (server, at_ms, sample) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING";
        self.change(sql!(insert, server, sample.at_ms, &Json::of(sample))).await
    }

    /// Each with its server's name. They are in the order of those, and then of time.
    pub(crate) async fn samples(&self) -> Result<Vec<(String, Sample)>> {
        let rows =
            self.db.read(sql!("SELECT server, sample FROM samples ORDER BY server, at_ms")).await?;
        rows.iter().map(|row: &Row| Ok((row.get("server")?, row.json("sample")?))).collect()
    }
}
