//! Every route, tried as every role and held against `access.txt`.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::support::{Client, Response, Server, text};

const ROLES: [&str; 10] =
    ["out", "revoked", "stranger", "elsewhere", "guest", "opponent", "scorekeeper", "judge", "organizer", "admin"];

/// What every form is sent with, so that it gets as far as its check of the role.
const FIELDS: &str = "player={player}&one={player}&other={guest}&person={guest}&id={guest}&token={guest}&deck={guest}\
    &webhook={guest}&name=Zed&username=ana&role=judge&scope=read&reason=Why&text=Zed&announcement=Hi&game=1&version=1\
    &round=1&seen=1&table=1&stage=2&call=1&ruling=1&players=2&score=2-0&winners=A&seat=B&line=A+end&card=Imp&kind=Boost\
    &land-A=Glass+Lagoon&land-B=Glass+Lagoon&first=A";

fn admitted(rule: &str) -> Vec<&'static str> {
    let from = |least: &str| ROLES.into_iter().skip_while(|role| *role != least).collect::<Vec<_>>();
    match rule {
        "anyone" => from("out"),
        "signed-in" => from("stranger"),
        "account" => from("stranger").into_iter().filter(|role| *role != "guest").collect(),
        "guests" => vec!["guest"],
        "seated" => vec!["opponent"],
        "table" => from("opponent"),
        "staff" => from("scorekeeper"),
        "administrator" => from("admin"),
        judge_or_organizer_or_nobody => from(judge_or_organizer_or_nobody),
    }
}

fn rules() -> BTreeMap<String, &'static str> {
    let (mut rule, mut rules) = ("", BTreeMap::new());
    for line in include_str!("access.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        match line.strip_prefix('[') {
            Some(heading) => rule = heading.trim_end_matches(']'),
            None => assert!(rules.insert(line.to_owned(), rule).is_none(), "{line} has two rules"),
        }
    }
    rules
}

/// Each route with the body of its example: the API's from its description, and the pages' from their source.
fn routes() -> BTreeMap<String, String> {
    let (description, mut routes): (Value, _) =
        (serde_json::from_str(include_str!("../../openapi/openapi.json")).unwrap(), BTreeMap::new());
    for (route, item) in description["paths"].as_object().unwrap() {
        for (method, operation) in item.as_object().unwrap() {
            let example =
                operation["requestBody"]["content"].as_object().map(|kinds| &kinds.values().next().unwrap()["example"]);
            let body = example.map(|example| example.as_str().map_or(example.to_string(), str::to_owned));
            routes.insert(format!("{} {route}", method.to_uppercase()), body.unwrap_or_default());
        }
    }
    for file in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src/pages")).unwrap() {
        let source = std::fs::read_to_string(file.unwrap().path()).unwrap();
        for line in source.lines().filter(|line| line.starts_with("#[") && line.contains("(\"/")) {
            let methods = [("PAGE", !line.starts_with("#[post")), ("FORM", !line.starts_with("#[get"))];
            let path = line.split('"').nth(1).unwrap();
            routes.extend(
                methods
                    .into_iter()
                    .filter(|(_, has)| *has)
                    .map(|(method, _)| (format!("{method} {path}"), String::new())),
            );
        }
    }
    routes
}

