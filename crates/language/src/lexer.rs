//! Text to tokens.

use logos::Logos;

use crate::error::{Mistake, Span};

#[derive(Logos, Clone, Copy, Debug, PartialEq)]
#[logos(skip r"[ \t\u{a0}\u{feff}]+|#[^\r\n]*")]
pub enum Token {
    #[regex(r"[\p{Alphabetic}_][\p{Alphabetic}\p{N}_.]*")]
    Name,
    #[regex(r"([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?")]
    Number,
    #[regex(r#""([^"\\\r\n]|\\.)*""#)]
    Text,
    #[regex(r"[-+*/^@<>=~:,(){}\[\]]|[<>=!]=")]
    Symbol,
    #[regex(r"[\r\n]")]
    End,
}

/// The tokens of `text`, ending with an `End`. A line goes on while a bracket is open.
pub fn tokens(text: &str) -> Result<Vec<(Token, Span)>, Mistake> {
    let (mut tokens, mut open) = (Vec::new(), Vec::new());
    for (token, span) in Token::lexer(text).spanned() {
        let Ok(token) = token else {
            let found = text[span.start..].chars().next().unwrap_or_default();
            let message = match found {
                '"' => "this quotation mark is never closed".to_owned(),
                '\'' | '“' | '”' | '‘' | '’' => {
                    "put text in straight double quotes: \"...\"".to_owned()
                }
                _ => format!("`{}` has no meaning in a model", found.escape_debug()),
            };
            return Err(Mistake::new(span.start..span.start + found.len_utf8(), message));
        };
        match &text[span.clone()] {
            "(" | "[" => open.push(span.clone()),
            ")" | "]" => _ = open.pop(),
            _ => {}
        }
        if token != Token::End || open.is_empty() {
            tokens.push((token, span));
        }
    }
    if let Some(bracket) = open.pop() {
        return Err(Mistake::new(bracket, "this bracket is never closed"));
    }
    tokens.push((Token::End, text.len()..text.len()));
    Ok(tokens)
}
