//! Why a request gets no result.

use lsp_server::{ErrorCode, ResponseError};

use crate::client::response_error;

pub enum Failure {
    Engine(attrium::Error),
    Refused(ResponseError),
}

impl From<attrium::Error> for Failure {
    fn from(error: attrium::Error) -> Self {
        Self::Engine(error)
    }
}

pub fn refusal(code: ErrorCode, message: impl ToString) -> Failure {
    Failure::Refused(response_error(code, message))
}

pub type Outcome<T> = Result<T, Failure>;
