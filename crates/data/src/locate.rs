//! Which columns or keys hold each data variable.

use std::collections::HashMap;
use std::path::Path;

use priory_graph::{Range, Var};

use crate::formats::Store;
use crate::names::{folded, is_wildcard, matches, split_file, suggest};
use crate::{DataError, Result};

/// A key of a store, both by position.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Column {
    pub store: usize,
    pub key: usize,
}

/// What a variable asks of the files.
pub struct Need<'a> {
    pub var: Var,
    pub variable: &'a str,
    pub names: Vec<String>,
    pub join: Option<&'a str>,
}

impl Need<'_> {
    fn first_range(&self) -> Option<Range> {
        self.var.ranges().first().copied()
    }
}

/// Where a variable is.
pub struct Location {
    pub columns: Vec<Column>,
    /// The labels to join on.
    pub join: Option<Column>,
}

/// The keys of all stores, and what is asked of them.
pub struct Catalogue<'a> {
    stores: &'a [Box<dyn Store>],
    needs: &'a [Need<'a>],
    /// Every key under its folded name, since a table may have thousands.
    index: HashMap<String, Vec<Column>>,
    /// The names that are sought, under the columns that they end in.
    sought: HashMap<&'a str, Vec<&'a str>>,
    /// Whether the files may have other names than the model says, as new data do.
    allows_renaming: bool,
}

impl<'a> Catalogue<'a> {
    pub fn new(stores: &'a [Box<dyn Store>], needs: &'a [Need], allows_renaming: bool) -> Self {
        let mut catalogue =
            Self { stores, needs, index: HashMap::new(), sought: HashMap::new(), allows_renaming };
        for column in columns(stores) {
            catalogue.index.entry(folded(catalogue.key(column))).or_default().push(column);
        }
        for name in needs.iter().flat_map(|need| &need.names) {
            catalogue.sought.entry(split_file(name).1).or_default().push(name);
        }
        catalogue
    }

    /// Whether anything, outside the stores that are `barred`, answers to a name of `need`.
    pub fn offers(&self, need: &Need, barred: &[usize]) -> bool {
        need.names.iter().any(|name| !self.candidates(need, name, barred).is_empty())
    }

    /// Finds `need` outside the stores that are `barred`.
    pub fn locate(&self, need: &Need, barred: &[usize]) -> Result<Location> {
        let mut location = Location { columns: Vec::new(), join: None };
        for name in &need.names {
            let mut found = self.candidates(need, name, barred);
            self.narrow(need, &mut found);
            let store = found.first().ok_or_else(|| self.missing(need, name))?.store;
            if let Some(join) = need.join {
                let labels = self.find(join, |other| other == store);
                self.check_unique(join, &labels)?;
                let labels = *labels.first().ok_or_else(|| self.missing(need, join))?;
                if let Some(earlier) = location.join.replace(labels).filter(|&c| c != labels) {
                    return Err(self.ambiguous(join, earlier, labels));
                }
            }
            self.check_unique(name, &found)?;
            if is_wildcard(name) {
                found.retain(|&c| Some(c) != location.join && !location.columns.contains(&c));
            }
            location.columns.extend(found);
        }
        if location.columns.is_empty() {
            return Err(self.missing(need, &need.names[0]));
        }
        Ok(location)
    }

    /// The keys that are `name` in the stores that are `allowed`: exact ones, or else loose ones.
    fn find(&self, name: &str, allowed: impl Fn(usize) -> bool) -> Vec<Column> {
        let loose = folded(name);
        let mut near: Vec<Column> = if is_wildcard(name) {
            columns(self.stores).filter(|&c| matches(&loose, &folded(self.key(c)))).collect()
        } else {
            self.index.get(&loose).cloned().unwrap_or_default()
        };
        near.retain(|column| allowed(column.store));
        let tiers: [&dyn Fn(&str) -> bool; 3] = [
            &|key| key == name,
            &|key| matches(name, key),
            // With both `n` and `N` in a model, neither stands in for the other.
            &|key| is_wildcard(name) || !self.sought.contains_key(key),
        ];
        let passing = |test: &dyn Fn(&str) -> bool| {
            Vec::from_iter(near.iter().copied().filter(|&column| test(self.key(column))))
        };
        tiers.into_iter().map(passing).find(|found| !found.is_empty()).unwrap_or_default()
    }

