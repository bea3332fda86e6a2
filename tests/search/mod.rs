//! Search, and packs for a query.
