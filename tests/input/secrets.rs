//! Redaction. Every credential is made up at run time, so that no scanner takes this file for a leak.

use base64::prelude::{BASE64_STANDARD, Engine};
use codebale::Reading;
use proptest::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use super::{decode, decode_all, decode_with, list};
use crate::support::{Tree, seeded};

const BASE62: &str = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
const CAPITALS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567";
const HEX: &str = "0123456789abcdef";

fn drawn(alphabet: &str, length: usize, seed: usize) -> String {
    let pick = |place| xxh3_64(format!("{seed} {place}").as_bytes()) as usize % alphabet.len();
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

/// Checks that nothing of the value is left, whichever kind it is taken for, and that the rest of the text is.
#[track_caller]
fn check_hidden(path: &str, template: &str, value: &str) {
    let source = decode(path, template.replace('§', value)).unwrap();
    let kind = source.redactions.first().map_or("none", |redaction| redaction.kind.as_str());
    assert_eq!(source.text, template.replace('§', &format!("[REDACTED:{kind}]")), "{path}");
}

#[test]
fn a_telling_word_governs_the_rest_of_its_statement() {
    for (path, template) in [
        ("a.php", "$link = mysqli_connect('localhost', 'root', '§', 'shop');"),
        ("a.js", "jwt.sign(claims, '§', { expiresIn: '1h' });"),
        ("a.js", "const key =\n  process.env.KEY ||\n  '§';"),
        ("a.py", "fernet = Fernet(b'§')"),
        ("a.py", "mailer = SendGridAPIClient('§')"),
        ("a.py", "# The old token was §."),
        ("a.go", "request.Header.Add(\"X-Api-Key\", \"§\")"),
        ("A.java", "new SecretKeySpec(\"§\".getBytes(), \"AES\");"),
        ("a.sh", "redis-cli -h cache -a § ping"),
        ("a.sh", "echo § | docker login --password-stdin"),
        ("a.sh", "kubectl create secret generic db --from-literal=main=§"),
        ("a.sh", "curl https://host.invalid \\\n  -H 'PRIVATE-TOKEN: §'"),
        ("a.sh", "sqlplus scott/§@db"),
        ("a.conf", "proxy_set_header X-Api-Key §;"),
        ("a.md", "Our API key for the weather service: `§`"),
        ("a.txt", "数据库密码：§"),
    ] {
        check_hidden(path, template, &random(24));
    }
}

#[test]
fn a_telling_word_governs_its_neighbouring_field_its_block_and_its_column() {
    for (path, template) in [
        ("a.yml", "- name: SERVICE_TOKEN\n  value: §\n"),
        ("a.yml", "- value: §\n  name: SERVICE_TOKEN\n"),
        ("a.yml", "secrets:\n  region: eu\n  billing: §\n"),
        ("a.xml", "<meta-data android:name=\"maps.API_KEY\"\n    android:value=\"§\" />"),
        ("a.plist", "<key>ClientSecret</key>\n<string>§</string>"),
        ("a.tf", "variable \"api_token\" {\n  type = string\n  default = \"§\"\n}"),
        ("a.csv", "name;token;role\nann;;admin\nbob;§;guest\n"),
        ("a.md", "| Host | API key |\n|---|---|\n| db1 | § |\n"),
        ("a.sql", "INSERT INTO apps (name, secret) VALUES\n  ('a', NULL),\n  ('b', '§');"),
    ] {
        check_hidden(path, template, &random(24));
        check_hidden(path, template, &drawn(HEX, 32, 0));
    }
}

#[test]
fn a_value_is_hidden_whole_whatever_signs_it_holds() {
    check_hidden("a.yml", "password: §\n", &[&random(9), ";", &random(7), ",{", &random(5)].concat());
    check_hidden("a.json", "{\"password\": \"§\"}", &[&random(9), "\\\"", &random(7)].concat());
    check_hidden("a.sh", "TOKEN=§ deploy", &[&random(90), "+/", &random(70), "-9", &random(30)].concat());
    let signs = format!("{BASE62}!@#$%^&*()-_ []{{}}<>~+=,.;:/?|");
    let line = |seed| format!("define('AUTH_SALT', '{}');\n", drawn(&signs, 64, seed));
    let hidden = redacted("a.php", &(0..1000).map(line).collect::<String>());
    let whole = hidden.matches("'[REDACTED:secret]'").count();
    assert!(whole >= 970, "{whole} of 1000");
}

const PLACES_FOR_A_PASSWORD: [(&str, &str); 14] = [
    ("a.yml", "db:\n  password: §\n"),
    ("a.yml", "- POSTGRES_PASSWORD=${POSTGRES_PASSWORD:-§}\n"),
    ("a.yml", "- name: DB_PASSWORD\n  value: §\n"),
    ("a.conf", "requirepass §\n"),
    ("a.csv", "name,password\nbob,§\n"),
    ("a.sql", "CREATE USER app IDENTIFIED BY '§';"),
    ("a.py", "db_password = os.environ.get('DB', '§')"),
    ("a.py", "password: str = Field(default='§')"),
    ("a.py", "connect('host=db password=§ dbname=shop')"),
    ("a.py", "if password == '§':\n    pass"),
    ("a.js", "const auth = { user: 'me', pass: '§' };"),
    ("a.rs", "let password: Option<String> = Some(\"§\".into());"),
    ("A.cs", "public string Password { get; set; } = \"§\";"),
    ("A.java", "settings.put(\"mail.smtp.password\", \"§\");"),
];

#[test]
fn a_password_is_hidden_however_weak() {
    for (path, template) in PLACES_FOR_A_PASSWORD {
        for password in ["sunshine", "letmein1", "123456", "Summer2024!"] {
            check_hidden(path, template, password);
        }
    }
    check_hidden("a.toml", "passphrase = '§'", "lamp river violet stone");
}

#[test]
fn a_passphrase_needs_no_quotes_where_a_setting_takes_its_line() {
    for (path, template) in [
        ("a.yml", "MAIL_PASSWORD: §\n"),
        ("a.yml", "environment:\n  - MAIL_PASSWORD=§\n"),
        ("a.properties", "spring.mail.password=§\n"),
        ("a.ini", "password = §\n"),
    ] {
        check(path, template, "qzkw xvbn rtyp jhgf", "password");
    }
    check("a.sh", "PASSWORD=§ make install\n", "sunshine", "password");
}

#[test]
fn a_long_token_is_no_file_name_whatever_it_ends_in() {
    check_hidden("a.yml", "session_token: §\n", &format!("{}.{}.zabw", random(60), random(70)));
}

#[test]
fn a_databases_password_may_hold_the_signs_of_an_address() {
    check("a.py", "URL = 'postgres://app:§@db.invalid/main'", "p@ss/w0rd", "url-password");
    check("a.yml", "RECORD_ENCRYPTION_PRIMARY_KEY: §\n", &random(32), "api-key");
    let route = "post \"/users/password\" => \"users#update\"\n";
    assert_eq!(redacted("config/routes.rb", route), route);
}

#[test]
fn a_weak_password_stays_in_tests_examples_and_translations() {
    for folder in ["tests", "examples", "locales/de"] {
        for (path, template) in PLACES_FOR_A_PASSWORD {
            let text = template.replace('§', "sunshine");
            assert_eq!(redacted(&format!("{folder}/{path}"), &text), text);
            check_hidden(&format!("{folder}/{path}"), template, &random(24));
        }
    }
    assert_eq!(redacted("ui/cs.json", "{\"Password\": \"Heslo\"}"), "{\"Password\": \"Heslo\"}");
}

#[test]
fn a_stand_in_or_a_reference_is_no_password() {
    for value in
        ["changeme", "your-password", "<password>", "********", "$DB_PASS", "${DB_PASS}", "%s", "user.password"]
    {
        for (path, template) in PLACES_FOR_A_PASSWORD {
            let text = template.replace('§', value);
            assert_eq!(redacted(path, &text), text);
        }
    }
}

#[test]
fn base64_that_decodes_to_a_secret_is_one() {
    let key = format!("{}\n{}\n{}\n", armour("BEGIN"), random(64), armour("END"));
    let address = format!("postgres://app:{}@db.invalid/main", random(16));
    let nested = format!("{{\"registry\": \"{}\"}}", BASE64_STANDARD.encode(format!("bob:{}", random(24))));
    for secret in [&key, &address, &nested] {
        check("a.py", "blob = '§'", &BASE64_STANDARD.encode(secret), "encoded-secret");
    }
    let der = [&[0x30, 0x82, 0x04, 0xBE, 0x02, 0x01, 0x00, 0x30], random(60).as_bytes()].concat();
    check("a.py", "blob = '§'", &BASE64_STANDARD.encode(der), "private-key");

    let encoded = BASE64_STANDARD.encode(&key);
    let (first, rest) = encoded.split_at(76);
    let (second, third) = rest.split_at(76);
    let hidden = redacted("a.yml", &format!("blob: |\n  {first}\n  {second}\n  {third}\nnext: 1\n"));
    assert_eq!(hidden, format!("blob: |\n{}next: 1\n", "  [REDACTED:encoded-secret]\n".repeat(3)));

    let greeting = format!("blob = '{}'", BASE64_STANDARD.encode("Nothing in this sentence is private."));
    assert_eq!(redacted("a.py", &greeting), greeting);
}

#[test]
fn each_value_of_a_kubernetes_secret_is_hidden() {
    let secret = "data:\n  a: §\n  b: \"§\"\nkind: Secret\nmetadata:\n  name: shop\nstringData:\n  c: |\n    §\n  d: {{ .Values.d }}\n";
    let settings = "---\nkind: ConfigMap\ndata:\n  a: Ymx1ZQ==\n";
    check("a.yml", &format!("{secret}{settings}"), "Ymx1ZQ==", "kubernetes-secret");
    check(
        "a.json",
        "{\n  \"kind\": \"Secret\",\n  \"data\": {\n    \"a\": \"§\"\n  }\n}",
        "Ymx1ZQ==",
        "kubernetes-secret",
    );
}

#[test]
fn a_web_key_loses_only_its_private_members() {
    let template =
        format!("{{\"d\": \"§\", \"e\": \"AQAB\", \"kty\": \"RSA\", \"n\": \"{}\", \"p\": \"§\"}}", random(80));
    check("a.json", &template, &random(60), "private-key");
}

#[test]
fn what_only_looks_random_stays_beside_a_telling_word() {
    let commit = drawn(HEX, 40, 0);
    let guid = [8, 4, 4, 4, 12].map(|length| drawn(HEX, length, length)).join("-");
    for (path, text) in [
        ("a.json", "{\"auth-client\": \"2.1.0-1700000000.a1b2c3d\"}".to_owned()),
        ("a.json", format!("{{\"oauth-bundle\": \"dev-main#{commit}\"}}")),
        ("a.html", "<!--\n  It fills in this password:\n\n  - autocomplete=\"off\" does nothing\n-->".to_owned()),
        ("a.yml", format!("- uses: someone/fetch-token@{commit}")),
        ("a.c", format!("#define KEY_GUID_MUTE \"{guid}\"")),
        ("a.js", format!("const REWARD_TOKEN = '0x{commit}';")),
        ("a.js", "const STORAGE_KEY = 'shop_v3_cartItems';".to_owned()),
        ("a.js", format!("user = {{ id: '{0}', avatar: '{0}' }}", random(20))),
        ("a.md", format!("See https://host.invalid/auth/{} for the token flow.", random(24))),
        ("a.sql", format!("ALTER TABLE access_tokens ADD CONSTRAINT FK_{};", drawn(HEX, 16, 0).to_uppercase())),
        ("a.md", "| PSK | DHE-PSK-AES128-CCM |".to_owned()),
        ("a.py", "fields = ['username', 'password', 'email']".to_owned()),
        ("a.js", "const type = hidden ? 'password' : 'email';".to_owned()),
        ("a.js", "log('password: ' + value + ' was refused');".to_owned()),
        ("a.js", "const errors = { password: 'Too short', forgotPassword: 'forgot' };".to_owned()),
        ("a.php", "$rules = ['password' => ['confirm_with:other']]; app_passwd('details');".to_owned()),
        ("a.css", "input[type=\"password\"]:focus { outline: 0 }".to_owned()),
        ("a.html", "<label for=\"password\">Heslo</label>".to_owned()),
        ("a.js", "const icons = { password: 'mdi-lock' };".to_owned()),
        ("a.c", "RAIL_PW(\"VDD_QSPI2\", &rail);".to_owned()),
        ("a.c", "log(\"rss_key0=0x%llx rss_key1=0x%llx\\n\");".to_owned()),
        ("a.c", "log(\"key[%d] key_len=%d gcm_iv=%02x%02x%02x%02x%02x%02x end\");".to_owned()),
        ("a.sh", "options='rate= pass= vbrpass= help'".to_owned()),
        ("a.yml", "password:\nusername: bob\n".to_owned()),
    ] {
        assert_eq!(redacted(path, &text), text);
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
        let text = clue.repeat(5000) + "\nkept()";
        assert!(redacted_together("a.yml", &[text])[0].ends_with("\nkept()\n"), "{clue}");
    }
}

fn any_text() -> impl Strategy<Value = String> {
    let fixed = "password|api_key|Bearer |ghp_|eyJ|://|@|=|: |,|(|)|>|</|\"|'|\\|\\n|\n| |+|-|.|/|é|日|kty|{|}|- |value|kind: Secret\n|data:\n|INTO t (| -p".split('|');
    let parts: Vec<_> =
        fixed.map(str::to_owned).chain([armour("BEGIN"), armour("END"), random(64), random(12)]).collect();
    prop::collection::vec(prop::sample::select(parts), 0..40).prop_map(|parts| parts.concat())
}

/// Redacts many texts in one pack, each as a file with this name in a folder of its own.
fn redacted_together(name: &str, texts: &[String]) -> Vec<String> {
    let tree = Tree::new("");
    let path_of = |number: usize| format!("{number}/{name}");
    for (number, text) in texts.iter().enumerate() {
        tree.write(path_of(number), format!("{text}\n"));
    }
    let files = decode_all(&list(&tree));
    (0..texts.len()).map(|number| files[&path_of(number)].text.clone()).collect()
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn redaction_keeps_every_line(texts in prop::collection::vec(any_text(), 50)) {
        for name in ["a.yml", "a.py", "a.csv", "a.md"] {
            for (text, hidden) in texts.iter().zip(redacted_together(name, &texts)) {
                prop_assert_eq!(hidden.lines().count(), text.split('\n').count(), "{:?} in {}", text, name);
            }
        }
    }

    #[test]
    fn a_redacted_string_is_still_one_string(values in prop::collection::vec(any_text(), 50)) {
        let lines: Vec<_> = values.iter().map(|value| format!("{{\"password\": {}}}", serde_json::json!(value))).collect();
        for hidden in redacted_together("a.json", &lines) {
            prop_assert!(serde_json::from_str::<serde_json::Value>(&hidden).is_ok(), "{}", hidden);
        }
    }
}

#[test]
fn a_weak_password_is_hidden_among_the_arguments_of_a_client() {
    check("fetch.sh", "curl -s -u admin:§ https://shop.invalid\n", "sunshine", "password");
    check("load.sh", "mysql -u root -p§ shop\n", "12345678", "password");
    for kept in ["docker run -u root:staff shop\n", "mysql -u root -p shop\n"] {
        assert_eq!(redacted("run.sh", kept), kept);
    }
}

#[test]
fn a_name_may_come_after_its_value() {
    check("Client.swift", "request.setValue(\"§\", forHTTPHeaderField: \"X-Api-Key\")\n", &random(40), "api-key");
}

#[test]
fn a_tests_short_ids_stay_beside_its_credentials() {
    let template = format!("p := NewPassword(\"{}\", \"§\", false)\n", drawn(&BASE62.to_lowercase(), 16, 1));
    check("password_test.go", &template, "Alice123!", "password");
}

#[test]
fn the_word_for_password_in_another_language_stays() {
    let captions = "{\"Password\": \"Heslo\", \"Passphrase\": \"lösenfras\"}\n";
    assert_eq!(redacted("messages.js", captions), captions);
    check("settings.json", "{\"Password\": \"§\"}\n", "Heslo2024", "password");
}

#[test]
fn a_capitalised_word_is_a_password_among_the_settings_of_a_service() {
    let settings = [
        ("deploy.sh", "export DB_PASSWORD=§\n"),
        ("application.properties", "spring.datasource.password=§\n"),
        ("settings.py", "smtpPassword = \"§\"\n"),
        ("database.yml", "host: db\npool: 5\npassword: §\n"),
        ("config.json", "{\"password\": \"§\", \"port\": 5432}\n"),
        ("config.php", "<?php return [\n  'username' => 'forge',\n  'password' => '§',\n];\n"),
        ("app.py", "connect(user=\"bob\", password=\"§\")\n"),
        ("accounts.csv", "User,Password\nbob,§\n"),
    ];
    for (path, template) in settings {
        check(path, template, "Sunshine", "password");
    }
    let captions = [
        ("form.js", "const form = {\n  host: \"Hostitel\",\n  user: \"Jmeno\",\n  password: \"Heslo\",\n};\n"),
        ("words.csv", "Password,Heslo\nColour,Barva\n"),
    ];
    for (path, text) in captions {
        assert_eq!(redacted(path, text), text);
    }
}

#[test]
fn a_line_break_in_a_cell_or_a_short_row_does_not_end_a_table() {
    check(
        "users.csv",
        "user,address,password,city\nann,\"1 High St\nFlat 2\",§,Oslo\nbob,,§\ncy,,§,Rome\n",
        "hunter2",
        "password",
    );
}

#[test]
fn a_key_that_is_written_as_one_string_a_line_is_hidden_to_its_end() {
    let lines: String = (0..40).map(|seed| format!("    '{}'\n", drawn(BASE62, 64, seed))).collect();
    let private = format!("JWT_PRIVATE_KEY = (\n{lines}    'QQ=='\n)\nMODE = 'strict'\n");
    let marks = "    '[REDACTED:api-key]'\n".repeat(41);
    assert_eq!(redacted("settings.py", &private), format!("JWT_PRIVATE_KEY = (\n{marks})\nMODE = 'strict'\n"));
    let public = format!("JWT_PUBLIC_KEY = '{}'\n", random(64));
    assert_eq!(redacted("settings.py", &public), public);
}

/// The searches read several bytes at a time, and so have edges that a secret can fall across.
#[test]
fn a_secret_is_found_at_any_offset_and_at_the_very_end() {
    let encoded = BASE64_STANDARD.encode(format!("me:{}", random(15)));
    for offset in 0..140 {
        let indent = " ".repeat(offset);
        check("a.txt", &format!("{indent}§"), &format!("hf_{}", random(34)), "huggingface-token");
        check("a.txt", &format!("{indent}§"), &encoded, "encoded-secret");
        check("a.ini", &format!("{indent}db_pw=§"), "hunter2", "password");
        check("a.sh", &format!("{indent}echo § | pw"), &random(24), "password");
    }
}

#[test]
fn only_a_table_of_messages_may_show_a_weak_password() {
    let is_hidden = |path: &str| {
        let tree = Tree::new("");
        tree.write(path, "url = \"postgres://app:hunter2xyz@db.invalid/m\"\n");
        !tree.stdout(&["read", path]).contains("hunter2xyz")
    };
    for path in ["app/messages.py", "app/translations/service.py", "src/i18n/client.ts", "README.de.md"] {
        assert!(is_hidden(path), "{path}");
    }
    for path in ["locale/de/app.po", "lang/de/auth.php", "messages_de.properties"] {
        assert!(!is_hidden(path), "{path}");
    }
}
