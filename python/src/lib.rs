//! The native module `torlife._torlife` of the Python package. It converts Python's arguments,
//! calls the torlife library, and converts the results back.
//!
//! Doc comments on the classes, methods and functions that Python sees become their docstrings.
//! Their type annotations are in `torlife/_torlife.pyi`.

mod arguments;
mod arrays;
mod boards;
mod collections;
mod curves;
mod errors;
mod jobs;
mod overrides;
mod pattern;
mod reading;
mod results;
mod simulation;
mod soups;
mod stepping;
mod style;

#[pyo3::pymodule]
mod _torlife {
    #[pymodule_export]
    use crate::boards::step;
    #[pymodule_export]
    use crate::collections::read_each;
    #[pymodule_export]
    use crate::errors::LimitError;
    #[pymodule_export]
    use crate::jobs::set_limits;
    #[pymodule_export]
    use crate::pattern::Pattern;
    #[pymodule_export]
    use crate::simulation::Simulation;
    #[pymodule_export]
    use crate::soups::{ensemble, hashsoup, search, soup};

    #[pymodule_export]
    #[expect(non_upper_case_globals)]
    const __version__: &str = env!("CARGO_PKG_VERSION");
}
