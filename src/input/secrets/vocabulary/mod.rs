//! What a name says about the value that it stands beside.
//!
//! A name is split into words, each word is looked up in the light of its neighbours, and the most telling decides.

mod lists;

use self::lists::{
    CONNECTION_SETTINGS, CREDENTIAL_WORDS, FILLERS, HARMLESS_WORDS, NEUTRAL_LABELS, OPEN_KEYS, OTHER_WORDS,
    PASSWORD_OWNERS, PASSWORD_SUFFIXES, PASSWORD_TOPICS, PASSWORD_WORDS, SECRET_KEYS, SERVICES, SHORT_OPTIONS,
    SHORT_PASSWORD_WORDS,
};
use super::randomness;
use super::words::{is_among, singular, words_of};

/// A name with this many bits of evidence is itself a random value, and its words mean nothing.
const RANDOM_NAME: f32 = 24.0;

/// What a name says about a value, from the least telling to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Meaning {
    /// The value is something else that looks random, as under `commit`, `public_key` or `token_id`.
    Harmless,
    /// A user's name, such as `user` or `root`. It is no secret, but the value after it may be.
    Account,
    /// An action or an option that often takes a credential, such as `login`, `connect` or `-p`.
    Hint,
    /// A key of no stated kind. Most of those belong to maps.
    Key,
    ApiKey,
    Token,
    Secret,
    Authorization,
    /// Something to do with a password that need not be the password, such as `resetPassword` or `pass`.
    AboutPassword,
    /// The password itself.
    Password,
}

impl Meaning {
    /// Whether the name says outright that its value is a credential.
    pub fn is_credential(self) -> bool {
        self >= Self::ApiKey
    }

    /// The kind that the mark of a redaction states.
    pub fn kind(self) -> &'static str {
        match self {
            Self::Password | Self::AboutPassword | Self::Account => "password",
            Self::Key | Self::ApiKey => "api-key",
            Self::Token => "token",
            Self::Authorization => "authorization",
            Self::Secret | Self::Hint | Self::Harmless => "secret",
        }
    }
}

/// The fixed words that the search for clues looks for, so that only the lines around them are read closely.
pub(super) fn clue_words() -> Vec<(String, Meaning)> {
    let mut clues = Vec::new();
    for word in ["key", "sig", "signature"] {
        clues.push((word.to_owned(), Meaning::Key));
    }
    // The search ignores only the case of ASCII letters, so the Russian word is also listed with its capital.
    // `identified` is for SQL's `IDENTIFIED BY 'password'`.
    for word in PASSWORD_WORDS.iter().chain(SHORT_PASSWORD_WORDS).chain(&["Пароль", "identified"]) {
        clues.push((word.to_string(), Meaning::Password));
    }
    for (word, meaning) in CREDENTIAL_WORDS.iter().chain(OTHER_WORDS) {
        clues.push((word.to_string(), *meaning));
    }
    for option in SHORT_OPTIONS {
        // `-u` can take a password together with the user, as in `curl -u user:password`.
        let meaning = if *option == "-u" { Meaning::AboutPassword } else { Meaning::Hint };
        clues.push((format!(" {option}"), meaning));
    }
    clues
}

/// What a name says about its value, if it says anything. The most telling of its words decides.
pub(super) fn meaning_of(name: &str) -> Option<Meaning> {
    if SHORT_OPTIONS.iter().any(|option| option.eq_ignore_ascii_case(name)) {
        return Some(Meaning::Hint);
    }
    // Random letters spell `pw` or `key` by chance.
    if randomness::evidence(name) >= RANDOM_NAME {
        return None;
    }
    let words = with_compounds_joined(words_of(name));
    let mut meaning = None;
    for position in 0..words.len() {
        meaning = meaning.max(meaning_of_word(&words, position, name));
    }
    if meaning.is_none() && words.last().is_some_and(|word| is_among(word, HARMLESS_WORDS)) {
        return Some(Meaning::Harmless);
    }
    meaning
}