/// Every `do` that a template's form can send.
fn deeds() -> Vec<String> {
    let (mut paths, mut deeds) = (vec![concat!(env!("CARGO_MANIFEST_DIR"), "/templates").into()], Vec::new());
    while let Some::<std::path::PathBuf>(path) = paths.pop() {
        paths.extend(path.read_dir().into_iter().flatten().map(|entry| entry.unwrap().path()));
        let source =
            std::fs::read_to_string(path).unwrap_or_default().replace(r#"hidden("do", "#, r#"name="do" value="#);
        deeds.extend(
            source.split(r#"name="do" value=""#).skip(1).map(|rest| rest.split('"').next().unwrap().to_owned()),
        );
    }
    deeds
}

/// As a browser with this cookie. With a form, it posts it.
pub fn browse(server: &Server, session: &str, path: &str, form: Option<&str>) -> Response {
    let csrf = hex::encode(&Sha256::digest(format!("csrf\n{session}"))[..16]);
    let (method, body) = form.map_or(("GET", String::new()), |form| ("POST", format!("csrf={csrf}&{form}")));
    server.client("").open(method, path, &[("Cookie", &format!("landledger={session}"))], body)
}

pub fn sign_in(server: &Server, name: &str) -> String {
    log_in(server, "/sign-in", &format!("username={name}&password=correct+horse"))
}

fn log_in(server: &Server, path: &str, form: &str) -> String {
    let answer = browse(server, "new", path, Some(form));
    answer.headers()["set-cookie"].to_str().unwrap().split(['=', ';']).nth(1).unwrap().to_owned()
}

struct Hall {
    server: Server,
    /// Each role's API client and log-in.
    roles: BTreeMap<&'static str, (Client, String)>,
    ana: Client,
}

impl Hall {
    fn open() -> Self {
        let server = Server::start();
        let person = |name| (name, (server.account(name), sign_in(&server, name)));
        let mut roles: BTreeMap<_, _> =
            ROLES.into_iter().filter(|role| !["out", "guest"].contains(role)).map(person).collect();
        roles.insert("out", (server.client(""), "none".into()));
        server.sql("UPDATE people SET is_admin = true WHERE username = 'admin'").unwrap();
        server.sql(&format!("DELETE FROM credentials WHERE person = '{}'", roles["revoked"].0.id)).unwrap();
        roles["elsewhere"].0.create(json!({"name": "Another"}));
        Self { ana: server.account("ana"), server, roles }
    }

    /// A new tournament with a game begun, and what stands for each part of a route in it.
    fn scene(&mut self, visibility: &str) -> Vec<(&'static str, String)> {
        let organizer = self.roles["organizer"].0.clone();
        let (tournament, id) = (organizer.create(json!({"name": "Cup", "visibility": visibility})), |path: &str| {
            path.rsplit('/').next().unwrap().to_owned()
        });
        let post = |path: &str, body: Value| organizer.post(&format!("{tournament}/{path}"), body).expect(201);
        ["judge", "scorekeeper"].iter().for_each(|role| drop(post("staff", json!({"username": role, "role": role}))));
        organizer.send("POST", &format!("{tournament}/roster"), "@ana\nGil\nHal\n@opponent").expect(201);
        self.ana
            .send(
                "PUT",
                &format!("{tournament}/entries/{}/list", self.ana.id),
                include_str!("../../assets/decks/dragon.txt"),
            )
            .expect(201);
        post("stages", json!({"stage": 1}));
        let (played, guest) =
            (organizer.open_matches(&tournament).remove(0), text(&post("guest-links", json!({}))["items"][0]["token"]));
        self.ana
            .post(&format!("{played}/games/1"), json!({"lands": ["Cinder Caldera", "Glass Lagoon"], "first": "A"}))
            .expect(201);
        self.roles.insert("guest", (self.server.client(&guest), log_in(&self.server, &format!("/guest/{guest}"), "")));
        let series = organizer.post("/series", json!({"name": "Season"})).expect(201);
        let set = text(&organizer.get(&tournament)["settings"]["cards"]);
        let ids = [
            ("tournaments", id(&tournament)),
            ("matches", id(&played)),
            ("series", text(&series["id"])),
            ("card-sets", set.clone()),
            ("cards", set),
        ];
        ids.into_iter()
            .chain([("people", text(&organizer.get(&format!("{tournament}/entries"))["items"][2]["player"]["id"]))])
            .collect()
    }

    fn path(&self, route: &str, scene: &[(&str, String)]) -> String {
        let mut path = scene.iter().fold(route.to_owned(), |path, (kind, id)| {
            path.replace(&format!("/{kind}/{{id}}"), &format!("/{kind}/{id}"))
        });
        path = ["{n}", "{round}", "{event}"].iter().fold(path, |path, part| path.replace(part, "1"));
        path = path
            .replace("{name}", "Gravel%20Pup")
            .replace("card-sets/import", "card-sets/import?game=landfight&name=Mine");
        path.split('/')
            .map(|part| if part.starts_with('{') { self.ana.id.as_str() } else { part })
            .collect::<Vec<_>>()
            .join("/")
    }

    fn form(&self, fields: &str, scene: &[(&str, String)]) -> String {
        let id = |kind| &scene.iter().find(|(named, _)| *named == kind).unwrap().1;
        let filled = format!("{FIELDS}&{fields}").replace("{player}", &self.ana.id);
        filled.replace("{guest}", id("people")).replace("{tournament}", id("tournaments"))
    }

    /// The status, where being sent to sign in counts as 401.
    fn try_as(&self, role: &str, method: &str, path: &str, body: &str) -> u16 {
        let (client, session) = &self.roles[role];
        // These would end the role's log-in.
        let session = if path.starts_with("/sign-") { "new" } else { session };
        let answer = match method {
            "PAGE" => browse(&self.server, session, path, None),
            "FORM" => browse(&self.server, session, path, Some(body)),
            _ => client.open(method, path, &[], body),
        };
        let to_sign_in =
            answer.headers().get("location").is_some_and(|to| to.to_str().unwrap().starts_with("/sign-in"));
        if to_sign_in { 401 } else { answer.status().as_u16() }
    }
}

#[test]
fn each_route_admits_the_roles_that_its_rule_states_and_no_other() {
    let (rules, routes, mut hall, mut faults) = (rules(), routes(), Hall::open(), Vec::new());
    let route_of = |rule: &str| rule.split('?').next().unwrap().to_owned();
    let unruled: Vec<_> = routes
        .keys()
        .filter(|route| !rules.keys().any(|rule| route_of(rule) == **route))
        .chain(rules.keys().filter(|rule| !routes.contains_key(&route_of(rule))))
        .cloned()
        .chain(
            deeds()
                .into_iter()
                .filter(|deed| !rules.keys().any(|rule| format!("{rule}&").contains(&format!("do={deed}&")))),
        )
        .collect();
    assert!(unruled.is_empty(), "a route or button with no rule, or a rule with no route: {unruled:?}");
    let mut order: Vec<_> = rules.keys().collect();
    // What ends log-ins and accounts goes last.
    order.sort_by_key(|route| {
        let rank = ["PAGE", "GET", "FORM"].iter().position(|method| route.starts_with(method)).unwrap_or(3);
        (route.ends_with("/erasure"), rank, route.ends_with("do=leave"))
    });
    let (private, mut scene, mut untouched) = (hall.scene("private"), Vec::new(), String::new());
    for route in order {
        let (bare, allowed) = (route_of(route), admitted(rules[route]));
        let (method, pattern) = bare.split_once(' ').unwrap();
        if hall.server.value("SELECT count(*) FROM events") != untouched {
            scene = hall.scene("public");
            untouched = hall.server.value("SELECT count(*) FROM events");
        }
        // These change the scene without an event.
        if !["GET", "PAGE"].contains(&method)
            && ["/admin", "/account", "/me/", "/series"].iter().any(|part| pattern.contains(part))
        {
            untouched.clear();
        }
        let (path, events) = (hall.path(pattern, &scene), || hall.server.value("SELECT count(*) FROM events"));
        let body = &if method == "FORM" {
            hall.form(route.split_once('?').unwrap_or_default().1, &scene)
        } else {
            routes[&bare].clone()
        };
        let is_allowed =
            |role: &&str| allowed.contains(role) && (*role != "revoked" || ["PAGE", "FORM"].contains(&method));
        let mut refused: Vec<(&str, String)> =
            ROLES.into_iter().filter(|role| !is_allowed(role)).map(|role| (role, path.clone())).collect();
        if pattern.contains("/tournaments/{id}") || pattern.contains("/matches/{id}") {
            refused.extend(ROLES[..4].iter().map(|role| (*role, hall.path(pattern, &private))));
        }
        let before = events();
        for (role, path) in refused {
            let status = hall.try_as(role, method, &path, body);
            // That page sends everyone on to the match, refused or not, while the game is on paper.
            let sent_on = status == 303 && pattern.ends_with("/play");
            faults.extend(
                (!sent_on && ![401, 403, 404].contains(&status))
                    .then(|| format!("{route}: {role} must be refused, and got {status}")),
            );
        }
        faults.extend((events() != before).then(|| format!("{route}: a refused request left an event")));
        for role in ROLES.into_iter().filter(is_allowed) {
            let status = hall.try_as(role, method, &path, body);
            faults.extend(
                ([401, 403].contains(&status) || status >= 500)
                    .then(|| format!("{route}: {role} must be admitted, and got {status}")),
            );
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn names_and_notes_stay_text_wherever_they_are_shown() {
    const NASTY: &str = "=<i x=\"'>\u{202e}\r\nX-Evil: 1";
    let mut hall = Hall::open();
    hall.ana.send("PUT", "/me/name", json!({"name": NASTY}).to_string()).expect(204);
    let scene = hall.scene("public");
    let (organizer, path) = (&hall.roles["organizer"].0, |route| hall.path(route, &scene));
    let settings = json!({"name": NASTY, "venue": NASTY, "about": NASTY, "starts_local": "2099-01-01T10:00"});
    organizer.send("PUT", &path("/tournaments/{id}/settings"), settings.to_string()).expect(201);
    organizer.post(&path("/tournaments/{id}/announcements"), json!({"text": NASTY})).expect(201);
    hall.ana.post(&path("/matches/{id}/calls"), json!({"message": NASTY})).expect(201);
    organizer
        .post(&path("/matches/{id}/rulings"), json!({"reason": NASTY, "notes": NASTY, "score": {"wins": [2, 0]}}))
        .expect(201);
    let penalty = json!({"severity": "warning", "infraction": "play", "reason": NASTY, "notes": NASTY});
    organizer.post(&path("/tournaments/{id}/entries/{player}/penalties"), penalty).expect(201);
    let mut shown = 0;
    for route in routes().into_keys().filter(|route| {
        route.starts_with("PAGE") || [".csv", ".ics", "/notation"].iter().any(|end| route.ends_with(end))
    }) {
        let mut answer = browse(
            &hall.server,
            &hall.roles["organizer"].1,
            &hall.path(route.split_once(' ').unwrap().1, &scene),
            None,
        );
        let body = answer.body_mut().read_to_string().unwrap();
        shown += usize::from(body.contains("X-Evil"));
        let escaped = if route.starts_with("PAGE") {
            body.contains("<i x=")
        } else {
            ["\nX-Evil", "\n=<", ",=<", ",\"=<"].iter().any(|start| body.contains(start))
        };
        assert!(!escaped && !answer.headers().contains_key("x-evil"), "{route}");
    }
    assert!(shown > 25, "only {shown} routes showed the text");
}

#[test]
fn cookies_are_secure_behind_tls_alone_and_a_form_needs_its_own_token() {
    for (site, secure) in [("http://hall.test", false), ("https://events.test", true)] {
        let server = Server::start_with(|serve| serve.args(["--behind-proxy", "--public-url", site]));
        let first = server.client("").open("GET", "/sign-in", &[], "");
        let cookie = first.headers()["set-cookie"].to_str().unwrap();
        assert!(
            cookie.contains("HttpOnly")
                && cookie.contains("SameSite=Lax")
                && first.headers()["referrer-policy"] == "same-origin"
        );
        assert_eq!([cookie.contains("Secure"), first.headers().contains_key("strict-transport-security")], [secure; 2]);
        let forged = server.client("").open(
            "POST",
            "/sign-up",
            &[("Cookie", "landledger=mine")],
            "csrf=0&username=ana&password=correct+horse",
        );
        assert_eq!(forged.status(), 403);
    }
}
