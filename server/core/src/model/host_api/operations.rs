use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use turnpike_protocol::world::Online;

/// `GET /host/status`
#[derive(Serialize, JsonSchema)]
pub(crate) struct HostStatus {
    /// Those that have run in the last hour.
    pub(crate) servers: Vec<ServerHistory>,
    pub(crate) online: Online,
}

/// One server's recent load.
#[derive(Serialize, JsonSchema)]
pub(crate) struct ServerHistory {
    pub(crate) name: String,
    pub(crate) is_up: bool,
    /// One for every 10 seconds, oldest first.
    pub(crate) samples: Vec<Sample>,
}

/// A server at one time. The counts of turns and errors are since the sample before.
#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) struct Sample {
    pub(crate) at_ms: u64,
    pub(crate) matches: i64,
    pub(crate) sockets: i64,
    pub(crate) turns: u64,
    pub(crate) late_turns: u64,
    pub(crate) errors: u64,
    pub(crate) is_draining: bool,
    /// Why its config file, as it now is, has been refused.
    pub(crate) config_problem: Option<String>,
}

/// `POST /host/drain` and `POST /host/undrain`
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Drain {
    /// Defaults to every server.
    pub(crate) server: Option<String>,
    /// What a drain announces. One of every server has a default.
    pub(crate) message: Option<String>,
}

/// The newest deliveries that have failed, and have not succeeded since.
#[derive(Serialize, JsonSchema)]
pub(crate) struct FailedWebhooks {
    /// How many there are in all.
    pub(crate) count: u64,
    pub(crate) deliveries: Vec<FailedWebhook>,
}

/// A delivery that has failed.
#[derive(Serialize, JsonSchema)]
pub(crate) struct FailedWebhook {
    pub(crate) webhook: String,
    pub(crate) event: String,
    #[serde(rename = "match")]
    pub(crate) match_code: String,
    pub(crate) queued_ms: u64,
    pub(crate) tries: u32,
    pub(crate) error: String,
    /// Null if it has been given up.
    pub(crate) next_try_ms: Option<u64>,
}
