//! A script's options, scene and state. Each is stored as the script's own JSON.

use std::{
    collections::BTreeMap,
    sync::{
        Arc, Mutex, MutexGuard, OnceLock, PoisonError,
        atomic::{AtomicU64, Ordering},
    },
    time::Instant,
};

use serde::{Deserialize, Deserializer, Serialize, de::Error};
use serde_json::{Map, Value};
use turnpike_engine::{Json, Report, Seat, Status, host::Caller};

use crate::{input::Input, limits::TIME_OUTS_MAX, load::Code};

/// Each option that has a field is one of the field's values, and by default its default.
#[derive(Serialize)]
pub(crate) struct Options(BTreeMap<String, Json>);

impl<'de> Deserialize<'de> for Options {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Input(json) = Input::deserialize(deserializer)?;
        let mut options: BTreeMap<String, Json> = json.read().map_err(D::Error::custom)?;
        let mut values: Map<String, Value> = json.read().map_err(D::Error::custom)?;
        for field in &Code::of(Caller::current().script()).fields {
            if !field.applies(&values) {
                continue;
            }
            let (key, default) = (&field.key, &field.values[field.default].value);
            match values.get(key).filter(|value| !value.is_null()) {
                None if default.is_null() => {}
                None => {
                    options.insert(key.clone(), Json::of(default));
                    values.insert(key.clone(), default.clone());
                }
                Some(value) if field.takes_a_file && value.is_object() => {}
                Some(value) if field.values.iter().any(|each| each.value == *value) => {}
                Some(_) => {
                    let offered =
                        Vec::from_iter(field.values.iter().map(|each| each.value.to_string()));
                    return Err(D::Error::custom(format!(
                        "{key}: must be one of {}",
                        offered.join(", ")
                    )));
                }
            }
        }
        Ok(Self(options))
    }
}

#[derive(Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Scene {
    pub(crate) json: Json,
    /// Tells this match from every other in memory.
    #[serde(skip, default = "new_key")]
    pub(crate) key: u64,
    /// That of the script that the match is played on.
    #[serde(skip, default = "current_version")]
    pub(super) rules_version: u32,
    #[serde(skip)]
    time_outs: Mutex<Vec<(Seat, Instant)>>,
}

fn new_key() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

fn current_version() -> u32 {
    Caller::current().rules.version()
}

impl Scene {
    pub(super) fn new(json: Json) -> Self {
        Self { json, key: new_key(), rules_version: current_version(), time_outs: Mutex::default() }
    }

    pub(crate) fn note_time_out(&self, seat: Seat) {
        lock(&self.time_outs).push((seat, Instant::now()));
    }

    pub(crate) fn has_timed_out_too_often(&self, seat: Seat) -> bool {
        let mut time_outs = lock(&self.time_outs);
        time_outs.retain(|(_, at)| at.elapsed() < TIME_OUTS_MAX.1);
        time_outs.iter().filter(|(other, _)| *other == seat).count() >= TIME_OUTS_MAX.0
    }
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct State {
    pub(crate) json: Json,
    #[serde(skip)]
    pub(super) memo: Arc<Memo>,
}

impl State {
    pub(super) fn new(json: Json) -> Self {
        Self { json, memo: Arc::default() }
    }
}

/// What the script has said about one state, so that it is not asked again.
#[derive(Default)]
pub(super) struct Memo {
    pub(super) status: PerTurn<Status>,
    pub(super) views: PerTurn<Arc<[Json]>>,
    /// A room asks this whenever it sets its timer, which it does on a thread that serves sockets.
    decided: Mutex<Option<(Vec<Seat>, bool)>>,
    /// The last orders that `isInstant` was asked about, as both a room and `check` ask.
    instant: Mutex<Option<(Seat, Json, bool)>>,
    /// With `checkByPlaying`, the last orders that were tried, and what came of them.
    tried: Mutex<Option<(Seat, Json, Played)>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Memo {
    pub(super) fn is_decided_by(&self, resigning: &[Seat], ask: impl FnOnce() -> bool) -> bool {
        let mut decided = lock(&self.decided);
        if let Some((_, answer)) = decided.as_ref().filter(|(earlier, _)| earlier == resigning) {
            return *answer;
        }
        // If the script fails, this answer stands.
        *decided = Some((resigning.into(), false));
        decided.insert((resigning.into(), ask())).1
    }

    pub(super) fn is_instant(
        &self,
        seat: Seat,
        orders: &Input,
        ask: impl FnOnce() -> bool,
    ) -> bool {
        let known =
            lock(&self.instant).take().filter(|last| (last.0, &last.1) == (seat, &orders.0));
        let answer = known.map_or_else(ask, |(.., answer)| answer);
        *lock(&self.instant) = Some((seat, orders.0.clone(), answer));
        answer
    }

    pub(super) fn keep_trial(&self, seat: Seat, orders: &Input, played: Played) {
        *lock(&self.tried) = Some((seat, orders.0.clone(), played));
    }

    pub(super) fn take_trial(&self, seat: Seat, orders: &Input) -> Option<Played> {
        let (_, _, played) =
            lock(&self.tried).take_if(|tried| (tried.0, &tried.1) == (seat, &orders.0))?;
        Some(played)
    }
}

/// The state after a turn, and its report.
pub(super) type Played = (Json, Report);

/// A result may depend on the turn too, through `Date` or `Math.random`.
pub(super) struct PerTurn<T>(OnceLock<(u32, T)>);

impl<T> Default for PerTurn<T> {
    fn default() -> Self {
        Self(OnceLock::new())
    }
}

impl<T: Clone> PerTurn<T> {
    pub(super) fn for_this_turn(&self, compute: impl FnOnce() -> T) -> T {
        let turn = Caller::current().turn;
        if let Some((_, value)) = self.0.get().filter(|(own, _)| *own == turn) {
            return value.clone();
        }
        let value = compute();
        self.0.set((turn, value.clone())).ok();
        value
    }
}
