//! Runs heavy work off the IO threads, and shares the time fairly.
//!
//! Jobs are ordered by arrival time plus a penalty for their owner's recent CPU use. So light users
//! go first, and no job starves. Jobs cannot be interrupted, so one thread is reserved for light
//! users. A light user's quick job skips the queue and runs on its caller's thread, as handing it over
//! would cost more than the job.

use std::{
    collections::{BTreeMap, HashMap},
    panic::{AssertUnwindSafe, catch_unwind, resume_unwind},
    sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use tokio::sync::oneshot;
use turnpike_protocol::MatchId;
use uuid::Uuid;

use super::watchdog::{self, Stuck};
use crate::{model::Address, support::lock};

/// A script's built-in functions can recurse as far as its memory allows. Only the pages in use cost anything.
const STACK_BYTES: usize = 256 << 20;
const USE_HALF_LIFE: Duration = Duration::from_secs(2);
/// A user is light below this decayed CPU time, which is about a tenth of a core sustained.
const LIGHT_SECONDS_MAX: f64 = 0.3;
/// The assumed cost of an unfinished job, so that a burst of jobs cannot all count as light.
const UNFINISHED_SECONDS: f64 = LIGHT_SECONDS_MAX;
/// An address may have this many turns in progress and still count as light, as a few of its
/// matches may close a turn together.
const LIGHT_TURNS_AT_ONCE: f64 = 4.0;
/// Jobs that skip the queue may take this much together, which is about a third of a core. Otherwise
/// many light users could fill a thread that serves sockets.
const SKIPPING_SECONDS_MAX: f64 = 1.0;
/// A subject's own use outweighs its address's, to rank users who share an address.
const SUBJECT_WEIGHT: f64 = 4.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Urgency {
    /// A turn that a player is waiting for.
    Turn,
    /// A preview, a catch-up or a request.
    Answer,
    /// A turn that no player is there for.
    Background,
}

/// Who a job's CPU time is charged to.
#[derive(Clone, Copy)]
pub(crate) struct JobOwner {
    pub(crate) urgency: Urgency,
    pub(crate) address: Option<Address>,
    /// A match or an account.
    pub(crate) subject: Option<Uuid>,
}

impl JobOwner {
    pub(crate) fn answer(address: Address, subject: Option<Uuid>) -> Self {
        Self { urgency: Urgency::Answer, address: Some(address), subject }
    }

    /// Users with no account share one subject key per address.
    fn usage_keys(self) -> [UsageKey; 2] {
        let subject = self.subject.map_or(UsageKey::Anonymous(self.address), UsageKey::Subject);
        [subject, UsageKey::Address(self.address)]
    }
}

/// How a job went.
#[derive(Clone, Copy)]
pub(crate) struct JobStats {
    pub(crate) owner: JobOwner,
    pub(crate) took: Duration,
    /// If false, the pool may have delayed the job on purpose.
    pub(crate) was_light: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum UsageKey {
    Subject(Uuid),
    Anonymous(Option<Address>),
    Address(Option<Address>),
    /// All the jobs that have skipped the queue.
    Skipping,
}

#[derive(Clone)]
pub(crate) struct Pool(Arc<Inner>);

struct Inner {
    queue: Mutex<Queue>,
    job_added: Condvar,
}

/// Arrival time plus penalty, then a sequence number to break ties.
type QueuePosition = (Instant, u64);
type SortedJobs = BTreeMap<QueuePosition, Job>;

struct Job {
    owner: JobOwner,
    /// Returns a callback that delivers the result. Call it after recording the CPU time.
    work: Box<dyn FnOnce() -> Callback + Send>,
    stuck: Option<oneshot::Sender<Stuck>>,
}

/// Its argument is how long the job ran.
type Callback = Box<dyn FnOnce(Duration)>;

#[derive(Default)]
struct Queue {
    free: usize,
    /// If false, only its subject's own CPU use decides whether a turn or a quick job is light.
    judges_by_address: bool,
    light: SortedJobs,
    others: SortedJobs,
    arrivals: u64,
    /// CPU seconds used, and the time from which that figure decays.
    used: HashMap<UsageKey, (f64, Instant)>,
    unfinished: HashMap<UsageKey, u32>,
}

/// Removes a job from the queue if its caller is cancelled.
struct QueuedJob<'a>(&'a Pool, QueuePosition);

impl Drop for QueuedJob<'_> {
    fn drop(&mut self) {
        let queue = &mut *self.0.queue();
        if let Some(job) = queue.light.remove(&self.1).or_else(|| queue.others.remove(&self.1)) {
            queue.charge(job.owner, Duration::ZERO, Instant::now());
        }
    }
}

