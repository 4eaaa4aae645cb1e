//! Binds small files that the tests write themselves.

mod arrays;
mod binding;
mod fixture;
mod mutation;
mod predict;
mod tables;
