use std::time::{Instant, SystemTime, UNIX_EPOCH};

/// Milliseconds since 1970. Deadlines outlive the process, so they are on the wall clock.
pub(crate) fn now_ms() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_millis() as u64)
}

/// A smaller difference is drift, or rounding.
const STEP_MS_MIN: u64 = 1000;

/// Notices when the wall clock is set, or jumps because the machine has slept.
pub(crate) struct StepDetector {
    wall_ms: u64,
    steady: Instant,
}

impl StepDetector {
    pub(crate) fn new() -> Self {
        Self { wall_ms: now_ms(), steady: Instant::now() }
    }

    /// The time, and how far the clock has stepped since the last reading, if it has.
    pub(crate) fn read(&mut self) -> (u64, Option<i64>) {
        let last = std::mem::replace(self, Self::new());
        let expected_ms = last.wall_ms + (self.steady - last.steady).as_millis() as u64;
        let step_ms = self.wall_ms.cast_signed() - expected_ms.cast_signed();
        (self.wall_ms, (step_ms.unsigned_abs() >= STEP_MS_MIN).then_some(step_ms))
    }
}