fn decayed(&(seconds, at): &(f64, Instant), now: Instant) -> f64 {
    seconds * 0.5f64.powf((now - at).div_duration_f64(USE_HALF_LIFE))
}

impl Queue {
    fn used(&self, key: UsageKey, now: Instant) -> f64 {
        self.used.get(&key).map_or(0.0, |used| decayed(used, now))
    }

    fn add_use(&mut self, key: UsageKey, time: Duration, now: Instant) {
        let used = self.used.entry(key).or_insert((0.0, now));
        *used = (decayed(used, now) + time.as_secs_f64(), now);
    }

    /// Records the CPU time of a queued job that has finished or been cancelled.
    fn charge(&mut self, owner: JobOwner, time: Duration, now: Instant) {
        for key in owner.usage_keys() {
            self.add_use(key, time, now);
            match self.unfinished.get_mut(&key) {
                Some(count) if *count > 1 => *count -= 1,
                _ => _ = self.unfinished.remove(&key),
            }
        }
    }

    fn may_skip_the_queue(&self, owner: JobOwner, now: Instant) -> bool {
        let [subject, address] = owner.usage_keys();
        let is_light = |key| self.used(key, now) < LIGHT_SECONDS_MAX;
        owner.urgency != Urgency::Background
            && self.used(UsageKey::Skipping, now) < SKIPPING_SECONDS_MAX
            && is_light(subject)
            && (!self.judges_by_address || is_light(address))
    }

    fn join(&mut self, job: Job, now: Instant) -> QueuePosition {
        let owner = job.owner;
        let [subject, address] = owner.usage_keys().map(|key| {
            let count = self.unfinished.entry(key).or_default();
            *count += 1;
            f64::from(*count - 1) * UNFINISHED_SECONDS + self.used(key, now)
        });
        let is_address_heavy = self.judges_by_address
            && owner.address.is_some()
            && (self.used(UsageKey::Address(owner.address), now) >= LIGHT_SECONDS_MAX
                || address >= LIGHT_TURNS_AT_ONCE * UNFINISHED_SECONDS);
        let (weight, is_light) = match owner.urgency {
            Urgency::Turn => (0.1, subject < LIGHT_SECONDS_MAX && !is_address_heavy),
            Urgency::Answer => (1.0, subject.max(address) < LIGHT_SECONDS_MAX),
            Urgency::Background => (4.0, false),
        };
        let delay = Duration::from_secs_f64(weight * (0.01 + SUBJECT_WEIGHT * subject + address));
        self.arrivals += 1;
        let position = (now + delay, self.arrivals);
        if is_light { &mut self.light } else { &mut self.others }.insert(position, job);
        position
    }

    /// Takes the next job that may start, and counts a thread as busy.
    fn next(&mut self) -> Option<Job> {
        let queues = [&mut self.light, &mut self.others].into_iter().take(self.free);
        let first =
            queues.filter_map(SortedJobs::first_entry).min_by_key(|first| *first.key())?.remove();
        self.free -= 1;
        Some(first)
    }
}

impl Pool {
    /// Needs at least two threads, as one is reserved for light jobs. Tokio's large blocking pool
    /// is avoided because the allocator retains each thread's peak memory.
    pub(crate) fn new(threads: usize, judges_by_address: bool) -> Self {
        let queue = Mutex::new(Queue { free: threads, judges_by_address, ..Queue::default() });
        let pool = Self(Arc::new(Inner { queue, job_added: Condvar::new() }));
        (0..threads).for_each(|_| pool.add_thread());
        pool
    }

    fn add_thread(&self) {
        let (pool, thread) = (self.clone(), std::thread::Builder::new().stack_size(STACK_BYTES));
        thread.spawn(move || pool.work()).expect("the system can start a thread");
    }

