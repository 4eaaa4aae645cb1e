//! Tokens to a syntax tree, by recursive descent. No word is reserved.

use crate::ast::{Clauses, Form, Head, Name, Statement, Term};
use crate::error::{Mistake, Span};
use crate::lexer::{Token, tokens};

type Result<T> = std::result::Result<T, Mistake>;

/// The most brackets that may be open, and the deepest tree. Both bound recursion.
const MAX_NESTING: usize = 100;
const MAX_DEPTH: usize = 2_000;

const COMPARISONS: &[&str] = &["<", "<=", ">", ">=", "==", "!="];

struct Parser<'t> {
    text: &'t str,
    tokens: Vec<(Token, Span)>,
    at: usize,
    nesting: usize,
}

pub fn parse(text: &str) -> Result<Vec<Statement<'_>>> {
    let mut parser = Parser { text, tokens: tokens(text)?, at: 0, nesting: 0 };
    let mut statements = Vec::new();
    while parser.at < parser.tokens.len() {
        if parser.token() != Token::End {
            statements.push(parser.statement()?);
        }
        parser.take(Token::End, "the end of the line")?;
    }
    Ok(statements)
}

impl<'t> Parser<'t> {
    fn token(&self) -> Token {
        self.tokens[self.at].0
    }

    fn span(&self) -> Span {
        self.tokens[self.at].1.clone()
    }

