//! Models as text that parses back to them.

use std::fmt;
use std::mem::discriminant;

use crate::model::Node;
use crate::{
    Argument, Expr, Factor, Kind, Law, Meaning, Model, ModelError, Range, Role, ShapeError,
    Support, Syntax, Variable,
};

/// How tightly a piece of text holds together.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Tightness {
    Comparison,
    Sum,
    Product,
    Sign,
    Power,
    Atom,
}

use Tightness::*;

/// For an infix operator: its tightness, and the least that each side needs to go unbracketed.
fn infix(symbol: &str) -> Option<[Tightness; 3]> {
    match symbol {
        "<" | "<=" | ">" | ">=" | "==" | "!=" => Some([Comparison, Sum, Sum]),
        "+" | "-" => Some([Sum, Sum, Product]),
        "*" | "/" | "@" => Some([Product, Product, Sign]),
        "^" => Some([Power, Atom, Sign]),
        _ => None,
    }
}

fn commas<T>(items: impl IntoIterator<Item = T>, show: impl FnMut(T) -> String) -> String {
    items.into_iter().map(show).collect::<Vec<_>>().join(", ")
}

fn number(value: f64) -> String {
    let shortest = format!("{value:?}").to_lowercase();
    shortest.strip_suffix(".0").unwrap_or(&shortest).to_owned()
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n"))
}

impl Model {
    /// `expr` as text.
    pub fn show(&self, expr: &Expr) -> String {
        self.show_at(expr, Comparison)
    }

    /// `ranges` as text, in brackets.
    pub fn show_ranges(&self, ranges: &[Range]) -> String {
        format!("[{}]", commas(ranges, |&range| self.range_name(range)))
    }

    /// `law` as text, without its constraint.
    pub fn show_law(&self, law: &Law) -> String {
        let keywords = law.distribution.parameters().into_iter().map(|parameter| parameter.name);
        let censoring = law.censoring.iter().map(|(kind, expr)| (kind.keyword(), expr));
        let arguments = keywords.zip(&law.arguments).chain(censoring);
        let arguments = commas(arguments, |(key, value)| format!("{key}={}", self.show(value)));
        format!("{}({arguments})", law.distribution.name())
    }

    /// The statement that makes `factor`.
    pub fn show_factor(&self, factor: &Factor) -> String {
        match factor {
            Factor::Distribution(var, law) => {
                let constraint = self.show_constraint(&law.constraint);
                let left = match self.variable(*var).map(|variable| &variable.role) {
                    Some(Role::Random) => self.brackets(var.ranges()) + &constraint,
                    Some(Role::Param { support: Support::Real, .. } | Role::Data(_)) => constraint,
                    _ => String::new(),
                };
                format!("{}{left} ~ {}", self.name(*var), self.show_law(law))
            }
            Factor::Definition(var, value) => format!("{} = {}", self.name(*var), self.show(value)),
            Factor::Condition(comparison) => format!("observe {}", self.show(comparison)),
            Factor::Potential(term) => format!("factor {}", self.show(term)),
        }
    }

    /// `error` in words, with the names of its ranges.
    pub fn explain(&self, error: &ShapeError) -> ModelError {
        let shape = |ranges: &[Range]| match ranges {
            [] => "a scalar".to_owned(),
            _ => format!("a value over {}", self.show_ranges(ranges)),
        };
        let name = |range: &Range| self.range_name(*range);
        ModelError::Shape(match error {
            ShapeError::Mismatch(left, right) => format!(
                "{} does not line up with {}: one side's ranges must include the other's",
                shape(left),
                shape(right)
            ),
            ShapeError::NotWithin(part, whole) => {
                format!("{} does not fit where {} is needed", shape(part), shape(whole))
            }
            ShapeError::Lacks(ranges, range) => {
                format!("{} has no range `{}`", shape(ranges), name(range))
            }
            ShapeError::Needs(what, ranges) => format!("this needs {what}, not {}", shape(ranges)),
            ShapeError::WrongIndex(own, wanted) => {
                format!("an index into `{}` cannot pick from `{}`", name(own), name(wanted))
            }
            ShapeError::Other(problem) => problem.clone(),
        })
    }

