//! The words that tell what a name means. To teach redaction a new word, add it to the list that describes it.

use super::Meaning;

/// The word for a password in English and other languages. Each also counts at the end of a longer word, as in
/// `PGPASSWORD`.
#[rustfmt::skip]
pub(super) const PASSWORD_WORDS: &[&str] = &[
    "password", "passwd", "passphrase", "passcode", "securestring", "passwort", "kennwort", "wachtwoord", "senha",
    "contraseña", "contrasena", "motdepasse", "пароль", "密码", "密碼", "パスワード", "비밀번호",
];

/// Abbreviations of "password" that have other meanings too.
pub(super) const SHORT_PASSWORD_WORDS: &[&str] = &["pass", "pwd", "pw", "psk"];

/// Words that make a password of an abbreviation after them, as in `DB_PASS` and `requirepass`.
pub(super) const PASSWORD_OWNERS: &[&str] = &[
    "account", "admin", "auth", "become", "bind", "broker", "cert", "database", "db", "default", "email", "ftp",
    "imap", "key", "keystore", "ldap", "login", "mail", "master", "mongo", "mqtt", "mysql", "oracle", "pg", "postgres",
    "proxy", "rabbitmq", "redis", "require", "root", "smtp", "sql", "ssh", "store", "sudo", "user", "vnc", "vpn",
    "wifi", "wpa",
];

/// Services whose name before `password` says that the value opens one, as in `DB_PASSWORD`.
#[rustfmt::skip]
pub(super) const SERVICES: &[&str] = &[
    "amqp", "bind", "broker", "database", "datasource", "db", "elastic", "ftp", "imap", "jdbc", "keystore", "ldap",
    "mail", "mariadb", "mongo", "mongodb", "mqtt", "mssql", "mysql", "oracle", "pg", "pgpassword", "postgres",
    "postgresql", "rabbitmq", "redis", "root", "sftp", "smtp", "sql", "ssh", "truststore", "vnc", "vpn", "wifi",
];

/// The last words of the names that say where to connect, and as whom.
pub(super) const CONNECTION_SETTINGS: &[&str] = &[
    "database", "db", "dbname", "email", "host", "hostname", "login", "port", "server", "ssid", "uid", "user",
    "username",
];

/// Words that make a flag, a message or a page of the password that they come before.
#[rustfmt::skip]
pub(super) const PASSWORD_TOPICS: &[&str] = &[
    "allow", "ask", "bad", "can", "change", "check", "copy", "disable", "disabled", "edit", "empty", "enable", "enter",
    "err", "error", "field", "forget", "forgot", "generate", "get", "has", "hide", "icon", "id", "incorrect", "input",
    "invalid", "is", "key", "label", "lost", "message", "missing", "msg", "need", "no", "on", "pref", "prompt", "read",
    "recover", "remember", "require", "reset", "reveal", "route", "save", "show", "skip", "toggle", "type", "update", "use",
    "validate", "weak", "without", "wrong",
];

/// Words after `password` that only say which password it is, as in `PASSWORD_PROD`.
pub(super) const PASSWORD_SUFFIXES: &[&str] =
    &["admin", "db", "default", "dev", "local", "plain", "prod", "production", "root", "staging", "str", "value"];

/// Each of these also counts at the end of a longer word, as in `authtoken`.
pub(super) const CREDENTIAL_WORDS: &[(&str, Meaning)] = &[
    ("secret", Meaning::Secret),
    ("credential", Meaning::Token),
    ("token", Meaning::Token),
    ("authorization", Meaning::Authorization),
    ("auth", Meaning::Token),
    ("cookie", Meaning::Token),
    ("sessionid", Meaning::Token),
    ("sessid", Meaning::Token),
    ("密钥", Meaning::ApiKey),
];

