//! A best-first search for the outlines that describe the inputs in the fewest bits.
//!
//! An outline grows from the top. It first reads one round of a repeat as plain lines, and a later
//! move wraps those lines in the repeat.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, HashSet};
use std::rc::Rc;

use super::fit::Fitter;
use super::formula::{MAX_LINES, Place};
use super::outline::{self, Statement};
use super::read::{self, Extent, Reader};
use super::table::{SCORED_WIDTH, Table};
use super::{moves, price};

/// Work is counted, not timed, so that the same cases always give the same draft.
const MAX_WORK: usize = 12_000_000;
const WORK_PER_SCORED_TOKEN: usize = 12;
const WORK_PER_STATEMENT: usize = 400;
/// The search ends after growing this many outlines in a row with no better whole one.
const PATIENCE: usize = 500;
/// Of the outlines that have read equally far, only the best few are grown.
const OUTLINES_PER_POSITION: usize = 20;
/// An outline this many bits behind the best may still win when all of the inputs is scored.
const MARGIN: f64 = 8.0;
/// Unread values are guessed to cost this many times their bits, as they need statements too.
const EAGERNESS: f64 = 2.0;
/// Real values are not drawn at random, so more tokens than this are no further evidence of structure.
const TELLING_TOKENS: f64 = 60.0;
/// Examples are made by hand and full of patterns, which would make it pay to cut their lists in pieces.
const GREATEST_WEIGHT: f64 = 0.2;

/// What is known after a statement.
struct Progress {
    places: Vec<Place>,
    /// The bits of all the values up to here.
    value_bits: f64,
}

#[derive(Clone)]
struct Candidate {
    statements: Vec<Statement>,
    /// Before each statement, and after the last.
    progress: Vec<Rc<Progress>>,
    bits: f64,
}

impl Candidate {
    fn places(&self, statement_count: usize) -> &[Place] {
        &self.progress[statement_count].places
    }

    fn position(&self) -> usize {
        self.places(self.statements.len()).iter().map(|place| place.next).sum()
    }
}

/// Indices of candidates, with the fewest bits first.
#[derive(Default)]
struct Queue(BinaryHeap<Reverse<(i64, usize)>>);

impl Queue {
    fn push(&mut self, bits: f64, index: usize) {
        let hundredths = (bits * 100.0) as i64;
        self.0.push(Reverse((hundredths, index)));
    }

    fn pop(&mut self) -> Option<usize> {
        self.0.pop().map(|Reverse((_, index))| index)
    }
}

struct Search<'a> {
    table: &'a Table<'a>,
    weight: f64,
    /// A guess at the bits of the values before each row.
    guessed_bits: Vec<f64>,
    candidates: Vec<Candidate>,
    /// The candidates by the bits that each is expected to end with, which favours those that have read far.
    furthest: Queue,
    /// The same by the bits of the outline alone, so that the first round of a repeat gets its turn too.
    simplest: Queue,
    grown: HashSet<usize>,
    seen: HashSet<Vec<Statement>>,
    bits_by_position: HashMap<usize, Vec<f64>>,
    whole: Vec<usize>,
    best: f64,
    grown_in_vain: usize,
    work: usize,
}

/// How much a bit of the values weighs against a bit of the outline.
pub fn weight(token_count: usize) -> f64 {
    GREATEST_WEIGHT * (TELLING_TOKENS / token_count as f64).min(1.0)
}

/// The outlines found that read every input to its end, best first.
pub fn outlines(table: &Table) -> Vec<Vec<Statement>> {
    let mut search = Search::new(table);
    let start = Progress { places: read::starts(table), value_bits: 0.0 };
    search.grow(&Candidate { statements: Vec::new(), progress: vec![Rc::new(start)], bits: 0.0 });
    while let Some(candidate) = search.next()
        && search.work < MAX_WORK
        && (search.whole.is_empty() || search.grown_in_vain < PATIENCE)
    {
        search.grow(&candidate);
    }
    let mut whole: Vec<&Candidate> = search.whole.iter().map(|index| &search.candidates[*index]).collect();
    whole.sort_by(|a, b| a.bits.total_cmp(&b.bits));
    whole.into_iter().map(|candidate| candidate.statements.clone()).collect()
}

