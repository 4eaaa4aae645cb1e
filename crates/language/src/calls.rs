//! Calls of functions and of distributions, resolved through the registry.

use std::sync::Arc;

use priory_graph::{Argument, Arguments, Builtin, Censoring, Distribution, Expr, Law, Range, Slot};

use crate::ast::{Form, Name, Term};
use crate::build::{Builder, Result, Scope};
use crate::error::{Mistake, Span};

type Given<'a> = [(Option<Name<'a>>, Term<'a>)];

/// The term given for each of `parameters`, by position or by keyword.
fn assign<'a>(parameters: &[&str], given: &'a Given<'a>) -> Result<Vec<Option<&'a Term<'a>>>> {
    let mut assigned = vec![None; parameters.len()];
    for (position, (keyword, term)) in given.iter().enumerate() {
        let slot = match keyword {
            None => position,
            Some(Name { text, span }) => {
                (parameters.iter().position(|parameter| parameter == text)).ok_or_else(|| {
                    Mistake::unknown(span.clone(), "keyword", text, parameters.iter().copied())
                })?
            }
        };
        match assigned.get_mut(slot) {
            Some(free @ None) => *free = Some(term),
            Some(_) => {
                return Err(Mistake::new(
                    term.span.clone(),
                    format!("`{}` is given twice", parameters[slot]),
                ));
            }
            None => return Err(Mistake::new(term.span.clone(), "this is one argument too many")),
        }
    }
    Ok(assigned)
}

fn missing(function: &Name, parameter: &str) -> Mistake {
    Mistake::new(
        function.span.clone(),
        format!("`{}` needs its argument `{parameter}`", function.text),
    )
}

fn keywords(distribution: &Arc<dyn Distribution>) -> Vec<&'static str> {
    distribution.parameters().iter().map(|parameter| parameter.name).collect()
}

impl<'a> Builder<'a> {
    pub fn function_names(&self) -> impl Iterator<Item = &str> {
        let defined = self.functions[..self.scope.functions].iter().map(|function| function.name);
        defined.chain(self.registry.functions().iter().map(|function| function.name.as_str()))
    }