    fn show_at(&self, expr: &Expr, least: Tightness) -> String {
        let (text, tightness) = match (expr.syntax(), expr.kind()) {
            (Some(syntax), _) => self.show_syntax(syntax),
            (_, Kind::View(_) | Kind::Fitted) => return self.show_at(&expr.operands()[0], least),
            (_, Kind::Apply(function, _)) => {
                let operands = expr.operands().iter().map(|operand| (None, operand.into()));
                self.show_call(function.name(), &operands.collect::<Vec<_>>())
            }
            (_, Kind::Number(value)) if value.is_sign_negative() => (number(*value), Sign),
            (_, Kind::Number(value)) => (number(*value), Atom),
            (_, Kind::Array(values)) => (format!("[{}]", commas(&**values, |&x| number(x))), Atom),
            (_, Kind::Size(range)) => (format!("size({})", self.range_name(*range)), Atom),
            (_, Kind::Variable(var)) => (self.name(*var).to_owned(), Atom),
            (_, Kind::Input(_) | Kind::Invalid(_)) => ("?".to_owned(), Atom),
        };
        if tightness < least { format!("({text})") } else { text }
    }

    fn show_syntax(&self, syntax: &Syntax) -> (String, Tightness) {
        let all = |items: &[Expr]| commas(items, |item| self.show(item));
        match syntax {
            Syntax::Call(name, arguments) => self.show_call(name, arguments),
            Syntax::List(items) => (format!("[{}]", all(items)), Atom),
            Syntax::Index(items) => {
                (format!("{}[{}]", self.show_at(&items[0], Atom), all(&items[1..])), Atom)
            }
        }
    }

    fn show_call(&self, name: &str, arguments: &[(Option<&str>, Argument)]) -> (String, Tightness) {
        let show = |argument: &Argument, least| match argument {
            Argument::Expr(expr) => self.show_at(expr, least),
            Argument::Range(range) => self.range_name(*range),
            Argument::Ranges(ranges) => self.show_ranges(ranges),
        };
        match (infix(name), arguments) {
            (Some(_), [(_, only)]) => (format!("{name}{}", show(only, Sign)), Sign),
            (Some([own, left, right]), [(_, a), (_, b)]) => {
                (format!("{} {name} {}", show(a, left), show(b, right)), own)
            }
            _ => {
                let arguments = commas(arguments, |(keyword, value)| match keyword {
                    Some(keyword) => format!("{keyword}={}", show(value, Comparison)),
                    None => show(value, Comparison),
                });
                (format!("{name}({arguments})"), Atom)
            }
        }
    }

    fn brackets(&self, ranges: &[Range]) -> String {
        if ranges.is_empty() { String::new() } else { self.show_ranges(ranges) }
    }

    fn show_constraint(&self, support: &Support) -> String {
        if let Support::Interval(low, high) = support {
            return format!(": interval({}, {})", self.show(low), self.show(high));
        }
        let mut keywords = Support::keywords().into_iter();
        let found = keywords.find(|(_, named)| discriminant(named) == discriminant(support));
        found.map(|(keyword, _)| format!(": {keyword}")).unwrap_or_default()
    }

    /// The statement that declares `variable`, unless its factor does.
    fn show_declaration(&self, Variable { var, name, role }: &Variable) -> Option<String> {
        let head = format!("{name}{}", self.brackets(var.ranges()));
        match role {
            Role::Data(source) => {
                let mut text = format!("data {head}");
                if let Some(target) = var.meaning().target() {
                    text += &format!(" in {}", self.range_name(target));
                }
                if let Meaning::Position(_, base) = var.meaning() {
                    text += &format!(" base {base}");
                }
                if !source.columns.is_empty() {
                    text += &format!(" from {}", commas(&source.columns, |column| quoted(column)));
                }
                text.extend(source.join.iter().map(|column| format!(" by {}", quoted(column))));
                Some(text)
            }
            Role::Param { support, start } => {
                let mut text = format!("param {head}{}", self.show_constraint(support));
                text.extend(start.iter().map(|value| format!(" = {}", self.show(value))));
                Some(text)
            }
            Role::Random | Role::Deterministic => None,
        }
    }
}

impl fmt::Display for Model {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for range in &self.ranges {
            if let Some(size) = range.size {
                writeln!(f, "range {} = {size}", range.name)?;
            }
        }
        let mut statements = self.graph.node_weights().filter_map(|node| match node {
            Node::Variable(variable) => self.show_declaration(variable),
            Node::Factor(factor) => Some(self.show_factor(factor)),
        });
        statements.try_for_each(|statement| writeln!(f, "{statement}"))
    }
}
