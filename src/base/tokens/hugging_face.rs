//! Counts with Hugging Face's `tokenizers` crate, if it was built in.

#[cfg(feature = "tokenizers")]
pub(super) struct Engine {
    tokenizer: tokenizers::Tokenizer,
    options: tokenizers::EncodeOptions,
}

#[cfg(feature = "tokenizers")]
impl Engine {
    /// An error says what is wrong with the file, and goes on from its name.
    pub fn new(json: &str) -> Result<Self, String> {
        use tokenizers::{EncodeOptions, Override};

        /// Any tree may hold characters that are in no vocabulary.
        const ODD_TEXT: &str = "\u{1}\t\u{a7b9} \u{10fffd}\n";

        let tokenizer = match tokenizers::from_str(json) {
            Ok(tokenizer) => tokenizer,
            Err(cause) => return Err(format!("is not a tokenizer.json in Hugging Face's format ({cause})")),
        };
        // A file may say to cut or pad each text to the model's window, which would hide a text's real size.
        let options = EncodeOptions::no_specials().with_padding(Override::Off).with_truncation(Override::Off);
        let engine = Self { tokenizer, options };
        if engine.count(ODD_TEXT).is_none() {
            return Err("has no token for unknown characters, so it cannot count every text".to_owned());
        }
        Ok(engine)
    }

    pub fn count(&self, text: &str) -> Option<usize> {
        let mut tokens = Vec::new();
        self.tokenizer.encode_into(text, &self.options, &mut tokens).ok()?;
        Some(tokens.len())
    }
}

#[cfg(not(feature = "tokenizers"))]
pub(super) enum Engine {}

#[cfg(not(feature = "tokenizers"))]
impl Engine {
    pub fn new(_json: &str) -> Result<Self, String> {
        Err("cannot be used, since codebale was built without the feature `tokenizers`".to_owned())
    }

    pub fn count(&self, _text: &str) -> Option<usize> {
        match *self {}
    }
}