    fn builtin(&self, name: &str, span: &Span) -> Result<&'a Builtin> {
        if self.registry.distributions().iter().any(|distribution| distribution.name() == name) {
            return Err(Mistake::new(
                span.clone(),
                format!("`{name}` is a distribution, so it comes after `~`"),
            ));
        }
        let found = self.registry.functions().iter().find(|function| function.name == name);
        found.ok_or_else(|| Mistake::unknown(span.clone(), "function", name, self.function_names()))
    }

    /// A registered function that has syntax of its own.
    pub fn build(&self, name: &str, arguments: [Argument; 2], span: &Span) -> Result<Expr> {
        Ok((self.builtin(name, span)?.build)(&Arguments(arguments.into())))
    }

    pub fn infix(&self, symbol: &str, a: Expr, b: Expr, span: &Span) -> Result<Expr> {
        Ok(match symbol {
            "+" => a + b,
            "-" => a - b,
            "*" => a * b,
            "/" => a / b,
            "<" => a.less_than(b),
            "<=" => a.at_most(b),
            ">" => a.greater_than(b),
            ">=" => a.at_least(b),
            "==" => a.equals(b),
            "!=" => a.differs_from(b),
            _ => self.build(symbol, [a, b].map(Argument::Expr), span)?,
        })
    }

    pub fn call(&mut self, name: &Name, given: &'a Given<'a>) -> Result<Expr> {
        let visible = &self.functions[..self.scope.functions];
        if let Some(position) = visible.iter().position(|function| function.name == name.text) {
            return self.expand(position, name, given);
        }
        let builtin = self.builtin(name.text, &name.span)?;
        let names: Vec<&str> = builtin.parameters.iter().map(|(name, _)| *name).collect();
        let mut arguments = Vec::new();
        for ((parameter, slot), term) in builtin.parameters.iter().zip(assign(&names, given)?) {
            arguments.push(match (slot, term) {
                (Slot::Optional(default), None) => Argument::Expr((*default).into()),
                (_, None) => return Err(missing(name, parameter)),
                (Slot::Expr | Slot::Optional(_), Some(term)) => Argument::Expr(self.expr(term)?),
                (Slot::Ranges, Some(Term { form: Form::List(items), .. })) => Argument::Ranges(
                    items.iter().map(|item| self.range_term(item)).collect::<Result<_>>()?,
                ),
                (Slot::Range | Slot::Ranges, Some(term)) => Argument::Range(self.range_term(term)?),
            });
        }
        Ok((builtin.build)(&Arguments(arguments)))
    }

    /// The body of a function of the text, with these arguments.
    fn expand(&mut self, position: usize, name: &Name, given: &'a Given<'a>) -> Result<Expr> {
        let function = self.functions[position];
        let names: Vec<&str> = function.parameters.iter().map(|name| name.text).collect();
        let mut arguments = Vec::new();
        for (&parameter, term) in names.iter().zip(assign(&names, given)?) {
            arguments.push((parameter, self.expr(term.ok_or_else(|| missing(name, parameter))?)?));
        }
        let caller = std::mem::replace(&mut self.scope, Scope { arguments, functions: position });
        let value = self.expr(function.body);
        self.scope = caller;
        value
    }

    fn range_term(&mut self, term: &Term) -> Result<Range> {
        match term.form {
            Form::Name(text) => self.range(&Name { text, span: term.span.clone() }),
            _ => Err(Mistake::new(term.span.clone(), "expected the name of a range")),
        }
    }

    pub fn law(&mut self, term: &'a Term<'a>) -> Result<Law> {
        let Form::Call(name, given) = &term.form else {
            let message = "expected a distribution, such as `Normal(mean=0, sd=1)`";
            return Err(Mistake::new(term.span.clone(), message));
        };
        let distribution = self.distribution(name, given)?;
        let mut names = keywords(distribution);
        let count = names.len();
        names.extend(Censoring::ALL.map(Censoring::keyword));
        let terms = assign(&names, given)?;
        let arguments = terms[..count].iter().flatten().map(|term| self.expr(term));
        let mut law = Law::shared(distribution.clone(), arguments.collect::<Result<_>>()?);
        for (kind, term) in Censoring::ALL.into_iter().zip(&terms[count..]) {
            if let Some(term) = term {
                law = law.censored(kind, self.expr(term)?);
            }
        }
        Ok(law)
    }

    /// The parameterisation that has just the keywords given.
    fn distribution(&self, name: &Name, given: &Given) -> Result<&'a Arc<dyn Distribution>> {
        let all = self.registry.distributions();
        let family: Vec<_> = all.iter().filter(|member| member.name() == name.text).collect();
        if family.is_empty() {
            let known = all.iter().map(|member| member.name());
            return Err(Mistake::unknown(name.span.clone(), "distribution", name.text, known));
        }
        let censoring = Censoring::ALL.map(Censoring::keyword);
        let written =
            given.iter().map(|(keyword, _)| keyword.as_ref().map_or("", |name| name.text));
        let written: Vec<&str> = written.filter(|keyword| !censoring.contains(keyword)).collect();
        let fits = |own: Vec<&str>| {
            own.iter().all(|k| written.contains(k)) && written.iter().all(|k| own.contains(k))
        };
        family.iter().copied().find(|member| fits(keywords(member))).ok_or_else(|| {
            let forms = family.iter().map(|member| {
                let keywords: Vec<String> =
                    keywords(member).iter().map(|k| format!("{k}=")).collect();
                format!("`{}({})`", name.text, keywords.join(", "))
            });
            let forms = forms.collect::<Vec<_>>().join(" or ");
            Mistake::new(
                name.span.clone(),
                format!("`{}` takes keywords only, as {forms}", name.text),
            )
        })
    }
}
