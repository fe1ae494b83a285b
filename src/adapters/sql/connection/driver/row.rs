//! Values on their way into a statement, and out of its rows.

use std::{marker::PhantomData, sync::Arc};

use super::{Error, Result};

/// A null has a type too, which PostgreSQL needs.
#[derive(Debug, Clone)]
pub enum Value {
    Text(Option<String>),
    Integer(Option<i64>),
    Bytes(Arc<[u8]>),
}

pub struct Row {
    pub(super) names: Arc<[String]>,
    pub(super) cells: Vec<Value>,
}

impl Row {
    pub fn get<T: FromCell>(&self, column: &str) -> Result<T> {
        let cell =
            self.names.iter().rposition(|name| name == column).and_then(|at| self.cells.get(at));
        cell.and_then(T::from_cell).ok_or_else(|| Error::Column(column.to_owned()))
    }

    fn at<T: FromCell>(&self, position: usize) -> Result<T> {
        self.cells
            .get(position)
            .and_then(T::from_cell)
            .ok_or_else(|| Error::Column(position.to_string()))
    }
}

macro_rules! values_from {
    ($($kind:ty: |$given:ident| $value:expr;)+) => {
        $(impl From<$kind> for Value {
            fn from($given: $kind) -> Self {
                $value
            }
        })+
    };
}

values_from! {
    String: |text| Self::Text(Some(text));
    &String: |text| Self::Text(Some(text.clone()));
    &str: |text| Self::Text(Some(text.to_owned()));
    Option<String>: |text| Self::Text(text);
    Option<&str>: |text| Self::Text(text.map(str::to_owned));
    i64: |number| Self::Integer(Some(number));
    Option<i64>: |number| Self::Integer(number);
    Arc<[u8]>: |bytes| Self::Bytes(bytes);
}

pub trait FromCell: Sized {
    fn from_cell(cell: &Value) -> Option<Self>;
}

impl FromCell for String {
    fn from_cell(cell: &Value) -> Option<Self> {
        if let Value::Text(text) = cell { text.clone() } else { None }
    }
}

impl FromCell for i64 {
    fn from_cell(cell: &Value) -> Option<Self> {
        if let Value::Integer(number) = cell { *number } else { None }
    }
}

impl FromCell for Arc<[u8]> {
    fn from_cell(cell: &Value) -> Option<Self> {
        if let Value::Bytes(bytes) = cell { Some(bytes.clone()) } else { None }
    }
}

impl<T: FromCell> FromCell for Option<T> {
    fn from_cell(cell: &Value) -> Option<Self> {
        match cell {
            Value::Text(None) | Value::Integer(None) => Some(None),
            _ => T::from_cell(cell).map(Some),
        }
    }
}

pub trait FromRow {
    type Output;

    fn from_row(row: Row) -> Result<Self::Output>;
}

pub struct Scalar<T>(PhantomData<T>);

impl FromRow for Row {
    type Output = Self;

    fn from_row(row: Row) -> Result<Self> {
        Ok(row)
    }
}

impl<T: FromCell> FromRow for Scalar<T> {
    type Output = T;

    fn from_row(row: Row) -> Result<T> {
        row.at(0)
    }
}

impl<A: FromCell, B: FromCell> FromRow for (A, B) {
    type Output = Self;

    fn from_row(row: Row) -> Result<Self> {
        Ok((row.at(0)?, row.at(1)?))
    }
}
