//! Redaction. Every credential is made up at run time, so that no scanner takes this file for a leak.

use codebale::source::{self, Reading};
use proptest::prelude::*;

use super::{decode, decode_with};
use crate::support::seeded;

const BASE62: &str = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
const CAPITALS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567";
const HEX: &str = "0123456789abcdef";

fn drawn(alphabet: &str, length: usize, seed: usize) -> String {
    let pick = |place| source::fingerprint(format!("{seed} {place}").as_bytes()) as usize % alphabet.len();
    (0..length).map(|place| char::from(alphabet.as_bytes()[pick(place)])).collect()
}

fn random(length: usize) -> String {
    drawn(BASE62, length, length)
}

#[track_caller]
fn redacted(path: &str, text: &str) -> String {
    decode(path, text).unwrap().text
}

/// Checks that the value, put where the template has `§`, is all that is hidden.
#[track_caller]
fn check(path: &str, template: &str, value: &str, kind: &str) {
    assert_eq!(redacted(path, &template.replace('§', value)), template.replace('§', &format!("[REDACTED:{kind}]")));
}

fn armour(edge: &str) -> String {
    format!("-----{edge} RSA PRIVATE {}-----", "KEY")
}

#[test]
fn each_providers_token_is_found_wherever_it_stands() {
    let tokens = [
        ("age-key", "AGE-SECRET-KEY-1", drawn(CAPITALS, 58, 0)),
        ("anthropic-key", "sk-ant-api03-", random(95)),
        ("atlassian-token", "ATATT3", random(180)),
        ("aws-access-key", "AKIA", drawn(CAPITALS, 16, 0)),
        ("databricks-token", "dapi", drawn(HEX, 32, 0)),
        ("digitalocean-token", "dop_v1_", drawn(HEX, 64, 0)),
        ("docker-token", "dckr_pat_", random(27)),
        ("doppler-token", "dp.pt.", random(43)),
        ("github-token", "ghp_", "FAKE".repeat(9)),
        ("github-token", "github_pat_", random(22) + "_" + &random(59)),
        ("gitlab-token", "glpat-", random(20)),
        ("google-api-key", "AIza", random(35)),
        ("google-oauth-secret", "GOCSPX-", random(28)),
        ("google-oauth-token", "ya29.", random(100)),
        ("grafana-token", "glsa_", random(41)),
        ("groq-key", "gsk_", random(52)),
        ("huggingface-token", "hf_", random(34)),
        ("jwt", "eyJ", [random(17), random(40), random(43)].join(".")),
        ("linear-key", "lin_api_", random(40)),
        ("new-relic-key", "NRAK-", drawn(CAPITALS, 27, 0)),
        ("notion-token", "ntn_", random(46)),
        ("npm-token", "npm_", random(36)),
        ("openai-key", "sk-", random(48)),
        ("openai-key", "sk-proj-", random(60) + "_-" + &random(61)),
        ("openrouter-key", "sk-or-v1-", drawn(HEX, 64, 0)),
        ("perplexity-key", "pplx-", random(48)),
        ("planetscale-token", "pscale_tkn_", random(43)),
        ("postman-key", "PMAK-", drawn(HEX, 24, 0) + "-" + &drawn(HEX, 34, 1)),
        ("pulumi-token", "pul-", drawn(HEX, 40, 0)),
        ("pypi-token", "pypi-Ag", random(150)),
        ("rubygems-key", "rubygems_", drawn(HEX, 48, 0)),
        ("sendgrid-key", "SG.", random(22) + "." + &random(43)),
        ("sentry-token", "sntrys_", random(120)),
        ("shopify-token", "shpat_", drawn(HEX, 32, 0)),
        ("slack-token", "xoxb-", "1234-5678-".to_owned() + &random(24)),
        ("square-token", "sq0atp-", random(22)),
        ("stripe-key", "sk_live_", random(24)),
        ("stripe-webhook-secret", "whsec_", random(32)),
        ("supabase-key", "sbp_", drawn(HEX, 40, 0)),
        ("tailscale-key", "tskey-", "auth-".to_owned() + &random(45)),
        ("vault-token", "hvs.", random(90)),
        ("xai-key", "xai-", random(80)),
    ];
    let templates = ["§", "TOKEN = \"§\"\n", "# é §.\n", "run('a\\n§')", "${A:-§}", "https://x:§@host.invalid/"];
    for (kind, prefix, body) in tokens {
        for template in templates {
            check("a.py", template, &format!("{prefix}{body}"), kind);
        }
    }
    check("a.py", "'https://hooks.slack.com/services/§'", &format!("T01/B02/{}", random(24)), "slack-webhook");
    check("a.py", "'https://discord.com/api/webhooks/§'", &format!("1234/{}", random(68)), "discord-webhook");
}