/// Some words are written as one or as two, such as `Wi-Fi` and `SignIn`.
fn with_compounds_joined(words: Vec<String>) -> Vec<String> {
    const COMPOUNDS: &[&str] =
        &["login", "passphrase", "password", "securestring", "sessionid", "signin", "username", "websocket", "wifi"];

    let mut joined: Vec<String> = Vec::with_capacity(words.len());
    for word in words {
        match joined.last_mut() {
            Some(last) if COMPOUNDS.iter().any(|compound| compound.strip_prefix(last.as_str()) == Some(&word)) => {
                last.push_str(&word)
            }
            _ => joined.push(word),
        }
    }
    joined
}

/// What one word of a name means, in the light of the words before and after it.
fn meaning_of_word(words: &[String], position: usize, name: &str) -> Option<Meaning> {
    let word = &words[position];
    let before = &words[..position];
    let after = &words[position + 1..];
    let meaning = password_meaning(word, before, after)
        .or_else(|| key_meaning(word, before, after, name))
        .or_else(|| listed_meaning(word))?;

    // A webhook's address is its credential, though `url` makes any other name harmless.
    if word == "webhook" && after == ["url"] {
        return Some(meaning);
    }
    if is_called_public(before, meaning, name) || after.iter().any(|later| is_among(later, HARMLESS_WORDS)) {
        return Some(Meaning::Harmless);
    }
    if word == "client" && !makes_client(name) {
        return None;
    }
    // In `userAgent` and `clientWidth`, a word that tells little only qualifies another, and so means nothing. It keeps
    // its meaning in a name with a dot, and in `snmp_community` and `connectionString`.
    let qualifies_another = !after.is_empty() && !name.contains('.') && word != "snmp" && after != ["string"];
    if meaning <= Meaning::Hint && qualifies_another {
        return None;
    }
    // In a type's name such as `TokenBucket`, a word before the last is a qualifier too, so it counts as a key at most.
    if is_type_name(name) && !after.is_empty() && meaning != Meaning::Password {
        return Some(meaning.min(Meaning::Key));
    }
    Some(meaning)
}

/// Whether the words before a telling word say that its value is no secret, as in `publicKey` and `pageToken`.
fn is_called_public(before: &[String], meaning: Meaning, name: &str) -> bool {
    // `NEXT_PUBLIC_API_KEY` is still worth hiding, since only the framework calls it public. `JWT_PUBLIC_KEY` is not.
    if !name.ends_with("_PUBLIC_KEY") && before.len() > 1 && before[1] == "public" && name.contains("_PUBLIC_") {
        return false;
    }
    if before.iter().any(|earlier| matches!(earlier.as_str(), "public" | "hashed" | "publishable")) {
        return true;
    }
    // `ENCRYPTION_PRIMARY_KEY` is no table's.
    if before.iter().any(|earlier| earlier == "encryption") {
        return false;
    }
    meaning <= Meaning::Token && before.last().is_some_and(|earlier| is_among(earlier, OPEN_KEYS))
}

/// A client takes a credential when it is made, as in `S3Client(…)` and `createClient(…)`, and not in `sendToClient`.
fn makes_client(name: &str) -> bool {
    let last_part = name.rsplit('.').next().unwrap_or(name);
    last_part.starts_with(char::is_uppercase) || last_part.starts_with("create")
}

fn is_type_name(name: &str) -> bool {
    name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase) && !name.contains(['_', '-', '.'])
}

