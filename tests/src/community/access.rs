//! Who is let in to each route of the OpenAPI document. A new route needs a token, or under `/host`
//! the host, unless it is listed here.

use serde_json::json;

use super::*;

on_both_databases!(
    every_route_of_an_open_server_lets_in_only_those_it_should,
    every_route_of_a_club_lets_in_only_those_it_should,
);

/// Each needs no token on any server. The sockets ask for theirs in `hello`.
const FOR_ANYONE: &str = "GET /games, POST /guests, POST /accounts, POST /sessions, GET /logins,
    POST /logins, GET /logins/{provider}/callback, POST /logins/finish, GET /schemas,
    GET /schemas/{name}, GET /games/{game}/schemas/{name}, GET /matches/{id}/ws, GET /account/ws";

/// Each needs no token while sign-ups are open.
const FOR_VISITORS: &str = "GET /matches, GET /matches/{id}, GET /matches/{id}/replay,
    GET /matches/{id}/log, GET /matches/{id}/chat, GET /chat, GET /online, GET /schedule,
    GET /history, GET /announcement, GET /games/{game}/leaderboard, GET /games/{game}/league,
    GET /games/{game}/records, GET /games/{game}/world, POST /games/{game}/form,
    POST /games/{game}/log, POST /toml";

const FOR_MODERATORS: &str = "GET /host/status, GET /host/audit, POST /host/announcement,
    DELETE /host/announcement, GET /host/webhooks, GET /host/accounts, GET /host/accounts/{account},
    POST /host/accounts/{account}/ban, DELETE /host/accounts/{account}/ban,
    POST /host/accounts/{account}/silence, DELETE /host/accounts/{account}/silence,
    POST /host/accounts/{account}/name, DELETE /host/chat/{line}, GET /host/reports,
    DELETE /host/reports/{report}, GET /host/invitations, POST /host/invitations,
    DELETE /host/invitations/{code}, GET /host/matches, DELETE /host/matches/{id},
    DELETE /host/matches/{id}/players/{account}";

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
enum Caller {
    Stranger,
    Guest,
    Player,
    Moderator,
    Host,
    Key,
}

fn routes_in(list: &str) -> Vec<&str> {
    list.split(',').map(str::trim).collect()
}

fn is_let_in(route: &str, caller: Caller, is_open: bool) -> bool {
    let is_in = |list| routes_in(list).contains(&route);
    match caller {
        _ if is_in(FOR_ANYONE) => true,
        _ if is_in(FOR_VISITORS) => is_open || caller > Caller::Stranger,
        _ if is_in(FOR_MODERATORS) => caller >= Caller::Moderator,
        _ if route.contains(" /host/") => caller >= Caller::Host,
        // The key is nobody's account.
        _ => caller > Caller::Stranger && caller != Caller::Key,
    }
}

async fn every_route_of_an_open_server_lets_in_only_those_it_should(database: Database) {
    walk(database, "open").await;
}

async fn every_route_of_a_club_lets_in_only_those_it_should(database: Database) {
    walk(database, "invite").await;
}

async fn walk(database: Database, signups: &str) {
    let club = Club::with(database, signups, Files::with("")).await;
    let (invitation, ann) = (club.invitation(json!({"uses": 100})).await, club.member("Ann").await);
    let id = club.among(&[&ann], json!({"bots": 1, "turn_ms": 600_000})).await;
    let mut routes = Vec::new();
    for (path, methods) in club.get("openapi.json", None).await["paths"].as_object().unwrap() {
        let methods = methods.as_object().unwrap().keys();
        routes.extend(methods.map(|method| format!("{} {path}", method.to_uppercase())));
    }
    for listed in [FOR_ANYONE, FOR_VISITORS, FOR_MODERATORS].into_iter().flat_map(routes_in) {
        assert!(routes.contains(&listed.into()), "{listed} is no route");
    }

    let (mut wrong, mut made) = (Vec::new(), 0);
    let mut log_in = async |caller| {
        made += 1;
        let (name, guest) = (format!("User {made}"), json!({"invitation": invitation}));
        match caller {
            Caller::Stranger => None,
            Caller::Guest => Some(club.post("guests", None, guest).await.user()),
            Caller::Player => Some(club.member(&name).await),
            Caller::Moderator => Some(club.staff(&name, "moderator").await),
            Caller::Host => Some(club.staff(&name, "host").await),
            Caller::Key => Some(key()),
        }
    };
    use Caller::*;
    for caller in [Stranger, Guest, Player, Moderator, Host, Key] {
        let mut user = log_in(caller).await;
        for route in &routes {
            let target = if route.contains("{account}") { log_in(Player).await } else { None };
            let nobody = uuid::Uuid::nil().to_string();
            let gaps = [
                (" /", " "),
                ("{id}", &id),
                ("{game}", "road"),
                ("{event}", "road"),
                ("{seat}", "1"),
                ("{account}", target.as_ref().map_or("", User::id)),
                ("{line}", &nobody),
                ("{report}", &nobody),
                ("{name}", "view"),
                ("history", "history?name=Ann"),
            ];
            let filled = gaps.iter().fold(route.clone(), |all, (gap, it)| all.replace(gap, it));
            let request = club.request(&filled, user.as_ref()).json(&json!({}));
            let status = in_time(route, request.send()).await.unwrap().status().as_u16();
            let is_refused = status == 401 || status == 403 && route.contains(" /host/");
            if is_refused == is_let_in(route, caller, signups == "open") || status == 500 {
                wrong.push(format!("{route} answers {caller:?} with {status}"));
            }
            if ["DELETE /sessions", "DELETE /account"].contains(&route.as_str()) {
                user = log_in(caller).await;
            }
        }
    }
    assert_eq!(wrong, [""; 0]);
}

#[tokio::test]
async fn a_short_key_is_refused_at_the_start_and_without_a_key_only_hosts_get_in() {
    let refusal = refusal_to_start(&["--host-key", "hunter2"]).await;
    assert!(refusal.contains("20") && !refusal.contains("hunter2"), "{refusal}");

    let server = Server::on(Database::sqlite()).await;
    for token in ["", " ", KEY] {
        let user = User { token: token.into(), ..key() };
        server.call("GET host/status", Some(&user)).await.refused(401, "unauthorized");
    }
    let ann = server.register("Ann").await;
    server.call("GET host/endings", Some(&ann)).await.refused(403, "forbidden");
    for (role, status) in [("host", 200), ("player", 403)] {
        server.command(&["role", "ann", role]).await.unwrap();
        eventually(role, async || {
            server.call("GET host/endings", Some(&ann)).await.status == status
        })
        .await;
    }
}