impl<'a> Search<'a> {
    fn new(table: &'a Table<'a>) -> Self {
        let mut guessed_bits = vec![0.0];
        let mut scored_tokens = 0;
        let mut bits = 0.0;
        for (index, row) in table.rows.iter().enumerate() {
            let scored = if row.is_scored { SCORED_WIDTH } else { 0 };
            for token in table.tokens(index).iter().take(scored) {
                let as_word = 4.0 * token.text.len().min(SCORED_WIDTH) as f64;
                bits += 2.0 + token.integer.map_or(as_word, |value| price::number(value as f64));
                scored_tokens += 1;
            }
            guessed_bits.push(bits);
        }
        Self {
            table,
            weight: weight(scored_tokens),
            guessed_bits,
            candidates: Vec::new(),
            furthest: Queue::default(),
            simplest: Queue::default(),
            grown: HashSet::new(),
            seen: HashSet::new(),
            bits_by_position: HashMap::new(),
            whole: Vec::new(),
            best: f64::INFINITY,
            grown_in_vain: 0,
            work: 0,
        }
    }

    /// Takes from the two queues in turn.
    fn next(&mut self) -> Option<Candidate> {
        loop {
            let queue =
                if self.grown.len().is_multiple_of(2) { &mut self.furthest } else { &mut self.simplest };
            let index = queue.pop()?;
            if self.is_promising(&self.candidates[index]) && self.grown.insert(index) {
                return Some(self.candidates[index].clone());
            }
        }
    }

    fn is_promising(&self, candidate: &Candidate) -> bool {
        let rivals = &self.bits_by_position[&candidate.position()];
        let better = rivals.iter().filter(|bits| **bits < candidate.bits).count();
        candidate.bits < self.best + MARGIN && better < OUTLINES_PER_POSITION
    }

    fn grow(&mut self, candidate: &Candidate) {
        self.grown_in_vain += 1;
        let statements = &candidate.statements;
        let length = statements.len();
        if statements.iter().map(Statement::line_count).sum::<usize>() < MAX_LINES {
            for line in moves::lines(self.table, statements, candidate.places(length)) {
                self.add(candidate, length, Statement::Line(line));
                // The line may repeat even though it cannot be read once, as a count may be zero.
                self.add_repeats(candidate, length, &[Statement::Line(line)]);
            }
        }
        for kept in 0..length {
            if !matches!(statements[kept..], [Statement::Line(_)]) {
                self.add_repeats(candidate, kept, &statements[kept..]);
            }
        }
    }

    fn add_repeats(&mut self, from: &Candidate, kept: usize, body: &[Statement]) {
        let mut reader = Reader::new(self.table, Extent::Nothing);
        let choices = moves::rounds(&mut reader, &from.statements[..kept], body, from.places(kept));
        self.work += reader.work + WORK_PER_STATEMENT;
        let body: Rc<[Statement]> = body.into();
        for rounds in choices {
            self.add(from, kept, Statement::Repeat(rounds, body.clone()));
        }
    }

    /// Scores the outline that has the first `kept` statements of `from`, and then `last`.
    fn add(&mut self, from: &Candidate, kept: usize, last: Statement) {
        let mut statements = from.statements[..kept].to_vec();
        statements.push(last);
        let outline_bits = price::outline(&statements);
        let bits_before = from.progress[kept].value_bits;
        if outline_bits + self.weight * bits_before > self.best + MARGIN
            || !self.seen.insert(statements.clone())
        {
            return;
        }
        let Some((places, new_bits)) = self.score_last(&statements, from.places(kept)) else {
            return;
        };
        let value_bits = bits_before + new_bits;
        let bits = outline_bits + self.weight * value_bits;
        let unread = |place: &Place| self.guessed_bits[place.end] - self.guessed_bits[place.next];
        let expected = bits + EAGERNESS * self.weight * places.iter().map(unread).sum::<f64>();
        let index = self.candidates.len();
        if places.iter().all(|place| place.next == place.end) {
            self.whole.push(index);
            if bits < self.best {
                self.best = bits;
                self.grown_in_vain = 0;
            }
        }
        let mut progress = from.progress[..=kept].to_vec();
        progress.push(Rc::new(Progress { places, value_bits }));
        let candidate = Candidate { statements, progress, bits };
        self.bits_by_position.entry(candidate.position()).or_default().push(bits);
        self.candidates.push(candidate);
        self.furthest.push(expected, index);
        self.simplest.push(outline_bits, index);
    }

    fn score_last(&mut self, statements: &[Statement], starts: &[Place]) -> Option<(Vec<Place>, f64)> {
        let (before, last) = statements.split_at(statements.len() - 1);
        let mut reader = Reader::new(self.table, Extent::Scored);
        let places = reader.read_each(last, starts);
        self.work += reader.work + WORK_PER_STATEMENT;
        let places = places?;
        for (line, visits) in reader.visits.iter().enumerate() {
            let width = |place: &Place| self.table.tokens(place.rows[line] as usize).len().min(SCORED_WIDTH);
            self.work += WORK_PER_SCORED_TOKEN * visits.iter().map(width).sum::<usize>();
        }
        let fitter = Fitter::new(&reader, statements, self.weight);
        Some((places, fitter.block(last, &outline::scope_after(before))?.bits))
    }
}
