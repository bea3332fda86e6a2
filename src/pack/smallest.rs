//! When a limit is too small, the error suggests the smallest one that would work. This checks that suggestion.
//!
//! A run stops at the first frame that does not fit. A later step may need more, as when folding adds a note to every
//! chunk, so the only way to know is to run again with the larger limit.

use crate::base::error::{Error, Limit, Result};
use crate::pack::request::Request;

/// Runs `work`. If a limit on tokens is too small, the error names one with which `work` has succeeded.
pub(super) fn with_verified_limit_errors<T>(request: &Request, work: impl Fn(&Request) -> Result<T>) -> Result<T> {
    let mut raised = request.clone();
    loop {
        match work(&raised) {
            Err(Error::LimitTooSmall { limit, given, smallest }) if limit != Limit::Tools => {
                let shortfall = smallest.saturating_sub(given).max(1);
                raise(&mut raised, limit, shortfall);
            }
            Err(error) => return Err(error),
            Ok(result) => {
                lower_while_it_works(request, &mut raised, &work);
                refuse_if_raised(request, &raised)?;
                return Ok(result);
            }
        }
    }
}

fn raise(request: &mut Request, limit: Limit, tokens: usize) {
    // `Request::fitted_to` asks for a single chunk, whose token limit is its budget. Both are raised to keep them equal.
    if request.is_one_document() {
        request.limits.tokens += tokens;
    }
    match &mut request.budget {
        Some(budget) if limit == Limit::Budget => *budget += tokens,
        // A task without a budget of its own has the token limit as one.
        _ => request.limits.tokens += tokens,
    }
}

/// A raise can overshoot. The failed run needed room for a note that lists what was left out, and a larger pack may need
/// a shorter note or none.
fn lower_while_it_works<T>(request: &Request, raised: &mut Request, work: &impl Fn(&Request) -> Result<T>) {
    while !request.is_one_document() && raised.limits.tokens > request.limits.tokens + 1 {
        raised.limits.tokens -= 1;
        if work(raised).is_err() {
            raised.limits.tokens += 1;
            return;
        }
    }
}

/// A result that needed larger limits than the user gave is not what was asked for, so it becomes an error.
fn refuse_if_raised(request: &Request, raised: &Request) -> Result<()> {
    let given_tokens = request.limits.tokens;
    let given_budget = request.budget.unwrap_or_default();
    let smallest_tokens = raised.limits.tokens;
    let smallest_budget = raised.budget.unwrap_or_default();
    let needs_more_tokens = smallest_tokens > given_tokens && !request.is_one_document();
    let needs_more_budget = smallest_budget > given_budget;
    if needs_more_tokens && needs_more_budget {
        return Err(Error::LimitsTooSmall { given_tokens, given_budget, smallest_tokens, smallest_budget });
    }
    if needs_more_tokens {
        return Err(Error::LimitTooSmall { limit: Limit::Tokens, given: given_tokens, smallest: smallest_tokens });
    }
    if needs_more_budget {
        return Err(Error::LimitTooSmall { limit: Limit::Budget, given: given_budget, smallest: smallest_budget });
    }
    Ok(())
}
