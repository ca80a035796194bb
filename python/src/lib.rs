//! The native half of the Python package: arguments in, a call of the library, and results out.
//!
//! Doc comments on what Python sees are its docstrings. `torlife/_torlife.pyi` has the types.

mod arguments;
mod arrays;
mod curve;
mod errors;
mod jobs;
mod pattern;
mod results;
mod simulation;
mod soups;
mod style;

#[pyo3::pymodule]
mod _torlife {
    #[pymodule_export]
    use crate::errors::LimitError;
    #[pymodule_export]
    use crate::jobs::set_limits;
    #[pymodule_export]
    use crate::pattern::Pattern;
    #[pymodule_export]
    use crate::simulation::{Simulation, step};
    #[pymodule_export]
    use crate::soups::{ensemble, hashsoup, search, soup};

    #[pymodule_export]
    #[expect(non_upper_case_globals)]
    const __version__: &str = env!("CARGO_PKG_VERSION");
}
