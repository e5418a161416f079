//! Registers each route and describes it in OpenAPI, both from the types of its handler.

use std::sync::Arc;

use axum::{
    Router,
    extract::{Path, Query, Request},
    handler::Handler,
    http::{HeaderMap, Method},
    middleware::from_fn_with_state,
    routing::{MethodFilter, MethodRouter, get, on},
};
use schemars::{JsonSchema, SchemaGenerator, generate::SchemaSettings};
use serde_json::{Value, json};
use tower_http::compression::CompressionLayer;
use turnpike_protocol::{Failure, Json, PROTOCOL_VERSION, logins::Signups, world::News};

use super::{
    Created, Result, Shared,
    access::{Host, Moderator, require_a_login},
    extract::{Body, Caller, PathAccount, PathGame, PathMatch, PathMatchId, Sender},
    logins::ToTheBrowser,
    news::EventStream,
    replay::JsonLines,
    upgrade::Upgraded,
};
use crate::net::Services;

pub(super) struct Api {
    router: Router<Arc<Services>>,
    paths: Value,
    /// Set while the routes that are added need a login.
    members_only: Option<Arc<Services>>,
    /// The operation that is being described.
    operation: Value,
    requests: SchemaGenerator,
    answers: SchemaGenerator,
}

impl Api {
    pub(super) fn new() -> Self {
        let mut settings = SchemaSettings::draft2020_12();
        settings.definitions_path = "/components/schemas".into();
        Self {
            router: Router::new(),
            paths: json!({}),
            members_only: None,
            operation: Value::Null,
            requests: settings.clone().for_deserialize().into_generator(),
            answers: settings.for_serialize().into_generator(),
        }
    }

    pub(super) fn add<H, T: 'static, Arguments>(
        self,
        route: &str,
        name: &str,
        handler: H,
        summary: &str,
    ) -> Self
    where
        H: Handler<T, Arc<Services>> + Described<Arguments>,
    {
        self.add_erased([route, name, summary], H::describe, &|filter| on(filter, handler.clone()))
    }

    /// Not generic, so that it is compiled once and not for each route.
    fn add_erased(
        mut self,
        [route, name, summary]: [&str; 3],
        describe: fn(&mut Self),
        handler: &dyn Fn(MethodFilter) -> MethodRouter<Arc<Services>>,
    ) -> Self {
        let (method, path) = route.split_once(' ').expect("a route is a method and a path");
        let method: Method = method.parse().expect("a route starts with a method");
        self.operation =
            json!({"operationId": name, "summary": summary, "parameters": [], "security": []});
        for name in path.split('/').filter_map(|part| part.strip_prefix('{')?.strip_suffix('}')) {
            let kind = if name == "seat" { "integer" } else { "string" };
            let schema = json!({"type": kind});
            self.parameter(json!({"name": name, "in": "path", "required": true, "schema": schema}));
        }
        if method == Method::POST {
            let about = "A request that is repeated with the same key takes effect once.";
            self.parameter(json!({"name": "Idempotency-Key", "in": "header", "description": about, "schema": {"type": "string"}}));
        }
        describe(&mut self);
        let mut handler = handler(method.clone().try_into().expect("axum knows the usual methods"));
        if let Some(services) = &self.members_only {
            self.operation["security"] = json!([{"token": []}]);
            handler = handler.route_layer(from_fn_with_state(services.clone(), require_a_login));
        }
        self.paths[path][method.as_str().to_lowercase()] = self.operation.take();
        Self { router: self.router.route(path, handler), ..self }
    }

    /// Unless sign-ups are open, every route that is added from now on needs a login.
    pub(super) fn for_members_from_here(self, services: &Arc<Services>) -> Self {
        let is_open = services.players.signups == Signups::Open;
        Self { members_only: (!is_open).then(|| services.clone()), ..self }
    }

    /// For large answers that hold no secret, and that a first visit to the page waits for.
    pub(super) fn compress_those_above(self) -> Self {
        Self { router: self.router.layer(CompressionLayer::new()), ..self }
    }

    /// The routes, and one more for their description.
    pub(super) fn finish(mut self) -> Router<Arc<Services>> {
        let mut schemas = self.requests.take_definitions(true);
        schemas.extend(self.answers.take_definitions(true));
        let document = Json::of(&json!({
            "openapi": "3.1.0",
            "info": {"title": "Turnpike", "version": PROTOCOL_VERSION.to_string()},
            "servers": [{"url": "/api/v1"}],
            "paths": self.paths,
            "components": {
                "schemas": schemas,
                "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
            },
        }));
        self.router.route("/openapi.json", get(async || axum::Json(document)))
    }

    fn parameter(&mut self, parameter: Value) {
        self.operation["parameters"].as_array_mut().expect("`add` made it").push(parameter);
    }

    fn answer<T: JsonSchema>(&mut self, status: &str, description: &str) {
        let content = json!({"application/json": {"schema": self.answers.subschema_for::<T>()}});
        self.operation["responses"][status] =
            json!({"description": description, "content": content});
    }
}

