//! Keeps other web pages and other machines out.
//!
//! A page on any site can make a browser send requests to this machine. It cannot forge `Origin`,
//! and if it points its own name at this machine, that name shows in `Host`.

use std::io;
use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::Response;

use crate::failure::Failure;

/// Only pictures may come from elsewhere, for the imagery that a user chooses. glTF needs blobs.
macro_rules! policy {
    ($framers:literal) => {
        concat!(
            "default-src 'self'; img-src 'self' data: blob: http: https:; ",
            "connect-src 'self' data: blob:; style-src 'self' 'unsafe-inline'; frame-ancestors ",
            $framers
        )
    };
}

const POLICY: &str = policy!("'self'");
/// For a notebook: a page of this machine's, or Visual Studio Code.
const FRAMED_POLICY: &str =
    policy!("'self' http://localhost:* http://127.0.0.1:* vscode-webview: vscode-file:");

pub(crate) struct Guard {
    /// Set unless the server listens on loopback.
    token: Option<String>,
    /// Cookies ignore ports, so each port has its own.
    cookie_name: String,
    machine_name: String,
    pub may_be_framed: AtomicBool,
}

impl Guard {
    pub fn new(address: SocketAddr) -> io::Result<Self> {
        let mut token = None;
        if !address.ip().is_loopback() {
            let mut bytes = [0; 16];
            getrandom::fill(&mut bytes).map_err(|error| io::Error::other(error.to_string()))?;
            token = Some(format!("{:032x}", u128::from_le_bytes(bytes)));
        }
        let machine_name = gethostname::gethostname().to_string_lossy().to_lowercase();
        let cookie_name = format!("theatrum-{}", address.port());
        Ok(Self { token, cookie_name, machine_name, may_be_framed: false.into() })
    }

    /// What to add to the viewer's address.
    pub fn query(&self) -> String {
        self.token.as_ref().map(|token| format!("?token={token}")).unwrap_or_default()
    }

    fn is_own_host(&self, host: &str) -> bool {
        let Some(authority) = host.parse::<Authority>().ok().filter(|_| !host.contains('@')) else {
            return false;
        };
        let name = authority.host().trim_matches(['[', ']']).to_lowercase();
        let public = self.token.is_some();
        match name.parse::<IpAddr>() {
            Ok(address) => public || address.is_loopback(),
            Err(_) => {
                name == "localhost"
                    || (public && name.trim_end_matches(".local") == self.machine_name)
            }
        }
    }

    fn check_source(&self, headers: &HeaderMap) -> Result<(), Failure> {
        let refuse = |header: &str| {
            let error = format!("this request's {header} is not this server's own");
            Failure::new(
                StatusCode::FORBIDDEN,
                error,
                "use the address that Theatrum printed when it started",
            )
        };
        let hosts: Vec<_> = headers
            .get_all(header::HOST)
            .iter()
            .map(|host| host.to_str().unwrap_or_default())
            .collect();
        let host = match hosts[..] {
            [host] if self.is_own_host(host) => host,
            _ => return Err(refuse("Host")),
        };
        let own = |origin: &HeaderValue| {
            origin.as_bytes().eq_ignore_ascii_case(format!("http://{host}").as_bytes())
        };
        if headers.get_all(header::ORIGIN).iter().all(own) { Ok(()) } else { Err(refuse("Origin")) }
    }

    /// Returns the cookie to set, if the token came in the address.
    fn check_token(&self, request: &Request) -> Result<Option<String>, Failure> {
        let Some(token) = &self.token else { return Ok(None) };
        let values = |name| {
            request.headers().get_all(name).into_iter().filter_map(|value| value.to_str().ok())
        };
        let holds = |pair: &str, prefix: &str| {
            pair.trim().strip_prefix(prefix).is_some_and(|given| same_secret(given, token))
        };
        if request
            .uri()
            .query()
            .is_some_and(|query| query.split('&').any(|pair| holds(pair, "token=")))
        {
            return Ok(Some(format!(
                "{}={token}; Path=/; HttpOnly; SameSite=Strict",
                self.cookie_name
            )));
        }
        let mut cookies = values(header::COOKIE).flat_map(|cookies| cookies.split(';'));
        if values(header::AUTHORIZATION).any(|value| holds(value, "Bearer "))
            || cookies.any(|cookie| holds(cookie, &format!("{}=", self.cookie_name)))
        {
            return Ok(None);
        }
        let remedy = "open the address that Theatrum printed, or send its token as Authorization: Bearer TOKEN";
        Err(Failure::new(StatusCode::UNAUTHORIZED, "the token is missing or wrong", remedy))
    }
}

/// Takes as long wherever the first difference is.
fn same_secret(a: &str, b: &str) -> bool {
    a.len() == b.len()
        && a.bytes().zip(b.bytes()).fold(0, |difference, (a, b)| difference | (a ^ b)) == 0
}

pub(crate) async fn admit(
    State(guard): State<Arc<Guard>>,
    request: Request,
    next: Next,
) -> Result<Response, Failure> {
    guard.check_source(request.headers())?;
    let cookie = guard.check_token(&request)?;
    let mut response = next.run(request).await;
    let headers = response.headers_mut();
    headers.extend(cookie.and_then(|cookie| Some((header::SET_COOKIE, cookie.parse().ok()?))));
    let policy = if guard.may_be_framed.load(Ordering::Relaxed) { FRAMED_POLICY } else { POLICY };
    headers.insert(header::CONTENT_SECURITY_POLICY, HeaderValue::from_static(policy));
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    // The next run on this port may be of another scenario on other ground.
    headers.insert(header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
    Ok(response)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn request(address: &str, headers: &[(&str, &str)]) -> Request {
        let builder =
            headers.iter().fold(Request::builder().uri(address), |builder, (name, value)| {
                builder.header(*name, *value)
            });
        builder.body(axum::body::Body::empty()).unwrap()
    }

    #[test]
    fn off_loopback_every_request_needs_the_token() {
        let guard = Guard::new("0.0.0.0:80".parse().unwrap()).unwrap();
        let token = guard.token.clone().unwrap();
        let cookie =
            guard.check_token(&request(&format!("/{}", guard.query()), &[])).unwrap().unwrap();
        let cookie = format!("other=1; {}", cookie.split(';').next().unwrap());
        assert!(guard.check_token(&request("/", &[("cookie", &cookie)])).is_ok());
        assert!(
            guard
                .check_token(&request("/", &[("authorization", &format!("Bearer {token}"))]))
                .is_ok()
        );

        assert!(guard.check_token(&request("/", &[])).is_err());
        assert!(guard.check_token(&request("/?token=", &[])).is_err());
        assert!(guard.check_token(&request(&format!("/?token={}", "0".repeat(32)), &[])).is_err());
        assert_ne!(Guard::new("0.0.0.0:80".parse().unwrap()).unwrap().token, Some(token));
    }

    #[test]
    fn only_a_server_off_loopback_answers_to_other_addresses() {
        let [local, public] = ["127.0.0.1:80", "0.0.0.0:80"]
            .map(|address| Guard::new(address.parse().unwrap()).unwrap());
        for (host, on_local, on_public) in [
            ("localhost:80", true, true),
            ("[::1]:80", true, true),
            ("192.0.2.7:80", false, true),
            ("example.com", false, false),
            ("127.0.0.1.example.com", false, false),
            ("example.com@localhost", false, false),
        ] {
            assert_eq!(
                (local.is_own_host(host), public.is_own_host(host)),
                (on_local, on_public),
                "{host}"
            );
        }
    }
}