    /// The text of the token that is `ahead` of the current one.
    fn peek(&self, ahead: usize) -> &'t str {
        self.tokens.get(self.at + ahead).map_or("", |(_, span)| &self.text[span.clone()])
    }

    fn expected(&self, what: &str) -> Mistake {
        let found = match self.token() {
            Token::End => "the end of the line".to_owned(),
            _ => format!("`{}`", self.peek(0)),
        };
        Mistake::new(self.span(), format!("expected {what}, but found {found}"))
    }

    fn take(&mut self, token: Token, what: &str) -> Result<Name<'t>> {
        if self.token() != token {
            return Err(self.expected(what));
        }
        let taken = Name { text: self.peek(0), span: self.span() };
        self.at += 1;
        Ok(taken)
    }

    fn eat_any(&mut self, words: &[&str]) -> Option<&'t str> {
        let found = Some(self.peek(0)).filter(|found| words.contains(found))?;
        self.at += 1;
        Some(found)
    }

    fn eat(&mut self, word: &str) -> bool {
        self.eat_any(&[word]).is_some()
    }

    fn expect(&mut self, word: &str) -> Result<()> {
        if self.eat(word) { Ok(()) } else { Err(self.expected(&format!("`{word}`"))) }
    }

    /// What `parse` reads after `word`, if `word` comes next.
    fn after<T>(
        &mut self,
        word: &str,
        parse: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<Option<T>> {
        self.eat(word).then(|| parse(self)).transpose()
    }

    /// Items separated by commas, up to and including `close`.
    fn items<T>(&mut self, close: &str, item: impl Fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            items.push(item(self)?);
            if !self.eat(",") && self.peek(0) != close {
                return Err(self.expected(&format!("`,` or `{close}`")));
            }
        }
        Ok(items)
    }

    fn name(&mut self) -> Result<Name<'t>> {
        self.take(Token::Name, "a name")
    }

    fn count(&mut self) -> Result<usize> {
        let count = self.peek(0).parse().map_err(|_| self.expected("a whole number"))?;
        self.at += 1;
        Ok(count)
    }

    fn quoted(&mut self) -> Result<String> {
        let quoted = self.take(Token::Text, "text in double quotes")?.text;
        let (mut text, mut characters) = (String::new(), quoted[1..quoted.len() - 1].chars());
        while let Some(character) = characters.next() {
            match (character == '\\').then(|| characters.next()).flatten() {
                Some('n') => text.push('\n'),
                Some('r') => text.push('\r'),
                Some(escaped @ ('"' | '\\')) => text.push(escaped),
                other => text.extend([character].into_iter().chain(other)),
            }
        }
        Ok(text)
    }

    fn unsupported(&self, what: &str) -> Mistake {
        Mistake::new(self.span(), format!("{what} are not supported yet"))
    }

    /// Whether the line starts with a variable, even one that is called like a statement.
    fn starts_with_variable(&self) -> bool {
        let closing =
            (self.peek(1) == "[").then(|| (2..).find(|&i| matches!(self.peek(i), "]" | "")));
        matches!(self.peek(closing.flatten().unwrap_or(0) + 1), "~" | "=" | ":")
    }

    fn statement(&mut self) -> Result<Statement<'t>> {
        let keywords = ["range", "data", "param", "observe", "factor", "fn"];
        let keyword = if self.starts_with_variable() { None } else { self.eat_any(&keywords) };
        Ok(match keyword {
            Some("range") => {
                let name = self.name()?;
                if self.peek(0) == "within" {
                    return Err(self.unsupported("dependent ranges"));
                }
                self.expect("=")?;
                Statement::Range(name, self.count()?)
            }
            Some("data") => Statement::Data(self.head()?, self.clauses()?),
            Some("param") => Statement::Param(self.head()?, self.after("=", Self::expression)?),
            Some("observe") => Statement::Observe(self.expression()?),
            Some("factor") => Statement::Factor(self.expression()?),
            Some(_) => {
                let name = self.name()?;
                self.expect("(")?;
                let parameters = self.items(")", Self::name)?;
                self.expect("=")?;
                Statement::Function(name, parameters, self.expression()?)
            }
            None if self.peek(0) == "posterior" && self.peek(1) == "{" => {
                return Err(self.unsupported("posterior blocks"));
            }
            None => {
                let head = self.head()?;
                match self.eat_any(&["~", "="]) {
                    Some("~") => Statement::Distributed(head, self.expression()?),
                    Some(_) => Statement::Defined(head, self.expression()?),
                    None if self.token() == Token::Name => {
                        let Name { text, span } = head.name;
                        return Err(Mistake::unknown(
                            span,
                            "statement",
                            text,
                            keywords.into_iter(),
                        ));
                    }
                    None => return Err(self.expected("`~` or `=`")),
                }
            }
        })
    }

    fn head(&mut self) -> Result<Head<'t>> {
        Ok(Head {
            name: self.name()?,
            ranges: self.after("[", |parser| {
                parser.items("]", |p| p.take(Token::Name, "the name of a range"))
            })?,
            constraint: self.after(":", Self::atom)?,
        })
    }

    fn clauses(&mut self) -> Result<Clauses<'t>> {
        let mut clauses = Clauses::default();
        loop {
            if clauses.target.is_none() && self.eat("in") {
                clauses.target = Some(self.name()?);
            } else if clauses.target.is_some() && clauses.base.is_none() && self.eat("base") {
                clauses.base = Some(self.count()?);
            } else if clauses.join.is_none() && self.eat("by") {
                clauses.join = Some(self.quoted()?);
            } else if self.eat(if clauses.columns.is_empty() { "from" } else { "," }) {
                clauses.columns.push(self.quoted()?);
            } else if self.peek(0) == "sparse" {
                return Err(self.unsupported("sparse matrices"));
            } else {
                return Ok(clauses);
            }
        }
    }

    /// A term that began at `start` and ends with the last token taken.
    fn term(&self, start: usize, form: Form<'t>) -> Result<Term<'t>> {
        let below = match &form {
            Form::Number(_) | Form::Name(_) => None,
            Form::List(terms) | Form::Index(terms) | Form::Operator(_, terms) => {
                terms.iter().map(|term| term.depth).max()
            }
            Form::Call(_, arguments) => arguments.iter().map(|(_, term)| term.depth).max(),
        };
        let (span, depth) = (start..self.tokens[self.at - 1].1.end, below.unwrap_or(0) + 1);
        if depth > MAX_DEPTH {
            return Err(Mistake::new(span, priory_graph::ModelError::TooLarge));
        }
        Ok(Term { form, span, depth })
    }

    fn expression(&mut self) -> Result<Term<'t>> {
        let (start, left) = (self.span().start, self.sum()?);
        let Some(symbol) = self.eat_any(COMPARISONS) else { return Ok(left) };
        let right = self.sum()?;
        if COMPARISONS.contains(&self.peek(0)) {
            return Err(Mistake::new(
                self.span(),
                "comparisons do not chain: write each on its own",
            ));
        }
        self.term(start, Form::Operator(symbol, vec![left, right]))
    }

    fn sum(&mut self) -> Result<Term<'t>> {
        self.chain(&["+", "-"], |parser| parser.chain(&["*", "/", "@"], Self::signed))
    }

    fn chain(
        &mut self,
        symbols: &[&str],
        operand: fn(&mut Self) -> Result<Term<'t>>,
    ) -> Result<Term<'t>> {
        let (start, mut left) = (self.span().start, operand(self)?);
        while let Some(symbol) = self.eat_any(symbols) {
            if symbol == "*" && self.peek(0) == "*" {
                return Err(Mistake::new(self.span(), "a power is written with `^`"));
            }
            let right = operand(self)?;
            left = self.term(start, Form::Operator(symbol, vec![left, right]))?;
        }
        Ok(left)
    }

    fn signed(&mut self) -> Result<Term<'t>> {
        self.nesting += 1;
        if self.nesting > MAX_NESTING {
            return Err(Mistake::new(
                self.span(),
                format!("this is nested more than {MAX_NESTING} deep"),
            ));
        }
        let start = self.span().start;
        let term = match self.eat_any(&["-", "+"]) {
            Some("+") => self.signed(),
            Some(minus) => {
                self.signed().and_then(|term| self.term(start, Form::Operator(minus, vec![term])))
            }
            None => self.power(),
        };
        self.nesting -= 1;
        term
    }

    fn power(&mut self) -> Result<Term<'t>> {
        let (start, mut base) = (self.span().start, self.atom()?);
        while let Some(mut terms) = self.after("[", |parser| parser.items("]", Self::expression))? {
            terms.insert(0, base);
            base = self.term(start, Form::Index(terms))?;
        }
        match self.after("^", Self::signed)? {
            Some(exponent) => self.term(start, Form::Operator("^", vec![base, exponent])),
            None => Ok(base),
        }
    }

    fn atom(&mut self) -> Result<Term<'t>> {
        let start = self.span().start;
        let form = if self.eat("(") {
            let inner = self.expression()?;
            return self.expect(")").map(|()| inner);
        } else if self.eat("[") {
            Form::List(self.items("]", Self::expression)?)
        } else if self.token() == Token::Number || matches!(self.peek(0), "inf" | "nan") {
            let number = self.peek(0).parse().map_err(|_| self.expected("a number"))?;
            self.at += 1;
            Form::Number(number)
        } else {
            let name = self.take(Token::Name, "a value")?;
            match self.after("(", |parser| parser.items(")", Self::argument))? {
                Some(arguments) => Form::Call(name, arguments),
                None => Form::Name(name.text),
            }
        };
        self.term(start, form)
    }

    fn argument(&mut self) -> Result<(Option<Name<'t>>, Term<'t>)> {
        let keyword = (self.peek(1) == "=").then(|| self.name()).transpose()?;
        self.at += usize::from(keyword.is_some());
        Ok((keyword, self.expression()?))
    }
}