#[test]
fn random_values_are_found_by_the_name_they_are_given() {
    for (path, template, kind) in [
        ("a.py", "DB_PASSWORD = '§'", "password"),
        ("a.py", "api_key: Optional[str] = b\"§\"", "api-key"),
        ("a.py", "SECRET_KEY = (\n    \"§\"\n)", "secret"),
        ("a.py", "os.environ[\"STRIPE_KEY\"] = \"§\"", "api-key"),
        ("a.py", "os.getenv(\"AUTH_TOKEN\", \"§\")", "token"),
        ("a.py", "get('https://host.invalid/?access_token=§&page=2')", "token"),
        ("a.py", "{\"Authorization\": \"Bearer §\"}", "authorization"),
        ("a.rs", "const API_KEY: &'static str = \"§\";", "api-key"),
        ("a.go", "clientSecret := `§`", "secret"),
        ("a.go", "var apiKey string = \"§\"", "api-key"),
        ("a.c", "#define WIFI_PASS \"§\"", "password"),
        ("a.rb", "{ :password => '§' }", "password"),
        ("A.java", "source.setPassword(\"§\");", "password"),
        ("A.cs", "\"Server=db;Password=§;Pooling=true\"", "password"),
        ("a.json", "{\"body\": \"{\\\"apiKey\\\": \\\"§\\\"}\"}", "api-key"),
        ("a.yml", "db:\n  password: §  # rotated\n", "password"),
        ("a.sh", "export AWS_SECRET_ACCESS_KEY=§\n", "secret"),
        ("a.xml", "<password>§</password>", "password"),
        (".npmrc", "//host.invalid/:_authToken=§\n", "token"),
    ] {
        for value in [random(40), drawn(HEX, 32, 0)] {
            check(path, template, &value, kind);
        }
    }
    check("a.py", "password = '§'", &["Tr0ub4dor", "&3"].concat(), "password");
    check(".env", "DB_PASSWORD=§\n", "plain-words", "password");
}

#[test]
fn nearly_every_random_value_is_taken_for_one() {
    let small_and_signs = "abcdefghijklmnopqrstuvwxyz0123456789!@#$%^&*(-_=+)";
    for (alphabet, length) in [(BASE62, 20), (BASE62, 40), (HEX, 32), (CAPITALS, 32), (small_and_signs, 50)] {
        let line = |seed| format!("secret = '{}'\n", drawn(alphabet, length, seed));
        let found = decode("a.py", (0..1000).map(line).collect::<String>()).unwrap().redactions.len();
        assert!(found >= 980, "{found} of 1000 with {length} of {alphabet}");
    }
}

#[test]
fn only_the_password_of_a_url_is_hidden() {
    for password in ["hunter42", "p@ssw0rd", "ab/cd", "a%2Fb:c"] {
        check("a.py", "URL = \"postgres://app:§@db.invalid:5432/main?by=a@b\"", password, "url-password");
    }
    check("a.yml", "url: redis://:§@cache.invalid\n", &random(16), "url-password");
}

#[test]
fn a_private_key_loses_its_body_and_keeps_its_lines() {
    let body = [random(64), drawn(BASE62, 62, 1) + "+/", "AbCd==".to_owned()];
    for (before, after) in [("", "\n"), ("    ", "\n"), ("  b\"", "\\n\"\n"), ("key += '", "';\n"), ("# ", "\n")] {
        let write = |body: &[String]| {
            let lines = [&[armour("BEGIN")], body, &[armour("END")]].concat();
            lines.iter().map(|line| format!("{before}{line}{after}")).collect::<String>() + "done()\n"
        };
        let source = decode("a.py", write(&body)).unwrap();
        assert_eq!(source.text, write(&vec!["[REDACTED:private-key]".to_owned(); 3]));
        assert_eq!(source.redactions.iter().map(|redaction| redaction.line).collect::<Vec<_>>(), [2, 3, 4]);
    }
    let in_json = format!("{{\"private_key\": \"{}\\n§\\n{}\\n\"}}", armour("BEGIN"), armour("END"));
    check("a.json", &in_json, &body.join("\\n"), "private-key");
}

#[test]
fn a_patch_keeps_its_signs_even_when_the_keys_header_is_out_of_sight() {
    for header in [format!("+{}", armour("BEGIN")), "@@ -5,2 +5,2 @@".to_owned()] {
        let patch = format!("{header}\n+§\n-§\n §\n+done()\n");
        let (text, redactions) = source::redact("a.py", patch.replace('§', &random(64)));
        assert_eq!((text, redactions.len()), (patch.replace('§', "[REDACTED:private-key]"), 3));
    }
}

