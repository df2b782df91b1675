//! Times engines side by side, and prints the rows.

use std::error::Error;

pub type Fallible<T = ()> = Result<T, Box<dyn Error>>;

/// An engine's name, and a function that does the work once and gives its seconds.
pub type Engine<'a> = (&'static str, &'a mut dyn FnMut() -> f64);

pub struct Timer {
    pub json: bool,
    pub runs: usize,
    pub only: String,
}

impl Timer {
    pub fn wants(&self, work: &str) -> bool {
        work.contains(&self.only)
    }

    /// The engines take turns, so that a busy spell of the machine slows all of them. Each timed run follows one that
    /// brings its data back into cache. The first engine is packmill.
    pub fn compare(&self, work: &str, items: usize, engines: &mut [Engine]) {
        if !self.wants(work) {
            return;
        }
        let mut samples = Vec::from_iter(engines.iter().map(|&(name, _)| (name, Vec::new())));
        for _ in 0..self.runs {
            for ((_, run), (_, seconds)) in engines.iter_mut().zip(&mut samples) {
                run();
                seconds.push(run());
            }
        }
        self.report(work, items, &samples);
    }

    pub fn report(&self, work: &str, items: usize, samples: &[(&str, Vec<f64>)]) {
        if self.json {
            for (engine, seconds) in samples {
                println!(
                    "{}",
                    serde_json::json!({ "work": work, "engine": engine, "seconds": seconds, "items": items })
                );
            }
            return;
        }
        let best = |seconds: &[f64]| seconds.iter().copied().fold(f64::INFINITY, f64::min) * 1e9 / items as f64;
        let ours = best(&samples[0].1);
        let rival = |(name, seconds): &(&str, Vec<f64>)| {
            format!("   {name} {:.1} ({:.2}x)", best(seconds), best(seconds) / ours)
        };
        println!("{work:58} {ours:8.1}{}", String::from_iter(samples[1..].iter().map(rival)));
    }
}

/// This thread's processor time, which other programs disturb less than they do the clock.
#[cfg(unix)]
pub fn seconds(work: impl FnOnce()) -> f64 {
    let now = || rustix::time::clock_gettime(rustix::time::ClockId::ThreadCPUTime);
    let start = now();
    work();
    let spent = now() - start;
    spent.tv_sec as f64 + spent.tv_nsec as f64 / 1e9
}

#[cfg(not(unix))]
pub fn seconds(work: impl FnOnce()) -> f64 {
    let start = std::time::Instant::now();
    work();
    start.elapsed().as_secs_f64()
}
