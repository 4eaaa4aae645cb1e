//! Statements and expressions to calls on a model.

use priory_graph::{Argument, Expr, Model, ModelError, Range, Registry, Support, Var};

use crate::ast::{Clauses, Form, Head, Name, Statement, Term};
use crate::error::{Mistake, Span};

pub type Result<T> = std::result::Result<T, Mistake>;

pub struct Builder<'a> {
    pub model: Model,
    pub registry: &'a Registry,
    pub functions: Vec<Defined<'a>>,
    pub scope: Scope<'a>,
    /// How many terms have been evaluated, which functions can make far more than the text has.
    effort: usize,
    depth: usize,
}

/// A function that the text defines.
#[derive(Clone, Copy)]
pub struct Defined<'a> {
    pub name: &'a str,
    pub parameters: &'a [Name<'a>],
    pub body: &'a Term<'a>,
}

/// What the body of a function sees beside the model.
#[derive(Default)]
pub struct Scope<'a> {
    pub arguments: Vec<(&'a str, Expr)>,
    /// How many functions were defined before it.
    pub functions: usize,
}

const MAX_EFFORT: usize = 10_000_000;
const MAX_RECURSION: usize = 400;

/// Puts a model's error at `span`.
pub fn at<T>(span: &Span, result: std::result::Result<T, ModelError>) -> Result<T> {
    result.map_err(|error| Mistake::new(span.clone(), error))
}

pub fn build<'a>(statements: &'a [Statement<'a>], registry: &'a Registry) -> Result<Model> {
    let (model, scope) = (Model::new(), Scope::default());
    let mut builder =
        Builder { model, registry, functions: Vec::new(), scope, effort: 0, depth: 0 };
    statements.iter().try_for_each(|statement| builder.statement(statement))?;
    Ok(builder.model)
}

impl<'a> Builder<'a> {
    fn statement(&mut self, statement: &'a Statement<'a>) -> Result<()> {
        match statement {
            Statement::Range(name, size) => {
                at(&name.span, self.model.fixed_range(name.text, *size)).map(drop)
            }
            Statement::Data(head, clauses) => self.data(head, clauses),
            Statement::Param(head, start) => {
                let (ranges, support) = (self.ranges(head)?, self.constraint(head)?);
                let param = at(&head.name.span, self.model.param(head.name.text, ranges, support))?;
                let Some(start) = start else { return Ok(()) };
                let value = self.expr(start)?;
                at(&start.span, self.model.start_at(param, value))
            }
            Statement::Distributed(head, term) => {
                let ranges = self.ranges(head)?;
                let law = self.law(term)?.within(self.constraint(head)?);
                let added = match self.existing(head, &ranges)? {
                    None => self.model.random(head.name.text, ranges, law).map(drop),
                    Some(data) if self.model.is_data(data) => self.model.observe(data, law),
                    Some(param) => self.model.set_prior(param, law),
                };
                at(&(head.name.span.start..term.span.end), added)
            }
            Statement::Defined(head, term) => {
                self.refuse_constraint(head)?;
                let (ranges, value) = (self.ranges(head)?, self.expr(term)?);
                let added = match self.existing(head, &ranges)? {
                    Some(data) if self.model.is_data(data) => {
                        self.model.observe_comparison(data, value)
                    }
                    _ if head.ranges.is_none() => {
                        self.model.define(head.name.text, value).map(drop)
                    }
                    _ => {
                        let value = self.build(
                            "broadcast_to",
                            [Argument::Expr(value), Argument::Ranges(ranges)],
                            &term.span,
                        )?;
                        self.model.define(head.name.text, value).map(drop)
                    }
                };
                at(&(head.name.span.start..term.span.end), added)
            }
            Statement::Observe(term) => {
                self.expr(term).and_then(|e| at(&term.span, self.model.require(e)))
            }
            Statement::Factor(term) => {
                self.expr(term).and_then(|e| at(&term.span, self.model.factor(e)))
            }
            Statement::Function(name, parameters, body) => {
                if self.function_names().any(|taken| taken == name.text) {
                    return at(&name.span, Err(ModelError::Duplicate(name.text.to_owned())));
                }
                self.functions.push(Defined { name: name.text, parameters, body });
                self.scope.functions += 1;
                Ok(())
            }
        }
    }

    fn data(&mut self, head: &Head, clauses: &Clauses) -> Result<()> {
        self.refuse_constraint(head)?;
        let (Name { text: name, span }, ranges) = (&head.name, self.ranges(head)?);
        let target = clauses.target.as_ref().map(|name| self.range(name)).transpose()?;
        let data = match (target, clauses.base) {
            (None, _) => self.model.data(name, ranges),
            (Some(target), None) => self.model.labels(name, ranges, target),
            (Some(target), Some(base)) => {
                self.model.positions(name, ranges, target, base.min(2) as u32)
            }
        };
        let data = at(span, data)?;
        at(span, self.model.read_from(data, &clauses.columns))?;
        clauses.join.iter().try_for_each(|column| at(span, self.model.join_by(data, column)))
    }

