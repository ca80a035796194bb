//! Converts numpy arrays to cells, and cells to numpy arrays. Differences of dtype, memory order
//! and strides are left to numpy to convert.

use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicBool, Ordering};

use numpy::{
    IntoPyArray, PyArray1, PyArray2, PyArrayDescrMethods, PyArrayDyn, PyArrayMethods,
    PyUntypedArray, PyUntypedArrayMethods,
};
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyList, PyMapping, PySequence};
use torlife::{Cell, CellSet, Pattern, Rect, Rule, Topology};

use crate::arguments::Count;
use crate::errors::{LimitError, Result, invalid};
use crate::jobs::{self, limits};

/// Imports numpy and sets up the numpy crate, if that is not done yet. Call this before any other
/// use of the crate.
///
/// The crate sets itself up by running Python code, and panics if Ctrl-C interrupts that. So it is
/// made to do so on a new thread, since Python raises `KeyboardInterrupt` only on its main one.
fn load_numpy(py: Python<'_>) -> PyResult<()> {
    static IS_LOADED: AtomicBool = AtomicBool::new(false);
    if !IS_LOADED.load(Ordering::Relaxed) {
        py.import("numpy")?;
        let set_up = || Python::attach(|py| drop(vec![0u8].into_pyarray(py).readonly()));
        let thread = std::thread::Builder::new().spawn(set_up)?;
        py.detach(|| thread.join()).unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        IS_LOADED.store(true, Ordering::Relaxed);
    }
    Ok(())
}

/// Reads the argument `cells`: an array of shape (n, 2), or any iterable of (x, y) pairs.
pub fn cells(value: &Bound<'_, PyAny>) -> Result<CellSet> {
    let py = value.py();
    // numpy takes a set or a generator for a single object, so those are listed first. A mapping
    // is left for numpy to refuse, because listing it would drop its values, which may be states.
    let is_for_numpy = value.cast::<PySequence>().is_ok()
        || value.cast::<PyMapping>().is_ok()
        || value.hasattr("__array__")?;
    let mut rows = value.clone();
    if !is_for_numpy && let Ok(pairs) = value.try_iter() {
        let list = PyList::empty(py);
        for pair in pairs {
            py.check_signals()?;
            list.append(pair?)?;
        }
        rows = list.into_any();
    }
    if rows.len()? == 0 { Ok(CellSet::new()) } else { InputArray::new(&rows)?.to_cells() }
}

/// An array of booleans, integers or floats that was passed in from Python.
pub struct InputArray<'py>(Bound<'py, PyUntypedArray>);

impl<'py> InputArray<'py> {
    /// Converts `value` with `numpy.asarray`, and checks its dtype and that it has two dimensions.
    pub fn new(value: &Bound<'py, PyAny>) -> Result<Self> {
        Self::with_dimensions(value, 2..=2, "two dimensions")
    }

    /// As [`Self::new`], for an array that may also be a batch of boards.
    pub fn of_boards(value: &Bound<'py, PyAny>) -> Result<Self> {
        Self::with_dimensions(value, 2..=usize::MAX, "two dimensions or more")
    }

    /// `expected` describes the `allowed` numbers of dimensions for the error message.
    fn with_dimensions(
        value: &Bound<'py, PyAny>,
        allowed: RangeInclusive<usize>,
        expected: &str,
    ) -> Result<Self> {
        load_numpy(value.py())?;
        let convert = || value.py().import("numpy")?.call_method1("asarray", (value,));
        let array =
            if value.is_exact_instance_of::<PyUntypedArray>() { value.clone() } else { convert()? };
        let array = array.cast_into::<PyUntypedArray>().map_err(PyErr::from)?;
        if !allowed.contains(&array.ndim()) {
            let shape = array.getattr("shape")?;
            return Err(invalid(format!("expected an array of {expected}, not of shape {shape}")));
        }
        if !b"biuf".contains(&array.dtype().kind()) {
            return Err(invalid(format!(
                "expected an array of booleans or integers, not of {}",
                array.dtype()
            )));
        }
        Ok(Self(array))
    }

    /// Returns a board's width and height, which are the array's last two axes reversed.
    pub fn size(&self) -> (u64, u64) {
        let side = |from_end: usize| self.0.shape()[self.0.ndim() - from_end] as u64;
        (side(1), side(2))
    }

