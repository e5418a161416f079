//! Runs heavy work off the IO threads, and shares the time fairly.
//!
//! A job's place in the queue is its arrival, put back by the time that its payers have used of late.
//! So the frugal go first and nobody waits for ever. Jobs cannot be interrupted, so one thread is
//! kept for the frugal alone.

use std::{
    collections::{BTreeMap, HashMap},
    panic::{AssertUnwindSafe, catch_unwind, resume_unwind},
    sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use tokio::sync::oneshot;
use turnpike_protocol::MatchId;
use uuid::Uuid;

use crate::address::Address;

const USE_HALF_LIFE: Duration = Duration::from_secs(2);
/// About a tenth of a core, kept up.
const FRUGAL_SECONDS_MAX: f64 = 0.3;
/// What a job is taken to cost until it has ended, so that a burst cannot all pass for frugal.
const UNFINISHED_SECONDS: f64 = FRUGAL_SECONDS_MAX;
/// An address may have this many turns under way and still pass for frugal, as a few of its matches
/// may close together.
const FRUGAL_TURNS_AT_ONCE: f64 = 4.0;
/// Between neighbours at one address, their own use decides.
const ACTOR_WEIGHT: f64 = 4.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Urgency {
    /// A turn that a player is waiting for.
    Turn,
    /// A preview, a catch-up or a request.
    Answer,
    /// A turn that no player is there for.
    Background,
}

/// Whose time a job is.
#[derive(Clone, Copy)]
pub(crate) struct Bill {
    pub(crate) urgency: Urgency,
    pub(crate) address: Option<Address>,
    /// A match or an account.
    pub(crate) actor: Option<Uuid>,
}

impl Bill {
    pub(crate) fn answer(address: Address, actor: Option<Uuid>) -> Self {
        Self { urgency: Urgency::Answer, address: Some(address), actor }
    }

    /// Those with no account count as one at each address.
    fn payers(self) -> [Payer; 2] {
        let actor = self.actor.map_or(Payer::Strangers(self.address), Payer::Actor);
        [actor, Payer::Address(self.address)]
    }
}

/// How a job went.
#[derive(Clone, Copy)]
pub(crate) struct Receipt {
    pub(crate) bill: Bill,
    pub(crate) took: Duration,
    /// If not, it may have been made to wait on purpose.
    pub(crate) was_frugal: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Payer {
    Actor(Uuid),
    Strangers(Option<Address>),
    Address(Option<Address>),
}

#[derive(Clone)]
pub(crate) struct Pool(Arc<Shared>);

struct Shared {
    queue: Mutex<Queue>,
    has_grown: Condvar,
}

/// Its place in the queue, and its arrival among those with the same.
type Place = (Instant, u64);
type Line = BTreeMap<Place, Job>;

struct Job {
    bill: Bill,
    /// It gives back the telling of its result, which has to wait until the job has been charged.
    work: Box<dyn FnOnce() -> Telling + Send>,
}

/// It takes the time that the job took.
type Telling = Box<dyn FnOnce(Duration)>;

#[derive(Default)]
struct Queue {
    free: usize,
    /// Otherwise a turn is judged by its own match's use alone.
    judges_turns_by_address: bool,
    frugal: Line,
    others: Line,
    arrivals: u64,
    /// Seconds, as they stood at some time.
    used: HashMap<Payer, (f64, Instant)>,
    unfinished: HashMap<Payer, u32>,
}

/// Takes a job out of the queue if its caller leaves.
struct Ticket<'a>(&'a Pool, Place);

impl Drop for Ticket<'_> {
    fn drop(&mut self) {
        let queue = &mut *self.0.queue();
        if let Some(job) = queue.frugal.remove(&self.1).or_else(|| queue.others.remove(&self.1)) {
            queue.charge(job.bill, Duration::ZERO, Instant::now());
        }
    }
}

fn faded(&(seconds, at): &(f64, Instant), now: Instant) -> f64 {
    seconds * 0.5f64.powf((now - at).div_duration_f64(USE_HALF_LIFE))
}

impl Queue {
    fn used(&self, payer: Payer, now: Instant) -> f64 {
        self.used.get(&payer).map_or(0.0, |used| faded(used, now))
    }

    /// A job has ended.
    fn charge(&mut self, bill: Bill, time: Duration, now: Instant) {
        for payer in bill.payers() {
            self.used.insert(payer, (self.used(payer, now) + time.as_secs_f64(), now));
            match self.unfinished.get_mut(&payer) {
                Some(count) if *count > 1 => *count -= 1,
                _ => _ = self.unfinished.remove(&payer),
            }
        }
    }

