//! Every failure leaves as `{"code", "message"}`, with a fitting status.

use axum::{
    Extension, Json,
    http::{HeaderValue, StatusCode, header},
    response::{IntoResponse, Response},
};
use turnpike_protocol::{Code, Failure};

use crate::support::limits::BODY_BYTES_MAX;

pub(in crate::net) struct Rejection(pub(in crate::net) Failure);

impl<E: Into<Failure>> From<E> for Rejection {
    fn from(error: E) -> Self {
        Self(error.into())
    }
}

fn status(code: Code) -> StatusCode {
    match code {
        Code::Unauthorized => StatusCode::UNAUTHORIZED,
        Code::Forbidden => StatusCode::FORBIDDEN,
        Code::NotFound => StatusCode::NOT_FOUND,
        Code::NameTaken
        | Code::MatchFull
        | Code::AlreadyStarted
        | Code::NotStarted
        | Code::Outdated
        | Code::NotOver => StatusCode::CONFLICT,
        Code::KeyReused => StatusCode::UNPROCESSABLE_ENTITY,
        Code::TooSlow => StatusCode::REQUEST_TIMEOUT,
        Code::RateLimited => StatusCode::TOO_MANY_REQUESTS,
        Code::Unavailable | Code::Busy => StatusCode::SERVICE_UNAVAILABLE,
        Code::Internal => StatusCode::INTERNAL_SERVER_ERROR,
        _ => StatusCode::BAD_REQUEST,
    }
}

impl IntoResponse for Rejection {
    fn into_response(self) -> Response {
        let seconds = self.0.retry_after_ms.unwrap_or(1).div_ceil(1000);
        let retry_after = (header::RETRY_AFTER, seconds.to_string());
        let advice = match self.0.code {
            Code::RateLimited | Code::Unavailable | Code::Busy => Some([retry_after]),
            Code::Unauthorized => Some([(header::WWW_AUTHENTICATE, "Bearer".into())]),
            _ => None,
        };
        (status(self.0.code), advice, Extension(self.0.code), Json(self.0)).into_response()
    }
}

/// Rewrites the plain-text refusals of axum, which it makes before a handler runs, and of a game's own routes.
pub(super) async fn as_json(response: Response) -> Response {
    let json = HeaderValue::from_static("application/json");
    let is_json = response.headers().get(header::CONTENT_TYPE) == Some(&json);
    if !response.status().is_client_error() || is_json {
        return response;
    }
    let (mut head, body) = response.into_parts();
    let text = axum::body::to_bytes(body, BODY_BYTES_MAX).await.unwrap_or_default();
    let text = String::from_utf8_lossy(&text);
    let failure = match head.status {
        StatusCode::NOT_FOUND if text.is_empty() => {
            Failure::new(Code::NotFound, "There is no such route. The API is under /api/v1.")
        }
        StatusCode::METHOD_NOT_ALLOWED => {
            Failure::new(Code::MethodNotAllowed, "That route does not take this method.")
        }
        StatusCode::PAYLOAD_TOO_LARGE => {
            Failure::new(Code::TooLarge, format!("A body has at most {BODY_BYTES_MAX} bytes."))
        }
        other => {
            let mut codes = [Code::Unauthorized, Code::Forbidden, Code::NotFound].into_iter();
            Failure::new(
                codes.find(|&code| status(code) == other).unwrap_or(Code::BadRequest),
                text,
            )
        }
    };
    head.headers.remove(header::CONTENT_LENGTH);
    head.headers.insert(header::CONTENT_TYPE, json);
    head.extensions.insert(failure.code);
    (head, Json(failure)).into_response()
}