/// What the word means if it is "password" or short for it. An abbreviation needs an owner, as in `DB_PASS`.
fn password_meaning(word: &str, before: &[String], after: &[String]) -> Option<Meaning> {
    let is_named_in_full = PASSWORD_WORDS.iter().any(|known| singular(word).ends_with(known));
    if !is_named_in_full {
        let owner = SHORT_PASSWORD_WORDS.iter().find_map(|short| word.strip_suffix(short))?;
        // The owner is the word before, as in `DB_PASS`, or the start of the same word, as in `dbpass`. `psk`, a
        // pre-shared key, needs none. A word such as `bypass` has nothing to do with passwords.
        let is_owned = match owner {
            "" => before.last().is_some_and(|earlier| is_among(earlier, PASSWORD_OWNERS)) || word == "psk",
            _ if is_among(owner, PASSWORD_OWNERS) => true,
            _ => return None,
        };
        if !is_owned {
            return Some(Meaning::AboutPassword);
        }
    }
    // `checkpasswd` has its topic in the same word.
    let has_topic_prefix = PASSWORD_WORDS
        .iter()
        .filter_map(|known| word.strip_suffix(known))
        .any(|prefix| is_among(prefix, PASSWORD_TOPICS));
    let is_topic = is_named_in_full && (names_a_topic(before) || has_topic_prefix || word.ends_with('s'));
    if is_topic || !after.iter().all(|later| is_among(later, PASSWORD_SUFFIXES)) {
        return Some(Meaning::AboutPassword);
    }
    Some(Meaning::Password)
}

/// Whether the words before `password` make it the topic of something else, as in `forgotPassword`.
fn names_a_topic(before: &[String]) -> bool {
    match before {
        // A key's password and a key store's are real, unlike `PREF_KEY_PASSWORD`.
        [.., last] if last == "key" || last == "store" => before.iter().any(|word| word == "pref"),
        _ => before.iter().any(|word| is_among(word, PASSWORD_TOPICS) && word != "key"),
    }
}

/// What the word means if it is `key`, which depends on the word before it.
fn key_meaning(word: &str, before: &[String], after: &[String], name: &str) -> Option<Meaning> {
    let qualifier = match singular(word).strip_suffix("key")? {
        "" => before.last().map_or("", String::as_str),
        joined if is_among(joined, SECRET_KEYS) => joined,
        _ => return None,
    };
    if is_among(qualifier, SECRET_KEYS) {
        return Some(Meaning::ApiKey);
    }
    // A name that goes on after `key`, as `KEY_COLOR` does, is usually that of a map's key.
    if !after.iter().all(|later| is_among(later, PASSWORD_SUFFIXES) || is_among(later, NEUTRAL_LABELS)) {
        return None;
    }
    // A name in capitals such as `STRIPE_KEY` is spelled as a setting is, so its key is taken for a service's.
    if name.contains("_KEY") { Some(Meaning::ApiKey) } else { Some(Meaning::Key) }
}

fn listed_meaning(word: &str) -> Option<Meaning> {
    let word = singular(word);
    for (known, meaning) in CREDENTIAL_WORDS {
        if word.ends_with(known) {
            return Some(*meaning);
        }
    }
    let (_, meaning) = OTHER_WORDS.iter().find(|(known, _)| *known == word)?;
    Some(*meaning)
}

/// Whether the name may stand between another name and its value, as `String::from` and `value` may.
pub(super) fn is_filler(name: &str) -> bool {
    let words = words_of(name);
    !words.is_empty() && words.iter().all(|word| is_among(word, FILLERS) || is_among(word, NEUTRAL_LABELS))
}

/// Whether the name is a label that leaves it to the neighbouring field to say what its value is.
pub(super) fn is_neutral_label(name: &str) -> bool {
    is_filler(name) && words_of(name).iter().any(|word| is_among(word, NEUTRAL_LABELS))
}

/// Whether the word is "password" in any language, or short for it.
pub(super) fn is_password_word(word: &str) -> bool {
    is_among(word, PASSWORD_WORDS) || is_among(word, SHORT_PASSWORD_WORDS)
}

/// Whether the word names something that a program logs in to, such as `db` or `smtp`.
pub(super) fn is_service(word: &str) -> bool {
    is_among(word, SERVICES)
}

/// Whether the word says where to connect or as whom, as `host` and `user` do.
pub(super) fn is_connection_setting(word: &str) -> bool {
    is_among(word, CONNECTION_SETTINGS)
}
