//! Follows an outline through the inputs, and notes which rows each of its lines reads.

use super::formula::{Formula, MAX_LINES, Place};
use super::outline::{Line, Rounds, Statement, Tail};
use super::table::Table;

/// How much of the inputs is noted.
#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    Nothing,
    Scored,
    Whole,
}

pub struct Reader<'a> {
    pub table: &'a Table<'a>,
    pub extent: Extent,
    /// For each line of the outline, the places just after it was read.
    pub visits: [Vec<Place>; MAX_LINES],
    /// The rows that were read, as a measure of the time taken.
    pub work: usize,
}

pub fn starts(table: &Table) -> Vec<Place> {
    table.inputs.iter().map(|rows| Place { next: rows.start, end: rows.end, ..Place::default() }).collect()
}

impl<'a> Reader<'a> {
    pub fn new(table: &'a Table<'a>, extent: Extent) -> Self {
        Self { table, extent, visits: Default::default(), work: 0 }
    }

    /// The places after reading `statements` from each of `starts`.
    pub fn read_each(&mut self, statements: &[Statement], starts: &[Place]) -> Option<Vec<Place>> {
        let mut places = starts.to_vec();
        places.iter_mut().try_for_each(|place| self.block(statements, place))?;
        Some(places)
    }

    /// How many rounds of `body` can be read from here.
    pub fn most_rounds(&mut self, body: &[Statement], mut place: Place) -> i64 {
        place.round = 0;
        let mut rounds = 0;
        while place.next < place.end && self.round(body, &mut place).is_some() {
            rounds += 1;
        }
        rounds
    }

    fn block(&mut self, statements: &[Statement], place: &mut Place) -> Option<()> {
        statements.iter().try_for_each(|statement| match statement {
            Statement::Line(line) => self.line(line, place),
            Statement::Repeat(rounds, body) => self.repeat(*rounds, body, place),
        })
    }

    fn count(&self, count: Formula, place: &Place) -> Option<usize> {
        count.value(self.table, place)?.try_into().ok()
    }

    fn repeat(&mut self, rounds: Rounds, body: &[Statement], place: &mut Place) -> Option<()> {
        let outer_round = std::mem::take(&mut place.round);
        match rounds {
            Rounds::Counted(count) => {
                let count = self.count(count, place).filter(|count| *count <= place.end - place.next)?;
                (0..count).try_for_each(|_| self.round(body, place))?;
            }
            Rounds::UntilEnd => {
                while place.next < place.end {
                    self.round(body, place)?;
                }
            }
            Rounds::UntilMarker(marker) => {
                while self.table.rest(place.next, 0) != self.table.rest(marker, 0) {
                    self.round(body, place)?;
                }
                place.next += 1;
            }
        }
        place.round = outer_round;
        Some(())
    }

    /// A round must read something, or a repeat might never end.
    fn round(&mut self, body: &[Statement], place: &mut Place) -> Option<()> {
        let start = place.next;
        place.round += 1;
        self.block(body, place)?;
        (place.next > start).then_some(())
    }

    fn line(&mut self, line: &Line, place: &mut Place) -> Option<()> {
        self.work += 1;
        let row = &self.table.rows[place.next];
        let tokens = self.table.tokens(place.next);
        let left = tokens.len().checked_sub(line.singles)?;
        place.rows[line.id] = place.next as u32;
        let fits = match line.tail {
            Tail::Nothing => left == 0,
            Tail::List(count) => left == self.count(count, place)?,
            Tail::Integers => left <= row.last_integers,
            Tail::IntegersUntil(last) => {
                (1..=row.last_integers).contains(&left) && tokens.last()?.integer == Some(last)
            }
            Tail::Text => {
                place.next < place.end
                    || (place.round == 0 && !place.rows[..line.id].contains(&(place.end as u32)))
            }
            Tail::Query => left > 0,
        };
        if !fits {
            return None;
        }
        // An empty last line may be missing, so the end can be read as one.
        place.next = place.end.min(place.next + 1);
        if self.extent == Extent::Whole || (self.extent == Extent::Scored && row.is_scored) {
            self.visits[line.id].push(*place);
        }
        Some(())
    }
}