    fn candidates(&self, need: &Need, name: &str, barred: &[usize]) -> Vec<Column> {
        let search = |name: &str, file: Option<&str>| {
            let allowed = |store: usize| {
                !barred.contains(&store) && file.is_none_or(|file| self.is_named(store, file))
            };
            let has_labels = |store| need.join.is_some_and(|join| self.has(store, join));
            let joinable = self.find(name, |store| allowed(store) && has_labels(store));
            if joinable.is_empty() { self.find(name, allowed) } else { joinable }
        };
        let whole = search(name, None);
        let (Some(file), column) = split_file(name) else { return whole };
        if whole.is_empty() { search(column, self.required_file(file, name)) } else { whole }
    }

    /// The `file` of `name`, unless new data may stand in for it.
    fn required_file<'f>(&self, file: &'f str, name: &str) -> Option<&'f str> {
        let rivals = self.sought.get(split_file(name).1);
        let has_rival = rivals.is_some_and(|names| names.iter().any(|&other| other != name));
        (!self.allows_renaming || self.is_given(file) || has_rival).then_some(file)
    }

    /// Settles a name that several files have, by where the other variables are: it is beside
    /// those over the same range, and not in a table that is joined to another range.
    fn narrow(&self, need: &Need, found: &mut Vec<Column>) {
        if sole_store(found).is_some() {
            return;
        }
        let (mut homes, mut foreign) = (Vec::new(), Vec::new());
        for other in self.needs {
            let stores = other.names.iter().map(|name| self.candidates(other, name, &[]));
            let stores = stores.filter_map(|found| sole_store(&found));
            if other.first_range() == need.first_range() && need.first_range().is_some() {
                homes.extend(stores);
            } else if other.join.is_some() {
                foreign.extend(stores);
            }
        }
        for (stores, is_inside) in [(homes, true), (foreign, false)] {
            let is_likely = |column: &Column| stores.contains(&column.store) == is_inside;
            if found.iter().any(is_likely) {
                found.retain(is_likely);
            }
        }
    }

    /// Refuses two columns for one name, unless it is a wildcard over distinct keys of one file.
    fn check_unique(&self, name: &str, found: &[Column]) -> Result<()> {
        let key = |column: &Column| self.key(*column).trim();
        let mut sorted = found.to_vec();
        sorted.sort_by_key(key);
        let clash = |a, b| !is_wildcard(name) || key(a) == key(b);
        match sorted.windows(2).find(|p| p[0].store != p[1].store || clash(&p[0], &p[1])) {
            Some(pair) => Err(self.ambiguous(name, pair[0], pair[1])),
            None => Ok(()),
        }
    }

    fn key(&self, column: Column) -> &str {
        &self.stores[column.store].keys()[column.key]
    }

    fn is_given(&self, file: &str) -> bool {
        (0..self.stores.len()).any(|store| self.is_named(store, file))
    }

    fn has(&self, store: usize, name: &str) -> bool {
        !self.find(name, |other| other == store).is_empty()
    }

    fn is_named(&self, store: usize, file: &str) -> bool {
        Path::new(&folded(self.stores[store].name())).ends_with(folded(file))
    }

    fn ambiguous(&self, name: &str, first: Column, second: Column) -> DataError {
        let [first, second] = [first, second].map(|c| self.stores[c.store].describe(c.key));
        DataError::Ambiguous { name: name.to_owned(), first, second }
    }

    fn missing(&self, need: &Need, name: &str) -> DataError {
        let stores = self.stores.iter();
        let keys: Vec<&str> = stores.clone().flat_map(|s| s.keys()).map(String::as_str).collect();
        let files = stores.map(|store| store.name()).collect::<Vec<_>>().join(" and ");
        let advice = match split_file(name) {
            _ if self.stores.is_empty() => "give a file that has it with `--data`".to_owned(),
            (Some(file), _) if self.required_file(file, name).is_some() && !self.is_given(file) => {
                format!("`{file}` is not among the data, which are {files}")
            }
            (_, column) => format!("in {files}, {}", suggest(column, &keys)),
        };
        DataError::Missing { variable: need.variable.to_owned(), name: name.to_owned(), advice }
    }
}

fn columns(stores: &[Box<dyn Store>]) -> impl Iterator<Item = Column> {
    let counts = stores.iter().map(|store| store.keys().len()).enumerate();
    counts.flat_map(|(store, count)| (0..count).map(move |key| Column { store, key }))
}

fn sole_store(columns: &[Column]) -> Option<usize> {
    let store = columns.first()?.store;
    columns.iter().all(|column| column.store == store).then_some(store)
}