    fn join(&mut self, job: Job, now: Instant) -> Place {
        let bill = job.bill;
        let [actor, address] = bill.payers().map(|payer| {
            let count = self.unfinished.entry(payer).or_default();
            *count += 1;
            f64::from(*count - 1) * UNFINISHED_SECONDS + self.used(payer, now)
        });
        let is_address_greedy = self.judges_turns_by_address
            && bill.address.is_some()
            && (self.used(Payer::Address(bill.address), now) >= FRUGAL_SECONDS_MAX
                || address >= FRUGAL_TURNS_AT_ONCE * UNFINISHED_SECONDS);
        let (weight, is_frugal) = match bill.urgency {
            Urgency::Turn => (0.1, actor < FRUGAL_SECONDS_MAX && !is_address_greedy),
            Urgency::Answer => (1.0, actor.max(address) < FRUGAL_SECONDS_MAX),
            Urgency::Background => (4.0, false),
        };
        let delay = Duration::from_secs_f64(weight * (0.01 + ACTOR_WEIGHT * actor + address));
        self.arrivals += 1;
        let place = (now + delay, self.arrivals);
        if is_frugal { &mut self.frugal } else { &mut self.others }.insert(place, job);
        place
    }

    /// A job that may start, which now holds a thread.
    fn next(&mut self) -> Option<Job> {
        let lines = [&mut self.frugal, &mut self.others].into_iter().take(self.free);
        let first = lines.filter_map(Line::first_entry).min_by_key(|first| *first.key())?.remove();
        self.free -= 1;
        Some(first)
    }
}

impl Pool {
    /// It needs two threads or more, as one is kept back. They are its own, and not tokio's many,
    /// because the allocator keeps for each thread the most that it has ever used.
    pub(crate) fn new(threads: usize, judges_turns_by_address: bool) -> Self {
        let queue =
            Mutex::new(Queue { free: threads, judges_turns_by_address, ..Queue::default() });
        let pool = Self(Arc::new(Shared { queue, has_grown: Condvar::new() }));
        for pool in std::iter::repeat_n(pool.clone(), threads) {
            std::thread::spawn(move || pool.work());
        }
        pool
    }

    fn queue(&self) -> MutexGuard<'_, Queue> {
        crate::locks::lock(&self.0.queue)
    }

    /// A match's time is charged to whichever of its `payers` has used least, so that one greedy
    /// player does not slow the others.
    pub(crate) fn bill_for_match(&self, urgency: Urgency, id: MatchId, payers: &[Address]) -> Bill {
        let address = if payers.iter().all(|payer| *payer == payers[0]) {
            payers.first()
        } else {
            let (queue, now) = (self.queue(), Instant::now());
            let used = |address: &Address| queue.used(Payer::Address(Some(*address)), now);
            payers.iter().min_by(|one, other| used(one).total_cmp(&used(other)))
        };
        Bill { urgency, address: address.copied(), actor: Some(id.0) }
    }

    pub(crate) async fn run<T: Send + 'static>(
        &self,
        bill: Bill,
        job: impl FnOnce() -> T + Send + 'static,
    ) -> T {
        self.run_noted(bill, job).await.0
    }

    pub(crate) async fn run_noted<T: Send + 'static>(
        &self,
        bill: Bill,
        job: impl FnOnce() -> T + Send + 'static,
    ) -> (T, Receipt) {
        let ((answer, answered), span) = (oneshot::channel(), tracing::Span::current());
        let work = Box::new(move || -> Telling {
            let result = catch_unwind(AssertUnwindSafe(|| span.in_scope(job)));
            Box::new(move |took| drop(answer.send((result, took))))
        });
        let (_ticket, was_frugal, has_a_free_thread) = {
            let mut queue = self.queue();
            let place = queue.join(Job { bill, work }, Instant::now());
            (Ticket(self, place), queue.frugal.contains_key(&place), queue.free > 0)
        };
        if has_a_free_thread {
            self.0.has_grown.notify_one();
        }
        let (result, took) = answered.await.expect("only its ticket drops a job");
        (result.unwrap_or_else(|panic| resume_unwind(panic)), Receipt { bill, took, was_frugal })
    }

    fn work(&self) {
        loop {
            let Job { bill, work } = self.wait_for_a_job();
            let start = Instant::now();
            let tell = work();
            let (end, mut queue) = (Instant::now(), self.queue());
            queue.charge(bill, end - start, end);
            queue.free += 1;
            drop(queue);
            tell(end - start);
        }
    }

    fn wait_for_a_job(&self) -> Job {
        let mut queue = self.queue();
        loop {
            match queue.next() {
                Some(job) => return job,
                None => {
                    queue = self.0.has_grown.wait(queue).unwrap_or_else(PoisonError::into_inner)
                }
            }
        }
    }

    pub(crate) fn forget_the_quiet(&self) {
        let (used, now) = (&mut self.queue().used, Instant::now());
        used.retain(|_, used| faded(used, now) > 1e-4);
        used.shrink_to_fit();
    }
}

