use std::collections::{HashMap, VecDeque};
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::sync::{Arc, OnceLock, RwLock};

// NEVER: sum_indexed allocates blocks panics
pub fn sum_indexed(a: &[u32]) -> u32 {
    let mut s = 0u32;
    for i in 0..a.len() {
        s = s.wrapping_add(a[i]);
    }
    s
}

// NEVER: sum_vec allocates blocks panics
pub fn sum_vec(a: &Vec<u32>) -> u32 {
    let mut s = 0;
    for i in 0..a.len() {
        s ^= a[i];
    }
    s
}

// NEVER: shorter allocates blocks panics
pub fn shorter(a: &[f32], b: &[f32]) -> f32 {
    let n = a.len().min(b.len());
    let mut s = 0.0;
    for i in 0..n {
        s += a[i] * b[i];
    }
    s
}

// NEVER: guarded_dot allocates blocks panics
pub fn guarded_dot(a: &[f32], b: &[f32]) -> f32 {
    if a.len() != b.len() {
        return 0.0;
    }
    (0..a.len()).map(|i| a[i] * b[i]).sum()
}

// NEVER: backwards allocates blocks panics
pub fn backwards(a: &mut [u8]) {
    for i in (0..a.len()).rev() {
        a[i] = 0;
    }
}

// NEVER: neighbours allocates blocks panics
pub fn neighbours(a: &mut [u8]) {
    for i in 1..a.len() {
        a[i] ^= a[i - 1];
    }
}

// MAY: one_past panics
pub fn one_past(a: &mut [u8]) {
    for i in 0..=a.len() {
        a[i] = 0;
    }
}

// MAY: next_one panics
pub fn next_one(a: &mut [u8]) {
    for i in 0..a.len() {
        a[i] = a[i + 1];
    }
}

// NEVER: inclusive allocates blocks panics
pub fn inclusive(a: &mut [u8; 256]) {
    for i in 0..=255usize {
        a[i] = 0;
    }
}

// NEVER: stereo allocates blocks panics
pub fn stereo(a: &mut [f32]) {
    for frame in a.chunks_exact_mut(2) {
        frame[0] = frame[1];
    }
}

// MAY: ragged panics
pub fn ragged(a: &mut [f32]) {
    for frame in a.chunks_mut(2) {
        frame[0] = frame[1];
    }
}

// NEVER: pairs allocates blocks panics
pub fn pairs(a: &[u8]) -> bool {
    a.windows(2).all(|w| w[0] <= w[1])
}

// NEVER: header allocates blocks panics
pub fn header(a: &[u8]) -> Option<u32> {
    if a.len() < 4 {
        return None;
    }
    Some(u32::from_le_bytes(a[..4].try_into().unwrap()))
}

// MAY: short_header panics
pub fn short_header(a: &[u8]) -> Option<u32> {
    if a.len() < 3 {
        return None;
    }
    Some(u32::from_le_bytes(a[..4].try_into().unwrap()))
}

// NEVER: copy_prefix allocates blocks panics
pub fn copy_prefix(to: &mut [u8], from: &[u8]) {
    let n = to.len().min(from.len());
    to[..n].copy_from_slice(&from[..n]);
}

// MAY: copy_all panics
pub fn copy_all(to: &mut [u8], from: &[u8]) {
    to.copy_from_slice(from);
}

// NEVER: checked_first allocates blocks panics
pub fn checked_first(a: Option<u8>) -> u8 {
    if a.is_some() {
        a.unwrap()
    } else {
        0
    }
}

// NEVER: not_empty allocates blocks panics
pub fn not_empty(a: &[u8]) -> u8 {
    if a.is_empty() {
        0
    } else {
        a[0] ^ a[a.len() - 1]
    }
}

// NEVER: wrapped allocates blocks panics
pub fn wrapped(a: &[u8], i: usize) -> u8 {
    if a.is_empty() {
        0
    } else {
        a[i % a.len()]
    }
}

// NEVER: clamped allocates blocks panics
pub fn clamped(x: f32, n: i32) -> f32 {
    x.clamp(-1.0, 1.0) + n.clamp(0, 9) as f32
}

// NEVER: numbered allocates blocks panics
pub fn numbered(a: &mut [f32], gain: f32) {
    for (i, x) in a.iter_mut().enumerate() {
        *x = (*x * gain).sin() + i as f32;
    }
}

