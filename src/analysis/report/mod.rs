//! Writes an [`Analysis`](super::Analysis) as a `record` for programs, or as `text` for people.

mod record;
mod text;
