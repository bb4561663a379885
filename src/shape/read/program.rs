//! Lays a shape out as a list of steps, so that reading can go back to any of them without recursion.

use super::super::node::NodeId;
use super::super::syntax::{Block, Either, Graph, Grid, Item, Number, Repeat, Require, Statement, Sum};

pub enum Step<'a> {
    Item(&'a Item),
    /// An item after which only the end of the line can come.
    LastItem(&'a Item),
    LeaveJoin(usize),
    EndLine,
    Grid(&'a Grid),
    BeginRepeat(&'a Repeat),
    /// Starts another round, or goes on from step `exit`.
    NextRound {
        repeat: &'a Repeat,
        exit: usize,
    },
    EndRound {
        repeat: &'a Repeat,
        next: usize,
    },
    Edge(&'a Graph),
    EndGraph(&'a Graph),
    /// Goes on from the first step of one branch.
    Either {
        either: &'a Either,
        starts: Vec<usize>,
    },
    Jump(usize),
    /// A number that is not printed. What is read from here to `Settle` narrows its range.
    Open(&'a Number),
    Settle(&'a Number),
    Require(&'a Require),
    Sum(&'a Sum),
    EndInput,
}

#[derive(Default)]
pub struct Program<'a> {
    pub steps: Vec<Step<'a>>,
    /// For each step, the cells that it and the steps after it can depend on.
    pub live: Vec<Vec<NodeId>>,
    in_scope: Vec<NodeId>,
}

impl<'a> Program<'a> {
    pub fn new(root: &'a Block) -> Program<'a> {
        let mut program = Program::default();
        program.block(root);
        program.push(Step::EndInput);
        program
    }

    fn push(&mut self, step: Step<'a>) -> usize {
        self.steps.push(step);
        self.live.push(self.in_scope.clone());
        self.steps.len() - 1
    }

    fn block(&mut self, block: &'a Block) {
        let outer = self.in_scope.len();
        block.body.iter().for_each(|statement| self.statement(statement));
        for statement in block.body.iter().rev() {
            if let Statement::Let(number) = statement {
                // A condition between two open numbers may have ruled nothing out when it was met.
                for statement in &block.body {
                    if let Statement::Require(require) = statement {
                        self.push(Step::Require(require));
                    }
                }
                self.push(Step::Settle(number));
            }
        }
        self.in_scope.truncate(outer);
    }

    fn statement(&mut self, statement: &'a Statement) {
        match statement {
            Statement::Line(_, parts) => {
                parts.iter().for_each(|part| self.statement(part));
                if let (Some(Statement::Item(item)), Some(last)) = (parts.last(), self.steps.last_mut()) {
                    *last = Step::LastItem(item);
                }
                self.push(Step::EndLine);
            }
            Statement::Join { level, parts } => {
                parts.iter().for_each(|part| self.statement(part));
                self.push(Step::LeaveJoin(*level));
            }
            Statement::Item(item) => {
                self.push(Step::Item(item));
                self.in_scope.push(item.node);
            }
            Statement::Grid(grid) => {
                self.push(Step::Grid(grid));
            }
            Statement::Graph(graph) => {
                self.open(&graph.vertices);
                self.repeat(&graph.edges, Some(graph));
                self.push(Step::EndGraph(graph));
            }
            Statement::Repeat(repeat) => self.repeat(repeat, None),
            Statement::Either(either) => self.either(either),
            Statement::Let(number) => self.open(number),
            Statement::Require(require) => {
                self.push(Step::Require(require));
            }
            Statement::Sum(sum) => {
                self.push(Step::Sum(sum));
            }
        }
    }

    fn open(&mut self, number: &'a Number) {
        self.push(Step::Open(number));
        self.in_scope.push(number.node);
    }

    fn repeat(&mut self, repeat: &'a Repeat, graph: Option<&'a Graph>) {
        let outer = self.in_scope.len();
        self.push(Step::BeginRepeat(repeat));
        self.in_scope.push(repeat.count.node);
        self.in_scope.extend(repeat.sums.iter().map(|sum| sum.node));
        let next = self.push(Step::Jump(0));
        if let Some(graph) = graph {
            self.push(Step::Edge(graph));
        }
        self.block(&repeat.block);
        if graph.is_some() {
            self.push(Step::EndLine);
        }
        self.push(Step::EndRound { repeat, next });
        self.steps[next] = Step::NextRound { repeat, exit: self.steps.len() };
        self.in_scope.truncate(outer);
    }

    fn either(&mut self, either: &'a Either) {
        let choice = self.push(Step::Jump(0));
        let mut starts = Vec::new();
        let mut ends = Vec::new();
        for branch in &either.branches {
            starts.push(self.steps.len());
            self.block(branch);
            ends.push(self.push(Step::Jump(0)));
        }
        for end in ends {
            self.steps[end] = Step::Jump(self.steps.len());
        }
        self.steps[choice] = Step::Either { either, starts };
    }
}