// NEVER: search allocates blocks panics
pub fn search(a: &[u32], x: u32) -> bool {
    let (mut lo, mut hi) = (0, a.len());
    while lo < hi {
        let mid = lo + (hi - lo) / 2;
        if a[mid] < x {
            lo = mid + 1
        } else {
            hi = mid
        }
    }
    lo == 0
}

// NEVER: counts allocates blocks panics
pub fn counts(n: &AtomicU32) -> u32 {
    n.store(1, Ordering::Release);
    n.fetch_add(1, Ordering::Relaxed) + n.load(Ordering::Acquire)
}

// MAY: spin blocks
pub fn spin(flag: &AtomicBool) {
    while flag.swap(true, Ordering::Acquire) {}
}

// NEVER: doubled allocates blocks panics
pub fn doubled(n: &AtomicU32) {
    let _ = n.fetch_update(Ordering::SeqCst, Ordering::SeqCst, |x| Some(x << 1));
}

// NEVER: letters allocates blocks panics
pub fn letters(text: &str) -> usize {
    text.chars().filter(|c| c.is_ascii_alphabetic()).count()
}

// NEVER: parsed allocates blocks panics
pub fn parsed(text: &str) -> Option<u32> {
    text.trim().parse().ok()
}

// NEVER: sorted allocates blocks
pub fn sorted(a: &mut [u32]) {
    a.sort_unstable();
}

// MAY: stably_sorted allocates
pub fn stably_sorted(a: &mut [u32]) {
    a.sort();
}

// NEVER: looked_up allocates blocks panics
pub fn looked_up(map: &HashMap<u32, u32>, key: u32) -> Option<u32> {
    map.get(&key).copied()
}

// NEVER: popped allocates blocks panics
pub fn popped(queue: &mut VecDeque<u32>, stack: &mut Vec<u32>) -> Option<u32> {
    queue.pop_front().or(stack.pop())
}

// MAY: last_owner allocates
pub fn last_owner(_shared: Arc<u32>) {}

// MAY: described allocates
pub fn described(n: u32) -> String {
    format!("{n}")
}

// MAY: printed blocks panics
pub fn printed(n: u32) {
    println!("{n}");
}

// MAY: read_locked blocks
pub fn read_locked(lock: &RwLock<u32>) -> u32 {
    lock.read().map_or(0, |it| *it)
}

// MAY: once blocks
pub fn once(cell: &OnceLock<u32>) -> u32 {
    *cell.get_or_init(|| 1)
}

// MAY: leaves blocks
pub fn leaves() {
    std::process::exit(0)
}

// MAY: stops panics
// NEVER: stops allocates blocks
pub fn stops(n: u32) {
    assert!(n < 9, "{n} is too large");
}

// MAY: caught panics
pub fn caught(a: &[u8]) -> bool {
    std::panic::catch_unwind(|| a[3]).is_ok()
}

// MAY: file blocks allocates
pub fn file() -> bool {
    std::fs::read("a").is_ok()
}

// MAY: now blocks
pub fn now() -> std::time::Instant {
    std::time::Instant::now()
}

trait Voice {
    fn next(&mut self) -> f32;
}
struct Silent;
impl Voice for Silent {
    fn next(&mut self) -> f32 {
        0.0
    }
}
fn pull(voice: &mut dyn Voice) -> f32 {
    voice.next()
}

// NEVER: known_object allocates blocks panics
pub fn known_object() -> f32 {
    pull(&mut Silent)
}

pub struct Ring {
    data: [f32; 64],
    head: usize,
}
impl Ring {
    // NEVER: put allocates blocks panics
    pub fn put(&mut self, x: f32) {
        self.data[self.head % 64] = x;
        self.head = (self.head + 1) % 64;
    }
}

// NEVER: filled allocates blocks panics
pub fn filled(a: &mut [f32]) -> [f32; 4] {
    a.fill(0.0);
    std::array::from_fn(|i| i as f32).map(|x: f32| x + 1.0)
}

// NEVER: halves allocates blocks panics
pub fn halves(a: &mut [u8]) -> usize {
    let n = a.len() / 2;
    a.split_at_mut(n).0.len()
}

// NEVER: reversed allocates blocks panics
pub fn reversed(a: &mut [u8]) {
    let n = a.len();
    for i in 0..n / 2 {
        a.swap(i, n - 1 - i);
    }
}