/// A handler's argument or return type, which adds itself to the OpenAPI operation.
pub(super) trait Part {
    fn describe(_: &mut Api) {}
}

impl Part for Shared {}
impl Part for Sender {}
impl Part for PathMatch {}
impl Part for PathGame {}
impl Part for PathAccount {}
impl Part for PathMatchId {}
impl Part for HeaderMap {}
impl Part for Request {}
impl<T> Part for Path<T> {}

impl Part for Caller {
    fn describe(api: &mut Api) {
        api.operation["security"] = json!([{"token": []}]);
    }
}

impl Part for Moderator {
    fn describe(api: &mut Api) {
        Caller::describe(api);
        api.operation["description"] = json!("For a moderator, a host, or the host's key.");
    }
}

impl Part for Host {
    fn describe(api: &mut Api) {
        Caller::describe(api);
        api.operation["description"] = json!("For a host, or the host's key.");
    }
}

impl Part for ToTheBrowser {
    fn describe(api: &mut Api) {
        let content = json!({"text/plain": {"schema": {"type": "string"}}});
        api.operation["responses"]["200"] =
            json!({"description": "The code, to type into a terminal", "content": content});
        api.operation["responses"]["303"] =
            json!({"description": "To the page, with `?login=CODE`"});
    }
}

impl Part for Option<Caller> {
    fn describe(api: &mut Api) {
        api.operation["security"] = json!([{}, {"token": []}]);
    }
}

impl<T: JsonSchema> Part for Query<T> {
    fn describe(api: &mut Api) {
        let query = T::json_schema(&mut api.requests);
        for (name, schema) in query.as_value()["properties"].as_object().into_iter().flatten() {
            api.parameter(json!({"name": name, "in": "query", "schema": schema}));
        }
    }
}

impl<T: JsonSchema + serde::de::DeserializeOwned> Part for Body<T> {
    fn describe(api: &mut Api) {
        let content = json!({"application/json": {"schema": api.requests.subschema_for::<T>()}});
        let is_required = Json::empty_object().read::<T>().is_err();
        api.operation["requestBody"] = json!({"required": is_required, "content": content});
    }
}

impl<T: Part> Part for Result<T> {
    fn describe(api: &mut Api) {
        T::describe(api);
    }
}

impl<T: JsonSchema> Part for axum::Json<T> {
    fn describe(api: &mut Api) {
        api.answer::<T>("200", "Done");
    }
}

impl<T: JsonSchema> Part for Created<T> {
    fn describe(api: &mut Api) {
        api.answer::<T>("201", "Made");
    }
}

impl Part for JsonLines {
    fn describe(api: &mut Api) {
        let content = json!({"application/jsonl": {"schema": {"type": "string"}}});
        api.operation["responses"]["200"] =
            json!({"description": "JSON Lines", "content": content});
    }
}

impl Part for EventStream {
    fn describe(api: &mut Api) {
        let content = json!({"text/event-stream": {"schema": api.answers.subschema_for::<News>()}});
        api.operation["responses"]["200"] =
            json!({"description": "The data of each event", "content": content});
    }
}

impl Part for Upgraded {
    fn describe(api: &mut Api) {
        api.operation["responses"]["101"] = json!({"description": "The socket is open"});
    }
}

/// A handler whose arguments and answer are all parts.
pub(super) trait Described<Arguments> {
    fn describe(api: &mut Api);
}

macro_rules! described {
    ($($argument:ident)*) => {
        impl<H, F, $($argument: Part),*> Described<($($argument,)*)> for H
        where
            H: FnOnce($($argument),*) -> F,
            F: Future<Output: Part>,
        {
            fn describe(api: &mut Api) {
                $($argument::describe(api);)*
                F::Output::describe(api);
                api.answer::<Failure>("default", "Refused, or failed");
            }
        }
    };
}

described!(A);
described!(A B);
described!(A B C);
described!(A B C D);
described!(A B C D E);
described!(A B C D E G);
