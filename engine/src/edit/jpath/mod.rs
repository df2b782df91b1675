//! JPath queries, as Newtonsoft.Json runs them.
