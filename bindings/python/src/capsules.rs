//! Arrow's C interface, wrapped in capsules as the Arrow PyCapsule protocol asks.

use packmill::Code;
use std::ffi::CStr;

use arrow_array::ffi::to_ffi;
use arrow_array::ffi_stream::{FFI_ArrowArrayStream, RecordBatchStreamReader};
use arrow_array::{Array, RecordBatch, RecordBatchIterator};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyCapsule;

const STREAM: &CStr = c"arrow_array_stream";

pub type Capsule<'py> = Bound<'py, PyCapsule>;

/// Takes over the stream in a capsule that `__arrow_c_stream__` returned.
pub fn import_stream(capsule: &Bound<PyAny>) -> PyResult<RecordBatchStreamReader> {
    let pointer = capsule.cast::<PyCapsule>()?.pointer_checked(Some(STREAM))?;
    #[allow(unsafe_code)]
    // SAFETY: the pointer is not null, and the protocol promises that a capsule of this name points to an
    // `ArrowArrayStream`. Moving it out leaves a released one behind, which the capsule's destructor expects.
    let stream = unsafe { FFI_ArrowArrayStream::from_raw(pointer.cast().as_ptr()) };
    // A producer may wait for threads of its own that need the GIL.
    capsule.py().detach(|| RecordBatchStreamReader::try_new(stream)).map_err(|error| {
        let message = format!("these boards are not an Arrow table: {error}");
        let problem = packmill::Diagnostic::new(packmill::Severity::Error, Code::BadTable, message);
        crate::raise(problem.with_help("pass a table or a stream of record batches that is still unread").into())
    })
}

/// The capsules of the array's type and of its data.
pub fn export_array<'py>(py: Python<'py>, array: &dyn Array) -> PyResult<(Capsule<'py>, Capsule<'py>)> {
    let (array, schema) = to_ffi(&array.to_data()).map_err(|error| PyValueError::new_err(error.to_string()))?;
    Ok((PyCapsule::new_with_value(py, schema, c"arrow_schema")?, PyCapsule::new_with_value(py, array, c"arrow_array")?))
}

/// At least one record batch.
#[pyclass(frozen, module = "packmill._native")]
pub struct Table(pub Vec<RecordBatch>);

#[pymethods]
impl Table {
    #[pyo3(signature = (requested_schema = None))]
    pub fn __arrow_c_stream__<'py>(
        &self,
        py: Python<'py>,
        requested_schema: Option<Bound<PyAny>>,
    ) -> PyResult<Capsule<'py>> {
        // The protocol lets a producer ignore the request.
        drop(requested_schema);
        let batches = RecordBatchIterator::new(self.0.clone().into_iter().map(Ok), self.0[0].schema());
        PyCapsule::new_with_value(py, FFI_ArrowArrayStream::new(Box::new(batches)), STREAM)
    }
}
