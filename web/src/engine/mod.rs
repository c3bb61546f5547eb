//! The way to the engine: a connection to a worker, and answers as signals.

mod answer;
mod connection;

pub(crate) use answer::{Answer, Exchange, Progress, Stale, use_answer, use_answer_about};
pub(crate) use connection::{Connection, Message, Question};