/// These count only as whole words.
pub(super) const OTHER_WORDS: &[(&str, Meaning)] = &[
    ("bearer", Meaning::Authorization),
    ("cred", Meaning::Token),
    ("hmac", Meaning::Secret),
    ("pepper", Meaning::Secret),
    ("salt", Meaning::Secret),
    ("webhook", Meaning::Token),
    ("appid", Meaning::Key),
    ("pat", Meaning::Key),
    ("session", Meaning::Hint),
    ("totp", Meaning::Key),
    ("authenticate", Meaning::Hint),
    ("authentication", Meaning::Hint),
    ("basic", Meaning::Hint),
    ("cipher", Meaning::Hint),
    ("client", Meaning::Hint),
    ("jwt", Meaning::Hint),
    ("connect", Meaning::Hint),
    ("connection", Meaning::Hint),
    ("decrypt", Meaning::Hint),
    ("encrypt", Meaning::Hint),
    ("fernet", Meaning::Hint),
    ("login", Meaning::Hint),
    ("logon", Meaning::Hint),
    ("sign", Meaning::Hint),
    ("signin", Meaning::Hint),
    ("snmp", Meaning::Hint),
    ("wifi", Meaning::Hint),
    ("admin", Meaning::Account),
    ("root", Meaning::Account),
    ("ssid", Meaning::Account),
    ("user", Meaning::Account),
    ("username", Meaning::Account),
];

/// The short options with which programs take a password, a key, or a user and a password together.
pub(super) const SHORT_OPTIONS: &[&str] = &["-a", "-k", "-p", "-t", "-u", "-w"];

/// Words before `key` that make a credential of it.
#[rustfmt::skip]
pub(super) const SECRET_KEYS: &[&str] = &[
    "access", "account", "admin", "aes", "api", "app", "application", "auth", "client", "consumer", "crypto", "deploy",
    "encrypt", "encryption", "hmac", "jwt", "licence", "license", "master", "pass", "preshared", "priv", "private",
    "secret", "server", "service", "shared", "sign", "signing", "stream", "subscription", "write",
];

/// Words before `key` or `token` that say that it is no secret.
#[rustfmt::skip]
pub(super) const OPEN_KEYS: &[&str] = &[
    "cache", "continuation", "foreign", "gpg", "host", "id", "idempotency", "object", "page", "partition", "pgp",
    "primary", "pub", "public", "publishable", "recv", "row", "site", "sort", "storage", "translation", "unique",
    "websocket",
];

/// Names of things that look random and are not secret. They make a name harmless when they end it, and when they
/// follow its telling word.
#[rustfmt::skip]
pub(super) const HARMLESS_WORDS: &[&str] = &[
    "addr", "address", "algorithm", "alphabet", "arn", "avatar", "branch", "cert", "certificate", "challenge", "chars",
    "charset", "checksum", "class", "color", "commit", "digest", "dir", "domain", "email", "endpoint", "etag", "field",
    "file", "filename", "fingerprint", "format", "guid", "hash", "hashed", "host", "href", "icon", "id", "identifier",
    "identity", "image", "integrity", "issuer", "kid", "label", "link", "logo", "md", "name", "nonce", "path",
    "pattern", "prefix", "pubkey", "public", "re", "ref", "regex", "regexp", "rev", "revision", "sha", "sitekey",
    "slug", "src", "style", "tag", "thumbprint", "type", "uid", "uri", "url", "uuid", "version",
];

/// Words that may stand between a name and its value and change nothing: types, wrappers and linking words.
#[rustfmt::skip]
pub(super) const FILLERS: &[&str] = &[
    "buffer", "by", "byte", "bytes", "char", "const", "from", "get", "is", "new", "none", "null", "of", "option",
    "optional", "or", "secretstr", "set", "some", "static", "std", "str", "to", "u", "undefined", "var",
];

/// Labels that say nothing themselves, and so leave it to the neighbouring field, as `value` does beside `name`.
pub(super) const NEUTRAL_LABELS: &[&str] =
    &["content", "data", "default", "parameter", "string", "text", "val", "value"];