#[test]
fn ordinary_code_is_left_alone() {
    let mentions_a_key = format!("pem = \"{}\\n\" + body + \"\\n{}\"", armour("BEGIN"), armour("END"));
    let digest = format!("cache_key = '{0}'; password_hash = '{0}'; PUBLIC_KEY = '{0}'; author = '{0}'", random(40));
    for line in [
        "password = request.form['password']",
        "password = hashedPassword2",
        "pwd = &fu740_prci_gemgxlpll_data; if (dot11Auth == dot11AuthAlgrthm_8021X) {}",
        "attributes = [sbp_tpg_attrib_attr_max_logins_per_lun]",
        "tokens_for('gpt-4o-2024-05-13'); ADD_PASS('lrshrink')",
        "count_tokens('gpt-3.5-turbo-0301'); KDF_KEY_CHECK = 'tls13-kdf-key-check'",
        "add('password-meter', '/wp-admin/js/pw-meter.js'); define('PASS_COOKIE', 'wordpresspass_')",
        "# then pass `--noEmit`",
        "token = base64UrlEncode2(sha256(data))",
        "log = 'PASS: \"TestVet5\"'; GIT_ASKPASS = '$PWD/replace.exe'",
        "PASSWORD_HASHER = 'django.contrib.auth.hashers.PBKDF2PasswordHasher'",
        "API_KEY = 'your-api-key-goes-here'",
        "secret = \"${{secrets.DEPLOY_KEY_2}}\"",
        "TOKEN = r'[A-Za-z0-9_]{20,40}'",
        "secret_key = 'abcdefghijklmnopqrstuvwxyz0123456789'",
        "url = f'postgres://{user}:{password}@{host}/db'",
        "url = 'https://user:password@host.invalid http://localhost:8080/@scope/a'",
        "css = 'sk-fading-circle-with-a-very-long-class-name task-0123456789abcdef0123456789abcdef'",
        "hf_loadTheModelFromTheHubOrFromTheLocalCache = npm_config_registry",
        &mentions_a_key,
        &digest,
    ] {
        assert_eq!(redacted("a.py", line), line);
    }
    for line in [
        "priv_key = BN_to_ASN1_INTEGER(bn, NULL);",
        "--- PASS: TestVet5",
        "\"tokens\": 0.38172649501837465,",
        "password:\n  'Kind2Of': x",
        "token: $CI_JOB_TOKEN_V2",
    ] {
        assert_eq!(redacted("a.md", line), line);
    }
}

#[test]
fn secrets_are_found_after_decoding_unless_they_are_to_be_kept() {
    let text = format!("\u{FEFF}é\r\nkey = 'ghp_{}'\r\n", random(36));
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let source = decode("a.py", &utf16).unwrap();
    assert_eq!((source.text.as_str(), source.redactions[0].line), ("é\nkey = '[REDACTED:github-token]'\n", 2));
    let kept = decode_with("a.py", &utf16, &Reading { keep_secrets: true, ..Reading::default() }).unwrap();
    assert!(kept.text.contains(&random(36)) && kept.redactions.is_empty());
}

#[test]
fn a_long_run_of_clues_does_not_reach_the_next_line() {
    for clue in ["password=", "token=a&", "sk-proj-", "eyJ.", "a://a:", "whsec_/", "Bearer ", &armour("BEGIN")] {
        let text = clue.repeat(5000) + "\nkept()\n";
        assert!(redacted("a.yml", &text).ends_with("\nkept()\n"), "{clue}");
    }
}

fn any_text() -> impl Strategy<Value = String> {
    let fixed = "password|api_key|Bearer |ghp_|eyJ|://|@|=|: |,|(|>|</|\"|\\|\\n|\n| |+|-|.|/|é|日".split('|');
    let parts: Vec<_> =
        fixed.map(str::to_owned).chain([armour("BEGIN"), armour("END"), random(64), random(12)]).collect();
    prop::collection::vec(prop::sample::select(parts), 0..40).prop_map(|parts| parts.concat())
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn redaction_keeps_every_line_and_quote(text in any_text()) {
        let shape = |text: &str| text.matches(['\n', '"']).collect::<String>();
        for hidden in [redacted("a.yml", &text), source::redact("a.py", text.clone()).0] {
            prop_assert_eq!(shape(&hidden), shape(&text));
        }
    }
}
