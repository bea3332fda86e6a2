//! What each language gives.