    fn queue(&self) -> MutexGuard<'_, Queue> {
        lock(&self.0.queue)
    }

    /// A match's CPU time is charged to whichever of the addresses has used least, so that one
    /// heavy user does not slow the other players.
    pub(crate) fn owner_for_match(
        &self,
        urgency: Urgency,
        id: MatchId,
        addresses: &[Address],
    ) -> JobOwner {
        let address = if addresses.iter().all(|key| *key == addresses[0]) {
            addresses.first()
        } else {
            let (queue, now) = (self.queue(), Instant::now());
            let used = |address: &Address| queue.used(UsageKey::Address(Some(*address)), now);
            addresses.iter().min_by(|one, other| used(one).total_cmp(&used(other)))
        };
        JobOwner { urgency, address: address.copied(), subject: Some(id.0) }
    }

    pub(crate) async fn run<T: Send + 'static>(
        &self,
        owner: JobOwner,
        job: impl FnOnce() -> T + Send + 'static,
    ) -> T {
        self.run_queued(owner, job, None).await.0
    }

    /// Like [`run_with_stats`](Self::run_with_stats), but it gives up on a job in which a script is stuck.
    pub(crate) async fn run_script<T: Send + 'static>(
        &self,
        owner: JobOwner,
        job: impl FnOnce() -> T + Send + 'static,
    ) -> Result<(T, JobStats), Stuck> {
        let (stuck, is_stuck) = oneshot::channel();
        tokio::select! {
            done = self.run_queued(owner, job, Some(stuck)) => Ok(done),
            Ok(stuck) = is_stuck => Err(stuck),
        }
    }

    /// Pass `is_quick` only for a job that is sure to take under a millisecond or so.
    pub(crate) async fn run_with_stats<T: Send + 'static>(
        &self,
        owner: JobOwner,
        is_quick: bool,
        job: impl FnOnce() -> T + Send + 'static,
    ) -> (T, JobStats) {
        let start = Instant::now();
        if !(is_quick && self.queue().may_skip_the_queue(owner, start)) {
            return self.run_queued(owner, job, None).await;
        }
        let (result, end) = (job(), Instant::now());
        let (mut queue, keys) = (self.queue(), owner.usage_keys().into_iter());
        keys.chain([UsageKey::Skipping]).for_each(|key| queue.add_use(key, end - start, end));
        (result, JobStats { owner, took: end - start, was_light: true })
    }

    async fn run_queued<T: Send + 'static>(
        &self,
        owner: JobOwner,
        job: impl FnOnce() -> T + Send + 'static,
        stuck: Option<oneshot::Sender<Stuck>>,
    ) -> (T, JobStats) {
        let ((answer, answered), span) = (oneshot::channel(), tracing::Span::current());
        let work = Box::new(move || -> Callback {
            let result = catch_unwind(AssertUnwindSafe(|| span.in_scope(job)));
            Box::new(move |took| drop(answer.send((result, took))))
        });
        let (_queued, was_light, has_a_free_thread) = {
            let mut queue = self.queue();
            let position = queue.join(Job { owner, work, stuck }, Instant::now());
            (QueuedJob(self, position), queue.light.contains_key(&position), queue.free > 0)
        };
        if has_a_free_thread {
            self.0.job_added.notify_one();
        }
        let (result, took) = answered.await.expect("only `QueuedJob` removes a job");
        (result.unwrap_or_else(|panic| resume_unwind(panic)), JobStats { owner, took, was_light })
    }

    fn work(&self) {
        let pool = self.clone();
        let watched = watchdog::watch_this_thread(move || {
            pool.queue().free += 1;
            pool.add_thread();
        });
        loop {
            let Job { owner, work, stuck } = self.wait_for_a_job();
            watched.begin_job(stuck);
            let start = Instant::now();
            let deliver = work();
            let (was_replaced, end, mut queue) = (watched.end_job(), Instant::now(), self.queue());
            queue.charge(owner, end - start, end);
            queue.free += usize::from(!was_replaced);
            drop(queue);
            deliver(end - start);
            if was_replaced {
                return;
            }
        }
    }

    fn wait_for_a_job(&self) -> Job {
        let mut queue = self.queue();
        loop {
            if let Some(job) = queue.next() {
                return job;
            }
            queue = self.0.job_added.wait(queue).unwrap_or_else(PoisonError::into_inner);
        }
    }

    pub(crate) fn drop_idle_entries(&self) {
        let (used, now) = (&mut self.queue().used, Instant::now());
        used.retain(|_, used| decayed(used, now) > 1e-4);
        used.shrink_to_fit();
    }
}

#[cfg(test)]
mod tests {
    use std::net::IpAddr;

    use super::{Urgency::*, *};

    fn owner(urgency: Urgency, address: u8, subject: u128) -> JobOwner {
        let address = Some(IpAddr::from([192, 0, 2, address]).into());
        JobOwner { urgency, address, subject: Some(Uuid::from_u128(subject)) }
    }

