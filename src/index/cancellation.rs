//! A way to stop the work that an index is doing, for a caller that may come to no longer want it.

use std::sync::{Arc, PoisonError, RwLock};

use crate::base::error::{Error, Result};

type IsCancelled = Box<dyn Fn() -> bool + Send + Sync>;

/// Clones share one question. Work stops only between files, so all that was finished by then is kept.
#[derive(Clone, Default)]
pub struct Cancellation(Arc<RwLock<Option<IsCancelled>>>);

impl Cancellation {
    /// From now on, work stops as soon as this function says so.
    pub fn stop_when(&self, is_cancelled: impl Fn() -> bool + Send + Sync + 'static) {
        *self.0.write().unwrap_or_else(PoisonError::into_inner) = Some(Box::new(is_cancelled));
    }

    pub(super) fn check(&self) -> Result<()> {
        match &*self.0.read().unwrap_or_else(PoisonError::into_inner) {
            Some(is_cancelled) if is_cancelled() => Err(Error::Cancelled),
            _ => Ok(()),
        }
    }
}
