//! Reaching a server: certificates, proxies, keys and its errors.

use sayso_testkit::{Authority, ModelServer, Scripted};

use crate::{CTRL_C, home, home_with};

#[test]
fn a_plain_local_server_needs_no_set_up_and_no_key() {
    let (home, server) = (home(), ModelServer::start(None, ["pwd"]));
    let url = format!("{}/v1/", server.server.url);
    assert_eq!(
        home.run(&["--provider", "custom", "--base-url", &url, "--model", "m", "-p", "where"]).success(),
        "pwd\n"
    );
    let request = &server.server.received()[0];
    assert!(request.target == "/v1/chat/completions" && !request.headers.contains_key("authorization"));
    home.run(&["config", "set", "provider", "local"]).success();
    assert_eq!(home.run(&["--base-url", &url, "--model", "m", "-p", "where"]).success(), "pwd\n");
    home.run(&["--provider", "custom", "where"]).assert_fails(2, "--base-url");
}

#[test]
fn a_private_authority_fails_with_advice_and_works_through_ssl_cert_file() {
    let authority = Authority::default();
    let (mut home, server) = (home(), ModelServer::start(Some(&authority), ["pwd"]));
    server.serve(&mut home);
    home.run(&["-p", "where"]).assert_fails(125, "SSL_CERT_FILE");
    home.write("ca.pem", &authority.certificate_pem);
    home.set("SSL_CERT_FILE", home.path("ca.pem").display());
    assert_eq!(home.run(&["-p", "where"]).success(), "pwd\n");
}

#[test]
fn a_proxy_works_with_and_without_its_scheme_and_no_proxy_is_obeyed() {
    let (mut home, _server) = home_with(["echo direct"]);
    let proxy = ModelServer::start(None, ["echo proxied"]);
    for address in [&proxy.server.url[..], &proxy.server.url["http://".len()..]] {
        home.set("http_proxy", address);
        assert_eq!(home.run(&["-p", "say"]).success(), "echo proxied\n");
    }
    home.set("NO_PROXY", "127.0.0.1");
    assert_eq!(home.run(&["-p", "say"]).success(), "echo direct\n");
}

#[test]
fn the_key_goes_to_the_server_and_not_to_commands_or_errors() {
    let rejection = Scripted::Refusal(401, r#"{"error":{"message":"bad key dummy-key-1"}}"#.into());
    let (mut home, server) = home_with([Scripted::from("env"), rejection]);
    home.set("SAYSO_API_KEY", "dummy-key-1");
    assert!(!home.run(&["-y", "show the variables"]).success().contains("dummy-key-1"));
    assert_eq!(server.server.received()[0].headers["authorization"], "Bearer dummy-key-1");
    let rejected = home.run(&["-p", "again"]);
    rejected.assert_fails(125, "the key came from `SAYSO_API_KEY`");
    assert!(!rejected.stderr.contains("dummy-key-1"));
}

#[test]
fn a_dead_or_silent_server_gets_an_error_and_ctrl_c_ends_the_wait() {
    let (home, _server) = home_with([Scripted::Paused("touch ".into(), "made".into())]);
    home.run(&["--base-url", "http://127.0.0.1:1/v1", "list"]).assert_fails(125, "cannot reach `127.0.0.1:1`");
    assert_eq!(home.on_terminal(&["make it"]).expect("thinking").press(CTRL_C).status(), 130);
    home.run(&["config", "set", "timeout_seconds", "1"]).success();
    home.run(&["-y", "make it"]).assert_fails(125, "stopped answering");
}