    /// The variable that `head` names, if it is declared already.
    fn existing(&self, head: &Head, ranges: &[Range]) -> Result<Option<Var>> {
        match self.model.find(head.name.text) {
            Some(var) if head.ranges.is_some() && var.ranges() != ranges => {
                let declared = self.model.show_ranges(var.ranges());
                let message = format!("`{}` is declared over {declared}", head.name.text);
                Err(Mistake::new(head.name.span.clone(), message))
            }
            found => Ok(found),
        }
    }

    /// The range of this name. One that is new will be sized by the data.
    pub fn range(&mut self, name: &Name) -> Result<Range> {
        at(
            &name.span,
            self.model.find_range(name.text).map_or_else(|| self.model.range(name.text), Ok),
        )
    }

    fn ranges(&mut self, head: &Head) -> Result<Vec<Range>> {
        head.ranges.iter().flatten().map(|name| self.range(name)).collect()
    }

    fn refuse_constraint(&self, head: &Head) -> Result<()> {
        let message = "only a `param`, or a variable before `~`, takes a constraint";
        head.constraint.iter().try_for_each(|term| Err(Mistake::new(term.span.clone(), message)))
    }

    fn constraint(&mut self, head: &'a Head<'a>) -> Result<Support> {
        let Some(term) = &head.constraint else { return Ok(Support::Real) };
        let keywords = Support::keywords();
        match &term.form {
            Form::Call(Name { text: "interval", .. }, arguments) => {
                if let [(None, low), (None, high)] = &arguments[..] {
                    return Ok(Support::Interval(self.expr(low)?, self.expr(high)?));
                }
            }
            Form::Name(name) if *name != "interval" => {
                let known = keywords.iter().map(|(keyword, _)| *keyword);
                let found = keywords.iter().find(|(keyword, _)| keyword == name);
                let unknown = || Mistake::unknown(term.span.clone(), "constraint", name, known);
                return found.map(|(_, support)| support.clone()).ok_or_else(unknown);
            }
            _ => {}
        }
        Err(Mistake::new(
            term.span.clone(),
            "expected a constraint, such as `positive` or `interval(0, 1)`",
        ))
    }

    pub fn expr(&mut self, term: &'a Term<'a>) -> Result<Expr> {
        // A long sum leans left, and is walked in a loop so that its length costs no stack.
        let (mut first, mut later) = (term, Vec::new());
        while let Form::Operator(symbol, operands) = &first.form
            && let [left, right] = &operands[..]
        {
            later.push((*symbol, right, &first.span));
            first = left;
        }
        (self.effort, self.depth) = (self.effort + later.len() + 1, self.depth + 1);
        if self.effort > MAX_EFFORT || self.depth > MAX_RECURSION {
            return at(&term.span, Err(ModelError::TooLarge));
        }
        let mut value = self.operand(first)?;
        at(&first.span, self.model.check_shape(&value))?;
        for (symbol, right, span) in later.into_iter().rev() {
            let right = self.expr(right)?;
            value = self.infix(symbol, value, right, span)?;
            at(span, self.model.check_shape(&value))?;
        }
        self.depth -= 1;
        Ok(value)
    }

    fn exprs(&mut self, terms: &'a [Term<'a>]) -> Result<Vec<Expr>> {
        terms.iter().map(|term| self.expr(term)).collect()
    }

    fn operand(&mut self, term: &'a Term<'a>) -> Result<Expr> {
        Ok(match &term.form {
            Form::Number(number) => Expr::from(*number),
            Form::Name(name) => self.variable(name, &term.span)?,
            Form::List(items) => Expr::list(self.exprs(items)?),
            Form::Index(terms) => self.expr(&terms[0])?.at_each(self.exprs(&terms[1..])?),
            Form::Operator(_, operands) => -self.expr(&operands[0])?,
            Form::Call(name, arguments) => self.call(name, arguments)?,
        })
    }

    fn variable(&self, name: &str, span: &Span) -> Result<Expr> {
        let argument = self.scope.arguments.iter().find(|(own, _)| *own == name);
        let found =
            argument.map(|(_, value)| value.clone()).or(self.model.find(name).map(Expr::from));
        let known = self.model.variables().map(|variable| variable.name.as_str());
        found.ok_or_else(|| Mistake::unknown(span.clone(), "earlier variable", name, known))
    }
}