    /// Converts the argument `counts` to a number for each board of this batch, or one for them all.
    pub fn count_for_each_board(&self, counts: &Bound<'py, PyAny>) -> Result<Vec<u64>> {
        if counts.len().is_err() {
            return Ok(vec![counts.extract::<Count>()?.0]);
        }
        let (py, batch) = (self.0.py(), &self.0.shape()[..self.0.ndim() - 2]);
        let spread =
            py.import("numpy")?.call_method1("broadcast_to", (counts, batch)).map_err(|_| {
                invalid(format!(
                    "generations must be one number, or one for each of {batch:?} boards"
                ))
            })?;
        let counts = Self::with_dimensions(&spread, 0..=usize::MAX, "")?;
        Ok(counts.cast_exactly::<u64>("generations")?.to_vec().map_err(PyErr::from)?)
    }

    /// Returns the array as C-contiguous bytes, each of which is the state of a cell.
    pub fn states(&self) -> Result<Bound<'py, PyArrayDyn<u8>>> {
        // Adding 2^23 or 2^52 moves a small whole number to the lowest bits of a float, which the
        // compiler can do for many at once. It cannot with `as`, which must handle any float.
        let quickly = (self.narrowed(|value: f32| (value + 8_388_608.0).to_bits() as u8))
            .or_else(|| {
                self.narrowed(|value: f64| (value + 4_503_599_627_370_496.0).to_bits() as u8)
            })
            .or_else(|| self.narrowed(|value: i64| value as u8))
            .or_else(|| self.narrowed(|value: i32| value as u8));
        if let Some(states) = quickly {
            return Ok(vector(self.0.py(), states)?.to_dyn().clone());
        }
        if self.0.dtype().kind() == b'b' {
            let bytes =
                Self::of_boards(&self.0.call_method1("view", ("u1",))?)?.cast_exactly::<u8>("")?;
            // Any byte but 0 is true, and Pillow's arrays of booleans hold 255.
            if bytes
                .readonly()
                .as_slice()
                .is_ok_and(|bytes| bytes.iter().fold(0, |any, byte| any | byte) <= 1)
            {
                return Ok(bytes);
            }
        }
        self.cast_exactly("states from 0 to 255")
    }

    /// Returns what `narrow` makes of each element, in one pass and with the GIL released. `None`
    /// unless the array is a C-contiguous one of `T`, and no value changes.
    fn narrowed<T>(&self, narrow: impl Fn(T) -> u8 + Sync) -> Option<Vec<u8>>
    where
        T: numpy::Element + From<u8> + PartialEq + Copy,
    {
        let array =
            self.0.cast::<PyArrayDyn<T>>().ok().filter(|array| array.is_c_contiguous())?.readonly();
        let values = array.as_slice().ok()?;
        self.0.py().detach(|| {
            let (mut states, mut is_exact) = (vec![0; values.len()], true);
            for (state, &value) in states.iter_mut().zip(values) {
                *state = narrow(value);
                is_exact &= T::from(*state) == value;
            }
            is_exact.then_some(states)
        })
    }

    /// Returns the rectangle of cells that the array covers on `grid`. It starts at (0, 0) on the
    /// plane, and is centred on any other grid. Fails if the array is larger than the grid.
    pub fn window(&self, grid: &Topology) -> Result<Rect> {
        let (width, height) = self.size();
        let exceeds = |side: Option<u64>, length| side.is_some_and(|side| length > side);
        if exceeds(grid.width(), width) || exceeds(grid.height(), height) {
            return Err(invalid(format!(
                "the {width}x{height} array is larger than the grid {grid}"
            )));
        }
        let start =
            |length: u64| if *grid == Topology::plane() { 0 } else { -((length / 2) as i64) };
        Ok(Rect::new(start(width), start(height), width, height)?)
    }

    /// Returns `blank`, an empty pattern that supplies the rule and the grid, with the array's
    /// values as the states of the cells in `window`.
    pub fn to_pattern(&self, blank: Pattern, window: Rect) -> Result<Pattern> {
        let states = self.states()?.readonly();
        Ok(blank.with_matrix(window, states.as_slice().map_err(PyErr::from)?, &limits())?)
    }

    /// Reads each row of an array of two columns as the x and y of a live cell.
    fn to_cells(&self) -> Result<CellSet> {
        if self.size().0 != 2 {
            return Err(invalid(format!("expected two columns, x and y, not {}", self.size().0)));
        }
        let numbers = self.cast_exactly::<i64>("coordinates of 64 bits")?.readonly();
        let pairs = numbers.as_slice().map_err(PyErr::from)?.as_chunks().0;
        // The pairs are copied, because Python may change the array once the GIL is released.
        let cells = Vec::from_iter(pairs.iter().map(|&[x, y]| Cell::new(x, y)));
        jobs::compute(self.0.py(), cells.len() as u128, |_| Ok(cells.into_iter().collect()))
    }

    /// Converts the array to a C-contiguous one of the integer type `T`, and fails if that would
    /// change any value. `expected` describes the valid values for the error message.
    fn cast_exactly<T: numpy::Element>(&self, expected: &str) -> Result<Bound<'py, PyArrayDyn<T>>> {
        let (array, py) = (&self.0, self.0.py());
        if let Some(same) = array
            .cast::<PyArrayDyn<T>>()
            .ok()
            .filter(|same| same.is_c_contiguous() && same.is_aligned())
        {
            return Ok(same.clone());
        }
        let (numpy, wanted) = (py.import("numpy")?, numpy::dtype::<T>(py));
        if !numpy.call_method1("can_cast", (array.dtype(), &wanted))?.is_truthy()?
            && !array.is_empty()
        {
            let range = numpy.call_method1("iinfo", (&wanted,))?;
            let [least, most] =
                ["min", "max"].map(|end| array.call_method0(end)?.call_method0("item"));
            let (least, most) = (least?, most?);
            let fits = least.ge(range.getattr("min")?)? && most.le(range.getattr("max")?)?;
            let has_fractions = || array.rem(1)?.call_method0("any")?.is_truthy();
            if !fits || array.dtype().kind() == b'f' && has_fractions()? {
                return Err(invalid(format!(
                    "expected whole numbers that are {expected}, but the array's go from {least} to {most}"
                )));
            }
        }
        let converted = numpy.call_method1("require", (array, wanted, "CA"))?;
        Ok(converted.cast_into().map_err(PyErr::from)?)
    }

    /// Fails if the array's dtype cannot hold every state of `rule`.
    pub fn check_holds_states(&self, rule: &Rule) -> Result<()> {
        let dtype = self.0.dtype();
        let states = match (dtype.kind(), dtype.itemsize()) {
            (b'b', _) => 2,
            (b'i', 1) => 128,
            _ => 256,
        };
        let refusal = || {
            invalid(format!(
                "an array of {dtype} cannot hold the {} states of {rule}",
                rule.states()
            ))
        };
        (rule.states() <= states).then_some(()).ok_or_else(refusal)
    }

    /// Returns a new array with this one's shape and dtype that holds `states`, given row by row.
    pub fn new_like(&self, states: Vec<u8>) -> Result<Bound<'py, PyAny>> {
        let (py, dtype) = (self.0.py(), self.0.dtype());
        let array = vector(py, states)?.reshape(self.0.shape())?;
        Ok(match dtype.kind() {
            b'u' if dtype.itemsize() == 1 => array.into_any(),
            b'b' => array.call_method1("view", (dtype,))?,
            _ => {
                array.call_method("astype", (dtype,), Some(&[("copy", false)].into_py_dict(py)?))?
            }
        })
    }
}

/// Turns `numbers` into a numpy array of one dimension.
pub fn vector<T: numpy::Element>(
    py: Python<'_>,
    numbers: Vec<T>,
) -> Result<Bound<'_, PyArray1<T>>> {
    load_numpy(py)?;
    Ok(numbers.into_pyarray(py))
}

/// Turns `numbers`, given row by row, into a numpy array with `width` columns.
pub fn matrix<T: numpy::Element>(
    py: Python<'_>,
    numbers: Vec<T>,
    width: usize,
) -> Result<Bound<'_, PyArray2<T>>> {
    let height = numbers.len().checked_div(width).unwrap_or(0);
    Ok(vector(py, numbers)?.reshape([height, width])?)
}

/// Converts a count to numpy's `int64`, or raises `LimitError` if it is too large.
pub fn to_int64(count: u128) -> Result<i64> {
    let refusal =
        |_| LimitError::new_err(format!("{count} does not fit in a signed 64-bit integer")).into();
    count.try_into().map_err(refusal)
}
