//! The methods of `Pattern` that give its cells: as arrays, or one at a time as a set does.

use numpy::PyArray2;
use pyo3::prelude::*;
use torlife::Cell;

use super::Pattern;
use crate::arguments::{Coordinate, Optional, Window};
use crate::arrays;
use crate::errors::{Result, invalid};

#[pymethods]
impl Pattern {
    /// Returns the cells' states as an array of `uint8`, indexed `[y, x]`.
    ///
    /// The array covers `view`, which is (x, y, width, height), or else the whole of a finite grid.
    /// A view wraps round a torus, as `pattern[x, y]` and `in` do.
    /// On the plane it covers `bounds`, so it moves and grows with the cells unless it has a `view`.
    #[pyo3(signature = (*, view=None))]
    fn to_numpy<'py>(
        &self,
        py: Python<'py>,
        view: Option<Window>,
    ) -> Result<Bound<'py, PyArray2<u8>>> {
        let Some(frame) = view.map(|view| view.0).or(self.frame()) else {
            return arrays::matrix(py, Vec::new(), 0);
        };
        let states = self.compute(py, move |pattern, limits| pattern.matrix(frame, limits))?;
        arrays::matrix(py, states, frame.width() as usize)
    }

    /// Returns an array of shape (n, 2) with the x and y of each cell that is not dead, sorted by y
    /// and then by x. With `states=True`, a third column has each cell's state.
    #[pyo3(signature = (*, states=false))]
    fn coordinates<'py>(&self, py: Python<'py>, states: bool) -> Result<Bound<'py, PyArray2<i64>>> {
        let numbers = self.compute(py, move |pattern, limits| {
            let state = |cell| states.then(|| pattern.state(cell).into());
            let row = |cell: Cell| [cell.x, cell.y].into_iter().chain(state(cell));
            Ok(pattern.cells(limits)?.iter().flat_map(row).collect())
        })?;
        arrays::matrix(py, numbers, 2 + usize::from(states))
    }

    /// Lets `numpy.asarray` take the pattern, as `to_numpy` gives it.
    #[pyo3(signature = (dtype=None, copy=None))]
    fn __array__<'py>(
        &self,
        py: Python<'py>,
        dtype: Optional<'_, 'py>,
        copy: Option<bool>,
    ) -> Result<Bound<'py, PyAny>> {
        if copy == Some(false) {
            return Err(invalid("a pattern holds no array, so it cannot give one without a copy"));
        }
        let array = self.to_numpy(py, None)?.into_any();
        Ok(dtype.map_or(Ok(array.clone()), |dtype| array.call_method1("astype", (dtype,)))?)
    }

    fn __len__(&self) -> Result<usize> {
        Ok(arrays::to_int64(self.0.population())? as usize)
    }

    fn __bool__(&self) -> bool {
        self.0.population() > 0
    }

    fn __contains__(&self, cell: [Coordinate; 2]) -> bool {
        self.__getitem__(cell) > 0
    }

    fn __getitem__(&self, cell: [Coordinate; 2]) -> u8 {
        self.0.state(Cell::new(cell[0].0, cell[1].0))
    }

    fn __iter__(&self, py: Python<'_>) -> Result<CellIterator> {
        let cells =
            self.compute(py, |pattern, limits| Ok(Vec::from_iter(pattern.cells(limits)?.iter())))?;
        Ok(CellIterator(cells.into_iter()))
    }
}

/// An iterator over the (x, y) of a pattern's cells.
#[pyclass(module = "torlife")]
struct CellIterator(std::vec::IntoIter<Cell>);

#[pymethods]
impl CellIterator {
    fn __iter__(this: PyRef<'_, Self>) -> PyRef<'_, Self> {
        this
    }

    /// Checks for Ctrl-C, because `list` and `set` do not while they consume an iterator.
    fn __next__(&mut self, py: Python<'_>) -> PyResult<Option<(i64, i64)>> {
        py.check_signals().map(|()| self.0.next().map(|cell| (cell.x, cell.y)))
    }
}
