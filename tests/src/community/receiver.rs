//! A host's own system, which takes webhooks.

use axum::{
    Router,
    http::{HeaderMap, StatusCode},
    routing::post,
};
use serde_json::Value;
use tokio::{
    net::TcpListener,
    sync::{mpsc, oneshot},
};

use crate::harness::in_time;

const SECRET: &str = "whsec_MDEyMzQ1Njc4OWFiY2RlZjAxMjM0NTY3";

/// A request that has not been answered yet.
pub(super) struct Delivery {
    headers: HeaderMap,
    text: String,
    answer: oneshot::Sender<StatusCode>,
}

impl Delivery {
    pub(super) fn id(&self) -> String {
        self.headers["webhook-id"].to_str().unwrap().into()
    }

    /// Gives the body, which the specification's own library must verify.
    pub(super) fn answer(self, status: u16) -> Value {
        let verifier = standardwebhooks::Webhook::new(SECRET).unwrap();
        verifier.verify(self.text.as_bytes(), &self.headers).unwrap();
        self.answer.send(status.try_into().unwrap()).ok();
        serde_json::from_str(&self.text).unwrap()
    }
}

pub(super) struct Receiver {
    url: String,
    deliveries: mpsc::UnboundedReceiver<Delivery>,
}

impl Receiver {
    pub(super) async fn start() -> Self {
        let (sender, deliveries) = mpsc::unbounded_channel();
        let take = async move |headers: HeaderMap, text: String| {
            let (answer, status) = oneshot::channel();
            sender.send(Delivery { headers, text, answer }).ok();
            status.await.unwrap_or(StatusCode::SERVICE_UNAVAILABLE)
        };
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}/private-path", listener.local_addr().unwrap());
        let routes = Router::new().route("/private-path", post(take));
        tokio::spawn(axum::serve(listener, routes).into_future());
        Self { url, deliveries }
    }

    /// Its entry in the config, with further lines.
    pub(super) fn config(&self, more: &str) -> String {
        format!("[[webhooks]]\nurl = '{}'\nsecret = '{SECRET}'\n{more}\n", self.url)
    }

    pub(super) async fn next(&mut self) -> Delivery {
        in_time("a webhook", self.deliveries.recv()).await.unwrap()
    }

    /// Accepts the next one, and gives its body.
    pub(super) async fn accept(&mut self) -> Value {
        self.next().await.answer(204)
    }
}
