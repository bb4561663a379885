//! Lets work that runs side by side use one value in a fixed order.

use std::sync::mpsc::{Receiver, Sender, channel};

/// Gives out the turns. Whoever holds one must not wait for the holder of a later one.
pub struct Turns<T> {
    last: Receiver<T>,
}

/// Dropping it passes the value on, once the earlier turns have.
pub struct Turn<T> {
    before: Receiver<T>,
    after: Sender<T>,
    value: Option<T>,
}

impl<T> Turns<T> {
    pub fn new(value: T) -> Self {
        let (first, last) = channel();
        let _ = first.send(value);
        Self { last }
    }

    pub fn next(&mut self) -> Turn<T> {
        let (after, last) = channel();
        Turn { before: std::mem::replace(&mut self.last, last), after, value: None }
    }
}

impl<T> Turn<T> {
    /// Waits for the earlier turns.
    pub fn take<R>(mut self, work: impl FnOnce(&mut T) -> R) -> R {
        work(self.value.insert(self.before.recv().expect("every turn passes the value on")))
    }
}

impl<T> Drop for Turn<T> {
    fn drop(&mut self) {
        if let Some(value) = self.value.take().or_else(|| self.before.recv().ok()) {
            let _ = self.after.send(value);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn turns_are_taken_in_the_order_they_were_given_out_even_if_some_are_dropped() {
        let mut turns = Turns::new(Vec::new());
        let given: Vec<_> = (0..6).map(|number| (number, turns.next())).collect();
        std::thread::scope(|scope| {
            for (number, turn) in given.into_iter().rev() {
                scope.spawn(move || (number != 2).then(|| turn.take(|taken| taken.push(number))));
            }
        });
        assert_eq!(turns.next().take(|taken| taken.clone()), [0, 1, 3, 4, 5]);
    }
}