    /// Which jobs start on `free` threads, in order, after subject 1 at address 1 has used 2 s.
    fn started(free: usize, jobs: &[(u64, JobOwner)]) -> Vec<usize> {
        let (mut queue, start) =
            (Queue { free, judges_by_address: true, ..Queue::default() }, Instant::now());
        queue.charge(owner(Answer, 1, 1), Duration::from_secs(2), start);
        let (deliver, delivered) = std::sync::mpsc::channel();
        for (index, &(seconds, owner)) in jobs.iter().enumerate() {
            let deliver = deliver.clone();
            let work =
                Box::new(move || Box::new(move |_| deliver.send(index).unwrap()) as Callback);
            queue.join(Job { stuck: None, owner, work }, start + Duration::from_secs(seconds));
        }
        std::iter::from_fn(|| queue.next()).for_each(|job| (job.work)()(Duration::ZERO));
        delivered.try_iter().collect()
    }

    #[test]
    fn a_match_is_charged_to_its_lightest_address() {
        let (pool, [heavy, light]) = (Pool::new(0, true), [1, 2].map(|host| owner(Turn, host, 1)));
        pool.queue().charge(heavy, Duration::from_secs(2), Instant::now());
        let addresses = [heavy, light].map(|owner| owner.address.unwrap());
        assert_eq!(
            pool.owner_for_match(Turn, MatchId(Uuid::nil()), &addresses).address,
            light.address
        );
    }

    #[test]
    fn a_job_whose_caller_has_left_is_forgotten() {
        let pool = Pool::new(0, true);
        assert!(
            futures_util::FutureExt::now_or_never(pool.run(owner(Turn, 1, 1), || ())).is_none()
        );
        let queue = pool.queue();
        assert_eq!((queue.light.len(), queue.unfinished.len()), (0, 0));
    }

    #[test]
    fn awaited_turns_go_first_and_heavy_users_and_their_new_guests_last() {
        let jobs = [
            owner(Answer, 1, 1),
            owner(Answer, 1, 2),
            owner(Background, 2, 3),
            owner(Answer, 3, 4),
            owner(Turn, 4, 5),
        ];
        assert_eq!(started(9, &jobs.map(|job| (0, job))), [4, 3, 2, 1, 0]);
    }

    #[test]
    fn the_last_thread_is_for_light_users() {
        let jobs =
            [owner(Turn, 1, 1), owner(Answer, 1, 2), owner(Background, 2, 3)].map(|job| (0, job));
        assert_eq!(started(1, &jobs), [] as [usize; 0]);
        assert_eq!(started(1, &[jobs[0], (0, owner(Turn, 2, 2))]), [1]);
    }

    #[test]
    fn many_matches_of_one_address_do_not_each_count_as_light() {
        assert_eq!(started(1, &[(0, owner(Turn, 1, 2))]), [] as [usize; 0]);
        let crowd = (10..68).map(|id| (0, owner(Turn, 2, id)));
        let jobs: Vec<_> = crowd.chain([(0, owner(Turn, 3, 3))]).collect();
        assert!(started(3, &jobs).contains(&58));
    }

    #[test]
    fn a_burst_does_not_count_as_light_before_it_has_been_charged() {
        let burst = (10..60).map(|guest| (0, owner(Answer, 2, guest)));
        let jobs: Vec<_> = burst.chain([(5, owner(Turn, 3, 3))]).collect();
        assert_eq!(started(2, &jobs), [0, 50]);
    }

    #[test]
    fn only_a_light_users_quick_job_skips_the_queue_and_it_is_charged() {
        // With no threads, a job that is queued never finishes.
        let pool = Pool::new(0, true);
        let runs_at_once = |owner, is_quick| {
            futures_util::FutureExt::now_or_never(pool.run_with_stats(owner, is_quick, || ()))
        };
        let (_, stats) = runs_at_once(owner(Answer, 1, 1), true).unwrap();
        for key in owner(Answer, 1, 1).usage_keys() {
            assert_eq!(pool.queue().used[&key].0, stats.took.as_secs_f64());
        }
        pool.queue().charge(owner(Answer, 1, 1), Duration::from_secs(600), Instant::now());
        let jobs = [
            (owner(Turn, 2, 2), true),
            (owner(Turn, 2, 2), false),
            (owner(Background, 2, 2), true),
            (owner(Answer, 2, 1), true),
            (owner(Answer, 1, 2), true),
        ];
        let ran = jobs.map(|(owner, is_quick)| runs_at_once(owner, is_quick).is_some());
        assert_eq!(ran, [true, false, false, false, false]);
        pool.queue().add_use(UsageKey::Skipping, Duration::from_secs(600), Instant::now());
        assert!(runs_at_once(owner(Turn, 2, 2), true).is_none());
    }

    #[test]
    fn nobody_waits_for_ever() {
        assert_eq!(started(3, &[(0, owner(Background, 1, 1)), (60, owner(Turn, 2, 2))]), [0, 1]);
    }
}
