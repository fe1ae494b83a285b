//! What the rules make of sentences.
