//! A progress bar, for a terminal only.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use packmill::pack::Progress;

use super::Console;

/// Most jobs end before the first redraw, and then draw nothing.
const REDRAW_INTERVAL: Duration = Duration::from_millis(150);

pub fn with_progress<T>(console: &Console, progress: &Progress, job: impl FnOnce() -> T) -> T {
    if console.quiet || !io::stderr().is_terminal() {
        return job();
    }
    let (running, ended) = mpsc::channel::<()>();
    thread::scope(|scope| {
        scope.spawn(move || {
            let style = ProgressStyle::with_template("{spinner} {bar:40} {human_pos} of {human_len} files");
            let bar = ProgressBar::new(0).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
            while ended.recv_timeout(REDRAW_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                let (done, total) = progress.files();
                bar.set_length(total as u64);
                bar.set_position(done as u64);
            }
            bar.finish_and_clear();
        });
        let _running = running;
        job()
    })
}