#[cfg(test)]
mod tests {
    use std::net::IpAddr;

    use super::{Urgency::*, *};

    fn bill(urgency: Urgency, address: u8, actor: u128) -> Bill {
        let address = Some(IpAddr::from([192, 0, 2, address]).into());
        Bill { urgency, address, actor: Some(Uuid::from_u128(actor)) }
    }

    /// The jobs that get some free threads, in order, after actor 1 at address 1 has used 2 s.
    fn admitted(free: usize, jobs: &[(u64, Bill)]) -> Vec<usize> {
        let (mut queue, start) =
            (Queue { free, judges_turns_by_address: true, ..Queue::default() }, Instant::now());
        queue.charge(bill(Answer, 1, 1), Duration::from_secs(2), start);
        let (tell, told) = std::sync::mpsc::channel();
        for (index, &(seconds, bill)) in jobs.iter().enumerate() {
            let tell = tell.clone();
            let work = Box::new(move || Box::new(move |_| tell.send(index).unwrap()) as Telling);
            queue.join(Job { bill, work }, start + Duration::from_secs(seconds));
        }
        std::iter::from_fn(|| queue.next()).for_each(|job| (job.work)()(Duration::ZERO));
        told.try_iter().collect()
    }

    #[test]
    fn a_match_is_billed_to_its_most_frugal_address() {
        let (pool, [greedy, frugal]) = (Pool::new(0, true), [1, 2].map(|host| bill(Turn, host, 1)));
        pool.queue().charge(greedy, Duration::from_secs(2), Instant::now());
        let payers = [greedy, frugal].map(|bill| bill.address.unwrap());
        assert_eq!(
            pool.bill_for_match(Turn, MatchId(Uuid::nil()), &payers).address,
            frugal.address
        );
    }

    #[test]
    fn a_job_whose_caller_has_left_is_forgotten() {
        let pool = Pool::new(0, true);
        assert!(futures_util::FutureExt::now_or_never(pool.run(bill(Turn, 1, 1), || ())).is_none());
        let queue = pool.queue();
        assert_eq!((queue.frugal.len(), queue.unfinished.len()), (0, 0));
    }

    #[test]
    fn awaited_turns_go_first_and_the_greedy_and_their_new_guests_last() {
        let jobs = [
            bill(Answer, 1, 1),
            bill(Answer, 1, 2),
            bill(Background, 2, 3),
            bill(Answer, 3, 4),
            bill(Turn, 4, 5),
        ];
        assert_eq!(admitted(9, &jobs.map(|job| (0, job))), [4, 3, 2, 1, 0]);
    }

    #[test]
    fn the_last_thread_is_for_the_frugal() {
        let jobs =
            [bill(Turn, 1, 1), bill(Answer, 1, 2), bill(Background, 2, 3)].map(|job| (0, job));
        assert_eq!(admitted(1, &jobs), [] as [usize; 0]);
        assert_eq!(admitted(1, &[jobs[0], (0, bill(Turn, 2, 2))]), [1]);
    }

    #[test]
    fn many_matches_of_one_address_do_not_each_pass_for_frugal() {
        assert_eq!(admitted(1, &[(0, bill(Turn, 1, 2))]), [] as [usize; 0]);
        let crowd = (10..68).map(|id| (0, bill(Turn, 2, id)));
        let jobs: Vec<_> = crowd.chain([(0, bill(Turn, 3, 3))]).collect();
        assert!(admitted(3, &jobs).contains(&58));
    }

    #[test]
    fn a_burst_does_not_pass_for_frugal_before_it_has_been_charged() {
        let burst = (10..60).map(|guest| (0, bill(Answer, 2, guest)));
        let jobs: Vec<_> = burst.chain([(5, bill(Turn, 3, 3))]).collect();
        assert_eq!(admitted(2, &jobs), [0, 50]);
    }

    #[test]
    fn nobody_waits_for_ever() {
        assert_eq!(admitted(3, &[(0, bill(Background, 1, 1)), (60, bill(Turn, 2, 2))]), [0, 1]);
    }
}
