use tokio_util::{sync::CancellationToken, task::TaskTracker};
use turnpike_engine::host::Rules;
use turnpike_protocol::{Code, Failure};

use crate::{
    hub::Hub,
    limits::{self, Rates},
    pool::Pool,
    store::Store,
};

/// What every request, socket and match shares.
pub(crate) struct App {
    pub(crate) games: Vec<Rules>,
    pub(crate) store: Store,
    pub(crate) hub: Hub,
    pub(crate) rules_pool: Pool,
    /// Apart from the rules, so that a rush of logins delays no turn.
    pub(crate) password_pool: Pool,
    pub(crate) rates: Rates,
    pub(crate) public_url: Option<String>,
    pub(crate) stopping: CancellationToken,
    /// What a stopping server waits for.
    pub(crate) tasks: TaskTracker,
}

impl App {
    pub(crate) fn new(
        games: Vec<Rules>,
        store: Store,
        public_url: Option<String>,
        limit_rates: bool,
    ) -> Self {
        // Never one, or a long turn would hold up every other match.
        let cores = std::thread::available_parallelism().map_or(2, |cores| cores.get().max(2));
        Self {
            games,
            store,
            hub: Hub::new(),
            rules_pool: Pool::new(cores),
            password_pool: Pool::new(limits::PASSWORD_HASHES_MAX),
            rates: Rates::new(limit_rates),
            public_url,
            stopping: CancellationToken::new(),
            tasks: TaskTracker::new(),
        }
    }

    pub(crate) fn rules(&self, game: &str) -> Result<Rules, Failure> {
        self.games.iter().find(|rules| rules.name() == game).copied().ok_or_else(|| {
            let known = self.games.iter().map(Rules::name).collect::<Vec<_>>().join(", ");
            Failure::new(
                Code::UnknownGame,
                format!("There is no game {game:?} here, only {known}."),
            )
        })
    }
}
