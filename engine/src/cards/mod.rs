//! HearthRanger card conditions, evaluated over many boards.
