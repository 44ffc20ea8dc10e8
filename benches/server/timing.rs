//! Medians, in milliseconds.

use std::time::Instant;

use serde_json::json;

use crate::client::{Client, position};
use crate::files::File;

pub const KEYSTROKES: usize = 100;
pub const REPEATS: usize = 15;

/// Types a letter and takes it back, asking after each.
pub fn keystrokes(client: &mut Client, pipeline: &File, feature: &str, offset: usize) -> f64 {
    let [before, after] = [offset, offset + 1].map(|at| position(&pipeline.text, at));
    let mut edits = [(&before, "x"), (&after, "")].into_iter().cycle();
    median(KEYSTROKES, || {
        let (end, text) = edits.next().unwrap();
        timed(|| {
            client.change(&pipeline.path, [&before, end], text);
            client.ask_about(&pipeline.path, feature, json!({"position": before}))
        })
    })
}

/// The result is dropped after the clock has stopped.
pub fn timed<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    let _result = work();
    start.elapsed().as_secs_f64() * 1000.0
}

pub fn repeated<T>(mut work: impl FnMut() -> T) -> f64 {
    median(REPEATS, || timed(&mut work))
}

pub fn median(count: usize, sample: impl FnMut() -> f64) -> f64 {
    let mut samples: Vec<_> = std::iter::repeat_with(sample).take(count).collect();
    samples.sort_by(f64::total_cmp);
    samples[count / 2]
}
