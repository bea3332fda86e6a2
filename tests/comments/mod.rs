//! Which comments go.
